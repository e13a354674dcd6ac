"""A trained model as the plain code in `reference/` sees it: what `model.reference()` returns."""

from typing import Any

import numpy as np

from npdocnade.common.errors import InputError
from npdocnade.nn.gradients import Params
from npdocnade.text.texts import as_texts

from .model import ParentModel
from .network.custom import CustomCell
from .reference.cells import PAPER, Backward, Cell
from .reference.language_model import forward, inputs_of
from .reference.vectors import adapted_to, vector_of


class PlainModel:
    """One document at a time, in float64. A `text` is a string, a token list or an array of ids.

    Numbers in a list are tokens, as they are to the estimator, and not ids.

    `params` is a copy of the weights, with U, Q and b_w in the order of the vocabulary. The methods
    use it as it is now, so you can train it with your own loop. `classes` has each word's class.
    """

    def __init__(self, model: ParentModel) -> None:
        cell, by_word = model.settings.cell, model.network.by_word(model.params)
        self.params: Params = {name: value.astype(np.float64) for name, value in by_word.items()}
        self.classes = model.network.classes.of_word.copy()
        self._encoder, self._width, self._recipe = model.encoder, model.width, model.recipe
        self._cell = _plain(cell) if isinstance(cell, CustomCell) else PAPER

    def ids(self, text: Any) -> np.ndarray:
        """The ids of `text`, with sentence ends and unknown words; none if no word is known."""
        if not (isinstance(text, np.ndarray) and text.dtype.kind in "iu"):
            return np.array(self._encoder.encode(as_texts([text])).documents[0])
        if text.ndim != 1 or ((text < 0) | (text >= len(self.classes))).any():
            raise InputError(f"word ids must be one row of numbers below {len(self.classes):,}")
        return text

    def log_likelihood(self, text: Any) -> float:
        """log p(text) per token, as `model.score([text])`; NaN if it has no known word."""
        n_tokens, loss, _ = self._forward(text)
        return float(-loss / n_tokens) if n_tokens else np.nan

    def gradients(self, text: Any) -> Params:
        """The gradients of the loss, minus `log_likelihood(text)`, in a dict like `params`."""
        n_tokens, _, backward = self._forward(text)
        return {name: gradient / max(n_tokens, 1) for name, gradient in backward().items()}

    def vector(self, text: Any) -> np.ndarray:
        """The document vector, as `model.transform([text])[0]`."""
        if not len(document := self.ids(text)):
            return np.zeros(self._width)
        adapted = adapted_to(self.params, self.classes, document, self._recipe, self._cell)
        return vector_of(adapted, self.params, self._recipe)

    def _forward(self, text: Any) -> tuple[int, float, Any]:
        document = self.ids(text)
        inputs, state = inputs_of(document), self._cell.zero_state(self.params)
        loss, _, backward = forward(
            self.params, self.classes, inputs, document, state, cell=self._cell
        )
        return len(document), loss, backward


def _plain(custom: CustomCell) -> Cell:
    """The user's step as a step of `reference/`: a batch of one document."""

    def step(params: Params, word: int, state: np.ndarray) -> tuple[np.ndarray, Backward]:
        own = {name: np.atleast_2d(params[name]) for name in custom.shapes(state.shape[1])}
        new, step_backward = custom.step(own, params["U"][[word]], tuple(state[:, None]))

        def backward(dnew: np.ndarray, grads: Params) -> np.ndarray:
            step_grads, dx, dstate = step_backward(tuple(dnew[:, None]))
            for name, gradient in step_grads.items():
                grads[name] += gradient.reshape(grads[name].shape)
            grads["U"][word] += dx[0]
            return np.concatenate(dstate)

        return np.concatenate(new), backward

    return Cell(step, lambda params: np.zeros((custom.state_arrays, params["U"].shape[1])))
