"""Where each word of a corpus occurs, and the BM25 score that follows from that."""

import itertools
from array import array
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from .spelling import plain, split, stem_keys

K1 = 1.2  # how soon repeats of a word stop adding to the score; the usual value
B = 0.75  # the strength of length normalization; the usual value
BOUNDARY = 0  # the word id around each document, so that no phrase runs on into the next


class Term(NamedTuple):
    """Words that must follow one another. Each matches in any form, unless the term is `exact`."""

    words: tuple[str, ...]
    exact: bool = False
    prefix: bool = False  # the last word stands for all that start with it


class Postings(NamedTuple):
    """The documents that hold a term, in order, and how often each does."""

    rows: np.ndarray
    counts: np.ndarray


class WordIndex:
    """The position of every word of `texts`, with the corpus laid end to end."""

    def __init__(self, texts: Iterable[str], language: str | None) -> None:
        ids: defaultdict[str, int] = defaultdict(itertools.count(BOUNDARY + 1).__next__)
        tokens, starts = array("i", [BOUNDARY]), array("q", [1])
        for text in texts:
            tokens.extend(map(ids.__getitem__, split(text)))
            tokens.append(BOUNDARY)
            starts.append(len(tokens))
        self.language = language
        self.tokens = np.frombuffer(tokens, np.int32)
        self.starts = np.frombuffer(starts, np.int64)  # (documents + 1,)
        self.lengths = np.diff(self.starts) - 1
        # Word w stands at positions[first[w]:first[w + 1]].
        self.positions = np.argsort(self.tokens).astype(np.min_scalar_type(-len(tokens)))
        self.first = np.concatenate([[0], np.cumsum(np.bincount(self.tokens))])
        self.by_spelling: dict[str, list[int]] = {}
        self.by_stem: dict[str, list[int]] = {}
        for (word, number), keys in zip(ids.items(), stem_keys(list(ids), language), strict=True):
            self.by_spelling.setdefault(plain(word), []).append(number)
            for key in keys:
                self.by_stem.setdefault(key, []).append(number)

    def postings(self, term: Term) -> Postings:
        """The documents that hold `term`."""
        rows = np.searchsorted(self.starts, self.find(term), "right") - 1
        return Postings(*(part.astype(np.int32) for part in np.unique(rows, return_counts=True)))

    def find(self, term: Term) -> np.ndarray:
        """The positions at which `term` starts, in order."""
        slots = self._word_ids(term)
        sizes = [np.sum(self.first[ids + 1] - self.first[ids]) for ids in slots]
        rarest = int(np.argmin(sizes))
        runs = [self.positions[self.first[word] : self.first[word + 1]] for word in slots[rarest]]
        found = np.concatenate([np.zeros(0, np.int64), *runs]) - rarest
        for offset, ids in enumerate(slots):
            if offset != rarest and len(found):
                found = found[np.isin(self.tokens.take(found + offset, mode="clip"), ids)]
        return np.sort(found)

    def _word_ids(self, term: Term) -> list[np.ndarray]:
        """For each word of `term`, the ids of the corpus's words that match it."""
        table = self.by_spelling if term.exact else self.by_stem
        spelt = ({plain(word)} for word in term.words)
        keys = spelt if term.exact else stem_keys(term.words, self.language)
        slots = [{number for key in some for number in table.get(key, ())} for some in keys]
        if term.prefix:
            start, spellings = plain(term.words[-1]), self.by_spelling.items()
            slots[-1] = {x for word, ids in spellings if word.startswith(start) for x in ids}
        return [np.fromiter(slot, np.int64) for slot in slots]


def idf(frequency: int, n_documents: int) -> float:
    """The inverse document frequency, in the form that is never negative."""
    return float(np.log1p((n_documents - frequency + 0.5) / (frequency + 0.5)))


def bm25(weighted: Iterable[tuple[float, Postings]], lengths: np.ndarray) -> np.ndarray:
    """(documents,) the score for terms with these weights; `lengths` (documents,) are in words."""
    scores = np.zeros(len(lengths))
    damping = K1 * (1 - B + B * lengths * (len(lengths) / max(lengths.sum(), 1)))
    for weight, (rows, counts) in weighted:
        scores[rows] += weight * idf(len(rows), len(lengths)) * counts / (counts + damping[rows])
    return scores
