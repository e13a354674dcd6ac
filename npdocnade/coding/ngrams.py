"""TF-IDF of words, word pairs and character n-grams. Stop words are kept, and so is negation.

An n-gram is known by its checksum, so a block of texts is counted with array operations, and a
coder holds no table of strings.
"""

import functools
import itertools
import re
import zlib
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields
from typing import Self

import numpy as np
from scipy import sparse

from ..io.storage.modelfile import Saved
from ..text.cleaning import cleaned
from ..text.negation import mark_negation
from ..text.ragged import Ragged
from ..text.scripts import letter_patterns
from ..text.tokens import Tokenizer

CHARACTER_LENGTHS = (2, 3, 4, 5)
MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)  # of the checksums; model files depend on it
WORD, PAIR, CHARACTERS = range(3)  # the kinds of n-gram, kept in a key's last two bits


@functools.cache
def _token_pattern(ascii_only: bool) -> re.Pattern[str]:
    letters, _ = letter_patterns(ascii_only)
    # A sign, an emoji and a character of a script with no spaces are each a token.
    return re.compile(rf"{letters}(?:_{letters})?|\S")


def plain_text(text: str, tokenizer: Tokenizer) -> str:
    """`text` as its n-grams are counted: "Wasn't very kind" becomes "wasnt very not_kind"."""
    text = tokenizer.normalize(cleaned(text) if tokenizer.clean else text)
    return mark_negation(text.replace("_", " "), tokenizer.languages).replace("'", "")


def _keys(checksums: np.ndarray, kind: int) -> np.ndarray:
    return ((checksums * MULTIPLIER) >> np.uint64(3)).astype(np.int64) & ~3 | kind


def _character_keys(words: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
    """The key of each n-gram inside a word or at its edge, and the number of that word."""
    padded = "".join(f" {word} " for word in words).encode("utf-32-le", "replace")
    characters = np.frombuffer(padded, np.uint32).astype(np.uint64)
    owners = np.repeat(np.arange(len(words)), [len(word) + 2 for word in words])
    keys, keys_owners, checksums = [], [], characters
    for length in CHARACTER_LENGTHS:
        checksums = checksums[:-1] * MULTIPLIER + characters[length - 1 :]
        is_inside = owners[: len(checksums)] == owners[length - 1 :]
        keys.append(_keys(checksums[is_inside], CHARACTERS))
        keys_owners.append(owners[: len(checksums)][is_inside])
    return np.concatenate(keys), np.concatenate(keys_owners)


def count_ngrams(texts: Sequence[str]) -> tuple[np.ndarray, sparse.csr_array]:
    """The sorted keys of the n-grams in `texts`, and their (texts, keys) counts."""
    ids: defaultdict[str, int] = defaultdict(itertools.count().__next__)
    tokens = (_token_pattern(text.isascii()).findall(text) for text in texts)
    documents = Ragged.of([ids[token] for token in own] for own in tokens)
    checksums = np.array([zlib.crc32(word.encode(errors="replace")) for word in ids], np.uint64)
    inner, inner_words = _character_keys(list(ids))
    running, seconds = checksums[documents.words], np.flatnonzero(documents.positions)
    pairs = _keys(running[seconds - 1] * MULTIPLIER + running[seconds], PAIR)
    of_words = np.concatenate([_keys(checksums, WORD), inner])
    keys, columns = np.unique(np.concatenate([of_words, pairs]), return_inverse=True)

    def counts(rows: np.ndarray, columns: np.ndarray, height: int) -> sparse.csr_array:
        places = (rows.astype(np.int32), columns.astype(np.int32))
        return sparse.csr_array((np.ones(len(rows), np.float32), places), (height, len(keys)))

    words = np.concatenate([np.arange(len(ids)), inner_words])
    by_word = counts(words, columns[: len(words)], len(ids))
    by_pair = counts(documents.owners[seconds], columns[len(words) :], len(texts))
    return keys, documents.counts(len(ids)) @ by_word + by_pair


@dataclass(frozen=True)
class Ngrams:
    """Turns texts into vectors, with a column for each n-gram of a coder's examples."""

    keys: np.ndarray  # (n-grams,) sorted; those of the examples, and the corpus's repeated ones
    idf: np.ndarray  # (n-grams,)
    is_column: np.ndarray  # (n-grams,) the others count only towards a vector's length

    @classmethod
    def of(cls, examples: Sequence[str], others: Iterable[str], tokenizer: Tokenizer) -> Self:
        """For a corpus of `examples` and `others`."""
        keys, counts = count_ngrams([plain_text(text, tokenizer) for text in (*examples, *others)])
        frequencies = np.bincount(counts.indices, minlength=len(keys))
        idf = 1 + np.log((counts.shape[0] + 1) / (frequencies + 1))
        is_column = np.zeros(len(keys), bool)
        is_column[counts.indices[: counts.indptr[len(examples)]]] = True
        kept = is_column | (frequencies > 1)
        return cls(keys[kept], idf[kept].astype(np.float32), is_column[kept])

    @functools.cached_property
    def columns(self) -> np.ndarray:
        """(n-grams,) each one's column, if it has one."""
        return np.maximum(np.cumsum(self.is_column, dtype=np.int32) - 1, 0)

    @property
    def width(self) -> int:
        """The number of columns."""
        return int(self.columns[-1]) + 1

    def vectors(self, texts: Sequence[str], tokenizer: Tokenizer) -> sparse.csr_array:
        """(texts, width). The words and the characters each have half of a text's weight."""
        keys, counts = count_ngrams([plain_text(text, tokenizer) for text in texts])
        found = np.searchsorted(self.keys, keys).clip(max=len(self.keys) - 1)
        is_known = self.keys[found] == keys
        idf = np.where(is_known, self.idf[found], self.idf.max())
        values = (1 + np.log(counts.data)) * idf[counts.indices]
        owners = np.repeat(np.arange(len(texts), dtype=np.int32), np.diff(counts.indptr))
        halves = 2 * owners + (keys & 3 == CHARACTERS)[counts.indices]
        values /= np.sqrt(2 * np.bincount(halves, values**2)).astype(np.float32)[halves]
        values *= (is_known & self.is_column[found])[counts.indices]
        parts = (values, self.columns[found][counts.indices], counts.indptr)
        vectors = sparse.csr_array(parts, shape=(len(texts), self.width))
        vectors.eliminate_zeros()
        return vectors

    def to_file(self) -> dict[str, np.ndarray]:
        """Its arrays in a model file."""
        return {f"ngrams.{field.name}": getattr(self, field.name) for field in fields(self)}

    @classmethod
    def from_file(cls, saved: Saved) -> Self:
        """The inverse of `to_file`."""
        keys = saved.array("ngrams.keys", None, dtype=np.int64)
        idf = saved.array("ngrams.idf", len(keys))
        if not len(keys) or np.any(keys[1:] <= keys[:-1]) or idf.min() < 1:
            raise ValueError("its n-grams are out of order, or have no weight")
        return cls(keys, idf, saved.array("ngrams.is_column", len(keys), dtype=bool))
