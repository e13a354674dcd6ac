"""The shell around every command: messages on stderr, one-line errors, and exit codes."""

import io
import logging
import sys
import warnings
from typing import Any

import click

from ..errors import InputError
from ..progress import messages_on_stderr

log = logging.getLogger(__name__)

INTERRUPTED = 130


class Command(click.Command):
    """Adds --quiet, and lets each line of the epilog's example stand as it is written."""

    def __init__(self, *args: Any, example: str, **kwargs: Any) -> None:
        lines = "".join(f"\n  {line}" for line in example.splitlines())
        super().__init__(*args, **kwargs)
        self.epilog = f"\b\nExample:{lines}"
        self.params.append(
            click.Option(["-q", "--quiet"], is_flag=True, help="Show only warnings.")
        )

    def invoke(self, ctx: click.Context) -> Any:
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):  # results must survive an ASCII locale
                stream.reconfigure(encoding="utf-8", errors="backslashreplace")
        level = logging.WARNING if ctx.params.pop("quiet") else logging.INFO
        with messages_on_stderr(level), warnings.catch_warnings():
            warnings.showwarning = lambda message, *_, **__: log.warning(message)
            try:
                return super().invoke(ctx)
            except InputError as error:
                raise click.ClickException(" ".join(str(error).splitlines())) from error
            except MemoryError as error:
                advice = "out of memory: try a smaller --vocab-size, --hidden or --batch-size"
                raise click.ClickException(advice) from error
            except KeyboardInterrupt:
                log.warning("interrupted")
                ctx.exit(INTERRUPTED)


def program(name: str, summary: str, example: str, *commands: click.Command) -> click.Group:
    group = click.Group(
        name,
        commands,
        help=summary,
        epilog=f"\b\nExample:\n  {example}",
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    )
    return click.version_option(package_name="npdocnade")(group)
