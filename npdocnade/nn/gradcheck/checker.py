"""Judge each parameter's gradient, and when it disagrees with the loss, look for the cause."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from ...common.errors import InputError
from ..gradients import Params
from .function import Answer, Function
from .gaps import explained, scaled
from .results import ParameterCheck
from .slopes import (
    COARSE_STEPS,
    MOST_JITTER,
    ROUNDING,
    Line,
    compare,
    compare_coarsely,
    rounding_jump,
)

NUDGE = 1e-3  # how far from a kink a gradient is judged
CLOSELY = 1e-3  # a row says so if an error of this share could hide in the rounding
FLOOR = 1e-4  # an entry below this share of the largest is not judged on its own scale
FLOAT32_TOLERANCE = 1e-3  # about the best that differences of a float32 loss can show
FLOAT32_JUMPS = 30  # the rounding of a loss is taken to be at most this many of its jumps
MOVES = (1e-2, 1, -1, 100, -100)  # a loss that none of these changes ignores the parameters
SHRINK, FAINT_JUMP = 0.2, 2e-13  # at parameters times SHRINK, float32 still jumps by more than this

PILES_UP = "it differs between two equal calls: set it to zero at each call (a missing zero_grad?)"
IGNORES_ARGUMENT = "the function ignores its argument: compute the loss from the values passed in"
UNUSED = "the loss does not change with it: is it read from the function's argument?"
OVERWRITTEN = "the function overwrites this input"
FIXED = "these are integers, so they are held fixed"
FLOAT32 = "float32 is used inside"
CANCELS = "the loss loses digits here, as 1 - q does when q is near 1"


@dataclass
class Checker:
    """Checks `function` at one `point`."""

    function: Function
    point: Params
    seed: int
    tolerance: float = 1e-6
    max_coordinates: int = 200
    directions: int = 8

    def run(self) -> list[ParameterCheck]:
        """A row for each parameter, and one for each gradient that belongs to none."""
        if not 0 < self.tolerance < 1 or self.directions < 1:
            raise InputError("`tolerance` must be between 0 and 1, and `directions` at least 1")
        point = self.point
        first, second = self.function(point), self.function(point)
        if not np.isfinite(first.loss):
            raise InputError(f"the loss is {first.loss} at `params`: check it where it is finite")
        if abs(second.loss - first.loss) > ROUNDING * abs(first.loss):
            raise InputError(
                "two equal calls gave different losses: seed any randomness inside the function, "
                "and reset any state or total that it keeps"
            )
        overwritten = self.function.overwritten()
        rows = []
        for name in self.function.given:
            gradient = first.grads.get(name)
            if name in self.function.fixed:
                row = ParameterCheck(name, 0.0, True, FIXED, judged=False, verdict="fixed")
            elif fault := _malformed(gradient, point[name]) or self.unsteady(name, first, second):
                row = ParameterCheck(name, np.inf, False, fault)
            else:
                row = self.judge(name, first)
            rows.append(row.noted(OVERWRITTEN) if name in overwritten else row)
        strays = [name for name in first.grads if name not in point]
        note = "a gradient of no parameter"
        return rows + [ParameterCheck(name, np.inf, False, note) for name in strays]

    def unsteady(self, name: str, first: Answer, second: Answer) -> str:
        """A note if two calls at the same point disagree about the gradient."""
        one, other = first.grads[name], second.grads.get(name)
        limit = self.tolerance * np.abs(one).max(initial=0)
        if other is None or _malformed(other, one) or (np.abs(other - one) > limit).any():
            return PILES_UP
        return ""

    def judge(self, name: str, answer: Answer) -> ParameterCheck:
        """The verdict on a well-formed gradient."""
        gradient = answer.grads[name]
        row, kinked = self.measure(self.point, name, gradient)
        if row.ok and not kinked:
            return row
        if all(self.function.loss_or_nan(self.nearby(size)) == answer.loss for size in MOVES):
            return ParameterCheck(name, np.inf, False, IGNORES_ARGUMENT, judged=False)
        # Rounding to float32 looks like a kink too, so it is ruled out first.
        if jump := self.jump(self.point, name, gradient, MOST_JITTER):
            # Digits that float64 loses at extreme values come back at milder ones.
            if self.jump(scaled(self.point, SHRINK), name, gradient, FAINT_JUMP):
                return self.judge_coarsely(name, gradient, jump, FLOAT32, "compute in float64")
            row = self.judge_coarsely(name, gradient, jump, CANCELS, "check at smaller values")
            return row if row.ok or not row.judged else explained(row, self.function, self.point)
        if row.ok:
            return self.judge_beside_kink(name)
        if name in answer.in_float32 and row.error < FLOAT32_TOLERANCE:
            note = "the gradient is float32, and right to that precision"
            return ParameterCheck(name, row.error, True, note)
        return explained(row, self.function, self.point)

    def measure(
        self, point: Params, name: str, gradient: np.ndarray, nudged: bool = False
    ) -> tuple[ParameterCheck, bool]:
        """The verdict from the slopes that are not at a kink, and whether any were."""
        worst, complaint, kinked, noise, is_flat = 0.0, "", False, 0.0, True
        largest = float(np.abs(gradient).max(initial=0))
        for place, direction, claimed in self.probes(gradient):
            line = _line(lambda at: self.function(at).loss, point, name, direction)
            slope = compare(line, claimed, FLOOR * largest, self.tolerance)
            noise, is_flat = max(noise, slope.noise), is_flat and slope.measured == 0
            if slope.at_kink and not nudged:
                kinked = True
            elif slope.error > worst:
                worst, complaint = slope.error, _complaint(place, claimed, slope.measured)
        if worst > self.tolerance:
            row = ParameterCheck(name, worst, False, complaint)
            return row.noted(UNUSED) if is_flat else row, kinked
        note = "too small to measure closely" if 0 < CLOSELY * largest < noise else ""
        return ParameterCheck(name, worst, True, note), kinked

    def judge_beside_kink(self, name: str) -> ParameterCheck:
        """The worse of two opposite points nearby: a bug may show on only one side."""
        rows = []
        for point in (self.nearby(NUDGE), self.nearby(-NUDGE)):
            grads = self.function(point).grads
            if fault := _malformed(grads.get(name), point[name]):
                rows.append(ParameterCheck(name, np.inf, False, fault))
            else:
                rows.append(self.measure(point, name, grads[name], nudged=True)[0])
        row = max(rows, key=lambda row: row.error)
        note = "on a kink; right on both sides" if row.ok else f"beside a kink, {row.note}"
        return replace(row, note=note)

    def jump(self, point: Params, name: str, gradient: np.ndarray, least: float) -> float:
        """The size of the loss's jumps along the steepest entry, if it is coarsely rounded."""
        direction = np.zeros(gradient.shape)
        direction.flat[np.abs(gradient).argmax()] = 1
        return rounding_jump(_line(self.function.loss_or_nan, point, name, direction), least)

    def judge_coarsely(
        self, name: str, gradient: np.ndarray, jump: float, cause: str, remedy: str
    ) -> ParameterCheck:
        """With steps that are wide enough for float32, and errors relative to a typical entry."""
        typical = float(np.sqrt(np.mean(gradient**2)))
        worst, complaint, gap = 0.0, "", 0.0
        for place, direction, claimed in self.probes(gradient):
            line = _line(self.function.loss_or_nan, self.point, name, direction)
            slope = compare_coarsely(line, claimed, typical)
            gap = max(gap, abs(claimed - slope.measured))
            if slope.error > worst:
                worst, complaint = slope.error, _complaint(place, claimed, slope.measured)
        tolerance = max(self.tolerance, FLOAT32_TOLERANCE)
        if worst <= tolerance:
            note = f"{cause}, so it is checked only to {tolerance:g}"
            return ParameterCheck(name, worst, True, note)
        if gap < FLOAT32_JUMPS * jump / min(COARSE_STEPS):
            note = f"{cause}, which is too coarse to check this: {remedy}"
            return ParameterCheck(name, worst, False, note, judged=False)
        return ParameterCheck(name, worst, False, f"{complaint}; {cause}")

    def nearby(self, size: float) -> Params:
        """All parameters, moved by `size` times the same random draw."""
        rng = np.random.default_rng(self.seed)
        return {name: x + size * rng.standard_normal(x.shape) for name, x in self.point.items()}

    def probes(self, gradient: np.ndarray) -> Iterator[tuple[str, np.ndarray, float]]:
        """Unit vectors to measure along, each with its name and the slope that is claimed there."""
        if gradient.size <= self.max_coordinates:
            for index, claimed in np.ndenumerate(gradient):
                direction = np.zeros(gradient.shape)
                direction[index] = 1
                yield f"at {list(index)}" if index else "at its value", direction, float(claimed)
        else:
            rng = np.random.default_rng(self.seed)
            for _ in range(self.directions):
                direction = rng.standard_normal(gradient.shape)
                direction /= np.linalg.norm(direction)
                yield "along a random direction", direction, float(np.vdot(gradient, direction))


def _line(loss: Callable[[Params], float], point: Params, name: str, direction: np.ndarray) -> Line:
    return cache(lambda step: loss({**point, name: point[name] + step * direction}))


def _malformed(gradient: np.ndarray | None, parameter: np.ndarray) -> str:
    """Why the gradient cannot be compared at all, or an empty string."""
    if gradient is None:
        return "no gradient was returned: if it is data, leave it out of `params`"
    if gradient.shape != parameter.shape:
        return f"the gradient has shape {gradient.shape}, the parameter {parameter.shape}"
    return "" if np.isfinite(gradient).all() else "the gradient holds NaN or infinity"


def _complaint(place: str, claimed: float, measured: float) -> str:
    return f"{place}: returned {claimed:.8g}, measured {measured:.8g}"
