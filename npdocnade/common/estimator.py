"""What the scikit-learn estimators share: texts in, a model file out."""

import logging
from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager
from dataclasses import asdict, fields, replace
from numbers import Integral
from pathlib import Path
from typing import Any, ClassVar, Generic, Self, TypeVar, cast

import numpy as np
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.utils import Tags, check_random_state
from sklearn.utils.validation import check_is_fitted

from ..io.storage.modelfile import open_model, write_model
from ..nn.custom import Custom, put_back, refuse_checkpoints
from ..text.choice import TextOptions, choose_tokenizer, warn_if_misjudged
from ..text.encoder import Encoded, Encoder, note_empty, require_words
from ..text.texts import Sampled, as_texts
from ..text.tokens import Tokenizer
from ..text.vocabulary import UNNAMED, Limits, fixed_words
from .arguments import TextArguments, TrainingArguments
from .errors import InputError
from .loading import read_encoder
from .model import StoredModel, TextModel
from .progress import messages_on_stderr
from .search.index import Index
from .training.checkpoints import Checkpoints
from .training.parallel import Execution

log = logging.getLogger(__name__)

Model = TypeVar("Model", bound=StoredModel)
Vectors = TypeVar("Vectors", bound=TextModel)

# These say how one run was carried out, so they are not part of the model.
UNSAVED = ("n_jobs", "scheduler", "verbose", "checkpoint_dir")


def fixed_encoder(given: Any, tokenizer: Tokenizer) -> Encoder:
    """The encoder for exactly the words `given`. No word is then a stop word."""
    words = fixed_words(given)
    if tokenizer.lowercase and any(word != word.lower() for word in words):
        log.info("the vocabulary has capitals, so letter case is kept")
        tokenizer = replace(tokenizer, lowercase=False)
    return Encoder.of(replace(tokenizer, stop_words=frozenset()), words)


