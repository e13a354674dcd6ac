"""Word classes in the usual `paths` format: bits, a word and its count on each line."""

import logging
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from npdocnade.common.errors import InputError
from npdocnade.io.reading.decoding import numbered_lines
from npdocnade.io.storage.atomic import atomic_write
from npdocnade.text.encoder import Encoder

from .classes import WordClasses

log = logging.getLogger(__name__)

_LINE = re.compile(r"([01]+)\s+(.+?)(?:\s+(\d+))?")


def read_classes(path: str | Path, encoder: Encoder) -> WordClasses:
    """The classes of the `encoder`'s words. Those that the file lacks share one more class."""
    entries = []
    for number, line in numbered_lines(path):
        if not (match := _LINE.fullmatch(line)):
            raise InputError(
                f"{path}: line {number}: `class_file` needs bits, a word and its count, "
                "as in: 0110 cat 25"
            )
        entries.append((int(match[3] or 0), encoder.tokenizer.normalize(match[2]), match[1]))
    if not entries:
        raise InputError(f"{path}: is empty: `class_file` needs one line per word")
    # Where normalizing makes two words one, the commoner gives the class.
    paths = {word: bits for _, word, bits in sorted(entries)}
    if not (found := sum(word in paths for word in encoder.words)):
        raise InputError(f"{path}: has no word of the vocabulary: check `class_file`")
    log.info(f"{path} has classes for {found:,} of {len(encoder.words):,} words")
    spare = "1" * (1 + max(map(len, paths.values())))
    return WordClasses.from_paths([paths.get(word, spare) for word in encoder.words])


def write_classes(path: str | Path, classes: Iterable[dict[str, Any]]) -> None:
    """Write the `classes` that `DocumentVectors.word_classes` gives."""
    with atomic_write(path) as stream:
        for row in classes:
            for word, count in zip(row["words"], row["counts"], strict=True):
                stream.write(f"{row['path']}\t{word}\t{count}\n".encode())
