"""What the training loop needs from a topic model: first weights, an epoch, and validation."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from ..common.measures.retrieval import Labels, retrieval_precision
from ..network.network import Network
from ..network.perplexity import document_losses, perplexity, scoring_order
from ..nn.gradients import Params
from ..nn.loop import Step, Task
from ..settings import FULL_WEIGHT_WORDS, Settings
from ..text.ragged import Ragged

VALIDATION_CUTS, VALIDATION_TOKENS = 2000, 1_000_000
RETRIEVAL_DOCUMENTS = 50_000


class TrainingData(NamedTuple):
    documents: Ragged
    order: np.ndarray  # the documents to train on
    held_out: Ragged
    labels: Labels | None = None  # of all `documents`; only for selecting by precision
    held_out_labels: Labels | None = None


def initial_params(
    network: Network, data: TrainingData, settings: Settings, rng: np.random.Generator
) -> Params:
    """Random float32 matrices, with the shapes of `network.shapes`."""
    params = {name: np.zeros(shape, np.float32) for name, shape in network.shapes.items()}
    # The sigmoid is too flat to get going from a small U, and the authors' U is large too.
    large_U = settings.as_published or settings.activation == "sigmoid"
    for name, value in params.items():
        if name == "W":
            scale = 0.001 if large_U else 0.05
        elif name == "U":
            scale = np.sqrt(2 / value.shape[1]) if large_U else 0.01
        else:
            is_matrix = value.ndim > 1 if name in network.own_shapes else name.startswith("W")
            scale = np.sqrt(1 / len(value)) if is_matrix else 0
        value += float(scale) * rng.standard_normal(value.shape, np.float32)
    if not settings.as_published:
        # Start from the word frequencies, so that no hidden unit is spent on learning them.
        counts = data.documents.word_counts(network.n_words, data.order) + 0.5
        params["b"] += (
            network.tree.log_odds(counts) if network.tree else np.log(counts / counts.sum())
        )
    return params


def make_task(network: Network, data: TrainingData, settings: Settings, seed: int) -> Task:
    """An epoch of batches in random order, and validation if any document is held out."""
    lengths = data.documents.lengths
    counted = lengths if settings.as_published else np.minimum(lengths, FULL_WEIGHT_WORDS)
    counted = counted**settings.length_power
    weights = counted / np.maximum(lengths, 1) / counted[data.order].mean()
    n_batches = -(-len(data.order) // settings.batch_size)

    def steps(params: Params, epoch: int, rng: np.random.Generator) -> Iterator[Step]:
        cutting = settings.objective == "cut" or epoch <= settings.opening_cuts
        for index, batch in enumerate(np.array_split(rng.permutation(data.order), n_batches)):
            documents = data.documents.take(batch)
            if settings.order == "shuffled":
                documents = documents.shuffled(rng)
            batch_weights = weights[batch] / len(batch)
            cuts = rng.integers(documents.lengths) if cutting else None
            if cuts is not None and not settings.as_published:
                batch_weights = batch_weights * taper(documents.lengths, cuts)[: network.directions]
            loss, grads = network.loss_and_grads(
                params, documents, batch_weights, cuts, settings.dropout, rng
            )
            yield Step(loss, grads, (index + 1) / n_batches)

    validate = _validator(network, data, settings, seed) if len(data.held_out) else None
    return Task(steps, validate, settings.select_by, decayed=("W", "U"))


def taper(lengths: np.ndarray, cuts: np.ndarray) -> np.ndarray:
    """(2, B) each direction's weight, in proportion to the words that it predicts; 1 on average.

    The exact estimate lets one last word count as much as a whole document, and that noise slows
    training. With this, every predicted word of a document counts the same wherever the cut falls.
    """
    return 2 * np.stack([lengths - cuts, cuts + 1]) / (lengths + 1)


def _validator(
    network: Network, data: TrainingData, settings: Settings, seed: int
) -> Callable[[Params], float]:
    held_out = data.held_out
    if settings.select_by == "precision":
        return lambda params: validation_precision(network, params, data, settings.center)
    if settings.objective == "cut":
        # Scoring every position would cost more than the epoch did. The same few cuts every
        # time estimate the perplexity well enough to rank the epochs.
        rng = np.random.default_rng(seed)
        repeats = min(VALIDATION_CUTS // len(held_out), VALIDATION_TOKENS // len(held_out.words))
        sample = held_out.take(np.tile(np.arange(len(held_out)), max(repeats, 1))).shuffled(rng)
        cuts, weights = rng.integers(sample.lengths), 1 / sample.lengths / len(sample)
        parts = np.array_split(np.arange(len(sample)), len(sample) // 256 + 1)
        batches = [(sample.take(part), weights[part], cuts[part]) for part in parts]
        return lambda params: float(np.exp(sum(network.loss(params, *batch) for batch in batches)))
    if settings.order == "shuffled":
        held_out = held_out.with_words(held_out.words[scoring_order(held_out, seed)])
    return lambda params: perplexity(document_losses(network, params, held_out, None))


def validation_precision(
    network: Network, params: Params, data: TrainingData, center: bool
) -> float:
    """Precision at 0.02 of the held-out documents as queries into the training documents."""
    assert data.labels is not None and data.held_out_labels is not None
    sample = data.order[:RETRIEVAL_DOCUMENTS]
    database, queries = (
        network.vectors(params, documents.counts(network.n_words))
        for documents in (data.documents.take(sample), data.held_out)
    )
    mean = database.mean(axis=0) if center else 0
    labels = [data.labels[index] for index in sample]
    return retrieval_precision(database - mean, labels, queries - mean, data.held_out_labels)[0]
