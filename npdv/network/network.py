"""The language model: a recurrent cell under the class-factorized softmax.

T steps, B documents, n hidden units. `rnn.py`, `lstm.py` and `softmax.py` name the parameters.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from npdocnade.nn.gradients import Grads, Params
from npdocnade.text.ragged import Ragged

from ..wordclasses.classes import WordClasses
from . import softmax
from .affine import State, Unfrozen
from .cell import Cell
from .custom import CustomCell
from .lstm import LSTM
from .pieces import groups_by_length
from .rnn import RNN
from .windows import Window, document_windows

CELLS: dict[str, Cell] = {"lstm": LSTM, "rnn": RNN}

SCORING_LANES = 64  # documents that are scored side by side
SCORING_STEPS = 32  # tokens per lane in a window; it bounds memory and changes no result


def cell_of(cell: str | CustomCell) -> Cell:
    """The package's cell of this name, or the user's own."""
    return cell.as_cell() if isinstance(cell, CustomCell) else CELLS[cell]


def adaptable(cell: str | CustomCell) -> tuple[str, ...]:
    """The parameters that a document may have its own copy of."""
    return cell_of(cell).adaptable + softmax.ADAPTABLE


@dataclass(frozen=True)
class LanguageModel:
    """What training does not change. The methods take the parameters as an argument."""

    cell: str | CustomCell
    width: int
    classes: WordClasses

    @property
    def shapes(self) -> dict[str, tuple[int, ...]]:
        """Each parameter's shape, by name."""
        cell_shapes = cell_of(self.cell).shapes(len(self.classes.of_word), self.width)
        return {**cell_shapes, **softmax.shapes(self.classes, self.width)}

    def by_word(self, params: Params) -> Params:
        """`params` with the word layer's rows in the order of the vocabulary."""
        return params | {name: params[name][self.classes.row] for name in softmax.WORD_LAYER}

    def by_class(self, params: Params) -> Params:
        """The inverse of `by_word`: the order that this network and a model file use."""
        word_of_row = np.argsort(self.classes.row)
        return params | {name: params[name][word_of_row] for name in softmax.WORD_LAYER}

    def forward(
        self, params: Params, window: Window, state: State | None, with_words: bool = True
    ) -> tuple[np.ndarray, State, Callable[[Unfrozen], Grads]]:
        """log p (T, B) of the targets, the state to carry on from, and the backward pass.

        `state` is None at first; lanes that the window has dropped are dropped from it. The
        backward pass gives the gradients of -sum(log p) for the unfrozen names, and does no work
        for the others. Without `with_words`, log p is that of the classes alone.
        """
        cell, n_lanes = cell_of(self.cell), window.inputs.shape[1]
        state = state or (np.zeros((n_lanes, self.width), params["K"].dtype),) * cell.state_arrays
        state = tuple(array[:n_lanes] for array in state)
        h, state, cell_backward = cell.run(params, window.inputs, window.fresh, state)
        active = window.active
        log_p, class_backward = softmax.class_softmax(
            params, h, self.classes.of_word[window.targets], active
        )
        if with_words:
            log_p_word, word_backward = softmax.word_softmax(
                params, h[active], window.targets[active], np.nonzero(active)[1], self.classes
            )
            log_p[active] += log_p_word

        def backward(unfrozen: Unfrozen) -> Grads:
            want_dh = any(name not in softmax.PARAMETERS for name in unfrozen)
            dh, grads = class_backward(unfrozen, want_dh)
            if needs_word_layer(unfrozen):
                dh_word, word_grads = word_backward(unfrozen, want_dh)
                grads |= word_grads
            if dh is not None:
                dh[active] += dh_word
                grads |= cell_backward(dh, unfrozen)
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


def needs_word_layer(unfrozen: Unfrozen) -> bool:
    """Whether a gradient needs more of the loss than the class layer's share."""
    return any(name not in softmax.CLASS_LAYER for name in unfrozen)
