"""The `report` command."""

import logging
from pathlib import Path

import click

import npdocnade

from ..core.cli import options
from ..core.cli.app import Command
from ..core.cli.corpora import Corpora, reads_corpora

log = logging.getLogger(__name__)


@click.command(cls=Command, example="npdocnade report reviews.csv -m model.npz -o report.html")
@options.corpus()
@options.model()
@options.output("page", "The page to write (.html).")
@options.seed
@reads_corpora
def report(corpus: str, model_path: str, output: str, seed: int, corpora: Corpora) -> None:
    """Write one HTML page, which opens offline: topics, a map of the documents, and more."""
    from ..report.report import write_report

    model = npdocnade.DocNADE.load(model_path).model_
    write_report(output, model, *corpora.whole(corpus, model.encoder), Path(corpus).name, seed)
    log.info(f"wrote {output}")
