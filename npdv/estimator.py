"""`DocumentVectors`, the scikit-learn estimator."""

from __future__ import annotations

import logging
from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any, Self

import numpy as np
from sklearn.utils import Tags

from npdocnade.core.errors import InputError
from npdocnade.core.estimator import TextEstimator, as_texts
from npdocnade.core.ragged import Ragged
from npdocnade.core.text.encoder import Encoder, require_words

from .model import ParentModel
from .settings import DEFAULT_LIMITS, VECTOR_SETTINGS, from_preset
from .training.parent import fit_parent
from .wordclasses.pathsfile import read_paths

log = logging.getLogger(__name__)


class DocumentVectors(TextEstimator[ParentModel]):
    """Document vectors from adapting an LSTM or RNN language model to each document.

    `X` is everywhere an iterable of strings or of token lists. An argument that is None takes its
    value from `preset`. `adapt`, `parts`, `form` and the `adapt_` arguments may be changed
    with `set_params` after `fit`. docs/python.md lists them all.

    >>> vectors = DocumentVectors(cell="lstm").fit_transform(texts)  # doctest: +SKIP
    """

    _kind = "npdv"
    _model_class = ParentModel

    def __init__(
        self,
        cell: str = "lstm",
        *,
        preset: str = "default",
        adapt: str | Iterable[str] | None = None,
        parts: str | Iterable[str] | None = None,
        form: str | None = None,
        adapt_rate: float | None = None,
        adapt_passes: int | None = None,
        adapt_window: int | None = None,
        adapt_reset: str | None = None,
        hidden_size: int | None = None,
        n_classes: int | None = None,
        class_method: str | None = None,
        class_file: str | Path | None = None,
        bptt: int | None = None,
        solver: str | None = None,
        learning_rate: float | None = None,
        batch_size: int | None = None,
        max_iter: int | None = None,
        n_iter_no_change: int | None = None,
        validation_fraction: float | None = None,
        tokenizer: str | Callable[[str], Iterable[str]] = "words",
        lowercase: bool = True,
        stop_words: str | Iterable[str] | None = None,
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
        self.cell = cell
        self.preset = preset
        self.adapt = adapt
        self.parts = parts
        self.form = form
        self.adapt_rate = adapt_rate
        self.adapt_passes = adapt_passes
        self.adapt_window = adapt_window
        self.adapt_reset = adapt_reset
        self.hidden_size = hidden_size
        self.n_classes = n_classes
        self.class_method = class_method
        self.class_file = class_file
        self.bptt = bptt
        self.solver = solver
        self.learning_rate = learning_rate
        self.batch_size = batch_size
        self.max_iter = max_iter
        self.n_iter_no_change = n_iter_no_change
        self.validation_fraction = validation_fraction
        self.tokenizer = tokenizer
        self.lowercase = lowercase
        self.stop_words = stop_words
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

    def fit(self, X: Any, y: Any = None, *, X_val: Any = None) -> Self:
        """Find word classes and train the parent: on all of `X`, unless validation is asked for.

        After Ctrl-C the estimator holds the best model so far, and the interrupt goes on.
        """
        self._fit(X, X_val)
        return self

    def fit_transform(self, X: Any, y: Any = None, *, X_val: Any = None) -> np.ndarray:
        """The paper's whole procedure: train the parent on `X`, then adapt it to each document."""
        return self._vectors(self._fit(X, X_val))

    def transform(self, X: Any) -> np.ndarray:
        """(documents, width) float32 vectors; zeros for a document with no known word."""
        return self._vectors(self._documents(X))

    def perplexity(self, X: Any) -> float:
        """The parent's perplexity over all the tokens of `X`. Lower is better."""
        return float(np.exp(-self.score(X)))

    def score(self, X: Any, y: Any = None) -> float:
        """The parent's mean log-likelihood over all the tokens of `X`. Higher is better."""
        documents = require_words(self._documents(X))
        log_probs = self._fitted.network.document_log_probs(self.params_, documents)
        return float(log_probs.sum() / len(documents.words))

    def word_classes(self) -> list[dict[str, Any]]:
        """Each class's `path` of bits, and its `words` and their `counts`, commonest first."""
        model = self._fitted
        classes = model.network.classes
        by_class = np.split(np.lexsort((-model.word_counts, classes.of_word)), classes.starts[1:])
        return [
            {
                "path": path,
                "words": [model.encoder.words[word] for word in words],
                "counts": model.word_counts[words].tolist(),
            }
            for path, words in zip(classes.paths, by_class, strict=True)
        ]

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array = True, False
        return tags

    @property
    def _fitted(self) -> ParentModel:
        """The trained parent, set to vectorize as the arguments now say."""
        model = super()._fitted
        if self._choices() == model.choices:
            return model
        fresh = from_preset(self._choices() | {"preset": self.preset, "cell": model.settings.cell})
        settings = replace(
            model.settings, **{name: getattr(fresh, name) for name in VECTOR_SETTINGS}
        )
        return replace(model, settings=settings, choices=self._choices())

    def _choices(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in VECTOR_SETTINGS}

    def _fit(self, X: Any, X_val: Any) -> Ragged:
        settings = from_preset(self.get_params(False))
        with self._messages():
            encoder, encoded = self._learn_words(X, True, DEFAULT_LIMITS)
            self.model_ = fit_parent(
                encoder,
                encoded.documents,
                None if X_val is None else encoder.encode(as_texts(X_val)).documents,
                settings,
                self._seed(),
                self._paths(encoder),
                self._execution().checkpoints,
            )
        self.model_.choices = self._choices()
        if self.model_.training["interrupted"]:
            raise KeyboardInterrupt
        return encoded.documents

    def _paths(self, encoder: Encoder) -> dict[str, str] | None:
        if not self.class_file:
            return None
        paths = read_paths(self.class_file, encoder.tokenizer.normalize)
        if not (found := sum(word in paths for word in encoder.words)):
            raise InputError(
                f"{self.class_file}: has no word of the vocabulary: check --class-file"
            )
        log.info(f"{self.class_file} has classes for {found:,} of {len(encoder.words):,} words")
        return paths

    def _documents(self, X: Any) -> Ragged:
        return self._fitted.encoder.encode(as_texts(X)).documents

    def _vectors(self, documents: Ragged) -> np.ndarray:
        with self._messages():
            return self._fitted.vectors(documents, self._execution())
