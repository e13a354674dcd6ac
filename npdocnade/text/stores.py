"""A corpus's word ids and texts, which move to temporary files when they are large."""

import mmap
import tempfile
from array import array
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import IO, Any

import numpy as np

from ..common.spool import Spool

TEXT_BYTES_IN_MEMORY = 2**22


class TokenStore:
    """A growing array of word ids, with at most so many `in_memory`."""

    def __init__(self, in_memory: int) -> None:
        self.in_memory, self.buffer = in_memory, array("i")
        self.file: IO[bytes] | None = None

    def extend(self, ids: Iterable[int]) -> int:
        """Add `ids`, and return how many there were."""
        before = len(self.buffer)
        self.buffer.extend(ids)
        added = len(self.buffer) - before
        if len(self.buffer) > self.in_memory:
            self.file = self.file or tempfile.TemporaryFile()  # noqa: SIM115 (`finish` closes it)
            self.buffer.tofile(self.file)
            self.buffer = array("i")
        return added

    def finish(self) -> np.ndarray:
        """(tokens,) all the ids."""
        if not self.file:
            return np.frombuffer(self.buffer, np.int32)
        with self.file:
            self.buffer.tofile(self.file)
            self.file.flush()
            # Not np.memmap: joblib would send that to its workers by name, and this file has none.
            mapped = mmap.mmap(self.file.fileno(), 0, access=mmap.ACCESS_READ)
            return np.frombuffer(mapped, np.int32)


@dataclass(eq=False)
class StoredTexts(Sequence[str]):
    """Texts that are read from a spool when they are asked for. A slice is a list."""

    spool: Spool[str]
    rows: np.ndarray

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, at: Any) -> Any:
        rows = self.rows[at]
        return [self.spool[row] for row in rows] if isinstance(at, slice) else self.spool[rows]


def all_texts(spool: Spool[str]) -> Sequence[str]:
    """The texts in `spool`: a list if they are few."""
    size = spool.offsets[-1] + 35 * len(spool)  # with Python's own bytes for each string
    return StoredTexts(spool, np.arange(len(spool))) if size > TEXT_BYTES_IN_MEMORY else list(spool)


def taken(texts: Sequence[str], rows: np.ndarray) -> Sequence[str]:
    """The `texts` that `rows` list. Those in a file stay there."""
    if isinstance(texts, StoredTexts):
        return StoredTexts(texts.spool, texts.rows[rows])
    return [texts[row] for row in rows.tolist()]
