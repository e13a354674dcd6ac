"""Turn texts into word ids. One pass over them is enough, so they may come from a stream."""

import functools
import itertools
import logging
import zlib
from array import array
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from ..common.errors import InputError
from ..common.spool import Spool
from .boilerplate import Boilerplate, Removals
from .excerpts import examples
from .languages import lower
from .ragged import Ragged
from .stores import TokenStore, all_texts, taken
from .texts import Sampled
from .tokens import END, Tokenizer, is_missing
from .vocabulary import Limits, choose_words

log = logging.getLogger(__name__)

NO_KNOWN_WORD = (
    "no document has a word of the model's vocabulary: check that the documents are the right "
    "text, and that `tokenizer` suits them"
)
UNKNOWN = "<unk>"
TOKENS_IN_MEMORY = 2**23  # more go to a temporary file
BLOCK_TOKENS = 2**20
SHORT_CHARACTERS = 40  # short texts can share all their words without being duplicates


@dataclass(eq=False)
class Encoded:
    """A document with no known word keeps its place, with no tokens."""

    documents: Ragged
    known: np.ndarray  # (documents,) words in the vocabulary; sentence ends are not counted
    unknown: np.ndarray  # (documents,) the other words; stop words are not counted
    checksums: np.ndarray  # (documents,) a checksum of each short text; 0 for the others
    no_answer: np.ndarray  # (documents,) whether it says nothing, as "N/A" does; then it is empty
    # Each text as it was written, less its boilerplate. None for tokens, and for a language model.
    texts: Sequence[str] | None = None

    @classmethod
    def all_known(cls, documents: Ragged) -> Self:
        """For documents that came as word ids or counts."""
        unknown, checksums = np.zeros((2, len(documents)), np.int64)
        return cls(documents, documents.lengths, unknown, checksums, np.zeros(len(documents), bool))

    def take(self, rows: np.ndarray | Sequence[int] | slice) -> "Encoded":
        """The documents that `rows` select: by their indices, a mask or a slice."""
        rows = np.arange(len(self.known))[rows]
        figures = (self.known, self.unknown, self.checksums, self.no_answer)
        known, unknown, checksums, no_answer = (figure[rows] for figure in figures)
        texts = None if self.texts is None else taken(self.texts, rows)
        return Encoded(self.documents.take(rows), known, unknown, checksums, no_answer, texts)


@dataclass(frozen=True)
class Encoder:
    """A topic model drops unknown words. A language model keeps their places, as UNKNOWN."""

    tokenizer: Tokenizer
    words: tuple[str, ...]

    @classmethod
    def of(cls, tokenizer: Tokenizer, words: Sequence[str]) -> Self:
        """For `words`, and the two special tokens if a language model needs them."""
        needed = (END, UNKNOWN) if tokenizer.sentences else ()
        return cls(tokenizer, (*words, *(word for word in needed if word not in words)))

    @classmethod
    def learn(
        cls, texts: Iterable[Any], tokenizer: Tokenizer, limits: Limits
    ) -> tuple[Self, Encoded]:
        """Learn the boilerplate and the vocabulary of `texts`, and encode them."""
        if tokenizer.boilerplate:
            texts = texts if isinstance(texts, Sampled) else Sampled(texts)
            boilerplate = Boilerplate.learn(texts.ahead, tokenizer.split)
            # Speakers address one another, so their names are also among their words.
            stop_words = tokenizer.stop_words and tokenizer.stop_words.union(
                lower(name, tokenizer.language) for name in boilerplate.speakers.names
            )
            tokenizer = replace(tokenizer, boilerplate=boilerplate, stop_words=stop_words)
        seen: defaultdict[str, int] = defaultdict(itertools.count().__next__)
        removals = Removals()
        raw = _read(texts, tokenizer, functools.partial(map, seen.__getitem__), removals)
        removals.report()
        _note_non_answers(raw)
        counts, df = np.zeros((2, len(seen)), np.int64)
        for block in raw.documents.blocks(BLOCK_TOKENS):
            counts += np.bincount(block.words, minlength=len(seen))
            df += np.bincount(block.counts(len(seen)).indices, minlength=len(seen))
        if tokenizer.sentences and END in seen:
            counts[seen[END]] = 0  # `of` adds it, whatever the limits
        n_answers = int(np.sum(~raw.no_answer))
        encoder = cls.of(tokenizer, choose_words(list(seen), counts, df, n_answers, limits))
        return encoder, encoder.translate(raw, seen)

    @functools.cached_property
    def index(self) -> dict[str, int]:
        """Each word's id."""
        return {word: number for number, word in enumerate(self.words)}

    def encode(self, texts: Iterable[Any]) -> Encoded:
        """The word ids of `texts`, which are read once."""
        missing = itertools.repeat(-1)
        raw = _read(texts, self.tokenizer, lambda words: map(self.index.get, words, missing))
        return self._finish(raw.documents.blocks(BLOCK_TOKENS), raw)

    def translate(self, encoded: Encoded, words: Iterable[str]) -> Encoded:
        """`encoded`, whose ids stand for `words`, with the ids of this vocabulary."""
        ids = np.array([self.index.get(word, -1) for word in words], np.int32)
        blocks = encoded.documents.blocks(BLOCK_TOKENS)
        return self._finish((b.with_words(ids[b.words]) for b in blocks), encoded)

    def _finish(self, blocks: Iterable[Ragged], raw: Encoded) -> Encoded:
        """Count the unknown words, which are -1 in `blocks`, and drop or replace them."""
        store, totals = TokenStore(TOKENS_IN_MEMORY), [np.zeros((3, 0), np.int64)]
        for block in blocks:
            owners, words = block.owners, block.words
            is_unknown, is_known = words < 0, words >= 0
            kept = is_known
            if self.tokenizer.sentences:
                is_known = is_known & (words != self.index[END])
                kept = np.bincount(owners[is_known], minlength=len(block))[owners] > 0
                words = np.where(is_unknown, self.index[UNKNOWN], words)
            store.extend(array("i", words[kept].astype(np.int32).tobytes()))
            masks = (kept, is_known, is_unknown)
            totals.append(np.stack([np.bincount(owners[m], minlength=len(block)) for m in masks]))
        lengths, known, unknown = np.hstack(totals)
        documents = Ragged.from_lengths(store.finish(), lengths)
        return replace(raw, documents=documents, known=known, unknown=unknown)


