from itertools import product

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from npdocnade import check_gradients
from npdocnade.nn.gradients import dense
from npdocnade.text.ragged import Ragged
from npdv.adaptation.adapt import adapt
from npdv.adaptation.parts import vectorize
from npdv.adaptation.reduction import fit_projection
from npdv.network import lstm, softmax
from npdv.network.checks import CLASSES, DOCUMENTS, all_cases, tiny_model
from npdv.network.network import CELLS, adaptable
from npdv.network.windows import document_windows, stream_windows
from npdv.reference.vectors import Recipe


def sigmoid(x):
    return 1 / (1 + np.exp(-x))


def plain_step(model, p, word, target, state):
    """One word of one document, straight from the equations. It also takes complex numbers."""
    h, c = state
    if model.cell == "rnn":
        h = sigmoid(p["U"][word] + p["H"] @ h + p["b_h"])
    else:
        x = sigmoid(p["W_l"] @ p["U"][word] + p["b_l"])
        f, i, o, g = np.split(p["W_x"] @ x + p["W_h"] @ h, 4)
        c = sigmoid(f + p["b_f"]) * c + sigmoid(i + p["b_i"]) * np.tanh(g + p["b_g"])
        h = sigmoid(o + p["b_o"]) * np.tanh(c)
    by_class = np.exp(p["K"] @ h + p["b_c"])
    by_word = np.exp(p["Q"] @ h + p["b_w"])[model.classes.row] * (CLASSES[target] == CLASSES)
    chance = by_class[CLASSES[target]] / by_class.sum() * by_word[target] / by_word.sum()
    return np.log(chance), (h, c)


def plain_run(model, p, pairs, state, reset_at=None):
    total = 0
    for word, target in pairs:
        log_p, state = plain_step(
            model, p, word, target, np.zeros((2, 3)) if word == reset_at else state
        )
        total += log_p
    return total, state


def plain_adapt(model, parent, words, how):
    """SGD on one document. Its gradients are complex-step derivatives, exact to rounding."""
    p, pairs = dict(parent), list(zip(np.roll(words, 1), words, strict=True))
    for _ in range(how.passes):
        state = np.zeros((2, 3))
        for start in range(0, len(pairs), how.window):
            rest = (pairs[start : start + how.window], state, how.reset_at)
            steps = {name: np.zeros_like(p[name]) for name in how.unfrozen}
            for name, step in steps.items():
                for index in np.ndindex(step.shape):
                    nudged = p[name].astype(complex)
                    nudged[index] += 1e-30j
                    step[index] = plain_run(model, p | {name: nudged}, *rest)[0].imag / 1e-30
            state = plain_run(model, p, *rest)[1]
            p |= {name: p[name] + how.rate * step for name, step in steps.items()}
    return p


@pytest.mark.parametrize("case", list(all_cases(1)), ids=lambda case: case.name)
def test_gradients_equal_finite_differences(case):
    result = check_gradients(case.loss_and_grads, case.params, tolerance=1e-6)
    assert result.ok, result


@pytest.mark.parametrize("cell", ["lstm", "rnn"])
def test_scores_equal_the_equations(cell):
    model, params = tiny_model(cell, 0)
    documents = Ragged.of([[5, 0], [], np.tile(DOCUMENTS[0], 10), DOCUMENTS[1]])
    expected = [
        plain_run(model, params, zip(np.roll(v, 1), v, strict=True), np.zeros((2, 3)))[0]
        for v in documents
    ]
    assert_allclose(model.document_log_probs(params, documents), expected)


@pytest.mark.parametrize("cell", CELLS)
def test_the_next_words_chances_sum_to_one(cell):
    model, params = tiny_model(cell, 0)
    window = next(document_windows(Ragged.of([[3, word, 0] for word in range(8)]), 2))
    assert np.exp(model.forward(params, window, None)[0][1]).sum() == pytest.approx(1)


@pytest.mark.parametrize(
    ("cell", "unfrozen"),
    [
        (cell, names)
        for cell in ("lstm", "rnn")
        for names in (adaptable(cell), *zip(adaptable(cell)))
    ],
)
@pytest.mark.parametrize("reset_at", [None, 2])
def test_a_batch_equals_each_document_adapted_alone(cell, unfrozen, reset_at):
    model, parent = tiny_model(cell, 0)
    before, how = (
        {name: x.copy() for name, x in parent.items()},
        Recipe(unfrozen, 0.1, 2, 3, reset_at),
    )
    adapted = adapt(model, parent, DOCUMENTS, how)
    assert tuple(adapted) == unfrozen
    for row, words in enumerate(DOCUMENTS):
        alone = plain_adapt(model, parent, words, how)
        for name in unfrozen:
            assert_allclose(adapted[name][row], alone[name], atol=1e-10)
    for name, value in before.items():
        assert_array_equal(parent[name], value)


