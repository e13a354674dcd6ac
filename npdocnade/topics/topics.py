"""What a model remembers of its topics. T topics, K words, L leaves, H entries in a vector."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Any, Self

import numpy as np
from scipy import sparse

from ..common.rules import check, whole
from ..io.storage.modelfile import Saved
from ..nn.layers import unit_rows
from .shares import topic_shares

DROPPED = -1  # in place of a leaf's topic
RAW_FIT = np.array([1.0, 0.0])  # the `fit_scale` under which every document fits
NAME_WORDS = 3
STORED_WORDS = 100
IN_HEADER = ("names", "next_number", "no_answer", "repeated")  # the other fields are arrays
SMOOTHING = 0.01  # added to every count, so that no word has probability 0


@dataclass(frozen=True)
class Topics:
    """A topic is a group of leaves, which are small clusters of documents.

    Each array has one row per topic, in the order of their numbers. Edits leave gaps in the
    numbers, so a topic's row need not be its number.
    """

    numbers: np.ndarray  # (T,)
    names: tuple[str, ...]
    named_by_user: np.ndarray  # (T,) such a name is never replaced by an automatic one
    leaves: np.ndarray  # (L, H) unit vectors, except those that were fitted to seed words
    leaf_topics: np.ndarray  # (L,) each leaf's row, or DROPPED
    word_counts: np.ndarray  # (T, K) over each topic's different documents
    dropped_words: np.ndarray  # (K,) the same over the documents of dropped topics
    ranked: np.ndarray  # (T, up to 100) word ids, best first; -1 when they run out
    sizes: np.ndarray  # (T,) the documents that are nearest to each topic
    counts: np.ndarray  # (T + 1,) those of them that fit it, and then the documents in Other
    coverage: np.ndarray  # (T,) -1 where it is not known
    coherence: np.ndarray  # (T,) NPMI of the first ten words
    fit_scale: np.ndarray  # (2,) the raw fit of a typical document, and the least that fits
    next_number: int  # numbers are never used twice, even after a merge or a drop
    no_answer: int = 0  # documents that say nothing; they are in none of the `counts`
    # For each topic, the `text` and `count` of any one text that makes up much of it, or None.
    repeated: tuple[dict[str, Any] | None, ...] = ()

    def __len__(self) -> int:
        return len(self.numbers)

    def words(self, row: int, count: int) -> np.ndarray:
        """(up to count,) the ids of a topic's best words."""
        return self.ranked[row][self.ranked[row] >= 0][:count]

    @property
    def centres(self) -> np.ndarray:
        """(T, H) the mean direction of each topic's leaves."""
        return unit_rows((self.leaf_topics == np.arange(len(self))[:, None]) @ self.leaves)

    @property
    def word_distributions(self) -> np.ndarray:
        """(T, K) p(word | topic)."""
        smoothed = self.word_counts.astype(np.float64) + SMOOTHING
        return smoothed / smoothed.sum(axis=1, keepdims=True)

    @property
    def word_scores(self) -> np.ndarray:
        """(T, K) one over each word's rank in a topic, and 0 for the words that are not ranked."""
        scores, (rows, ranks) = np.zeros(self.word_counts.shape), np.nonzero(self.ranked >= 0)
        scores[rows, self.ranked[rows, ranks]] = 1 / (ranks + 1)
        return scores

    def shares(self, counts: sparse.csr_array) -> np.ndarray:
        """(documents, T) the share of each document's words that each topic explains."""
        sources = self.word_counts
        if self.dropped_words.any():  # or their words would go to unrelated topics
            sources = np.vstack([sources, self.dropped_words])
        return topic_shares(counts, sources)[:, : len(self)]

    def listing(self, vocabulary: Sequence[str], n_words: int) -> list[dict[str, Any]]:
        """The dicts of `DocNADE.topics`."""
        check({"n_words": n_words}, {"n_words": whole(1)})
        return [
            {
                "topic": int(self.numbers[row]),
                "words": [vocabulary[word] for word in self.words(row, n_words)],
                "size": int(self.sizes[row]),
                "coherence": float(self.coherence[row]),
                "name": self.names[row],
                "coverage": float(self.coverage[row]) if self.coverage[row] >= 0 else None,
                "repeated": self.repeated[row] if self.repeated else None,
            }
            for row in range(len(self))
        ]

    def to_file(self) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
        """The topics' part of the model file's header, and their arrays."""
        header = {name: getattr(self, name) for name in IN_HEADER}
        arrays = [f.name for f in fields(self) if f.name not in header]
        return header, {f"topics.{name}": getattr(self, name) for name in arrays}

    @classmethod
    def from_file(cls, saved: Saved, n_words: int, width: int) -> Self:
        """The inverse of `to_file`, with every array checked."""
        header = saved.header["topics"]
        T, L = len(header["names"]), len(saved.arrays["topics.leaf_topics"])
        layout: dict[str, tuple[Any, ...]] = {
            "numbers": (np.int64, T),
            "named_by_user": (np.bool_, T),
            "leaves": (np.float32, L, width),
            "leaf_topics": (np.int64, L),
            "word_counts": (np.float32, T, n_words),
            "dropped_words": (np.float32, n_words),
            "ranked": (np.int64, T, None),
            "sizes": (np.int64, T),
            "counts": (np.int64, T + 1),
            "coverage": (np.float64, T),
            "coherence": (np.float64, T),
            "fit_scale": (np.float64, 2),
        }
        arrays = {
            name: saved.array(f"topics.{name}", *shape, dtype=dtype)
            for name, (dtype, *shape) in layout.items()
        }
        if arrays["ranked"].max() >= n_words:
            raise ValueError("a topic has a word outside the vocabulary")
        if set(arrays["leaf_topics"].tolist()) - {DROPPED} != set(range(T)):
            raise ValueError("its topics' leaves do not match their number")
        names = tuple(map(str, header["names"]))
        repeated = tuple(
            {"text": str(entry["text"]), "count": int(entry["count"])} if entry else None
            for entry in header.get("repeated", ())
        )
        if len(repeated) not in (0, T):
            raise ValueError("its topics' repeated texts do not match their number")
        return cls(
            names=names,
            next_number=int(header["next_number"]),
            no_answer=int(header.get("no_answer", 0)),
            repeated=repeated,
            **arrays,
        )
