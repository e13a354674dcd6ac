"""The LSTM of the paper's Figure 2, and its backpropagation through time.

T steps, B documents, V words, n units in every layer.

    x_t = sigmoid(W_l U[w_t] + b_l)                      the linear layer, then the sigmoid layer
    f, i, o = sigmoid(W_x x_t + W_h h_{t-1} + b_f, b_i, b_o)         forget, input, output gates
    g = tanh(W_x x_t + W_h h_{t-1} + b_g)                            the cell input
    c_t = f c_{t-1} + i g,   h_t = o tanh(c_t)

W_x and W_h are (4 n, n): a block of rows for each of f, i, o and g.
"""

from collections.abc import Callable

import numpy as np

from npdocnade.nn.gradients import Grads, Params, RowGradient, distinct
from npdocnade.nn.layers import activate, sigmoid

from .affine import Backward, State, Unfrozen, affine, bias_gradient, matrix_gradient, multiply
from .cell import Cell

GATE_BIASES = ("b_f", "b_i", "b_o", "b_g")
ADAPTABLE = ("b_l", *GATE_BIASES)


def shapes(n_words: int, n: int) -> dict[str, tuple[int, ...]]:
    """Each parameter's shape, by name."""
    matrices = {"U": (n_words, n), "W_l": (n, n), "W_x": (4 * n, n), "W_h": (4 * n, n)}
    return {**matrices, **dict.fromkeys(ADAPTABLE, (n,))}


def run(
    params: Params, words: np.ndarray, fresh: np.ndarray, state: State
) -> tuple[np.ndarray, State, Backward]:
    """Read `words` (T, B), forgetting the state where `fresh` (T, B). Returns h (T, B, n)."""
    is_shared = all(params[bias].ndim == 1 for bias in ADAPTABLE)
    drive, drive_backward = (_drive_by_word if is_shared else _drive)(params, words)
    h, h_before, state, recurrence_backward = _recurrence(drive, params["W_h"], fresh, state)

    def backward(dh: np.ndarray, unfrozen: Unfrozen) -> Grads:
        ddrive = recurrence_backward(dh)
        grads = drive_backward(ddrive, unfrozen)
        if "W_h" in unfrozen:
            grads["W_h"] = matrix_gradient(ddrive, h_before, params["W_h"])
        return grads

    return h, state, backward


def _drive(params: Params, words: np.ndarray) -> tuple[np.ndarray, Backward]:
    """(T, B, 4 n) the drive W_x x_t + b: the gates' input that is known for all steps at once."""
    a, affine_backward = affine(params["U"][words], params, "W_l", "b_l")
    x, sigmoid_backward = activate(a, "sigmoid")
    drive = multiply(x, params["W_x"])
    drive += np.concatenate(np.broadcast_arrays(*(params[b] for b in GATE_BIASES)), axis=-1)

    def backward(ddrive: np.ndarray, unfrozen: Unfrozen) -> Grads:
        grads: Grads = {}
        over_steps = np.split(ddrive.sum(axis=0, keepdims=True), 4, axis=-1)
        for bias, dgate in zip(GATE_BIASES, over_steps, strict=True):
            if bias in unfrozen:
                grads[bias] = bias_gradient(dgate, params[bias])
        if "W_x" in unfrozen:
            grads["W_x"] = matrix_gradient(ddrive, x, params["W_x"])
        if any(name in unfrozen for name in ("U", "W_l", "b_l")):
            da = sigmoid_backward(multiply(ddrive, params["W_x"].T))
            grads |= affine_backward(da, unfrozen)
        if "U" in unfrozen:
            dlooked_up = multiply(da, params["W_l"].T).reshape(words.size, -1)
            grads["U"] = RowGradient.of_lookup(words.ravel(), dlooked_up, len(params["U"]))
        return grads

    return drive, backward


def _drive_by_word(params: Params, words: np.ndarray) -> tuple[np.ndarray, Backward]:
    """The same when all documents share the biases: a word that repeats is worked out once."""
    used, where = distinct(words.ravel())
    drive, drive_backward = _drive(params, used[:, None])

    def backward(ddrive: np.ndarray, unfrozen: Unfrozen) -> Grads:
        by_word = RowGradient.of_lookup(where, ddrive.reshape(words.size, -1)).values
        return drive_backward(by_word[:, None], unfrozen)

    return drive[where].reshape(*words.shape, -1), backward


def _recurrence(
    drive: np.ndarray, W_h: np.ndarray, fresh: np.ndarray, state: State
) -> tuple[np.ndarray, np.ndarray, State, Callable[[np.ndarray], np.ndarray]]:
    """`drive` (T, B, 4 n) -> h_t, h_{t-1}, the last state, and a closure from dh to ddrive."""
    (n_steps, n_documents), n = fresh.shape, W_h.shape[1]
    keep = (~fresh[..., None]).astype(drive.dtype)
    gates = np.empty((n_steps, 4, n_documents, n), drive.dtype)  # each gate contiguous, for speed
    h_all, h_before, c_before, squashed = np.empty((4, n_steps, n_documents, n), drive.dtype)
    h, c = state
    for t in range(n_steps):
        h, c = h * keep[t], c * keep[t]
        h_before[t], c_before[t] = h, c
        gates[t] = (drive[t] + h @ W_h.T).reshape(n_documents, 4, n).swapaxes(0, 1)
        gates[t, :3], gates[t, 3] = sigmoid(gates[t, :3]), np.tanh(gates[t, 3])
        f, i, o, g = gates[t]
        c = f * c + i * g
        squashed[t] = np.tanh(c)
        h_all[t] = h = o * squashed[t]

    def backward(dh_all: np.ndarray) -> np.ndarray:
        # It stops at the first step: that is the truncation in truncated BPTT.
        ddrive = np.empty_like(drive)
        dh, dc = np.zeros((2, n_documents, n), drive.dtype)
        for t in reversed(range(n_steps)):
            f, i, o, g = gates[t]
            dh = dh + dh_all[t]
            dc = dc + dh * o * (1 - squashed[t] ** 2)
            df = dc * c_before[t] * f * (1 - f)
            di = dc * g * i * (1 - i)
            do = dh * squashed[t] * o * (1 - o)
            dg = dc * i * (1 - g * g)
            np.concatenate([df, di, do, dg], axis=1, out=ddrive[t])
            dh, dc = (ddrive[t] @ W_h) * keep[t], dc * f * keep[t]
        return ddrive

    return h_all, h_before, (h, c), backward


LSTM = Cell(
    shapes=shapes,
    run=run,
    state_arrays=2,
    adaptable=ADAPTABLE,
    adapt=(*ADAPTABLE, "b_c"),
    parts=("d_m",),
    # The sigmoid's slope is a quarter at most. Without these the LSTM above it starts nearly blind.
    gains={"W_l": 6, "W_x": 2},
)
