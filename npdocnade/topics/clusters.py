"""Topics that a person can read: clusters of document vectors, named by their words.

T topics, K words, H entries in a vector, B documents. The paper's own topics, the top words of
each hidden unit, are `unit_words`.
"""

import warnings

import numpy as np
from scipy import sparse

from ..core.nn.layers import unit_rows
from .coherence import npmi, pair_npmi, presence
from .topics import Topics

HEADLINE_WORDS = 10  # these are chosen to go together, and give a topic its coherence
CANDIDATES = 30
TRUSTED_MEETINGS = 3
SHARED_WORD = 0.3  # the discount for each topic that a word marks better
STANDING = 0.15  # the NPMI that a word may give up to have e times the merit
STORED_WORDS = 100
RESTARTS, TOPICS_PER_SPARE = 3, 10
TEMPERATURE = 0.1  # of the softmax that turns cosines into weights
SMOOTHING = 0.01


def find_centroids(centred: np.ndarray, n_topics: int, seed: int) -> np.ndarray:
    """(T, H) by k-means on the directions of the vectors (B, H). T is at most B.

    k-means cuts a large theme into near copies. So it looks for a few clusters too many, and the
    most alike are merged.
    """
    from sklearn.cluster import AgglomerativeClustering, KMeans
    from sklearn.exceptions import ConvergenceWarning

    n_clusters = min(n_topics + n_topics // TOPICS_PER_SPARE, len(centred))
    clusters = KMeans(n_clusters, n_init=RESTARTS, tol=1e-3, random_state=seed)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)  # of too few different documents
        found, sizes = np.unique(clusters.fit_predict(unit_rows(centred)), return_counts=True)
    sums = clusters.cluster_centers_[found] * sizes[:, None]
    if len(sums) > n_topics:
        distances = 1 - unit_rows(sums) @ unit_rows(sums).T
        merger = AgglomerativeClustering(n_topics, metric="precomputed", linkage="average")
        sums = (merger.fit_predict(distances) == np.arange(n_topics)[:, None]) @ sums
    return unit_rows(sums).astype(np.float32)


def describe(
    centroids: np.ndarray,
    topic_of: np.ndarray,
    counts: sparse.csr_array,
    vocabulary: tuple[str, ...],
) -> Topics:
    """Order and name the clusters, given each document's topic (B,) and word counts (B, K)."""
    sizes = np.bincount(topic_of, minlength=len(centroids))
    order = np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes)]
    entries = (np.ones(len(topic_of), np.float32), (topic_of, np.arange(len(topic_of))))
    members = sparse.csr_array(entries, shape=(len(centroids), len(topic_of)))[order]
    holds = presence(counts)
    inside = (members @ holds).toarray()  # (T, K) a topic's documents that hold each word

    # A word marks a topic when it is common there, and commoner than in the corpus.
    share = inside / inside.sum(axis=1, keepdims=True)
    overall = (inside.sum(axis=0) + SMOOTHING) / inside.sum()
    merit = share * np.log((share + 1e-12) / overall) if len(order) > 1 else share
    # Neighbouring topics would all show the same few words. A word counts most where it marks best.
    merit *= SHARED_WORD ** np.argsort(np.argsort(-merit, axis=0, kind="stable"), axis=0).clip(0, 9)

    ranked = np.full((len(order), min(STORED_WORDS, counts.shape[1])), -1)
    coherence = np.zeros(len(order))
    for topic, row in enumerate(ranked):
        words = np.argsort(-merit[topic], kind="stable")
        words = words[inside[topic, words] > 0][: len(row)]
        headline = _coherent_few(words[:CANDIDATES], merit[topic], holds)
        row[: len(words)] = [*headline, *words[~np.isin(words, headline)]]
        coherence[topic] = npmi(holds, headline)
    return Topics.from_format_1(
        vocabulary,
        centroids[order],
        word_counts=(members @ counts).toarray(),
        ranked=ranked,
        sizes=sizes[order],
        coherence=coherence,
    )


def _coherent_few(words: np.ndarray, merit: np.ndarray, holds: sparse.csc_array) -> np.ndarray:
    """Drop the word that fits the others worst, and is least of a mark, until few are left."""
    # A pair that met only once or twice may never meet again, and then its NPMI is -1.
    meetings = (holds[:, words].T @ holds[:, words]).toarray()
    trust = 1 - np.exp(-meetings / TRUSTED_MEETINGS)
    fit = trust * pair_npmi(holds, words) - (1 - trust)
    np.fill_diagonal(fit, 0)
    standing = np.log(np.maximum(merit[words], 1e-12))
    kept = np.arange(len(words))
    while len(kept) > HEADLINE_WORDS:
        value = fit[np.ix_(kept, kept)].mean(axis=1) + STANDING * standing[kept]
        kept = np.delete(kept, value.argmin())
    return words[kept]


def unit_words(matrix: np.ndarray, count: int) -> np.ndarray:
    """(H, count) each hidden unit's words of largest weight in W or U (K, H)."""
    return np.argsort(-matrix, axis=0, kind="stable")[:count].T
