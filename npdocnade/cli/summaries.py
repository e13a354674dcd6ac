"""The summary of a corpus's topics or themes, as sheets that can be sent on."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from ..coding.shares import ShareTally
from ..common.cli import CorpusReader
from ..comparison import NO_ANSWER
from ..comparison.members import Members
from ..comparison.summary import Summary
from ..io.storage.tables import Sheet
from ..model import TopicModel
from ..text.excerpts import excerpt
from .blocks import Block, weighted

FIGURES = ("share", "low", "high")
QUOTES = 3
QUOTE_WIDTH = 500  # characters


def add_topics(summary: Summary, model: TopicModel, corpus: CorpusReader, block: Block) -> None:
    """Count a block. Of documents with the same known words, `summary` quotes only one."""
    documents, encoded, assignment = block
    members = Members.of_rows(assignment.counted, len(model.topics), ~encoded.no_answer)
    summary.add(
        weighted(members, corpus, documents),
        [document.text for document in documents],
        model.typicality(encoded, assignment),
        [document.id for document in documents],
        lambda row: np.unique(encoded.documents[row]).tobytes(),
    )


def summary_sheets(
    summary: Summary, corpus: CorpusReader, shares: ShareTally | None = None
) -> Iterator[Sheet]:
    """The sheets Summary and Left out. They are made when they are read, after the last document.

    A coder's corrected `shares` take the place of the counted ones.
    """
    rows = summary.rows
    for row, corrected in zip(rows, shares.rows() if shares else (), strict=False):
        row |= {key: corrected[key] for key in FIGURES}
    table = summary_table(rows, summary.groups.noun)
    notes = [summary.basis, "Low and high are the ends of a 95% interval."]
    notes += [shares.note] if shares else []
    yield table._replace(rows=[*table.rows, [], *([None, note] for note in notes)])
    yield left_out_sheet(summary, corpus)


def summary_table(rows: Sequence[Mapping[str, Any]], noun: str = "topic") -> Sheet:
    """`Summary.rows` as a table, with the largest share first and the rest last."""
    header = [noun, "name", "count", *FIGURES, *(f"quote_{at + 1}" for at in range(QUOTES))]
    header += ["repeated_text", "repeated_count"]
    lines = []
    for row in sorted(rows, key=lambda row: (row["topic"] is None, -row["share"])):
        quotes = [excerpt(quote["text"], QUOTE_WIDTH) for quote in row.get("quotes", ())]
        repeated = row.get("repeated") or {}
        if row["count"] or row["topic"] is not None:
            lines.append(
                [row.get(key) for key in ("topic", "name", "count", *FIGURES)]
                + [*quotes, *[None] * QUOTES][:QUOTES]
                + [repeated.get("text"), repeated.get("count")]
            )
    return Sheet("Summary", header, lines, FIGURES)


def left_out_sheet(summary: Summary, corpus: CorpusReader) -> Sheet:
    """What is in no topic or theme, and why."""
    rows: list[list[Any]] = []
    if conditions := " and ".join(corpus.reading.where):
        why = f"The row does not meet the condition {conditions}. It is not in this workbook."
        rows.append(["Filtered out", corpus.filtered_out, why])
    why = "The text is blank or says nothing. These documents count in no share."
    rows.append([NO_ANSWER, summary.no_answer, why])
    for found in summary.non_answers.commonest(20):
        text = f'"{found["text"]}"' if found["text"] else "blank"
        rows.append([f"{NO_ANSWER}: {text}", found["count"], "It is counted above."])
    why = f"The text fits no {summary.groups.noun}. It counts among those who answered."
    rows.append([summary.groups.rest, summary.repeats[-1].total, why])
    return Sheet("Left out", ["what", "count", "why"], rows)
