"""Word classes in the usual `paths` format: bits, a word and its count on each line."""

import logging
import re
from collections.abc import Callable, Iterable
from pathlib import Path

from npdocnade.common.errors import InputError
from npdocnade.io.reading.decoding import numbered_lines
from npdocnade.io.storage.atomic import atomic_write
from npdocnade.text.encoder import Encoder

from .classes import WordClasses

log = logging.getLogger(__name__)

_LINE = re.compile(r"([01]+)\s+(.+?)(?:\s+(\d+))?")


def read_paths(path: str | Path, normalize: Callable[[str], str]) -> dict[str, str]:
    """{word: bits}. Where `normalize` makes two words one, the commoner gives the class."""
    entries = []
    for number, line in numbered_lines(path):
        if not (match := _LINE.fullmatch(line)):
            raise InputError(
                f"{path}: line {number}: `class_file` needs bits, a word and its count, "
                "as in: 0110 cat 25"
            )
        entries.append((int(match[3] or 0), normalize(match[2]), match[1]))
    if not entries:
        raise InputError(f"{path}: is empty: `class_file` needs one line per word")
    return {word: bits for _, word, bits in sorted(entries)}


def read_classes(path: str | Path, encoder: Encoder) -> WordClasses:
    """The classes of the `encoder`'s words. Those that the file lacks share one more class."""
    paths = read_paths(path, encoder.tokenizer.normalize)
    if not (found := sum(word in paths for word in encoder.words)):
        raise InputError(f"{path}: has no word of the vocabulary: check `class_file`")
    log.info(f"{path} has classes for {found:,} of {len(encoder.words):,} words")
    spare = "1" * (1 + max(map(len, paths.values())))
    return WordClasses.from_paths([paths.get(word, spare) for word in encoder.words])


def write_paths(path: str | Path, entries: Iterable[tuple[str, str, int]]) -> None:
    """Write `entries` of bits, word and count."""
    with atomic_write(path) as stream:
        stream.writelines(f"{bits}\t{word}\t{count}\n".encode() for bits, word, count in entries)
