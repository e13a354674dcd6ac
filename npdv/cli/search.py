"""The `search` command."""

from typing import Any

import click

from npdocnade.core.cli import options, vectors
from npdocnade.core.cli.app import Command
from npdocnade.core.training.parallel import Execution

from ..settings import VECTOR_SETTINGS
from .parent import load_estimator, vector_options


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
