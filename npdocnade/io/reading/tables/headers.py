"""Find the header, if there is one, among the first rows of a table, and split it off."""

import logging
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import dropwhile
from statistics import median

from ....common.errors import InputError
from ..streams import look_ahead
from .columns import IDENTIFIER, MAX_NAME_LENGTH, NUMBER, is_known_name, list_names
from .rows import EMPTY_CELLS, Row, Table

log = logging.getLogger(__name__)

MAX_TITLE_ROWS = 20


def split_header(
    rows: Iterable[Row], name: str, has_header: bool | None, ragged: bool = False
) -> Table:
    """Make a table of raw rows. If they are not `ragged`, a row with too many cells is an error."""
    sample, rows = look_ahead(rows, lambda row: sum(map(len, row[1])))
    sample = [row for row in sample if count_filled(row[1])]
    cells = [row for _, row in sample]
    if has_header is not False and (height := _qualtrics_header_rows(cells)):
        log.info(f"{name}: skipped {height - 1} further header row(s) of a Qualtrics export")
        further = {line for line, _ in sample[1:height]}
        rows = (row for row in rows if row[0] not in further)
        del sample[1:height], cells[1:height]
        has_header = True
    at = _find_header(cells, has_header)
    header = None
    if at is None:
        names = [str(number + 1) for number in range(max(1, usual_width(cells)))]
        if has_header is None and _may_start_with_header(cells):
            log.warning(
                f"{name}: line {sample[0][0]} ({list_names(cells[0])}) is read as a document: "
                "pass --header if it names the columns, or --no-header if it does not"
            )
    else:
        header_line, header = sample[at]
        rows = dropwhile(lambda row: row[0] <= header_line, rows)
        names, cells = [cell.strip() for cell in header], cells[at + 1 :]
        if at:
            log.info("%s: skipped the title above the header on line %d", name, header_line)
        if has_header is None and not any(map(is_known_name, header)):
            log.info("%s: took line %d as the header (to change: --no-header)", name, header_line)
    if ragged:
        unnamed = range(len(names), max(map(len, cells), default=0))
        names += [str(column + 1) for column in unnamed]
    elif len(cells) > 1 and all(row[len(names) :] == [""] for row in cells):
        names.append("")  # some programs end every row but the header with a separator
    return Table(names, _padded_rows(rows, names, header, name, ragged), header is not None)


def _padded_rows(
    rows: Iterable[Row], names: list[str], header: list[str] | None, name: str, ragged: bool
) -> Iterator[list[str]]:
    short = first_short = 0
    for line, cells in rows:
        width = len(names)
        # A lone "" is how a table of one column spells an empty text.
        if not "".join(cells).strip() and (width > 1 or cells != [""]):
            yield EMPTY_CELLS if ragged or width == 1 or len(cells) > 1 else []
        elif cells == header and width > 1:
            log.info("%s, line %d: skipped a repeat of the header", name, line)
        elif len(cells) == width:
            yield cells
        elif len(cells) < width or ragged:
            short, first_short = short + 1, first_short or line
            names += [str(column + 1) for column in range(width, len(cells))]
            cells += [""] * (width - len(cells))
            yield cells
        else:
            raise InputError(
                f"{name}, line {line}: {len(cells)} fields where the table has {width}: put quotes "
                "around text that holds the separator, or pass --delimiter, --format lines or, if "
                "the file quotes with ', --quote-char \"'\""
            )
    if short and not ragged:
        log.warning(
            f"{name}: {short} rows have too few fields, the first on line {first_short}; the "
            "missing ones count as empty (for one document per line, pass --format lines)"
        )


def count_filled(row: list[str]) -> int:
    """How many cells of `row` hold something."""
    return sum(bool(cell.strip()) for cell in row)


def usual_width(rows: list[list[str]]) -> int:
    """The commonest number of cells in a row; of equals, the one seen first."""
    return Counter(map(len, rows)).most_common(1)[0][0] if rows else 0


