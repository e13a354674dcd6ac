"""A comparison as a picture."""

import textwrap
from pathlib import Path
from typing import Any

import numpy as np

from ..common.figures import saved_figure
from ..common.top import best_rows
from ..text.excerpts import excerpt
from .results import Comparison, Estimate

MAX_LINES = 40  # topics or groups on one axis
MAX_PANELS = 24
PANELS_ACROSS = 4
LABEL_WIDTH = 40  # characters, which hold the name that a topic is given
NOTE_WIDTH = 130
CLEAR, UNCLEAR = "#1f5fa8", "#808080"  # colours for differences, by whether they may be chance


def plot_comparison(path: str | Path, comparison: Comparison) -> None:
    """Draw each topic's mean, or a panel per topic with its share of each group or period."""
    topics = comparison.by_topic()
    is_number, n_groups = comparison.kind == "number", len(comparison.groups)
    shown = topics[: MAX_LINES if is_number else MAX_PANELS]
    notes = ["Dashed: all answers. Blue: a difference too large to be chance.", comparison.limit]
    if len(shown) < len(topics):
        notes.append(
            f"Shown: the {len(shown)} of {len(topics)} {comparison.noun}s that differ most clearly."
        )
    if comparison.kind == "category" and n_groups > MAX_LINES:
        notes.append(f"Shown: the {MAX_LINES} largest of {n_groups:,} groups.")
    notes += [comparison.basis, *comparison.notes, *comparison.caveats]
    notes = [line for note in notes for line in textwrap.wrap(note, NOTE_WIDTH)]
    across = 1 if is_number else min(len(shown), PANELS_ACROSS)
    down = 1 if is_number else -(-len(shown) // across)
    n_lines = min(len(shown) if is_number else n_groups, MAX_LINES)
    height = 2 if comparison.kind == "date" else 0.7 + 0.22 * n_lines
    inches = max(8, 3.2 * across), 0.9 + 0.15 * len(notes) + down * height
    with saved_figure(path, *inches) as figure:
        figure.suptitle(comparison.title)
        figure.supxlabel("\n".join(notes), fontsize=8, color=UNCLEAR)
        if is_number:
            rows = sorted((row for (row,) in shown), key=lambda row: row.value)
            return _dots(figure.subplots(), rows, list(map(_label, rows)))
        panels = figure.subplots(down, across, sharey=comparison.kind == "category", squeeze=False)
        for axes, rows in zip(panels.flat, shown, strict=False):
            axes.set_title(_label(rows[0]), fontsize=10)
            draw = _curve if comparison.kind == "date" else _groups
            draw(axes, comparison, rows)
        for axes in panels.flat[len(shown) :]:
            axes.remove()


def _groups(axes: Any, comparison: Comparison, rows: list[Estimate]) -> None:
    from matplotlib.ticker import PercentFormatter

    names, sizes = zip(*comparison.groups.items(), strict=True)
    groups = [names[at] for at in sorted(best_rows(np.array(sizes), MAX_LINES))]
    row_of = {row.group: row for row in rows}
    _dots(axes, [row_of[name] for name in groups], [excerpt(name, LABEL_WIDTH) for name in groups])
    axes.xaxis.set_major_formatter(PercentFormatter(1))


def _dots(axes: Any, rows: list[Estimate], labels: list[str]) -> None:
    heights, colours = range(len(rows)), [CLEAR if row.verdict else UNCLEAR for row in rows]
    axes.hlines(heights, [row.low for row in rows], [row.high for row in rows], colors=colours)
    axes.scatter([row.value for row in rows], heights, 18, colours)
    axes.axvline(rows[0].overall, color=UNCLEAR, linestyle="--", linewidth=1)
    axes.set_yticks(heights, labels, fontsize=9)
    axes.set_ylim(len(rows) - 0.5, -0.5)
    axes.grid(alpha=0.2)


def _curve(axes: Any, comparison: Comparison, rows: list[Estimate]) -> None:
    from matplotlib.ticker import PercentFormatter

    share, low, high = np.transpose([(row.value, row.low, row.high) for row in rows])
    verdict, times = rows[0].claim, comparison.times
    axes.fill_between(times, low, high, color=CLEAR if verdict else UNCLEAR, alpha=0.2, linewidth=0)
    axes.plot(times, share, color=CLEAR if verdict else UNCLEAR, marker=".")
    axes.axhline(rows[0].overall, color=UNCLEAR, linestyle="--", linewidth=1)
    axes.text(0.5, 0.96, verdict, color=CLEAR, transform=axes.transAxes, ha="center", va="top")
    ticks, names = sorted({0, len(times) // 2, len(times) - 1}), list(comparison.groups)
    axes.set_xticks([times[at] for at in ticks], [names[at] for at in ticks], fontsize=9)
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.set_ylim(bottom=0)


def _label(row: Estimate) -> str:
    name = excerpt(row.name, LABEL_WIDTH)
    return name if row.topic is None else f"{row.topic}: {name}"
