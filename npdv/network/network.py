"""The language model: a recurrent cell under the class-factorized softmax.

T steps, B documents, n hidden units. `rnn.py`, `lstm.py` and `outputs.py` name the parameters.
"""

from collections.abc import Callable
from dataclasses import dataclass
from types import ModuleType

import numpy as np

from npdocnade.core.nn.gradients import Grads, Params
from npdocnade.core.ragged import Ragged

from ..wordclasses.classes import WordClasses
from . import lstm, rnn, softmax
from .affine import State, Unfrozen
from .windows import Window, document_windows, groups_by_length

CELLS: dict[str, ModuleType] = {"lstm": lstm, "rnn": rnn}

SCORING_LANES, SCORING_STEPS = 64, 32


def adaptable(cell: str) -> tuple[str, ...]:
    """The parameters that a document may have its own copy of."""
    return CELLS[cell].ADAPTABLE + softmax.ADAPTABLE


@dataclass(frozen=True)
class LanguageModel:
    """What training does not change. The methods take the parameters as an argument."""

    cell: str
    width: int
    classes: WordClasses

    @property
    def shapes(self) -> dict[str, tuple[int, ...]]:
        """Each parameter's shape, by name."""
        cell_shapes = CELLS[self.cell].shapes(len(self.classes.of_word), self.width)
        return {**cell_shapes, **softmax.shapes(self.classes, self.width)}

    def forward(
        self, params: Params, window: Window, state: State | None, with_words: bool = True
    ) -> tuple[np.ndarray, State, Callable[[Unfrozen], Grads]]:
        """log p (T, B) of the targets, the state to carry on from, and the backward pass.

        `state` is None at first; lanes that the window has dropped are dropped from it. The
        backward pass gives the gradients of -sum(log p) for the unfrozen names, and does no work
        for the others. Without `with_words`, log p is that of the classes alone.
        """
        cell, n_lanes = CELLS[self.cell], window.inputs.shape[1]
        state = state or (np.zeros((n_lanes, self.width), params["U"].dtype),) * cell.STATE_ARRAYS
        state = tuple(array[:n_lanes] for array in state)
        h, state, cell_backward = cell.run(params, window.inputs, window.fresh, state)
        active = window.active
        log_p, class_backward = softmax.class_softmax(
            params, h, self.classes.of_word[window.targets], active
        )
        if with_words:
            log_p_word, word_backward = softmax.word_softmax(
                params, h[active], window.targets[active], self.classes
            )
            log_p[active] += log_p_word

        def backward(unfrozen: Unfrozen) -> Grads:
            dh, grads = class_backward(unfrozen, reaches_below_classes(unfrozen))
            if dh is not None:
                dh_word, word_grads = word_backward(unfrozen)
                dh[active] += dh_word
                grads |= word_grads | cell_backward(dh, unfrozen)
            return grads

        return log_p, state, backward

    def document_log_probs(self, params: Params, documents: Ragged) -> np.ndarray:
        """(documents,) log p of each whole document."""
        totals = np.zeros(len(documents))
        for group in groups_by_length(documents, SCORING_LANES):
            state = None
            for window in document_windows(documents.take(group), SCORING_STEPS):
                log_p, state, _ = self.forward(params, window, state)
                totals[group[: log_p.shape[1]]] += log_p.sum(axis=0, dtype=np.float64)
        return totals

    def perplexity(self, params: Params, documents: Ragged) -> float:
        """exp of the mean loss over all tokens, sentence ends and unknown words included."""
        with np.errstate(over="ignore"):
            total = self.document_log_probs(params, documents).sum()
            return float(np.exp(-total / len(documents.words)))


def reaches_below_classes(unfrozen: Unfrozen) -> bool:
    """Whether a gradient needs more than the class layer: the word layer, and BPTT."""
    return any(name not in softmax.ADAPTABLE for name in unfrozen)
