"""Write a file so that a kill or a full disk leaves the old one whole."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from ...common.errors import InputError, write_error


def check_writable(path: str | Path, *inputs: str | Path | None) -> None:
    """Fail now, and not after the work, if `path` cannot be written or is one of `inputs`."""
    if path == "":
        raise InputError("the path to write is empty: name a file")
    target = Path(os.path.realpath(path))
    with write_faults(path):
        if target.is_dir() or str(path).endswith(("/", os.sep)):
            raise InputError(f"{path}: is a folder: name a file to write")
        if not target.parent.is_dir():
            raise InputError(f"{path}: there is no folder {target.parent}: create it first")
        for source in inputs:
            if source is not None and str(source) != "-" and _is_same_file(source, target):
                raise InputError(f"{path}: is also an input and would be lost: write elsewhere")
        if target.exists() and not os.access(target, os.W_OK):
            raise InputError(f"{path}: is read-only: write elsewhere")
        if not _is_device(path):
            probe = _temporary_name(target)  # only a real write shows that the folder allows one
            probe.touch(exist_ok=False)
            probe.unlink()


@contextmanager
def atomic_write(path: str | Path) -> Iterator[BinaryIO]:
    """A binary stream whose bytes replace the file at `path` only if the block succeeds."""
    with write_faults(path):
        if _is_device(path):  # renaming would replace /dev/null itself
            with open(path, "wb") as stream:
                yield stream
            return
        target = Path(os.path.realpath(path))  # a link stays a link
        temporary = _temporary_name(target)
        try:
            with open(temporary, "xb") as stream:
                with suppress(OSError):  # there may be no old file, or no permissions on this disk
                    shutil.copymode(target, temporary)
                yield stream
                stream.flush()
                os.fsync(stream.fileno())
            os.replace(temporary, target)
        finally:
            temporary.unlink(missing_ok=True)


@contextmanager
def write_faults(path: str | Path) -> Iterator[None]:
    """Turn an OSError in the block into the error that users see."""
    try:
        yield
    except OSError as error:
        raise write_error(path, error) from error


def _temporary_name(target: Path) -> Path:
    return target.with_name(f".{target.name[:40]}.{secrets.token_hex(4)}.tmp")


def _is_device(path: str | Path) -> bool:
    return os.path.exists(path) and not os.path.isfile(path)


def _is_same_file(one: str | Path, other: Path) -> bool:
    try:
        return os.path.samefile(one, other)
    except OSError:
        return Path(os.path.realpath(one)) == other
