"""What the commands say: results on stdout, as aligned text or JSON, and messages through `log`."""

import json
import logging
import math
from collections.abc import Collection, Mapping, Sequence
from typing import Any

import click

from ...text.excerpts import excerpt

log = logging.getLogger(__name__)

Row = Mapping[str, Any]


def print_json(result: Any) -> None:
    """Print strictly valid JSON."""
    click.echo(json.dumps(_finite(result), indent=2, ensure_ascii=False))


def cell(value: Any) -> str:
    """`value` as short text on one line."""
    if isinstance(value, float):
        if abs(value) >= 10:
            return f"{value:.1f}"
        return f"{value:.3f}" if abs(value) >= 0.01 else f"{value:.2g}"
    if isinstance(value, list | tuple):
        return " ".join(map(cell, value))
    return "-" if value is None else excerpt(str(value))


def print_rows(rows: Sequence[Row], as_json: bool = False) -> None:
    """A table with a column for each key of the rows."""
    if as_json:
        return print_json(rows)
    columns = list(dict.fromkeys(key for row in rows for key in row))
    print_table(columns, [[cell(row.get(key)) for key in columns] for row in rows])


def print_table(header: list[str], lines: list[list[str]], to_right: Collection[str] = ()) -> None:
    """Columns of text, aligned to the left unless they are named in `to_right`."""
    widths = [max(map(len, column)) for column in zip(header, *lines, strict=True)]
    formats = [f"{'>' * (name in to_right)}{n}" for name, n in zip(header, widths, strict=True)]
    for line in [header, *lines]:
        click.echo("  ".join(map(format, line, formats)).rstrip())


def print_fields(fields: Row, as_json: bool = False) -> None:
    """A line for each field."""
    if as_json:
        return print_json(fields)
    width = max(map(len, fields))
    for key, value in fields.items():
        click.echo(f"{key:{width}}  {cell(value)}")


def _finite(value: Any) -> Any:
    """JSON has no NaN or infinity, so they become null."""
    if isinstance(value, Mapping):
        return {key: _finite(entry) for key, entry in value.items()}
    if isinstance(value, list | tuple):
        return [_finite(entry) for entry in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value
