"""The commands for looking through words and documents: `classes`, `search` and `report`."""

from typing import Any

import npdv
from npdocnade.common.cli import CorpusReader, command, log, options, print_json, print_rows
from npdocnade.common.cli.report import report_command
from npdocnade.common.cli.search import Searching, search_command
from npdocnade.io.reading.documents import Document

from ..wordclasses.pathsfile import write_classes
from .parent import load_estimator, load_parent, pop_execution, vector_options


@command("npdv classes -m lm.npz -o paths.txt")
@options.model()
@options.output(
    "classes", "Write every word to this file, with its bits and its count.", required=False
)
@options.count("--words", "n_words", 10, "Number of words to show per class; --json shows all.")
@options.as_json
def classes(model_path: str, output: str | None, n_words: int, as_json: bool) -> None:
    """Show the word classes, or write them in the usual paths format."""
    rows = npdv.DocumentVectors.load(model_path).word_classes()
    if output:
        write_classes(output, rows)
        log.info(f"wrote {output}")
    if as_json:
        print_json(rows)
    elif not output:
        for row in rows:
            row |= {"size": len(row["words"]), "words": row["words"][:n_words]}
        print_rows([{key: row[key] for key in ("path", "size", "words")} for row in rows])


def _search(by_id: bool, model_path: str, **given: Any) -> Searching:
    """Show the documents of CORPUS whose vectors are nearest to that of QUERY or of --id."""
    execution = pop_execution(given)
    return load_parent(model_path, given), execution, "vector"


def _report(
    corpus: CorpusReader, output: str, title: str, model_path: str, seed: int, **given: Any
) -> list[Document]:
    """Write one offline HTML page: the labels, how well they are told apart, and the documents."""
    from npdocnade.common.page.page import Page

    from ..report.report import write_report

    execution, max_size = pop_execution(given), given.pop("max_size")
    model = load_estimator(model_path, given).model_
    documents = list(corpus.rows(model.encoder))
    encoded = corpus.encode(documents, model.encoder)
    write_report(Page(output, title, seed, max_size), model, documents, encoded, execution)
    return documents


search = search_command(
    "npdv search essays.csv --id 17 -m lm.npz --vectors vectors.npy",
    _search,
    vector_options,
    options.jobs,
)
report = report_command(
    "npdv report essays.csv -m lm.npz -o report.html",
    _report,
    vector_options,
    options.seed,
    options.jobs,
)
