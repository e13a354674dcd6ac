"""Cluster documents in three steps: smooth, cut into many small leaves, and merge the leaves.

Only the last step knows how many topics are wanted, so fine topics lie inside coarse ones.
B documents, L leaves, H entries in a point.
"""

import warnings
from typing import NamedTuple

import numpy as np
from scipy import sparse

from ..common.top import largest_columns
from ..nn.layers import unit_rows
from .corpus import group_sums

NEIGHBOURS = 15
FEW_POINTS = 200  # so few are smoothed three times, or `auto` would split a theme by its wording
K_MEANS_STEPS = 15  # the leaves are merged afterwards, so they need not be exact
SEEDING_POINTS = 3000  # k-means starts from points chosen among so many
BLOCK = 256  # so many points' cosines with all the others are in memory at once
LEAVES = 120  # enough for a theme of one document in a hundred to get its own
SIZE_POWER = 0.15  # at 1, as in Ward's method, small themes are merged and large ones stay split
SMALLEST_TOPIC = 5  # documents
NEAR_COPY = 0.85  # the cosine above which `auto` takes two topics for one


class Leaves(NamedTuple):
    """Small clusters of documents."""

    sums: np.ndarray  # (L, H) of their documents' smoothed points
    sizes: np.ndarray  # (L,) the points in those sums
    n_documents: np.ndarray  # (L,) the documents that count towards SMALLEST_TOPIC

    def take(self, rows: np.ndarray) -> "Leaves":
        """The leaves of these `rows`."""
        return Leaves(*(field[rows] for field in self))


def smoothed(points: np.ndarray) -> np.ndarray:
    """(B, H) each unit vector replaced by the mean direction of its nearest ones.

    Each is weighted by its squared cosine, so that a small theme is not drawn into a large one.
    """
    count, blocks = min(NEIGHBOURS, len(points)), np.array_split(points, len(points) // BLOCK + 1)
    nearest = (largest_columns(block @ points.T, count) for block in blocks)
    columns, cosines = (np.vstack(parts).ravel() for parts in zip(*nearest, strict=True))
    entries = (cosines.clip(0) ** 2, columns, np.arange(0, columns.size + 1, count))
    graph = sparse.csr_array(entries, shape=(len(points), len(points)))
    for _ in range(3 if len(points) <= FEW_POINTS else 1):
        points = unit_rows(graph @ points)
    return points


def find_leaves(points: np.ndarray, seed: int, at_least: int = 0, smooths: bool = True) -> Leaves:
    """Small clusters of `points` (B, H). They are split further to give `at_least` so many."""
    smooth = smoothed(points) if smooths else points
    leaf_of = _k_means(smooth, LEAVES, seed)
    sizes = np.bincount(leaf_of)
    if len(sizes) < at_least:
        pieces = np.ones(len(sizes), int)
        for _ in range(min(at_least, len(points)) - len(sizes)):
            pieces[np.argmax(sizes / pieces)] += 1
        # Smoothing can make the points of a leaf all alike, so the original points are split.
        smooth, whole_leaf_of = points, leaf_of.copy()
        for leaf, first in enumerate(np.cumsum(pieces) - pieces):
            members = whole_leaf_of == leaf
            leaf_of[members] = first + _k_means(points[members], pieces[leaf], seed)
        _, leaf_of, sizes = np.unique(leaf_of, return_inverse=True, return_counts=True)
    return Leaves(group_sums(smooth, leaf_of, len(sizes)), sizes, sizes)


def _k_means(points: np.ndarray, n_clusters: int, seed: int) -> np.ndarray:
    """(B,) each point's cluster, from 0 with no gaps."""
    from sklearn.cluster import KMeans, kmeans_plusplus
    from sklearn.exceptions import ConvergenceWarning

    if n_clusters >= len(points):
        return np.arange(len(points))
    sample = points[: max(SEEDING_POINTS, n_clusters)]
    start = kmeans_plusplus(sample, n_clusters, random_state=seed)[0]
    clusters = KMeans(n_clusters, init=start, n_init=1, max_iter=K_MEANS_STEPS)
    with warnings.catch_warnings():
        # It warns if there are too few different points.
        warnings.simplefilter("ignore", ConvergenceWarning)
        return np.unique(clusters.fit_predict(points), return_inverse=True)[1]


def merged(leaves: Leaves, n_groups: int, auto: bool = False) -> np.ndarray:
    """(L,) each leaf's group, from 0, after merging pairs of groups until `n_groups` are left.

    The most similar pair merges next, with a slight preference for small ones, but groups that are
    too small to be a topic go first. `auto` merges on while a group is too small or a near copy.
    """
    groups = np.arange(len(leaves.sizes))
    for count in range(len(groups), 1, -1):
        centres = unit_rows(group_sums(leaves.sums, groups, count))
        cosines, sizes = centres @ centres.T, np.bincount(groups, leaves.sizes)
        costs = (1 - cosines) * (np.outer(sizes, sizes) / np.add.outer(sizes, sizes)) ** SIZE_POWER
        np.fill_diagonal(costs, np.inf)
        is_small = np.bincount(groups, leaves.n_documents) < SMALLEST_TOPIC
        if is_small.any():
            costs[~is_small] = np.inf
        kept, gone = sorted(np.unravel_index(costs.argmin(), costs.shape))
        is_flawed = is_small.any() or cosines[kept, gone] >= NEAR_COPY
        if count <= n_groups and not (auto and is_flawed):
            break
        groups = np.where(groups == gone, kept, groups - (groups > gone))
    return groups


def shrunk(sums: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """(L, H) the direction of each leaf's sum, moved halfway to that of its group.

    A leaf has few documents, so its own direction is noisy.
    """
    return unit_rows(unit_rows(sums) + unit_rows(group_sums(sums, groups, len(groups)))[groups])
