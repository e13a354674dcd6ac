"""The vectors that search compares: the model's own, joined to its encoder's if it has one."""

from collections.abc import Sequence

import numpy as np

from ...nn.layers import unit_rows
from ...text.encoder import Encoded
from ...text.sentence_encoder import SentenceEncoder
from ..model import TextModel

ENCODER_SHARE = 0.8  # of the cosine between two joined vectors
BLOCK_DOCUMENTS, BLOCK_ENTRIES = 8192, 2**24  # of vectors, at a time


def sentence_encoder(model: TextModel) -> SentenceEncoder | None:
    """The pretrained encoder that `model` was made with, if any."""
    return getattr(model, "sentence_encoder", None)


def joined_width(model: TextModel) -> int:
    """Entries in a vector from `joined`."""
    encoder = sentence_encoder(model)
    return model.width + (encoder.width if encoder else 0)


def joined(
    model: TextModel, vectors: np.ndarray, encoded: Encoded, texts: Sequence[str]
) -> np.ndarray:
    """The model's `vectors` of the `texts`, which it read as `encoded`, and then the encoder's."""
    if not (encoder := sentence_encoder(model)):
        return vectors
    cleaned = texts if encoded.texts is None else encoded.texts
    answers = ("" if blank else x for x, blank in zip(cleaned, encoded.no_answer, strict=True))
    own = (1 - ENCODER_SHARE) ** 0.5 * unit_rows(vectors)
    return np.hstack([own, ENCODER_SHARE**0.5 * encoder.encode(answers)])


def block_size(model: TextModel) -> int:
    """The most documents whose vectors may be in memory at once."""
    return min(BLOCK_DOCUMENTS, BLOCK_ENTRIES // model.width + 1)
