"""The `topics` command."""

from collections.abc import Sequence
from typing import Any

import click
import numpy as np

import npdocnade

from ..common.cli import CorpusReader, command, log, option, options, print_json, print_rows
from ..common.cli.app import given_options
from ..common.cli.paths import Output
from ..common.cli.printing import cell
from ..common.errors import InputError
from ..comparison import NO_ANSWER, OTHER
from ..comparison.summary import Summary
from ..io.storage.tables import write_table
from ..model import TopicModel
from ..text.excerpts import excerpt
from ..topics.topics import STORED_WORDS
from .blocks import assigned_blocks, groups_of, weight_option
from .summaries import FIGURES, QUOTES, add_topics, left_out_sheet, summary_table


@command(
    "npdocnade topics reviews.csv -m model.npz\n"
    "npdocnade topics reviews.csv -m model.npz -o summary.xlsx --weight-column weight"
)
@options.corpus(required=False)
@options.model()
@options.count("--words", "n_words", 10, f"Words per topic; a model keeps {STORED_WORDS}.")
@options.count("--examples", "n_examples", 3, "Typical documents per topic, from CORPUS.")
@options.output("table", "Also write a summary: .csv, .xlsx or .parquet.", required=False)
@option("--codebook FILE", "Also write a first codebook, for `learn`.", kind=Output("table"))
@weight_option
@option("--units", "Show the paper's topics: each hidden unit's words.")
@option("--matrix", "The weights for --units.  [default: W]", kind=["W", "U"])
@options.as_json
def topics(
    corpus: CorpusReader | None,
    model_path: str,
    n_words: int,
    n_examples: int,
    output: str | None,
    codebook: str | None,
    units: bool,
    matrix: str | None,
    as_json: bool,
) -> None:
    """List the topics. With CORPUS, count its documents and show the most typical ones.

    A topic's share is of those who answered. Its coverage is the share of its own documents that
    hold one of its first ten words, in the corpus that the topics were found in.
    """
    if not corpus and given_options(lambda param: param.name == "n_examples"):
        raise InputError("--examples come from a corpus: add CORPUS")
    if not corpus and given_options(lambda param: param.name == "weight_column"):
        raise InputError("--weight-column is a column of a corpus: add CORPUS")
    if units or matrix:
        if output or codebook:
            raise InputError("-o and --codebook write topics, not hidden units: drop --units")
        if corpus:
            raise InputError("hidden units have no typical documents: drop CORPUS or --units")
        estimator = npdocnade.DocNADE.load(model_path)
        return print_rows(estimator.unit_topics(n_words, matrix or "W"), as_json)
    model = TopicModel.load(model_path)
    rows, counts = model.topics.listing(model.encoder.words, n_words), model.topics.counts
    if corpus:
        corpus = corpus.with_columns(vectors=False) if corpus.weight_column else corpus
        summary = Summary(groups_of(model), max(n_examples, QUOTES))
        for block in assigned_blocks(model, corpus):
            add_topics(summary, model, corpus, block)
        found, sheets = summary.rows, [left_out_sheet(summary, corpus)]
        for row, own in zip(rows, found, strict=False):
            row.pop("repeated", None)  # so that it follows the released fields
            row["documents"] = own["quotes"][:n_examples]
            row |= {key: own[key] for key in ("count", "share", "low", "high", "repeated")}
        if as_json:
            log.info(summary.basis)
        else:
            _print_with_documents(rows, summary)
        print_repeats(rows, [row["count"] for row in rows])
    else:
        listed, sheets = [*rows, {"topic": None, "name": OTHER}], []
        pairs = zip(listed, counts.tolist(), strict=True)
        found = [row | {"count": n, "share": n / counts.sum()} for row, n in pairs]
        if not as_json:
            print_topics(rows, counts, model.topics.no_answer)
    if as_json:
        print_json(rows)
    if output:
        table = summary_table(found)
        write_table(
            output, table.header, table.rows, sheets=sheets, wrap=True, percent=table.percent
        )
        log.info(f"wrote {output}")
    if codebook:
        entries = ([row["name"], ", ".join(row["words"]).replace("_", " ")] for row in rows)
        write_table(codebook, ["theme", "description"], entries, wrap=True)
        log.info(f"wrote {codebook}")


def print_topics(rows: Sequence[dict[str, Any]], counts: np.ndarray, no_answer: int = 0) -> None:
    """Print a model's listing. `counts` are each topic's documents, and then those in Other."""
    *shares, other = map(_percent, counts / counts.sum())
    lines = [
        {"topic": row["topic"], "name": row["name"], "share": share}
        | {"coverage": _percent(row["coverage"]), "words": row["words"]}
        for row, share in zip(rows, shares, strict=True)
    ]
    last = {"topic": "", "name": OTHER, "share": other, "coverage": "", "words": ""}
    print_rows([*lines, last] if counts[-1] else lines)
    if no_answer:
        click.echo(f"{NO_ANSWER}: {no_answer:,}. Shares are of the {counts.sum():,} who answered.")
    print_repeats(rows, counts)


def print_repeats(rows: Sequence[dict[str, Any]], counts: Any) -> None:
    """Warn of each topic of a listing that one text makes up much of."""
    for row, count in zip(rows, counts, strict=False):
        if same := row.get("repeated"):
            name, text = excerpt(row["name"], 40), excerpt(same["text"], 80)
            log.warning(
                f'{same["count"]:,} of the {count:,} documents in "{name}" are one text, '
                f'"{text}". If that is no answer, train again with --ignore-text.'
            )


def _print_with_documents(rows: Sequence[dict[str, Any]], summary: Summary) -> None:
    def documents(count: int) -> str:
        return f"{count:,} document{'s' * (count != 1)}"

    def size(row: dict[str, Any]) -> str:
        share, low, high = (_percent(row[key]) for key in FIGURES)
        interval = f" [{low} to {high}]" if summary.is_weighted else ""
        return f"{share}{interval}, {documents(row['count'])}"

    for row in rows:
        coverage = "" if row["coverage"] is None else f", coverage {_percent(row['coverage'])}"
        name = f"topic {row['topic']}, {cell(row['name'])}"
        click.echo(f"{name} ({size(row)}{coverage}): {cell(row['words'])}")
        for document in row["documents"]:
            click.echo(f"    {excerpt(document['id'])}: {excerpt(document['text'])}")
    if (other := summary.rows[-1])["count"]:
        click.echo(f"{OTHER} ({size(other)})")
    if summary.no_answer:
        click.echo(f"{NO_ANSWER} ({documents(summary.no_answer)})")
    if summary.no_answer or summary.is_weighted:
        click.echo(summary.basis)


def _percent(share: float | None) -> str | None:
    return None if share is None else f"{share:.1%}" if 0 < share < 0.01 else f"{share:.0%}"
