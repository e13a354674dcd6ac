"""A comparison as a table to read at a glance."""

import math
from datetime import date, timedelta

import click
import numpy as np

from ..common.cli.printing import print_table
from ..comparison.results import Comparison, Estimate
from ..text.excerpts import excerpt

SHOWN_ROWS = 30  # of a comparison by category, whose rows are topics times groups
NAME_WIDTH = 40
MAX_SPANS = 3  # periods that fit side by side; more are pooled into two
MAX_BARS = 24
BARS = "▁▂▃▄▅▆▇█"
TEXT_COLUMNS = {"name", "group", "course", "trend", "difference"}  # the others hold figures
OTHER_DIFFERS = (
    "The share of Other differs, which moves every topic's share. "
    "Look for a theme that has no topic."
)
EFFECTS = (
    "A theme's effect is the difference that it makes with the other themes held equal. "
    "It is blank if the other themes determine this one."
)

Line = dict[str, str]


def print_comparison(comparison: Comparison, in_full: bool) -> None:
    """Print a summary that fits a screen, or every row."""
    rows, notes = comparison.estimates, []
    what = "trend" if comparison.kind == "date" else "difference"
    title = f"{comparison.title}: {comparison.total:,} documents"
    title += f", from {comparison.range}" if comparison.range else ""
    if comparison.kind == "number":
        lines, overall = _means(rows)
        title += f", with an overall mean of {overall}"
        if comparison.noun == "theme":
            notes.append(EFFECTS)
    elif comparison.kind == "date" and not in_full:
        lines = _trends(comparison)
        notes.append(f"In brackets are 95% intervals. To see every {comparison.period}, add --all.")
    else:
        shown = rows if in_full else rows[:SHOWN_ROWS]
        lines = [_share(row, comparison.groups[row.group]) | {what: row.claim} for row in shown]
        if len(shown) < len(rows):
            notes.append(
                f"These are the first {len(shown)} of {len(rows):,} rows; --all shows all."
            )
    is_topic_share = comparison.kind != "number" and comparison.noun == "topic"
    if is_topic_share and any(row.verdict for row in rows if row.topic is None):
        notes.append(OTHER_DIFFERS)
    if comparison.missing:
        title += f"; {comparison.missing:,} more have no value"
    click.echo(f"{title}\n")
    header = [comparison.noun, *list(lines[0])[1:]]
    print_table(header, [list(line.values()) for line in lines], set(header) - TEXT_COLUMNS)
    notes += [comparison.basis, f"Where no {what} is named, it may be chance.", comparison.limit]
    click.echo("\n".join(["", *caveats_of(comparison), *notes]))


def caveats_of(comparison: Comparison) -> list[str]:
    """The caveats, with the option that follows their advice."""
    return [text.replace(": compare within ", ": add --within ") for text in comparison.caveats]


def _means(rows: list[Estimate]) -> tuple[list[Line], str]:
    """The lines, and the overall mean, with enough decimals to tell the means apart."""
    means = [row.value for row in rows]
    spread = (max(means) - min(means)) or abs(means[0]) or 1
    decimals = min(max(2 - math.floor(math.log10(spread)), 0), 8)
    has_effects = any(row.effect for row in rows)

    def show(value: float, sign: str = "") -> str:
        return "-" if math.isnan(value) else f"{value:{sign},.{decimals}f}"

    def interval(low: float, high: float, sign: str = "") -> str:
        return "-" if math.isnan(low) else f"{show(low, sign)} to {show(high, sign)}"

    def line(row: Estimate) -> Line:
        effect, low, high = row.effect or [math.nan] * 3
        effects = {"effect": show(effect, "+"), "its interval": interval(low, high, "+")}
        return (
            _topic(row)
            | {"documents": f"{row.count:,}", "mean": show(row.value)}
            | {"95% interval": interval(row.low, row.high)}
            | (effects if has_effects else {})
            | {"difference": row.verdict and f"{show(abs(row.value - row.overall))} {row.claim}"}
        )

    return list(map(line, rows)), show(rows[0].overall)


def _share(row: Estimate, group_size: int) -> Line:
    return _topic(row) | {
        "group": excerpt(row.group, NAME_WIDTH),
        "documents": f"{row.count:,} of {group_size:,}",
        "share": f"{row.value:.1%}",
        "95% interval": f"{row.low:.1%} to {row.high:.1%}",
        "overall": f"{row.overall:.1%}",
    }


def _trends(comparison: Comparison) -> list[Line]:
    """One line per topic. The first and last periods are often short, so halves are compared."""
    topics, periods = comparison.by_topic(), list(comparison.groups)
    sizes = np.array(list(comparison.groups.values()))
    starts = list(range(len(periods)))
    if len(periods) > MAX_SPANS:
        starts = [0, 1 + int(np.abs(sizes.cumsum()[:-1] - sizes.sum() / 2).argmin())]
    spans = [
        _span(periods[start], periods[stop - 1], comparison.period)
        for start, stop in zip(starts, [*starts[1:], len(periods)], strict=True)
    ]
    pooled = comparison.pooled(starts)
    bars = comparison.pooled(list(range(0, len(periods), math.ceil(len(periods) / MAX_BARS))))
    return [
        _topic(row)
        | {"documents": f"{row.count + sum(later.count for later in rest):,}"}
        | {"overall": f"{row.overall:.1%}"}
        | {
            span: f"{share:.1%} ({100 * low:4.1f}-{100 * high:4.1f})"
            for span, (share, low, high) in zip(spans, pooled[row.topic], strict=True)
        }
        | ({"course": _sparkline(bars[row.topic][:, 0])} if len(periods) > MAX_SPANS else {})
        | {"trend": row.claim}
        for row, *rest in topics
    ]


def _span(first: str, last: str, period: str | None) -> str:
    if period == "week":  # it is named by its Monday, which here would read as the last day
        last = str(date.fromisoformat(last) + timedelta(6))
    return first if first == last else f"{first} to {last}"


def _sparkline(shares: np.ndarray) -> str:
    """A topic's shares over time, from zero to its own highest."""
    heights = shares / max(shares.max(), 1e-12) * (len(BARS) - 1)
    return "".join(BARS[round(height)] for height in heights.tolist())


def _topic(row: Estimate) -> Line:
    number = "-" if row.topic is None else str(row.topic)
    return {"topic": number, "name": excerpt(row.name, NAME_WIDTH)}
