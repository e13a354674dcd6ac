"""Pretrained word vectors for a vocabulary, streamed from GloVe, word2vec and fastText files.

gensim's loader is not used: it holds every word in memory, accepts NaN and short lines, and
fails on tokens with spaces.
"""

import logging
import os
import re
import sys
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import redirect_stdout, suppress
from pathlib import Path
from typing import IO

import numpy as np

from ...common.errors import InputError, require
from . import limits
from .decoding import Decoder, whole_lines
from .streams import look_ahead, open_source, unpack

log = logging.getLogger(__name__)

# Its place in the file, its token, and its numbers, either as unparsed text or as an array.
Entry = tuple[str, str, list[bytes] | np.ndarray]

HEADER = re.compile(rb"\s*(\d{1,12})[ \t]+(\d{1,12})\s*")
DOWNLOADER_NAME = re.compile(r"(glove|word2vec|fasttext|conceptnet)(-[a-z0-9]+)+")
ENDS_IN_A_VALUE = re.compile(rb"\s(-?0\.\d+|-?\d\.\d{2,}|-\d\.\d)(e-?\d+)?$")  # not "web 2.0"
FASTTEXT_MODEL = b"\xba\x16\x4f\x2f"


def read_word_vectors(source: str | Path, words: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
    """The vectors (words, width) of `words`, in float32, and a mask (words,) of those found.

    `source` is a file or a name that `gensim.downloader` knows. A word that the file lacks takes
    the first entry that differs only in case; failing that, its row is zero.
    """
    spelled = [unicodedata.normalize("NFC", word) for word in words]
    rows_of = defaultdict(list)
    for row, word in enumerate(spelled):
        rows_of[word.casefold()].append(row)
    found, exact = np.zeros((2, len(words)), dtype=bool)
    matrix = None
    for place, token, numbers in read_entries(_locate(source)):
        token = unicodedata.normalize("NFC", token)
        for row in rows_of.get(token.casefold(), ()):
            if not found[row] or (token == spelled[row] and not exact[row]):
                if matrix is None:
                    matrix = np.zeros((len(words), len(numbers)), dtype=np.float32)
                matrix[row] = as_vector(numbers, place)
                found[row], exact[row] = True, token == spelled[row]
    if matrix is None:
        raise InputError(
            f"{source}: has none of the vocabulary's {len(words):,} words: "
            "use vectors for the corpus's language"
        )
    log.info("%s: vectors for %d of %d words", source, found.sum(), len(words))
    return matrix, found


def as_vector(numbers: Sequence[bytes | str] | np.ndarray, place: str) -> np.ndarray:
    """An entry's numbers as finite float32."""
    try:
        with np.errstate(over="ignore"):
            vector = np.asarray(numbers, dtype=np.float32)
    except ValueError:
        raise InputError(f"{place}: a value is missing or is not a number: fix the line") from None
    if not np.isfinite(vector).all():
        raise InputError(f"{place}: a value is NaN or infinite: remove the entry")
    return vector


def read_entries(path: str | Path) -> Iterator[Entry]:
    """Every entry of a vector file, text or binary, gzipped or not."""
    name, decoder = str(path), Decoder()
    with open_source(path) as packed:
        head, stream = unpack(packed, name)
        first, _, rest = head.partition(b"\n")
        if (header := HEADER.fullmatch(first)) and _is_binary(rest, int(header[2])):
            stream.readline()
            yield from _binary_entries(stream, int(header[1]), int(header[2]), name)
        elif head.startswith(FASTTEXT_MODEL):
            raise InputError(f"{name}: a whole fastText model: give its .vec file instead")
        elif decoder.is_binary(head):
            raise InputError(f"{name}: not word vectors: give a GloVe, word2vec or .vec file")
        else:
            yield from _text_entries(whole_lines(decoder.pieces(head, stream, name), name), name)


def _locate(source: str | Path) -> str | Path:
    if os.path.exists(source):
        return source
    if not DOWNLOADER_NAME.fullmatch(str(source)):
        raise InputError(
            f"{source}: no such file: give a file of word vectors, "
            "or a gensim name such as glove-wiki-gigaword-100"
        )
    downloader = require("gensim.downloader", f"downloading {source}")
    cached = Path(downloader.BASE_DIR, str(source), f"{source}.gz")
    if cached.is_file():  # gensim would first ask the network for its list of names
        return cached
    try:
        # Without return_path, gensim would run code that it downloads. It prints its progress.
        with redirect_stdout(sys.stderr):
            return downloader.load(str(source), return_path=True)
    except Exception as error:  # a failed checksum is a bare Exception
        cause = " ".join(str(error).split())
        raise InputError(
            f"{source}: no such file, and gensim could not download it ({cause}): "
            "check the name and the network, or give a file"
        ) from error


def _is_binary(body: bytes, width: int) -> bool:
    """Whether what follows the header holds raw floats."""
    if _count_numbers(body.partition(b"\n")[0]) >= width:
        return False
    first_vector = body.partition(b" ")[2][: 4 * width]
    return bool(re.search(rb"[\0-\x08]", body) or re.match(rb"[^\n]*[^\s -~]", first_vector))


def _check_width(width: int, name: str) -> None:
    if not 0 < width <= limits.MAX_VECTOR_WIDTH:
        raise InputError(
            f"{name}, line 1: not a word and 1 to {limits.MAX_VECTOR_WIDTH:,} numbers: "
            "give a GloVe, word2vec or .vec file"
        )


def _binary_entries(stream: IO[bytes], count: int, width: int, name: str) -> Iterator[Entry]:
    _check_width(width, name)
    for number in range(1, count + 1):
        place, token = f"{name}, entry {number}", bytearray()
        while (byte := stream.read(1)) not in (b" ", b"") and len(token) < 10_000:
            token += byte
        data = stream.read(4 * width)
        if byte != b" " or len(data) < 4 * width:
            raise InputError(f"{place} of {count}: damaged or cut short: get a fresh copy")
        vector = as_vector(np.frombuffer(data, "<f4"), place)
        yield place, token.lstrip(b"\n").decode("utf-8", "replace"), vector


def _count_numbers(line: bytes) -> int:
    """How many numbers end `line`, not counting its first field."""
    count = 0
    with suppress(ValueError):
        for field in reversed(line.split()[1:]):
            float(field)
            count += 1
    return count


def _text_entries(text: Iterable[str], name: str) -> Iterator[Entry]:
    # Bytes split only at ASCII spaces, and a no-break space can be a token.
    numbered = ((number, line.encode()) for number, line in enumerate(text, 1))
    sample, lines = look_ahead((x for x in numbered if x[1].strip()), lambda x: len(x[1]))
    if not sample:
        raise InputError(f"{name}: empty: give a GloVe, word2vec or .vec file")
    if header := HEADER.fullmatch(sample[0][1]):
        next(lines)
        width = int(header[2])
    else:
        widths = Counter(_count_numbers(line) for _, line in sample[:50])
        width = max(widths, key=lambda width: (widths[width], width))
    _check_width(width, name)
    count = 0
    for number, line in lines:
        place = f"{name}, line {number}"
        token, *numbers = line.rsplit(None, width)
        spaced = b" " in token or b"\t" in token
        if len(numbers) < width or (spaced and ENDS_IN_A_VALUE.search(token)):
            raise InputError(
                f"{place}: {len(line.split()) - 1} values where {width} are expected: "
                "fix or remove the line"
            )
        # Parsing is the slow part, so it waits until a word is wanted. An "n" is NaN or inf.
        if b"n" in line[len(token) :].lower():
            as_vector(numbers, place)
        count += 1
        yield place, token.strip().decode(), numbers
    if header and count != int(header[1]):
        log.warning(f"{name}: its header promises {int(header[1])} entries, but it has {count}")
