"""A layer as a loss: the sum of its outputs times random upstream gradients.

The values (h, c, cache) may be two outputs and a cache, or one output and two cached values, and
`backward` takes three arguments either way. So the likeliest number of outputs is tried first, and
another is accepted only if the gradients pass with it.
"""

import inspect
import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import takewhile
from typing import Any

import numpy as np

from ...common.errors import InputError
from .checker import Checker
from .function import Function, as_array, tentatively
from .results import GradientCheck
from .second_point import check_twice

GRADIENT_NAME = re.compile(  # as dc, g_c, grad_c or c_bar, but not as data or dist
    r"_?(d(?!ata|ist|iff|en|im|rop|epth|ot|ecay|iag|ummy).+|g_?[a-z]\d?(_.*)?"
    r"|.*(grad|upstream|_bar|err).*)",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Layer:
    """`forward` and `backward`. Calling it gives the loss and the gradients."""

    forward: Callable[..., Any]
    backward: Callable[..., Any] | None
    params: Any
    seed: int
    options: dict[str, Any]  # the other keywords of `check_gradients`
    n_outputs: int = 1  # how many of the values that `forward` returns come before the cache
    only: int | None = None  # the one output whose upstream gradient is not zero
    altered: int | None = None  # an argument of the backward pass that is given other values

    def __call__(self, values: Any) -> tuple[float, Any]:
        backward, outputs, cache, is_grouped = self.split(self.run_forward(values))
        ys = [as_array(y, "the layer's output") for y in outputs]
        # A stream of its own: a dy equal to the caller's seeded input could hide a mistake.
        rng = np.random.default_rng(self.seed).spawn(1)[0]
        dys = [rng.standard_normal(y.shape) * (self.only in (None, i)) for i, y in enumerate(ys)]
        loss = sum(float(np.vdot(dy, y)) for dy, y in zip(dys, ys, strict=True))
        arguments = [*dys, *cache]
        if self.altered is not None:
            arguments[self.altered] = 0.5 - 2 * arguments[self.altered]
        if is_grouped:
            group, same_shapes = arguments[: len(ys)], len({y.shape for y in ys}) == 1
            arguments = [np.array(group) if same_shapes else tuple(group), *cache]
        return loss, backward(*arguments)

    def check(self) -> GradientCheck:
        """What `check_gradients` finds for this loss."""
        function = Function(self, self.params)
        return check_twice(Checker(function, function.point, self.seed, **self.options))

    def run_forward(self, values: Any) -> list[Any]:
        """What `forward` returns, as a list."""
        answer = self.forward(*values) if isinstance(values, list) else self.forward(values)
        return list(answer) if isinstance(answer, tuple) else [answer]

    def split(self, returned: list[Any]) -> tuple[Callable[..., Any], list[Any], list[Any], bool]:
        """The backward pass, the outputs, the cache, and whether (dh, dc) is one argument."""
        backward, n = self.backward, self.n_outputs
        if backward is None:
            if len(returned) < 2 or not callable(returned[-1]):
                raise InputError("`backward` is None, so `forward` must return (output, closure)")
            backward, returned, n = returned[-1], returned[:-1], len(returned)
        outputs, cache = returned[:n], returned[n:]
        if len(outputs) == 1 and isinstance(outputs[0], tuple):
            return backward, list(outputs[0]), cache, _takes(backward, 1 + len(cache))
        return backward, outputs, cache, len(outputs) > 1 and not _takes(backward, len(returned))


def checked_layer(layer: Layer, n_outputs: int | None) -> GradientCheck:
    """Find how many outputs `layer` has, check it, and name those that a failure comes through."""
    inputs, returned = _first_call(layer)
    if n_outputs is not None and not 1 <= n_outputs <= len(returned):
        raise InputError(f"`outputs` must be from 1 to {len(returned)}, the values of `forward`")
    counts, new = [n_outputs or 1], []
    if layer.backward is not None and not isinstance(returned[0], tuple):
        if not _takes(layer.backward, len(returned)):
            raise InputError(
                f"`forward` returns {len(returned)} value(s), so `backward` must take "
                f"{len(returned)}: a gradient for each output, and then the cache"
            )
        if n_outputs is None:
            floats = list(takewhile(_is_floats, returned[1:]))  # these could be outputs too
            # An input that `forward` hands back is likelier to be cached than to be an output.
            new = list(takewhile(lambda y: not any(y is x for x in inputs), floats))
            first = _likeliest_count(returned, 1 + len(new), _names(layer.backward))
            counts = list(dict.fromkeys([first, *range(1, len(floats) + 2)]))
    likely, *others = [replace(layer, n_outputs=n) for n in counts]
    try:
        result = likely.check()
    except Exception:
        if passed := _pass_of_another(likely, others):
            return passed
        raise
    if not result.ok:
        return _pass_of_another(likely, others) or _with_outputs_named(result, likely, returned)
    for n in range(likely.n_outputs + 1, len(new) + 2):
        if _ignores(likely, n - 1):
            note = (
                f"`backward` ignores value {n} of `forward`: if it is an output, pass outputs={n}"
            )
            return GradientCheck((result.rows[0].noted(note), *result.rows[1:]))
    return result


def _first_call(layer: Layer) -> tuple[list[Any], list[Any]]:
    """The inputs of `forward`, with any integers in a form that it takes, and what it returns."""
    calls = []

    def record(values: Any) -> tuple[float, Any]:
        inputs = values.values() if isinstance(values, dict) else values
        inputs = [inputs] if isinstance(inputs, np.ndarray) else list(inputs)
        calls.append((inputs, layer.run_forward(values)))
        return 0.0, values  # any gradients of the right form will do

    function = Function(record, layer.params)
    function(function.point)
    return calls[-1]


def _likeliest_count(returned: list[Any], most: int, names: list[str]) -> int:
    """The number of outputs, from the `names` of the backward pass's arguments if they tell."""
    count = 1 + len(list(takewhile(GRADIENT_NAME.fullmatch, names[1:most])))
    # One who calls the first argument dy would not call a second gradient x.
    names_tell = len(names) > 1 and GRADIENT_NAME.fullmatch(names[0]) and names[1].strip("_")
    ends_with_cache = most == len(returned) - 1 and isinstance(returned[-1], tuple | list | dict)
    return most if count == 1 and ends_with_cache and not names_tell else count


def _pass_of_another(likely: Layer, others: list[Layer]) -> GradientCheck | None:
    """The result with another number of outputs, if it passes."""
    for other in others:
        # A backward pass that forgets dc would pass if c were taken for a cache that is not read.
        as_cache = range(other.n_outputs, likely.n_outputs)
        if not (as_cache and all(_ignores(other, index) for index in as_cache)):
            with tentatively():
                if result := other.check():
                    return result
    return None


def _with_outputs_named(result: GradientCheck, layer: Layer, returned: list[Any]) -> GradientCheck:
    """`result`, where each wrong row names the outputs that it is wrong for."""
    backward, outputs, _, is_grouped = layer.split(returned)
    names, rows = [] if is_grouped else _names(backward), result.rows
    for index in range(len(outputs)) if len(outputs) > 1 else ():
        note = "the backward pass ignores" if _ignores(layer, index) else "it is wrong for"
        note += f" the gradient of output {index + 1}"
        note += f" (`{names[index]}`)" if index < len(names) else ""
        with tentatively():
            alone = replace(layer, only=index).check().failed
            wrong = {x.parameter for x in rows if not x.ok and x.error < np.inf} & set(alone)
            rows = tuple(row.noted(note) if row.parameter in wrong else row for row in rows)
    return GradientCheck(rows)


def _ignores(layer: Layer, index: int) -> bool:
    """Whether the gradients stay the same when one argument of the backward pass changes."""
    with tentatively():
        functions = (Function(x, layer.params) for x in (layer, replace(layer, altered=index)))
        usual, altered = (function(function.point).grads for function in functions)
        return all(np.array_equal(usual[name], altered[name]) for name in usual)
    return False


def _is_floats(value: Any) -> bool:
    return isinstance(value, np.ndarray | float) and np.asarray(value).dtype.kind == "f"


def _names(function: Any) -> list[str]:
    """The names of its positional arguments, if they can be read."""
    with tentatively():
        arguments = inspect.signature(function).parameters.values()
        return [x.name for x in arguments if x.kind <= x.POSITIONAL_OR_KEYWORD]
    return []


def _takes(function: Any, count: int) -> bool:
    try:
        inspect.signature(function).bind(*range(count))
    except (TypeError, ValueError) as error:
        return isinstance(error, ValueError)  # a built-in function may have no signature
    return True
