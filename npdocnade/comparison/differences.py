"""Which differences are too large to be chance, and which of them another column explains.

The letters are those of sums.py: T topics or themes, G groups or periods, S strata, and weights w.
"""

from typing import NamedTuple

import numpy as np
from scipy import special, stats

from .sums import Sums, ratio, squared_gaps

FALSE_DISCOVERIES = 0.05  # the share of the differences called clear that may be chance
RESTATING_SHARE = 0.85  # a column that determines this much of another's variance restates it
CLEAR_ERRORS = 2  # a change of this many standard errors is not chance


class Link(NamedTuple):
    """How a topic goes with a column within the strata, as in Cochran-Mantel-Haenszel tests."""

    product: np.ndarray  # the weighted sum of the products of their deviations
    variance: np.ndarray  # of `product`, if they were independent
    topic: np.ndarray  # the weighted sum of the squared deviations of being in the topic
    column: np.ndarray  # the same for the column

    @property
    def scores(self) -> np.ndarray:
        """z-scores."""
        return ratio(self.product, np.sqrt(self.variance))


def group_link(sums: Sums) -> Link:
    """(T, G) between being in each topic and being in each group."""
    (_, w, _), (_, W, W2) = sums.of_topics, sums.of_all
    share, total, total2 = ratio(W[:, :-1], W[:, -1:]), W[:, -1:], W2[:, -1:]
    squares = squared_gaps(W[:, :-1], total, share), squared_gaps(W2[:, :-1], total2, share)
    return _link(sums, w[..., :-1] - share * w[..., -1:], *squares)


def trend_link(sums: Sums, times: np.ndarray) -> Link:
    """(T, 1) between being in each topic and the periods' `times` (G,): Cochran-Armitage."""
    (_, w, _), (_, W, W2) = sums.of_topics[..., :-1], sums.of_all[..., :-1]
    gaps = (times - ratio(W @ times, W.sum(axis=1))[:, None]).round(9)
    return _link(sums, *(x.sum(-1, keepdims=True) for x in (w * gaps, W * gaps**2, W2 * gaps**2)))


def mean_link(sums: Sums) -> Link:
    """(T, 1) between being in each topic and the number y."""
    _, w, w2, wy, wyy, w2y, w2yy = sums.table[..., -1:]
    mean = ratio(wy[-1], w[-1])
    squares = wyy[-1] - mean * wy[-1], w2yy[-1] - 2 * mean * w2y[-1] + mean**2 * w2[-1]
    varies = squares[0] > 1e-12 * wyy[-1]  # and is not one value with its rounding errors
    return _link(sums, (wy - mean * w)[:-1], squares[0] * varies, squares[1] * varies)


def _link(sums: Sums, product: np.ndarray, squares: np.ndarray, squares2: np.ndarray) -> Link:
    """Add up the strata. The column's squared deviations are weighted by w, and then by w²."""
    (_, w, w2), (N, W, W2) = sums.of_topics[..., -1:], sums.of_all[..., -1:]
    share = ratio(w, W)
    variance = ratio(squared_gaps(w2, W2, share) * squares2 * N, W2 * (N - 1))
    terms = np.broadcast_arrays(product, variance, squared_gaps(w, W, share), squares)
    return Link(*(term.sum(axis=1) for term in terms))


def trend_scores(sums: Sums) -> np.ndarray:
    """(T,) z-scores of a steady rise in each topic's share from period to period.

    Each is the weaker of two tests, or 0 if they disagree. Scoring a period by its position lets a
    few early documents decide; scoring it by its documents' mean rank lets the fullest periods
    decide. Its date would not do, since one stray document from 1970 would outweigh the rest.
    """
    ranks = mean_ranks(sums)
    scores = [trend_link(sums, times).scores[:, 0] for times in (np.arange(len(ranks)), ranks)]
    return np.median([*scores, np.zeros_like(scores[0])], axis=0)


def mean_ranks(sums: Sums) -> np.ndarray:
    """(G,) the mean rank of each period's documents, from 0 to 1."""
    sizes = sums.counts[-1, :-1]
    return (sizes.cumsum() - sizes / 2) / sizes.sum()


