"""From the clues that a coder's parts give to probabilities, and from those to thresholds.

One logistic regression serves all the themes, so even a rare theme is well calibrated. Each theme
adds a bias of its own, which is shrunk towards zero. N texts, T themes, F clues.
"""

from typing import NamedTuple

import numpy as np

from ..nn.layers import sigmoid

WEIGHT_PENALTY, BIAS_PENALTY = 0.3, 10.0
USUAL_THEMES, USUAL_SHARE = 1.5, 0.3  # a text's themes, and a theme's texts if themes are few
LOWEST_THRESHOLD = 0.1  # below this, a theme that the coder cannot tell would be given to all texts


class Calibration(NamedTuple):
    weights: np.ndarray  # (F,)
    biases: np.ndarray  # (T,)

    def probabilities(self, clues: np.ndarray) -> np.ndarray:
        """(N, T) from `clues` (N, T, F)."""
        return sigmoid(clues @ self.weights + self.biases).astype(np.float32)


def calibrate(
    clues: np.ndarray, marks: np.ndarray, prior: np.ndarray, start: Calibration | None = None
) -> Calibration:
    """Fit held-out `clues` (N, T, F) to `marks` (N, T). The weights shrink towards `prior` (F,)."""
    from scipy.optimize import minimize  # coding texts should not wait for it

    n_themes, n_clues = clues.shape[1:]
    clues = clues.astype(float)
    flat, centre = clues.reshape(-1, n_clues), np.concatenate([prior, np.zeros(n_themes)])
    penalties = np.repeat([WEIGHT_PENALTY, BIAS_PENALTY], [n_clues, n_themes])

    def logits(x: np.ndarray) -> np.ndarray:
        return (flat @ x[:n_clues]).reshape(marks.shape) + x[n_clues:]

    def loss_and_gradient(x: np.ndarray) -> tuple[float, np.ndarray]:
        z, pull = logits(x), penalties * (x - centre)
        errors = sigmoid(z) - marks
        loss = np.sum(np.logaddexp(0, z) - marks * z) + pull @ (x - centre) / 2
        return loss, np.concatenate([errors.ravel() @ flat, errors.sum(axis=0)]) + pull

    def hessian(x: np.ndarray) -> np.ndarray:
        p = sigmoid(logits(x))
        slopes = p * (1 - p)
        weighted = clues * slopes[..., None]
        mixed, of_weights = weighted.sum(axis=0), weighted.reshape(flat.shape).T @ flat
        blocks = [[of_weights, mixed.T], [mixed, np.diag(slopes.sum(axis=0))]]
        return np.block(blocks) + np.diag(penalties)

    first = centre if start is None else np.concatenate(start).astype(float)
    search = {"method": "trust-exact", "options": {"gtol": 1e-2, "initial_trust_radius": 10}}
    best = minimize(loss_and_gradient, first, jac=True, hess=hessian, **search).x
    return Calibration(*np.split(best.astype(np.float32), [n_clues]))


def best_thresholds(probabilities: np.ndarray) -> np.ndarray:
    """(T,) the thresholds with the highest expected F1, for texts with these `probabilities`.

    If the probabilities are calibrated, that is half of the F1 (Lipton et al., 2014). It is
    steadier than a threshold that is tuned on a theme's few examples.
    """
    hits = np.cumsum(-np.sort(-probabilities, axis=0), axis=0)
    f1 = 2 * hits / (np.arange(1, len(hits) + 1)[:, None] + probabilities.sum(axis=0))
    return np.maximum(f1.max(axis=0, initial=0) / 2, LOWEST_THRESHOLD).astype(np.float32)


class Decisions(NamedTuple):
    """How to decide new texts, and what was decided for each example without its fold."""

    calibration: Calibration
    thresholds: np.ndarray  # (T,)
    probabilities: np.ndarray  # (N, T)
    predicted: np.ndarray  # (N, T)


def guess(clues: np.ndarray, prior: np.ndarray) -> Decisions:
    """With no coded rows, keep the `prior`, and give texts with these `clues` a few themes each."""
    from scipy.optimize import brentq

    logits, n_themes = (clues @ prior).astype(float), clues.shape[1]
    share = min(USUAL_THEMES / n_themes, USUAL_SHARE)
    bias = brentq(lambda bias: sigmoid(logits + bias).mean() - share, -100, 100)
    calibration = Calibration(prior.astype(np.float32), np.full(n_themes, bias, np.float32))
    # A text with no clue to any theme has about that share as its probability of each.
    thresholds = np.maximum(best_thresholds(calibration.probabilities(clues)), 1.2 * share)
    nothing = np.zeros((0, n_themes), np.float32)
    return Decisions(calibration, thresholds, nothing, nothing > 0)


def cross_validate(
    clues: np.ndarray, marks: np.ndarray, folds: np.ndarray, prior: np.ndarray
) -> Decisions:
    """Calibrate and choose thresholds on all the examples, and again without each of `folds`."""
    whole = calibrate(clues, marks, prior)
    probabilities, predicted = np.zeros(marks.shape, np.float32), np.zeros(marks.shape, bool)
    for fold in np.unique(folds):
        is_out = folds == fold
        own = calibrate(clues[~is_out], marks[~is_out], prior, whole).probabilities(clues)
        probabilities[is_out] = own[is_out]
        predicted[is_out] = own[is_out] >= best_thresholds(own[~is_out])
    return Decisions(whole, best_thresholds(whole.probabilities(clues)), probabilities, predicted)
