"""Compare hand-written gradients with central differences, in float64."""

import warnings
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from ..gradients import Params
from .checker import Checker
from .function import Function
from .layer import Layer, checked_layer
from .results import GradientCheck, ParameterCheck
from .second_point import ONLY_HERE, check_twice

__all__ = ["Case", "GradientCheck", "ParameterCheck", "check_gradients", "check_layer"]


class Case(NamedTuple):
    """One configuration of a model, ready for `check_gradients`."""

    name: str
    loss_and_grads: Callable[[Params], tuple[float, Mapping[str, Any]]]
    params: Params


def check_gradients(
    loss_and_grads: Callable[[Any], tuple[Any, Any]],
    params: Any,
    *,
    tolerance: float = Checker.tolerance,
    max_coordinates: int = Checker.max_coordinates,
    directions: int = Checker.directions,
    seed: int = 0,
) -> GradientCheck:
    """Check a function that maps `params` to `(loss, gradients)`. Print the result for a table.

    `params` is an array, a list of arrays or a dict of arrays, and the gradients have the same
    form. The function gets float64 copies, so `params` is never changed.

    An array of up to `max_coordinates` entries is checked entry by entry, and a larger one along
    `directions` random directions, which are drawn from `seed`. A parameter passes when every
    slope agrees to a relative `tolerance`.

    A gradient that passes is checked at a second point too, since zeros, ones or inputs of one
    sign can hide a mistake; a mismatch there gives a warning. Integers that have no gradient, such
    as word ids, are held fixed. Each row's note names what else was found, such as a kink.
    """
    function = Function(loss_and_grads, params)
    checker = Checker(function, function.point, seed, tolerance, max_coordinates, directions)
    return _warned(check_twice(checker))


def check_layer(
    forward: Callable[..., Any],
    backward: Callable[..., Any] | None,
    params: Any,
    *,
    seed: int = 0,
    outputs: int | None = None,
    **options: Any,
) -> GradientCheck:
    """Check a layer's backward pass, for random upstream gradients drawn from `seed`.

    `params` is all that needs a gradient, inputs included. `forward` gets an array or a dict as
    its one argument, and a list of arrays as one argument each. The backward pass returns the
    gradients in the form of `params`. It is called in one of these ways:

        forward returns y               backward(dy)
        forward returns (y, cache)      backward(dy, cache)
        forward returns (h, c, cache)   backward(dh, dc, cache)
        forward returns (y, closure)    closure(dy), if `backward` is None

    `outputs` says how many of the returned values are outputs; by default that is inferred.
    The loss that is checked is sum(dy * y), added over the outputs. `options` are those of
    `check_gradients`.
    """
    return _warned(checked_layer(Layer(forward, backward, params, seed, options), outputs))


def _warned(result: GradientCheck) -> GradientCheck:
    """A passing result may never be printed, so a doubt about it is also a warning."""
    for row in result.rows:
        if row.verdict == ONLY_HERE:
            warnings.warn(f"the gradient of {row.parameter}: {row.note}", stacklevel=3)
    return result