def exact_p_values(counts: np.ndarray) -> np.ndarray:
    """(T, G) Fisher's exact test of `Sums.counts`, as twice the smaller tail."""
    chance = stats.hypergeom(counts[-1, -1], counts[:-1, -1:], counts[-1, :-1])
    middle, above = chance.pmf(counts[:-1, :-1]), chance.sf(counts[:-1, :-1])
    return np.clip(2 * np.minimum(above + middle, 1 - above), 0, 1)


def skewed_p_values(sums: Sums) -> np.ndarray:
    """(T, G) the same test with weights or strata, which have no exact one.

    A topic's weight in a group is taken as a multiple of a Poisson count, with the mean and the
    variance that chance gives it. A z-test would call two documents of a rare topic a difference.
    """
    _, w, _ = sums.of_topics[..., :-1]
    link, found = group_link(sums), w.sum(axis=1)
    scale = ratio(found - link.product, link.variance)
    count, mean = scale * found, scale * (found - link.product)
    tail = np.where(count > mean, special.gammainc(count, mean), special.gammaincc(count + 1, mean))
    return np.where(mean > 0, np.minimum(2 * tail, 1), 1)


def normal_p_values(scores: np.ndarray) -> np.ndarray:
    """The two-sided p-values of z-scores."""
    return 2 * stats.norm.sf(np.abs(scores))


def are_clear(sums: Sums, p_values: np.ndarray) -> np.ndarray:
    """Which differences are significant after the Benjamini-Hochberg correction.

    A topic with no documents is no test, so it does not make the correction stricter.
    """
    clear, tested = np.zeros(p_values.shape, bool), sums.counts[:-1, -1] > 0
    adjusted = stats.false_discovery_control(p_values[tested].ravel())
    clear[tested] = np.reshape(adjusted < FALSE_DISCOVERIES, p_values[tested].shape)
    return clear


def restates(sums: Sums) -> bool:
    """Whether the groups or the topics all but determine the stratum, as a date does its year."""
    counts = sums.table[0]
    return max(_tau(counts[-1, :, :-1].T), _tau(counts[:-1, :, -1])) > RESTATING_SHARE


def _tau(counts: np.ndarray) -> float:
    """Goodman and Kruskal's tau: the share of the column's variance that the row determines."""
    shares = counts / counts.sum()
    chance = (shares.sum(axis=0) ** 2).sum()
    hits = ratio(shares**2, shares.sum(axis=1, keepdims=True)).sum()
    return float((hits - chance) / (1 - chance)) if chance < 1 - 1e-12 else 1.0


def explained(plain: Link, within: Link, kind: str) -> np.ndarray:
    """Which of the `plain` links are mostly gone `within` the strata of another column."""
    # The shares of the topic's and of the column's variance that the strata account for.
    of_topic = ratio(plain.topic - within.topic, plain.topic)
    of_column = ratio(plain.column - within.column, plain.column)
    # The slope is of the number on the topic, or of the topic on the group or the time.
    x, of_x = ("topic", of_topic) if kind == "number" else ("column", of_column)
    before, after = (ratio(link.product, getattr(link, x)) for link in (plain, within))
    share_left = ratio(after * before, before**2)
    is_gone = (share_left < 0.5) | ((share_left < 0.75) & (np.abs(within.scores) < CLEAR_ERRORS))
    # The standard error of the change in a slope (Clogg, Petkova and Haritou, 1995).
    error = ratio(np.sqrt(within.variance * of_x.clip(0)), getattr(within, x))
    # A common cause correlates with the column and with the topic more than those two do with each
    # other. A consequence of either, such as the low rating that a complaint gets, does not.
    own = ratio(plain.product**2, plain.topic * plain.column)
    strongest = own if kind == "number" else own.max(axis=0)  # as one share rises, others fall
    is_cause = (RESTATING_SHARE * of_column > strongest) & ((of_topic > own) | (kind == "date"))
    return (
        is_gone
        & (np.abs(before - after) > CLEAR_ERRORS * error)
        & is_cause
        & (np.maximum(of_topic.max(axis=0), of_column) < RESTATING_SHARE)
    )
