"""Write a table with a row for each document, after the document's own columns if it has them."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import Any

from ...io.reading.corpus import column_types
from ...io.reading.documents import Document
from ...io.storage.tables import Sheet, write_table
from .printing import log
from .reader import CorpusReader

PREFIX = "npdocnade_"  # before the name of a column of ours that the user's table has too

Columns = list[tuple[str, list[Any]]]  # each one's name, which may repeat, and its cells


def write_documents(
    output: str,
    corpus: CorpusReader,
    blocks: Iterator[tuple[list[Document], Columns]],
    keep_columns: bool,
    repeated: Sequence[str] = (),
    sheets: Iterable[Sheet] = (),
) -> None:
    """Write the columns of each block of documents. `sheets` are as in `write_table`.

    With `keep_columns`, those of a table come first, with their names and types, and its blank rows
    stay blank. They take the place of our columns that are named in `repeated`.
    """
    first = next(blocks)
    theirs = list(first[0][0].columns or ()) if keep_columns else []
    if keep_columns and not theirs:
        log.warning(f"{corpus.path}: is not a table, so --keep-columns has no columns to keep")
    names = [name for name, _ in first[1]]
    needless = [names.index(name) for name in repeated] if theirs else []
    ours = [at for at in range(len(names)) if at not in needless]

    def rows() -> Iterator[list[Any]]:
        for documents, columns in chain([first], blocks):
            for document, *cells in zip(documents, *(columns[at][1] for at in ours), strict=True):
                original = [(document.columns or {}).get(name) for name in theirs]
                if document.id:
                    yield original + cells
                elif theirs:
                    yield original + [None] * len(ours)

    types = column_types(corpus.path, corpus.reading, theirs)
    untyped = [at for at, kind in types.items() if kind is None]
    header = [*theirs, *_renamed([names[at] for at in ours], theirs)]
    typed = {at: kind for at, kind in types.items() if kind is not None}
    write_table(output, header, rows(), untyped, sheets=sheets, types=typed)
    log.info(f"wrote {output}")


def _renamed(ours: Sequence[str], theirs: list[str]) -> list[str]:
    """The user's columns keep their names. Spreadsheets and databases ignore letter case."""
    taken, names = {name.casefold() for name in theirs}, []
    for name in ours:
        while name.casefold() in taken:
            name = PREFIX + name
        taken.add(name.casefold())
        names.append(name)
    changes = [f"{old} is {new}" for old, new in zip(ours, names, strict=True) if old != new]
    if changes:
        shown = ", ".join(changes[:3]) + (", and so on" if len(changes) > 3 else "")
        log.warning(f"the table's own columns keep their names, so the new column {shown}")
    return names
