"""Document vectors on disk: .npy, .csv, .parquet and word2vec text."""

import csv
import os
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ...common.errors import InputError, require
from ...common.spool import Spool
from ..reading.documents import Document
from ..reading.streams import library_faults, read_faults
from ..reading.tables.delimited import allow_long_cells
from ..reading.wordvectors import as_vector, read_entries
from .atomic import atomic_write
from .seals import seal_file
from .tables import write_csv

SUFFIXES = (".npy", ".csv", ".parquet", ".txt")
LABEL_SEPARATOR = "|"
VECTOR_COLUMN = re.compile(r"v\d+")


class VectorBlock(NamedTuple):
    """Consecutive documents, how many known words each has, and a row of `vectors` for each."""

    documents: Sequence[Document]
    known_words: np.ndarray
    vectors: np.ndarray


def check_vector_path(path: str | Path) -> str:
    """The suffix of `path`. Fail now, and not after the work, if it cannot store vectors."""
    suffix = Path(path).suffix.lower()
    if suffix not in SUFFIXES:
        raise InputError(f"{path}: unknown kind of vector file: end it in {', '.join(SUFFIXES)}")
    if suffix == ".parquet":
        require("pyarrow.parquet", str(path), "formats")
    return suffix


def write_vectors(path: str | Path, blocks: Iterable[VectorBlock]) -> int:
    """Stream `blocks` to `path`, in the format that its suffix names. Returns the rows written."""
    suffix, n_rows, width, has_labels = check_vector_path(path), 0, 0, False
    # A header needs the number of rows and whether any has a label, so the blocks wait in a spool.
    # It is beside the output, because the system's temporary folder may be small or held in memory.
    with Spool[tuple](Path(path).parent) as spool:
        for documents, known_words, vectors in blocks:
            ids = [document.id for document in documents]
            labels = [LABEL_SEPARATOR.join(document.labels) for document in documents]
            columns = {"id": ids, "label": labels, "known_words": list(map(int, known_words))}
            spool.append((columns, vectors.astype("<f4")))
            n_rows, width = n_rows + len(vectors), vectors.shape[1]
            has_labels |= any(labels)
        names = ["id", *["label"] * has_labels, "known_words"]
        header = names + [f"v{column}" for column in range(width)]
        batches = ([*map(columns.get, names), *vectors.T] for columns, vectors in spool)
        if suffix == ".npy":
            _write_npy(path, (n_rows, width), spool)
        elif suffix == ".txt":
            _write_word2vec(path, (n_rows, width), spool)
        elif suffix == ".csv":
            write_csv(path, header, (row for batch in batches for row in zip(*batch, strict=True)))
        else:
            import pyarrow.parquet

            types = ["string"] * (len(names) - 1) + ["int64"] + ["float32"] * width
            schema = pyarrow.schema(zip(header, types, strict=True))
            with atomic_write(path) as stream, pyarrow.parquet.ParquetWriter(stream, schema) as out:
                for batch in batches:
                    out.write_table(pyarrow.table(batch, schema=schema))
            seal_file(path)
    return n_rows


def read_vectors(path: str | Path) -> np.ndarray:
    """The float32 rows of a file that `write_vectors` wrote. A .npy file is memory-mapped."""
    suffix = check_vector_path(path)
    with read_faults(str(path)):
        os.stat(path)  # an absent file is not a damaged one
    with library_faults(str(path), f"a {suffix} vector"):
        if suffix == ".npy":
            vectors: np.ndarray = np.lib.format.open_memmap(path, mode="r")
        elif suffix == ".txt":
            vectors = np.array([as_vector(row, place) for place, _, row in read_entries(path)])
        elif suffix == ".csv":
            vectors = np.array(list(_csv_vectors(path)))
        else:
            table = require("pyarrow.parquet", str(path), "formats").read_table(path)
            columns = table.columns[_first_vector_column(table.column_names) :]
            vectors = np.array([column.to_numpy() for column in columns]).T
    if vectors.ndim != 2 or vectors.size == 0 or vectors.dtype.kind not in "fiu":
        raise InputError(f"{path}: holds no rows of vectors: write the vectors again")
    return vectors.astype(np.float32, copy=False)


def _write_npy(path: str | Path, shape: tuple[int, int], spool: Spool) -> None:
    header = {"descr": "<f4", "fortran_order": False, "shape": shape}
    with atomic_write(path) as stream:
        np.lib.format.write_array_header_1_0(stream, header)
        for _, vectors in spool:
            stream.write(vectors.tobytes())


def _write_word2vec(path: str | Path, shape: tuple[int, int], spool: Spool) -> None:
    uses: dict[str, int] = {}
    with atomic_write(path) as stream:
        stream.write(b"%d %d\n" % shape)
        for columns, vectors in spool:
            for id_, vector in zip(columns["id"], vectors, strict=True):
                key = stem = re.sub(r"[\s\0-\x08]", "_", id_) or "_"  # a space would end the key
                while key in uses:  # a reader keeps one vector for each key
                    uses[stem] += 1
                    key = f"{stem}#{uses[stem]}"
                uses[key] = 1
                stream.write(f"{key} {' '.join(map(str, vector))}\n".encode("utf-8", "replace"))


def _first_vector_column(names: list[str]) -> int:
    return len(names) - len(list(takewhile(VECTOR_COLUMN.fullmatch, reversed(names))))


def _csv_vectors(path: str | Path) -> Iterator[np.ndarray]:
    allow_long_cells()
    with open(path, encoding="utf-8-sig", errors="replace", newline="") as stream:
        reader = csv.reader(stream)
        header = next(reader, [])
        start = _first_vector_column(header)
        for row in filter(None, reader):
            place = f"{path}, line {reader.line_num}"
            if len(row) != len(header):
                raise InputError(f"{place}: {len(row)} fields, not {len(header)}: fix the line")
            yield as_vector(row[start:], place)
