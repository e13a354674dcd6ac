"""A list in a temporary file, so that a stream can be read again in any order."""

import pickle
import tempfile
from array import array
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, Self, TypeVar

from .errors import write_error

T = TypeVar("T")
BYTES_IN_MEMORY = 2**20  # a smaller spool needs no file


class Spool(Sequence[T]):
    """Keeps only the items' offsets in memory. The end of a `with` block deletes the file."""

    def __init__(self, folder: str | Path | None = None) -> None:
        self.folder, self.offsets = str(folder) if folder else None, array("q", [0])
        self.file = tempfile.SpooledTemporaryFile(BYTES_IN_MEMORY, dir=self.folder)  # noqa: SIM115
        self.position = 0  # tracked here, since every seek would flush the file's buffer

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: Any) -> None:
        with suppress(OSError):  # on a full disk, the last flush fails again
            self.file.close()

    __del__ = __exit__

    def append(self, item: T) -> None:
        """Add `item` at the end."""
        try:
            if self.position != self.offsets[-1]:
                self.position = self.file.seek(self.offsets[-1])
            self.position += self.file.write(pickle.dumps(item))
        except OSError as error:
            raise write_error(self.folder or tempfile.gettempdir(), error) from error
        self.offsets.append(self.position)

    def extend(self, items: Iterable[T]) -> None:
        """Add `items` at the end."""
        for item in items:
            self.append(item)

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __getitem__(self, row: Any) -> Any:
        row = range(len(self))[row]
        start, stop = self.offsets[row], self.offsets[row + 1]
        try:
            self.file.seek(start)  # this writes out what is still in the buffer
        except OSError as error:
            raise write_error(self.folder or tempfile.gettempdir(), error) from error
        self.position = stop
        return pickle.loads(self.file.read(stop - start))  # only we can write to this file
