"""Compare hand-written gradients with central differences, in float64."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from ..errors import InputError
from .gradients import Params, dense
from .slopes import ROUNDING, compare

LossAndGrads = Callable[[Params], tuple[float, Mapping[str, Any]]]

NUDGE = 1e-3  # how far from a kink a gradient is judged
CLOSELY = 1e-3  # a row says so if an error of this share could hide in the rounding


class Case(NamedTuple):
    """One configuration of a model, ready for `check_gradients`."""

    name: str
    loss_and_grads: LossAndGrads
    params: Params


@dataclass(frozen=True)
class ParameterCheck:
    parameter: str
    error: float  # the worst relative error; infinite when there was nothing to compare
    ok: bool
    note: str = ""


@dataclass(frozen=True)
class GradientCheck:
    """What `check_gradients` found. Print it for a table."""

    rows: tuple[ParameterCheck, ...]

    @property
    def failed(self) -> list[str]:
        """The names of the parameters whose gradient is wrong."""
        return [row.parameter for row in self.rows if not row.ok]

    @property
    def ok(self) -> bool:
        """Whether every gradient is right."""
        return not self.failed

    def __bool__(self) -> bool:
        return self.ok

    def __str__(self) -> str:
        width = max(len("parameter"), *(len(row.parameter) for row in self.rows))
        lines = [f"{'parameter':{width}}  {'error':7}  result"]
        for row in self.rows:
            verdict = f"{'ok' if row.ok else 'WRONG':6} {row.note}".rstrip()
            lines.append(f"{row.parameter:{width}}  {row.error:<7.1e}  {verdict}")
        return "\n".join(lines)


def check_gradients(
    loss_and_grads: LossAndGrads,
    params: Mapping[str, Any],
    *,
    tolerance: float = 1e-6,
    max_coordinates: int = 200,
    directions: int = 8,
    seed: int = 0,
) -> GradientCheck:
    """Check a function that maps `{name: array}` to `(loss, {name: gradient of the same shape})`.

    An array of up to `max_coordinates` entries is checked entry by entry, a larger one along
    `directions` random directions. A parameter passes when every slope agrees to a relative
    `tolerance`. The function gets float64 copies, so `params` is never changed.

    Where the loss has a kink (ReLU at 0) no gradient is the right one. The parameter is then
    judged on both sides of it, and its row says so.
    """
    if not 0 < tolerance < 1 or directions < 1:
        raise InputError("tolerance must be between 0 and 1, and directions at least 1")
    if not isinstance(params, Mapping) or not params:
        raise InputError('params must be a dict of one or more arrays, such as {"w": w}')
    point = {name: _as_array(value, f"params[{name!r}]") for name, value in params.items()}
    checker = _Checker(loss_and_grads, tolerance, max_coordinates, directions, seed)
    loss, grads = checker.call(point)
    if not np.isfinite(loss):
        raise InputError(f"the loss is {loss} at params: check it at a point where it is finite")
    if abs(checker.call(point)[0] - loss) > ROUNDING * abs(loss):
        raise InputError("two calls gave different losses: seed any randomness inside the function")
    rows = [checker.judge(point, name, grads.get(name)) for name in point]
    strays = [name for name in grads if name not in point]
    rows += [ParameterCheck(name, np.inf, False, "a gradient of no parameter") for name in strays]
    return GradientCheck(tuple(rows))


def _as_array(value: Any, what: str) -> np.ndarray:
    """A float64 copy."""
    try:
        array = np.asarray(value.toarray() if sparse.issparse(value) else value)
        return array.astype(np.float64, casting="same_kind")
    except (TypeError, ValueError) as error:
        raise InputError(f"{what} must be real numbers, not this {type(value).__name__}") from error


@dataclass
class _Checker:
    function: LossAndGrads
    tolerance: float
    max_coordinates: int
    directions: int
    seed: int

    def call(self, point: Params) -> tuple[float, Params]:
        answer = self.function({name: value.copy() for name, value in point.items()})
        if not (isinstance(answer, tuple | list) and len(answer) == 2):
            raise InputError("the function must return a pair: (loss, {name: gradient})")
        loss, grads = answer
        if np.size(loss) != 1 or not isinstance(grads, Mapping):
            raise InputError("the function must return one number and a dict of gradients")
        if np.asarray(loss).dtype == np.float32:
            raise InputError("the loss is float32, too coarse to check: compute it in float64")
        return _as_array(loss, "the loss").item(), {
            name: _as_array(
                dense(gradient, point[name]) if name in point else 0, f"the gradient of {name!r}"
            )
            for name, gradient in grads.items()
            if gradient is not None
        }

    def judge(
        self, point: Params, name: str, gradient: np.ndarray | None, nudged: bool = False
    ) -> ParameterCheck:
        if gradient is None:
            return ParameterCheck(name, np.inf, False, "no gradient was returned")
        if gradient.shape != point[name].shape:
            note = f"the gradient has shape {gradient.shape}, the parameter {point[name].shape}"
            return ParameterCheck(name, np.inf, False, note)
        if not np.isfinite(gradient).all():
            return ParameterCheck(name, np.inf, False, "the gradient holds NaN or infinity")

        worst, complaint, kinked, noise = 0.0, "", False, 0.0
        largest = float(np.abs(gradient).max(initial=0))
        floor = 1e-4 * largest  # an entry far below the largest is not judged on its own scale
        for place, direction in self.probes(gradient.shape):
            claimed = float(np.vdot(gradient, direction))
            line = partial(self.loss_along, point, name, direction)
            slope = compare(line, claimed, floor, self.tolerance)
            noise = max(noise, slope.noise)
            if slope.at_kink and not nudged:
                kinked = True
            elif slope.error > worst:
                worst = slope.error
                complaint = f"{place}: returned {claimed:.8g}, measured {slope.measured:.8g}"
        if worst > self.tolerance:
            return ParameterCheck(name, worst, False, complaint)
        if kinked:
            return self.judge_beside_kink(point, name)
        note = "too small to measure closely" if 0 < CLOSELY * largest < noise else ""
        return ParameterCheck(name, worst, True, note)

    def judge_beside_kink(self, point: Params, name: str) -> ParameterCheck:
        """The worse of two opposite points nearby: a bug may show on only one side."""
        rng = np.random.default_rng(self.seed)
        nudges = {key: NUDGE * rng.standard_normal(x.shape) for key, x in point.items()}
        rows = []
        for side in (1, -1):
            nearby = {key: np.asarray(x + side * nudges[key]) for key, x in point.items()}
            rows.append(self.judge(nearby, name, self.call(nearby)[1].get(name), nudged=True))
        row = max(rows, key=lambda row: row.error)
        note = "on a kink; right on both sides" if row.ok else f"beside a kink, {row.note}"
        return ParameterCheck(name, row.error, row.ok, note)

    def loss_along(self, point: Params, name: str, direction: np.ndarray, step: float) -> float:
        return self.call({**point, name: np.asarray(point[name] + step * direction)})[0]

    def probes(self, shape: tuple[int, ...]) -> Iterator[tuple[str, np.ndarray]]:
        """Unit vectors to measure the slope along."""
        if np.prod(shape) <= self.max_coordinates:
            for index in np.ndindex(shape):
                direction = np.zeros(shape)
                direction[index] = 1
                yield f"at {list(index)}", direction
        else:
            rng = np.random.default_rng(self.seed)
            for _ in range(self.directions):
                direction = rng.standard_normal(shape)
                yield "along a random direction", direction / np.linalg.norm(direction)
