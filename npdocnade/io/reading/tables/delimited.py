"""CSV and its relatives: find the separator, and split rows without ever merging two."""

import csv
import logging
import re
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

from ....common.errors import InputError
from .. import limits
from ..documents import ReadOptions
from ..streams import look_ahead
from .headers import count_filled, find_named_header, usual_width
from .rows import Row

log = logging.getLogger(__name__)

DELIMITERS = "\t,;|"
EXCEL_HINT = re.compile(r'"?sep=([^"\n])"?[,;\t]*$', re.IGNORECASE)
QUOTED_CELL = re.compile(r'"[^"]*(""[^"]*)*"')


def delimited_rows(lines: Iterable[str], name: str, options: ReadOptions) -> Iterator[Row]:
    """The rows in `lines`."""
    sample, lines = look_ahead(lines, len)
    delimiter, skipped = options.delimiter, 0
    if sample and (hint := EXCEL_HINT.match(sample[0])):
        delimiter, skipped = delimiter or hint[1], 1
    sample = sample[skipped:]
    quote, quotes = options.quote_char, options.quotes
    delimiter = delimiter or ("\t" if options.format == "tsv" else find_delimiter(sample, quote))
    if quotes is None and quote != '"':
        quotes = True
    if quotes is None and delimiter == "\t" and _has_stray_quotes(sample):
        log.info("%s: quotes are read as ordinary characters (to change: --quotes)", name)
        quotes = False

    lines = islice(lines, skipped, None)
    reader = _reader(lines, delimiter, None if quotes is False else quote, strict=True)
    check_quotes = quotes is None and delimiter == "\t"
    line = skipped + 1
    try:
        for cells in reader:
            if check_quotes and skipped + reader.line_num > line and _spans_rows(cells):
                raise InputError(
                    f"{name}, line {line}: a quote opens here and takes in what look like further "
                    "rows: pass --no-quotes if they are rows, or --quotes if it is one cell"
                )
            yield line, cells
            line = skipped + reader.line_num + 1
    except csv.Error as error:
        cause = "does not close at the end of its cell"
        if "limit" in str(error):
            cause = f"does not close within {limits.MAX_DOCUMENT_SIZE:,} characters"
        other = "'\"'" if quote == "'" else '"\'"'
        raise InputError(
            f"{name}, line {line}: a quote opens and {cause}: close it, write quotes inside "
            f"a cell as {quote * 2}, or pass --no-quotes or --quote-char {other}"
        ) from None


def find_delimiter(sample: list[str], quote: str = '"') -> str:
    """The separator that shows a familiar header, else the one that gives most rows one width."""
    text = "".join(sample)

    def rank(delimiter: str) -> tuple[int, float]:
        rows = split_sample(sample, delimiter, quote)
        header = find_named_header(rows)
        if header is not None and len(rows[header]) > 1:
            return count_filled(rows[header]), 1.0
        width = usual_width(rows)
        if width < 2 or header is not None:
            # If nothing splits the rows, choose the comma, so that a later row with one is noticed.
            return 0, 0.01 * (delimiter == ",")
        even = sum(len(row) == width for row in rows) / len(rows)
        # In prose, a space follows commas and semicolons. Tabs are hardly ever prose.
        tight = re.search(re.escape(delimiter) + r"\S", text) is not None
        return 0, even * (1.5 if delimiter == "\t" else 1.0 if tight else 0.5)

    return max(DELIMITERS, key=rank)


def split_sample(sample: list[str], delimiter: str, quote: str = '"') -> list[list[str]]:
    """The rows of `sample` that are not blank, read leniently because it may end in mid-cell."""
    stray = delimiter == "\t" and quote == '"' and _has_stray_quotes(sample)
    try:
        rows = _reader(sample, delimiter, None if stray else quote, strict=False)
        return [row for row in rows if count_filled(row)]
    except (csv.Error, ValueError):
        return []


def allow_long_cells() -> None:
    """Lift the csv module's limit. The whole process shares it, so it is only ever raised."""
    csv.field_size_limit(max(csv.field_size_limit(), limits.MAX_DOCUMENT_SIZE))


def _reader(lines: Iterable[str], delimiter: str, quote: str | None, *, strict: bool) -> Any:
    allow_long_cells()
    return csv.reader(
        lines,
        delimiter=delimiter,
        quotechar=quote,
        quoting=csv.QUOTE_MINIMAL if quote else csv.QUOTE_NONE,
        skipinitialspace=delimiter != " ",
        strict=strict,
    )


def _has_stray_quotes(sample: list[str]) -> bool:
    """Most TSV is written with no quoting: every line is a row, and a text may start with `"`."""
    rows = [line.rstrip("\n").split("\t") for line in sample if line.strip()]
    if len({len(row) for row in rows}) != 1 or len(rows[0]) < 2:
        return False
    cells = (cell.strip() for row in rows for cell in row)
    return any(cell.startswith('"') and not QUOTED_CELL.fullmatch(cell) for cell in cells)


def _spans_rows(cells: list[str]) -> bool:
    """Whether each line of a TSV row that has line breaks could be a whole row by itself."""
    lines = "\t".join(cells).split("\n")
    return len(cells) > 1 and all(line.count("\t") == len(cells) - 1 for line in lines)
