"""Each document's most similar documents, in time that grows far more slowly than all pairs.

The vectors are divided into cells, and a document is compared with the members of the cells whose
centres are nearest to it. The cosines are exact; in a large corpus a neighbour can be missed.
"""

import numpy as np
from scipy import sparse

from ..nn.layers import unit_rows

SIMILAR = 5
EXACT_UP_TO = 5000  # documents; all their pairs take a fraction of a second
PROBED_CELLS = 12
CENTRE_ROUNDS = 2  # of k-means, from evenly spaced documents
BLOCK = 1024  # documents compared at once, which bounds the memory


def similar_documents(vectors: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The rows (n, up to SIMILAR) nearest to each of `vectors` (n, width), and their cosines."""
    points = unit_rows(vectors).astype(np.float32)
    n, count = len(points), min(SIMILAR, len(points) - 1)
    nearest, cosines = np.zeros((n, count), np.int64), np.full((n, count), -np.inf, np.float32)
    if not count:
        return nearest, cosines

    def compare(askers: np.ndarray, members: np.ndarray) -> None:
        candidates = points[members].T
        for start in range(0, len(askers), BLOCK):
            rows = askers[start : start + BLOCK]
            scores = points[rows] @ candidates
            scores[rows[:, None] == members] = -np.inf
            scores = np.hstack([cosines[rows], scores])
            best = _largest(scores, count)
            earlier = np.take_along_axis(nearest[rows], np.minimum(best, count - 1), axis=1)
            nearest[rows] = np.where(best < count, earlier, members[np.maximum(best - count, 0)])
            cosines[rows] = np.take_along_axis(scores, best, axis=1)

    if n > EXACT_UP_TO:
        probed = _nearest_cells(points)
        for cell in np.unique(probed[:, 0]):
            compare(np.nonzero(probed == cell)[0], np.flatnonzero(probed[:, 0] == cell))
    # All of a small corpus, and any document whose cells had too few members.
    unfilled = np.flatnonzero(np.isinf(cosines[:, -1]))
    cosines[unfilled] = -np.inf
    compare(unfilled, np.arange(n))
    return nearest, cosines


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
    return np.vstack([_largest(block @ centres.T, count) for block in blocks])


def _largest(scores: np.ndarray, count: int) -> np.ndarray:
    """(rows, count) the columns of each row's largest scores, largest first."""
    columns = np.argpartition(scores, -count, axis=1)[:, -count:]
    order = np.argsort(-np.take_along_axis(scores, columns, axis=1), axis=1, kind="stable")
    return np.take_along_axis(columns, order, axis=1)
