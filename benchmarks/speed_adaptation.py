"""The language models' races, on Brown. Rows are as in `speed_topics`."""

import tempfile
from dataclasses import replace
from functools import cache
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.testing import assert_allclose

from npdocnade.core.nn.gradients import dense
from npdocnade.core.ragged import Ragged
from npdocnade.core.training.loop import TrainingState, train
from npdocnade.core.training.parallel import Execution
from npdv import DocumentVectors
from npdv.evaluation.baselines import PV_DM, pv_dm
from npdv.model import ParentModel
from npdv.network.windows import document_windows, stream_windows
from npdv.training.epoch import make_task

from . import corpora
from .harness import median_seconds, run_command
from .torch_peers import TORCH_GATES, TorchLSTM

TRAINING_STEPS, TORCH_DOCUMENTS = 100, 16


@cache
def brown(data: Path) -> tuple[ParentModel, Ragged]:
    texts = corpora.genre_corpus(data, "Brown")[0]
    # PyTorch's LSTM cannot forget in mid-window, so for like work neither side does.
    model = (
        DocumentVectors(tokenizer="whitespace", max_iter=0, adapt_reset="document")
        .fit(texts)
        .model_
    )
    return model, model.encoder.encode(texts).documents


def lstm_training(data: Path) -> dict[str, Any]:
    model, documents = brown(data)
    settings, order = replace(model.settings, max_iter=1, average=0), np.arange(len(documents))

    def windows() -> Any:
        return (
            window
            for window, _ in stream_windows(documents, order, settings.batch_size, settings.bptt)
        )

    first = next(document_windows(documents.take(np.arange(8)), settings.bptt))
    log_p, _, backward = model.network.forward(model.params, first, None)
    peer, grads = TorchLSTM(model.params, model.network.classes), backward(model.params.keys())
    (their_loss := peer(first, None)[0]).backward()
    assert_allclose(-log_p.sum(), their_loss.item(), rtol=1e-5)
    for name, parameter in peer.p.items():
        theirs = parameter.grad.numpy()
        assert_allclose(
            dense(grads[name], model.params[name]), theirs, atol=1e-4 * np.abs(theirs).max()
        )

    def ours() -> None:
        state = TrainingState({name: value.copy() for name, value in model.params.items()})
        task = make_task(model.network, documents, order, Ragged.of([]), settings)
        list(islice(train(state, task, settings, 0), TRAINING_STEPS))

    def by_torch() -> None:
        peer, state = TorchLSTM(model.params, model.network.classes), None
        optimizer = torch.optim.Adam(peer.parameters(), settings.learning_rate, fused=True)
        for window in islice(windows(), TRAINING_STEPS):
            optimizer.zero_grad()
            loss, state = peer(window, state)
            (loss / window.active.size).backward()
            torch.nn.utils.clip_grad_norm_(peer.parameters(), settings.clip)
            optimizer.step()

    work = f"LSTM training, {TRAINING_STEPS} steps of 2,048 tokens"
    return {"rows": [[work, "PyTorch, the same output layer", *median_seconds(ours, by_torch), 1]]}


def torch_adapt(model: ParentModel, documents: Ragged) -> list[np.ndarray]:
    """For each document: its b_l, gate biases and b_c, end to end."""
    peer, results = TorchLSTM(model.params, model.network.classes), []
    unfrozen = peer.freeze_for_adaptation()
    parent = [parameter.detach().clone() for parameter in unfrozen]
    optimizer = torch.optim.SGD(unfrozen, model.settings.adapt_rate)
    for words in documents:
        state = None
        for parameter, value in zip(unfrozen, parent, strict=True):
            parameter.data.copy_(value)
        for window in document_windows(Ragged.of([words]), model.settings.adapt_window):
            optimizer.zero_grad()
            loss, state = peer(window, state)
            loss.backward()
            optimizer.step()
        results.append(torch.cat(unfrozen).detach().numpy())
    return results


def adaptation(data: Path) -> dict[str, Any]:
    model, documents = brown(data)
    few = documents.take(np.linspace(0, len(documents) - 1, TORCH_DOCUMENTS).astype(int))
    group, own = next(model.adapted(few))
    ours = np.hstack([own[name] for name in ("b_l", *TORCH_GATES, "b_c")])
    assert_allclose(ours, torch_adapt(model, few.take(group)), atol=1e-3)
    one, two, by_torch = median_seconds(
        lambda: model.vectors(documents),
        lambda: model.vectors(documents, Execution(2)),
        lambda: torch_adapt(model, few),
    )
    scale = len(documents.words) / len(few.words)
    return {
        "rows": [
            [
                "Adaptation of all 500 documents",
                f"PyTorch, one at a time ({TORCH_DOCUMENTS} timed, scaled by tokens)",
                one,
                by_torch * scale,
                4,
            ],
            ["The same with `--jobs 2`", "ourselves with one job", two, one, 1.6],
        ]
    }


def vectorize_command(data: Path) -> dict[str, Any]:
    documents = brown(data)[1]
    with tempfile.TemporaryDirectory() as folder:
        times = median_seconds(
            lambda: run_command(
                "npdv", "vectorize", data / "nltk/brown.zip", "-o", f"{folder}/v.npy"
            ),
            lambda: pv_dm(documents, 0, PV_DM | {"window": 5}),
        )
    peer = "gensim PV-DM: 500 dimensions, 20 epochs, window 5, 10 negatives, sample 5e-5"
    return {"rows": [["`npdv vectorize` from raw text, the whole command", peer, *times, 0.8]]}
