"""Measure a loss's slope along one line, and say how far a claimed slope is from it."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

Line = Callable[[float], float]  # a step along the line -> the loss there, which is cached

# Later steps are tried only after a mismatch: sharp curves and nearby kinks want a smaller one.
STEPS = (1e-5, 1e-4, 1e-6, 1e-7)
ROUNDING = 8 * np.finfo(np.float64).eps  # the relative error to expect in a computed loss
NEGLIGIBLE = 1e-10  # a slope that counts as equal to one of exactly zero
MOST_JITTER = 1e-11  # more, in a loss of about 1, is not float64's rounding
COARSE_STEPS = (1e-2, 3e-2, 3e-3, 1e-3)  # wide enough to span many of float32's jumps
LARGEST_JUMP = 1e-4  # more, in a loss of about 1, is a true step and not float32's rounding
HALVINGS = 42  # these narrow a coarse step to a few of float64's own


class Slope(NamedTuple):
    measured: float
    error: float  # of the claimed slope, relative
    noise: float  # slopes that differ by less than this cannot be told apart
    at_kink: bool = False


def compare(loss_at: Line, claimed: float, floor: float, tolerance: float) -> Slope:
    """The central difference that agrees best with `claimed`. Errors are relative to the larger
    of the two slopes, or to `floor` if both are smaller."""

    def trial(step: float, jitter: float = 0.0) -> Slope:
        above, below = loss_at(step), loss_at(-step)
        measured = (above - below) / (2 * step)
        noise = max(ROUNDING * abs(above), ROUNDING * abs(below), jitter) / STEPS[0]
        noise += NEGLIGIBLE * (claimed == 0 or measured == 0)
        scale = max(abs(claimed), abs(measured), floor, noise / tolerance)
        error = abs(claimed - measured) / scale if np.isfinite(measured) else np.inf
        return Slope(measured, error, noise)

    trials = []
    for step in STEPS:
        trials.append(trial(step))
        if trials[-1].error <= tolerance:
            return trials[-1]
    # A small loss may be the difference of large terms, and then it has their rounding.
    trials.append(trial(STEPS[0], _jitter(loss_at)))
    best = min(trials, key=lambda slope: slope.error)
    return best._replace(at_kink=best.error > tolerance and _has_kink(loss_at, trials[-1].noise))


def compare_coarsely(loss_at: Line, claimed: float, floor: float) -> Slope:
    """As `compare`, with steps for a loss that has float32's rounding."""
    trials = []
    for step in COARSE_STEPS:
        measured = (loss_at(step) - loss_at(-step)) / (2 * step)
        scale = max(abs(claimed), abs(measured), floor, NEGLIGIBLE)
        error = abs(claimed - measured) / scale if np.isfinite(measured) else np.inf
        trials.append(Slope(measured, error, 0.0))
    return min(trials, key=lambda slope: slope.error)


def rounding_jump(loss_at: Line, least: float) -> float:
    """The height of one stair, if float32 has made a staircase of the loss; else 0.

    A jump must be above `least`, in a loss of about 1.
    It zooms in on the roughest part of the line. There a curve or a kink flattens out, and a
    jump keeps its height.
    """
    middle, reach, roughness = 0.0, COARSE_STEPS[0], 0.0
    rises = np.abs([loss_at(reach) - loss_at(0), loss_at(-reach) - loss_at(0)])
    if not np.isfinite(rises).all():
        return 0.0
    size = max(1, abs(loss_at(0)), rises.max() / reach)  # a steep loss has larger jumps
    for _ in range(HALVINGS):
        reach /= 2
        roughness, middle = max(
            (abs(loss_at(x - reach) - 2 * loss_at(x) + loss_at(x + reach)), x)
            for x in (middle - reach, middle, middle + reach)
        )
    return roughness if least < roughness / size < LARGEST_JUMP else 0.0


def _jitter(loss_at: Line) -> float:
    """How far the loss strays from a smooth curve, on the side where it strays less."""
    places = np.sqrt(np.arange(2.0, 26.0, 2))  # uneven, so that rounding cannot keep step
    strays = []
    for side in (STEPS[0], -STEPS[0]):
        losses = np.array([loss_at(side * place) for place in places]) - loss_at(0)
        if not np.isfinite(losses).all():
            return 0.0
        strays.append(np.abs(losses - np.polyval(np.polyfit(places, losses, 3), places)).max())
    return min(8 * float(min(strays)), MOST_JITTER * max(1, abs(loss_at(0))))


def _has_kink(loss_at: Line, noise: float) -> bool:
    """The slopes on the two sides differ. On a curve that shrinks with the step; here it stays."""
    wide, narrow = (
        abs(loss_at(step) - 2 * loss_at(0) + loss_at(-step)) / step
        for step in (STEPS[0], STEPS[0] / 10)
    )
    return narrow > max(wide / 2, 100 * noise)