def note_empty(count: int, consequence: str) -> None:
    """Say how many documents have no known word, and what becomes of them."""
    if count:
        subject = "1 document has" if count == 1 else f"{count:,} documents have"
        log.warning(f"{subject} no known word: {consequence}")


def require_words(documents: Ragged) -> Ragged:
    """`documents`, or an error if they are all empty."""
    if not len(documents.words):
        raise InputError(NO_KNOWN_WORD)
    return documents


def _note_non_answers(encoded: Encoded) -> None:
    if encoded.texts is None or not encoded.no_answer.any():
        return
    texts = taken(encoded.texts, np.flatnonzero(encoded.no_answer))
    if len(texts) == len(encoded.texts):
        raise InputError(
            'no words are left: every document is blank, ignored or a non-answer such as "N/A". '
            "Check that the documents are the right text"
        )
    log.info(f"set aside {len(texts):,} of {len(encoded.texts):,} as No answer: {examples(texts)}")


def _read(
    texts: Iterable[Any],
    tokenizer: Tokenizer,
    ids_of: Callable[[list[str]], Iterable[int]],
    removals: Removals | None = None,
) -> Encoded:
    """The documents as `ids_of` numbers their tokens, with no word counted as unknown yet."""
    tokens = TokenStore(TOKENS_IN_MEMORY)
    lengths, checksums, no_answer = array("q"), array("I"), bytearray()
    bodies = None if tokenizer.sentences else Spool[str]()
    removed = removals.markup if removals else None
    for document in texts:
        if not isinstance(document, str) and is_missing(document):
            document = ""
        is_aside = False
        if is_text := isinstance(document, str):
            whole, document = document, tokenizer.own_words(document, removals)
            is_aside = tokenizer.is_no_answer(document) or (
                whole is not document and tokenizer.is_no_answer(whole)
            )
        no_answer.append(is_aside)
        lengths.append(0 if is_aside else tokens.extend(ids_of(tokenizer.split(document, removed))))
        is_short = is_text and len(document) <= SHORT_CHARACTERS
        checksums.append(
            zlib.crc32(document.strip().lower().encode(errors="replace")) if is_short else 0
        )
        if bodies is not None and is_text:
            bodies.append(str(document))
        else:
            bodies = None
    return replace(
        Encoded.all_known(Ragged.from_lengths(tokens.finish(), np.asarray(lengths))),
        checksums=np.asarray(checksums),
        no_answer=np.frombuffer(no_answer, bool),
        texts=None if bodies is None else all_texts(bodies),
    )
