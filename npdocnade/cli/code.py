"""The `code` command: a table of each document's themes."""

from collections.abc import Iterator
from itertools import compress
from typing import Any

import numpy as np

from ..coding.model import Coded, CoderModel
from ..coding.shares import ShareTally
from ..coding.themes import SEPARATOR
from ..common.cli import CorpusReader, command, log, option, options, print_rows
from ..common.cli.documents import Columns, write_documents
from ..comparison.summary import Summary
from ..io.reading.documents import Document
from .blocks import weight_option, weighted
from .coded import coded_blocks, label_columns_option, without_guessed_labels
from .summaries import summary_sheets


@command(
    "npdocnade code feedback.csv -m coder.npz -o coded.csv\n"
    "npdocnade code feedback.csv -m coder.npz -o coded.xlsx --keep-columns --evidence"
)
@options.corpus()
@options.model()
@options.output("table", "The table to write: .csv, .xlsx or .parquet.")
@option("--keep-columns", "Write every column and row of CORPUS, and add the themes after them.")
@option("--probabilities", "Add probability_THEME for each theme.")
@option("--evidence", "Add evidence_THEME: the sentence or clause that speaks most for the theme.")
@weight_option
@label_columns_option
@options.as_json
def code(
    corpus: CorpusReader,
    model_path: str,
    output: str,
    keep_columns: bool,
    probabilities: bool,
    evidence: bool,
    as_json: bool,
) -> None:
    """Write each document's themes, and print each theme's count and corrected share.

    The codes that people gave stand: those that the coder learnt from, and any in --label-column.
    """
    model = CoderModel.load(model_path)
    corpus = without_guessed_labels(corpus).with_columns(vectors=keep_columns)
    tally, summary = ShareTally(model), Summary(model.groups)

    def blocks() -> Iterator[tuple[list[Document], Columns]]:
        for block, coded in coded_blocks(model, corpus, corpus.documents()):
            texts, ids = [d.text for d in block], [d.id for d in block]
            members = weighted(coded.members, corpus, block)
            tally.add(coded, members.weights)
            if output.lower().endswith(".xlsx"):
                summary.add(members, texts, coded.probabilities, ids)
            yield block, [("id", ids), *_columns(model, texts, coded, probabilities, evidence)]

    sheets = summary_sheets(summary, corpus, tally)
    write_documents(output, corpus, blocks(), keep_columns, ["id"], sheets)
    print_rows(tally.rows(), as_json)
    log.info(tally.note)
    if tally.warning:
        log.warning(tally.warning)


def _columns(
    model: CoderModel, texts: list[str], coded: Coded, probabilities: bool, evidence: bool
) -> Iterator[tuple[str, list[Any]]]:
    yield "themes", [SEPARATOR.join(compress(model.themes, own)) for own in coded.marks.tolist()]
    yield "source", np.where(coded.by_person, "person", "model").tolist()
    yield from zip(model.themes, coded.marks.T.astype(int).tolist(), strict=True)
    for at, theme in enumerate(model.themes if probabilities else ()):
        yield f"probability_{theme}", coded.probabilities[:, at].astype(float).round(4).tolist()
    if evidence:
        pairs = zip(texts, model.evidence(texts, coded), strict=True)
        clauses = [{x["theme"]: text[x["start"] : x["end"]] for x in own} for text, own in pairs]
        for theme in model.themes:
            yield f"evidence_{theme}", [own.get(theme) for own in clauses]
    yield "no_answer", coded.no_answer.tolist()
