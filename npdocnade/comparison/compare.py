"""Compare topics or themes by a column: their shares of its groups, or their means of it."""

import warnings
from pathlib import Path
from typing import Any

from ..common.errors import InputError
from ..common.figures import check_plot_path
from ..io.values.kinds import UNNAMED
from .members import Groups, Members, one_per_document
from .plot import plot_comparison
from .tally import Tally


def compared_rows(
    groups: Groups,
    members: Members,
    by: Any,
    *,
    within: Any = None,
    weights: Any = None,
    others: Any = None,
    plot: str | Path | None = None,
    **reading: Any,
) -> list[dict[str, Any]]:
    """What the estimators' `compare` returns. Notes and caveats become warnings."""
    if plot:
        check_plot_path(str(plot))
    if others is not None and not hasattr(others, "items"):
        raise InputError("`others` must be a DataFrame, or map names to one value per document")
    name, fixed = str(getattr(by, "name", None) or UNNAMED), None
    table = {} if others is None else {str(key): values for key, values in others.items()}
    table[name] = by
    if within is not None:
        table[fixed := name_of_within(within)] = within
    overrides = (reading.get(key) for key in ("kind", "period", "date_order", "decimal"))
    if is_categorical(by) and not any(overrides):
        reading["kind"] = "category"
    members, tally = members.weighted(weights), Tally(groups, name, fixed, **reading)
    n, arguments = len(members.marks), {name: "`by`", fixed: "`within`"}
    table = {key: one_per_document(x, n, arguments.get(key, key)) for key, x in table.items()}
    comparison = tally.add(members, table).result()
    for note in comparison.notes + comparison.caveats:
        warnings.warn(note, stacklevel=3)
    if plot:
        plot_comparison(str(plot), comparison)
    return comparison.rows


def name_of_within(column: Any) -> str:
    """What the results call the column whose mix is held fixed."""
    return str(getattr(column, "name", None) or "the other column")


def is_categorical(column: Any) -> bool:
    """Whether the type of a pandas column says that it holds categories."""
    return str(getattr(column, "dtype", "")) == "category"
