"""Write CSV that is safe to open in a spreadsheet."""

import codecs
import csv
import re
from collections.abc import Iterable, Sequence
from itertools import chain
from pathlib import Path

from .atomic import atomic_write

FORMULA_START = re.compile(r"\s*[-=+@]|\t")
PLAIN_NUMBER = re.compile(r"[-+]?(\d+(\.\d*)?|\.\d+)([eE][-+]?\d+)?")


def write_csv(path: str | Path, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Stream `rows` to `path` as UTF-8, replacing the file only when all are written."""
    with atomic_write(path) as stream:
        writer = csv.writer(codecs.getwriter("utf-8")(stream, "replace"), lineterminator="\n")
        for row in chain([header], rows):
            writer.writerow([_as_text(cell) if isinstance(cell, str) else cell for cell in row])


def _as_text(cell: str) -> str:
    """Put an apostrophe before what a spreadsheet would run as a formula."""
    cell = cell.replace("\r\n", "\n").replace("\r", "\n")  # csv would leave a lone CR unquoted
    return "'" + cell if FORMULA_START.match(cell) and not PLAIN_NUMBER.fullmatch(cell) else cell
