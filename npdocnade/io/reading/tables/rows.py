"""Turn rows of cells into documents. All the tabular formats share this step."""

import logging
import re
import unicodedata
from array import array
from collections.abc import Callable, Iterable, Iterator
from itertools import zip_longest
from typing import Any, NamedTuple

import numpy as np

from ....common.spool import Spool
from ..documents import Document, ReadOptions
from ..streams import look_ahead
from .columns import LABEL_NAMES, choose_columns, find_named
from .originals import distinct_names

log = logging.getLogger(__name__)

Row = tuple[int, list[str]]  # the line where it starts, and its cells
EMPTY_CELLS: list[str] = []  # a blank row that is part of the table, unlike a blank line
TOTAL = re.compile(r"((grand )?totals?|sum|summe|gesamt):?", re.IGNORECASE)


class ListCell(str):
    """A cell that held a list. As text, it is the items joined with spaces."""

    items: list[str]

    def __new__(cls, items: list[str]) -> "ListCell":
        cell = super().__new__(cls, " ".join(items))
        cell.items = items
        return cell


class TypedRow(list[str]):
    """Cells as text, with the `values` that the file has for them, by position or by name."""

    def __init__(self, cells: Iterable[str], values: Any) -> None:
        super().__init__(cells)
        self.values = values


class Table(NamedTuple):
    """Named columns. A blank row is an empty list; cells missing at the end of a row are empty."""

    names: list[str]
    rows: Iterable[list[str]]
    has_header: bool = True
    on_choice: Callable[[list[str]], None] = lambda names: None  # is told which columns are used


def table_documents(table: Table, name: str, options: ReadOptions) -> Iterator[Document]:
    """A document for each row. Without an id of its own, a document has its number."""
    sample, rows = look_ahead(table.rows, lambda row: sum(map(len, row)))
    if not sample:
        return
    filled, width = [row for row in sample if row], len(table.names)
    texts, label, id_ = choose_columns(table.names, filled, table.has_header, options, name)
    table.on_choice([table.names[at] for at in (*texts, label, id_) if at is not None])
    names = distinct_names(table.names)
    number = blank = gaps = 0
    spellings: dict[str, str] = {}
    last_row: list[str] = []
    with Spool[str]() as ids:
        hashes = array("q")  # a set of the ids would take far more memory
        for row in rows:
            if not row and not options.keep_blank:
                blank += 1
                gaps += row is EMPTY_CELLS
                continue
            if len(row) > width:  # in JSON, the first labelled record may come late
                width, names = len(row), distinct_names(table.names)
                if label is None and options.label_column is None:
                    label = find_named(table.names, LABEL_NAMES)
            original = None
            if options.keep_columns:
                # Blank rows inside the table keep their places. They have no id, so the other
                # rows have the ids that they have in every other command.
                yield from [Document("", "", (), dict.fromkeys(names))] * gaps
                blank, gaps, original = blank - gaps, 0, _original(row, names)
            if len(row) < width:
                row = row + [""] * (width - len(row))
            number += 1
            own_id = (id_ is not None and row[id_].strip()) or str(number)
            if id_ is not None:
                hashes.append(hash(own_id))
                ids.append(own_id[:100])
            text = "\n".join([row[column] for column in texts if row[column]])
            labels = () if label is None else _labels(row[label], options.label_separator)
            if not all(map(str.isascii, labels)):
                labels = _as_first_spelled(labels, spellings)
            last_row = row
            yield Document(own_id, text, labels, original)
        _warn_of_totals(last_row, texts, name)
        warn_of_blanks(blank, name)
        _warn_of_repeats(ids, np.asarray(hashes), name)


def _warn_of_totals(row: list[str], texts: list[int], name: str) -> None:
    word = next(filter(TOTAL.fullmatch, map(str.strip, row)), "")
    if word and all(row[at].strip() in ("", word) for at in texts):
        log.warning(f"{name}: the last row, {word!r}, is read as a document: delete any totals")


def _warn_of_repeats(ids: Spool[str], hashes: np.ndarray, name: str) -> None:
    order = np.argsort(hashes, kind="stable")
    if len(repeats := order[1:][np.diff(hashes[order]) == 0]):
        log.warning(
            f"{name}: {len(repeats):,} row(s) repeat an earlier id, first the id "
            f"{ids[repeats.min()]!r}; all are kept (to number the rows instead, pass "
            "--id-column none)"
        )


def _original(row: list[str], names: list[str]) -> dict[str, Any]:
    values = row.values if isinstance(row, TypedRow) else row
    return values if isinstance(values, dict) else dict(zip_longest(names, values[: len(names)]))


def warn_of_blanks(count: int, name: str) -> None:
    """Say how many blank lines or rows were not taken as documents."""
    if count:
        log.warning("%s: skipped %d blank line(s); --keep-blank keeps them", name, count)


def _as_first_spelled(labels: tuple[str, ...], seen: dict[str, str]) -> tuple[str, ...]:
    """Unicode has two ways to write é, and labels that differ only in that are one label."""
    same = (seen.setdefault(unicodedata.normalize("NFC", label), label) for label in labels)
    return tuple(dict.fromkeys(same))


def _labels(cell: str, separator: str | None) -> tuple[str, ...]:
    if isinstance(cell, ListCell):
        labels = cell.items
    elif separator:
        labels = cell.split(separator)
    else:
        return (label,) if (label := cell.strip()) else ()
    return tuple(dict.fromkeys(label.strip() for label in labels if label.strip()))
