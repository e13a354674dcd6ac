"""Compare hand-written gradients with central differences, in float64."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from ..errors import InputError
from .gradients import Params, dense

LossAndGrads = Callable[[Params], tuple[float, Mapping[str, Any]]]

# Later steps are tried only after a mismatch: sharp curves and nearby kinks want a smaller one.
STEPS = (1e-5, 1e-4, 1e-6, 1e-7)
ROUNDING = 8 * np.finfo(np.float64).eps  # the relative error to expect in a computed loss
NUDGE = 1e-3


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
    judged at a point nearby, and its row says so.
    """
    point = {name: np.array(value, np.float64) for name, value in params.items()}
    if not point:
        raise InputError("params is empty: there is no gradient to check")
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
        return float(np.asarray(loss).item()), {
            name: np.array(dense(gradient, point[name]) if name in point else 0.0)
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

        worst, complaint, kinked = 0.0, "", False
        # An entry far below the largest is judged on this scale, not on its own.
        floor = 1e-4 * float(np.abs(gradient).max(initial=0))
        for place, direction in self.probes(gradient.shape):
            claimed = float(np.vdot(gradient, direction))
            error, measured, at_kink = self.compare(point, name, direction, claimed, floor)
            if at_kink and not nudged:
                kinked = True
            elif error > worst:
                worst = error
                complaint = f"{place}: returned {claimed:.6g}, measured {measured:.6g}"
        if worst > self.tolerance:
            return ParameterCheck(name, worst, False, complaint)
        if not kinked:
            return ParameterCheck(name, worst, True, "on a kink; right beside it" if nudged else "")
        rng = np.random.default_rng(self.seed)
        nearby = {key: x + NUDGE * rng.standard_normal(x.shape) for key, x in point.items()}
        return self.judge(nearby, name, self.call(nearby)[1].get(name), nudged=True)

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

    def compare(
        self, point: Params, name: str, direction: np.ndarray, claimed: float, floor: float
    ) -> tuple[float, float, bool]:
        """The relative error of `claimed`, the measured slope, and whether a kink is in the way."""

        def loss_at(step: float) -> float:
            return self.call({**point, name: np.asarray(point[name] + step * direction)})[0]

        def bend(step: float) -> float:
            return abs(loss_at(step) - 2 * loss_at(0) + loss_at(-step)) / step

        trials = []
        for step in STEPS:
            above, below = loss_at(step), loss_at(-step)
            measured = (above - below) / (2 * step)
            # Slopes that differ by no more than this cannot be told apart. The first term is
            # rounding; the second lets a true zero pass where the loss itself is zero.
            noise = ROUNDING * max(abs(above), abs(below)) / STEPS[0] + (claimed == 0) * 1e-10
            scale = max(abs(claimed), abs(measured), floor, noise / self.tolerance)
            error = abs(claimed - measured) / scale if np.isfinite(measured) else np.inf
            if error <= self.tolerance:
                return error, measured, False
            trials.append((error, measured))
        # The slopes on the two sides differ by `bend`. On a curve that shrinks with the step;
        # across a kink it stays.
        at_kink = bend(STEPS[0] / 10) > max(0.5 * bend(STEPS[0]), 100 * noise)
        return *min(trials), at_kink
