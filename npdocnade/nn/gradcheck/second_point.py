"""Check a gradient that passed at a second point, since the given one may hide a mistake.

A mismatch there is not always a mistake: the function may be meant only for probabilities, say,
or return a gradient that was computed beforehand. So it never fails, and the row says that the
gradient holds at the given point alone.
"""

from dataclasses import replace

import numpy as np

from ..gradients import Params
from .checker import Checker
from .function import tentatively
from .gaps import root_mean_square
from .results import GradientCheck, ParameterCheck

TOLERANCE = 1e-3  # a hidden mistake is a gross one, and a constant such as 1e-8 should not count
N_DIRECTIONS = 2
USUAL_SIZES = (0.7, 2.0)  # smaller weights hide a curve, and larger ones saturate it

ONLY_HERE = "ok here"
ALL_ZERO = "the returned and measured gradients are both all zero"


def check_twice(checker: Checker) -> GradientCheck:
    """The verdicts at the checker's point, revised by what a second point shows."""
    rows, second = checker.run(), SecondPoint(checker)
    rows = [second.revised(row) if row.ok and row.judged else row for row in rows]
    checker.function.attempt(checker.point)  # a model that copies its weights in gets its own back
    return GradientCheck(tuple(rows))


class SecondPoint:
    """Moves the checker's point off its zeros and ones, with the same signs or with mixed ones."""

    def __init__(self, checker: Checker) -> None:
        self.checker, self.function, self.point = checker, checker.function, checker.point
        self.loss, self.grads, _ = self.function(self.point)
        rng = np.random.default_rng([checker.seed, 1])
        # The factors are below 1, so that a probability stays one.
        factors = {name: rng.uniform(0.4, 0.9, x.shape) for name, x in self.point.items()}
        size = self.size_for_zeros(factors)
        self.same_signs = {
            name: np.where(x == 0, root_mean_square(x) or size, x) * factors[name]
            for name, x in self.point.items()
        }
        self.mixed_signs = {
            name: np.where(rng.permutation(x.size).reshape(x.shape) % 2, x, -x)
            for name, x in self.same_signs.items()
        }

    def size_for_zeros(self, factors: Params) -> float:
        """How far the arrays of zeros can move without saturating the loss, whatever the data."""
        for size in 0.25 ** np.arange(12):
            moved = {name: x if x.any() else size * factors[name] for name, x in self.point.items()}
            if abs(self.function.loss_or_nan(moved) - self.loss) < max(1, abs(self.loss)) / 2:
                break
        return float(size)

    def revised(self, row: ParameterCheck) -> ParameterCheck:
        """The verdict on a gradient that is right at the given point."""
        name, is_zero = row.parameter, not self.grads[row.parameter].any()
        for moved in (self.mixed_signs, self.same_signs):  # the first may be outside the domain
            point = {key: _at_usual_size(x) for key, x in moved.items()}
            if there := self.judge(point, name):
                break
        if there and not there.ok:
            where = f"{ALL_ZERO} here, so it is not tested" if is_zero else "this point cannot tell"
            note = (
                f"{where}; at a second point, {there.note}. That is a mistake, "
                "unless the function is meant only for values like yours"
            )
            return replace(row.noted(note), judged=False, verdict=ONLY_HERE)
        if not is_zero:
            return row
        if there and self.function(point).grads[name].any():
            return replace(row, note=f"not tested here, where {ALL_ZERO}; right at a second point")
        note = f"{ALL_ZERO}, which a wrong formula could give too"
        return replace(row, note=note, judged=False, verdict="not tested")

    def judge(self, point: Params, name: str) -> ParameterCheck | None:
        """The verdict at `point`, or None if none can be had there."""
        tolerance = max(TOLERANCE, self.checker.tolerance)
        quick = Checker(self.function, point, self.checker.seed, tolerance, 0, N_DIRECTIONS)
        with tentatively():
            answer = self.function(point)
            if np.isfinite(answer.loss) and np.isfinite(answer.grads[name]).all():
                row = quick.judge(name, answer)
                if row.judged and np.isfinite(row.error):
                    return replace(row, note=row.note.partition(";")[0])  # the slopes, no causes
        return None


def _at_usual_size(x: np.ndarray) -> np.ndarray:
    """`x`, scaled towards `USUAL_SIZES`. Values up to 1, such as probabilities, stay so."""
    size, largest = root_mean_square(x) or 1, np.abs(x).max(initial=0) or 1
    return x * min(np.clip(size, *USUAL_SIZES) / size, max(1, 1 / largest))
