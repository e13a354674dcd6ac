"""The cells of one column, read a block at a time and then sorted into groups."""

import re
from array import array
from collections import Counter, defaultdict
from collections.abc import Sequence
from datetime import date
from itertools import count
from typing import Any

import numpy as np

from ..common.errors import InputError
from ..common.rules import check, one_of
from ..io.values.column import ColumnReader, as_text
from ..io.values.dates import PERIODS, choose_period
from ..io.values.kinds import guess_kind
from ..text.excerpts import excerpt

MAX_CATEGORIES = 1000  # a column with more holds ids or prose
FEW_VALUES = 100  # a column of numbers with more is cut into BANDS
BANDS = 10
BATCH = 20_000  # the number of distinct cells that are collected before they are parsed


class Cells:
    """Gives each cell an id at once, and its value later: 03/04/21 may have to wait for 25/04/21.

    `period` groups dates, and `separator` splits cells. `reading` goes to `ColumnReader`.
    """

    def __init__(
        self, name: str, period: str | None = None, separator: str | None = None, **reading: Any
    ) -> None:
        check({"period": period}, {"period": one_of(PERIODS)})
        self.name, self.period, self.separator = name, period, separator
        self.reader = ColumnReader(name, **reading)
        if period:
            self.reader.expect("date", "period")
        if separator:
            self.reader.expect("category", "separator")
        self.ids: dict[str, int] = defaultdict(count().__next__)  # of the cells not yet parsed
        self.waiting: Counter[str] = Counter()
        self.batch = BATCH
        self.values = array("d")  # by id: a number, a day, a position in `categories`, or NaN
        self.categories: dict[str, int] = defaultdict(count().__next__)

    def add(self, cells: Sequence[Any]) -> np.ndarray:
        """(2, values) the row and the id of each value. A row may have several."""
        if self.separator and not self.values:  # a shared comma must not split the number 4,5
            kind = self.reader.kind or guess_kind(Counter(map(as_text, cells)), self.name)
            if kind == "category":
                self.reader.kind = kind
            else:
                self.separator = None
        if self.separator:
            parts = [self.split(cell, self.separator) for cell in cells]
            rows = np.repeat(np.arange(len(cells)), list(map(len, parts)))
            texts = [text for own in parts for text in own]
        else:
            rows, texts = np.arange(len(cells)), list(map(as_text, cells))
        self.waiting.update(texts)
        ids = [self.ids[text] for text in texts]
        self.values.extend([np.nan] * (max(ids, default=-1) + 1 - len(self.values)))
        if len(self.waiting) > self.batch:
            self.parse(last=False)
            self.batch = BATCH + 2 * len(self.waiting)  # or ambiguous cells are reread too often
        return np.array([rows, ids], np.int32)

    def parse(self, last: bool) -> None:
        """Find the values of the cells that wait. Ambiguous ones wait on, until the `last` call."""
        for text, value in self.reader.read(self.waiting, last).items():
            at = self.ids.pop(text)
            del self.waiting[text]
            if isinstance(value, str):
                self.values[at] = self.categories[value]
            elif value is not None:
                self.values[at] = value.toordinal() if isinstance(value, date) else value
        if len(self.categories) > MAX_CATEGORIES:
            raise InputError(
                f"{self.name} has more than {MAX_CATEGORIES:,} different values, such as "
                f"{excerpt(next(iter(self.categories)), 40)!r}, which are too many categories to "
                "compare: choose a column with fewer, or set `kind` to number or date"
            )

    def sort(self) -> None:
        """After the last block: set `groups`, their mean `places`, and each id's group or -1."""
        self.parse(last=True)
        values = np.array(self.values)
        distinct, where = np.unique(values[~np.isnan(values)], return_inverse=True)
        names = self._names(distinct)
        self.groups = list(dict.fromkeys(names))
        if self.reader.kind == "category":
            self.groups.sort(key=_natural)
        position = {name: at for at, name in enumerate(self.groups)}
        found = np.array([position[name] for name in names], np.int32)
        self.places = np.bincount(found, distinct) / np.bincount(found)
        self.group_of = np.full(len(values), -1, np.int32)
        self.group_of[~np.isnan(values)] = found[where]

    def _names(self, distinct: np.ndarray) -> list[str]:
        """The group of each of the sorted values."""
        if self.reader.kind == "date":
            days = [date.fromordinal(int(day)) for day in distinct]
            only_years = all((day.month, day.day) == (1, 1) for day in days)
            self.period = "year" if only_years else self.period or choose_period(days)
            return list(map(PERIODS[self.period], days))
        self.period = None
        if self.reader.kind == "category":
            return list(self.categories)
        n_bands = BANDS if len(distinct) > FEW_VALUES else len(distinct)
        return [str(at * n_bands // len(distinct)) for at in range(len(distinct))]

    @staticmethod
    def split(cell: Any, separator: str) -> list[str]:
        """The different values in a cell. A list needs no splitting."""
        is_list = isinstance(cell, list | tuple | set | np.ndarray)
        parts = cell if is_list else as_text(cell).split(separator)
        return list(dict.fromkeys(map(as_text, parts)))


def _natural(text: str) -> tuple[str, str]:
    """A key that sorts "week 2" before "week 10"."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), text.casefold()), text
