"""The `assign` command: a table of each document's topic."""

from collections.abc import Iterator

import numpy as np

from ..common.cli import CorpusReader, command, option, options
from ..common.cli.documents import Columns, write_documents
from ..comparison.summary import Summary
from ..io.reading.documents import Document
from ..io.storage.vectorfiles import LABEL_SEPARATOR
from ..model import TopicModel
from ..topics.topics import NAME_WORDS
from .blocks import Block, assigned_blocks, groups_of
from .summaries import add_topics, summary_sheets


@command(
    "npdocnade assign reviews.csv -m model.npz -o topics.csv\n"
    "npdocnade assign reviews.csv -m model.npz -o reviews.xlsx --keep-columns --shares"
)
@options.corpus()
@options.model()
@options.output("table", "The table to write: .csv, .xlsx or .parquet.")
@option(
    "--keep-columns",
    "Write every column and row of CORPUS, and add the topic's columns after them.",
)
@option("--shares", "Add share_N: the share of the words that topic N explains.")
@option(
    "--weights",
    "Add topic_N: how near the document is to topic N, as weights that sum to 1.",
    "all_weights",
)
def assign(
    corpus: CorpusReader,
    model_path: str,
    output: str,
    keep_columns: bool,
    shares: bool,
    all_weights: bool,
) -> None:
    """Write each document's topic, with one row per document in the order of CORPUS.

    The column topic is the number of the nearest topic. If the document does not fit that topic,
    other is true and name is Other. If it is blank or says nothing, no_answer is true as well and
    name is No answer. A workbook also gets a summary, and a sheet of what was left out.
    """
    model = TopicModel.load(model_path)
    corpus = corpus.with_columns() if keep_columns else corpus
    summary = Summary(groups_of(model))

    def blocks() -> Iterator[tuple[list[Document], Columns]]:
        for block in assigned_blocks(model, corpus, "known_words is 0 and the topic is blank"):
            if output.lower().endswith(".xlsx"):
                add_topics(summary, model, corpus, block)
            yield block[0], _columns(model, block, all_weights, shares)

    sheets = summary_sheets(summary, corpus)
    write_documents(output, corpus, blocks(), keep_columns, ("id", "label", "text"), sheets)


def _columns(model: TopicModel, block: Block, all_weights: bool, shares: bool) -> Columns:
    """The columns in their order. Programs read them by position, so new ones go last."""
    topics, (documents, encoded, assignment) = model.topics, block
    found = assignment.columns(topics)
    first_words = [" ".join(t["words"]) for t in topics.listing(model.encoder.words, NAME_WORDS)]

    def per_topic(stem: str, table: np.ndarray) -> Columns:
        return [(f"{stem}_{n}", table[:, row].tolist()) for row, n in enumerate(topics.numbers)]

    return [
        ("id", [document.id for document in documents]),
        *((name, found[name]) for name in ("topic", "weight")),
        ("known_words", encoded.known.tolist()),
        ("topic_words", [first_words[row] if row >= 0 else "" for row in assignment.row.tolist()]),
        ("label", [LABEL_SEPARATOR.join(document.labels) for document in documents]),
        ("text", [document.text for document in documents]),
        *(per_topic("topic", assignment.weights) if all_weights else []),
        *((name, found[name]) for name in ("name", "fit", "other")),
        *(per_topic("share", model.shares(encoded.documents)) if shares else []),
        ("no_answer", encoded.no_answer.tolist()),
    ]
