"""The documents in one file: find its format, and hand it to that format's reader."""

import io
import logging
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import PurePath
from typing import IO, Any

from ...common.errors import InputError
from . import limits
from .annotated import xml_text
from .decoding import Decoder, whole_lines
from .documents import Document, ReadOptions
from .streams import look_ahead, unpack
from .tables.columns import is_known_name
from .tables.delimited import EXCEL_HINT, delimited_rows, find_delimiter, split_sample
from .tables.excelfiles import sheet_rows
from .tables.headers import find_named_header, split_header, usual_width
from .tables.jsonfiles import is_json, json_records, jsonl_records
from .tables.parquetfiles import parquet_table
from .tables.records import record_table
from .tables.rows import table_documents, warn_of_blanks

log = logging.getLogger(__name__)

TABLE_SUFFIXES = {
    ".csv": "csv",
    ".tsv": "csv",  # the content, not the name, shows the separator
    ".json": "json",
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
    ".xlsx": "xlsx",
    ".xlsm": "xlsx",
    ".parquet": "parquet",
}
OFFICE_SUFFIXES = (".pdf", ".doc", ".docx", ".odt", ".pptx")
OFFICE_ADVICE = (
    "PDF, Word and other office files are not read: convert them to .txt first, "
    "for example with pdftotext or pandoc"
)
JSON_START = re.compile(r'\s*(\[\s*)?\{\s*"[^"\n]*"\s*:|\s*\[\s*\[?\s*"[^\n]*"\s*[,\]]')


def suffix_of(name: str) -> str:
    """The suffix that tells the format: `.csv` for `Reviews.CSV.gz`."""
    return PurePath(name.lower().removesuffix(".gz")).suffix


def file_documents(
    stream: IO[bytes], name: str, options: ReadOptions, decoder: Decoder
) -> Iterator[Document]:
    """The documents in the file called `name`."""
    suffix = suffix_of(name)
    kind = options.format or TABLE_SUFFIXES.get(suffix)
    if kind in ("xlsx", "parquet") and (not stream.seekable() or name.lower().endswith(".gz")):
        stream = io.BytesIO(unpack(stream, name)[1].read())  # both keep their index at the end
    if kind == "xlsx":
        rows = sheet_rows(stream, name, options.sheet)
        return table_documents(split_header(rows, name, options.header, ragged=True), name, options)
    if kind == "parquet":
        return table_documents(parquet_table(stream, name, options), name, options)
    if suffix in (".xls", ".ods", ".numbers") and not kind:
        raise InputError(f"{name}: {suffix} files are not supported: save it as .xlsx or .csv")
    if suffix in OFFICE_SUFFIXES and not kind:
        raise InputError(f"{name}: {OFFICE_ADVICE}")

    head, stream = unpack(stream, name)
    if suffix == ".xml" and not kind:
        return iter([Document(PurePath(name).name, xml_text(stream, name))])
    sample, pieces = look_ahead(decoder.pieces(head, stream, name), len)
    if not options.format:
        kind = _find_format(sample, suffix, options)
    lines = whole_lines(pieces, name)
    if kind == "lines":
        return _line_documents(lines, name, options)
    if kind in ("json", "jsonl"):
        records = json_records(pieces, name) if kind == "json" else jsonl_records(lines, name)
        records = _width_checked(records, name) if options.keep_columns else records
        table = record_table(records, name, options)
    else:
        if name.removesuffix(".gz").endswith("_docnade.csv"):
            # Both columns are numbers, so only the authors' convention tells them apart.
            options = replace(
                options,
                header=bool(options.header),
                text_columns=options.text_columns or ("2",),
                label_column=options.label_column or "1",
            )
        table = split_header(delimited_rows(lines, name, options), name, options.header)
    return table_documents(table, name, options)


def _width_checked(records: Iterable[Any], name: str) -> Iterator[Any]:
    """Refuse a wide record at once. Choosing among its columns first would take long."""
    for record in records:
        if isinstance(record, dict):
            limits.check_columns(len(record), name)
        yield record


def _find_format(sample: list[str], suffix: str, options: ReadOptions) -> str:
    kind = TABLE_SUFFIXES.get(suffix)
    lines = [line for line in sample if line.strip()]
    if kind == "csv":
        return kind
    if not lines:
        return "lines"
    if kind or JSON_START.match("".join(lines[:3])):
        if is_json(lines[0]) and (len(lines) > 1 or kind == "jsonl"):
            return "jsonl"
        return "jsonl" if kind == "jsonl" and lines[0].strip() not in "[{" else "json"
    columns = options.text_columns or options.label_column or options.id_column
    dialect = options.delimiter or options.quote_char != '"'
    if columns or dialect or options.header or EXCEL_HINT.match(lines[0]):
        return "csv"
    return "csv" if _is_table(lines, is_txt=suffix == ".txt") else "lines"


def _is_table(lines: list[str], is_txt: bool) -> bool:
    """Whether a file without a table's suffix holds a table. A .txt file needs clearer signs."""
    delimiter = find_delimiter(lines)
    rows = split_sample(lines, delimiter)
    header = find_named_header(rows)
    width = usual_width(rows)
    if width == 1:
        return not is_txt and rows[0] == ["text"]
    if header is not None and len(rows[header]) == width and delimiter + " " not in lines[header]:
        return not is_txt or delimiter == "\t" or sum(map(is_known_name, rows[header])) > 1
    even = [row for row in rows if len(row) == width]
    if len(even) < max(2, 0.9 * len(rows)):
        return False
    if delimiter == "\t":  # the first or last column must hold labels or ids
        return any(all(len(row[at].split()) == 1 for row in even) for at in (0, -1))
    starts_with_label = re.compile(rf"[^\s{delimiter}]+[{delimiter}](\S|$)").match
    return not is_txt and sum(bool(starts_with_label(line)) for line in lines) >= len(even)


def _line_documents(lines: Iterable[str], name: str, options: ReadOptions) -> Iterator[Document]:
    log.info("%s: one document per line (to change: --format)", name)
    blank = 0
    for number, line in enumerate(lines, 1):
        if options.keep_blank or not line.isspace():
            yield Document(str(number), line.removesuffix("\n"))
        else:
            blank += 1
    warn_of_blanks(blank, name)
