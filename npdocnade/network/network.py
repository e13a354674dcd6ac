"""One network for all eight variants: its parameters, loss, gradients and document vector.

K words, H hidden units, S directions (1 or 2), B documents, N tokens.

    W          (K, H)       one row per word (the paper's W, transposed)
    c          (S, H)       hidden bias
    W2, c2...  (H, H2), (S, H2)   deeper layers: weights shared by the directions, biases not
    U, b       (K, H), (S, K)     output layer; the tree has one row per node, K - 1 in all
    E          (K, H)       the prior, which is fixed, and its weight lambda
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from ..nn.gradients import Grads, Params, accumulate
from ..nn.layers import activate, dropout
from ..text.ragged import Ragged
from .contexts import Context, Targets, every_position, one_cut
from .custom import CustomActivation, CustomOutput
from .softmax import full_softmax, softmax_of_scores, tree_softmax
from .tree import WordTree


class Variant(NamedTuple):
    directions: int
    prior: bool
    deep: bool


VARIANTS = {
    "docnade": Variant(1, False, False),
    "idocnade": Variant(2, False, False),
    "docnadee": Variant(1, True, False),
    "idocnadee": Variant(2, True, False),
    "deepdne": Variant(1, False, True),
    "ideepdne": Variant(2, False, True),
    "deepdnee": Variant(1, True, True),
    "ideepdnee": Variant(2, True, True),
}

MAX_ROWS = 4096  # hidden states at a time
MAX_LOGITS = 2**23  # entries of a full softmax at a time


@dataclass(frozen=True)
class Network:
    """What training does not change. The methods take the parameters as an argument."""

    n_words: int
    hidden: tuple[int, ...]
    directions: int = 1
    activation: str | CustomActivation = "tanh"
    tree: WordTree | None = None
    E: np.ndarray | None = None
    prior_weight: float = 0.0
    output: CustomOutput | None = None

    @property
    def shapes(self) -> dict[str, tuple[int, ...]]:
        """Each parameter's shape, by name."""
        n_outputs = self.n_words - 1 if self.tree else self.n_words
        shapes = {"W": (self.n_words, self.hidden[0]), "c": (self.directions, self.hidden[0])}
        for depth in range(2, len(self.hidden) + 1):
            shapes[f"W{depth}"] = (self.hidden[depth - 2], self.hidden[depth - 1])
            shapes[f"c{depth}"] = (self.directions, self.hidden[depth - 1])
        shapes |= {"U": (n_outputs, self.hidden[-1]), "b": (self.directions, n_outputs)}
        return shapes | self.own_shapes

    @property
    def own_shapes(self) -> dict[str, tuple[int, ...]]:
        """Those of the weights that a user's own output layer adds."""
        return self.output.own_shapes(self.n_words, self.hidden[-1]) if self.output else {}

    def lookup(self, params: Params, words: np.ndarray) -> np.ndarray:
        """(n, H) W + lambda E for `words` (n,): all that the prior changes (equations 8 and 9)."""
        vectors = params["W"].take(words, axis=0)
        if self.E is not None:
            vectors += self.prior_weight * self.E[words]
        return vectors

    def loss_and_grads(
        self,
        params: Params,
        documents: Ragged,
        weights: np.ndarray,
        cuts: np.ndarray | None = None,
        dropout_rate: float = 0.0,
        rng: np.random.Generator | None = None,
    ) -> tuple[float, Grads]:
        """-sum over documents of weights (B,) times log p(v) (equations 2 and 3), and its gradient.

        With `cuts` (B,), a position in each document from 0, it is the one-cut estimate of that.
        Weights (S, B) give each direction its own.
        """
        loss = 0.0
        grads: Grads = {}
        for direction, context in self._contexts(params, documents, weights, cuts):
            log_p, backward = self._predict(params, direction, context, dropout_rate, rng)
            loss -= float(context.targets.weights @ log_p)
            accumulate(grads, backward())
        return loss, grads

    def loss(
        self, params: Params, documents: Ragged, weights: np.ndarray, cuts: np.ndarray | None = None
    ) -> float:
        """The loss of `loss_and_grads` alone."""
        return -sum(
            float(context.targets.weights @ self._predict(params, direction, context)[0])
            for direction, context in self._contexts(params, documents, weights, cuts)
        )

    def word_log_probs(self, params: Params, documents: Ragged) -> np.ndarray:
        """(S, N) log p of each token, given the words before it and given those after it."""
        log_probs = np.zeros((self.directions, len(documents.words)))
        for direction, context in self._contexts(params, documents, np.ones(len(documents)), None):
            log_probs[direction, context.tokens] = self._predict(params, direction, context)[0]
        log_probs[1:] = log_probs[1:, documents.mirror]
        return log_probs

    def vectors(self, params: Params, counts: sparse.csr_array) -> np.ndarray:
        """(B, H) equations 10 to 12 from word counts (B, K): the top layer after the last word."""
        sums = counts @ params["W"]
        if self.E is not None:
            sums += self.prior_weight * (counts @ self.E)
        tops = [self._hidden(params, direction, sums)[0] for direction in range(self.directions)]
        return sum(tops[1:], tops[0])

    def _contexts(
        self, params: Params, documents: Ragged, weights: np.ndarray, cuts: np.ndarray | None
    ) -> Iterator[tuple[int, Context]]:
        lookup = partial(self.lookup, params)
        shares = np.broadcast_to(weights, (self.directions, len(documents)))
        max_rows = MAX_ROWS if self.tree else min(MAX_ROWS, max(64, MAX_LOGITS // self.n_words))
        for direction, weights in enumerate(shares / self.directions):  # equation 3's one half
            if direction == 1:
                documents = documents.with_words(documents.words[documents.mirror])
                cuts = None if cuts is None else documents.lengths - 1 - cuts
            if cuts is None:
                for context in every_position(documents, weights, lookup, max_rows):
                    yield direction, context
            else:
                yield direction, one_cut(documents, weights, lookup, cuts)

    def _predict(
        self,
        params: Params,
        direction: int,
        context: Context,
        dropout_rate: float = 0.0,
        rng: np.random.Generator | None = None,
    ) -> tuple[np.ndarray, Callable[[], Grads]]:
        """Sums of word vectors -> hidden layers -> log p of the targets."""
        h, hidden_backward = self._hidden(params, direction, context.sums)
        h, dropout_backward = dropout(h, dropout_rate, rng)
        log_p, output_backward = self._output(params, direction, h, context.targets)

        def backward() -> Grads:
            above = output_backward()
            dsums, grads = hidden_backward(dropout_backward(above.pop("h")))
            dW = replace(context.backward(dsums), n_rows=self.n_words)
            return {**grads, "W": dW, **above, "b": self._row(direction, above["b"])}

        return log_p, backward

    def _output(
        self, params: Params, direction: int, h: np.ndarray, targets: Targets
    ) -> tuple[np.ndarray, Callable[[], dict[str, Any]]]:
        """log p of the targets, and a closure for the gradients of h, U, b and any more weights."""
        if self.output:
            scores, scores_backward = self.output(h, params, direction)
            log_p, softmax_backward = softmax_of_scores(scores, targets)
            return log_p, lambda: scores_backward(softmax_backward())
        arguments = (h, params["U"], params["b"][direction], targets)
        log_p, backward = (
            tree_softmax(*arguments, self.tree) if self.tree else full_softmax(*arguments)
        )
        return log_p, lambda: dict(zip("hUb", backward(), strict=True))

    def _hidden(
        self, params: Params, direction: int, sums: np.ndarray
    ) -> tuple[np.ndarray, Callable[[np.ndarray], tuple[np.ndarray, Grads]]]:
        """h = g(c + sums), then h = g(c2 + h W2) and so on."""
        h, first_backward = activate(sums + params["c"][direction], self.activation)
        deeper = []
        for depth in range(2, len(self.hidden) + 1):
            below = h
            a = below @ params[f"W{depth}"] + params[f"c{depth}"][direction]
            h, layer_backward = activate(a, self.activation)
            deeper.append((depth, below, layer_backward))

        def backward(dh: np.ndarray) -> tuple[np.ndarray, Grads]:
            grads: Grads = {}
            for depth, below, layer_backward in reversed(deeper):
                da = layer_backward(dh)
                grads[f"W{depth}"] = below.T @ da
                grads[f"c{depth}"] = self._row(direction, da.sum(axis=0))
                dh = da @ params[f"W{depth}"].T
            da = first_backward(dh)
            return da, {**grads, "c": self._row(direction, da.sum(axis=0))}

        return h, backward

    def _row(self, direction: int, dbias: np.ndarray) -> np.ndarray:
        """(S, n) a bias gradient that is zero for the other direction."""
        both = np.zeros((self.directions, len(dbias)), dbias.dtype)
        both[direction] = dbias
        return both
