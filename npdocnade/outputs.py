"""The two output layers, behind one signature.

R rows, H hidden units, K words, T tree nodes, L tree levels, P predictions. Each takes h (R, H),
U (K or T, H), b (K or T,) and the targets. It returns log p of every target (P,), and a closure
for the gradients dh, dU and db of the loss -sum(weights * log p).
"""

from collections.abc import Callable

import numpy as np
from scipy import sparse

from .contexts import Targets
from .core.learning.gradients import Gradient, RowGradient
from .core.learning.layers import sigmoid
from .tree import WordTree

Output = tuple[np.ndarray, Callable[[], tuple[np.ndarray, Gradient, np.ndarray]]]

# Both layers work on pieces so small that they stay in the CPU cache from one pass to the next.
CACHED_LOGITS, GATHERED_PATHS = 2**16, 128
SAFE_LOGIT = 20  # exp of a row whose peak is within this of 0 is far from float32's limits


def full_softmax(h: np.ndarray, U: np.ndarray, b: np.ndarray, targets: Targets) -> Output:
    """Equations 6 and 7."""
    rows, words, weights = targets
    exps = h @ U.T
    picked = exps[rows, words] + b[words]
    shifts, totals = _exponentiate(exps, b)
    log_p = picked - (shifts + np.log(totals))[rows]

    def backward() -> tuple[np.ndarray, Gradient, np.ndarray]:
        # dlogits = weight * (softmax - one hot), summed over the targets of a row. Each row's
        # `scale` is left out of that wide array, and goes onto the narrow ones beside it.
        scale = (np.bincount(rows, weights, len(h)) / totals).astype(h.dtype)
        one_hot = weights / np.where(scale, scale, 1)[rows]
        np.subtract.at(exps, (rows, words), one_hot.astype(h.dtype))
        return scale[:, None] * (exps @ U), exps.T @ (scale[:, None] * h), scale @ exps

    return log_p, backward


def _exponentiate(products: np.ndarray, b: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Turn `products` (R, K) into exp(products + b - shift). Returns each row's shift and sum."""
    shifts, totals = np.zeros((2, len(products)), products.dtype)
    ones, height = np.ones_like(b), max(1, CACHED_LOGITS // len(b))
    for start in range(0, len(products), height):
        piece = slice(start, start + height)
        logits = products[piece]
        logits += b
        peaks = logits.max(axis=1)
        if np.abs(peaks).max() > SAFE_LOGIT:
            shifts[piece] = peaks
            logits -= peaks[:, None]
        totals[piece] = np.exp(logits, out=logits) @ ones
    return shifts, totals


def tree_softmax(
    h: np.ndarray, U: np.ndarray, b: np.ndarray, targets: Targets, tree: WordTree
) -> Output:
    """One logistic regression at each node on the path to the word."""
    rows, words, weights = targets
    nodes, bits, on_path = (table.take(words, axis=0) for table in tree.tables)  # (P, L)
    logits = b.take(nodes)
    for start in range(0, len(words), GATHERED_PATHS):
        piece = slice(start, start + GATHERED_PATHS)
        logits[piece] += (U.take(nodes[piece], axis=0) @ h[rows[piece], :, None])[..., 0]
    # log sigmoid(x) for a right turn and log sigmoid(-x) for a left one, with no overflow.
    signed = logits * (2 * bits - 1)
    log_turns = np.minimum(signed, 0) - np.log1p(np.exp(-np.abs(signed)))
    log_p = (log_turns * on_path).sum(axis=1)

    def backward() -> tuple[np.ndarray, Gradient, np.ndarray]:
        # Algorithm 2, lines 8 to 12: one sparse matrix of path errors gives all three gradients.
        errors = ((sigmoid(logits) - bits) * on_path * weights.astype(h.dtype)[:, None]).ravel()
        row_starts = np.searchsorted(rows, np.arange(len(h) + 1)) * nodes.shape[1]
        is_used = np.zeros(len(U), bool)
        is_used[nodes] = True
        used, local = np.flatnonzero(is_used), (np.cumsum(is_used) - 1)[nodes.ravel()]
        by_node = sparse.csr_array((errors, nodes.ravel(), row_starts), shape=(len(h), len(U)))
        by_used = sparse.csc_array((errors, local, row_starts), shape=(len(used), len(h)))
        db = np.bincount(nodes.ravel(), errors, len(b)).astype(b.dtype)
        return by_node @ U, RowGradient(used, by_used @ h), db

    return log_p, backward
