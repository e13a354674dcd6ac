"""The commands that put a model to use: `search`, `classes` and `report`."""

import logging
from pathlib import Path
from typing import Any

import click

import npdv
from npdocnade.core.parallel import Execution
from npdocnade.core.ui import options, vectors
from npdocnade.core.ui.app import Command
from npdocnade.core.ui.corpora import Corpora, reads_corpora
from npdocnade.core.ui.printing import print_json, print_rows

from ..pathsfile import write_paths
from ..settings import VECTOR_SETTINGS
from .parent import load_estimator, vector_options

log = logging.getLogger(__name__)


@click.command(
    cls=Command, example="npdv search essays.csv --id 17 -m lm.npz --vectors vectors.npy"
)
@vectors.search_options
@vector_options
@options.jobs
def search(model_path: str, n_jobs: int | None, scheduler: str | None, **request: Any) -> None:
    """Show the documents of CORPUS that are nearest to the text QUERY, or to one of them."""
    model = load_estimator(model_path, {name: request.pop(name) for name in VECTOR_SETTINGS}).model_
    vectors.search(model, execution=Execution(n_jobs, scheduler).checked(), **request)


@click.command(cls=Command, example="npdv classes -m lm.npz -o paths.txt")
@options.model()
@options.output("Write every word, as bits, word and count.", required=False)
@options.count("--words", "n_words", 10, "Words to show for a class; JSON has all.")
@options.as_json
def classes(model_path: str, output: str | None, n_words: int, as_json: bool) -> None:
    """Show the word classes, or write them in the usual paths format."""
    rows = npdv.DocumentVectors.load(model_path).word_classes()
    if output:
        entries = (
            (row["path"], word, count)
            for row in rows
            for word, count in zip(row["words"], row["counts"], strict=True)
        )
        write_paths(output, entries)
        log.info(f"wrote {output}")
    if as_json:
        print_json(rows)
    elif not output:
        print_rows(
            [
                {"path": row["path"], "size": len(row["words"]), "words": row["words"][:n_words]}
                for row in rows
            ]
        )


@click.command(cls=Command, example="npdv report essays.csv -m lm.npz -o report.html")
@click.argument("corpus")
@options.model()
@options.output("The page to write (.html).")
@vector_options
@options.seed
@options.jobs
@reads_corpora
def report(
    corpus: str,
    model_path: str,
    output: str,
    seed: int,
    n_jobs: int | None,
    scheduler: str | None,
    corpora: Corpora,
    **given: Any,
) -> None:
    """Write one HTML page, which opens offline: a map, nearest documents, and confused labels."""
    from ..report import write_report

    model = load_estimator(model_path, given).model_
    execution = Execution(n_jobs, scheduler).checked()
    documents, encoded = corpora.whole(corpus, model.encoder)
    write_report(output, model, documents, encoded, Path(corpus).name, seed, execution)
    log.info(f"wrote {output}")
