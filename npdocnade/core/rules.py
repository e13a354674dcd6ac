"""What each setting may be. One check serves Python, the commands and loaded model files."""

import math
from collections.abc import Callable, Collection, Iterable, Mapping
from numbers import Integral, Real
from os import PathLike
from typing import Any, NamedTuple

from .errors import InputError
from .learning.optimizers import OPTIMIZERS


class Rule(NamedTuple):
    flag: str
    wanted: str
    test: Callable[[Any], bool]


def one_of(flag: str, choices: Collection[Any]) -> Rule:
    """The value must be among `choices`."""
    return Rule(flag, "one of " + ", ".join(map(str, choices)), lambda x: x in tuple(choices))


def whole(flag: str, least: int, most: float = math.inf) -> Rule:
    """The value must be an integer from `least` to `most`."""
    wanted = f"a whole number from {least}" + (f" to {most:,}" if most < math.inf else "")
    return Rule(flag, wanted, lambda x: isinstance(x, Integral) and least <= int(x) <= most)


def number(flag: str, below: float = math.inf) -> Rule:
    """The value must be from 0 up to, but not including, `below`."""
    wanted = "a number from 0" + (f" to below {below:g}" if below < math.inf else "")
    return Rule(flag, wanted, lambda x: isinstance(x, Real) and 0 <= float(x) < below)


def positive(flag: str) -> Rule:
    """The value must be finite and above 0."""
    return Rule(flag, "a number above 0", lambda x: number(flag).test(x) and x > 0)


def file_name(flag: str) -> Rule:
    """The value must be a string or a path."""
    return Rule(flag, "the name of a file", lambda x: isinstance(x, str | PathLike))


def strings(flag: str) -> Rule:
    """The value must be a string or several. An iterator is not read, or it would be spent."""

    def test(x: Any) -> bool:
        entries = x if isinstance(x, Collection) else ()
        return isinstance(x, Iterable) and all(isinstance(entry, str) for entry in entries)

    return Rule(flag, "a string or a list of strings", test)


def several(rule: Rule) -> Rule:
    """One value that follows `rule`, or several."""
    wanted = f"{rule.wanted}, or several"
    return Rule(
        rule.flag, wanted, lambda xs: len(as_tuple(xs)) > 0 and all(map(rule.test, as_tuple(xs)))
    )


def _document_frequency(flag: str) -> Rule:
    wanted = "a whole number of documents, or a share from 0.0 to 1.0"
    return Rule(flag, wanted, lambda x: whole(flag, 0).test(x) or (number(flag).test(x) and x <= 1))


def as_tuple(value: Any) -> tuple[Any, ...]:
    """A collection's entries, or a lone value as a tuple of one."""
    return (
        tuple(value) if isinstance(value, Collection) and not isinstance(value, str) else (value,)
    )


SHARED_RULES = {
    "solver": one_of("--optimizer", OPTIMIZERS),
    "learning_rate": positive("--learning-rate"),
    "max_iter": whole("--epochs", 0),
    "n_iter_no_change": whole("--patience", 0),
    "batch_size": whole("--batch-size", 1),
    "validation_fraction": number("--validation-fraction", below=1),
    "max_features": whole("--vocab-size", 2),
    "min_df": _document_frequency("--min-df"),
    "max_df": _document_frequency("--max-df"),
    "min_count": whole("--min-count", 1),
    "stop_words": strings("--stop-words"),
    "vocabulary": Rule("--vocab", "a list of words", lambda x: isinstance(x, Iterable)),
    "n_jobs": Rule(
        "--jobs", "a whole number other than 0", lambda x: isinstance(x, Integral) and x != 0
    ),
}


def check(values: Mapping[str, Any], rules: Mapping[str, Rule]) -> None:
    """Refuse the first value that breaks its rule. None, which means the default, always passes."""
    for name, value in values.items():
        if value is not None and name in rules and not rules[name].test(value):
            flag, wanted, _ = rules[name]
            raise InputError(f"{name} ({flag}) must be {wanted}, not {value!r}")
