"""The geometry of the charts that comparisons.html draws. Positions are in percent of a chart."""

import math
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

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


class Grid(NamedTuple):
    """A row for each topic and a column for each group."""

    groups: list[Group]
    rows: list[list[Cell]]
    findings: list[Cell]  # the cells that are most clearly above their base rate
    n_documents: int
    n_groups: int  # including those that are left out


class Means(NamedTuple):
    """A row for each topic, starting with the one that costs most, and with the rest last."""

    rows: list[tuple[Group, Estimate]]
    findings: list[tuple[Group, Estimate]]  # the costliest, and then the one that gains most
    costly: str  # lower or higher
    step: float  # between two ticks of the axis
    ticks: range  # in steps
    decimals: int  # of a tick's label

    def place(self, value: float) -> float:
        """Where `value` lies on the axis."""
        fraction = (value / self.step - self.ticks[0]) / (len(self.ticks) - 1)
        return round(100 * min(max(fraction, 0), 1), 1)


class Trends(NamedTuple):
    """A panel for each topic, clearest changes first."""

    panels: list[dict[str, Any]]  # topic, verdict, explained_by, top, points (x, y, low, high)
    period: str
    drawn: list[str]  # the periods on the axis
    volume: list[tuple[float, float]]  # x and the height of each drawn period's bar
    largest: int  # the number of documents in the largest period
    n_hidden: int  # the number of periods that have too few documents to be drawn


def grid(topics: Facet, facet: Facet, comparison: Comparison) -> Grid:
    """Each estimate's `group` is the `value` of one of the groups of `facet`."""
    named = [group for group in facet.groups if group.value]
    groups = {named[at].value: named[at] for at in sorted(_largest(named, MAX_GROUPS))}
    shown = _shown(topics)
    cells = {
        (row.topic, row.group): Cell(shown[row.topic], groups[row.group], row, _tone(row))
        for row in comparison.estimates
        if row.topic in shown and row.group in groups
    }
    rows = [[cells[at, key] for key in groups if (at, key) in cells] for at in shown]
    findings = [cell for cell in cells.values() if cell.tone > 0][:FINDINGS]
    filled = list(filter(None, rows))
    return Grid(list(groups.values()), filled, findings, comparison.total, len(named))


def means(topics: Facet, comparison: Comparison, column: Sequence[float]) -> Means:
    """An interval may run off the axis, if its topic is tiny or it leaves the `column`'s range."""
    estimates = comparison.estimates
    shown, overall = _shown(topics), estimates[0].overall
    rows = [(shown[row.topic], row) for row in estimates if row.topic in shown]
    values = [overall, *(row.value for _, row in rows)]
    values += [end for _, row in rows if row.count >= MIN_DOCUMENTS for end in (row.low, row.high)]
    values = np.clip(values, min(column), max(column)).tolist()
    step = _round_up((max(values) - min(values) or abs(overall) or 1) / 5)
    first = math.floor(min(values) / step)
    last = max(math.ceil(max(values) / step), first + 1)
    decimals = max(0, -math.floor(math.log10(step)))
    costly = _costly_side(comparison.column.name, overall, column)
    sign = 1 if costly == "lower" else -1
    rows.sort(key=lambda pair: (pair[0].is_rest, sign * pair[1].count * (pair[1].value - overall)))
    clear = [(topic, row) for topic, row in rows if row.verdict and not topic.is_rest]
    findings = [pair for pair in clear if pair[1].verdict == costly][:COSTLY_FINDINGS]
    findings += [pair for pair in clear if pair[1].verdict != costly][-1:]
    return Means(rows, findings, costly, step, range(first, last + 1), decimals)


def _costly_side(name: str, mean: float, column: Sequence[float]) -> str:
    """Most answers sit at the good end of a scale, and some scales have that end at 1."""
    is_mostly_low = mean < 0.6 * min(column) + 0.4 * max(column)
    return "higher" if is_mostly_low and not HIGH_IS_GOOD.search(name) else "lower"


def trends(topics: Facet, comparison: Comparison) -> Trends:
    """Time runs evenly along each panel, whatever periods are missing."""
    times = dict(zip(comparison.groups, comparison.times, strict=True))
    drawn = [period for period, size in comparison.groups.items() if size >= MIN_DOCUMENTS]
    drawn = drawn if len(drawn) > 1 else list(times)
    start, span = times[drawn[0]], times[drawn[-1]] - times[drawn[0]]
    places = {period: 100 * (times[period] - start) / span if span else 50 for period in drawn}
    shown, panels = _shown(topics), []
    for rows in comparison.by_topic():
        if rows[0].topic not in shown:
            continue
        shares = np.array([[row.value, row.low, row.high] for row in rows if row.group in places])
        top = min(_round_up(max(HEADROOM * shares[:, 0].max(), 0.01), (1, 2, 3, 4, 6, 8)), 1)
        points = np.column_stack([list(places.values()), 100 - 100 * shares / top]).round(1)
        panel = {"topic": shown[rows[0].topic], "verdict": rows[0].verdict, "top": top}
        panels.append(panel | {"points": points.tolist(), "explained_by": rows[0].explained_by})
    sizes = comparison.groups
    most = max(sizes[period] for period in drawn)
    volume = [(round(places[period], 1), round(100 * sizes[period] / most, 1)) for period in drawn]
    return Trends(panels, str(comparison.period), drawn, volume, most, len(times) - len(drawn))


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
