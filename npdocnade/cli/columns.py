"""The columns that `compare` and `report` compare by: their options, and which ones they use."""

from collections.abc import Iterable
from contextlib import suppress
from typing import Any, NamedTuple

import click

from ..coding.model import CoderModel
from ..coding.tables import SAMPLE_COLUMN
from ..common.cli import CorpusReader, option, options
from ..common.errors import InputError
from ..io.reading.documents import Document
from ..io.reading.tables.originals import Column, find_column
from ..io.values import dates, numbers
from ..io.values.kinds import KINDS


class _Kind(click.Choice[str]):
    """COLUMN=KIND, or KIND for every column, as a pair."""

    def convert(self, value: Any, param: Any, ctx: Any) -> Any:
        name, _, kind = value.rpartition("=")
        return name, super().convert(kind, param, ctx)


column_options = options.under(
    "Reading the column",
    option(
        f"--as [COLUMN=]{'|'.join(KINDS)}",
        "What a --by column holds. By default, its values decide. It can be repeated.",
        "kind",
        _Kind(KINDS),
        multiple=True,
    ),
    option(
        "--missing V[,V]",
        "Values that stand for no value, such as 6,7,99.",
        multiple=True,
        callback=lambda _, __, given: [code for codes in given for code in codes.split(",")],
    ),
    option("--separator TEXT", "What separates several values in one cell. Each is counted."),
    option(
        "--period",
        f"By default, the longest period that gives {dates.ENOUGH_PERIODS} groups of dates.",
        kind=dates.PERIODS,
    ),
    option(
        "--date-order",
        "The order of day, month and year in a date such as 03/04/21.",
        kind=dates.ORDERS,
    ),
    option("--decimal", "The decimal mark, which decides what 1,234 means.", kind=numbers.LOCALES),
)
within_option = option(
    "--within COLUMN", "Compare at a fixed mix of this column, such as the source."
)


class Chosen(NamedTuple):
    """The columns of a comparison, by their names as the corpus spells them."""

    by: dict[str, Column]
    kinds: dict[str, str]  # what --as says of them
    within: str | None
    others: dict[str, Column]  # that of `within`, or else those that may explain a difference


def choose_columns(
    corpus: CorpusReader, first: Document, model: Any, given: dict[str, Any]
) -> Chosen:
    """Take --by, --as and --within out of the options `given`, and find their columns."""
    by = find_columns(corpus, first, given.pop("by"), "`by`")
    kinds: dict[str, str] = {}
    for name, kind in sorted(given.pop("kind")):  # those for all columns come first
        names = find_columns(corpus, first, [name], "`kind`") if name else by
        if unknown := names.keys() - by.keys():
            raise InputError(
                f"`kind` names {min(unknown)!r}, which is not among the columns of `by`"
            )
        kinds |= dict.fromkeys(names, kind)
    if fixed := find_columns(corpus, first, [given.pop("within") or None], "`within`"):
        return Chosen(by, kinds, min(fixed), fixed)
    # The weights and people's codes explain nothing.
    codes, unused = model.label_columns if isinstance(model, CoderModel) else (), {SAMPLE_COLUMN}
    for name in (corpus.weight_column, corpus.reading.label_column, *codes):
        with suppress(InputError):
            unused.update(find_columns(corpus, first, [name], ""))
    others = {name: Column((name,)) for name in first.columns or () if name not in unused}
    return Chosen(by, kinds, None, others)


def find_columns(
    corpus: CorpusReader, first: Document, wanted: Iterable[str | None], argument: str
) -> dict[str, Column]:
    """The columns that an option, `argument`, asks for. None asks for none."""
    found = (find_column(first, name, corpus.path, argument) for name in wanted if name is not None)
    return {column.name: column for column in found}


def cells_of(columns: dict[str, Column], documents: list[Document]) -> dict[str, list[Any]]:
    """The cells that `documents` have in each of `columns`."""
    return {name: list(map(column.of, documents)) for name, column in columns.items()}
