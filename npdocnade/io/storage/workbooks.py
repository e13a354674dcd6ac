"""Write an Excel workbook, in which text stays text and no number loses a digit."""

import logging
import math
import re
from collections.abc import Iterable
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from itertools import chain, islice
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

from openpyxl import Workbook
from openpyxl.cell import WriteOnlyCell
from openpyxl.styles import Alignment, Font
from openpyxl.utils import get_column_letter
from openpyxl.writer.excel import ExcelWriter

from .atomic import atomic_write
from .cells import EXCEL_DIGITS, Sheet, cell_text
from .seals import seal_archive

log = logging.getLogger(__name__)

EXCEL_ROWS = 1_048_576  # on a sheet, with the header
EXCEL_CHARACTERS = 32_767  # in a cell, as UTF-16 counts them
EXCEL_FIRST_YEAR = 1900

WIDTH_ROWS = 100  # a column is as wide as its text in so many rows,
NARROWEST, WIDEST = 10, 60  # within these limits, in characters
# Excel writes _x000B_ for a character that XML forbids, so a text that reads so is escaped too.
ESCAPED = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4})")


def write_workbook(path: str | Path, table: Sheet, sheets: Iterable[Sheet], wrap: bool) -> None:
    """Write `table` on as many sheets as it needs, and then `sheets`, whose text is wrapped."""
    book = Workbook(write_only=True)
    book.properties.creator = "npdocnade"
    rows, n_sheets, n_cut = iter(table.rows), 0, 0
    while (first := list(islice(rows, 1))) or not n_sheets:
        n_sheets += 1
        part = islice(chain(first, rows), EXCEL_ROWS - 1)
        n_cut += _add_sheet(book, table._replace(title=f"{table.title}{n_sheets}", rows=part), wrap)
    for sheet in sheets:
        n_cut += _add_sheet(book, sheet, wrap=True)
    with atomic_write(path) as stream, ZipFile(stream, "w", ZIP_DEFLATED) as archive:
        ExcelWriter(book, archive).write_data()
        seal_archive(archive)
    if n_sheets > 1:
        log.warning(
            f"{path}: a sheet holds {EXCEL_ROWS:,} rows, so the table goes on over "
            f"{n_sheets} sheets"
        )
    if n_cut:
        log.warning(
            f"{path}: in {n_cut:,} cell(s), the text was cut to Excel's limit of "
            f"{EXCEL_CHARACTERS:,} characters; .csv and .parquet keep everything"
        )


def _add_sheet(book: Workbook, sheet: Sheet, wrap: bool) -> int:
    """Add `sheet` to `book`, and return the number of cells whose text had to be cut."""
    page, rows, n_cut = book.create_sheet(sheet.title), iter(sheet.rows), 0
    page.freeze_panes = "A2"
    start = list(islice(rows, WIDTH_ROWS))
    for at, name in enumerate(sheet.header):
        values = [name, *(value for row in start for value in row[at : at + 1])]
        longest = max(len(cell_text(x)) for x in values if not isinstance(x, float))
        width = min(max(longest + 2, NARROWEST), WIDEST)
        page.column_dimensions[get_column_letter(at + 1)].width = width

    def cell(value: Any, style: dict[str, Any]) -> Any:
        nonlocal n_cut
        if value is None or value == "" or (isinstance(value, float) and math.isnan(value)):
            return None
        if not _excel_holds(value):
            text = ESCAPED.sub(lambda found: f"_x{ord(found[0]):04X}_", cell_text(value))
            # If the cut falls inside an emoji, its first half is dropped too.
            value = text.encode("utf-16-le")[: 2 * EXCEL_CHARACTERS].decode("utf-16-le", "ignore")
            n_cut += value != text
            style = style | {"data_type": "s"}  # and not a formula or an error, however it starts
        if not style:
            return value
        made = WriteOnlyCell(page, value)
        for name, setting in style.items():
            setattr(made, name, setting)
        return made

    wrapped = {"alignment": Alignment(wrap_text=True, vertical="top")} if wrap else {}
    styles = [
        wrapped | ({"number_format": "0.0%"} if name in sheet.percent else {})
        for name in sheet.header
    ]
    page.append([cell(name, {"font": Font("Calibri", 11, b=True)}) for name in sheet.header])
    for row in chain(start, rows):
        page.append([cell(value, styles[at]) for at, value in enumerate(row)])
    return n_cut


def _excel_holds(value: Any) -> bool:
    """Whether Excel has a type for `value`, other than text, that loses nothing."""
    if isinstance(value, float):
        return math.isfinite(value)
    if isinstance(value, int | Decimal):
        return abs(value) < 10**EXCEL_DIGITS and Decimal(f"{value:.{EXCEL_DIGITS}g}") == value
    if isinstance(value, datetime | time) and value.tzinfo:
        return False
    if isinstance(value, date):
        return value.year >= EXCEL_FIRST_YEAR
    return isinstance(value, time | timedelta)
