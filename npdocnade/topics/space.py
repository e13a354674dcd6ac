"""The document vectors that are clustered into topics. B documents, K words, H hidden units.

A document's point is the direction of its summed word vectors, much like the hidden layer's input.
The layer's output does less well: it hardly moves for a very short document, so such documents lie
together, whatever they say.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse

from ..io.storage.modelfile import Saved
from ..nn.layers import unit_rows

IDF_POWER = 0.5  # the network already gives short vectors to words that predict little
COMMON_DOCUMENTS = 20_000  # enough to estimate the mean direction


@dataclass(frozen=True)
class Space:
    """Turns word counts into unit vectors, for one table of word vectors."""

    word_weights: np.ndarray  # (K,) higher for rarer words
    common: np.ndarray  # (H,) the mean direction of the documents, of nearly unit length
    table: np.ndarray | None = None  # (K, H) those vectors, unless they follow from the weights

    @classmethod
    def of(
        cls, counts: sparse.csr_array, word_vectors: np.ndarray, idf_power: float = IDF_POWER
    ) -> Self:
        """For documents with word `counts` (B, K), in random order, and `word_vectors` (K, H)."""
        frequencies = np.bincount(counts.indices, minlength=counts.shape[1])
        idf = np.log((counts.shape[0] + 2) / (frequencies + 1))
        plain = cls((idf**idf_power).astype(np.float32), np.zeros_like(word_vectors[0]))
        directions = plain.points(counts[:COMMON_DOCUMENTS], word_vectors)
        return cls(plain.word_weights, common_direction(directions))

    def to_file(self, name: str) -> dict[str, np.ndarray]:
        """Its arrays in a model file, where it is called `name`."""
        return {f"{name}.{key}": array for key, array in vars(self).items() if array is not None}

    @classmethod
    def from_file(cls, saved: Saved, name: str, n_words: int, width: int) -> Self:
        """The inverse of `to_file`."""
        weights, table = saved.array(f"{name}.word_weights", n_words), None
        if f"{name}.table" in saved.arrays:
            table = saved.array(f"{name}.table", n_words, width)
        return cls(weights, saved.array(f"{name}.common", width), table)

    def points(self, counts: sparse.csr_array, word_vectors: np.ndarray) -> np.ndarray:
        """(B, H) unit vectors; zeros for a document with no words."""
        weighted = counts.astype(np.float32)
        weighted.data = (1 + np.log(weighted.data)) * self.word_weights[weighted.indices]
        return without(self.common, weighted @ word_vectors)


def common_direction(directions: np.ndarray) -> np.ndarray:
    """(H,) the mean direction of unit vectors (B, H)."""
    # Shrink the mean, or a corpus of one document would be projected to zero.
    length = (len(directions) / (len(directions) + 1)) ** 0.5
    return length * unit_rows(directions.sum(axis=0))


def without(common: np.ndarray, vectors: np.ndarray) -> np.ndarray:
    """(B, H) the directions of `vectors`, with what all documents have in `common` projected out.

    Subtracting their mean would push every unusual document the same way, and those would form a
    topic of leftovers.
    """
    return unit_rows(vectors - np.outer(vectors @ common, common))
