"""Where the header is in the first rows of a table, if it has one."""

from collections import Counter
from statistics import median

from npdocnade.core.reading.columns import LONGEST_NAME, NUMBER, is_known_name

MAX_TITLE_ROWS = 20


def filled(row: list[str]) -> int:
    """How many cells of `row` hold something."""
    return sum(bool(cell.strip()) for cell in row)


def usual_width(rows: list[list[str]]) -> int:
    """The commonest number of cells in a row; of equals, the one seen first."""
    return Counter(map(len, rows)).most_common(1)[0][0] if rows else 0


def find_header(rows: list[list[str]], expected: bool | None) -> int | None:
    """The position of the header among `rows`, none of them blank. Rows above it are a title."""
    if expected is False or not rows:
        return None
    named = find_named_header(rows)
    if named is not None:
        return named
    first = next((at for at, row in enumerate(rows[:MAX_TITLE_ROWS]) if filled(row) > 1), 0)
    return first if expected or _differs_from_data(rows[first], rows[first + 1 :]) else None


def find_named_header(rows: list[list[str]]) -> int | None:
    """The position of a header that has familiar names."""
    found = None
    for at, row in enumerate(rows[:MAX_TITLE_ROWS]):
        known = sum(map(is_known_name, row))
        if not known or not _could_be_header(row, rows[at + 1 :]):
            continue
        if filled(row) > 1 and (known > 1 or all(filled(r) < filled(row) for r in rows[:at])):
            return at
        if filled(row) == 1 and found is None and (at == 0 or row[-1].casefold() == "text"):
            found = at  # the header of a single column, unless it proves to be a title
    return found


def _could_be_header(row: list[str], below: list[list[str]]) -> bool:
    """Names are not numbers, and do not come again in their own column as labels do."""
    if row[0].strip().isdigit():
        return False
    names = [(column, cell) for column, cell in enumerate(row) if cell.strip()]
    return not any(
        column < len(other) and other[column] == cell
        for other in below
        if other != row
        for column, cell in names
    )


def _differs_from_data(row: list[str], below: list[list[str]]) -> bool:
    """Whether `row` has words above numbers, or a short name above long texts."""
    if len(row) < 2 or not below:
        return False
    counting = [str(number) for number in range(len(row))]
    if row in (counting, ["", *counting[:-1]]):  # pandas numbers columns that have no names
        return True
    if any(NUMBER.fullmatch(cell) for cell in row) or not _could_be_header(row, below):
        return False
    for column, name in enumerate(row):
        cells = [other[column] for other in below if column < len(other) and other[column].strip()]
        if not cells or not name.strip() or any(map(str.isdigit, name)):
            continue
        if all(NUMBER.fullmatch(cell.strip()) for cell in cells):
            return True
        lengths = [len(cell[:1000].split()) for cell in cells]
        words = len(name.split())
        short = max(map(len, row)) <= LONGEST_NAME and words <= min(2, min(lengths))
        if short and 3 * words <= median(lengths):
            return True
    return False