class WordEstimator(BaseEstimator, TextArguments, Generic[Model]):
    """A subclass keeps what it learns in `model_`, which has an `encoder` and can be saved."""

    _kind: ClassVar[str]
    _model_class: ClassVar[type[StoredModel]]

    model_: Model

    @property
    def vocabulary_(self) -> dict[str, int]:
        """A dict from each word that the model knows to its id."""
        return self._fitted.encoder.index

    def save(self, path: str | Path) -> None:
        """Write the model as one .npz file. An existing file is replaced only on success."""
        header, arrays = self._fitted.to_file()
        encoder = self.model_.encoder
        arguments = self._stored_arguments()
        if encoder.tokenizer.function:
            arguments["tokenizer"] = "words"
            log.warning(f"a callable tokenizer cannot be stored: {self._how_to_load(path)}")
        for name, value in header.get("settings", {}).items():
            if isinstance(value, Custom):
                log.warning(f"the code of {value!r} is not stored: {self._how_to_load(path, name)}")
        if self.vocabulary is not None:
            arguments["vocabulary"] = encoder.words
        if not isinstance(self.random_state, Integral):
            arguments["random_state"] = self.model_.seed
        tokenizer = asdict(replace(encoder.tokenizer, function=None))
        del tokenizer["function"]
        header |= {"arguments": arguments, "tokenizer": tokenizer, "vocabulary": encoder.words}
        if hasattr(self, "n_features_in_"):
            header["columns"] = "named" if hasattr(self, "feature_names_in_") else "unnamed"
        write_model(path, self._kind, header, arrays)

    @classmethod
    def load(
        cls,
        path: str | Path,
        tokenizer: Callable[[str], Iterable[str]] | None = None,
        **custom: Custom,
    ) -> Self:
        """Read a saved model. A file holds no code: pass any callable `tokenizer` again, and any
        `custom` layer under its argument's name, as `activation=...`.
        """
        with open_model(path, cls._kind) as saved:
            if not (fault := put_back(saved.header, custom)):
                encoder = read_encoder(saved, tokenizer)
                estimator = cls(**saved.header["arguments"])
                estimator.model_ = cast(Model, cls._model_class.from_file(saved, encoder))
                estimator._restore_columns(saved.header.get("columns"))
        if fault:
            raise InputError(f"{path}: {fault}")
        if tokenizer:
            estimator.tokenizer = tokenizer
        elif encoder.tokenizer.mode == "callable":
            raise InputError(
                f"{path}: was trained with a callable tokenizer: {cls._how_to_load(path)}"
            )
        return estimator

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.string = True
        return tags

    def _stored_arguments(self) -> dict[str, Any]:
        return {name: x for name, x in self.get_params(False).items() if name not in UNSAVED}

    def _restore_columns(self, columns: str | None) -> None:
        """Set what scikit-learn records about a count matrix, if the model was fitted on one."""
        words = self.model_.encoder.words
        if columns or words[:2] == (f"{UNNAMED}0", f"{UNNAMED}1"):  # format 1 has only this sign
            self.n_features_in_ = len(words)
        if columns == "named":
            self.feature_names_in_ = np.array(words, object)

    @classmethod
    def _how_to_load(cls, path: str | Path, argument: str = "tokenizer") -> str:
        return f"pass it again, as {cls.__name__}.load({str(path)!r}, {argument}=...)"

    @property
    def _fitted(self) -> Model:
        check_is_fitted(self, "model_")
        return self.model_

    def _messages(self) -> AbstractContextManager[None]:
        return messages_on_stderr(logging.INFO if self.verbose else None)

    def _seed(self) -> int:
        if not isinstance(self.random_state, Integral):
            return int(check_random_state(self.random_state).randint(2**31))
        if not 0 <= int(self.random_state) < 2**32:
            raise InputError(f"`random_state` must be from 0 to {2**32 - 1}")
        return int(self.random_state)

    def _learn_words(self, X: Any, sentences: bool, defaults: Limits) -> tuple[Encoder, Encoded]:
        """Settle how to tokenize and which words to know, and encode the texts `X`."""
        texts = Sampled(X)
        tokenizer, judged = self._tokenizer(texts.sample, sentences), texts.seen
        if self.vocabulary is None:
            given: dict[str, Any] = {f.name: getattr(self, f.name, None) for f in fields(Limits)}
            given = {name: value for name, value in given.items() if value is not None}
            waivable = tuple(name for name in defaults.waivable if name not in given)
            limits = replace(defaults, **given, waivable=waivable)
            encoder, encoded = Encoder.learn(texts, tokenizer, limits)
        else:
            encoder = fixed_encoder(self.vocabulary, tokenizer)
            encoded = encoder.encode(texts)
        require_words(encoded.documents)
        if texts.seen > judged:
            warn_if_misjudged(self._text_options(), tokenizer, texts.sample)
        n_tokens = encoded.known.sum() + encoded.unknown.sum()
        log.info(
            f"{len(encoded.known):,} documents; a vocabulary of {len(encoder.words):,} words "
            f"covers {encoded.known.sum() / n_tokens:.0%} of their {n_tokens:,} tokens"
        )
        return encoder, encoded

    def _tokenizer(self, sample: list[Any], sentences: bool) -> Tokenizer:
        return choose_tokenizer(self._text_options(), sample, sentences)

    def _text_options(self) -> TextOptions:
        names = [field.name for field in fields(TextOptions) if hasattr(self, field.name)]
        return TextOptions(**{name: getattr(self, name) for name in names})


class TextEstimator(
    ClassNamePrefixFeaturesOutMixin, TransformerMixin, WordEstimator[Vectors], TrainingArguments
):
    """An estimator whose network turns documents into vectors."""

    @property
    def params_(self) -> dict[str, np.ndarray]:
        """The trained weights, by name."""
        return self._fitted.params

    @property
    def history_(self) -> list[dict[str, float]]:
        """One dict per epoch: `epoch`, the training `loss`, and any validation measure."""
        return self._fitted.training["history"]

    @property
    def n_iter_(self) -> int:
        """The number of epochs that were run."""
        return len(self.history_)

    def index(self, texts: Any) -> Index:
        """Build an index of `texts` that answers many queries: see its `search` and `similar`."""
        return Index(self._fitted, as_texts(texts), self._execution())

    @property
    def _n_features_out(self) -> int:
        return self._fitted.width

    def _execution(self) -> Execution:
        refuse_checkpoints(self.get_params(False))
        given: Any = self.checkpoint_dir
        if not isinstance(given, Checkpoints):  # a command passes its own, which serve one run
            given = Checkpoints(Path(given) if given else None, shared=True)
        return Execution(self.n_jobs, self.scheduler, given).checked()

    def _learn_words(self, X: Any, sentences: bool, defaults: Limits) -> tuple[Encoder, Encoded]:
        encoder, encoded = super()._learn_words(X, sentences, defaults)
        note_empty(int(np.sum((encoded.known == 0) & ~encoded.no_answer)), "left out of training")
        return encoder, encoded
