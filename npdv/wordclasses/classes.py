"""Word classes, and the counts that they are found from. V words, C classes."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse
from scipy.special import xlogy

from npdocnade.text.ragged import Ragged


@dataclass(frozen=True)
class WordClasses:
    of_word: np.ndarray  # (V,) each word's class
    paths: tuple[str, ...]  # (C,) each class's name, a string of bits
    sizes: np.ndarray  # (C,) words in each class, never 0
    starts: np.ndarray  # (C,) a class's first row in the word layer
    row: np.ndarray  # (V,) a word's row in the word layer

    @classmethod
    def from_paths(cls, path_of_word: Sequence[str]) -> Self:
        """Words with the same path (V,) share a class. Classes are numbered in path order."""
        paths, of_word, sizes = np.unique(path_of_word, return_inverse=True, return_counts=True)
        row = np.argsort(np.argsort(of_word, kind="stable"))
        return cls(of_word, tuple(paths.tolist()), sizes, np.cumsum(sizes) - sizes, row)

    @classmethod
    def from_numbers(cls, numbers: np.ndarray) -> Self:
        """Flat classes have no hierarchy, so a path is just the class's number in binary."""
        width = max(int(numbers.max()).bit_length(), 1)
        return cls.from_paths([f"{number:0{width}b}" for number in numbers.tolist()])


def count_bigrams(documents: Ragged, n_words: int) -> sparse.csr_array:
    """(V, V) how often the row's word is followed by the column's.

    Each document is read as a ring, as the language model reads it. So no pair spans two
    documents, and a word's row and its column both sum to its count.
    """
    bigrams = sparse.csr_array((n_words, n_words), dtype=np.int64)
    for block in documents.blocks(2**21):
        before = np.arange(len(block.words)) - 1
        before[block.offsets[:-1][block.lengths > 0]] += block.lengths[block.lengths > 0]
        pairs = (np.ones(len(before), np.int64), (block.words[before], block.words))
        bigrams = bigrams + sparse.csr_array(pairs, shape=bigrams.shape)
    return bigrams


def class_bigrams(bigrams: sparse.csr_array, of_word: np.ndarray, n_classes: int) -> np.ndarray:
    """(C, C) how often the row's class is followed by the column's."""
    pairs = bigrams.tocoo()
    cells = (of_word[pairs.row], of_word[pairs.col])
    return sparse.coo_array((pairs.data, cells), shape=(n_classes, n_classes)).toarray()


def neighbours_by_class(
    bigrams: sparse.csr_array, word: int, of_word: np.ndarray, n_classes: int
) -> np.ndarray:
    """(C,) the row of `word` in `bigrams`, summed by class. Words of class -1 are left out."""
    span = slice(bigrams.indptr[word], bigrams.indptr[word + 1])
    totals = np.bincount(of_word[bigrams.indices[span]] + 1, bigrams.data[span], n_classes + 1)
    return totals[1:].astype(np.int64)


def x_log_x_table(largest: int) -> np.ndarray:
    """x log x for x = 0..largest. Counts are whole, and a look-up is faster than a logarithm."""
    x = np.arange(largest + 1.0)
    return xlogy(x, x)


def by_frequency(counts: np.ndarray) -> np.ndarray:
    """Word ids, the commonest first. Ties go by id, never by where a word first appeared:
    in a corpus stored by label, that would sort the rare words into classes by label."""
    return np.argsort(-counts, kind="stable")


def frequency_bins(counts: np.ndarray, n_classes: int) -> np.ndarray:
    """(V,) classes of neighbouring frequency, each with about an equal share of the tokens."""
    of_word = np.empty(len(counts), np.int64)
    total, covered, current = int(counts.sum()), 0, 0
    for word in by_frequency(counts):
        of_word[word] = current
        covered += int(counts[word])
        if covered * n_classes >= (current + 1) * total:
            current = min(current + 1, n_classes - 1)
    return of_word
