"""The shell around every command: messages on stderr, one-line errors, and exit codes."""

import io
import logging
import re
import sys
import warnings
from typing import Any

import click

from ..errors import InputError
from ..progress import messages_on_stderr
from .paths import check_paths

log = logging.getLogger(__name__)

INTERRUPTED = 130
# The estimators' arguments that a command sets through an option with another destination.
OTHER_DESTINATIONS = {"random_state": "seed", "vocabulary": "vocab", "tokenizer": "tokens"}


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
        with messages_on_stderr(level, self.name_options), warnings.catch_warnings():
            warnings.showwarning = lambda message, *_, **__: log.warning(message)
            try:
                check_paths(self, ctx.params)
                return super().invoke(ctx)
            except InputError as error:
                line = " ".join(str(error).splitlines())
                raise click.ClickException(self.name_options(line)) from error
            except MemoryError as error:
                advice = "out of memory: try a smaller --vocab-size, --hidden or --batch-size"
                raise click.ClickException(advice) from error
            except KeyboardInterrupt:
                log.warning("interrupted")
                ctx.exit(INTERRUPTED)

    def name_options(self, message: str) -> str:
        """`message`, with this command's option in place of each Python argument that it names."""
        flags = {param.name: param.opts[-1] for param in self.params if param.opts[-1][0] == "-"}
        return re.sub(
            r"`(\w+)`",
            lambda name: flags.get(OTHER_DESTINATIONS.get(name[1], name[1]), name[0]),
            message,
        )

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        """List the options under their headings, after those that have none."""
        sections: dict[str, list[tuple[str, str]]] = {"Options": []}
        for param in self.get_params(ctx):
            if isinstance(param, click.Option) and (record := param.get_help_record(ctx)):
                sections.setdefault(getattr(param, "heading", "Options"), []).append(record)
        for heading, records in sections.items():
            with formatter.section(heading):
                formatter.write_dl(records)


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
