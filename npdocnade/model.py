"""A trained topic model: all that a model file holds, and what follows from it for word ids."""

from __future__ import annotations

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from typing import Any

import numpy as np
from scipy import sparse

from .core.nn.gradients import Params
from .core.nn.layers import unit_rows
from .core.ragged import Ragged
from .core.rules import check
from .core.storage.modelfile import Saved
from .core.text.encoder import Encoded, Encoder, require_words
from .core.training.parallel import Execution
from .core.training.runs import content_order
from .network.network import VARIANTS, Network
from .network.perplexity import document_losses, warn_if_sorted, word_losses
from .network.tree import WordTree
from .settings import RULES, Settings
from .topics.assign import Assignment, assign
from .topics.clusters import describe, find_centroids
from .topics.shares import topic_shares
from .topics.topics import Topics

log = logging.getLogger(__name__)

BLOCK_TOKENS, BLOCK_DOCUMENTS = 2**15, 2048
CLUSTERED_DOCUMENTS = 50_000  # a sample places the centroids; every document then gets a topic


@dataclass
class TopicModel:
    settings: Settings
    seed: int
    encoder: Encoder
    network: Network
    params: Params
    training: dict[str, Any]
    mean: np.ndarray = field(init=False)  # (H,) of the training documents' vectors
    topics: Topics = field(init=False)

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        if "topics" in state and "centroids" in vars(self.topics):  # a pickle from format 1's time
            self.topics = Topics.from_format_1(self.encoder.words, **vars(self.topics))

    @property
    def width(self) -> int:
        """Entries in a vector."""
        return self.network.hidden[-1]

    def vectors(self, documents: Ragged, center: bool | None = None) -> np.ndarray:
        """(documents, H), centred as the settings say unless `center` does. Zero for no words."""
        return self.vectors_of_counts(documents.counts(self.network.n_words), center)

    def vectors_of_counts(self, counts: sparse.csr_array, center: bool | None = None) -> np.ndarray:
        """The same from word counts (documents, K)."""
        center = self.settings.center if center is None else center
        vectors = np.empty((counts.shape[0], self.width), np.float32)
        for start in range(0, len(vectors), BLOCK_DOCUMENTS):
            rows = slice(start, start + BLOCK_DOCUMENTS)
            vectors[rows] = self.network.vectors(self.params, counts[rows]) - center * self.mean
        vectors[np.diff(counts.indptr) == 0] = 0
        return vectors

    def query_vector(self, query: Ragged) -> np.ndarray:
        """(H,) for searching with one text, repeated up to half a typical document's length.

        A few words hardly move the hidden layer, so as they are they would find the emptiest
        documents.
        """
        typical = self.topics.word_counts.sum() / self.topics.sizes.sum()
        repeats = max(1, int(typical / 2 / len(query.words)))
        return self.vectors(Ragged.of([np.tile(query.words, repeats)]))[0]

    @contextmanager
    def vectorizer(self, execution: Execution) -> Iterator[Callable[[Ragged], np.ndarray]]:
        """`vectors`, in the form that both packages' commands use. It is too quick to share out."""
        yield self.vectors

    def mean_vector(self, documents: Ragged) -> np.ndarray:
        """(H,) over the documents that have words."""
        filled = Ragged(documents.words, np.unique(documents.offsets))
        total = sum(block.sum(axis=0, dtype=np.float64) for block in self._raw_vectors(filled))
        return np.asarray(total / len(filled), np.float32)

    def assign(self, encoded: Encoded) -> Assignment:
        """Each document's topic, and how well it fits."""
        known_share = encoded.known / np.maximum(encoded.known + encoded.unknown, 1)
        points, topics = unit_rows(self.vectors(encoded.documents, True)), self.topics
        return assign(points, known_share, topics.leaves, topics.leaf_topics, topics.fit_scale)

    def shares(self, documents: Ragged) -> np.ndarray:
        """(documents, T) the share of each document's words that each topic explains."""
        return topic_shares(documents.counts(self.network.n_words), self.topics.word_counts)

    def topic_weights(self, documents: Ragged) -> np.ndarray:
        """(documents, T); a row sums to 1, or is zero for a document with no words."""
        return self.assign(Encoded(documents, documents.lengths, 0 * documents.lengths)).weights

    def find_topics(self, documents: Ragged, n_topics: int, seed: int) -> None:
        """Replace the topics with those of `documents`."""
        order = content_order(require_words(documents), seed)
        sample = self.vectors(documents.take(order[:CLUSTERED_DOCUMENTS]), True)
        centroids = find_centroids(sample, n_topics, seed)
        blocks = self._raw_vectors(documents)
        topic_of = np.concatenate([((h - self.mean) @ centroids.T).argmax(axis=1) for h in blocks])
        filled = documents.lengths > 0
        counts = documents.counts(self.network.n_words)[filled]
        self.topics = describe(centroids, topic_of[filled], counts, self.encoder.words)
        if len(self.topics) < n_topics:
            log.warning(
                f"found {len(self.topics)} of the {n_topics} topics that --topics asks for: "
                "the corpus has too few different documents"
            )

    def document_losses(self, documents: Ragged, seed: int = 0) -> np.ndarray:
        """(directions, documents) the mean loss a word; `seed` draws the order of the words."""
        warn_if_sorted(documents, self.settings.order)
        return document_losses(self.network, self.params, documents, self._order_seed(seed))

    def word_losses(self, documents: Ragged, seed: int = 0) -> np.ndarray:
        """(directions, tokens) the loss of each word."""
        return word_losses(self.network, self.params, documents, self._order_seed(seed))

    def _order_seed(self, seed: int) -> int | None:
        return seed if self.settings.order == "shuffled" else None

    def _raw_vectors(self, documents: Ragged) -> Iterator[np.ndarray]:
        for block in documents.blocks(BLOCK_TOKENS):
            yield self.network.vectors(self.params, block.counts(self.network.n_words))

    def to_file(self) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
        """The model's part of the header, and its arrays."""
        header = {"settings": asdict(self.settings), "seed": self.seed, "training": self.training}
        header["topics"], topic_arrays = self.topics.to_file()
        arrays = self.params | {"mean": self.mean} | topic_arrays
        if self.network.tree:
            arrays["leaves"] = self.network.tree.leaves
        if self.network.E is not None:
            arrays["E"] = self.network.E
        return header, arrays

    @classmethod
    def from_file(cls, saved: Saved, encoder: Encoder) -> TopicModel:
        """The inverse of `to_file`, with every array checked."""
        check(saved.header["settings"], RULES)
        settings = saved.settings(Settings)
        K, hidden = len(encoder.words), settings.hidden_layer_sizes
        variant = VARIANTS[settings.variant]
        tree = None
        if settings.softmax == "tree":
            leaves = saved.array("leaves", K, dtype=np.int64)
            if not np.array_equal(np.sort(leaves), np.arange(K)):
                raise ValueError("leaves is not a permutation")
            tree = WordTree.from_leaves(leaves)
        E = saved.array("E", K, hidden[0]) if variant.prior else None
        lam = float(settings.prior_weight)
        network = Network(K, hidden, variant.directions, settings.activation, tree, E, lam)
        params = {name: saved.array(name, *shape) for name, shape in network.shapes.items()}
        model = cls(settings, int(saved.header["seed"]), encoder, network, params, saved.training())
        model.mean = saved.array("mean", model.width)
        model.topics = Topics.from_file(saved, encoder.words, model.width)
        return model
