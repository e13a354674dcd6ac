"""Picking the highest scores."""

import numpy as np


def best_rows(scores: np.ndarray, count: int) -> np.ndarray:
    """The rows of the `count` highest `scores` that are not NaN. The earlier wins a tie."""
    rows = np.flatnonzero(~np.isnan(scores))
    if len(rows) > count:
        rows = rows[scores[rows] >= np.partition(scores[rows], -count)[-count]]
    return rows[np.argsort(-scores[rows], kind="stable")[:count]]


def largest_columns(scores: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    """The columns (rows, count) of each row's largest `scores`, and those scores, largest first.

    It overwrites them with -inf. For a small `count` that is much faster than a partition.
    """
    rows = np.arange(len(scores))
    columns = np.empty((len(scores), count), np.int64)
    largest = np.empty(columns.shape, scores.dtype)
    for rank in range(count):
        columns[:, rank] = best = scores.argmax(axis=1)
        largest[:, rank], scores[rows, best] = scores[rows, best], -np.inf
    return columns, largest
