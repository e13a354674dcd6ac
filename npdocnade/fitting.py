"""From training data to a model: a run for each value of lambda, and the best of them."""

import logging
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from .core.learning.gradients import Params
from .core.learning.runs import content_order, restore, run_training
from .core.learning.trainer import TrainingState, merit
from .core.parallel import Execution, workers
from .core.ragged import Ragged
from .core.storage.checkpoints import Checkpoints, fingerprint
from .core.text.encoder import Encoder
from .model import TopicModel
from .network import VARIANTS, Network
from .prior import make_prior
from .scoring import document_losses, perplexity
from .settings import Settings, suited_to
from .training import TrainingData, initial_params, make_task, validation_precision
from .tree import WordTree

log = logging.getLogger(__name__)

Rows = tuple[np.ndarray, np.ndarray]  # word ids, and the rows of W that they start from


class Plan(NamedTuple):
    """What the runs for all values of lambda share."""

    network: Network
    data: TrainingData
    settings: Settings
    seed: int
    first_rows: Rows | None
    checkpoints: Checkpoints

    @property
    def work(self) -> str:
        """All that a run depends on, less the ceiling on epochs, which --resume may raise."""
        documents, order, held_out = self.data[:3]
        arrays = (documents.words, documents.offsets, order, held_out.words, held_out.offsets)
        settings = replace(self.settings, max_iter=0)
        return fingerprint(*arrays, self.network.E, *self.first_rows or (), settings, self.seed)


class Run(NamedTuple):
    network: Network
    params: Params
    record: dict  # history, best_epoch, interrupted, and the validation figures


def fit_model(
    encoder: Encoder,
    data: TrainingData,
    settings: Settings,
    seed: int,
    n_topics: int,
    word_vectors: tuple[np.ndarray, np.ndarray] | None,
    first_rows: Rows | None,
    execution: Execution,
) -> TopicModel:
    """`word_vectors` are those of `make_prior`, if the variant has a prior."""
    n_words, hidden = len(encoder.words), settings.hidden_layer_sizes
    settings = suited_to(settings, n_words, data.documents.lengths[data.order])
    tree = (
        WordTree.random(n_words, np.random.default_rng(seed))
        if settings.softmax == "tree"
        else None
    )
    E = make_prior(*word_vectors, hidden[0], settings.as_published) if word_vectors else None
    network = Network(
        n_words, hidden, VARIANTS[settings.variant].directions, settings.activation, tree, E
    )
    log.info(
        f"training {settings.variant} with the {settings.softmax} softmax, on "
        + ("one cut a document" if settings.objective == "cut" else "every position")
    )
    plan = Plan(network, data, settings, seed, first_rows, execution.checkpoints)
    network, params, record = best_run(plan, execution)

    record["documents"] = int(np.count_nonzero(data.documents.lengths))
    settings = replace(settings, prior_weight=(network.prior_weight,))
    model = TopicModel(settings, seed, encoder, network, params, record)
    model.mean = model.mean_vector(data.documents)
    model.find_topics(data.documents, n_topics, seed)
    return model


def continue_training(model: TopicModel, documents: Ragged) -> None:
    """One epoch on new `documents`, which count for their share of all that the model has seen."""
    order = content_order(documents, model.seed)
    if not len(order):
        return
    n_seen = model.training["documents"] + len(order)
    share = len(order) / n_seen
    decay = model.settings.weight_decay * share
    settings = replace(model.settings, max_iter=1, opening_cuts=0, average=0.0, weight_decay=decay)
    task = make_task(
        model.network, TrainingData(documents, order, Ragged.of([])), settings, model.seed
    )
    state = TrainingState({name: value.copy() for name, value in model.params.items()})
    run_training(state, task, settings, model.seed + n_seen, Checkpoints(), "", "")
    model.params = state.result
    model.mean = (1 - share) * model.mean + share * model.mean_vector(documents)
    history = model.training["history"]
    history = [*history, state.history[0] | {"epoch": len(history) + 1}]
    model.training = model.training | {"documents": n_seen, "history": history}


def best_run(plan: Plan, execution: Execution) -> Run:
    """Train with each lambda, and keep the run that does best on the held-out documents.

    After Ctrl-C it returns the best so far, with `interrupted` set in its record.
    """
    candidates, measure = plan.settings.prior_weight, plan.settings.select_by
    if len(candidates) == 1:
        return train_run(plan, candidates[0])
    if execution.scheduler:
        plan = plan._replace(checkpoints=Checkpoints())  # workers need not share our disk
    runs: list[Run] = []
    interrupted = False
    try:
        with workers(plan, execution) as run_all:
            for run in run_all(train_run, candidates):
                runs.append(run)
                if interrupted := run.record["interrupted"]:
                    break
                log.info(
                    f"lambda {run.network.prior_weight:g}: {measure} {run.record[measure]:.4g}"
                )
    except KeyboardInterrupt:  # it stopped other processes, so their checkpoints are all there is
        interrupted = True
        runs += [run for weight in candidates[len(runs) :] if (run := _saved_run(plan, weight))]
        if not runs:
            raise
    scored = [run for run in runs if measure in run.record]
    best = max(scored, key=lambda run: merit(measure, run.record[measure]), default=runs[0])
    log.info(f"keeping lambda {best.network.prior_weight:g}")
    tried = [{"lambda": run.network.prior_weight, measure: run.record[measure]} for run in scored]
    return best._replace(record=best.record | {"interrupted": interrupted, "lambdas": tried})


def train_run(plan: Plan, prior_weight: float) -> Run:
    network = replace(plan.network, prior_weight=float(prior_weight))
    data, settings, seed = plan.data, plan.settings, plan.seed
    state = TrainingState(initial_params(network, data, settings, np.random.default_rng(seed)))
    if plan.first_rows:
        words, rows = plan.first_rows
        state.params["W"][words] = rows
    task = make_task(network, data, settings, seed)
    try:
        run_training(state, task, settings, seed, plan.checkpoints, f"{prior_weight:g}", plan.work)
        figures = {}
        if len(data.held_out):
            order_seed = seed if settings.order == "shuffled" else None
            losses = document_losses(network, state.result, data.held_out, order_seed)
            figures["perplexity"] = perplexity(losses)
        if settings.select_by == "precision":
            figures["precision"] = validation_precision(
                network, state.result, data, settings.center
            )
    except KeyboardInterrupt:
        if not state.step:
            raise
        return _stopped_run(network, state, settings.select_by)
    return Run(network, state.result, state.record | figures | {"interrupted": False})


def _saved_run(plan: Plan, prior_weight: float) -> Run | None:
    state = TrainingState({})
    restore(state, plan.checkpoints, f"{prior_weight:g}", plan.work)
    network = replace(plan.network, prior_weight=float(prior_weight))
    return _stopped_run(network, state, plan.settings.select_by) if state.step else None


def _stopped_run(network: Network, state: TrainingState, measure: str) -> Run:
    kept = state.history[state.best_epoch - 1] if state.best and state.history else {}
    figures = {measure: kept[measure]} if measure in kept else {}
    return Run(network, state.result, state.record | figures | {"interrupted": True})
