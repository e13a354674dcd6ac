"""Section 3: adapt the parent model to one document, and read off the document's vector.

    parent    the parameters that were trained on the whole corpus
    adapted   a copy of them, in which the unfrozen ones were trained further on one document

The paper builds its vectors from `adapted`, which is nearly the same for every document. By
default npdv builds them from `change(adapted, parent)`. The functions below take either.
"""

from collections.abc import Collection

import numpy as np

from .cells import Params
from .language_model import descend

# What the paper unfreezes. Any other parameter can be, such as the word layer's bias b_w.
DV_RNN = ("H", "K")  # section 3.1
DV_LSTM = ("b_l", "b_f", "b_i", "b_o", "b_g", "b_c")  # section 3.2


def adapt(
    parent: Params,
    classes: np.ndarray,
    document: np.ndarray,
    unfrozen: Collection[str],
    rate: float,
    passes: int = 1,
    window: int = 20,
    reset_at: int | None = None,
) -> Params:
    """A copy of `parent` whose `unfrozen` parameters have been trained on the document."""
    adapted = {name: value.copy() for name, value in parent.items()}
    for _ in range(passes):
        for _loss in descend(adapted, classes, document, unfrozen, rate, window, reset_at=reset_at):
            pass  # each turn of this loop takes one step
    return adapted


def change(adapted: Params, parent: Params) -> Params:
    """How far each parameter has moved."""
    return {name: adapted[name] - parent[name] for name in parent}


def n(x: np.ndarray) -> np.ndarray:
    """The paper's n(): x scaled to length 1. A vector of zeros stays as it is."""
    return x / (np.linalg.norm(x) or 1)


def b_m(params: Params) -> np.ndarray:
    """(4n,) equation 3: the biases of the LSTM cell."""
    return np.concatenate([n(params[name]) for name in ("b_f", "b_i", "b_o", "b_g")])


def b_a(params: Params) -> np.ndarray:
    """(5n,) equation 2: those, and the bias of the sigmoid layer."""
    return np.concatenate([b_m(params), n(params["b_l"])])


def d_m(params: Params) -> np.ndarray:
    """(5n + C,) equation 1: those, and the bias of the class layer. This is DV-LSTM."""
    return np.concatenate([n(b_a(params)), n(params["b_c"])])


def h_and_k(params: Params) -> tuple[np.ndarray, np.ndarray]:
    """(n n,) and (C n,), section 3.1: H and K, column by column. Joined, they are DV-RNN."""
    return params["H"].flatten(order="F"), params["K"].flatten(order="F")
