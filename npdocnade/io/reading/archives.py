"""The files in a folder, a zip or a tar, behind one interface. Nothing is extracted."""

import io
import os
import tarfile
import unicodedata
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path, PurePosixPath
from typing import IO, Any, NamedTuple

from ...common.batches import batches
from ...common.errors import InputError
from . import limits
from .streams import read_faults

TAR_SUFFIXES = (".tar", ".tar.gz", ".tgz", ".tar.bz2", ".tar.xz")
TAR_BATCH_SIZE = 64_000_000  # bytes of a tar's files that are read ahead, to put them in order


class Tree(NamedTuple):
    """`files` pairs each path with a handle, which is None unless it is a regular file.

    `open_each` takes handles and gives their streams, one at a time and in that order.
    """

    files: list[tuple[str, Any]]
    open_each: Callable[[list[Any]], Iterator[IO[bytes]]]


def is_tree(path: Path) -> bool:
    """Whether `path` is a folder or an archive."""
    return os.path.isdir(path) or path.name.lower().endswith((".zip", *TAR_SUFFIXES))


@contextmanager
def open_tree(path: Path) -> Iterator[Tree]:
    """List the folder or archive at `path`."""
    with read_faults(str(path)):
        if path.is_dir():
            yield _folder(path)
        elif path.suffix.lower() == ".zip":
            try:
                with zipfile.ZipFile(path) as zipped:
                    yield _zip(zipped, path)
            except (NotImplementedError, UnicodeDecodeError) as error:
                message = f"{path}: an unusual kind of zip ({error}): unpack it first"
                raise InputError(message) from None
        else:
            with tarfile.open(path, encoding="utf-8") as tar:
                yield _tar(tar, path)


def is_hidden(path: str) -> bool:
    """Whether `path` is something that a file manager or an editor left behind."""
    return any(
        (part.startswith((".", "~$")) and part != "..")
        or part in ("__MACOSX", "Thumbs.db", "desktop.ini")
        for part in path.split("/")
    )


def _normal_path(path: str) -> str:
    """The same spelling of a path, whichever system stored it."""
    text = path.encode("utf-8", "surrogateescape").decode("utf-8", "replace").replace("\\", "/")
    return unicodedata.normalize("NFC", str(PurePosixPath(text)).lstrip("/"))


def _without_top_folder(files: list[tuple[str, Any]]) -> list[tuple[str, Any]]:
    """An archive of a folder starts every path with that folder's name."""
    tops = {"".join(path.partition("/")[:2]) for path, _ in files if not is_hidden(path)}
    if len(tops) == 1 and (top := tops.pop()).endswith("/"):
        return [(path.removeprefix(top), handle) for path, handle in files]
    return files


def _folder(root: Path) -> Tree:
    def fail(error: OSError) -> None:
        raise error

    def open_each(paths: list[str]) -> Iterator[IO[bytes]]:
        for path in paths:
            with open(path, "rb") as stream:
                yield stream

    files, visited = [], set()
    for folder, subfolders, names in os.walk(root, onerror=fail, followlinks=True):
        if (real := os.path.realpath(folder)) in visited:  # a link can lead in a circle
            subfolders.clear()
            continue
        visited.add(real)
        hidden = [name for name in subfolders if is_hidden(name)]
        subfolders[:] = sorted(set(subfolders) - set(hidden))
        for name in names + hidden:
            path = os.path.join(folder, name)
            handle = path if os.path.isfile(path) else None
            files.append((_normal_path(os.path.relpath(path, root)), handle))
    return Tree(files, open_each)


def _check_size(count: int, unpacked: int, path: Path) -> None:
    if count > limits.MAX_FILES:
        raise InputError(f"{path}: more than {limits.MAX_FILES:,} files: save them as JSON Lines")
    limits.check_expansion(unpacked, path.stat().st_size, str(path))


def _zip(archive: zipfile.ZipFile, path: Path) -> Tree:
    def name_of(member: zipfile.ZipInfo) -> str:
        if not member.flag_bits & 0x800:  # macOS stores UTF-8 without setting this flag
            with suppress(UnicodeError):
                return member.filename.encode("cp437").decode("utf-8")
        return member.filename

    def open_each(members: list[zipfile.ZipInfo]) -> Iterator[IO[bytes]]:
        for member in members:
            if member.flag_bits & 1:
                raise InputError(f"{path}: needs a password: unpack it first")
            with archive.open(member) as stream:
                yield stream

    members = [member for member in archive.infolist() if not member.filename.endswith("/")]
    _check_size(len(members), sum(member.file_size for member in members), path)
    return Tree(_without_top_folder([(_normal_path(name_of(m)), m) for m in members]), open_each)


def _tar(archive: tarfile.TarFile, path: Path) -> Tree:
    def open_each(members: list[tarfile.TarInfo]) -> Iterator[IO[bytes]]:
        extract: Any = archive.extractfile  # it gives None only for what is not a regular file
        # Seeking back in a compressed tar decompresses it again from the start. So a batch is read
        # in stored order and then yielded in the order asked for. Large files are streamed.
        for batch in batches(members, lambda member: member.size, TAR_BATCH_SIZE):
            small = [m for m in batch if m.size <= TAR_BATCH_SIZE and len(batch) > 1]
            data = {m: extract(m).read() for m in sorted(small, key=lambda member: member.offset)}
            yield from (io.BytesIO(data.pop(m)) if m in data else extract(m) for m in batch)

    files, unpacked = [], 0
    for count, member in enumerate(archive, 1):
        unpacked += member.size
        _check_size(count, unpacked, path)
        if not member.isdir():
            files.append((_normal_path(member.name), member if member.isfile() else None))
    # tarfile takes a damaged header for the end, and never reaches gzip's checksum.
    while rest := archive.fileobj.read(1 << 20):
        unpacked += len(rest)
        _check_size(0, unpacked, path)
        if rest.strip(b"\0"):
            raise tarfile.ReadError("data follows its last readable file")
    return Tree(_without_top_folder(files), open_each)
