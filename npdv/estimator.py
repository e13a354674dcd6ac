"""`DocumentVectors`, the scikit-learn estimator."""

from collections.abc import Mapping
from typing import Any, Self

import numpy as np
from sklearn.utils import Tags

from npdocnade.common.arguments import documented
from npdocnade.common.errors import InputError
from npdocnade.common.estimator import TextEstimator
from npdocnade.text.encoder import Encoded, require_words
from npdocnade.text.ragged import Ragged
from npdocnade.text.texts import as_texts

from .arguments import VECTOR_SETTINGS, VectorArguments
from .model import ParentModel
from .plain import PlainModel
from .settings import DEFAULT_LIMITS, from_preset
from .training.parent import fit_parent


@documented
class DocumentVectors(TextEstimator[ParentModel], VectorArguments):
    """Document vectors from adapting an LSTM or RNN language model to each document.

    `fit` trains one language model, the parent, on all the documents. `transform` lets each
    document train its own copy of a few of the parent's parameters, and returns their change.
    `X` is always an iterable of strings or of token lists. An argument that is None takes its
    value from `preset` and `cell`; `npdv train --help` shows the defaults. `adapt`, `parts`,
    `form` and the `adapt_` arguments can be changed after `fit`.
    """

    _kind = "npdv"
    _model_class = ParentModel

    def fit(self, X: Any, y: Any = None, *, X_val: Any = None) -> Self:
        """Find word classes and train the parent on `X`; `X_val` are documents to validate on.

        After Ctrl-C the estimator holds the best model so far, and KeyboardInterrupt is raised.
        """
        self._fit(X, X_val)
        return self

    def fit_transform(self, X: Any, y: Any = None, *, X_val: Any = None) -> np.ndarray:
        """The paper's whole procedure: train the parent on `X`, then adapt it to each document."""
        return self._vectors(self._fit(X, X_val).documents)

    def transform(self, X: Any) -> np.ndarray:
        """One float32 vector per document, as rows. A document with no known word gets zeros."""
        return self._vectors(self._documents(X))

    def perplexity(self, X: Any) -> float:
        """The parent's perplexity over all the tokens of `X`. Lower is better."""
        return float(np.exp(-self.score(X)))

    def score(self, X: Any, y: Any = None) -> float:
        """The parent's log-likelihood per token of `X`. Higher is better."""
        documents = require_words(self._documents(X))
        self._fitted.note_sample()
        log_probs = self._fitted.network.document_log_probs(self.params_, documents)
        return float(log_probs.sum() / len(documents.words))

    def word_classes(self) -> list[dict[str, Any]]:
        """One dict per class: its `path` of bits, its `words`, commonest first, and `counts`."""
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

    def set_vector_params(self, **params: Any) -> Self:
        """Change what a fitted model's vectors hold: set `adapt`, `parts`, `form` or `adapt_*`.

        Unlike `set_params`, it checks the arguments at once and updates `model_`. A new `adapt`
        also resets `parts`, unless you give both.
        """
        if others := [name for name in params if name not in VECTOR_SETTINGS]:
            raise InputError(f"`{others[0]}` is for training, and this model is already trained")
        self.model_ = self._fitted.changing(params)
        return self.set_params(**self.model_.choices)

    def reference(self) -> PlainModel:
        """This model in the plain code of `npdv.reference`, with a copy of its weights.

        The result has `params`, `ids(text)`, `log_likelihood(text)`, `gradients(text)` and
        `vector(text)`. Its `params` are in the order of `vocabulary_`.
        """
        self._fitted.require_projection()
        return PlainModel(self._fitted)

    def set_weights(self, params: Mapping[str, Any]) -> Self:
        """Replace the weights with `params`, a dict like `reference().params`.

        The vocabulary, the word classes and any projection for k_r stay. The record of training
        is emptied, unless the weights are the same.
        """
        self.model_ = self._fitted.with_weights(params)
        return self

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array = True, False
        return tags

    @property
    def _fitted(self) -> ParentModel:
        """The trained parent, set to vectorize as the arguments now say."""
        return super()._fitted.choosing(self._choices())

    def _choices(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in VECTOR_SETTINGS}

    def _fit(self, X: Any, X_val: Any) -> Encoded:
        settings = from_preset(self.get_params(False))
        with self._messages():
            encoder, encoded = self._learn_words(X, True, DEFAULT_LIMITS)
            held_out = None if X_val is None else encoder.encode(as_texts(X_val)).documents
            seed, checkpoints = self._seed(), self._execution().checkpoints
            self.model_ = fit_parent(
                encoder, encoded.documents, held_out, settings, seed, self.class_file, checkpoints
            )
        self.model_.choices = self._choices()
        if self.model_.training["interrupted"]:
            raise KeyboardInterrupt
        return encoded

    def _documents(self, X: Any) -> Ragged:
        return self._fitted.encoder.encode(as_texts(X)).documents

    def _vectors(self, documents: Ragged) -> np.ndarray:
        with self._messages():
            return self._fitted.vectors(documents, self._execution())
