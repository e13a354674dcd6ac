"""Bytes to text: UTF-8, or what a byte-order mark or the user names, or else Windows-1252."""

import codecs
import io
import logging
import re
from collections.abc import Iterable, Iterator
from typing import IO

from ..errors import InputError
from . import limits

log = logging.getLogger(__name__)

PIECE_SIZE = 65536
# UTF-32's little-endian mark starts with UTF-16's, so it has to come first.
MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
SIGNATURES = (b"%PDF-", b"PK\3\4", b"PAR1\x15", b"\x89PNG", b"\xff\xd8\xff")
CONTROL_BYTES = re.compile(rb"[\0-\x07\x0e-\x1a]")
UNDECODED = re.compile("[\ud800-\udfff]")  # where "surrogateescape" puts bytes it cannot decode


class Decoder:
    """Decodes the files of one corpus, and warns only once if they are not UTF-8."""

    def __init__(self, encoding: str | None = None) -> None:
        self.encoding = encoding
        self._warned = False

    def is_binary(self, head: bytes) -> bool:
        """Whether a file that starts with `head` is something other than text."""
        if b"\0" in "a".encode(self._encoding_of(head)):  # UTF-16 and UTF-32 are full of zeros
            return False
        controls = len(CONTROL_BYTES.findall(head)) if b"\0" in head else 0
        return head.startswith(SIGNATURES) or controls > len(head) / 50  # a stray NUL is harmless

    def pieces(self, head: bytes, stream: IO[bytes], name: str) -> Iterator[str]:
        """The lines of `stream`, which starts with `head`, with every line end as "\\n".

        A very long line comes in several pieces, so that JSON on one line can be streamed.
        """
        if self.is_binary(head):
            raise InputError(
                f"{name}: not a text file: save it as text, name its --format, or pass "
                "--encoding utf-16-le if it is UTF-16 without a byte-order mark"
            )
        encoding = self._encoding_of(head)
        text = io.TextIOWrapper(stream, encoding, errors="surrogateescape")
        line = 1
        try:
            while piece := text.readline(PIECE_SIZE):
                if not piece.isascii():
                    piece = piece.lstrip("\ufeff")  # files joined with `cat` have several marks
                    if UNDECODED.search(piece):
                        piece = self._fall_back(piece, encoding, f"{name}, line {line}")
                line += piece.endswith("\n")
                yield piece
        except UnicodeError:
            raise _wrong_encoding(f"{name}, line {line} or later", encoding) from None

    def _encoding_of(self, head: bytes) -> str:
        marked = (encoding for mark, encoding in MARKS.items() if head.startswith(mark))
        return self.encoding or next(marked, "utf-8")

    def _fall_back(self, piece: str, encoding: str, place: str) -> str:
        if self.encoding or encoding != "utf-8":
            raise _wrong_encoding(place, encoding)
        if not self._warned:
            self._warned = True
            log.warning(
                "%s: not UTF-8, so this and any such line is read as Windows-1252; "
                "if that is wrong, pass --encoding",
                place,
            )
        return piece.encode("utf-8", "surrogateescape").decode("cp1252", "replace")


def _wrong_encoding(place: str, encoding: str) -> InputError:
    return InputError(f"{place}: not valid {encoding}: name the right encoding with --encoding")


def whole_lines(pieces: Iterable[str], name: str) -> Iterator[str]:
    """Join the pieces of long lines."""
    number, start = 1, ""
    for piece in pieces:
        if start:
            limits.check_document_size(len(start) + len(piece), f"{name}, line {number}")
        start += piece
        if piece.endswith("\n"):
            yield start
            number, start = number + 1, ""
    if start:
        yield start
