"""What the writers of tables share."""

import json
from collections.abc import Collection, Iterable, Sequence
from typing import Any, NamedTuple

Row = Sequence[Any]
Batch = list[Sequence[Any]]  # consecutive rows, as a list of columns

EXCEL_COLUMNS = 16_384
EXCEL_DIGITS = 15  # Excel rounds a number to this many digits


class Sheet(NamedTuple):
    """A worksheet. The columns that `percent` names hold shares, and show 0.25 as 25.0%."""

    title: str
    header: Sequence[str]
    rows: Iterable[Row]
    percent: Collection[str] = ()


class ArrowCell(str):
    """The text of a value in Parquet that Python has no type for. `array` holds the value."""

    array: Any

    @classmethod
    def of(cls, array: Any) -> "ArrowCell":
        """The cell of an Arrow array of length 1."""
        cell = cls(" ".join(array.to_string().split()[1:-1]))
        cell.array = array.take([0])  # a slice would be pickled with all that it was cut from
        return cell


def cell_text(value: Any) -> str:
    """`value` for a file that has no type for it."""
    if isinstance(value, str):
        return value
    if isinstance(value, bool | list | tuple | dict):
        return json.dumps(value, ensure_ascii=False, default=cell_text)
    if isinstance(value, bytes):
        return value.decode("utf-8", "backslashreplace")
    return "" if value is None else str(value)
