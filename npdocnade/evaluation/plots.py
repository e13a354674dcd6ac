"""The paper's Figure 3: precision against the fraction retrieved."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from ..core.errors import InputError, require
from ..core.storage.atomic import atomic_write

FORMATS = (".png", ".svg", ".pdf")


def check_plot_path(path: str | Path) -> None:
    """Fail now, and not after the work, if no plot can be drawn to this name."""
    if Path(path).suffix.lower() not in FORMATS:
        raise InputError(f"{path}: --plot writes {', '.join(FORMATS)}: end the name in one of them")
    require("matplotlib", "--plot", "report")


def plot_precision(path: str | Path, rows: Sequence[dict[str, Any]]) -> None:
    """A curve for each row's `precision`, which maps fractions to values."""
    if not rows:
        raise InputError("--plot needs labels in both corpora: see --label-column")
    figure = require("matplotlib.figure", "--plot", "report").Figure((6.5, 4), layout="constrained")
    axes = figure.subplots()
    for row in rows:
        curve = row["precision"]
        axes.plot(list(map(float, curve)), list(curve.values()), marker=".", label=row["name"])
    axes.set(
        xscale="log", xlabel="fraction of the training documents retrieved", ylabel="precision"
    )
    axes.grid(alpha=0.3)
    axes.legend()
    with atomic_write(path) as stream:
        figure.savefig(stream, format=Path(path).suffix[1:].lower(), dpi=120)
