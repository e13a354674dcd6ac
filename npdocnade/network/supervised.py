"""The supervised DocNADE of Zheng, Zhang and Larochelle (2014), with a sigmoid for each theme.

The hidden state after a document's last word also predicts the document's themes. The loss is that
of the themes, for the coded documents, plus that of the words, for any documents.

K words, H hidden units, B documents, T themes. The parameters are those of network.py, and:

    V   (T, H)   output weights of the themes
    d   (T,)     their bias
"""

from dataclasses import dataclass

import numpy as np

from ..nn.gradients import Grads, Params, RowGradient
from ..nn.layers import dropout, sigmoid
from ..text.ragged import Ragged
from .network import Network


@dataclass(frozen=True)
class SupervisedNetwork(Network):
    """A network of one direction. `loss_and_grads` gives the words' part of its loss."""

    n_themes: int = 1

    @property
    def shapes(self) -> dict[str, tuple[int, ...]]:
        """Each parameter's shape, by name."""
        return super().shapes | {"V": (self.n_themes, self.hidden[-1]), "d": (self.n_themes,)}

    def theme_loss_and_grads(
        self,
        params: Params,
        documents: Ragged,
        marks: np.ndarray,
        weights: np.ndarray,
        dropout_rate: float = 0.0,
        rng: np.random.Generator | None = None,
    ) -> tuple[float, Grads]:
        """-sum over documents of weights (B,) times log p(marks (B, T) | v), and its gradient."""
        used, local = np.unique(documents.words, return_inverse=True)
        counts = documents.with_words(local.astype(np.int32)).counts(len(used))
        h, hidden_backward = self._hidden(params, 0, counts @ self.lookup(params, used))
        h, dropout_backward = dropout(h, dropout_rate, rng)
        logits = h @ params["V"].T + params["d"]
        loss = weights @ (np.logaddexp(0, logits) - marks * logits).sum(axis=1)

        dlogits = (weights[:, None] * (sigmoid(logits) - marks)).astype(h.dtype)
        dsums, grads = hidden_backward(dropout_backward(dlogits @ params["V"]))
        dW = RowGradient(used, counts.T @ dsums, self.n_words)
        return float(loss), {**grads, "W": dW, "V": dlogits.T @ h, "d": dlogits.sum(axis=0)}
