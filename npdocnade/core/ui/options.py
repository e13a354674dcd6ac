"""Options that mean the same in both commands. Their destinations are the estimators' arguments."""

from collections.abc import Callable
from typing import Any

import click

from ..learning.optimizers import OPTIMIZERS
from ..learning.trainer import Schedule
from ..reading.wordlists import numbered_lines
from ..text.vocabulary import Limits

Decorator = Callable[[Any], Any]


def together(*decorators: Decorator) -> Decorator:
    """One decorator that applies `decorators`, in the order written."""

    def apply(command: Any) -> Any:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return apply


class CommaList(click.ParamType):
    """1,2,3 -> (1, 2, 3)."""

    name = "list"

    def __init__(self, entry: click.ParamType) -> None:
        self.entry = entry

    def convert(self, value: Any, param: Any, ctx: Any) -> tuple[Any, ...]:
        """Each entry of `value`, converted."""
        if isinstance(value, tuple):
            return value
        return tuple(self.entry.convert(part.strip(), param, ctx) for part in value.split(","))


def count_or_share(text: str) -> float:
    """'5' is a count; '0.5' is a share."""
    return int(text) if text.isdecimal() else float(text)


def read_word_list(path: str) -> list[str]:
    """The words of a file with one on each line."""
    return [line for _, line in numbered_lines(path)]


def output(help: str, required: bool = True) -> Decorator:
    """The -o option."""
    return click.option("-o", "--output", metavar="FILE", required=required, help=help)


def model(required: bool = True) -> Decorator:
    """The -m option."""
    return click.option(
        "-m", "--model", "model_path", metavar="FILE", required=required, help="The model file."
    )


def count(flag: str, name: str, default: int, help: str) -> Decorator:
    """An option for a whole number from 1."""
    return click.option(
        flag,
        name,
        type=click.IntRange(1),
        metavar="N",
        default=default,
        show_default=True,
        help=help,
    )


def with_default(help: str, default: Any) -> str:
    """For an option that is None unless it is given, so that a preset or a model can decide."""
    return f"{help}  [default: {default}]"


def vocabulary(limits: Limits, stop_words: str) -> Decorator:
    """The options that choose a new model's words, whose defaults are `limits` and `stop_words`."""
    return together(
        click.option(
            "--vocab-size",
            "max_features",
            type=int,
            metavar="N",
            help=with_default("Keep at most this many words.", limits.max_features),
        ),
        click.option(
            "--stop-words",
            metavar="english|none|FILE",
            help=with_default("Words to leave out; a file has one a line.", stop_words),
        ),
        click.option(
            "--min-df",
            type=count_or_share,
            metavar="N|SHARE",
            help=with_default("Drop words in fewer documents.", limits.min_df),
        ),
        click.option(
            "--max-df", type=count_or_share, metavar="N|SHARE", help="Drop words in more documents."
        ),
        click.option(
            "--min-count",
            type=int,
            metavar="N",
            help=with_default("Drop words seen fewer times.", limits.min_count),
        ),
        click.option(
            "--keep-case",
            "lowercase",
            flag_value=False,
            default=None,
            help="Do not put text in lower case.",
        ),
    )


def schedule(epochs: Any) -> Decorator:
    """The options of the training loop; `epochs` is the default ceiling."""
    return together(
        click.option(
            "--validation-fraction",
            type=float,
            metavar="SHARE",
            help="How much to hold out; 0 for none.",
        ),
        click.option(
            "--epochs",
            "max_iter",
            type=int,
            metavar="N",
            help=with_default("A ceiling on the passes over the corpus.", epochs),
        ),
        click.option(
            "--patience",
            "n_iter_no_change",
            type=int,
            metavar="N",
            help="Stop after N epochs without a gain and keep the best; 0 keeps the last.",
        ),
        click.option(
            "--optimizer",
            "solver",
            type=click.Choice(list(OPTIMIZERS)),
            help=with_default("How to step.", Schedule.solver),
        ),
        click.option("--learning-rate", type=float, metavar="X", help="The size of a step."),
        click.option("--batch-size", type=int, metavar="N", help="Documents read side by side."),
    )


as_json = click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
seed = click.option(
    "--seed",
    type=click.IntRange(0, 2**32 - 1),
    metavar="N",
    default=0,
    show_default=True,
    help="Fixes all chance.",
)
resume = click.option("--resume", is_flag=True, help="Carry on a run that was stopped.")
jobs = together(
    click.option(
        "--jobs", "n_jobs", type=int, metavar="N", help="Cores for independent jobs; -1 is all."
    ),
    click.option("--scheduler", metavar="ADDRESS", help="Run those jobs on this Dask cluster."),
)
validation = click.option(
    "--validation", metavar="CORPUS", help="Validate on this, and hold nothing out."
)
