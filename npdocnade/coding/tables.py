"""Read a codebook, and the codes that people wrote in the columns of a table."""

import ast
import warnings
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import pairwise
from os import PathLike, fspath
from typing import Any

from ..common.errors import InputError
from ..common.progress import quietly
from ..io.reading.corpus import read_documents
from ..io.reading.documents import Document, ReadOptions
from ..io.reading.tables.columns import find_named, normal_name
from ..io.reading.tables.originals import Column, find_column
from .themes import SEPARATOR, Codes, as_name, theme_key, warn_of

THEME_NAMES = ("themes", "theme", "codes", "code", "labels", "label")
CODEBOOK_NAMES = (*THEME_NAMES, "name", "category", "topic", "thema", "tema", "kategorie", "主题")
DESCRIPTION_NAMES = (
    *("description", "descriptions", "definition", "meaning", "beschreibung", "描述"),
    *("name", "label"),  # beside a column of short codes
)
SAMPLE_COLUMN = "sample_method"  # `npdocnade sample` says here how it chose each row
YES = frozenset(["1", "true", "yes", "y", "x", "✓", "✔", "checked", "selected", "ja", "wahr", "是"])
NO = frozenset(["0", "false", "no", "n", "unchecked", "not selected", "nein", "falsch", "否"])
TICKED_SHARE = 0.9  # columns with this share of yes and no are one per theme, whatever the rest is


def read_codebook(path: str | PathLike[str]) -> list[tuple[str, str]]:
    """The name and description of each theme in a table, or the names in a list of lines."""

    def read(header: bool | None) -> list[Mapping[str, Any]]:
        options = ReadOptions(
            header=header, label_column="none", id_column="none", keep_columns=True
        )
        with quietly():  # which column is "the text" means nothing here
            return [d.columns or {"": d.text} for d in read_documents(fspath(path), options)]

    # A codebook's cells are so short that only the usual names tell its header from its rows.
    first_row = [as_name(cell) for cell in read(False)[0].values()]
    has_header = find_named(first_row, (*CODEBOOK_NAMES, *DESCRIPTION_NAMES)) is not None
    return codebook_pairs(read(has_header or None))


def codebook_pairs(rows: Sequence[Mapping[str, Any]]) -> list[tuple[str, str]]:
    """The name and description of the theme in each of a table's `rows`."""
    if not rows:
        return []
    header = list(rows[0])
    names = header.pop(find_named(header, CODEBOOK_NAMES) or 0)
    described = [name for name in header if normal_name(name) in DESCRIPTION_NAMES] or header[:1]
    pairs = [
        (as_name(row.get(names)), " ".join(as_name(row.get(name)) for name in described).strip())
        for row in rows
    ]
    return [pair for pair in pairs if any(pair)]


class CodeColumns:
    """The `wanted` columns, which hold people's codes, of the table whose `first` row this is."""

    def __init__(
        self, first: Document, wanted: Sequence[str], separator: str | None, corpus: str
    ) -> None:
        flag = "--label-columns" if len(wanted) > 1 else "--label-column"
        self.columns = [find_column(first, name, corpus, flag) for name in wanted]
        self.source: Column | None = None  # in which `npdocnade code` says who coded a row
        header = list(first.columns or ())
        for at, (themes, source) in enumerate(pairwise(header)):
            is_ours = themes.endswith("themes") and source.endswith("source")
            if is_ours and all(column.name in header[at:] for column in self.columns):
                self.source = Column((source,))
        is_written = self.source and self.source.of(first) in ("person", "model")
        self.separator = SEPARATOR if is_written else separator or SEPARATOR

    def codes(
        self, documents: Sequence[Document], themes: Collection[str] | None = None
    ) -> list[Codes]:
        """The themes that a person gave each of `documents`, or None if its cells are blank.

        Columns that say yes and no stand for one theme each, unless the known `themes` lack them.
        """
        cells = [as_name(column.of(d)).casefold() for d in documents for column in self.columns]
        ticks = [cell in YES or cell in NO for cell in cells if cell]
        names = {theme_key(column.name) for column in self.columns}
        are_themes = themes is None or not names.isdisjoint(map(theme_key, themes))
        one_per_theme = are_themes and sum(ticks) > TICKED_SHARE * len(ticks)
        codes = [self._codes(document, one_per_theme) for document in documents]
        if themes is None:  # `documents` are the whole table, and there is no coder yet
            self._warn_of_doubts(documents, codes, one_per_theme)
        return codes

    def _warn_of_doubts(
        self, documents: Sequence[Document], codes: list[Codes], one_per_theme: bool
    ) -> None:
        if self.source and (n_guessed := sum(self._source(d) == "model" for d in documents)):
            warnings.warn(
                f"{n_guessed:,} row(s) whose {self.source.name} is model are taken as not coded. "
                "Change that to person in the rows that someone has checked",
                stacklevel=3,
            )
        if not one_per_theme:
            return
        ticked = {name for own in codes for name in own or ()}
        unused = [column.name for column in self.columns if column.name not in ticked]
        warn_of(unused, "no row is marked in the column(s) {}")
        if len(self.columns) > 1 and None not in codes and 2 * codes.count(()) > len(codes):
            warnings.warn(
                f"{codes.count(()):,} of the {len(codes):,} rows have only zeros, which means that "
                "no theme applies. If nobody has read them, leave their cells blank",
                stacklevel=3,
            )

    def _source(self, document: Document) -> str | None:
        return self.source and as_name(self.source.of(document)).casefold()

    def _codes(self, document: Document, one_per_theme: bool) -> Codes:
        cells = [column.of(document) for column in self.columns]
        source = self._source(document)
        if source == "model":  # a coder that learnt from its own guesses would score too well
            return None
        if source != "person" and not any(isinstance(x, list) or as_name(x) for x in cells):
            return None
        if one_per_theme:
            return tuple(self._ticked(document, cells))
        return tuple(name for cell in cells for name in self._names(cell) if name)

    def _names(self, cell: Any) -> Iterator[str]:
        if isinstance(cell, str) and cell.startswith(("['", '["', "[]")):  # a list, saved as text
            with suppress(ValueError, TypeError, SyntaxError, RecursionError, MemoryError):
                cell = list(ast.literal_eval(cell))
        return map(as_name, cell if isinstance(cell, list) else as_name(cell).split(self.separator))

    def _ticked(self, document: Document, cells: list[Any]) -> Iterator[str]:
        for column, cell in zip(self.columns, map(as_name, cells), strict=True):
            if cell.casefold() in YES:
                yield column.name
            elif cell and cell.casefold() not in NO:
                raise InputError(
                    f"row {document.id}: the column {column.name!r} has {cell[:60]!r}, where the "
                    "other cells have 0 or 1: correct it"
                )


def was_picked(document: Document) -> bool:
    """Whether `npdocnade sample` chose this row for being useful, and not at random."""
    return (document.columns or {}).get(SAMPLE_COLUMN) == "useful"
