"""The `learn` command."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

import click

import npdocnade

from ..coding.arguments import CoderArguments
from ..coding.tables import SAMPLE_COLUMN, THEME_NAMES, was_picked
from ..coding.themes import SEPARATOR, Codes
from ..common.arguments import VOCABULARY
from ..common.cli import CorpusReader, command, log, option, options, print_json, print_rows
from ..common.cli.app import given_options
from ..common.cli.printing import cell
from ..common.cli.training import estimator_arguments
from ..common.errors import InputError
from ..io.reading.documents import Document
from ..io.reading.tables.columns import find_named
from .coded import given_codes, label_columns_option, wanted_columns, without_guessed_labels

NOT_REPEATED = ("corpus", "output", "as_json", "quiet")  # in the command that a page shows


class Rows(NamedTuple):
    """What `Coder.fit` takes of a corpus."""

    ids: list[str]
    texts: list[str]
    codes: list[Codes]
    picked: list[bool]


@command(
    'npdocnade learn feedback.csv --label-column themes --label-separator "|" -o coder.npz\n'
    "npdocnade learn feedback.csv --codebook codebook.csv --coded to_code.xlsx -o coder.npz"
)
@options.corpus()
@options.output("coder", "Where to write the coder (.npz).")
@label_columns_option
@option(
    "--coded FILE",
    "A sheet from `sample` in which people have coded rows of CORPUS. It may be repeated.",
    "sheets",
    multiple=True,
)
@option("--changes FILE", "Codes saved from a coder's page. It may be repeated.", multiple=True)
@options.of_arguments(CoderArguments, "Options", VOCABULARY)
@options.seed
@options.as_json
def learn(
    corpus: CorpusReader,
    output: str,
    sheets: Sequence[str],
    changes: Sequence[str],
    seed: int,
    as_json: bool,
    **given: Any,
) -> None:
    """Learn to code texts from the coded rows of CORPUS, from a codebook, or from both.

    A row whose codes are blank is not coded, and still helps to learn the language. Prints each
    theme's cross-validated precision, recall and F1.
    """
    wanted, documents = wanted_columns(corpus), list(without_guessed_labels(corpus).rows())
    header = list(documents[0].columns or ())
    # A column is taken unasked only if there is nothing else to learn from.
    if not wanted and (SAMPLE_COLUMN in header or not (given["codebook"] or sheets)):
        wanted = _named_like_codes(header)
    rows = _rows(corpus, documents, wanted)
    del documents
    for sheet in sheets:
        _add_sheet(rows, sheet, corpus)

    coder = npdocnade.Coder(**estimator_arguments(given, corpus, seed))
    coder.fit(rows.texts, rows.codes, ids=rows.ids, picked=rows.picked, changes=changes)
    coder.model_.learnt_with = given_options(lambda param: param.name not in NOT_REPEATED)
    coder.model_.label_columns = tuple(wanted)
    coder.save(output)
    log.info(f"wrote {output}")
    print_json(coder.scores_) if as_json else _print_scores(coder.scores_)
    log.info(f"code the rest with: npdocnade code {corpus.path} -m {output} -o coded.xlsx")


def _named_like_codes(header: list[str]) -> list[str]:
    if (found := find_named(header, THEME_NAMES)) is None:
        return []
    log.info(f"the codes are in the column {header[found]!r} (to change: --label-column)")
    return [header[found]]


def _rows(corpus: CorpusReader, documents: list[Document], wanted: Sequence[str]) -> Rows:
    codes = given_codes(corpus, documents, wanted)
    if documents[0].columns is None:  # the folders' names, for example
        codes = [document.labels or None for document in documents]
    ids, texts = [document.id for document in documents], [document.text for document in documents]
    return Rows(ids, texts, codes, list(map(was_picked, documents)))


def _add_sheet(rows: Rows, sheet: str, corpus: CorpusReader) -> None:
    """Lay the codes of a `sheet` from `sample` over those of the corpus."""
    reader = CorpusReader(sheet).with_options(id_column="id", label_column="themes")
    documents = list(reader.rows())
    # `sample` asks for | between the codes, but people may keep to the corpus's separator.
    if not any(SEPARATOR in str((d.columns or {}).get("themes")) for d in documents):
        reader = reader.with_options(label_separator=corpus.reading.label_separator)
    theirs = _rows(reader, documents, ["themes"])
    if n_blank := theirs.codes.count(None):
        log.warning(
            f"{sheet}: {n_blank:,} row(s) are blank, and so not coded. If no theme applies to "
            "them, say so with `none_label`, or the shares will be too high"
        )
    by_id = defaultdict(list)
    for row, id_ in enumerate(rows.ids):
        by_id[_letters(id_)].append(row)
    for id_, text, codes, picked in zip(*theirs, strict=True):
        if codes is None:
            continue
        same = [row for row in by_id[_letters(id_)] if _letters(rows.texts[row]) == _letters(text)]
        if not same:
            raise InputError(
                f"{sheet}: its row with the id {id_!r} is not in {corpus.path}, or has another "
                "text there: give the corpus that it was drawn from"
            )
        rows.codes[same[0]], rows.picked[same[0]] = codes, picked


def _letters(cell: str) -> str:
    """What survives a spreadsheet, which may cut a cell, guard it, or drop its leading zeros."""
    return "".join(filter(str.isalnum, cell[:1000])).lstrip("0")[:200]


def _print_scores(scores: dict[str, Any]) -> None:
    if scores.get("agreement"):
        click.echo("The reviewers' agreement, on the texts that several of them read:")
        print_rows(scores["agreement"])
    if scores.get("differences"):
        click.echo("\nWhere they differ. The majority decides, and a tie changes nothing:")
        print_rows([{k: x for k, x in row.items() if k != "row"} for row in scores["differences"]])
    if scores.get("agreement"):
        click.echo()
    print_rows(scores["themes"])
    if scores["macro_f1"] is not None:
        click.echo(
            f"\nmicro F1 {cell(scores['micro_f1'])} and macro F1 {cell(scores['macro_f1'])}, "
            f"cross-validated on {scores['coded']:,} coded rows"
        )
