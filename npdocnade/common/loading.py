"""From a model file to a model. It needs no scikit-learn, so a command can start quickly."""

from collections.abc import Callable, Iterable
from dataclasses import is_dataclass
from pathlib import Path
from typing import Any, TypeVar

from ..io.storage.modelfile import Saved, open_model
from ..nn.custom import put_back
from ..text.boilerplate import Boilerplate
from ..text.encoder import Encoder
from ..text.segmenters import SEGMENTERS
from ..text.tokens import Tokenizer
from .errors import InputError
from .model import StoredModel

Model = TypeVar("Model", bound=StoredModel)


def read_encoder(saved: Saved, function: Callable[[str], Iterable[str]] | None = None) -> Encoder:
    """The file's tokenizer and vocabulary. A callable tokenizer comes from `function`."""
    stored, words = saved.header["tokenizer"], tuple(saved.header["vocabulary"])
    if not all(isinstance(word, str) for word in words) or len(set(words)) < len(words):
        raise ValueError("its vocabulary is not a list of different words")
    if stored["mode"] not in ("words", "whitespace", "callable"):
        raise ValueError(f"it has no tokenizer called {stored['mode']!r}")
    if stored.get("segmenter", "pairs") not in SEGMENTERS:
        raise ValueError(f"it has no segmenter called {stored['segmenter']!r}")
    if not isinstance(stored.get("language"), str | None):
        raise ValueError("its language is not a code")
    blank = Tokenizer(boilerplate=Boilerplate() if stored.get("boilerplate") is not None else None)
    stored = {name: _like(getattr(blank, name, None), x, name) for name, x in stored.items()}
    return Encoder.of(Tokenizer(**stored, function=function), words)


def _like(default: Any, stored: Any, name: str) -> Any:
    """The `stored` value of a field, checked and converted to the type of its `default`."""
    kind: Any = type(default)
    if is_dataclass(default):
        parts = vars(default)
        if not isinstance(stored, dict) or stored.keys() != parts.keys():
            raise ValueError("its boilerplate does not have the expected parts")
        return kind(**{key: _like(x, stored[key], key) for key, x in parts.items()})
    if isinstance(default, frozenset | tuple):
        if not isinstance(stored, list) or not all(isinstance(entry, str) for entry in stored):
            raise ValueError(f"its {name} is not a list of strings")
        return kind(stored)
    if isinstance(default, bool) and not isinstance(stored, bool):
        raise ValueError(f"its {name} is neither true nor false")
    return stored


def load_model(path: str | Path, kind: str, model_class: type[Model]) -> Model:
    """The model in a file of this `kind`, without its estimator."""
    with open_model(path, kind) as saved:
        if not (fault := put_back(saved.header, {})):
            model = model_class.from_file(saved, read_encoder(saved))
    if fault:
        raise InputError(f"{path}: {fault}")
    if model.encoder.tokenizer.mode == "callable":
        raise InputError(
            f"{path}: was trained with a callable tokenizer: load it in Python, and pass that "
            "tokenizer again"
        )
    return model