def test_working_out_each_word_once_changes_nothing():
    _, params = tiny_model("lstm", 0)
    rng = np.random.default_rng(0)
    words, ddrive = rng.integers(4, size=(5, 3)), rng.normal(size=(5, 3, 12))
    plain, plain_backward = lstm._drive(params, words)
    fast, fast_backward = lstm._drive_by_word(params, words)
    assert_allclose(fast, plain)
    grads = fast_backward(ddrive, params)
    for name, gradient in plain_backward(ddrive, params).items():
        assert_allclose(dense(grads[name], params[name]), dense(gradient, params[name]))


def test_frozen_parameters_cost_no_gradient_work(monkeypatch):
    model, parent = tiny_model("lstm", 0)
    window = next(document_windows(DOCUMENTS, 3))
    monkeypatch.setattr(lstm, "matrix_gradient", None)
    assert set(model.forward(parent, window, None)[2](["b_f", "b_c"])) == {"b_f", "b_c"}
    monkeypatch.setattr(softmax, "word_softmax", None)
    monkeypatch.setattr(lstm, "bias_gradient", None)
    assert set(adapt(model, parent, DOCUMENTS, Recipe(("K",), 0.1))) == {"K"}


@pytest.mark.parametrize(("n_lanes", "length"), list(product([1, 3, 20], [1, 4])))
def test_training_windows_hold_every_token_once(n_lanes, length):
    windows, shares = zip(
        *stream_windows(DOCUMENTS, np.array([2, 0, 1]), n_lanes, length), strict=True
    )
    inputs, targets, fresh, active = (
        np.concatenate(x).T.ravel() for x in zip(*windows, strict=True)
    )
    stream = DOCUMENTS.take(np.array([2, 0, 1]))
    assert_array_equal(targets[active], stream.words)
    assert_array_equal(inputs[active], np.roll(stream.words, 1))
    assert_array_equal(fresh[active], stream.positions == 0)
    assert shares[-1] == 1


def test_unequal_documents_are_padded_by_less_than_a_window_and_never_cut():
    documents = Ragged.of(np.arange(length) % 7 for length in (5000, 300, 41, 20, 3, 1))
    windows = list(document_windows(documents, 20))
    assert sum(window.active.sum() for window in windows) == len(documents.words)
    assert sum((~window.active).sum() for window in windows) == 19 + 17 + 19


def vector(adapted, parent, parts, printed):
    return vectorize(adapted, parent, Recipe((), 0, parts=parts, printed=printed), None)


def test_equations_1_to_3_by_hand():
    parent = {name: np.ones(2) for name in ("b_f", "b_i", "b_o", "b_g", "b_l", "b_c")}
    changes = {
        "b_f": [3, 4],
        "b_i": [0, 2],
        "b_o": [0, 0],
        "b_g": [-5, 0],
        "b_l": [7, 0],
        "b_c": [0, 9],
    }
    adapted = {name: parent[name] + [change] for name, change in changes.items()}
    b_m = [0.6, 0.8, 0, 1, 0, 0, -1, 0]  # n() of no change is 0
    assert_allclose(vector(adapted, parent, ("b_m",), False), [b_m])
    assert_allclose(vector(adapted, parent, ("b_a",), False), [[*b_m, 1, 0]])
    assert_allclose(vector(adapted, parent, ("d_m",), False), [[*np.divide([*b_m, 1, 0], 2), 0, 1]])
    assert_allclose(vector(adapted, parent, ("b_c",), True), [[1, 10] / np.sqrt(101)])


def test_matrices_are_read_column_by_column():
    adapted = {"H": np.array([[[1.0, 2], [3, 4]]]), "K": np.array([[[5.0, 6]]])}
    parent = {"H": np.zeros((2, 2)), "K": np.array([[2.0, 2]])}
    assert_allclose(vector(adapted, parent, ("h", "k"), True), [[1, 3, 2, 4, 5, 6]])
    assert_allclose(
        vector(adapted, parent, ("h", "k"), False), [[*[1, 3, 2, 4] / np.sqrt(30), 0.6, 0.8]]
    )


def test_the_projection_keeps_what_varies():
    rng = np.random.default_rng(0)
    changes = np.zeros((30, 4, 9))
    changes[:, :, 2:7] = rng.normal(size=(30, 4, 5))  # only five units vary, and five are kept
    reduced = fit_projection(np.array_split(changes, 4))(changes)
    roots = (np.sign(changes) * np.abs(changes) ** 0.5).reshape(30, -1)
    roots /= np.linalg.norm(roots, axis=1, keepdims=True)
    roots -= roots.mean(axis=0)
    assert reduced.shape == (30, 20)
    assert_allclose(reduced @ reduced.T, roots @ roots.T, atol=1e-5)
