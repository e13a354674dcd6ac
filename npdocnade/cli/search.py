"""The `search` command."""

from typing import Any

import click

import npdocnade

from ..core.cli import vectors
from ..core.cli.app import Command
from ..core.training.parallel import Execution


@click.command(cls=Command, example='npdocnade search reviews.csv "battery died" -m model.npz')
@vectors.search_options
def search(model_path: str, **request: Any) -> None:
    """Show the documents of CORPUS that are nearest to the text QUERY, or to one of them."""
    vectors.search(npdocnade.DocNADE.load(model_path).model_, execution=Execution(), **request)
