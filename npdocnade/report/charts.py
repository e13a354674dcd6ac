"""The geometry of the charts that comparisons.html draws. Positions are in percent of a chart."""

import math
import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..common.page.collection import Facet, Group
from ..common.top import best_rows
from ..comparison.results import Comparison, Estimate

# These bound the page's size. The smallest topics and groups are the ones left out.
MAX_TOPICS = 100
MAX_GROUPS = 100
FINDINGS = 3
FULL_TONE = 5  # a share this many times its base rate, or this many times less, is the darkest
MIN_DOCUMENTS = 10  # documents in a period or a topic; with fewer, a figure is mostly chance
COSTLY_FINDINGS = 5
HIGH_IS_GOOD = re.compile(r"star|rating|satisf|nps|recommend", re.IGNORECASE)  # in a column's name
HEADROOM = 1.15  # a trend's axis reaches at least this many times its highest share


class Cell(NamedTuple):
    """One topic in one group."""

    topic: Group
    group: Group
    row: Estimate
    tone: float  # from -1, clearly below the base rate, to 1; 0 where it may be chance


class Grid:
    """A row for each topic, and a column for each group of `facet` that an estimate names."""

    def __init__(self, topics: Facet, facet: Facet, comparison: Comparison) -> None:
        named = [group for group in facet.groups if group.value]
        groups = {named[at].value: named[at] for at in sorted(_largest(named, MAX_GROUPS))}
        shown = _shown(topics)
        cells = {
            (row.topic, row.group): Cell(shown[row.topic], groups[row.group], row, _tone(row))
            for row in comparison.estimates
            if row.topic in shown and row.group in groups
        }
        rows = ([cells[at, key] for key in groups if (at, key) in cells] for at in shown)
        self.facet, self.groups, self.rows = facet, list(groups.values()), list(filter(None, rows))
        self.findings = [cell for cell in cells.values() if cell.tone > 0][:FINDINGS]  # clearest
        self.n_documents, self.n_groups = comparison.total, len(named)  # also those left out


class Means:
    """A row for each topic, starting with the one that costs most, and with the rest last.

    An interval may run off the axis, if its topic is tiny or it leaves the `column`'s range.
    """

    def __init__(self, topics: Facet, comparison: Comparison, column: Sequence[float]) -> None:
        shown, overall = _shown(topics), comparison.estimates[0].overall
        rows = [row for row in comparison.estimates if row.topic in shown]
        values = [overall, *(row.value for row in rows)]
        values += [end for row in rows if row.count >= MIN_DOCUMENTS for end in (row.low, row.high)]
        values = np.clip(values, min(column), max(column)).tolist()
        low, high = min(values), max(values)
        self.step = _round_up((high - low or abs(overall) or 1) / 5)  # between ticks of the axis
        first = math.floor(low / self.step)
        self.ticks = range(first, max(math.ceil(high / self.step), first + 1) + 1)  # in steps
        self.decimals = max(0, -math.floor(math.log10(self.step)))  # of a tick's label

        self.costly = _costly_side(comparison.column.name, overall, column)
        sign = 1 if self.costly == "lower" else -1
        rows.sort(key=lambda row: (row.topic is None, sign * row.count * (row.value - overall)))
        self.rows = [(shown[row.topic], row) for row in rows]
        # The findings are the costliest topics, and then the one that gains most.
        clear = [(topic, row) for topic, row in self.rows if row.verdict and not topic.is_rest]
        self.findings = [pair for pair in clear if pair[1].verdict == self.costly][:COSTLY_FINDINGS]
        self.findings += [pair for pair in clear if pair[1].verdict != self.costly][-1:]

    def place(self, value: float) -> float:
        """Where `value` lies on the axis."""
        fraction = (value / self.step - self.ticks[0]) / (len(self.ticks) - 1)
        return round(100 * min(max(fraction, 0), 1), 1)


class Trends:
    """A panel for each topic, clearest changes first. Time runs evenly, whatever is missing."""

    def __init__(self, topics: Facet, comparison: Comparison) -> None:
        sizes, self.period = comparison.groups, str(comparison.period)
        times = dict(zip(sizes, comparison.times, strict=True))
        drawn = [period for period, size in sizes.items() if size >= MIN_DOCUMENTS]
        self.drawn = drawn = drawn if len(drawn) > 1 else list(times)  # the periods on the axis
        self.n_hidden, self.largest = len(times) - len(drawn), max(sizes[key] for key in drawn)
        start, span = times[drawn[0]], times[drawn[-1]] - times[drawn[0]]
        x = {period: 100 * (times[period] - start) / span if span else 50 for period in drawn}
        # A bar for each period's documents: its x and its height.
        self.volume = [(round(x[key], 1), round(100 * sizes[key] / self.largest, 1)) for key in x]

        shown, self.panels = _shown(topics), []
        for rows in (rows for rows in comparison.by_topic() if rows[0].topic in shown):
            shares = np.array([[row.value, row.low, row.high] for row in rows if row.group in x])
            top = min(_round_up(max(HEADROOM * shares[:, 0].max(), 0.01), (1, 2, 3, 4, 6, 8)), 1)
            # A point is x, and the y of the share and of its interval's ends.
            points = np.column_stack([list(x.values()), 100 - 100 * shares / top]).round(1).tolist()
            panel = {"topic": shown[rows[0].topic], "verdict": rows[0].verdict, "top": top}
            self.panels.append(panel | {"points": points, "explained_by": rows[0].explained_by})


def _costly_side(name: str, mean: float, column: Sequence[float]) -> str:
    """Most answers sit at the good end of a scale, and some scales have that end at 1."""
    is_mostly_low = mean < 0.6 * min(column) + 0.4 * max(column)
    return "higher" if is_mostly_low and not HIGH_IS_GOOD.search(name) else "lower"


def _largest(groups: Sequence[Group], count: int) -> list[int]:
    return best_rows(np.array([group.size for group in groups]), count).tolist()


def _shown(topics: Facet) -> dict[int | None, Group]:
    """The largest topics that have documents, by their positions, and then Other under None."""
    *groups, other, _ = topics.groups
    largest = {at: groups[at] for at in _largest(groups, MAX_TOPICS) if groups[at].size}
    return largest | {None: other}


def _tone(row: Estimate) -> float:
    # A date's verdict is on the whole trend, so there each period's interval decides.
    if not row.verdict or row.low <= row.overall <= row.high:
        return 0
    if not row.value:
        return -1
    return round(min(max(math.log(row.value / row.overall, FULL_TONE), -1), 1), 2)


def _round_up(value: float, digits: Sequence[int] = (1, 2, 5)) -> float:
    """The smallest of `digits` times a power of ten that is at least `value`."""
    power = 10.0 ** math.floor(math.log10(value))
    return next((digit * power for digit in digits if digit * power >= value), 10 * power)
