"""Where documents lie when topics are found. B documents, K words, H hidden units.

A document's point is the direction of its summed word vectors, which is the hidden layer's input.
The layer's output would not do: it hardly moves for a very short document, so all such documents
would lie together, whatever they say.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from ..core.nn.layers import unit_rows
from ..core.storage.modelfile import Saved

IDF_POWER = 0.5  # the network already gives short vectors to words that predict little
CENTRE_DOCUMENTS = 20_000  # more would not move the mean


@dataclass(frozen=True)
class Space:
    """Turns word counts into unit vectors, for one table of word vectors."""

    word_weights: np.ndarray  # (K,) higher for rarer words
    centre: np.ndarray  # (H,) the mean direction of the documents

    @classmethod
    def of(
        cls, counts: sparse.csr_array, word_vectors: np.ndarray, idf_power: float = IDF_POWER
    ) -> Space:
        """For documents with word `counts` (B, K), in random order, and `word_vectors` (K, H)."""
        frequencies = np.bincount(counts.indices, minlength=counts.shape[1])
        idf = np.log((counts.shape[0] + 2) / (frequencies + 1))
        uncentred = cls((idf**idf_power).astype(np.float32), np.zeros((), np.float32))
        directions = uncentred.points(counts[:CENTRE_DOCUMENTS], word_vectors)
        # With one more document in the divisor, a lone document is not its own centre.
        return cls(uncentred.word_weights, directions.sum(axis=0) / (len(directions) + 1))

    def to_file(self, name: str) -> dict[str, np.ndarray]:
        """Its arrays in a model file, where it is called `name`."""
        return {f"{name}.word_weights": self.word_weights, f"{name}.centre": self.centre}

    @classmethod
    def from_file(cls, saved: Saved, name: str, n_words: int, width: int) -> Space | None:
        """The inverse of `to_file`; None if the file has no space of this `name`."""
        if f"{name}.centre" not in saved.arrays:
            return None
        return cls(
            saved.array(f"{name}.word_weights", n_words), saved.array(f"{name}.centre", width)
        )

    def points(self, counts: sparse.csr_array, word_vectors: np.ndarray) -> np.ndarray:
        """(B, H) unit vectors; zeros for a document with no words."""
        weighted = counts.astype(np.float32)
        weighted.data = (1 + np.log(weighted.data)) * self.word_weights[weighted.indices]
        filled = np.diff(counts.indptr)[:, None] > 0
        return unit_rows(unit_rows(weighted @ word_vectors) - self.centre) * filled
