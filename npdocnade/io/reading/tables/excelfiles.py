"""Tables in Excel files, which need the `formats` extra."""

import logging
import warnings
import zipfile
from collections.abc import Generator, Iterator
from contextlib import closing
from itertools import islice
from typing import IO, Any

from ....common.errors import InputError, require
from .. import limits
from ..streams import library_faults
from .columns import list_names
from .records import as_cell
from .rows import Row, TypedRow

log = logging.getLogger(__name__)


def sheet_rows(stream: IO[bytes], name: str, sheet: str | None) -> Generator[Row, None, None]:
    """The rows of the worksheet called `sheet`, or of the first visible one."""
    openpyxl = require("openpyxl", f"reading {name}", "formats")

    def rows(computed: bool) -> Iterator[tuple[int, Any]]:
        with closing(openpyxl.load_workbook(stream, read_only=True, data_only=computed)) as book:
            page = _choose_sheet(book.worksheets, sheet, name)
            page.reset_dimensions()  # some programs state a wrong size, which would clip rows
            yield from enumerate(page.iter_rows(), 1)

    with library_faults(name, "an Excel"):
        parts = zipfile.ZipFile(stream).infolist()
        unpacked, packed = sum(p.file_size for p in parts), sum(p.compress_size for p in parts)
        limits.check_expansion(unpacked, packed, name)
        formulas = _quietly(rows(computed=False))  # read only as far as the last empty cell
        seen_error = False
        for number, row in _quietly(rows(computed=True)):
            if not seen_error and (failed := [c for c in row if c.data_type == "e"]):
                seen_error = True
                may_be_date = failed[0].value == "#VALUE!"
                date = " (a date that is out of range gives it too)" if may_be_date else ""
                log.warning(
                    f"{name}: {failed[0].coordinate} holds the Excel error {failed[0].value}, so "
                    f"it and any like it are read as that text{date}: correct them in the "
                    "spreadsheet"
                )
            stored = (cell for cell in row if cell is not openpyxl.cell.read_only.EMPTY_CELL)
            if empty := [c.column for c in stored if c.value is None and c.data_type == "n"]:
                written = next((cells for at, cells in formulas if at == number), ())
                if lost := [c for c in written if c.data_type == "f" and c.column in empty]:
                    formulas = iter(())
                    log.warning(
                        f"{name}: the formula in {lost[0].coordinate} has no stored value, so it "
                        "and any like it are read as empty: open the file in a spreadsheet and "
                        "save it again"
                    )
            values = [_unescaped(cell.value) for cell in row]
            cells = TypedRow(map(as_cell, values), values)
            while cells and not cells[-1]:
                cells.pop()
            yield number, cells


def _quietly(rows: Iterator[Any]) -> Iterator[Any]:
    """openpyxl warns of what it could not save again, and of each cell that it makes an error."""
    while True:
        with warnings.catch_warnings(action="ignore"):
            some = list(islice(rows, 100))
        if not some:
            return
        yield from some


def _unescaped(value: Any) -> Any:
    """Excel writes a character such as a carriage return as _x000D_, and an emoji as two."""
    if not isinstance(value, str) or "_x" not in value:
        return value
    from openpyxl.utils.escape import unescape

    text = unescape(value).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return text.replace("\r\n", "\n").replace("\r", "\n")  # as in every other format


def _choose_sheet(pages: list[Any], wanted: str | None, name: str) -> Any:
    titles = list_names([page.title for page in pages])
    for page in pages:
        if wanted and page.title.casefold() == wanted.casefold():
            return page
        if not wanted and page.sheet_state == "visible":
            if len(pages) > 1:
                log.warning(
                    "%s: reading only sheet %r of %s (to change: --sheet)", name, page.title, titles
                )
            return page
    raise InputError(f"{name}: no sheet {wanted!r}: give --sheet one of {titles}")
