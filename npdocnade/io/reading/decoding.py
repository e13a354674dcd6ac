"""Bytes to text, in one call: UTF-8, or what the user or a byte-order mark names."""

import codecs
import io
import logging
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

from ...common.errors import InputError
from . import limits
from .streams import display_name, open_source, unpack

log = logging.getLogger(__name__)

PIECE_SIZE = 65536
# UTF-32's little-endian mark starts with UTF-16's, so it has to come first.
BYTE_ORDER_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
BINARY_SIGNATURES = (b"%PDF-", b"PK\3\4", b"PAR1\x15", b"\x89PNG", b"\xff\xd8\xff")
CONTROL_BYTES = re.compile(rb"[\0-\x07\x0e-\x1a]")
INVALID_FLAG = "\udfff"  # no valid text holds this, so it can mark where bytes were invalid


def _as_windows_1252(error: Any) -> tuple[str, int]:
    invalid = error.object[error.start : error.end]
    return INVALID_FLAG + invalid.decode("cp1252", "replace"), error.end


codecs.register_error(__name__, _as_windows_1252)


@dataclass
class Decoder:
    """Decodes the files of one corpus, and warns only once if they are not UTF-8."""

    encoding: str | None = None
    advice: str = "save it as UTF-8"
    warned: bool = False

    def is_binary(self, head: bytes) -> bool:
        """Whether a file that starts with `head` is something other than text."""
        if b"\0" in "a".encode(self._encoding_of(head)):  # UTF-16 and UTF-32 are full of zeros
            return False
        # A single NUL is harmless, so count the control bytes.
        controls = len(CONTROL_BYTES.findall(head)) if b"\0" in head else 0
        return head.startswith(BINARY_SIGNATURES) or controls > len(head) / 50

    def pieces(self, head: bytes, stream: IO[bytes], name: str) -> Iterator[str]:
        """The lines of `stream`, which starts with `head`, with every line end as "\\n".

        A very long line comes in several pieces, so that JSON on one line can be streamed.
        """
        if self.is_binary(head):
            raise InputError(f"{name}: not a text file: {self.advice}")
        encoding, line = self._encoding_of(head), 1
        text = io.TextIOWrapper(stream, encoding, errors=__name__)
        try:
            while piece := text.readline(PIECE_SIZE):
                if INVALID_FLAG in piece:
                    self._report_invalid_bytes(f"{name}, line {line}", encoding)
                line += piece.endswith("\n")
                # Files that were joined with `cat` have byte-order marks in the middle.
                yield piece.replace(INVALID_FLAG, "").lstrip("\ufeff")
        except UnicodeError:  # UTF-16 and UTF-32 raise this if their mark is missing
            self._report_invalid_bytes(name, encoding)

    def _encoding_of(self, head: bytes) -> str:
        marked = (encoding for mark, encoding in BYTE_ORDER_MARKS.items() if head.startswith(mark))
        return self.encoding or next(marked, "utf-8")

    def _report_invalid_bytes(self, place: str, encoding: str) -> None:
        if self.encoding or encoding != "utf-8":
            raise InputError(f"{place}: not valid {encoding}: {self.advice}")
        if not self.warned:
            self.warned = True
            log.warning(
                f"{place}: bytes that are not UTF-8 are read as Windows-1252, here and elsewhere; "
                f"if that is wrong, {self.advice}"
            )


def whole_lines(pieces: Iterable[str], name: str) -> Iterator[str]:
    """Join the pieces of long lines."""
    number, parts, size = 1, [], 0
    for piece in pieces:
        parts.append(piece)
        size += len(piece)
        if len(parts) > 1:
            limits.check_document_size(size, f"{name}, line {number}")
        if piece.endswith("\n"):
            yield "".join(parts)
            number, parts, size = number + 1, [], 0
    if size:
        yield "".join(parts)


def numbered_lines(path: str | Path) -> Iterator[tuple[int, str]]:
    """The stripped lines of a word list that are not blank, each with its number from 1."""
    name = display_name(path)
    with open_source(path) as stream:
        lines = whole_lines(Decoder().pieces(*unpack(stream, name), name), name)
        yield from ((number, line.strip()) for number, line in enumerate(lines, 1) if line.strip())
