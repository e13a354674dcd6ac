"""The chain of trust: finite differences = npdv/reference/ = the batched network."""

import ast
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import npdv.reference
from npdocnade import check_gradients
from npdocnade.nn.gradients import dense
from npdocnade.text.ragged import Ragged
from npdv.adaptation.adapt import adapt, output_bias_gradients
from npdv.network.checks import CLASSES, DOCUMENTS, tiny_model
from npdv.network.network import adaptable
from npdv.network.windows import document_windows, stream_windows
from npdv.reference import adaptation, language_model
from npdv.reference.cells import zero_state
from npdv.reference.language_model import document_loss, forward, inputs_of
from npdv.reference.softmax import draw_word, word_loss
from npdv.reference.vectors import Recipe

both_cells = pytest.mark.parametrize("cell", ["lstm", "rnn"])


def by_word(arrays, model):
    """The network stores the word layer class by class, and the reference by word id."""
    rows = model.classes.row
    return {
        name: value[rows if name in ("Q", "b_w") else ...].astype(np.float64)
        for name, value in arrays.items()
    }


def tiny(cell):
    model, params = tiny_model(cell, 0)
    return by_word(params, model)


def whole(params, document):
    loss, _, backward = forward(params, CLASSES, inputs_of(document), document, zero_state(params))
    return loss, backward()


