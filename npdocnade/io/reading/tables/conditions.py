"""Keep the rows of a table that meet conditions such as stars<3 or region=North."""

import logging
import operator
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

from ....common.errors import InputError
from ....common.spool import Spool
from ...values import dates, numbers
from ...values.column import CONVENTIONS, ColumnReader, as_text, folded
from ...values.kinds import guess_kind
from ..documents import Document, ReadOptions
from .columns import list_names
from .originals import Column, find_column

log = logging.getLogger(__name__)

SIGNS = {
    **{"!=": operator.ne, "<=": operator.le, ">=": operator.ge, "==": operator.eq},
    **{"=": operator.eq, "<": operator.lt, ">": operator.gt},
}
SYNTAX = re.compile(
    rf"\s*(.+?)(?::({'|'.join(CONVENTIONS)}))?\s*({'|'.join(SIGNS)})\s*((?![<>=]).*?)\s*", re.DOTALL
)
CATEGORIES_SHOWN = 8


class Condition:
    """COLUMN, a sign and a value. COLUMN:dmy or COLUMN:comma says how the cells are written."""

    def __init__(self, text: str, options: ReadOptions) -> None:
        self.name = f"--where {text!r}"
        parts = SYNTAX.fullmatch(text)
        if not parts or parts[1][-1] in "<>=!":
            raise InputError(f"{self.name}: write COLUMN=VALUE, or use !=, <, >, <= or >=")
        self.column, way, sign, self.value = parts.groups()
        self.compare, self.is_ordering = SIGNS[sign], sign[0] in "<>"
        self.date_order = way if way in dates.ORDERS else options.date_order
        self.decimal = way if way in numbers.LOCALES else options.decimal
        self.readings: dict[str, Mapping[str, Any]] = {
            "date": dates.date_readings(self.value),
            "number": numbers.number_readings(self.value),
        }
        if self.is_ordering and not any(self.readings.values()):
            raise InputError(f"{self.name}: {sign} needs a number, or a date such as 2024-03-25")
        if self.readings["date"] and dates.without_time(self.value) != self.value:
            raise InputError(f"{self.name}: dates are compared by the day: leave out the time")
        self.cells: Counter[str] = Counter()

    def see(self, cell: str) -> None:
        """Take note of a cell. All of them together show how numbers and dates are written."""
        if any(self.readings.values()) or cell in self.cells or len(self.cells) < CATEGORIES_SHOWN:
            self.cells[cell] += 1

    def test(self) -> Callable[[str], bool]:
        """The test for a cell, once all have been seen."""
        kind = self._kind()
        if kind == "category":
            return lambda cell: self.compare(folded(cell), folded(self.value))
        column = ColumnReader(self.column, kind, self.date_order, self.decimal, shared=True)
        try:
            values = column.read(self.cells, last=True)
        except InputError as error:
            raise InputError(self._reworded(str(error))) from error
        if not column.range:
            raise InputError(f"{self.name}: the column holds no {kind}s, but {self.examples()}")
        for note in column.notes(far_off=False):
            log.warning(self._reworded(note))
        bound = self._bound(kind, column.convention)
        if kind == "date":  # date<=2024-03 takes in all of March
            period = dates.PERIODS[dates.period_of(self.value)]
            bound = period(bound)
            values = {cell: day and period(day) for cell, day in values.items()}
        if self.is_ordering:
            return lambda cell: values[cell] is not None and self.compare(values[cell], bound)
        return lambda cell: self.compare(values[cell], bound)

    def examples(self) -> str:
        """Some of the column's cells, for a message."""
        common = self.cells.most_common(CATEGORIES_SHOWN)
        return f"values such as {list_names([cell for cell, _ in common])}"

    def _kind(self) -> str:
        possible = [kind for kind, readings in self.readings.items() if readings]
        held = guess_kind(self.cells) if possible else "category"
        if held in possible:
            return held
        if not self.is_ordering and (held == "category" or "date" not in possible):
            return "category"
        return possible[-1]  # a spreadsheet's day numbers, or a column with many odd cells

    def _bound(self, kind: str, way: str | None) -> Any:
        readings = self.readings[kind]
        way = way or ("point" if numbers.PLAIN.fullmatch(self.value) else None)
        if way in readings or len(set(readings.values())) == 1:
            return readings.get(str(way), next(iter(readings.values())))
        choices = " or ".join(dict.fromkeys(map(str, readings.values())))
        raise InputError(f"{self.name}: {self.value} is ambiguous: write {choices}")

    def _reworded(self, message: str) -> str:
        """Most commands have no option for the convention, so name the suffix instead."""
        option = r"(set `(date_order|decimal)` to |pass `decimal=)(\w+)`?"
        suffixed = re.sub(option, lambda found: f"write {self.column}:{found[3]}", message)
        return f"{self.name}: " + re.sub(r" or (?=\w+ \()", " or :", suffixed)


def matching(
    documents: Iterable[Document], name: str, options: ReadOptions, left_out: dict[str, int]
) -> Iterator[Document]:
    """The documents whose rows meet all of `options.where`. The rest are counted in `left_out`."""
    conditions = [Condition(text, options) for text in options.where]
    columns: list[Column] = []
    with Spool[tuple[list[str], Document]]() as spool:
        for document in documents:
            if not document.id:  # a blank row
                continue
            if not columns:
                columns = [find_column(document, c.column, name, "--where") for c in conditions]
            cells = [as_text(column.of(document)) for column in columns]
            for condition, cell in zip(conditions, cells, strict=True):
                condition.see(cell)
            spool.append((cells, document if options.keep_columns else Document(*document[:3])))
        if not spool:
            return
        tests, n_met, n_kept = [c.test() for c in conditions], [0] * len(conditions), 0
        for cells, document in spool:
            met = [test(cell) for test, cell in zip(tests, cells, strict=True)]
            n_met = list(map(operator.add, n_met, met))
            if all(met):
                n_kept += 1
                yield document
        if not n_kept:
            cause = "each condition is met by some row, but a row must meet them all"
            if 0 in n_met:
                unmet = conditions[n_met.index(0)]
                cause = f"none meets {unmet.name}, and the column holds {unmet.examples()}"
            raise InputError(f"{name}: --where leaves none of the {len(spool):,} rows: {cause}")
        left_out[name] = len(spool) - n_kept
        log.info(f"{name}: --where keeps {n_kept:,} of {len(spool):,} rows")
