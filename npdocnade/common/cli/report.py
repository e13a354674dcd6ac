"""The `report` command of both programs."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from ...io.reading.documents import Document
from . import CorpusReader, command, log, option, options


def report_command(
    example: str, write: Callable[..., list[Document]], *own: options.Decorator
) -> click.Command:
    """`write` takes every option, and returns the documents. Its docstring is the help."""

    @command(example, write.__doc__)
    @options.corpus()
    @options.model()
    @options.output("page", "The page to write (.html).")
    @option("--title TEXT", "The page's title.  [default: the corpus's file name]")
    @option(
        "--max-size MB",
        "The largest size of the page. If the texts do not all fit, it holds a random "
        "sample of them.",
        kind=float,
        default=10,
    )
    @options.together(*own)
    def report(corpus: CorpusReader, output: str, title: str | None, **given: Any) -> None:
        documents = write(corpus, output, title or Path(corpus.path).resolve().name, **given)
        # A page is made to be sent, so say if it gives away more than the texts.
        shows_all = given.get("columns") is None and len(documents[0].columns or ()) > 1
        advice = " (to choose: --columns)" * ("columns" in given)
        log.info(
            f"wrote {output}" + f", which shows every column of the corpus{advice}" * shows_all
        )

    return report
