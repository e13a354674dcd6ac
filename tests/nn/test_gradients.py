"""The gradients that users receive behave as arrays, and the weights that they give are checked."""

import copy
import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from npdocnade.common.errors import InputError
from npdocnade.nn.gradients import RowGradient
from npdocnade.nn.weights import checked_weights
from npdocnade.reference.checks import DOCUMENTS, tiny_network

FULL = np.array([[0.0, 0], [4, 6], [0, 0], [-5, 6], [0, 0]])


@pytest.fixture
def g():
    return RowGradient.of_lookup(np.array([1, 3, 1]), np.array([[1.0, 2], [-5, 6], [3, 4]]), 5)


USES = """g*2 2*g -g g/4 g**2 abs(g) g+1 1+g g+g g-g FULL-g g+FULL g>0 g==0 g.T@g g@FULL.T g[1]
g[:,0] len(g) list(g) g.shape g.size g.sum(axis=0) g.copy() np.linalg.norm(g) np.clip(g,-1,1)
np.sum(g) np.vdot(g,g) np.stack([g,g]) np.zeros_like(g) np.isfinite(g).all() sum([g,g])
copy.deepcopy(g) pickle.loads(pickle.dumps(g))"""


@pytest.mark.parametrize("use", USES.split())
def test_a_row_gradient_gives_what_the_whole_array_gives(g, use):
    names = {"np": np, "FULL": FULL, "copy": copy, "pickle": pickle}
    assert_array_equal(eval(use, names | {"g": g}), eval(use, names | {"g": FULL}), strict=True)
    assert g.rows.tolist() == [1, 3]  # or a look at it would change the optimizer's next step


def test_work_in_place_is_not_lost(g):
    weights, grads = np.ones((5, 2)), {"W": g}
    weights -= g
    assert_array_equal(weights, 1 - FULL)
    for gradient in grads.values():
        gradient *= 2
    np.clip(g, -9, 9, out=g)
    g[0] = 1
    expected = np.clip(2 * FULL, -9, 9)
    expected[0] = 1
    assert_array_equal(grads["W"], expected)
    with pytest.raises(ValueError, match="read-only"):
        g.fill(0)


def test_the_networks_gradients_have_the_shapes_of_its_weights():
    network, params = tiny_network("idocnade", "tree", "tanh", 0)
    grads = network.loss_and_grads(params, DOCUMENTS.take(np.array([2])), np.ones(1))[1]
    assert {name: (2 * d).shape for name, d in grads.items()} == network.shapes


SHAPES = {"W": (3, 2), "b": (2,)}
GOOD = {"b": [1, 2], "W": np.ones((3, 2), np.float32)}


def test_weights_are_copied_as_float32():
    weights = checked_weights(GOOD, SHAPES)
    assert list(weights) == ["W", "b"] and weights["b"].dtype == np.float32
    assert_allclose(weights["b"], [1, 2])
    assert not np.shares_memory(weights["W"], GOOD["W"])


@pytest.mark.parametrize(
    ("params", "message"),
    [
        ({"w": GOOD["W"], "b": [1, 2]}, "'w' is not a weight.*'W' is missing.*are W, b"),
        (GOOD | {"W": np.ones((2, 3))}, r"W must have the shape \(3, 2\), not \(2, 3\): transpose"),
        (GOOD | {"b": 0}, r"shape \(2,\), not \(\)"),
        (GOOD | {"b": [1, np.nan]}, "b holds NaN"),
        (GOOD | {"b": [1, 1e300]}, "too large"),
        (GOOD | {"b": None}, "real numbers"),
        (list(GOOD.values()), "a dict with the keys W, b"),
    ],
)
def test_wrong_weights_get_an_error_that_gives_the_right_ones(params, message):
    with pytest.raises(InputError, match=message):
        checked_weights(params, SHAPES)
