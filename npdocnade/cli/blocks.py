"""A corpus assigned to topics or themes a block at a time, for the commands that stream it."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from ..coding.model import KIND, CoderModel
from ..common.cli import CorpusReader, option
from ..comparison.members import Groups, Members, answered_of
from ..io.reading.documents import Document
from ..io.reading.outputs import model_maker
from ..io.reading.tables.originals import find_column
from ..model import TopicModel
from ..text.encoder import Encoded
from ..topics.assign import Assignment
from ..topics.drift import Drift
from .coded import coded_blocks

Block = tuple[list[Document], Encoded, Assignment]

weight_option = option("--weight-column COLUMN", "Survey weights, for shares and means.")


def load_either(path: str) -> TopicModel | CoderModel:
    """The topic model or the coder in a model file."""
    is_coder = Path(path).is_file() and model_maker(path) == KIND
    return CoderModel.load(path) if is_coder else TopicModel.load(path)


def groups_of(model: TopicModel | CoderModel) -> Groups:
    """The model's topics or themes."""
    if isinstance(model, CoderModel):
        return model.groups
    return Groups(model.topics.numbers, model.topics.names)


def assigned_blocks(
    model: TopicModel,
    corpus: CorpusReader,
    consequence: str = "counted as Other",
    documents: Iterable[Document] | None = None,
) -> Iterator[Block]:
    """The blocks of `CorpusReader.blocks`, with their topics. It ends with any warning of drift."""
    with Drift(model) as drift:
        blocks = corpus.blocks(model.encoder, consequence, documents, answers_only=True)
        for block, encoded in blocks:
            yield block, encoded, drift.assign(encoded, corpus.contents(block))


def member_blocks(
    model: TopicModel | CoderModel, corpus: CorpusReader, documents: Iterable[Document]
) -> Iterator[tuple[list[Document], Members]]:
    """Blocks of `documents`, and the topics or themes that they are in."""
    if isinstance(model, CoderModel):
        for block, coded in coded_blocks(model, corpus, documents):
            yield block, coded.members
        return
    for block, encoded, assignment in assigned_blocks(model, corpus, documents=documents):
        answered = answered_of(encoded, (document.text for document in block))
        yield block, Members.of_rows(assignment.counted, len(model.topics), answered)


def weighted(members: Members, corpus: CorpusReader, block: Sequence[Document]) -> Members:
    """With any weights of its documents, `block`, which must have been read with their columns."""
    if not corpus.weight_column:
        return members
    column = find_column(block[0], corpus.weight_column, corpus.path, "--weight-column")
    return members.weighted(list(map(column.of, block)), column.name, corpus.reading.decimal)
