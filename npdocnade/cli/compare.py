"""The `compare` command: how the topics differ by a column of the corpus."""

from itertools import chain
from typing import Any

import click

from ..coding.model import CoderModel
from ..common.cli import CorpusReader, command, log, option, options, print_json
from ..common.cli.paths import Output
from ..common.errors import InputError
from ..comparison.plot import plot_comparison
from ..io.storage.tables import write_table
from .blocks import groups_of, load_either, member_blocks, weight_option, weighted
from .coded import label_columns_option, without_guessed_labels
from .columns import cells_of, choose_columns, column_options, within_option
from .comparison_tables import caveats_of, print_comparison

HEADER = (
    *("topic", "name", "group", "count", "share", "mean", "low", "high", "verdict"),
    *("explained_by", "effect", "effect_low", "effect_high", "by"),
)


@command(
    "npdocnade compare reviews.csv -m model.npz --by stars\n"
    "npdocnade compare reviews.csv -m model.npz --by date --within product --plot trends.png"
)
@options.corpus()
@options.model()
@option(
    "--by COLUMN",
    "The column, by name or by number from 1. Repeat the option for several comparisons.",
    required=True,
    multiple=True,
)
@within_option
@weight_option
@label_columns_option
@options.output("table", "Also write all the rows: .csv, .xlsx or .parquet.", required=False)
@option("--plot FILE", "Also draw a plot: .png, .svg or .pdf.", kind=Output("plot"))
@option("--all", "Print every topic in every group or period.", "in_full")
@options.as_json
@column_options
def compare(
    corpus: CorpusReader,
    model_path: str,
    output: str | None,
    plot: str | None,
    in_full: bool,
    as_json: bool,
    **given: Any,
) -> None:
    """Compare the topics, or a coder's themes, by a column of CORPUS, clearest differences first.

    For a number, such as stars, this shows its mean in each topic. For a category, a date or a
    year, it shows each topic's share of the answers in each group or period. A trend or difference
    that another column explains is marked.
    """
    from ..comparison.tally import Tally

    model = load_either(model_path)
    corpus = without_guessed_labels(corpus) if isinstance(model, CoderModel) else corpus
    documents = corpus.rows(model.encoder)
    first = next(documents)
    by, kinds, within, others = choose_columns(corpus, first, model, given)
    if plot and len(by) > 1:
        raise InputError("--plot draws one comparison: give one --by, or use `npdocnade report`")
    tallies = [
        Tally(groups_of(model), name, within, kind=kinds.get(name), shared=len(by) > 1, **given)
        for name in by
    ]
    for block, members in member_blocks(model, corpus, chain([first], documents)):
        members, table = weighted(members, corpus, block), cells_of(by | others, block)
        for tally in tallies:
            tally.add(members, table)
    _show([tally.result() for tally in tallies], output, plot, in_full, as_json)


def _show(
    comparisons: list[Any], output: str | None, plot: str | None, in_full: bool, as_json: bool
) -> None:
    rows = []
    for at, comparison in enumerate(comparisons):
        by = {"by": comparison.column.name} if len(comparisons) > 1 else {}
        rows += [row | by for row in comparison.rows]
        for note in comparison.notes + (caveats_of(comparison) if as_json else []):
            log.warning(note)
        if not as_json:
            click.echo("\n" if at else "", nl=False)
            print_comparison(comparison, in_full)
        elif comparison.range:
            log.info(f"{comparison.column.name} runs from {comparison.range}")
    if as_json:
        print_json(rows)
        log.info(f"{comparisons[0].basis} {comparisons[0].limit}")
    if output:
        header = [key for key in HEADER if any(key in row for row in rows)]
        write_table(output, header, ([row.get(key) for key in header] for row in rows))
        log.info(f"wrote {output}")
    if plot:
        plot_comparison(plot, comparisons[0])
        log.info(f"wrote {plot}")
