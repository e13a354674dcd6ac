"""The model file: one .npz of plain arrays and a JSON header. docs/model-format.md describes it."""

import json
import math
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from ...common.errors import InputError
from .atomic import atomic_write

T = TypeVar("T")

FORMAT_VERSION = 4
KINDS = {  # what a file of each kind holds, and the command that makes one
    "npdocnade": "a topic model, from `npdocnade train`",
    "coder": "a coder, from `npdocnade learn`",
    "npdv": "a language model, from `npdv train`",
}
MAX_ARRAY_BYTES = 16 * 2**30
MAX_HEADER_BYTES = 256 * 2**20
MAX_EXPANSION = 100  # unpacked size over file size; trained weights hardly compress

_READ_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, ValueError, RuntimeError, SyntaxError)


@dataclass(frozen=True)
class Saved:
    """The contents of a model file."""

    header: dict[str, Any]
    arrays: dict[str, np.ndarray]

    def array(self, name: str, *shape: int | None, dtype: type = np.float32) -> np.ndarray:
        """The array `name`, checked against `shape`, where None is any size."""
        array = self.arrays[name]
        sizes = zip(shape, array.shape, strict=False)
        fits = array.ndim == len(shape) and all(wanted in (None, size) for wanted, size in sizes)
        if not fits or array.dtype.kind != np.dtype(dtype).kind:
            raise ValueError(f"{name} is {array.dtype} of shape {array.shape}, expected {shape}")
        if not np.isfinite(array).all():
            raise ValueError(f"{name} holds NaN or infinity")
        return array.astype(dtype, copy=False)

    def settings(self, settings_class: type[T]) -> T:
        """The stored settings, with JSON's lists turned back into tuples."""
        stored = self.header["settings"].items()
        if None in dict(stored).values():
            raise ValueError("a setting has no value")
        return settings_class(**{k: tuple(x) if isinstance(x, list) else x for k, x in stored})

    def training(self) -> dict[str, Any]:
        """The record of how the model was trained."""
        record = self.header["training"]
        history = [row | {"loss": float(row["loss"])} for row in record["history"]]
        return record | {"history": history}


def write_model(
    path: str | Path, kind: str, header: Mapping[str, Any], arrays: Mapping[str, np.ndarray]
) -> None:
    """Write the file atomically, marked with its `kind` and the format's version."""
    text = json.dumps({"format": FORMAT_VERSION, "kind": kind, **header}, default=_json_value)
    entries: dict[str, Any] = {"header": np.frombuffer(text.encode(), np.uint8), **arrays}
    with atomic_write(path) as stream:
        np.savez(stream, **entries)


@contextmanager
def open_model(path: str | Path, kind: str) -> Iterator[Saved]:
    """Read a file of this `kind`. An error in the block is reported as an inconsistent model."""
    saved = _read(path)
    version, found = saved.header.get("format"), saved.header.get("kind")
    needed = KINDS.get(kind, kind)
    if not isinstance(version, int) or version < 1 or not isinstance(found, str):
        raise InputError(f"{path}: is not a model file: this needs {needed}")
    if version > FORMAT_VERSION:
        raise InputError(
            f"{path}: has model format {version}, and this release reads up to {FORMAT_VERSION}: "
            "upgrade npdocnade"
        )
    if found != kind:
        raise InputError(f"{path}: is {KINDS.get(found, found)}, and this needs {needed}")
    try:
        yield saved
    except (KeyError, IndexError, TypeError, AttributeError, ValueError) as error:
        cause = f"it lacks {error}" if isinstance(error, KeyError) else error
        raise InputError(f"{path}: the model is inconsistent ({cause}): train it again") from error


def _read(path: str | Path) -> Saved:
    try:
        with zipfile.ZipFile(path) as archive:
            entries = archive.infolist()
            limit = min(MAX_ARRAY_BYTES, MAX_EXPANSION * Path(path).stat().st_size)
            if sum(entry.file_size for entry in entries) > limit:
                raise ValueError(f"its arrays exceed the limit of {limit:,} bytes")
            if "header.npy" not in archive.namelist():
                raise ValueError("it has no header")
            if archive.getinfo("header.npy").file_size > MAX_HEADER_BYTES:
                raise ValueError(f"its header exceeds the limit of {MAX_HEADER_BYTES:,} bytes")
            arrays = {x.filename.removesuffix(".npy"): _read_array(archive, x) for x in entries}
        header = json.loads(arrays.pop("header").tobytes())
    except OSError as error:
        raise InputError(f"{path}: cannot be read ({error.strerror or error})") from error
    except _READ_ERRORS as error:
        raise InputError(f"{path}: is not a model file, or is damaged ({error})") from error
    return Saved(header if isinstance(header, dict) else {}, arrays)


def _read_array(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> np.ndarray:
    # NumPy would allocate any shape that the entry claims, so check the shape first.
    with archive.open(entry) as stream:
        np.lib.format.read_magic(stream)
        shape, _, dtype = np.lib.format.read_array_header_1_0(stream)
        if dtype.kind not in "biuf" or math.prod(shape) * dtype.itemsize > entry.file_size:
            raise ValueError(f"{entry.filename} is not the plain array of numbers that it claims")
        stream.seek(0)
        return np.lib.format.read_array(stream, allow_pickle=False)


def _json_value(value: Any) -> Any:
    """What JSON should hold in place of an array, a set or a path."""
    if hasattr(value, "tolist"):
        return value.tolist()
    return sorted(value) if isinstance(value, set | frozenset) else str(value)
