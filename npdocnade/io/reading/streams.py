"""Bytes from files and pipes, and ways to look ahead in a stream without losing any of it."""

import gzip
import io
import lzma
import sys
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import chain
from tarfile import TarError
from typing import IO, Any, TypeVar
from zipfile import BadZipFile

from ...common.batches import batches
from ...common.errors import InputError
from . import limits

T = TypeVar("T")
HEAD_SIZE = 8192
DAMAGE = (EOFError, gzip.BadGzipFile, lzma.LZMAError, zlib.error, TarError, BadZipFile)


def display_name(source: object) -> str:
    """What messages call `source`."""
    return "standard input" if str(source) == "-" else str(source)


@contextmanager
def read_faults(name: str) -> Iterator[None]:
    """Turn an error from a disk or a decompressor into the error that users see."""
    try:
        yield
    except DAMAGE as error:
        cause = str(error).partition("\n")[0].rstrip(":") or "it ends early"
        raise InputError(f"{name}: damaged or cut short ({cause}): get a fresh copy") from error
    except OSError as error:
        raise InputError(
            f"{error.filename or name}: cannot be read ({error.strerror or error}): check the path"
        ) from error


@contextmanager
def library_faults(name: str, kind: str) -> Iterator[None]:
    """Report a damaged file. The libraries raise errors of every type for one."""
    try:
        yield
    except InputError:
        raise
    except Exception as error:
        raise InputError(
            f"{name}: damaged, or not {kind} file ({type(error).__name__}): save it again"
        ) from error


@contextmanager
def open_source(source: object) -> Iterator[IO[bytes]]:
    """Open a file, or standard input for "-"."""
    with read_faults(display_name(source)):
        if str(source) == "-":
            yield sys.stdin.buffer
        else:
            with open(str(source), "rb") as stream:
                yield stream


class _Peekable(io.RawIOBase):
    """A stream whose first bytes can be seen before it is read, which a pipe does not allow."""

    def __init__(self, stream: Any, head_size: int, check: Callable = lambda size: None) -> None:
        self.head: bytes = stream.read(head_size)
        self.size = 0  # bytes handed out so far
        self._unread, self._stream, self._check = io.BytesIO(self.head), stream, check

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._unread.read(len(buffer)) or self._stream.read(len(buffer))
        buffer[: len(data)] = data
        self.size += len(data)
        self._check(self.size)
        return len(data)


def unpack(stream: IO[bytes], name: str) -> tuple[bytes, IO[bytes]]:
    """The first bytes of `stream` and a stream of all of them, decompressed if it is gzip."""
    raw = _Peekable(stream, HEAD_SIZE)
    if raw.head.startswith(b"\x1f\x8b"):
        # Decompress the start at once, so that a file that expands too much is refused quickly.
        packed = _Peekable(io.BufferedReader(raw), limits.HARMLESS_SIZE // limits.MAX_EXPANSION)
        start = gzip.GzipFile(fileobj=io.BytesIO(packed.head))
        with suppress(EOFError, gzip.BadGzipFile):
            while start.read(2**20):
                limits.check_expansion(start.tell(), len(packed.head), name)
        whole = gzip.GzipFile(fileobj=packed, mode="rb")
        raw = _Peekable(whole, HEAD_SIZE, lambda n: limits.check_expansion(n, packed.size, name))
    return raw.head, io.BufferedReader(raw)


def look_ahead(items: Iterable[T], size: Callable[[T], int]) -> tuple[list[T], Iterator[T]]:
    """A sample from the start of `items`, and an iterator over all of them, the sample too."""
    rest = iter(items)
    sample = next(batches(rest, size, limits.SAMPLE_SIZE, limits.SAMPLE_ROWS), [])
    return sample, chain(sample, rest)
