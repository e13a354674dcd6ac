"""Ranking documents by BM25, by the cosine with the query's vector, or by both."""

import logging
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from ...nn.layers import unit_rows
from ..top import best_rows
from .query import Query
from .words import Postings, Term, WordIndex, bm25, idf

log = logging.getLogger(__name__)


class Weights(NamedTuple):
    """The hybrid score is BM25 over its maximum, plus these shares of three cosines."""

    query: float  # with the query's vector, which a few words make noisy
    feedback: float  # with the vectors of the first hits, which are whole documents
    words: float  # with the TF-IDF vectors of the first hits
    words_first: bool  # whether the documents with a word of the query come before all others


NETWORK = Weights(0.25, 0.5, 0.25, words_first=True)
WITH_ENCODER = Weights(2.0, 2.0, 0.0, words_first=False)
FEEDBACK_HITS = 5  # hits below this rank are mostly irrelevant
CANDIDATES = 1000  # only these get the feedback, so that it needs no second pass over the corpus

RARE_DOCUMENTS = 5  # a word is rare if at most this many documents hold it,
RARE_SHARE = 0.001  # or at most this share of a large corpus,
SMALL_CORPUS_SHARE = 0.1  # but not if that is more than this share of a small one
# A rare word ranks first only if it has this share of the query's IDF. In a long question it is
# more often an accident of wording, such as "obeyed", than the subject.
MIN_IDF_SHARE = 0.2

Hits = list[dict[str, Any]]  # each document's index and score, best first


class Matches:
    """Where the terms of `query` occur in a corpus, given the `indexes` of its blocks in order."""

    def __init__(self, query: Query, indexes: Iterable[WordIndex]) -> None:
        self.query, self.lengths = query, np.zeros(0, np.int32)  # each document's length in words
        parts = {term: [(self.lengths, self.lengths)] for term in query.terms}
        for index in indexes:
            for term, found in parts.items():
                rows, counts = index.postings(term)
                found.append((rows + len(self.lengths), counts))
            self.lengths = np.concatenate([self.lengths, index.lengths])
        self.postings = {term: Postings(*np.hstack(found)) for term, found in parts.items()}

    def frequency(self, term: Term) -> int:
        """The number of documents that hold `term`."""
        return len(self.postings[term].rows)

    def idf(self, term: Term) -> float:
        """The inverse document frequency of `term`, or 0 if no document holds it."""
        return idf(self.frequency(term), len(self.lengths)) if self.frequency(term) else 0.0

    def count_terms(self, terms: list[Term]) -> np.ndarray:
        """(documents,) the number of `terms` that each document contains."""
        counts = np.zeros(len(self.lengths), np.int32)
        for term in terms:
            counts[self.postings[term].rows] += 1
        return counts

    def rare(self) -> list[Term]:
        """The rare terms. The more of them a document holds, the earlier it comes."""
        query, n = self.query, len(self.lengths)
        max_documents = max(1, min(RARE_DOCUMENTS, SMALL_CORPUS_SHARE * n), RARE_SHARE * n)
        min_idf = MIN_IDF_SHARE * sum(map(self.idf, query.words))
        words = [term for term in query.words if query.is_short and term not in query.negated]
        important = [term for term in words + query.names if self.idf(term) >= min_idf]
        held_by_few = (x for x in important + query.codes if self.frequency(x) <= max_documents)
        return [*held_by_few, *query.whole]

    def not_excluded(self) -> np.ndarray:
        """(documents,) true for those that hold no excluded term."""
        return self.count_terms(self.query.excluded) == 0

    def allowed(self) -> np.ndarray:
        """(documents,) the same for those that hold every phrase, or for all if none does."""
        holds = self.count_terms(self.query.phrases) == len(self.query.phrases)
        if holds.any() or not self.query.phrases:
            return holds & self.not_excluded()
        quoted = " and ".join(f'"{" ".join(phrase.words)}"' for phrase in self.query.phrases)
        log.warning(f"no document holds {quoted}, so the quotation marks are ignored")
        return self.not_excluded()

    def passage_weights(self) -> dict[Term, float]:
        """Term weights for choosing a passage. A phrase or a rare word outweighs all the others."""
        weights = {term: weight * self.idf(term) for term, weight in self.query.weights.items()}
        return weights | dict.fromkeys(self.query.phrases + self.rare(), sum(weights.values()) + 1)

    def bm25(self) -> np.ndarray:
        """(documents,) the BM25 scores, divided by their maximum."""
        weighted = ((weight, self.postings[term]) for term, weight in self.query.weights.items())
        scores = bm25(weighted, self.lengths)
        return scores / (scores.max(initial=0) or 1)


