"""`DocNADE`, the scikit-learn estimator."""

from __future__ import annotations

import logging
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, Self

import numpy as np
from sklearn.utils import Tags

from .core.errors import InputError
from .core.estimator import TextEstimator, as_texts, fixed_encoder
from .core.ragged import Ragged
from .core.reading.wordvectors import read_word_vectors
from .core.rules import check
from .core.storage.modelfile import open_model
from .core.text.encoder import Encoder, require_words
from .model import TopicModel
from .network.perplexity import perplexity, warn_if_sorted
from .settings import DEFAULT_LIMITS, RULES, Settings, from_preset
from .topics import export
from .training.candidates import Rows, continue_training, fit_model
from .training.inputs import UNNAMED, as_counts, is_counts, require_columns, split

log = logging.getLogger(__name__)


class DocNADE(TextEstimator[TopicModel]):
    """Topics and document vectors from DocNADE or one of its seven extensions.

    `X` is everywhere an iterable of strings or of token lists, or a (documents, words) matrix of
    counts. An argument that is None takes its value from `preset`. docs/python.md lists them all.

    >>> model = DocNADE(n_topics=20).fit(texts)  # doctest: +SKIP
    >>> model.transform(texts), model.topics(), model.perplexity(texts)  # doctest: +SKIP
    """

    _kind = "npdocnade"
    _model_class = TopicModel

    def __init__(
        self,
        variant: str | None = None,
        *,
        n_topics: int = 20,
        preset: str = "default",
        embeddings: str | Path | None = None,
        prior_weight: float | Sequence[float] | None = None,
        init_from: str | Path | None = None,
        softmax: str | None = None,
        hidden_layer_sizes: int | Sequence[int] | None = None,
        activation: str | None = None,
        center: bool | None = None,
        order: str | None = None,
        objective: str | None = None,
        solver: str | None = None,
        learning_rate: float | None = None,
        batch_size: int | None = None,
        dropout: float | None = None,
        weight_decay: float | None = None,
        max_iter: int | None = None,
        n_iter_no_change: int | None = None,
        validation_fraction: float | None = None,
        select_by: str | None = None,
        tokenizer: str | Callable[[str], Iterable[str]] = "words",
        lowercase: bool = True,
        language: str = "auto",
        clean: bool = True,
        stop_words: str | Iterable[str] | None = "auto",
        extra_stop_words: Iterable[str] | None = None,
        vocabulary: Iterable[str] | None = None,
        max_features: int | None = None,
        min_df: float | None = None,
        max_df: float | None = None,
        min_count: int | None = None,
        random_state: int | np.random.RandomState | None = 0,
        n_jobs: int | None = None,
        scheduler: str | None = None,
        checkpoint_dir: str | Path | None = None,
        verbose: bool = False,
    ) -> None:
        self.variant = variant
        self.n_topics = n_topics
        self.preset = preset
        self.embeddings = embeddings
        self.prior_weight = prior_weight
        self.init_from = init_from
        self.softmax = softmax
        self.hidden_layer_sizes = hidden_layer_sizes
        self.activation = activation
        self.center = center
        self.order = order
        self.objective = objective
        self.solver = solver
        self.learning_rate = learning_rate
        self.batch_size = batch_size
        self.dropout = dropout
        self.weight_decay = weight_decay
        self.max_iter = max_iter
        self.n_iter_no_change = n_iter_no_change
        self.validation_fraction = validation_fraction
        self.select_by = select_by
        self.tokenizer = tokenizer
        self.lowercase = lowercase
        self.language = language
        self.clean = clean
        self.stop_words = stop_words
        self.extra_stop_words = extra_stop_words
        self.vocabulary = vocabulary
        self.max_features = max_features
        self.min_df = min_df
        self.max_df = max_df
        self.min_count = min_count
        self.random_state = random_state
        self.n_jobs = n_jobs
        self.scheduler = scheduler
        self.checkpoint_dir = checkpoint_dir
        self.verbose = verbose

    def fit(self, X: Any, y: Any = None, *, X_val: Any = None, y_val: Any = None) -> Self:
        """Train the network and find the topics. Without `X_val`, part of `X` is held out.

        Labels (`y`, `y_val`: one or several a document) are read only to select by precision.
        After Ctrl-C the estimator holds the best model so far, and the interrupt goes on.
        """
        candidates = from_preset(self.get_params(False))
        settings = candidates[0]  # they differ in nothing that is needed here
        with self._messages():
            encoder, documents = self._learn_documents(X, settings)
            held_out = None if X_val is None else self._encode(X_val, encoder)
            data = split(documents, held_out, y, y_val, settings, seed := self._seed())
            self.model_ = fit_model(
                encoder,
                data,
                candidates,
                seed,
                self.n_topics,
                read_word_vectors(self.embeddings, encoder.words) if self.embeddings else None,
                self._first_rows(encoder, settings),
                self._execution(),
            )
        if self.model_.training["interrupted"]:
            raise KeyboardInterrupt
        return self

    def partial_fit(self, X: Any, y: Any = None) -> Self:
        """Train one more epoch on the new documents `X`; an unfitted model is fitted on them.

        The vocabulary and the topics stay as they are. `retopic` finds new topics.
        """
        if not hasattr(self, "model_"):
            return self.fit(X, y)
        check(self.get_params(False), RULES)
        steps = {
            name: getattr(self, name)
            for name in ("learning_rate", "batch_size", "dropout", "weight_decay")
        }
        self.model_.settings = replace(
            self.model_.settings, **{name: x for name, x in steps.items() if x is not None}
        )
        continue_training(self.model_, self._documents(X))
        return self

    def fit_transform(self, X: Any, y: Any = None, **fit_params: Any) -> np.ndarray:
        """`fit`, then `transform`. `X` may be a generator."""
        X = list(X) if isinstance(X, Iterator) else X
        return self.fit(X, y, **fit_params).transform(X)

    def transform(self, X: Any) -> np.ndarray:
        """(documents, hidden units) float32 vectors; zeros for a document with no known word."""
        model = self._fitted
        if not is_counts(X):
            return model.vectors(self._documents(X))
        counts = as_counts(self, X, reset=False)
        require_columns(X, counts, model.encoder)
        return model.vectors_of_counts(counts)

    def perplexity(self, X: Any) -> float:
        """The paper's perplexity of `X`, with every known word scored. Lower is better."""
        return perplexity(self._losses(X))

    def score(self, X: Any, y: Any = None) -> float:
        """The log-likelihood a word, averaged over the documents. Higher is better."""
        return -float(np.nanmean(self._losses(X)))

    def score_samples(self, X: Any) -> np.ndarray:
        """(documents,) the log-likelihood a word; NaN for a document with no known word."""
        return -self._fitted.document_losses(self._documents(X)).mean(axis=0)

    def topics(self, n_words: int = 10) -> list[dict[str, Any]]:
        """The topics, largest first: `topic`, `words`, `size` in documents, and `coherence`."""
        return export.list_topics(self._fitted.topics, self._fitted.encoder.words, n_words)

    def unit_topics(self, n_words: int = 10, matrix: str = "W") -> list[dict[str, Any]]:
        """The paper's topics: for each hidden unit (`topic`), its top `words` in W or U."""
        model = self._fitted
        word_ids = export.unit_word_ids(model.network, model.params, n_words, matrix)
        return export.list_units(word_ids, model.encoder.words)

    def retopic(self, X: Any, n_topics: int | None = None) -> Self:
        """Find `n_topics` new topics in `X`, without training the network again."""
        check({"n_topics": n_topics}, RULES)
        self.n_topics = n_topics or self.n_topics
        with self._messages():
            self._fitted.find_topics(self._documents(X), self.n_topics, self._seed())
        return self

    def document_topics(self, X: Any) -> np.ndarray:
        """(documents, topics) weights. A row sums to 1, or is zero if no word is known."""
        return self._fitted.topic_weights(self._documents(X))

    @property
    def topic_words_(self) -> np.ndarray:
        """(topics, words) p(word | topic); columns follow `vocabulary_`."""
        return self._fitted.topics.word_distributions

    def pyldavis_arguments(self, X: Any) -> dict[str, Any]:
        """For `pyLDAvis.prepare(**arguments)`, over the documents of `X` that have known words."""
        model, documents = self._fitted, require_words(self._documents(X))
        weights = model.topic_weights(documents)
        return export.pyldavis_arguments(model.topics, model.encoder.words, documents, weights)

    def neighbors(self, word: str, count: int = 10) -> list[dict[str, Any]]:
        """The nearest words by W: `word`, `similarity`, and `prior_similarity` or None."""
        model = self._fitted
        return export.neighbors(model.network, model.params, model.encoder, word, count)

    def keyed_vectors(self) -> Any:
        """The word vectors W as gensim `KeyedVectors`."""
        return export.keyed_vectors(self._fitted.encoder.words, self.params_["W"])

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = tags.input_tags.positive_only = True
        tags.transformer_tags.preserves_dtype = ["float32"]
        return tags

    def _learn_documents(self, X: Any, settings: Settings) -> tuple[Encoder, Ragged]:
        for stale in ("n_features_in_", "feature_names_in_"):
            self.__dict__.pop(stale, None)
        if not is_counts(X):
            encoder, encoded = self._learn_words(X, False, DEFAULT_LIMITS)
            warn_if_sorted(encoded.documents, settings.order)
            return encoder, encoded.documents
        if settings.order == "text":
            raise InputError("a count matrix has no word order: pass texts, or drop order='text'")
        counts = as_counts(self, X, reset=True)
        unnamed = (f"{UNNAMED}{index}" for index in range(self.n_features_in_))
        names = getattr(self, "feature_names_in_", unnamed)
        words = names if self.vocabulary is None else self.vocabulary
        encoder = fixed_encoder(words, self._tokenizer([], sentences=False))
        require_columns(X, counts, encoder)
        return encoder, require_words(Ragged.from_counts(counts))

    def _encode(self, X: Any, encoder: Encoder) -> Ragged:
        if is_counts(X):
            counts = as_counts(self, X, reset=False)
            require_columns(X, counts, encoder)
            return Ragged.from_counts(counts)
        if encoder.words[0] == f"{UNNAMED}0":
            raise InputError("the model was fitted on counts with no vocabulary: pass counts")
        return encoder.encode(as_texts(X)).documents

    def _documents(self, X: Any) -> Ragged:
        return self._encode(X, self._fitted.encoder)

    def _losses(self, X: Any) -> np.ndarray:
        return self._fitted.document_losses(require_words(self._documents(X)))

    def _first_rows(self, encoder: Encoder, settings: Settings) -> Rows | None:
        if not self.init_from:
            return None
        with open_model(self.init_from, self._kind) as saved:
            theirs = {word: row for row, word in enumerate(saved.header["vocabulary"])}
            W = saved.array("W", len(theirs), None)
        shared = [word for word in encoder.words if word in theirs]
        if W.shape[1] != settings.hidden_layer_sizes[0] or not shared:
            raise InputError(
                f"{self.init_from}: has {W.shape[1]} hidden units and {len(shared)} of this "
                "vocabulary's words; --init-from needs the same --hidden and some shared words"
            )
        log.info(f"starting {len(shared):,} of {len(encoder.words):,} words from {self.init_from}")
        return np.array([encoder.index[word] for word in shared]), W[[theirs[w] for w in shared]]
