"""The training driver of every model: held-out documents, progress, checkpoints and Ctrl-C."""

import logging
import time
import zlib
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, TypeVar

import numpy as np

from ...nn.gradients import Params
from ...nn.loop import Schedule, Task, TrainingState, merit, train
from ...text.ragged import Ragged
from ..errors import InputError
from ..progress import Progress
from .checkpoints import Checkpoints, fingerprint

log = logging.getLogger(__name__)

T = TypeVar("T")
Trained = tuple[Params, dict[str, Any]]  # the weights to keep, and the record of their training

WEIGHT_SETS = ("params", "memory", "averaged", "best")
MIN_DOCUMENTS_TO_HOLD_OUT = 10  # a smaller corpus needs all its documents for training
MAX_HELD_OUT = 1000  # more would only slow each epoch down
WORK_PER_CHECKPOINT = 20  # train this many times as long as saving took, so saving costs 5% at most
USUAL_GAIN = 0.15  # of the second epoch; this is assumed until it is known
NOISY_GAIN = 0.002  # once an epoch gains no more than this, one soon gains nothing


def content_order(documents: Ragged, seed: int) -> np.ndarray:
    """The documents that have words, in a random order that does not depend on the file's."""
    filled = np.flatnonzero(documents.lengths)
    keys = [zlib.crc32(documents[index].tobytes()) for index in filled.tolist()]
    return np.random.default_rng(seed).permutation(filled[np.argsort(keys, kind="stable")])


def hold_out(order: np.ndarray, fraction: float) -> tuple[np.ndarray, np.ndarray]:
    """Split `order` into the documents to train on and those to validate on."""
    if not fraction:
        return order, order[:0]
    if len(order) < MIN_DOCUMENTS_TO_HOLD_OUT:
        log.warning("too few documents to hold any out: training without validation")
        return order, order[:0]
    n_held = min(max(round(fraction * len(order)), 1), MAX_HELD_OUT, len(order) - 1)
    log.info(f"holding out {n_held:,} of {len(order):,} documents for validation")
    return order[n_held:], order[:n_held]


def require_validation(held_out: Ragged) -> None:
    """Refuse a validation corpus that has nothing to score."""
    if not len(held_out.words):
        raise InputError("no validation document has a word of the vocabulary")


def despite_interrupt(finish: Callable[[], T], record: dict[str, Any]) -> T:
    """Run the short last stage that a trained model needs. Only a second Ctrl-C abandons it."""
    try:
        return finish()
    except KeyboardInterrupt:
        log.warning("finishing the model; press Ctrl-C again to abandon it")
        record["interrupted"] = True
        return finish()


def expected_epochs(state: TrainingState, schedule: Schedule, measure: str) -> int:
    """The epochs that a run will probably have when it stops early, to estimate the time left.

    The gain of epoch n falls about as n to the power -1.5, and the run ends when it is negligible.
    """
    done, patience = len(state.history), schedule.n_iter_no_change
    if state.stale_epochs:
        return min(done + patience - state.stale_epochs, schedule.max_iter)
    gain, epoch = USUAL_GAIN, max(done, 2)
    if done > 1:
        before, now = (row[measure] for row in state.history[-2:])
        gain = max(merit(measure, now - before) / (before or 1), 0)
    last_gaining = max(epoch * (gain / max(schedule.tol, NOISY_GAIN)) ** (2 / 3), done)
    if done:
        last_gaining = max(last_gaining, schedule.min_steps * done / state.step)
    return min(int(last_gaining) + patience, schedule.max_iter)


@dataclass(frozen=True)
class Run:
    """One training run. A model supplies its first weights and a `Task`; the rest is done here."""

    schedule: Schedule
    seed: int
    checkpoints: Checkpoints = Checkpoints()
    name: str = ""  # of its checkpoint
    inputs: tuple[Any, ...] = ()  # all else that the result depends on, such as the documents

    def train(
        self, params: Params, task: Task, score: Callable[[Params], dict[str, float]] | None = None
    ) -> Trained:
        """Train from `params`, which are overwritten, or resume from the checkpoint.

        `score` measures the final weights for the record. After Ctrl-C the result is the best so
        far, with `interrupted` set in its record.
        """
        state = self._restored(params)
        try:
            self._run_epochs(state, task)
            scores = score(state.result) if score else {}
        except KeyboardInterrupt:
            if not state.step:
                raise
            return state.result, state.record | {"interrupted": True}
        return state.result, state.record | {"interrupted": False} | scores

    def recover(self) -> Trained | None:
        """The result so far of a run that was stopped in another process, if it saved any."""
        state = self._restored({})
        return (state.result, state.record | {"interrupted": True}) if state.step else None

    @cached_property
    def _fingerprint(self) -> str:
        """It leaves out `max_iter`, so that a resumed run may add epochs."""
        return fingerprint(*self.inputs, replace(self.schedule, max_iter=0), self.seed)

    def _run_epochs(self, state: TrainingState, task: Task) -> None:
        max_iter, saved_epoch, next_checkpoint = self.schedule.max_iter, len(state.history), 0.0
        if saved_epoch > max_iter:
            raise InputError(
                f"the run to resume has done {saved_epoch} epochs: "
                "raise `max_iter`, or start a new run"
            )
        progress = Progress(max_iter, saved_epoch)
        may_stop = bool(task.validate and self.schedule.n_iter_no_change)
        bound = "about " if may_stop else ""
        if may_stop:
            progress.total = expected_epochs(state, self.schedule, task.measure)
        with np.errstate(all="ignore"):  # the loop reports a loss that is not finite, with advice
            for share in train(state, task, self.schedule, self.seed):
                epoch = len(state.history) + (share < 1)
                heading = f"epoch {epoch}/{max_iter}"
                progress.update(epoch - 1 + share, f"{heading}, {bound}{{left}} left", share)
                if share < 1:
                    continue
                if (now := time.monotonic()) >= next_checkpoint:
                    self._save(state)
                    saved_epoch = epoch
                    next_checkpoint = now + WORK_PER_CHECKPOINT * (time.monotonic() - now)
                if may_stop:
                    progress.total = expected_epochs(state, self.schedule, task.measure)
                row = state.history[-1]
                scores = f"loss {row['loss']:.3f}"
                if task.validate:
                    scores += f", validation {task.measure} {row[task.measure]:.4g}"
                log.info(f"{heading}: {scores}, {bound}{progress.time_left} left")
        if saved_epoch < len(state.history):
            self._save(state)
        if state.best:
            log.info(f"keeping the weights of epoch {state.best_epoch}")

    def _save(self, state: TrainingState) -> None:
        counters = {name: value for name, value in vars(state).items() if name not in WEIGHT_SETS}
        arrays = {
            f"{group}.{parameter}": array
            for group in WEIGHT_SETS
            for parameter, array in getattr(state, group).items()
        }
        self.checkpoints.save(self.name, self._fingerprint, {"counters": counters}, arrays)

    def _restored(self, params: Params) -> TrainingState:
        """The state that the checkpoint holds, or else a new one that starts from `params`."""
        if not (saved := self.checkpoints.load(self.name, self._fingerprint)):
            return TrainingState(params)
        state = TrainingState(params, **saved.header["counters"])
        for key, array in saved.arrays.items():
            group, _, parameter = key.partition(".")
            getattr(state, group)[parameter] = array
        log.info(f"resuming after epoch {len(state.history)}")
        return state
