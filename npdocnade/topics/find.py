"""Find a corpus's topics. B documents, T topics, L leaves."""

import logging
import warnings
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from ..common.training.runs import MAX_HELD_OUT, content_order
from ..comparison.summary import repeated_texts
from ..nn.layers import unit_rows
from ..text.ragged import Ragged
from .assign import Assignment, scale_of
from .clusters import LEAVES, SMALLEST_TOPIC, Leaves, find_leaves, merged, shrunk
from .corpus import Corpus, group_sums
from .describe import describe
from .topics import DROPPED, Topics

log = logging.getLogger(__name__)

CLUSTERED_DOCUMENTS = 7000  # finding neighbours is quadratic; every document then gets a topic
MAX_AUTO_TOPICS = 20
LARGE_CORPUS = 1000  # documents; below that, the number of topics follows their square root
MIN_HELD_OUT = 30
RECLUSTER_BELOW = 1800  # documents; see `_fit_scale`
FEW_TEXTS = 50  # with fewer different ones, repeats count towards a topic's least size


class Clustering(NamedTuple):
    """The leaves of a corpus, before they are merged into topics. Every leaf has a document."""

    leaves: Leaves
    directions: np.ndarray  # (L, H) a document belongs to the leaf with the nearest of these
    assignment: Assignment  # to the leaves, with raw fits
    fit_scale: np.ndarray


