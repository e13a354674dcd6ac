"""Tables in Excel and Parquet files, which need the `formats` extra."""

import logging
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import IO, Any

from ...errors import InputError, require
from .. import limits
from .columns import list_names
from .records import as_cell
from .rows import Row, TypedRow

log = logging.getLogger(__name__)


@contextmanager
def library_faults(name: str, kind: str) -> Iterator[None]:
    """Report a damaged file. The libraries raise errors of every type for one."""
    try:
        yield
    except InputError:
        raise
    except Exception as error:
        raise InputError(
            f"{name}: damaged, or not {kind} file ({type(error).__name__}): save it again"
        ) from error


def sheet_rows(stream: IO[bytes], name: str, sheet: str | None) -> Iterator[Row]:
    """The rows of the worksheet called `sheet`, or of the first visible one."""
    openpyxl = require("openpyxl", f"reading {name}", "formats")
    with library_faults(name, "an Excel"):
        parts = zipfile.ZipFile(stream).infolist()
        unpacked, packed = sum(p.file_size for p in parts), sum(p.compress_size for p in parts)
        limits.check_expansion(unpacked, packed, name)
        with warnings.catch_warnings(action="ignore"):  # about styles, which are not read
            book = openpyxl.load_workbook(stream, read_only=True, data_only=True)
        with closing(book):
            page = _choose_sheet(book.worksheets, sheet, name)
            page.reset_dimensions()  # some programs state a wrong size, which would clip rows
            for number, values in enumerate(page.iter_rows(values_only=True), 1):
                values = [v.replace("_x000D_", "") if isinstance(v, str) else v for v in values]
                cells = TypedRow(map(as_cell, values), values)
                while cells and not cells[-1]:
                    cells.pop()
                yield number, cells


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


def parquet_records(stream: IO[bytes], name: str) -> Iterator[dict[str, Any]]:
    """The rows of a Parquet file."""
    parquet = require("pyarrow.parquet", f"reading {name}", "formats")
    with library_faults(name, "a Parquet"):
        for batch in parquet.ParquetFile(stream).iter_batches(limits.SAMPLE_ROWS):
            yield from batch.to_pylist()
