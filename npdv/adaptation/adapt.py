"""Adaptation: each document trains its own copy of a few of the parent's parameters.

B documents, V words.
"""

from collections.abc import Iterator

import numpy as np

from npdocnade.nn.allocator import recycle_large_arrays
from npdocnade.nn.gradients import Params, values_of
from npdocnade.nn.optimizers import sgd
from npdocnade.text.ragged import Ragged

from ..network.network import LanguageModel, needs_word_layer
from ..network.pieces import Pieces, cut, groups_by_length
from ..network.windows import Window, document_windows
from ..reference.vectors import Recipe

LANES = 128  # pieces that are read side by side
FEW_ENTRIES = 2**13  # with no more adapted numbers than this, there is room for twice the lanes
WORD_BIAS = "b_w"
WORD_WINDOW = 32  # tokens per lane in b_w's forward pass; it bounds memory and changes no result
SMOOTHING = 0.5  # added to a word's count in the step of b_w, so that it never divides by zero


def lanes(parent: Params, how: Recipe) -> int:
    """How many pieces to read side by side. Another number rounds the vectors differently."""
    is_small = sum(parent[name].size for name in how.unfrozen) <= FEW_ENTRIES
    return 2 * LANES if is_small and how.piece else LANES


def adapted_parameters(
    model: LanguageModel, parent: Params, documents: Ragged, how: Recipe
) -> Params:
    """What a vector is made from: `adapt_word_bias` for b_w, and `adapt` for the rest.

    Neither sees the other's change, so unfreezing b_w leaves the other parts as they were.
    """
    rest = tuple(name for name in how.unfrozen if name != WORD_BIAS)
    own = adapt(model, parent, documents, how._replace(unfrozen=rest)) if rest else {}
    if WORD_BIAS in how.unfrozen:
        own[WORD_BIAS] = adapt_word_bias(model, parent, documents, how)
    return own


def adapt(model: LanguageModel, parent: Params, documents: Ragged, how: Recipe) -> Params:
    """The unfrozen parameters of B documents that have words, each with a leading axis of B.

    It is plain SGD on gradients summed over a window. Nothing couples the documents (clipping or
    a mean over the batch would), so each gets what it would get alone. Each piece of a long
    document starts from the parent, and the document gets their mean. `parent` is only read.
    """
    recycle_large_arrays()
    pieces = cut(documents, how.piece, how.reset_at)
    shares = 1 / np.bincount(pieces.owners)
    adapted = {name: np.repeat(parent[name][None], len(documents), 0) for name in how.unfrozen}
    with_words = needs_word_layer(how.unfrozen)
    for group in groups_by_length(pieces.texts, lanes(parent, how)):
        own = {name: np.repeat(parent[name][None], len(group), 0) for name in how.unfrozen}
        for _ in range(how.passes):
            state = None
            for window in _windows(pieces, group, how.window, how.reset_at):
                running = {name: copies[: window.inputs.shape[1]] for name, copies in own.items()}
                _, state, backward = model.forward(parent | running, window, state, with_words)
                sgd(running, backward(how.unfrozen), how.rate, {}, 0)
        for name, copies in own.items():
            for owner, change in zip(pieces.owners[group], copies - parent[name], strict=True):
                adapted[name][owner] += float(shares[owner]) * change
    return adapted


def adapt_word_bias(
    model: LanguageModel, parent: Params, documents: Ragged, how: Recipe
) -> np.ndarray:
    """(B, V) each document's b_w after one step from the parent.

    With O a word's count in the document, and E the count that the parent expects, the step is

        max(O - E, 0) / sqrt(O + E + 0.5) * the word's weight.

    Under plain SGD the commonest words would drown the rest, hence the root and the weight. No
    bias falls: the other words of a class often share the document's subject.

    The gradient of b_w is E - O, for an E that is given the document's classes. But the words of
    a subject often have a class to themselves, and then that E is close to O. So, unless the step
    is `within_classes`, E is scaled by the class's own E / O, which the gradient of b_c gives.
    """
    grads, classes = output_bias_gradients(model, parent, documents, how), model.classes
    observed = documents.with_words(classes.row[documents.words]).counts(len(classes.row)).toarray()
    expected = grads[WORD_BIAS]
    expected += observed
    if not how.within_classes:
        in_class = np.add.reduceat(observed, classes.starts, axis=1)
        scales = (in_class + grads["b_c"]) / np.maximum(in_class, 1)
        expected *= np.repeat(scales, classes.sizes, axis=1)
    weights = np.empty_like(parent[WORD_BIAS])
    weights[classes.row] = how.word_weights
    surplus = np.maximum(observed - expected, 0)
    return parent[WORD_BIAS] + surplus / np.sqrt(observed + expected + SMOOTHING) * weights


def output_bias_gradients(
    model: LanguageModel, parent: Params, documents: Ragged, how: Recipe
) -> Params:
    """b_c (B, C) and b_w (B, V): each document's gradients at the parent. They need no BPTT."""
    recycle_large_arrays()
    pieces = cut(documents, how.piece, how.reset_at)

    def zeros(n_rows: int) -> Params:
        return {b: np.zeros((n_rows, len(parent[b])), parent[b].dtype) for b in ("b_c", WORD_BIAS)}

    grads = zeros(len(documents))
    for group in groups_by_length(pieces.texts, LANES):
        state, by_piece = None, zeros(len(group))
        for window in _windows(pieces, group, WORD_WINDOW, how.reset_at):
            running = {name: rows[: window.inputs.shape[1]] for name, rows in by_piece.items()}
            copies = {name: np.broadcast_to(parent[name], x.shape) for name, x in running.items()}
            _, state, backward = model.forward(parent | copies, window, state)
            for name, gradient in backward(copies.keys()).items():
                running[name] += values_of(gradient)
        for name, rows in by_piece.items():
            for owner, row in zip(pieces.owners[group], rows, strict=True):
                grads[name][owner] += row
    return grads


def _windows(
    pieces: Pieces, group: np.ndarray, length: int, reset_at: int | None
) -> Iterator[Window]:
    """The windows of a `group` of pieces. A piece's first input is the word before it."""
    for number, window in enumerate(document_windows(pieces.texts.take(group), length)):
        if number == 0:
            window.inputs[0] = pieces.before[group]
        yield window if reset_at is None else window._replace(fresh=window.inputs == reset_at)
