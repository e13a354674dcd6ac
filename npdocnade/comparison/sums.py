"""Shares and means with their intervals, from sums that can be added up a block at a time.

T topics or themes (the rest counts as one), G groups or periods of the column that is compared by,
S strata: the values of a column whose mix is held fixed. Without such a column, S is 1.
n, w and w2 are a topic's number of documents, and the sums of their weights and squared weights.
N, W and W2 are the same for all the documents.
"""

from typing import NamedTuple, Self

import numpy as np
from scipy import sparse, special

TAIL = 0.025  # on each side of a 95% interval
PRIOR_DOCUMENTS = 4  # from its stratum, added to a cell so that a small one has a variance


class Figures(NamedTuple):
    """Estimates, the ends of their 95% intervals, and what they are in all the documents."""

    value: np.ndarray
    low: np.ndarray
    high: np.ndarray
    overall: np.ndarray


class Sums:
    """Sums over the documents of 1, w and w², and for a number y of wy, wy², w²y and w²y².

    `table` stacks them, and each is (T + 1, S, G + 1). The last topic and the last group are the
    totals: they hold every document once, since a document may be in several of either.
    """

    def __init__(self, n_topics: int, n_strata: int, n_groups: int, with_y: bool = False) -> None:
        self.table = np.zeros((7 if with_y else 3, n_topics + 1, n_strata, n_groups + 1))

    def add(
        self,
        marks: sparse.csr_array,
        weights: np.ndarray,
        strata: np.ndarray,
        cells: np.ndarray,
        y: np.ndarray | None = None,
    ) -> None:
        """Add B documents: `marks` is (B, T), and `cells` (2, any) pairs documents with groups."""
        n_strata, width = self.table.shape[2:]
        everyone = np.unique(cells[0])
        rows, groups = np.hstack([cells, [everyone, np.full(len(everyone), width - 1)]])
        places, shape = (rows, strata[rows] * width + groups), (len(weights), n_strata * width)
        topics = sparse.hstack([marks, np.ones((len(weights), 1))], "csr", float).T
        terms = [np.ones(len(weights)), weights, weights**2]
        if y is not None:
            terms += [weights * y, weights * y**2, weights**2 * y, (weights * y) ** 2]
        for table, term in zip(self.table, terms, strict=True):
            sums = (topics @ sparse.csr_array((term[rows], places), shape)).tocoo()
            table[sums.row, *np.divmod(sums.col, width)] += sums.data

    @property
    def of_topics(self) -> np.ndarray:
        """(3, T, S, G + 1) n, w and w2."""
        return self.table[:3, :-1]

    @property
    def of_all(self) -> np.ndarray:
        """(3, S, G + 1) N, W and W2."""
        return self.table[:3, -1]

    @property
    def counts(self) -> np.ndarray:
        """(T + 1, G + 1) the numbers of documents, in all the strata together."""
        return self.table[0].sum(axis=1).astype(int)

    def pooled(self, starts: list[int]) -> Self:
        """With each run of groups from one of `starts` to the next joined into one."""
        joined = type(self)(0, 0, 0)
        joined.table = np.add.reduceat(self.table, [*starts, self.table.shape[3] - 1], axis=3)
        return joined

    def shares(self) -> Figures:
        """(T, G + 1) each topic's share of each group, at the overall mix of the strata.

        The interval is that of a simple random sample of the size that would have the same
        variance (Korn and Graubard, 1998). With no weights or strata, that is the count.
        """
        (n, w, w2), (N, W, W2) = self.of_topics, self.of_all
        share = ratio(w, W)
        base, mix = share[..., -1:], _mix(W[:, -1:], W > 0, axis=0)
        overall = ratio(w[..., -1:].sum(axis=1), W[:, -1].sum())
        value = (mix * share).sum(axis=1) + (overall - (mix * base).sum(axis=1)).round(12)
        value = value.clip(0, 1)
        # Each cell's effective size; Kish's where the share is 0 or 1 and so shows no variance.
        spread = squared_gaps(w2, W2, share)
        varies = (n > 0) & (n < N) & (spread > 0)
        size = np.where(varies, ratio(w * (W - w), spread), ratio(W**2, W2))
        shrunk = (size * share + PRIOR_DOCUMENTS * base) / (size + PRIOR_DOCUMENTS)
        shrunk = shrunk.clip(1e-9, 1 - 1e-9)
        centre = (mix * shrunk).sum(axis=1)
        size = ratio(centre * (1 - centre), ratio(mix**2 * shrunk * (1 - shrunk), size).sum(axis=1))
        return Figures(value, *share_interval(value, size), overall)

    def means(self) -> Figures:
        """(T,) each topic's mean of y at the overall mix of the strata, with a t interval."""
        n, w, w2, wy, wyy, w2y, w2yy = self.table[..., -1]
        mean = ratio(wy, w)
        mix, overall = _mix(w[-1], w > 0, axis=1), wy[-1].sum() / w[-1].sum()
        value = overall + (mix * (mean - mean[-1])).sum(axis=1)
        squares = np.maximum(w2yy - 2 * mean * w2y + mean**2 * w2, 0)
        # A cell's mean uses up one document. With strata many cells are tiny, so the stratum's
        # variance stands in for that document's, in place of the cell's own.
        stratum = np.maximum(ratio(wyy, w) - mean**2, 0)[-1]
        squares += ratio(w2 * stratum, n) if n.shape[1] > 1 else ratio(squares, n - 1)
        margin = t_margin(ratio(mix**2 * squares, w**2).sum(axis=1), n.sum(axis=1))
        return Figures(value[:-1], (value - margin)[:-1], (value + margin)[:-1], overall)


def share_interval(share: np.ndarray, size: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Clopper and Pearson's at an effective `size`. Wilson's starts too high for a rare theme."""
    inside, outside = share * size, (1 - share) * size
    low = np.where(inside > 0, special.betaincinv(inside, outside + 1, TAIL), 0.0)
    return low, np.where(outside > 0, special.betaincinv(inside + 1, outside, 1 - TAIL), 1.0)


def t_margin(variance: np.ndarray, count: np.ndarray) -> np.ndarray:
    """Half the width of a 95% interval from `count` documents. It is NaN for fewer than two."""
    return special.stdtrit(np.where(count > 1, count - 1, np.nan), 1 - TAIL) * np.sqrt(variance)


def squared_gaps(inside: np.ndarray, total: np.ndarray, share: np.ndarray) -> np.ndarray:
    """The weighted sum of (x - share)², where x is 1 for the weight `inside` and otherwise 0."""
    return inside * (1 - share) ** 2 + (total - inside) * share**2


def ratio(top: np.ndarray, bottom: np.ndarray) -> np.ndarray:
    """`top / bottom`, or 0 where `bottom` is not positive."""
    return np.divide(top, bottom, out=np.zeros(np.broadcast(top, bottom).shape), where=bottom > 0)


def _mix(sizes: np.ndarray, present: np.ndarray, axis: int) -> np.ndarray:
    """The strata's shares of those that are `present`.

    An estimate is the overall figure plus its gaps from the strata's figures, averaged by this mix.
    That is direct standardization, and a stratum with no documents is taken to have the mean gap.
    """
    return ratio(sizes * present, (sizes * present).sum(axis=axis, keepdims=True))
