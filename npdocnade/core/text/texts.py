"""The documents that an estimator is given, whatever holds them, and a sample of them."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sized
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np

from ..errors import InputError

SAMPLE_DOCUMENTS = 500  # a sample has from this many to twice as many
LOOK_AHEAD_DOCUMENTS = 100_000  # of a stream, held in memory to choose the tokenizer
LOOK_AHEAD_CHARACTERS = 2**23  # or fewer documents, if they are long


def as_texts(X: Any) -> Iterator[Any]:
    """The documents of a list, a generator, an array, a Series or a table of one column."""
    if isinstance(X, str | bytes | Path | Mapping) or not isinstance(X, Iterable):
        raise InputError(
            f"expected several documents, such as a list of strings, not {type(X).__name__}"
        )
    shape: Any = getattr(X, "shape", ())
    if len(shape) == 2 and shape[1] == 1:
        return iter(np.asarray(X)[:, 0])
    if len(shape) == 2 and not isinstance(X, np.ndarray):
        raise InputError(f"the table has {shape[1]} columns: pass only the one that holds the text")
    return iter(X)


class Sampled:
    """Documents to read once, with a `sample` spread evenly over all that have been seen.

    A corpus is often sorted, so its first documents would mislead. The sample starts out over the
    whole of a list, or over as much of a stream as may be held in memory.
    """

    def __init__(self, X: Any) -> None:
        self.sample: list[Any] = []
        self.seen, self._step = 0, 1
        self._rest = map(self._note, as_texts(X))
        self._ahead: list[Any] = []
        characters = 0
        for text in self._rest:
            self._ahead.append(text)
            characters += len(text) if isinstance(text, Sized) else 0
            is_full = characters > LOOK_AHEAD_CHARACTERS or self.seen >= LOOK_AHEAD_DOCUMENTS
            if is_full and not isinstance(X, Collection):
                break

    def __iter__(self) -> Iterator[Any]:
        ahead, self._ahead = self._ahead, []
        return chain(iter(ahead), self._rest)

    def _note(self, text: Any) -> Any:
        if self.seen % self._step == 0:
            self.sample.append(text)
            if len(self.sample) > 2 * SAMPLE_DOCUMENTS:
                self.sample, self._step = self.sample[::2], 2 * self._step
        self.seen += 1
        return text
