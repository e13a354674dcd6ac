"""The `report` command."""

import logging
from pathlib import Path
from typing import Any

import click

from npdocnade.core.cli import options
from npdocnade.core.cli.app import Command
from npdocnade.core.cli.corpora import Corpora, reads_corpora
from npdocnade.core.training.parallel import Execution

from .parent import load_estimator, vector_options

log = logging.getLogger(__name__)


@click.command(cls=Command, example="npdv report essays.csv -m lm.npz -o report.html")
@options.corpus()
@options.model()
@options.output("page", "The page to write (.html).")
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
    from ..report.report import write_report

    model = load_estimator(model_path, given).model_
    execution = Execution(n_jobs, scheduler).checked()
    documents, encoded = corpora.whole(corpus, model.encoder)
    write_report(output, model, documents, encoded, Path(corpus).name, seed, execution)
    log.info(f"wrote {output}")
