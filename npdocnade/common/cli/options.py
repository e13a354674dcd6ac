"""Options that mean the same in both commands. Their destinations are the estimators' arguments."""

from collections.abc import Callable, Collection, Mapping
from typing import Any

import click

from ...io.reading.decoding import numbered_lines
from ..arguments import PARALLEL, TRAINING, Option, TrainingArguments, declared
from ..rules import Rule, as_tuple
from .paths import CorpusPath, Input, Kind, Output

Decorator = Callable[[Any], Any]


def together(*decorators: Decorator) -> Decorator:
    """One decorator that applies `decorators`, in the order written."""

    def apply(command: Any) -> Any:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return apply


def under(heading: str, *decorators: Decorator) -> Decorator:
    """The options that `decorators` add, listed in --help under `heading` if they have none."""

    def apply(command: Any) -> Any:
        before = len(getattr(command, "__click_params__", ()))
        command = together(*decorators)(command)
        for param in command.__click_params__[before:]:
            vars(param).setdefault("heading", heading)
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


def read_word_list(path: str) -> list[str]:
    """The words of a file with one on each line."""
    return [line for _, line in numbered_lines(path)]


def corpus(required: bool = True) -> Decorator:
    """The argument CORPUS."""
    return click.argument("corpus", type=CorpusPath(), required=required)


def option(flag: str, help: str, name: str = "", kind: Any = None, **more: Any) -> Decorator:
    """An option as --help shows it: `flag` is "--top N", or has no placeholder for a switch.

    `name` is the parameter that gets the value, if the flag does not give it. `kind` is a click
    type or the choices. A placeholder that ends in FILE, CORPUS or MODEL is an input file.
    """
    flags, _, metavar = flag.partition(" ")
    if kind is None and metavar.endswith(("FILE", "CORPUS", "MODEL")):
        kind = CorpusPath() if metavar == "CORPUS" else Input(replaceable=metavar == "MODEL")
    if isinstance(kind, Collection):
        kind = click.Choice(list(kind))
    if not (kind or metavar or "/" in flags):
        more["is_flag"] = True
    names = filter(None, [*flags.split(","), name])
    shown = bool(more.get("default"))
    return click.option(
        *names, type=kind, metavar=metavar or None, help=help, show_default=shown, **more
    )


def output(kind: Kind, help: str, required: bool = True) -> Decorator:
    """The -o option."""
    return option("-o,--output FILE", help, kind=Output(kind), required=required)


def model(required: bool = True, replaceable: bool = False) -> Decorator:
    """The -m option. The command may write over a model that is `replaceable`."""
    kind = Input(replaceable)
    return option("-m,--model FILE", "The model file.", "model_path", kind, required=required)


def count(flag: str, name: str, default: int, help: str) -> Decorator:
    """An option for a whole number from 1."""
    return option(f"{flag} N", help, name, click.IntRange(1), default=default)


def of_arguments(arguments: Any, *wanted: str, defaults: Mapping[str, Any] = {}) -> Decorator:
    """The options that the dataclass `arguments` declares, by their `wanted` names or headings.

    An option that is not given is None, so that a preset or a model can decide. The help shows the
    argument's own default, or else its entry in `defaults`.
    """
    return together(
        *(
            under(given.heading, _option(name, given, getattr(arguments, name), defaults))
            for choice in wanted
            for name, given in declared(arguments).items()
            if given.flag and choice in (name, given.heading)
        )
    )


def _option(name: str, given: Option, default: Any, defaults: Mapping[str, Any]) -> Decorator:
    if isinstance(default, bool):
        return option(given.flag, given.help, name, flag_value=not default, default=None)
    shown = ",".join(map(str, as_tuple(defaults.get(name, default) or "")))
    if "/" in given.flag:
        return option(given.flag, given.help, name, default=None)
    if given.flag.endswith("..."):  # it may be repeated
        more = {"multiple": True, "callback": lambda _, __, values: list(values) or None}
        return option(given.flag.removesuffix("..."), given.help, name, **more)
    parse = given.rule.parse if given.rule else str
    kind = None if parse is str else _type_of(parse, given.rule)
    return option(given.flag, given.help + f"  [default: {shown}]" * bool(shown), name, kind)


def _type_of(parse: Any, rule: Rule | None) -> click.ParamType:
    if isinstance(parse, list):
        return CommaList(_type_of(parse[0], rule))
    if not callable(parse):
        return click.Choice(list(parse))

    def convert(text: str) -> Any:
        try:
            return parse(text)
        except ValueError:
            raise click.BadParameter(f"{text!r} is not {rule and rule.wanted}.") from None

    return click.types.FuncParamType(convert)


as_json = option("--json", "Print the result as JSON.", "as_json")
seed = option("--seed N", "Random seed.", kind=click.IntRange(0, 2**32 - 1), default=0)
jobs = of_arguments(TrainingArguments, PARALLEL)
training = under(
    TRAINING,
    option("--validation CORPUS", "Validate on this corpus instead of on held-out documents."),
    option("--resume", "Resume a run that was stopped."),
)
