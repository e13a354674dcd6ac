"""A trained topic model: all that a model file holds, and what follows from it for word ids."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property, partial
from typing import Any, Self

import numpy as np
from scipy import sparse

from .arguments import RULES
from .common.loading import load_model
from .common.rules import check
from .common.training.parallel import Execution
from .io.storage.modelfile import Saved
from .network.network import VARIANTS, Network
from .network.perplexity import document_losses, warn_if_sorted, word_losses
from .network.tree import WordTree
from .network.words import topic_vectors
from .nn.gradients import Params
from .nn.layers import unit_rows
from .settings import Settings
from .text.encoder import Encoded, Encoder
from .text.ragged import Ragged
from .text.sentence_encoder import SentenceEncoder
from .topics.assign import Assignment
from .topics.carry import PreviousTopics, carried_over
from .topics.corpus import Corpus, row_blocks
from .topics.edit import Edits, edited
from .topics.find import find_topics, held_out_rows
from .topics.format1 import upgraded_file, upgraded_record, upgraded_topics
from .topics.sentences import SentenceSpace, sentence_vectors, texts_of
from .topics.space import Space
from .topics.topics import Topics
from .topics.tuning import tuned_vectors

KIND = "npdocnade"
SPACES = ("space", "prior_space")


@dataclass
class TopicModel:
    """The network's weights, the vocabulary and the topics."""

    settings: Settings
    seed: int
    encoder: Encoder
    network: Network
    params: Params
    training: dict[str, Any]
    mean: np.ndarray = field(init=False)  # (H,) of the training documents' vectors
    topics: Topics = field(init=False)
    space: Space | None = None  # gives documents their points; None if the topics are of format 1
    prior_space: Space | None = None  # only if the prior enters the vectors directly
    sentence_encoder: SentenceEncoder | None = None
    sentence_space: SentenceSpace | None = None  # only with a `sentence_encoder`
    corpus: Encoded | None = None  # that the topics come from, for `set_weights`; it is not saved

    def __getstate__(self) -> dict[str, Any]:
        unsaved = ("word_vectors", "corpus")
        return {name: value for name, value in vars(self).items() if name not in unsaved}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        if "topics" in state:  # a model has none until its training ends
            if "centroids" in vars(self.topics):
                self.topics = upgraded_topics(vars(self.topics), self.encoder.words)
            self.training = upgraded_record(self.training, self.topics)

    @property
    def width(self) -> int:
        """Entries in a vector."""
        return self.network.hidden[-1]

    @cached_property
    def word_vectors(self) -> np.ndarray:
        """(K, H) the words' vectors, for placing documents in a space that has no table."""
        return topic_vectors(self.network, self.params)

    def replace_params(self, params: Params) -> None:
        """Take the weights that further training gave."""
        self.params = params
        vars(self).pop("word_vectors", None)

    def vectors(self, documents: Ragged, center: bool | None = None) -> np.ndarray:
        """(documents, H), centred as the settings say unless `center` does. Zero for no words."""
        return self.vectors_of_counts(documents.counts(self.network.n_words), center)

    def vectors_of_counts(self, counts: sparse.csr_array, center: bool | None = None) -> np.ndarray:
        """The same from word counts (documents, K)."""
        center = self.settings.center if center is None else center
        vectors = np.empty((counts.shape[0], self.width), np.float32)
        for rows in row_blocks(counts):
            hidden = self.network.vectors(self.params, counts[rows]) - center * self.mean
            vectors[rows] = self._with_prior(hidden, counts[rows])
        vectors[np.diff(counts.indptr) == 0] = 0
        return vectors

    def query_vector(self, query: Ragged) -> np.ndarray:
        """(H,) for searching with one text, repeated up to half a typical document's length.

        A few words hardly move the hidden layer, so unrepeated they would match the shortest
        documents.
        """
        repeats = max(1, int(self.training["mean_length"] / 2 / len(query.words)))
        return self.vectors(Ragged.of([np.tile(query.words, repeats)]))[0]

    @contextmanager
    def vectorizer(self, execution: Execution) -> Iterator[Callable[[Ragged], np.ndarray]]:
        """`vectors`, in the form that both packages' commands use. It needs no worker processes."""
        yield self.vectors

    def mean_vector(self, documents: Ragged) -> np.ndarray:
        """(H,) over the documents that have words."""
        counts = Ragged(documents.words, np.unique(documents.offsets)).counts(self.network.n_words)
        blocks = (self.network.vectors(self.params, counts[rows]) for rows in row_blocks(counts))
        total = sum(block.sum(axis=0, dtype=np.float64) for block in blocks)
        return np.asarray(total / counts.shape[0], np.float32)

    def assign(self, encoded: Encoded) -> Assignment:
        """Each document's topic, and how well it fits."""
        topics, corpus = self.topics, self._corpus(encoded)
        return corpus.assign(topics.leaves, topics.leaf_topics, topics.fit_scale, with_weights=True)

    def previous_topics(self, encoded: Encoded) -> PreviousTopics:
        """What a later model of the corpus `encoded` needs, to carry these topics over."""
        return PreviousTopics.of(self.topics, self._corpus(encoded), self.space is not None)

    def typicality(self, encoded: Encoded, assignment: Assignment) -> np.ndarray:
        """(documents,) each document's cosine with the centre of its nearest topic."""
        points = self._corpus(encoded).points(slice(None))
        return np.sum(points * self.topics.centres[assignment.row], axis=1)

    def shares(self, documents: Ragged) -> np.ndarray:
        """(documents, T) the share of each document's words that each topic explains."""
        return self.topics.shares(documents.counts(self.network.n_words))

    def find_topics(
        self,
        encoded: Encoded,
        n_topics: int | None,
        seed: int,
        previous: PreviousTopics | None = None,
    ) -> None:
        """Replace the topics with those of a corpus. None leaves their number to the corpus."""
        corpus = self._corpus(encoded, seed)
        held_out = held_out_rows(encoded.documents, self.seed)
        if self.settings.direct_prior and self.prior_space is None:
            assert self.network.E is not None
            self.prior_space = Space.of(corpus.counts[corpus.distinct], self.network.E, idf_power=1)
        joined = None
        if corpus.sentences is not None:
            joined = SentenceSpace.of(corpus.sentences, corpus.distinct)
        space = self._space_of(corpus, held_out, joined)
        corpus.place = partial(self._points, space, joined)
        find = partial(carried_over, previous) if previous else find_topics
        self.topics = find(corpus, held_out, n_topics)
        self.space, self.sentence_space, self.corpus = space, joined, encoded

    def edit_topics(self, encoded: Encoded, edits: Edits) -> None:
        """Apply `edits`, and count and describe the topics in a corpus."""
        self.topics = edited(self.topics, self._corpus(encoded), edits)
        self.corpus = encoded if edits.moves_documents else self.corpus

    def word_points(self, space: Space | None, counts: sparse.csr_array) -> np.ndarray:
        """(documents, H) unit vectors in `space`, or with None the centred document vectors."""
        if space is None:
            return unit_rows(self.vectors_of_counts(counts, center=True))
        word_vectors = self.word_vectors if space.table is None else space.table
        return unit_rows(self._with_prior(space.points(counts, word_vectors), counts))

    def document_losses(self, documents: Ragged, seed: int = 0) -> np.ndarray:
        """(directions, documents) the mean loss per word; `seed` draws the order of the words."""
        warn_if_sorted(documents, self.settings.order)
        return document_losses(self.network, self.params, documents, self._order_seed(seed))

    def losses_by_word(self, documents: Ragged, seed: int = 0) -> list[list[dict[str, Any]]]:
        """For each document, each `word` and its `loss`, averaged over the directions."""
        losses = word_losses(self.network, self.params, documents, self._order_seed(seed))
        in_order, words = iter(losses.mean(axis=0).tolist()), self.encoder.words
        return [[{"word": words[w], "loss": next(in_order)} for w in ids] for ids in documents]

    def _corpus(self, encoded: Encoded, seed: int | None = None) -> Corpus:
        place = partial(self._points, self.space, self.sentence_space)
        seed = self.seed if seed is None else seed
        if self.sentence_encoder is None:
            return Corpus(encoded, self.encoder, place, seed)
        sentences = sentence_vectors(self.sentence_encoder, encoded, self.encoder.words)
        return Corpus(encoded, self.encoder, place, seed, sentences)

    def _space_of(
        self, corpus: Corpus, held_out: np.ndarray, joined: SentenceSpace | None
    ) -> Space:
        """With word vectors that are tuned on `corpus`, if the settings allow more training."""
        counts, distinct, tuned = corpus.counts, corpus.distinct, None

        def points(vectors: np.ndarray, rows: np.ndarray) -> np.ndarray:
            space = replace(Space.of(counts[rows], vectors), table=vectors)
            return corpus.points(rows, partial(self._points, space, joined))

        if self.settings.max_iter and not self.settings.as_published:
            rows = distinct[~np.isin(distinct, held_out) & (corpus.encoded.known[distinct] > 0)]
            tuned = tuned_vectors(self.network, self.params, counts, rows, points, corpus.seed)
        word_vectors = self.word_vectors if tuned is None else tuned
        return replace(Space.of(counts[distinct], word_vectors), table=tuned)

    def _points(
        self,
        space: Space | None,
        joined: SentenceSpace | None,
        counts: sparse.csr_array,
        sentences: np.ndarray | None = None,
    ) -> np.ndarray:
        """`word_points`, joined to any `sentences`. Without those, an encoder reads the words."""
        points = self.word_points(space, counts)
        if joined is None or self.sentence_encoder is None:
            return points
        if sentences is None:
            sentences = self.sentence_encoder.encode(texts_of(counts, self.encoder.words))
        return joined.joined(points, sentences, counts.sum(axis=1))

    def _with_prior(self, vectors: np.ndarray, counts: sparse.csr_array) -> np.ndarray:
        """`vectors` mixed with the TF-IDF mean of the prior's vectors, if the model does so."""
        if self.prior_space is None or self.network.E is None:
            return vectors
        share, prior = self.settings.direct_prior, self.prior_space.points(counts, self.network.E)
        return (1 - share) * unit_rows(vectors) + share * prior

    def _order_seed(self, seed: int) -> int | None:
        return seed if self.settings.order == "shuffled" else None

    def to_file(self) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
        """The model's part of the header, and its arrays."""
        header: dict[str, Any] = {
            "settings": asdict(self.settings),
            "seed": self.seed,
            "training": self.training,
        }
        header["topics"], topic_arrays = self.topics.to_file()
        arrays = self.params | {"mean": self.mean} | topic_arrays
        header["spaces"] = [name for name in SPACES if getattr(self, name)]
        for name in header["spaces"]:
            arrays |= getattr(self, name).to_file(name)
        if self.sentence_encoder and self.sentence_space:
            header["sentence_encoder"] = asdict(self.sentence_encoder)
            arrays |= self.sentence_space.to_file()
        if self.network.tree:
            arrays["leaves"] = self.network.tree.leaves
        if self.network.E is not None:
            arrays["E"] = self.network.E
        return header, arrays

    @classmethod
    def load(cls, path: str) -> Self:
        """Read a model file, without the estimator and so without waiting for scikit-learn."""
        return load_model(path, KIND, cls)

    @classmethod
    def from_file(cls, saved: Saved, encoder: Encoder) -> Self:
        """The inverse of `to_file`, with every array checked."""
        if saved.header["format"] == 1:
            saved = upgraded_file(saved, encoder.words)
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
        network = Network(
            K, hidden, variant.directions, settings.activation, tree, E, lam, settings.output
        )
        params = {name: saved.array(name, *shape) for name, shape in network.shapes.items()}
        model = cls(settings, int(saved.header["seed"]), encoder, network, params, saved.training())
        model.mean = saved.array("mean", model.width)
        model.space, model.prior_space = (
            Space.from_file(saved, name, K, hidden[0]) if name in saved.header["spaces"] else None
            for name in SPACES
        )
        width = hidden[0] if model.space else model.width
        if entry := saved.header.get("sentence_encoder"):
            model.sentence_encoder = SentenceEncoder(**entry)
            model.sentence_space = SentenceSpace.from_file(saved, model.sentence_encoder.width)
            width += model.sentence_encoder.width
        model.topics = Topics.from_file(saved, K, width)
        model.training = upgraded_record(model.training, model.topics)
        return model
