"""One document's vector, for any of the choices that `DocumentVectors` offers."""

from typing import NamedTuple

import numpy as np

from . import adaptation
from .adaptation import change, n
from .cells import PAPER, Cell, Params
from .language_model import descend, forward, inputs_of
from .parts import k_r, pieces, word_bias_step

EQUATIONS = {"d_m": adaptation.d_m, "b_a": adaptation.b_a, "b_m": adaptation.b_m}


class Recipe(NamedTuple):
    """How a model makes its vectors, here and in batches. docs/npdv.md explains each choice."""

    unfrozen: tuple[str, ...]
    rate: float
    passes: int = 1
    window: int = 20
    # The state is forgotten at this word, the end of a sentence. A parent that remembers the
    # whole document adapts to it by itself, and leaves less for the parameters to record.
    reset_at: int | None = None
    piece: int = 0  # a longer document is cut into pieces of about this many words; 0 never cuts
    word_weights: np.ndarray = np.ones(1)  # (V,) for the step of b_w; higher for rarer words
    within_classes: bool = True  # for that step too
    parts: tuple[str, ...] = ("d_m",)
    printed: bool = False  # whether the parts hold the adapted values, and not their change
    projection: tuple[np.ndarray, ...] = ()  # for k_r


def adapted_to(
    parent: Params, classes: np.ndarray, document: np.ndarray, how: Recipe, cell: Cell = PAPER
) -> Params:
    """Each piece adapts a copy of the parent, and the document gets the mean of those copies.

    b_w takes one step of its own, from the gradient at the parent.
    """
    spans, inputs = pieces(document, how.piece, how.reset_at), inputs_of(document)
    by_sgd = [name for name in how.unfrozen if name != "b_w"]
    adapted = {name: value.copy() for name, value in parent.items()}
    for span in spans if by_sgd else ():
        own = parent | {name: parent[name].copy() for name in by_sgd}
        steps = (how.rate, how.window, np.inf, how.reset_at)
        for _ in range(how.passes):
            list(descend(own, classes, document[span], by_sgd, *steps, inputs[span], cell))
        for name in by_sgd:
            adapted[name] += (own[name] - parent[name]) / len(spans)
    if "b_w" in how.unfrozen:
        grads = {name: np.zeros_like(parent[name]) for name in ("b_c", "b_w")}
        for span in spans:
            reading = (inputs[span], document[span], cell.zero_state(parent), how.reset_at, cell)
            more = forward(parent, classes, *reading)[2]()
            grads = {name: grads[name] + more[name] for name in grads}
        step = word_bias_step(document, classes, grads, how.word_weights, how.within_classes)
        adapted["b_w"] += step
    return adapted


def vector_of(adapted: Params, parent: Params, how: Recipe) -> np.ndarray:
    """The parts, each scaled to length 1, end to end."""
    values = adapted if how.printed else change(adapted, parent)

    def part(name: str) -> np.ndarray:
        if name in EQUATIONS:
            return EQUATIONS[name](values)
        if name == "k_r":
            # A root magnifies the tiny changes that a float32 K rounds away, so round as that does.
            K = parent["K"].astype(np.float32)
            return k_r((K + values["K"]).astype(np.float32) - K, *how.projection)
        return values[name.upper() if name in ("h", "k") else name].flatten(order="F")

    # The paper does not scale an equation's result again, and section 3.1 has no n() at all.
    is_equation = len(how.parts) == 1 and how.parts[0] in EQUATIONS
    as_they_are = is_equation or (how.printed and set(how.parts) <= {"h", "k"})
    return np.concatenate([part(name) if as_they_are else n(part(name)) for name in how.parts])
