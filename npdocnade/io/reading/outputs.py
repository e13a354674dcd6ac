"""Recognize the files that the commands write.

Only such a file may be replaced by a new output, and only while nobody has worked in it. None is
read back from a corpus folder.
"""

import csv
import io
import re
from contextlib import suppress
from pathlib import Path
from typing import Literal
from zipfile import ZipFile

from ...common.errors import InputError
from ..storage.seals import is_intact
from .tables.excelfiles import sheet_rows
from .tables.parquetfiles import parquet_fields

Kind = Literal["model", "coder", "page", "table", "vectors", "plot", "classes"]

PEEK_SIZE = 65536  # bytes of a file that are looked at
FIRST_BYTES: dict[Kind, bytes] = {
    "model": rb"PK\x03\x04.{26}header\.npy",
    "page": rb"\s*<!(?i:doctype) html>.{0,400}(<meta name=\"generator\" content=\"npdocnade"
    rb"|default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'; img-src data:)",
    "vectors": rb"\x93NUMPY|\d+ \d+\n\S+ -?\d+(\.\d|e-)",
    "plot": rb"(\x89PNG|<\?xml).{0,1000}Matplotlib|%PDF-1\.4\n%\xac\xdc \xab\xba",
    "classes": rb"([01]+\t[^\t\n]+\t\d+\n){2}",
}
HEADERS: dict[Kind, str] = {  # how they start
    "vectors": r"id,(label,)?known_words,v0\b",
    "table": r"(?s:.*)topic,\w*weight,\w*known_words\b|topic,name,.*,low,high\b|id,themes,source,",
}
# What may follow in a table with no seal. Themes can have any name, so their table needs its seal.
LATER_NAMES = (
    r"(,(npdocnade_)*((v|topic_|share_|quote_)\d+|topic_words|label|text|name|fit|other|no_answer"
    r"|verdict|explained_by|effect\w*|by|repeated_\w+))*"
)


def output_kind(path: str | Path) -> Kind | None:
    """The kind of output that the file at `path` is, or None if it is anything else.

    A table that is meant to be filled in, such as a sample to code, is an output only until then.
    """
    head = _head(path)
    for kind, start in FIRST_BYTES.items():
        if re.match(start, head, re.DOTALL):
            return "coder" if kind == "model" and model_maker(path) == "coder" else kind
    header = ",".join(_column_names(path, head))
    by_header = (kind for kind, names in HEADERS.items() if re.match(names, header))
    return next(by_header, None) or ("table" if is_intact(path) else None)


def is_changed(path: str | Path, kind: Kind) -> bool:
    """Whether an output of this `kind` has been edited, or saved by another program."""
    suffix = Path(path).suffix.lower()
    if kind not in HEADERS or suffix not in (".csv", ".xlsx", ".parquet"):
        return False
    if (intact := is_intact(path)) is not None:
        return not intact
    # A copy or an earlier release's output has no seal, so its content has to show any change.
    if suffix == ".xlsx":
        with ZipFile(path) as archive:
            # We stream our workbooks, so they do not state a sheet's dimension, as saved ones do.
            parts = {name: archive.open(name).read(1000) for name in archive.namelist()}
        is_ours = b">openpyxl<" in parts.get("docProps/core.xml", b"")
        return not is_ours or any(b"<dimension" in start for start in parts.values())
    head = _head(path)
    header = ",".join(_column_names(path, head))
    is_saved_again = suffix == ".csv" and re.match(rb"\xef\xbb\xbf|[^\n]*\r|[^,\n]*[;\t]", head)
    return bool(is_saved_again) or not re.fullmatch(f"({HEADERS[kind]}){LATER_NAMES}", header)


def _head(path: str | Path) -> bytes:
    with open(path, "rb") as stream:
        return stream.read(PEEK_SIZE)


def model_maker(path: str | Path) -> str | None:
    """The program that the model file at `path` is for."""
    found = re.search(rb'"kind": "(\w+)"', _head(path)[:1000])
    return found[1].decode() if found else None


def _column_names(path: str | Path, head: bytes) -> list[str]:
    suffix = Path(path).suffix.lower()
    if suffix == ".csv":  # a spreadsheet may have saved it again, with other separators
        lines = io.StringIO(re.sub("[;\t]", ",", head.decode("utf-8-sig", "replace")), None)
        names = next(csv.reader(lines), [])
        return names[:-1] if len(head) == PEEK_SIZE and b"\n" not in head else names  # it is cut
    if suffix == ".xlsx":
        with suppress(InputError, StopIteration), open(path, "rb") as stream:
            return next(sheet_rows(stream, str(path), "Sheet1"))[1]
    return list(parquet_fields([Path(path)])) if suffix == ".parquet" else []
