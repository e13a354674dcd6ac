"""The shell around every command: messages on stderr, one-line errors, and exit codes."""

import errno
import io
import logging
import re
import signal
import sys
import tempfile
import threading
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

import click

from .. import __version__
from ..errors import InputError
from ..progress import discard, messages_on_stderr
from .corpus_options import reading_corpora
from .options import option, together
from .paths import check_paths
from .printing import log

STOP_SIGNALS = ("SIGINT", "SIGTERM", "SIGHUP")  # Ctrl-C, `kill`, and a terminal that closes
SIZES = ("max_features", "batch_size")  # the shared options that memory depends on
# The estimators' arguments that a command sets through an option with another destination.
OTHER_DESTINATIONS = {
    "random_state": "seed",
    "vocabulary": "vocab",
    "tokenizer": "tokens",
    "X_val": "validation",
    "y": "label_column",
}


class Command(click.Command):
    """Adds --quiet, and prints each line of the example as it is written."""

    def __init__(self, *args: Any, example: str, **kwargs: Any) -> None:
        lines = "".join(f"\n  {line}" for line in example.splitlines())
        super().__init__(*args, **kwargs)
        self.other_params: list[click.Parameter] = []
        self.epilog = f"\b\nExample:{lines}"
        option("-q,--quiet", "Hide all messages except warnings and errors.")(self)

    def invoke(self, ctx: click.Context) -> Any:
        """Run the command, and turn what a user can fix into one line and an exit code."""
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):  # results must survive an ASCII locale
                stream.reconfigure(encoding="utf-8", errors="backslashreplace")
        level = logging.WARNING if ctx.params.pop("quiet") else logging.INFO
        messages = messages_on_stderr(level, self.name_options)
        with messages, warnings.catch_warnings(), _stoppable(ctx):
            warnings.showwarning = lambda message, *_, **__: log.warning(message)
            try:
                check_paths(self, ctx.params)
                return super().invoke(ctx)
            except InputError as error:
                line = " ".join(str(error).splitlines())
                raise click.ClickException(self.name_options(line)) from error
            except MemoryError as error:
                sizes = [p.opts[-1] for p in self.params if p.name in SIZES]
                advice = f"out of memory: try a smaller {' or '.join(['corpus', 'model', *sizes])}"
                raise click.ClickException(advice) from error

    def name_options(self, message: str) -> str:
        """Put this command's option in place of each Python argument that `message` names."""
        params = [*self.other_params, *self.params]  # advice may name another command's option
        flags = {param.name: param.opts[-1] for param in params if param.opts[-1][0] == "-"}

        def as_flag(found: re.Match[str]) -> str:
            flag = flags.get(OTHER_DESTINATIONS.get(found[1], found[1]))
            return " ".join(filter(None, [flag, found[2]])) if flag else found[0]

        return re.sub(r"`(\w+)(?:=(\w+))?`", as_flag, message)  # `kind=date` is --as date

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        """List the options under their headings, after those that have none."""
        sections: dict[str, list[tuple[str, str]]] = {"Options": []}
        for param in self.get_params(ctx):
            if isinstance(param, click.Option) and (record := param.get_help_record(ctx)):
                sections.setdefault(getattr(param, "heading", "Options"), []).append(record)
        for heading, records in sections.items():
            with formatter.section(heading):
                formatter.write_dl(records)


def command(example: str, help: str | None = None) -> Callable[[Any], click.Command]:
    """A decorator that makes a `Command`. Its `help`, or else its docstring, ends in `example`.

    A command that takes a corpus also gets the options for reading one: see `reading_corpora`.
    """
    return together(click.command(cls=Command, example=example, help=help), reading_corpora)


def given_options(is_wanted: Callable[[click.Option], bool]) -> tuple[str, ...]:
    """The wanted options on the command line, as shell words to repeat in another command."""
    context, words = click.get_current_context(), []
    for param in context.command.params:
        name = param.name or ""
        is_given = context.get_parameter_source(name) is click.core.ParameterSource.COMMANDLINE
        if not (is_given and isinstance(param, click.Option) and is_wanted(param)):
            continue
        value = context.params[name]
        if param.is_flag:
            words.append((param.opts if value else param.secondary_opts or param.opts)[-1])
            continue
        for entry in value if param.multiple else [value]:
            words += [param.opts[-1], ",".join(entry) if isinstance(entry, tuple) else str(entry)]
    return tuple(words)


@contextmanager
def _stoppable(ctx: click.Context) -> Iterator[None]:
    """Make every signal to stop act as Ctrl-C does, so that work is saved and no litter is left."""
    received: list[int] = []

    def stop(number: int, _: Any) -> None:
        received.append(number)
        raise KeyboardInterrupt

    numbers = [getattr(signal, name) for name in STOP_SIGNALS if hasattr(signal, name)]
    before = {
        number: signal.signal(number, stop)
        for number in (numbers if threading.current_thread() is threading.main_thread() else ())
        if signal.getsignal(number) not in (signal.SIG_IGN, None)  # as under nohup
    }
    try:
        yield
    except BaseException as error:
        # A library that is interrupted while it is imported raises an error of its own.
        if not received and not isinstance(error, KeyboardInterrupt):
            raise
        log.warning("interrupted")
        # Objects that were left half-way, such as a workbook's, fail as they are collected.
        sys.unraisablehook = lambda _: None
        ctx.exit(128 + (received[0] if received else signal.SIGINT))
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)


class _Program(click.Group):
    def main(self, *args: Any, **kwargs: Any) -> Any:
        """Run a command. A fault of the system, such as a full disk, gets one line."""
        try:
            return super().main(*args, **kwargs)
        except OSError as error:
            line = f"{error.filename}: " * bool(error.filename) + str(error.strerror or error)
            if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG) and not error.filename:
                folder = tempfile.tempdir or "the temporary folder"
                line += f": make room for standard output and in {folder}, or set TMPDIR"
            with suppress(OSError):
                click.ClickException(line).show()
            for stream in (sys.stdout, sys.stderr):
                try:
                    stream.flush()
                except OSError:
                    discard(stream)
            sys.exit(1)


def program(name: str, summary: str, example: str, *commands: click.Command) -> click.Group:
    """The group of `commands`, with --help and --version."""
    for command in commands:
        if isinstance(command, Command):
            command.other_params = [param for other in commands[::-1] for param in other.params]
    group = _Program(
        name,
        commands,
        help=summary,
        epilog=f"\b\nExample:\n  {example}",
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    )
    return click.version_option(__version__)(group)
