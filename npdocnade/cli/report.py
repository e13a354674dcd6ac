"""The `report` command."""

from collections.abc import Sequence
from typing import Any

import click

from ..coding.model import CoderModel
from ..common.cli import CorpusReader, option, options
from ..common.cli.app import given_options
from ..common.cli.corpus_options import HEADING
from ..common.cli.report import report_command
from ..common.page.collection import label_column
from ..io.reading.documents import Document
from ..io.values.column import as_text
from .blocks import load_either, weight_option
from .coded import all_coded, label_columns_option, without_guessed_labels
from .columns import cells_of, choose_columns, column_options, find_columns, within_option


def _report(
    corpus: CorpusReader, output: str, title: str, model_path: str, **given: Any
) -> list[Document]:
    """Write one offline HTML page: the topics or themes, their comparisons, and the documents.

    Its reader can search them, correct topics or codes, and save the changes for `edit` or `learn`.
    """
    from ..report.coder import write_coder_report
    from ..report.report import write_report
    from ..report.request import Request

    model = load_either(model_path)
    corpus = without_guessed_labels(corpus) if isinstance(model, CoderModel) else corpus
    documents = shown = list(corpus.rows(model.encoder))
    first, columns = documents[0], given.pop("columns")
    by, kinds, within, others = choose_columns(corpus, first, model, given)
    given |= {"by": cells_of(by, documents), "kind": kinds, "within": within}
    if by or within or first.labels:
        given["others"] = cells_of(others, documents)
    weights = find_columns(corpus, first, [corpus.weight_column or None], "--weight-column")
    for name, cells in cells_of(weights, documents).items():
        given |= {"weights": cells, "weights_name": name}
    if columns is not None:
        wanted = () if columns in (("none",), ("",)) else columns
        kept = find_columns(corpus, first, wanted, "`columns`") | by
        shown = _with_only(documents, cells_of(kept, documents))

    learnt_with = model.learnt_with if isinstance(model, CoderModel) else ()
    reading = given_options(
        lambda param: vars(param).get("heading") == HEADING and param.opts[-1] not in learnt_with
    )
    given |= {"title": title, "origin": (corpus.path, model_path, learnt_with + reading)}
    if isinstance(model, CoderModel):
        coded = all_coded(model, corpus, documents)
        shown = [_without_codes(document, model) for document in shown]
        write_coder_report(Request(output, shown, **given), model, coded)
    else:
        encoded = corpus.encode(documents, model.encoder)
        write_report(Request(output, shown, **given), model, encoded)
    return documents


def _with_only(documents: Sequence[Document], table: dict[str, list[Any]]) -> list[Document]:
    """The documents with the columns of `table`. Ids and labels go with their columns."""
    ids, has_labels = [document.id for document in documents], label_column(documents) in table
    if not any(list(map(as_text, cells)) == ids for cells in table.values()):
        ids = [str(row + 1) for row in range(len(documents))]
    return [
        Document(id_, d.text, d.labels * has_labels, {k: cells[row] for k, cells in table.items()})
        for row, (id_, d) in enumerate(zip(ids, documents, strict=True))
    ]


def _without_codes(document: Document, model: CoderModel) -> Document:
    """People's codes are shown as themes, and a review may have overridden the table's."""
    codes, cells = {name.casefold() for name in model.label_columns}, document.columns
    kept = cells and {name: cell for name, cell in cells.items() if name.casefold() not in codes}
    return document._replace(labels=(), columns=kept)


report = report_command(
    "npdocnade report reviews.csv -m model.npz -o report.html --by stars --by date\n"
    "npdocnade report feedback.csv -m coder.npz -o to_send.html --columns date,ward --read-only",
    _report,
    option(
        "--columns A,B",
        "Put only these columns, and those of --by, into the page. 'none' leaves all others out.",
        kind=options.CommaList(click.STRING),
    ),
    option("--read-only", "Leave out the controls that change topics and codes."),
    label_columns_option,
    options.seed,
    options.under(
        "Comparisons",
        option(
            "--by COLUMN",
            "Compare the topics or themes by this column, as `compare` does. It can be repeated.",
            multiple=True,
        ),
        within_option,
        weight_option,
    ),
    column_options,
)