def held_out_rows(documents: Ragged, seed: int) -> np.ndarray:
    """The documents that stand for new ones. Training with this `seed` held them out too."""
    order = content_order(documents, seed)
    return order[: np.clip(len(order) // 10, MIN_HELD_OUT, MAX_HELD_OUT)]


def find_topics(corpus: Corpus, held_out: np.ndarray, n_topics: int | None) -> Topics:
    """`n_topics` topics, the largest first; with None, as many as suit the corpus."""
    found = cluster(corpus, held_out, n_topics or 0)
    groups = merged(found.leaves, n_topics or auto_count(corpus), auto=not n_topics)
    leaf_topics = largest_first(groups, found.assignment.leaf)
    topics = topics_of(corpus, found.directions, leaf_topics, found.fit_scale, found.assignment)
    _warn_of_count(topics, n_topics)
    return topics


def auto_count(corpus: Corpus) -> int:
    """The most topics that `auto` gives this corpus."""
    return max(round(MAX_AUTO_TOPICS * min(len(corpus.distinct) / LARGE_CORPUS, 1) ** 0.5), 3)


def cluster(
    corpus: Corpus, held_out: np.ndarray, at_least: int, smooths: bool = True
) -> Clustering:
    """Find the leaves, `at_least` so many. The documents `held_out` set the scale of fits."""
    leaves, directions = _leaves(corpus, corpus.distinct[:CLUSTERED_DOCUMENTS], at_least, smooths)
    assignment = corpus.assign(directions, np.arange(len(directions)))
    used = np.unique(assignment.leaf[corpus.distinct])
    if smooths and len(used) < at_least:  # smoothing has made too many leaves alike
        return cluster(corpus, held_out, at_least, smooths=False)
    while not np.isin(assignment.leaf, [-1, *used]).all():  # rounding has parted two repeats
        leaves, directions = leaves.take(used), directions[used]
        assignment = corpus.assign(directions, np.arange(len(directions)))
        used = np.unique(assignment.leaf[corpus.distinct])
    leaf_of = np.where(assignment.leaf < 0, -1, np.searchsorted(used, assignment.leaf))
    fit_scale = _fit_scale(corpus, held_out, assignment)
    counted = corpus.distinct if len(corpus.distinct) >= FEW_TEXTS else np.flatnonzero(leaf_of >= 0)
    counted = counted[assignment.fit[counted] >= fit_scale[1]]
    n_documents = np.bincount(leaf_of[counted], minlength=len(used))
    leaves = leaves.take(used)._replace(n_documents=n_documents)
    return Clustering(leaves, directions[used], assignment._replace(leaf=leaf_of), fit_scale)


def _leaves(
    corpus: Corpus, rows: np.ndarray, at_least: int = 0, smooths: bool = True
) -> tuple[Leaves, np.ndarray]:
    """The leaves of these documents, and their directions (L, H)."""
    leaves = find_leaves(corpus.points(rows), corpus.seed, at_least, smooths)
    if (
        at_least > LEAVES // 2 or not smooths
    ):  # shrinking would leave too few leaves that have a document
        return leaves, unit_rows(leaves.sums)
    return leaves, shrunk(leaves.sums, merged(leaves, auto_count(corpus)))


def _fit_scale(corpus: Corpus, held_out: np.ndarray, assignment: Assignment) -> np.ndarray:
    """(2,) how well new documents can be expected to fit, judged by the held-out ones.

    In a small corpus each document shapes its own leaf and fits it too well, so there the leaves
    are found again without the held-out documents.
    """
    cosines = assignment.cosine[held_out]
    rest = corpus.distinct[~np.isin(corpus.distinct, held_out)]
    if MIN_HELD_OUT <= len(rest) < RECLUSTER_BELOW:
        cosines = (corpus.points(held_out) @ _leaves(corpus, rest)[1].T).max(axis=1)
    return scale_of(cosines * corpus.known_share_if_new(held_out))


def largest_first(leaf_topics: np.ndarray, leaf_of: np.ndarray) -> np.ndarray:
    """`leaf_topics` (L,), renumbered by the documents in each; `leaf_of` (B,) is -1 for none."""
    sizes = np.bincount(leaf_topics[leaf_of[leaf_of >= 0]], minlength=leaf_topics.max() + 1)
    return np.argsort(np.argsort(-sizes, kind="stable"))[leaf_topics]


def topics_of(
    corpus: Corpus,
    leaves: np.ndarray,
    leaf_topics: np.ndarray,
    fit_scale: np.ndarray,
    raw: Assignment,
    kept_names: Mapping[int, str] | None = None,
) -> Topics:
    """The topics that `leaves` make, numbered from 0. `raw` assigns `corpus` with raw fits."""
    member_of, T = np.where(raw.leaf < 0, -1, leaf_topics[raw.leaf]), int(leaf_topics.max()) + 1
    counted = np.where((member_of < 0) | (raw.fit < fit_scale[1]), T, member_of)
    is_dropped = (raw.leaf >= 0) & (member_of == DROPPED)
    texts = corpus.encoded.texts
    repeated = () if texts is None else repeated_texts(texts, np.where(counted < T, counted, -1), T)
    return Topics(
        numbers=np.arange(T),
        named_by_user=np.zeros(T, bool),
        leaves=leaves.astype(np.float32),
        leaf_topics=leaf_topics,
        counts=np.bincount(counted[~raw.no_answer], minlength=T + 1),
        no_answer=int(raw.no_answer.sum()),
        repeated=tuple(repeated),
        fit_scale=fit_scale,
        next_number=T,
        dropped_words=group_sums(corpus.counts, is_dropped.astype(int) - 1, 1)[0],
        **describe(corpus, member_of, T, kept_names),
    )


def _warn_of_count(topics: Topics, n_topics: int | None) -> None:
    """Say so if the corpus could not give `n_topics` topics of a useful size."""
    if n_topics and len(topics) < n_topics:
        log.warning(
            f"found {len(topics):,} of the {n_topics:,} topics that `n_topics` asks for, "
            "because the corpus has too few different documents"
        )
    n_small = np.count_nonzero(topics.sizes < SMALLEST_TOPIC)
    if n_topics and n_small and len(topics) > 1:
        warnings.warn(
            f"{n_small:,} of the {len(topics):,} topics {'has' if n_small == 1 else 'have'} fewer "
            f"than {SMALLEST_TOPIC} documents, which is too few to trust: ask for fewer with "
            "`n_topics`, or leave it at auto",
            stacklevel=2,
        )
