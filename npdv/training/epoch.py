"""The parent language model: its classes, its first weights, and an epoch of truncated BPTT."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from npdocnade.nn.gradients import Params, values_of
from npdocnade.nn.loop import Step, Task
from npdocnade.text.ragged import Ragged

from ..network.network import LanguageModel, cell_of
from ..network.pieces import cut
from ..network.windows import stream_windows
from ..settings import Settings
from ..wordclasses.brown import brown_paths
from ..wordclasses.classes import WordClasses, count_bigrams, frequency_bins
from ..wordclasses.exchange import exchange

MAX_CLASS_TOKENS = 10_000_000  # classes gain little from more, and their tables grow with it
PASSAGE_TOKENS = 64  # a few sentences, so that a sample draws on nearly every long document
MIN_STEPS = 150  # a small corpus gets fewer lanes, so that an epoch still has this many steps
WORD_LAYER_GAIN = 0.1  # so that the first predictions are close to the word frequencies


def find_classes(documents: Ragged, order: np.ndarray, n_words: int, how: Settings) -> WordClasses:
    """At most `how.n_classes` classes from the documents that `order` lists."""
    bigrams = count_bigrams(_leading(documents, order, MAX_CLASS_TOKENS), n_words)
    n_classes = min(how.n_classes, n_words)
    if how.class_method == "brown":
        return WordClasses.from_paths(brown_paths(bigrams, n_classes))
    if how.class_method == "frequency":
        return WordClasses.from_numbers(frequency_bins(bigrams.sum(axis=1), n_classes))
    largest = how.class_limit * n_words / n_classes or np.inf
    return WordClasses.from_numbers(exchange(bigrams, n_classes, how.sweeps, largest))


def sample_passages(
    documents: Ragged, order: np.ndarray, n_tokens: int, end: int, seed: int
) -> Ragged:
    """Random passages of the documents that `order` lists, with about `n_tokens` in all.

    Whole documents would not do: a vector shows whether the parent has read its document.
    """
    passages = cut(_leading(documents, order, MAX_CLASS_TOKENS), PASSAGE_TOKENS, end).texts
    return _leading(passages, np.random.default_rng(seed).permutation(len(passages)), n_tokens)


def _leading(documents: Ragged, order: np.ndarray, n_tokens: int) -> Ragged:
    """The first documents in `order` that together reach `n_tokens`, or else all."""
    enough = np.searchsorted(np.cumsum(documents.lengths[order]), n_tokens) + 1
    return documents.take(order[:enough])


def initial_params(model: LanguageModel, counts: np.ndarray, rng: np.random.Generator) -> Params:
    """Random matrices, and output biases that already give the word frequencies `counts` (V,)."""
    params = {name: np.zeros(shape, np.float32) for name, shape in model.shapes.items()}
    gains = {"Q": WORD_LAYER_GAIN, **cell_of(model.cell).gains}
    for name, value in params.items():
        if value.ndim == 2:
            scale = 0.1 if name == "U" else 1 / np.sqrt(value.shape[1])
            value += gains.get(name, 1) * scale * rng.standard_normal(value.shape)
    classes, smoothed = model.classes, counts + 0.5
    class_counts = np.bincount(classes.of_word, smoothed)
    params["b_c"] += np.log(class_counts / class_counts.sum())
    params["b_w"][classes.row] = np.log(smoothed / class_counts[classes.of_word])
    return params


def make_task(
    model: LanguageModel, documents: Ragged, order: np.ndarray, held_out: Ragged, how: Settings
) -> Task:
    """Train on the documents that `order` lists, and validate on `held_out` if it has any."""
    n_tokens = int(documents.lengths[order].sum())
    n_lanes = min(how.batch_size, max(1, n_tokens // (how.bptt * MIN_STEPS)))

    def steps(params: Params, epoch: int, rng: np.random.Generator) -> Iterator[Step]:
        state = None
        for window, done in stream_windows(documents, rng.permutation(order), n_lanes, how.bptt):
            log_p, state, backward = model.forward(params, window, state)
            grads, n_targets = backward(params.keys()), int(window.active.sum())
            for gradient in grads.values():
                values_of(gradient)[...] /= n_targets
            yield Step(-float(log_p.sum()) / n_targets, grads, done)

    validate = partial(model.perplexity, documents=held_out)
    return Task(steps, validate if len(held_out.words) else None)
