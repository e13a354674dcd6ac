"""Documents of unequal length, held end to end with no padding."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse


@dataclass(frozen=True)
class Ragged:
    """Document i is `words[offsets[i]:offsets[i + 1]]`."""

    words: np.ndarray  # (tokens,) int32, memory-mapped when the corpus is large
    offsets: np.ndarray  # (documents + 1,) int64, from 0

    @classmethod
    def from_lengths(cls, words: np.ndarray, lengths: Sequence[int] | np.ndarray) -> Self:
        """From `words` (tokens,) and the `lengths` (documents,) that divide them."""
        return cls(words, np.concatenate([[0], np.cumsum(lengths)]).astype(np.int64))

    @classmethod
    def of(cls, documents: Iterable[Sequence[int] | np.ndarray]) -> Self:
        """From a sequence of word ids for each document."""
        arrays = [np.asarray(document, np.int32) for document in documents]
        words = np.concatenate(arrays) if arrays else np.zeros(0, np.int32)
        return cls.from_lengths(words, [len(array) for array in arrays])

    @classmethod
    def from_counts(cls, counts: sparse.csr_array) -> Self:
        """From a (documents, vocabulary) matrix of whole counts, repeating each word as counted."""
        whole = counts.astype(np.int64)
        words = np.repeat(whole.indices, whole.data).astype(np.int32)
        return cls.from_lengths(words, whole.sum(axis=1))

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __getitem__(self, index: int) -> np.ndarray:
        return self.words[self.offsets[index] : self.offsets[index + 1]]

    def __iter__(self) -> Iterator[np.ndarray]:
        return (self[index] for index in range(len(self)))

    @property
    def lengths(self) -> np.ndarray:
        """(documents,) tokens in each."""
        return np.diff(self.offsets)

    @property
    def owners(self) -> np.ndarray:
        """(tokens,) the document that each token is in."""
        return np.repeat(np.arange(len(self)), self.lengths)

    @property
    def positions(self) -> np.ndarray:
        """(tokens,) each token's place in its document, from 0."""
        return np.arange(len(self.words)) - np.repeat(self.offsets[:-1], self.lengths)

    @property
    def mirror(self) -> np.ndarray:
        """(tokens,) the permutation that reverses every document. It is its own inverse."""
        return np.repeat(self.offsets[1:] - 1, self.lengths) - self.positions

    def with_words(self, words: np.ndarray) -> "Ragged":
        """Documents of the same lengths, holding `words` (tokens,)."""
        return Ragged(words, self.offsets)

    def take(self, indices: np.ndarray) -> "Ragged":
        """A copy of the documents that `indices` list, in that order."""
        starts = self.offsets[indices]
        lengths = self.offsets[indices + 1] - starts
        shifts = np.repeat(starts - (np.cumsum(lengths) - lengths), lengths)
        return Ragged.from_lengths(self.words[np.arange(len(shifts)) + shifts], lengths)

    def blocks(self, max_tokens: int) -> Iterator["Ragged"]:
        """Runs of whole documents of at most `max_tokens`; a longer document comes alone."""
        start = 0
        while start < len(self):
            fitting = np.searchsorted(self.offsets, self.offsets[start] + max_tokens, "right") - 1
            stop = max(int(fitting), start + 1)
            offsets = self.offsets[start : stop + 1]
            yield Ragged(self.words[offsets[0] : offsets[-1]], offsets - offsets[0])
            start = stop

    def shuffled(self, rng: np.random.Generator) -> "Ragged":
        """The same documents, each with its words in a fresh random order."""
        return self.with_words(self.words[np.argsort(self.owners + rng.random(len(self.words)))])

    def counts(self, n_words: int) -> sparse.csr_array:
        """(documents, n_words) how often each document holds each word."""
        ones = np.ones(len(self.words), np.float32)
        index_type = np.int32 if len(self.words) < 2**31 else np.int64
        parts = (ones, np.array(self.words), self.offsets.astype(index_type))
        matrix = sparse.csr_array(parts, shape=(len(self), n_words))
        matrix.sum_duplicates()
        return matrix

    def word_counts(self, n_words: int, among: np.ndarray) -> np.ndarray:
        """(n_words,) how often each word occurs in the documents that `among` lists."""
        parts = np.array_split(among, len(self.words) // 2**20 + 1)
        return np.sum([np.bincount(self.take(part).words, minlength=n_words) for part in parts], 0)
