"""A corpus's word counts and points, from which topics are found, assigned and described.

B documents, K words, H entries in a point.
"""

from collections.abc import Callable, Iterator
from functools import cached_property

import numpy as np
from scipy import sparse

from ..text.encoder import Encoded, Encoder, require_words
from .assign import Assignment, assign
from .topics import RAW_FIT

BLOCK_DOCUMENTS = 2048
MAX_RAREST_SHARE = 0.5  # of a typical document's words; with more, the corpus is too small to tell

# From word counts (B, K), and any vectors of a sentence encoder (B, S), to points (B, H).
Placer = Callable[[sparse.csr_array, np.ndarray | None], np.ndarray]


class Corpus:
    """`place` gives documents their points, and `seed` fixes every random choice about topics.

    `sentences` (B, S) are a sentence encoder's vectors, if the model has one.
    """

    def __init__(
        self,
        encoded: Encoded,
        encoder: Encoder,
        place: Placer,
        seed: int = 0,
        sentences: np.ndarray | None = None,
    ) -> None:
        self.encoded, self.encoder, self.place, self.seed = encoded, encoder, place, seed
        self.counts = encoded.documents.counts(len(encoder.words))  # (B, K)
        self.sentences = sentences
        self.known_share = encoded.known / np.maximum(encoded.known + encoded.unknown, 1)  # (B,)
        if sentences is not None:  # that encoder knows every word
            self.known_share[sentences.any(axis=1)] = 1

    @cached_property
    def distinct(self) -> np.ndarray:
        """One row per different document with a point, in a random order that ignores the file's.

        Two documents are the same if they have the same known words and as many unknown ones, so
        a post that is repeated with another link is a repeat. Short ones must also be worded
        alike: "Love it" and "We love it" are two opinions.
        """
        rng = np.random.default_rng(self.seed)
        require_words(self.encoded.documents)
        filled = np.flatnonzero(self.known_share)
        keys = self.counts @ rng.random(self.counts.shape[1]) + self.encoded.unknown * rng.random()
        keys += self.encoded.checksums / 2**32
        if self.sentences is not None:
            keys += (self.encoded.known == 0) * self.sentences.sum(axis=1, dtype=np.float64)
        return rng.permutation(filled[np.unique(keys[filled], return_index=True)[1]])

    def points(self, rows: np.ndarray | slice, place: Placer | None = None) -> np.ndarray:
        """(rows, H) the unit vectors of these documents, from its own `place` or another."""
        sentences = None if self.sentences is None else self.sentences[rows]
        return (place or self.place)(self.counts[rows], sentences)

    def known_share_if_new(self, rows: np.ndarray) -> np.ndarray:
        """The share of these documents' words that would be known if they were new to the model.

        The vocabulary's rarest words only just got into it, so they count as unknown.
        """
        if self.sentences is not None:
            return self.known_share[rows]
        frequencies = np.bincount(self.counts.indices, minlength=self.counts.shape[1])
        is_rarest = frequencies == frequencies[frequencies > 0].min()
        counts = self.counts[rows]
        lost = counts @ is_rarest / counts.sum(axis=1)
        return self.known_share[rows] * (1 - lost if np.median(lost) < MAX_RAREST_SHARE else 1)

    def assign(
        self,
        leaves: np.ndarray,
        leaf_topics: np.ndarray,
        fit_scale: np.ndarray = RAW_FIT,
        with_weights: bool = False,
    ) -> Assignment:
        """`assign` for all documents. The weights are large, so they are kept only on request."""
        blocks = (
            assign(self.points(rows), self.known_share[rows], leaves, leaf_topics, fit_scale)
            for rows in row_blocks(self.counts)
        )
        whole = Assignment.joined(
            block if with_weights else block._replace(weights=np.zeros(0)) for block in blocks
        )
        return whole._replace(no_answer=self.encoded.no_answer)


def row_blocks(counts: sparse.csr_array) -> Iterator[slice]:
    """The rows of `counts`, a bounded number at a time. With no rows there is one empty block."""
    for start in range(0, max(counts.shape[0], 1), BLOCK_DOCUMENTS):
        yield slice(start, start + BLOCK_DOCUMENTS)


def group_sums(values: np.ndarray, groups: np.ndarray, n_groups: int) -> np.ndarray:
    """(n_groups, width) the sum of the rows of `values` in each group. Group -1 is left out."""
    rows = np.flatnonzero(groups >= 0)
    entries = (np.ones(len(rows), np.float32), (groups[rows], rows))
    sums = sparse.csr_array(entries, shape=(n_groups, len(groups))) @ values
    return sums.toarray() if sparse.issparse(sums) else sums
