"""Each document's most similar documents, in time that grows far more slowly than all pairs.

The vectors are divided into cells, and a document is compared with the members of the cells whose
centres are nearest to it. The cosines are exact; in a large corpus a neighbour can be missed.
"""

import numpy as np
from scipy import sparse

from ...nn.layers import unit_rows
from ..top import largest_columns

SIMILAR = 5
EXACT_UP_TO = 5000  # documents; all their pairs take a fraction of a second
PROBED_CELLS = 8
CENTRE_ROUNDS = 2  # of k-means, from evenly spaced documents
BLOCK = 1024  # documents compared at once, which bounds the memory


def similar_documents(vectors: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The rows (n, up to SIMILAR) nearest to each of `vectors` (n, width), and their cosines."""
    points = unit_rows(vectors).astype(np.float32, copy=False)
    n, count = len(points), min(SIMILAR, len(points) - 1)
    all_rows = np.arange(n)
    if n <= EXACT_UP_TO:
        return _nearest_among(points, all_rows, all_rows, count)

    probed = _nearest_cells(points)
    found = np.empty((*probed.shape, count), np.int64)
    scores = np.full(found.shape, -np.inf, np.float32)
    by_cell = np.argsort(probed, axis=None, kind="stable")
    for probes in np.split(by_cell, np.flatnonzero(np.diff(probed.flat[by_cell])) + 1):
        queries, ranks = np.divmod(probes, probed.shape[1])
        if len(members := queries[ranks == 0]):
            best = _nearest_among(points, queries, members, count)
            found[queries, ranks], scores[queries, ranks] = best
    columns, cosines = largest_columns(scores.reshape(n, -1), count)
    nearest = np.take_along_axis(found.reshape(n, -1), columns, axis=1)
    if len(incomplete := np.flatnonzero(np.isinf(cosines[:, -1]))):  # too few members in the cells
        nearest[incomplete], cosines[incomplete] = _nearest_among(
            points, incomplete, all_rows, count
        )
    return nearest, cosines


def _nearest_among(
    points: np.ndarray, queries: np.ndarray, members: np.ndarray, count: int
) -> tuple[np.ndarray, np.ndarray]:
    """For each of `queries`, the nearest other `members` and their cosines, or -inf for too few."""
    candidates, blocks = points[members].T, []
    for start in range(0, len(queries), BLOCK):
        rows = queries[start : start + BLOCK]
        scores = points[rows] @ candidates
        _, query, member = np.intersect1d(rows, members, assume_unique=True, return_indices=True)
        scores[query, member] = -np.inf
        blocks.append(largest_columns(scores, count))
    columns, cosines = map(np.vstack, zip(*blocks, strict=True))
    return members[columns], cosines


def _nearest_cells(points: np.ndarray) -> np.ndarray:
    """(n, PROBED_CELLS) the cells nearest to each point. The first is its own."""
    n = len(points)
    centres = points[np.linspace(0, n - 1, int(np.sqrt(n))).astype(int)]
    blocks = np.array_split(points, n // BLOCK + 1)
    for _ in range(CENTRE_ROUNDS):
        cell_of = np.concatenate([(block @ centres.T).argmax(axis=1) for block in blocks])
        entries = (np.ones(n, np.float32), (cell_of, np.arange(n)))
        centres = unit_rows(sparse.csr_array(entries, shape=(len(centres), n)) @ points)
    count = min(PROBED_CELLS, len(centres))
    return np.vstack([largest_columns(block @ centres.T, count)[0] for block in blocks])
