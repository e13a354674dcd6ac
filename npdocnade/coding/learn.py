"""From coded and uncoded rows to a coder, with an honest measure of how well it does.

N examples, T themes, F clues. Coded rows with the same text are one example, so that a repeat never
stands on both sides of a fold.
"""

from collections.abc import Mapping

import numpy as np

from ..common.batches import batches
from ..text.encoder import Encoded, Encoder
from ..text.sentence_encoder import SentenceEncoder
from .calibration import Decisions, cross_validate, guess
from .clues import PRIOR, Parts
from .examples import checksums
from .inputs import Reader, bodies
from .network import Corpus
from .ngrams import Ngrams

FOLDS = 5
SAMPLE_TEXTS, SAMPLE_CHARACTERS = 10_000, 2**20  # of the corpus, to tell which n-grams are rare
SMALL_SAMPLE = 500  # texts that go through the encoder although they are not coded


def learn(
    encoder: Encoder,
    corpus: Encoded,
    rows: np.ndarray,
    marks: np.ndarray,
    themes: Mapping[str, str],
    sentence_encoder: SentenceEncoder | None,
    seed: int,
) -> tuple[Reader, Parts, Decisions]:
    """Learn `themes`, each with its description, from the `marks` of these `rows` of `corpus`."""
    rng, all_texts = np.random.default_rng(seed), bodies(corpus)
    texts = [all_texts[row] for row in rows.tolist()]
    _, firsts, example = np.unique(checksums(texts), return_index=True, return_inverse=True)
    votes = np.zeros((len(firsts), len(themes)))
    np.add.at(votes, example, marks)
    majority = 2 * votes >= np.bincount(example)[:, None]
    folds = rng.permutation(len(firsts)) % FOLDS

    descriptions = [f"{name}: {text}" if text else name for name, text in themes.items()]
    descriptions = [text.replace("_", " ") for text in descriptions]  # lost_card is two words
    examples = encoder.encode([*(texts[row] for row in firsts), *descriptions])
    drawn = rng.permutation(np.flatnonzero(~corpus.no_answer))[:SAMPLE_TEXTS]
    sample = next(batches((all_texts[row] for row in drawn.tolist()), len, SAMPLE_CHARACTERS))
    others, centre = set(sample).difference(bodies(examples)), np.zeros(0, np.float32)
    if sentence_encoder:
        centre = sentence_encoder.encode(sample[:SMALL_SAMPLE]).mean(axis=0)
    ngrams = Ngrams.of(bodies(examples), others, encoder.tokenizer)
    reader = Reader(encoder.tokenizer, ngrams, sentence_encoder, centre)

    words = Corpus(corpus.documents, encoder)
    parts, clues = Parts.fit(reader.inputs(examples), majority, folds, words, seed)
    if not len(rows):
        uncoded = reader.inputs(corpus.take(drawn[:SMALL_SAMPLE]))
        return reader, parts, guess(parts.clues(uncoded), PRIOR)
    calibration, thresholds, *held_out = cross_validate(clues, majority, folds, PRIOR)
    by_row = (x[example] for x in held_out)
    return reader, parts, Decisions(calibration, thresholds, *by_row)