def _find_header(rows: list[list[str]], expected: bool | None) -> int | None:
    """The position of the header among `rows`, none of them blank. Rows above it are a title."""
    if expected is False or not rows:
        return None
    counting = [str(number) for number in range(max(2, len(rows[0])))]
    if rows[0] in (counting, ["", *counting[:-1]]):  # pandas numbers columns that have no names
        return 0
    if (named := find_named_header(rows)) is not None:
        return named
    first = next((at for at, row in enumerate(rows[:MAX_TITLE_ROWS]) if count_filled(row) > 1), 0)
    return first if expected or _differs_from_data(rows[first], rows[first + 1 :]) else None


def _may_start_with_header(rows: list[list[str]]) -> bool:
    """Whether the first of `rows` could be a header, although none was detected."""
    if not rows or not _could_be_header(rows[0], rows[1:]):
        return False
    cells = [cell.strip() for cell in rows[0]]
    are_names = all(len(cell) <= MAX_NAME_LENGTH or cell.endswith("?") for cell in cells)
    are_ids = all(IDENTIFIER.fullmatch(row[0]) for row in rows)
    return are_names and not are_ids and not any(map(NUMBER.fullmatch, cells))


def _qualtrics_header_rows(rows: list[list[str]]) -> int:
    """How many rows the header takes if this is an export from Qualtrics, or else 0."""
    firsts = [row[0] for row in rows[:3]]
    if len(firsts) == 3 and firsts[2].startswith('{"ImportId":'):
        return 3
    return 2 if firsts[:2] == ["StartDate", "Start Date"] else 0


def find_named_header(rows: list[list[str]]) -> int | None:
    """The position of a header that has familiar names."""
    found = None
    for at, row in enumerate(rows[:MAX_TITLE_ROWS]):
        known = sum(map(is_known_name, row))
        if not known or not _could_be_header(row, rows[at + 1 :]):
            continue
        if count_filled(row) > 1 and (
            known > 1 or all(count_filled(r) < count_filled(row) for r in rows[:at])
        ):
            return at
        if count_filled(row) == 1 and found is None and (at == 0 or (at < 4 and row[-1] == "text")):
            found = at  # the header of a single column, unless it proves to be a title
    if found is not None and rows[found][0].strip() and len(below := rows[found + 1 :]) > 1:
        return None if _differs_from_data(below[0], below[1:]) else found
    return found


def _could_be_header(row: list[str], below: list[list[str]]) -> bool:
    """Whether `row` could hold names: unlike labels, they never recur in their own column.

    The exception is a survey's checkbox: a column that holds only its own name and blanks.
    """
    if row[0].strip().isdigit():
        return False
    names = [(column, cell) for column, cell in enumerate(row) if cell.strip()]
    if any(map(is_known_name, row)):
        held = [{"".join(other[column : column + 1]) for other in below} for column, _ in names]
        names = [name for name, cells in zip(names, held, strict=True) if cells != {name[1], ""}]
    others = (other for other in below if other != row)
    return not any(other[at : at + 1] == [name] for other in others for at, name in names)


def _differs_from_data(row: list[str], below: list[list[str]]) -> bool:
    """Whether `row` has a word above numbers, above labels that all repeat, or above long texts."""
    if count_filled(row) < 2 or any(map(NUMBER.fullmatch, row)) or not _could_be_header(row, below):
        return False
    differs = False
    short = max(map(len, row)) <= MAX_NAME_LENGTH
    for column, name in enumerate(row):
        cells = [other[column].strip() for other in below if "".join(other[column : column + 1])]
        if not cells or not name.strip():
            continue
        if all(map(NUMBER.fullmatch, cells)) and not name[0].isdigit():
            differs = True
        elif all(map(IDENTIFIER.fullmatch, [name, *cells])):
            return False  # the first cell is an id, like those below
        elif short:
            words, lengths = len(name.split()), [len(cell[:1000].split()) for cell in cells]
            differs |= words <= min(2, *lengths) and 3 * words <= median(lengths)
            differs |= min(Counter(cells).values()) >= 5
    return differs
