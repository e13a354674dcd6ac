"""Train a coder's supervised DocNADE: first on the words of all rows, then on words and themes.

The second stage runs once per fold, so that every example is scored by a network that has not seen
its themes. The coder keeps the mean of those networks' weights. N examples, T themes.
"""

import warnings
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from ..common.progress import Progress, quietly
from ..common.training.parallel import Execution
from ..common.training.runs import Run, content_order, hold_out
from ..network.network import Network
from ..network.supervised import SupervisedNetwork
from ..nn.gradients import Params, accumulate
from ..nn.loop import Schedule, Step, Task
from ..settings import Settings
from ..text.encoder import Encoder
from ..text.ragged import Ragged
from ..training.epoch import TrainingData

SETTINGS = Settings()  # of the first stage
SCHEDULE = Schedule(learning_rate=0.004, max_iter=1)  # one epoch holds all the steps
CODED_BATCH, UNCODED_BATCH = 64, 32
LIKELIHOOD_WEIGHT = 0.3  # of the mean loss per word, beside the loss of a text's themes
DROPOUT = 0.3  # of the hidden units, and of a coded text's words
KEPT = ("W", "c", "V", "d")  # a coder predicts no words, so it needs no U or b


class Corpus(NamedTuple):
    """All the rows, coded or not."""

    documents: Ragged
    encoder: Encoder


def pretrain(documents: Ragged, encoder: Encoder, seed: int) -> tuple[Network, Params]:
    """The default DocNADE of `documents`, as `npdocnade train` makes it."""
    # It imports scikit-learn, for which the commands that only apply a coder should not wait.
    from ..training.candidates import FEW_DOCUMENTS, train_network

    order = content_order(documents, seed)
    share = SETTINGS.validation_fraction if len(order) >= FEW_DOCUMENTS else 0
    order, held_out = hold_out(order, share)
    data = TrainingData(documents, order, documents.take(held_out))
    with warnings.catch_warnings():
        # Those are about topics. If the network learns little, calibration gives it no weight.
        warnings.filterwarnings("ignore", ".* to learn from")
        model = train_network(encoder, data, [SETTINGS], seed, None, None, Execution())
    _stop_if_interrupted(model.training)
    return model.network, model.params


def network_logits(params: Params, documents: Ragged) -> np.ndarray:
    """(documents, T) the log odds of each theme, from the weights that a coder keeps."""
    return _hidden_states(params, documents) @ params["V"].T + params["d"]


def fit_network(
    corpus: Corpus, examples: Ragged, marks: np.ndarray, folds: np.ndarray, seed: int
) -> tuple[Params, np.ndarray]:
    """The weights to keep, and the held-out logits (N, T) of the `examples` that have a fold."""
    plain, start = pretrain(*corpus, seed)
    network = SupervisedNetwork(**vars(plain), n_themes=marks.shape[1])
    n_folds, hidden = max(int(folds.max()) + 1, 1), _hidden_states(start, examples)
    mean: Params = {}
    logits, progress = np.zeros(marks.shape, np.float32), Progress(n_folds)
    for fold in range(n_folds):
        kept, out = np.flatnonzero(folds != fold), np.flatnonzero(folds == fold)
        params = {name: value.copy() for name, value in start.items()}
        params |= _first_outputs(hidden[kept], marks[kept])
        with quietly():
            task = _joint_task(network, corpus.documents, examples.take(kept), marks[kept])
            params, record = Run(SCHEDULE, seed + fold).train(params, task)
        _stop_if_interrupted(record)
        logits[out] = network_logits(params, examples.take(out))
        mean = {name: mean.get(name, 0) + params[name] / n_folds for name in KEPT}
        progress.update(fold + 1, "learning the themes, {left} left")
    return mean, logits


def _hidden_states(params: Params, documents: Ragged) -> np.ndarray:
    n_words, width = params["W"].shape
    return Network(n_words, (width,)).vectors(params, documents.counts(n_words))


def _first_outputs(hidden: np.ndarray, marks: np.ndarray) -> Params:
    """V and d from a ridge regression on the `hidden` states, which saves most of the steps."""
    shares, centre = (marks.sum(axis=0) + 0.5) / (len(marks) + 1), hidden.mean(axis=0)
    centred = hidden - centre
    penalty = np.sum(centred**2) / len(hidden) + 1e-3
    gram = centred.T @ centred + penalty * np.eye(len(centre))
    V = 4 * np.linalg.solve(gram, centred.T @ (marks - shares)).T  # the sigmoid's slope is 1/4
    d = np.log(shares / (1 - shares)) - V @ centre
    return {"V": V.astype(np.float32, order="C"), "d": d.astype(np.float32)}


def _joint_task(
    network: SupervisedNetwork, corpus: Ragged, examples: Ragged, marks: np.ndarray
) -> Task:
    """Each step takes the themes of some examples, and the words of some rows of the `corpus`."""
    n_steps, filled = round(3 * len(marks) ** 0.6), np.flatnonzero(corpus.lengths)
    weights = np.full(CODED_BATCH, 1 / CODED_BATCH)

    def steps(params: Params, epoch: int, rng: np.random.Generator) -> Iterator[Step]:
        for step in range(1, n_steps + 1):
            batch = rng.integers(len(marks), size=CODED_BATCH)
            coded = _thinned(examples.take(batch), rng)
            loss, grads = network.theme_loss_and_grads(
                params, coded, marks[batch], weights, DROPOUT, rng
            )
            rows = corpus.take(rng.choice(filled, UNCODED_BATCH)).shuffled(rng)
            per_word = LIKELIHOOD_WEIGHT / UNCODED_BATCH / rows.lengths
            word_loss, word_grads = network.loss_and_grads(
                params, rows, per_word, rng.integers(rows.lengths), DROPOUT, rng
            )
            accumulate(grads, word_grads)
            yield Step(loss + word_loss, grads, step / n_steps)

    return Task(steps)


def _thinned(documents: Ragged, rng: np.random.Generator) -> Ragged:
    """Without a random share of the words, so that no theme comes to rest on one of them."""
    kept = rng.random(len(documents.words)) >= DROPOUT
    lengths = np.bincount(documents.owners[kept], minlength=len(documents))
    return Ragged.from_lengths(documents.words[kept], lengths)


def _stop_if_interrupted(record: dict[str, Any]) -> None:
    if record["interrupted"]:  # a coder is quick to learn again, and half of one is of no use
        raise KeyboardInterrupt
