"""Write a table as CSV, Excel or Parquet. A spreadsheet never runs a cell as a formula."""

import codecs
import csv
import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import chain
from pathlib import Path
from typing import Any

from ...common.batches import batches
from ...common.errors import InputError, require
from ...common.spool import Spool
from .atomic import atomic_write, write_faults
from .cells import EXCEL_COLUMNS, EXCEL_DIGITS, Batch, Row, Sheet, cell_text
from .seals import seal_file

LIBRARIES = {".csv": "csv", ".xlsx": "openpyxl", ".parquet": "pyarrow"}
BATCH_CELLS = 2**17  # a batch ends at this many cells, or at BATCH_CHARACTERS
BATCH_CHARACTERS = 2**24

FORMULA_START = re.compile(r"\s*[-=+@]|\t")
PLAIN_NUMBER = re.compile(r"[-+]?(\d[\d.,]*|\.\d+)([eE][-+]?\d+|%)?")
EXACT_NUMBER = re.compile(r"0|-?[1-9][0-9]*|-?(0|[1-9][0-9]*)\.(0|[0-9]*[1-9])")  # not 007 or 1.10


def check_table_path(path: str | Path) -> None:
    """Fail now, and not after the work, if no table can be written under this name."""
    suffix = Path(path).suffix.lower()
    if suffix not in LIBRARIES:
        raise InputError(f"{path}: a table's name must end in .csv, .xlsx or .parquet")
    require(LIBRARIES[suffix], f"writing {path}", "formats")


def write_table(
    path: str | Path,
    header: Sequence[str],
    rows: Iterable[Row],
    untyped: Collection[int] = (),
    *,
    sheets: Iterable[Sheet] = (),
    wrap: bool = False,
    percent: Collection[str] = (),
    types: Mapping[int, Any] = {},
) -> None:
    """Stream `rows` to `path`, in the format that its name ends in. None is an empty cell.

    `untyped` are the positions of columns that come from a CSV file, where all is text. Excel and
    Parquet get such a column as numbers if that changes none of its cells. `types` are the Arrow
    fields that columns should have in Parquet, by position.

    Only a workbook gets `sheets`. They are read after the last row, so a generator can sum up the
    rows. There, `wrap` breaks long text into lines, and `percent` is as in `Sheet`.
    """
    check_table_path(path)
    suffix = Path(path).suffix.lower()
    if suffix == ".csv":
        return write_csv(path, header, rows)
    if suffix == ".xlsx" and len(header) > EXCEL_COLUMNS:
        raise InputError(
            f"{path}: Excel holds {EXCEL_COLUMNS:,} columns, and this table has {len(header):,}: "
            "write .csv or .parquet"
        )
    # The rows wait in a spool, since a column's type is known only after its last cell.
    with write_faults(path), Spool[Batch]() as spool:
        numeric = set(untyped)
        for batch in batches(rows, _characters, BATCH_CHARACTERS, BATCH_CELLS / len(header)):
            columns: Batch = list(zip(*batch, strict=True))
            numeric = {at for at in numeric if all(map(_is_exact_number, columns[at]))}
            spool.append(columns)

        def read_batches() -> Iterator[Batch]:
            return (_with_numbers(columns, numeric) for columns in spool)

        # Each of the two writers needs a library that is optional and slow to import.
        if suffix == ".xlsx":
            from .workbooks import write_workbook

            rows = (row for columns in read_batches() for row in zip(*columns, strict=True))
            write_workbook(path, Sheet("Sheet", header, rows, percent), sheets, wrap)
        else:
            from .parquetfiles import write_parquet

            write_parquet(path, header, read_batches, types)


def write_csv(path: str | Path, header: Sequence[str], rows: Iterable[Row]) -> None:
    """Stream `rows` to `path` as UTF-8, replacing the file only when all are written."""
    with atomic_write(path) as stream:
        writer = csv.writer(codecs.getwriter("utf-8")(stream, "replace"), lineterminator="\n")
        for row in chain([header], rows):
            writer.writerow([cell if type(cell) is float else _csv_cell(cell) for cell in row])
    seal_file(path)


def _csv_cell(value: Any) -> str:
    """Put an apostrophe before what a spreadsheet would run as a formula."""
    cell = cell_text(value).replace("\r\n", "\n").replace("\r", "\n")  # csv would not quote a CR
    return "'" + cell if FORMULA_START.match(cell) and not PLAIN_NUMBER.fullmatch(cell) else cell


def _characters(row: Row) -> int:
    return sum([len(cell) for cell in row if isinstance(cell, str)])


def _with_numbers(columns: Batch, numeric: set[int]) -> Batch:
    for at in numeric:
        columns[at] = [(float(x) if "." in x else int(x)) if x else None for x in columns[at]]
    return columns


def _is_exact_number(cell: Any) -> bool:
    if not isinstance(cell, str):
        return cell is None
    return not cell or (len(cell) <= EXCEL_DIGITS and EXACT_NUMBER.fullmatch(cell) is not None)