@pytest.mark.parametrize(
    "path", sorted(Path(npdv.reference.__file__).parent.glob("*.py")), ids=lambda path: path.name
)
def test_it_needs_only_numpy(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            assert [alias.name for alias in node.names] == ["numpy"]
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 1 or node.module in ("collections.abc", "typing")


@both_cells
@pytest.mark.parametrize("reset_at", [None, 6])
def test_gradients_equal_finite_differences(cell, reset_at):
    params, document = tiny(cell), DOCUMENTS[0]
    carried = np.random.default_rng(0).normal(size=zero_state(params).shape)

    def loss_and_grads(p):
        loss, _, backward = forward(p, CLASSES, inputs_of(document), document, carried, reset_at)
        return loss, backward()

    result = check_gradients(loss_and_grads, params)
    assert result.ok and not any(row.note for row in result.rows), result


def test_words_are_drawn_by_probabilities_that_sum_to_one():
    params, rng, n_draws = tiny("rnn"), np.random.default_rng(0), 4000
    h = rng.normal(size=3)
    chances = np.exp([-word_loss(params, CLASSES, h, word)[0] for word in range(8)])
    assert chances.sum() == pytest.approx(1)
    drawn = np.bincount([draw_word(params, CLASSES, h, rng) for _ in range(n_draws)], minlength=8)
    assert_allclose(drawn / n_draws, chances, atol=0.03)


@both_cells
def test_the_network_has_the_same_loss_and_gradients(cell):
    model, params = tiny_model(cell, 0)
    plain = [whole(by_word(params, model), document) for document in DOCUMENTS]
    assert_allclose(model.document_log_probs(params, DOCUMENTS), [-loss for loss, _ in plain])
    # Training lays the documents end to end in one lane; scoring gives each a lane.
    ((stream, _),) = stream_windows(DOCUMENTS, np.arange(3), 1, len(DOCUMENTS.words))
    for window in (stream, *document_windows(DOCUMENTS, 7)):
        grads = model.forward(params, window, None)[2](params.keys())
        grads = by_word({name: dense(grads[name], params[name]) for name in params}, model)
        for name, gradient in grads.items():
            assert_allclose(gradient, sum(d[name] for _, d in plain), atol=1e-12, err_msg=name)


@both_cells
def test_the_network_truncates_in_the_same_way(cell):
    (model, params), document = tiny_model(cell, 0), DOCUMENTS[0]
    plain, inputs = by_word(params, model), inputs_of(document)
    state, plain_state = None, zero_state(plain)
    for index, (window, _) in enumerate(stream_windows(DOCUMENTS, np.array([0]), 1, 3)):
        span = slice(3 * index, 3 * index + 3)
        _, state, backward = model.forward(params, window, state)
        _, plain_state, plain_backward = forward(
            plain, CLASSES, inputs[span], document[span], plain_state
        )
        grads = backward(params.keys())
        grads = by_word({name: dense(grads[name], params[name]) for name in params}, model)
        for name, gradient in plain_backward().items():
            assert_allclose(grads[name], gradient, atol=1e-12, err_msg=name)


@pytest.mark.parametrize(
    ("cell", "unfrozen"),
    [
        ("lstm", adaptation.DV_LSTM),
        ("rnn", adaptation.DV_RNN),
        *((cell, adaptable(cell)) for cell in ("lstm", "rnn")),
        *((cell, (name,)) for cell in ("lstm", "rnn") for name in adaptable(cell)),
    ],
    ids=lambda value: value if isinstance(value, str) else "-".join(value),
)
@pytest.mark.parametrize("reset_at", [None, 2])
def test_batched_adaptation_equals_the_plain_one(cell, unfrozen, reset_at):
    model, parent = tiny_model(cell, 0)
    batch = adapt(model, parent, DOCUMENTS, Recipe(unfrozen, 0.1, 2, 3, reset_at))
    plain = by_word(parent, model)
    for row, document in enumerate(DOCUMENTS):
        alone = adaptation.adapt(plain, CLASSES, document, unfrozen, 0.1, 2, 3, reset_at)
        own = by_word(parent | {name: batch[name][row] for name in unfrozen}, model)
        for name in parent:
            assert_allclose(own[name], alone[name], atol=1e-12, err_msg=name)


@both_cells
def test_the_step_of_b_w_starts_from_the_plain_gradient(cell):
    model, parent = tiny_model(cell, 0)
    batch = output_bias_gradients(model, parent, DOCUMENTS, Recipe(("b_w",), 0.1))["b_w"]
    expected = [whole(by_word(parent, model), document)[1]["b_w"] for document in DOCUMENTS]
    assert_allclose(batch[:, model.classes.row], expected, atol=1e-12)


@both_cells
def test_any_parameter_can_be_unfrozen_alone(cell):
    parent, document = tiny(cell), DOCUMENTS[0]
    loss, grads = whole(parent, document)
    for name in parent:
        adapted = adaptation.adapt(parent, CLASSES, document, [name], rate=0.01)
        assert document_loss(adapted, CLASSES, document) < loss
        for other, moved in adaptation.change(adapted, parent).items():
            assert_allclose(moved, -0.01 * grads[other] * (other == name), atol=1e-14)


def test_equations_1_to_3_by_hand():
    biases = {"b_f": [3, 4], "b_i": [0, 2], "b_o": [0, 0], "b_g": [-5, 0], "b_l": [7, 0]}
    biases = {name: np.array(x, float) for name, x in (biases | {"b_c": [0, 9]}).items()}
    b_m = [0.6, 0.8, 0, 1, 0, 0, -1, 0]
    assert_allclose(adaptation.b_m(biases), b_m)
    assert_allclose(adaptation.b_a(biases), [*b_m, 1, 0])
    assert_allclose(adaptation.d_m(biases), [*np.divide([*b_m, 1, 0], 2), 0, 1])


def test_clipping_shortens_a_step_and_keeps_its_direction():
    parent, document = tiny("rnn"), DOCUMENTS[0]
    grads, params = whole(parent, document)[1], tiny("rnn")
    norm = np.linalg.norm(np.concatenate([gradient.ravel() for gradient in grads.values()]))
    list(language_model.descend(params, CLASSES, document, params, rate=1, clip=norm / 4))
    for name, gradient in grads.items():
        assert_allclose(parent[name] - params[name], gradient / 4, atol=1e-14)


@both_cells
def test_training_starts_at_the_word_frequencies_and_learns_the_order(cell):
    rng, counts = np.random.default_rng(0), np.arange(1.0, 9)
    params = language_model.initial_params(cell, 8, CLASSES, counts, rng)
    (document,) = Ragged.of([[3, 1, 6, 2, 5, 0] * 4])
    by_frequency = -np.log(counts[document] / counts.sum()).sum()
    assert document_loss(params, CLASSES, document) == pytest.approx(by_frequency)
    for _ in range(40):
        list(language_model.descend(params, CLASSES, document, params, 0.5, window=6, clip=5))
    assert_array_equal(language_model.sample(params, CLASSES, 0, 6, rng), document[:6])
