"""Which topic a document is in, and how well it fits there. B documents, T topics, L leaves."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from .topics import DROPPED

TEMPERATURE = 0.1  # of the softmax that turns cosines into weights


class Assignment(NamedTuple):
    row: np.ndarray  # (B,) the nearest topic's row in `Topics`; -1 with no known word
    cosine: np.ndarray  # (B,) with that topic's nearest leaf
    weights: np.ndarray  # (B, T) they sum to 1, or to 0 with no known word
    fit: np.ndarray  # (B,) 1 for a document that fits as well as a typical one, or better
    other: np.ndarray  # (B,) it fits badly, has no known word, or is in a dropped topic
    dropped: np.ndarray  # (B,)

    @property
    def counted(self) -> np.ndarray:
        """(B,) the row that each document is counted in; -1 for Other."""
        return np.where(self.other, -1, self.row)

    @classmethod
    def joined(cls, blocks: Iterable[Assignment]) -> Assignment:
        """One assignment for the documents of all `blocks`."""
        return cls(*map(np.concatenate, zip(*blocks, strict=True)))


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
    nearest = np.maximum.reduceat(points @ leaves[by_topic].T, starts, axis=1)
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
        dropped=dropped,
    )
