"""What a coder remembers of the rows that people coded: their checksums, and not their text."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from hashlib import blake2b
from typing import Self

import numpy as np

from ..io.storage.modelfile import Saved


def checksums(texts: Iterable[str]) -> np.ndarray:
    """(texts,) int64. Letter case and the spaces between words make no difference."""
    plain = (" ".join(text.casefold().split()).encode(errors="replace") for text in texts)
    digests = b"".join(blake2b(text, digest_size=8).digest() for text in plain)
    return np.frombuffer(digests, "<i8").astype(np.int64)


def row_checksums(ids: Sequence[str], texts: Sequence[str]) -> np.ndarray:
    """(texts,) a row is the same row if it has the same id and the same text."""
    return checksums(f"{id_}\0{text}" for id_, text in zip(ids, texts, strict=True))


def places(wanted: np.ndarray, among: np.ndarray) -> np.ndarray:
    """Where each of `wanted` stands in `among`, or -1."""
    if not len(among):
        return np.full(len(wanted), -1)
    order = np.argsort(among, kind="stable")
    found = order[np.searchsorted(among, wanted, sorter=order).clip(max=len(among) - 1)]
    return np.where(among[found] == wanted, found, -1)


@dataclass(frozen=True)
class Examples:
    """N coded rows, T themes."""

    rows: np.ndarray  # (N,) checksums of each id and text together
    texts: np.ndarray  # (N,) checksums of each text
    marks: np.ndarray  # (N, T) the themes that people gave
    held_out: np.ndarray  # (N, T) probabilities from a coder that did not learn from the text
    no_answer: np.ndarray  # (N,)
    picked: np.ndarray  # (N,) the row was chosen for coding, and not drawn at random
    reviewed: np.ndarray  # (N,) the codes came from a page, and so override those of the table

    def to_file(self) -> dict[str, np.ndarray]:
        """Its arrays in a model file."""
        return {f"examples.{name}": array for name, array in vars(self).items()}

    @classmethod
    def from_file(cls, saved: Saved, n_themes: int) -> Self:
        """The inverse of `to_file`."""
        rows = saved.array("examples.rows", None, dtype=np.int64)
        return cls(
            rows,
            saved.array("examples.texts", len(rows), dtype=np.int64),
            saved.array("examples.marks", len(rows), n_themes, dtype=bool),
            saved.array("examples.held_out", len(rows), n_themes),
            *(
                saved.array(f"examples.{name}", len(rows), dtype=bool)
                for name in ("no_answer", "picked", "reviewed")
            ),
        )