def by_vector(cosines: np.ndarray | None, top: int) -> Hits:
    """The `top` documents by their `cosines`: NaN for those left out, or None for all."""
    if cosines is None:
        return []
    return [{"index": int(row), "score": float(cosines[row])} for row in best_rows(cosines, top)]


def by_words(matches: Matches, top: int) -> Hits:
    """The `top` documents by BM25."""
    scores = matches.bm25()
    eligible = matches.allowed() & (scores > 0)
    scores += matches.count_terms(matches.rare())
    return _relative(np.arange(len(scores)), np.where(eligible, scores, np.nan), top)


def by_both(
    matches: Matches,
    cosines: np.ndarray | None,
    unit_vectors: Callable[[np.ndarray], np.ndarray],
    word_counts: Callable[[np.ndarray], sparse.csr_array],
    top: int,
    weights: Weights = NETWORK,
) -> Hits:
    """The `top` documents by BM25 and vectors. `cosines` is None if the query has no vector.

    They come in groups: those with rare words of the query, those with any of its words, and
    the rest. `unit_vectors` and `word_counts` describe the rows that they are asked for.
    """
    scores = matches.bm25()
    eligible = scores > 0
    # The offsets between the groups are larger than any difference that the cosines can make.
    max_shift = weights.query + weights.feedback + weights.words
    scores += max_shift + 2 * max_shift * weights.words_first * eligible
    scores += (1 + 2 * max_shift) * matches.count_terms(matches.rare())
    if cosines is not None:
        eligible |= ~np.isnan(cosines)
        scores += weights.query * np.nan_to_num(cosines)
    scores[~(eligible & matches.allowed())] = np.nan

    rows = best_rows(scores, max(top, CANDIDATES))
    if not len(rows):
        return []
    by_rank = 1 / np.arange(1, min(len(rows), FEEDBACK_HITS) + 1)
    vectors = unit_vectors(rows)
    feedback = weights.feedback * np.vecdot(vectors, unit_rows(by_rank @ vectors[:FEEDBACK_HITS]))
    if weights.words:
        words = _tf_idf(word_counts(rows))
        feedback += weights.words * (words @ unit_rows(by_rank @ words[:FEEDBACK_HITS]))
    return _relative(rows, scores[rows] + feedback, top)


def _tf_idf(counts: sparse.csr_array) -> sparse.csr_array:
    """Unit rows. scikit-learn would do this too, but takes a second to import."""
    frequencies = np.bincount(counts.indices, minlength=counts.shape[1])
    rarity = 1 + np.log((counts.shape[0] + 1) / (frequencies + 1))
    counts.data = (1 + np.log(counts.data)) * rarity[counts.indices]
    counts.data /= np.repeat(np.sqrt((counts * counts).sum(axis=1)), np.diff(counts.indptr))
    return counts


def _relative(rows: np.ndarray, scores: np.ndarray, top: int) -> Hits:
    """The `top` of `rows`, with their `scores` as shares of the best."""
    best = best_rows(scores, top)
    return [{"index": int(rows[at]), "score": float(scores[at] / scores[best[0]])} for at in best]
