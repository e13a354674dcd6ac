"""A sentence encoder's part in the documents' points. B documents, S entries in its vectors."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse

from ..io.storage.modelfile import Saved
from ..nn.layers import unit_rows
from ..text.encoder import Encoded
from ..text.sentence_encoder import SentenceEncoder
from .space import COMMON_DOCUMENTS, common_direction, without

ENCODER_SHARE = 0.6  # of the cosine of two long documents; the network has the rest
HALF_WEIGHT_WORDS = 6  # known words give the network half of its share; model files depend on it

_last: dict[tuple[SentenceEncoder, bytes], np.ndarray] = {}  # by a digest of the texts


@dataclass(frozen=True)
class SentenceSpace:
    """Joins an encoder's vectors to the network's points."""

    common: np.ndarray  # (S,) as in `Space`
    share: float

    @classmethod
    def of(cls, vectors: np.ndarray, rows: np.ndarray) -> Self:
        """For the documents `rows` of `vectors` (B, S), which are in random order."""
        sample = vectors[rows[:COMMON_DOCUMENTS]].astype(np.float32)
        return cls(common_direction(sample), ENCODER_SHARE)

    def to_file(self) -> dict[str, np.ndarray]:
        """Its arrays in a model file."""
        return {"sentences.common": self.common, "sentences.share": np.array([self.share])}

    @classmethod
    def from_file(cls, saved: Saved, width: int) -> Self:
        """The inverse of `to_file`."""
        share = float(saved.array("sentences.share", 1, dtype=np.float64)[0])
        if not 0 < share <= 1:
            raise ValueError("its encoder's share is not between 0 and 1")
        return cls(saved.array("sentences.common", width), share)

    def joined(self, points: np.ndarray, vectors: np.ndarray, lengths: np.ndarray) -> np.ndarray:
        """(B, H + S) unit vectors, from the network's `points` (B, H) and the encoder's (B, S).

        A sum of few word vectors is noisy, so the network counts for less at small `lengths` (B,).
        """
        ours = ((1 - self.share) * lengths / (lengths + HALF_WEIGHT_WORDS))[:, None]
        theirs = without(self.common, vectors.astype(np.float32))
        return unit_rows(np.hstack([ours**0.5 * points, (1 - ours) ** 0.5 * theirs]))


def sentence_vectors(
    encoder: SentenceEncoder, encoded: Encoded, words: Sequence[str]
) -> np.ndarray:
    """(B, S) float16; zeros for a document that gives no answer. `words` is the vocabulary.

    The last corpus's vectors are remembered, since one command may ask for them several times.
    """
    texts = encoded.texts
    if texts is None:
        texts = [" ".join(words[word] for word in ids) for ids in encoded.documents]
    digest = hashlib.blake2b(encoded.no_answer.tobytes())
    for text in texts:
        digest.update(text.encode(errors="replace") + b"\xff")
    if (vectors := _last.get(key := (encoder, digest.digest()))) is None:
        _last.clear()
        answers = ("" if skip else x for x, skip in zip(texts, encoded.no_answer, strict=True))
        vectors = _last[key] = encoder.encode(answers).astype(np.float16)
    return vectors


def texts_of(counts: sparse.csr_array, words: Sequence[str]) -> list[str]:
    """What an encoder reads in place of bags of words (B, K), such as a topic's seed words."""
    rows = np.split(counts.indices, counts.indptr[1:-1])[: counts.shape[0]]
    return [" ".join(words[word] for word in row) for row in rows]
