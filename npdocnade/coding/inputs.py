"""Texts in each of the forms that a coder's parts read. N texts, C clauses."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import sparse

from ..nn.layers import unit_rows
from ..text.encoder import Encoded
from ..text.ragged import Ragged
from ..text.sentence_encoder import SentenceEncoder
from ..text.tokens import Tokenizer
from .clauses import clause_spans
from .ngrams import Ngrams


class Inputs(NamedTuple):
    words: Ragged  # for the network
    ngrams: sparse.csr_array  # (N, n-grams), where the last says that the text is no answer
    meanings: np.ndarray  # (N, width) the encoder's unit vectors
    clauses: sparse.csr_array  # (C, n-grams) text by text
    clause_counts: np.ndarray  # (N,) at least 1

    @property
    def owners(self) -> np.ndarray:
        """(C,) the text that each clause is in."""
        return np.repeat(np.arange(len(self.clause_counts)), self.clause_counts)

    def best_clause(self, scores: np.ndarray) -> np.ndarray:
        """(N, themes) the highest of each text's clauses' `scores` (C, themes)."""
        return np.maximum.reduceat(scores, np.cumsum(self.clause_counts) - self.clause_counts)


@dataclass(frozen=True)
class Reader:
    """Turns texts into `Inputs`. Pickles of format 3 find it in clues.py, which imports it."""

    tokenizer: Tokenizer
    ngrams: Ngrams
    sentence_encoder: SentenceEncoder | None
    centre: np.ndarray  # (width,) the mean of the encoder's vectors; empty with no encoder

    def inputs(self, encoded: Encoded) -> Inputs:
        """Those of the texts that `encoded` holds."""
        texts = bodies(encoded)
        meanings = np.zeros((len(texts), 0), np.float32)
        if self.sentence_encoder:
            meanings = unit_rows(self.sentence_encoder.encode(texts) - self.centre)
        spans = list(map(clause_spans, texts))
        # Most short texts are their own only clause, and are read once.
        pieces = list(texts)
        rows: list[int] = []
        for row, own in enumerate(spans):
            rows += range(len(pieces), len(pieces) + len(own)) if len(own) > 1 else [row]
            pieces += [texts[row][start:end] for start, end in own if len(own) > 1]
        vectors = self.ngrams.vectors(pieces, self.tokenizer)
        no_answer = np.pad(encoded.no_answer, (0, len(pieces) - len(texts)))[:, None]
        vectors = sparse.hstack([vectors, sparse.csr_array(no_answer, dtype="f")], format="csr")
        clauses, counts = vectors[np.array(rows, np.int64)], np.array(list(map(len, spans)), int)
        return Inputs(encoded.documents, vectors[: len(texts)], meanings, clauses, counts)


def bodies(encoded: Encoded) -> Sequence[str]:
    """The texts of `encoded`, without their boilerplate."""
    assert encoded.texts is not None  # a coder is given only strings
    return encoded.texts
