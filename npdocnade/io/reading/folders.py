"""The documents in a folder or an archive: one per file, or the rows of the tables there."""

import logging
import os
import re
from collections.abc import Container, Iterator
from pathlib import Path, PurePosixPath
from typing import IO, Any

from ...common.batches import batches
from ...common.errors import InputError
from . import limits
from .annotated import xml_text
from .archives import Tree, is_hidden, open_tree
from .decoding import Decoder
from .documents import Document, ReadOptions
from .formats import OFFICE_ADVICE, OFFICE_SUFFIXES, TABLE_SUFFIXES, file_documents, suffix_of
from .outputs import output_kind
from .streams import unpack

log = logging.getLogger(__name__)

README_OR_LICENSE = re.compile(r"(readme|licen[cs]e)(\.\w+)?", re.IGNORECASE)
SPARK_PART = re.compile(r"(^|/)part-\d+[^/]*\.(csv|json)")


def folder_documents(root: Path, options: ReadOptions, decoder: Decoder) -> Iterator[Document]:
    """The documents under `root`, in the order of their paths."""
    with open_tree(root) as tree:
        listed = _listed_labels(tree, root, decoder)
        files = _candidates(tree, root, listed)
        # Only the commoner kind is read: the other files are likely metadata or notes.
        tables = [file for file in files if suffix_of(file[0]) in TABLE_SUFFIXES]
        texts = [file for file in files if suffix_of(file[0]) not in TABLE_SUFFIXES]
        as_rows = bool(options.format or options.text_columns) or len(tables) >= len(texts)
        if options.format != "lines":
            files = (tables or texts) if as_rows else texts
        files.sort(key=lambda file: file[0].split("/"))
        if files and not as_rows:
            origin = "cats.txt" if listed else "subfolders, if any"
            log.info(f"{root}: one document per file; labels from {origin} (to change: --format)")

        read = set()
        streams = tree.open_each([handle for _, handle in files])
        for (path, _), stream in zip(files, streams, strict=True):
            name, folder = f"{root}/{path}", PurePosixPath(path).parent.name
            labels = listed[path] if listed else (folder,) if folder else ()
            if options.format == "lines" and len(files) > 1:
                labels = labels or (PurePosixPath(path).name.removesuffix(".txt"),)
            if as_rows:
                for document in file_documents(stream, name, options, decoder):
                    id_ = f"{path}:{document.id}" if len(files) > 1 else document.id
                    yield document._replace(id=id_, labels=document.labels or labels)
            elif (whole := _file_text(stream, name, decoder)) is not None:
                yield Document(path, whole, labels)
            else:
                continue
            read.add(path)

        _warn_of_skipped({path for path, _ in tree.files} - read, root, bool(listed), bool(read))


def _candidates(tree: Tree, root: Path, listed: Container[str] | None) -> list[tuple[str, Any]]:
    """The files that may hold documents."""
    files = [
        (path, handle)
        for path, handle in tree.files
        if handle is not None and not is_hidden(path) and not README_OR_LICENSE.fullmatch(path)
        if listed is None or path in listed
        if not (root.is_dir() and _is_output(handle))
    ]
    # Spark and its relatives keep their own records beside a table, in `_SUCCESS` and the like.
    data = [file for file in files if "/_" not in f"/{file[0]}"]
    is_dataset = any(suffix_of(path) == ".parquet" or SPARK_PART.search(path) for path, _ in data)
    return data if is_dataset else files


def _is_output(path: str) -> bool:
    """Whether a file is an earlier output, or an empty table that waits to be replaced by one."""
    return bool(output_kind(path)) if os.path.getsize(path) else suffix_of(path) in TABLE_SUFFIXES


def _warn_of_skipped(paths: set[str], root: Path, listed: bool, read_any: bool) -> None:
    skipped = sorted(path for path in paths if not path.endswith(".tmp") or not is_hidden(path))
    has_office_files = any(suffix_of(path) in OFFICE_SUFFIXES for path in skipped)
    if has_office_files and not read_any:
        raise InputError(f"{root}: no documents: {OFFICE_ADVICE}")
    if skipped:
        log.warning(
            f"{root}: skipped {len(skipped)} file(s) that are hidden, binary, earlier outputs "
            f"or not documents{' listed in cats.txt' * listed}: "
            + ", ".join(skipped[:5] + ["..."] * (len(skipped) > 5))
            + f"; {OFFICE_ADVICE}" * has_office_files
        )


def _file_text(stream: IO[bytes], name: str, decoder: Decoder) -> str | None:
    """All the text of a file, or None if it is binary."""
    head, stream = unpack(stream, name)
    if decoder.is_binary(head):
        return None
    if suffix_of(name) == ".xml":
        return xml_text(stream, name)
    pieces = decoder.pieces(head, stream, name)
    text = "".join(next(batches(pieces, len, limits.MAX_DOCUMENT_SIZE + 1), []))
    limits.check_document_size(len(text), name)
    return text


def _listed_labels(tree: Tree, root: Path, decoder: Decoder) -> dict[str, tuple[str, ...]] | None:
    """The labels in NLTK's `cats.txt`, whose lines are a path and then labels."""
    handles = dict(tree.files)
    if handles.get("cats.txt") is None:
        return None
    name = f"{root}/cats.txt"
    texts = [_file_text(stream, name, decoder) for stream in tree.open_each([handles["cats.txt"]])]
    rows = [line.split() for line in (texts[0] or "").split("\n") if line.strip()]
    listed = {path: tuple(labels) for path, *labels in rows}
    missing = [path for path in listed if path not in handles]
    if len(missing) == len(listed):
        return None  # it names no file here, so it is an ordinary document
    if missing:
        log.warning("%s: lists %d absent file(s), such as %s", name, len(missing), missing[0])
    return listed
