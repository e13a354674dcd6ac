"""Which topic a document is in, and how well it fits there. B documents, T topics, L leaves."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np

from ..comparison import NO_ANSWER, OTHER
from .topics import DROPPED, Topics

TEMPERATURE = 0.1  # of the softmax that turns cosines into weights
OTHER_QUANTILE = 0.05  # at most this share of the held-out documents is Other
SUFFICIENT_FIT = 0.6  # of the typical fit; in a uniform corpus even the worst documents belong


class Assignment(NamedTuple):
    row: np.ndarray  # (B,) the nearest topic's row in `Topics`; -1 with no known word
    cosine: np.ndarray  # (B,) with that topic's nearest leaf
    weights: np.ndarray  # (B, T) they sum to 1, or to 0 with no known word
    fit: np.ndarray  # (B,) 1 for a document that fits as well as a typical one, or better
    other: np.ndarray  # (B,) it fits badly, has no known word, or is in a dropped topic
    leaf: np.ndarray  # (B,) the nearest leaf, even a dropped one; -1 with no known word
    no_answer: np.ndarray  # (B,) the text says nothing; it has `other` set, but is counted apart

    @property
    def counted(self) -> np.ndarray:
        """(B,) the row that each document is counted in; -1 for Other and No answer."""
        return np.where(self.other, -1, self.row)

    def columns(self, topics: Topics) -> dict[str, list[Any]]:
        """What users see of it, as plain Python values."""
        numbers, names = [*topics.numbers.tolist(), None], [*topics.names, NO_ANSWER, OTHER]
        return {
            "topic": [numbers[row] for row in self.row.tolist()],
            "name": [names[row] for row in (self.counted - self.no_answer).tolist()],
            "weight": [weight or None for weight in self.weights.max(axis=1).tolist()],
            "fit": self.fit.tolist(),
            "other": self.other.tolist(),
        }

    @classmethod
    def joined(cls, blocks: Iterable["Assignment"]) -> "Assignment":
        """One assignment for the documents of all `blocks`."""
        return cls(*map(np.concatenate, zip(*blocks, strict=True)))


def scale_of(raw_fits: np.ndarray) -> np.ndarray:
    """(2,) the median of held-out documents' `raw_fits`, and the least that is not Other."""
    low, typical = np.quantile(raw_fits, [OTHER_QUANTILE, 0.5]).clip(1e-6)
    return np.array([typical, min(low, SUFFICIENT_FIT * typical)])


def assign(
    points: np.ndarray,
    known_share: np.ndarray,
    leaves: np.ndarray,
    leaf_topics: np.ndarray,
    fit_scale: np.ndarray,
) -> Assignment:
    """Give each unit vector of `points` (B, H) the topic of its nearest leaf.

    `known_share` (B,) is the share of each document's words that the model knows.
    """
    by_topic = np.argsort(leaf_topics, kind="stable")
    groups, starts = np.unique(leaf_topics[by_topic], return_index=True)
    with_leaves = points @ leaves[by_topic].T
    nearest = np.maximum.reduceat(with_leaves, starts, axis=1)
    cosines = nearest[:, groups != DROPPED].astype(np.float64)
    best, filled = cosines.max(axis=1), known_share > 0
    weights = np.exp((cosines - best[:, None]) / TEMPERATURE)
    weights *= filled[:, None] / weights.sum(axis=1, keepdims=True)
    # The vector ignores unknown words, so one familiar word could make any text look typical.
    raw_fit, (typical, least) = np.maximum(best, 0) * known_share, fit_scale
    dropped = filled & (nearest.max(axis=1) > best)
    return Assignment(
        row=np.where(filled, cosines.argmax(axis=1), -1),
        cosine=best,
        weights=weights,
        fit=np.minimum(raw_fit / typical, 1),
        other=~filled | dropped | (raw_fit < least),
        leaf=np.where(filled, by_topic[with_leaves.argmax(axis=1)], -1),
        no_answer=np.zeros(len(points), bool),
    )
