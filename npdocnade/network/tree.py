"""The binary word tree, as arrays.

K words, T = K - 1 internal nodes, L levels. The nodes are numbered as in a heap: node n has the
children 2n + 1 (bit 0) and 2n + 2 (bit 1), and the numbers from T on are the leaves. The tree is
therefore balanced, and one permutation, the leaf of each word, describes all of it.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np


@dataclass(frozen=True)
class WordTree:
    leaves: np.ndarray  # (K,) a permutation of 0..K-1
    nodes: np.ndarray  # (K, L) l(w): the internal nodes from the root down to each word
    bits: np.ndarray  # (K, L) pi(w): the turn taken at each of them
    on_path: np.ndarray  # (K, L) False in the first column for words that sit one level higher

    @classmethod
    def from_leaves(cls, leaves: np.ndarray) -> Self:
        """The paths that follow from `leaves` (K,)."""
        n_levels = (len(leaves) - 1).bit_length()
        # Counted from 1, a node's number in binary spells its path, and a shift finds its parent.
        below = (leaves + len(leaves))[:, None] >> np.arange(n_levels)[::-1]
        above = below >> 1
        nodes = np.maximum(above - 1, 0).astype(np.int32)
        return cls(leaves, nodes, (below & 1).astype(np.int8), above > 0)

    @classmethod
    def random(cls, n_words: int, rng: np.random.Generator) -> Self:
        """The paper's tree: each word at a random leaf."""
        return cls.from_leaves(rng.permutation(n_words))

    @property
    def tables(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The tree as `algorithms.py` takes it."""
        return self.nodes, self.bits, self.on_path

    def path(self, word: int) -> tuple[np.ndarray, np.ndarray]:
        """l(word) and pi(word), each of shape (depth of the word,)."""
        return self.nodes[word, self.on_path[word]], self.bits[word, self.on_path[word]]

    def log_odds(self, word_counts: np.ndarray) -> np.ndarray:
        """(T,) the node biases under which p(w) is proportional to `word_counts` (K,)."""
        turns = (2 * self.nodes + self.bits)[self.on_path]
        weights = np.broadcast_to(word_counts[:, None], self.nodes.shape)[self.on_path]
        mass = np.bincount(turns, weights).reshape(-1, 2)
        return np.log(mass[:, 1] / mass[:, 0])
