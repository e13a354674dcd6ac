"""The shell around every command: messages on stderr, one-line errors, and exit codes."""

import io
import logging
import sys
import warnings
from typing import Any

import click

from ..errors import InputError
from ..progress import messages_on_stderr
from ..storage.atomic import check_writable

log = logging.getLogger(__name__)

INTERRUPTED = 130
# The parameters that name files, in any command.
INPUTS = (
    *("corpus", "validation", "train_source", "test_source", "model_path", "saved"),
    *("vocab", "stop_words", "embeddings", "class_file"),
)
OUTPUTS = ("output", "save_model", "plot")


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
        """Run the command, and turn what a user can mend into one line and an exit code."""
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):  # results must survive an ASCII locale
                stream.reconfigure(encoding="utf-8", errors="backslashreplace")
        level = logging.WARNING if ctx.params.pop("quiet") else logging.INFO
        with messages_on_stderr(level), warnings.catch_warnings():
            warnings.showwarning = lambda message, *_, **__: log.warning(message)
            try:
                self._check_paths(ctx.params)
                return super().invoke(ctx)
            except InputError as error:
                raise click.ClickException(" ".join(str(error).splitlines())) from error
            except MemoryError as error:
                advice = "out of memory: try a smaller --vocab-size, --hidden or --batch-size"
                raise click.ClickException(advice) from error
            except KeyboardInterrupt:
                log.warning("interrupted")
                ctx.exit(INTERRUPTED)

    def _check_paths(self, params: dict[str, Any]) -> None:
        """Before any work: each output can be written, and would overwrite nothing in use."""
        in_use = [params.get(name) for name in INPUTS]
        if in_use.count("-") > 1:
            raise InputError("standard input can be read only once: put the other in a file")
        if self.name == "retopic":  # it may rewrite its model
            in_use.remove(params["model_path"])
        for path in filter(None, map(params.get, OUTPUTS)):
            check_writable(path, *in_use)
            in_use.append(path)


def program(name: str, summary: str, example: str, *commands: click.Command) -> click.Group:
    """The group of `commands`, with --help and --version."""
    group = click.Group(
        name,
        commands,
        help=summary,
        epilog=f"\b\nExample:\n  {example}",
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    )
    return click.version_option(package_name="npdocnade")(group)
