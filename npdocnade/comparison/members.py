"""Which documents belong to which named group. B documents, T groups."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import compress
from typing import Any, NamedTuple, Self

import numpy as np

from ..common.errors import InputError
from ..io.values.column import ColumnReader, as_text
from ..text.encoder import Encoded
from ..text.excerpts import excerpt
from . import NO_THEME, OTHER

SMALL_NUMBER = re.compile(r"\d\d?(\.\d*)?")  # beside a weight of 1, 1.250 is not a thousand


class Groups(NamedTuple):
    """A model's topics, or a coder's themes."""

    numbers: Iterable[int]
    names: Sequence[str]
    noun: str = "topic"

    @property
    def rest(self) -> str:
        """The name for the answers that are in no group."""
        return OTHER if self.noun == "topic" else NO_THEME

    @property
    def labels(self) -> list[tuple[int | None, str]]:
        """The number and the name of each group, and then of the rest."""
        numbers = [*map(int, self.numbers), None]
        return list(zip(numbers, [*map(str, self.names), self.rest], strict=True))


class Members(NamedTuple):
    """A document may be in one group, in several or in none."""

    marks: np.ndarray  # (B, T) bool
    answered: np.ndarray  # (B,) bool; the others count nowhere, whatever their marks
    weights: np.ndarray | None = None  # (B,)

    @classmethod
    def of_rows(cls, counted: np.ndarray, n_groups: int, answered: np.ndarray) -> Self:
        """From the position (B,) of each document's only group, or -1 if it has none."""
        return cls(np.asarray(counted)[:, None] == np.arange(n_groups), answered)

    def weighted(self, values: Any, name: str = "`weights`", decimal: str | None = None) -> Self:
        """With the weights in the cells `values`, if any. Only an answer needs a weight."""
        if values is None:
            return self
        cells = one_per_document(values, len(self.answered), name)
        texts = [as_text(cell) for cell in compress(cells, self.answered)]
        if not decimal and all(map(SMALL_NUMBER.fullmatch, texts)):
            decimal = "point"
        found = ColumnReader(name, "number", decimal=decimal).read(Counter(texts), last=True)
        for text, weight in found.items():
            if weight is None or weight < 0:
                fault = "a negative weight" if weight else "a weight that is no number"
                fault = f"{fault}, {excerpt(text, 40)!r}" if text else "a missing weight"
                raise InputError(f"{name} has {fault}: give every answer a weight of 0 or more")
        weights = np.zeros(len(cells))
        weights[self.answered] = [found[text] for text in texts]
        return self._replace(weights=weights)

    def with_rest(self) -> np.ndarray:
        """(B, T + 1) the marks of the answers, with a last column for those in no group."""
        return np.column_stack([self.marks, ~self.marks.any(axis=1)]) & self.answered[:, None]


def answered_of(encoded: Encoded, texts: Iterable[Any] | None = None) -> np.ndarray:
    """(B,) which documents give an answer. A blank text gives none, whatever the model's age."""
    texts = encoded.texts if texts is None else texts
    if texts is None:
        return ~encoded.no_answer & (encoded.known + encoded.unknown > 0)
    return ~encoded.no_answer & np.array([bool(as_text(text)) for text in texts], bool)


def one_per_document(values: Any, n_documents: int, name: str) -> list[Any]:
    """A list, an array or a Series as a list, checked for its length."""
    is_sequence = isinstance(values, Iterable) and not isinstance(values, str | bytes | Mapping)
    if not is_sequence or getattr(values, "ndim", 1) != 1:
        raise InputError(f"{name} must be one value per document, as a list, an array or a Series")
    if len(values := list(values)) != n_documents:
        raise InputError(
            f"{name} has {len(values):,} values for {n_documents:,} documents: "
            "give one value per document"
        )
    return values


def require_answers(n_answers: int, weight: float) -> None:
    """Refuse a corpus in which there is nothing to take a share of."""
    if not n_answers:
        raise InputError("no document gives an answer: check that the text is the right column")
    if not weight:
        raise InputError("every answer has the weight 0: check the column of weights")
