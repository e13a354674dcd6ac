import numpy as np
import pytest

from npdocnade import check_gradients
from npdocnade.core.errors import InputError


def cubic(change=lambda grads: grads, scale=1.0, offset=0.0):
    def loss_and_grads(p):
        loss = offset + scale * sum((x**3).sum() for x in p.values())
        return loss, change({name: 3 * scale * x**2 for name, x in p.items()})

    return loss_and_grads


@pytest.fixture
def params():
    rng = np.random.default_rng(0)
    return {"small": rng.normal(size=(3, 2)), "large": rng.normal(size=(100, 100)), "one": 1.5}


@pytest.mark.parametrize(("scale", "offset"), [(1, 0), (1e-9, 0), (1e9, 0), (1, 1e4)])
@pytest.mark.parametrize("name", ["small", "large", "one"])
def test_it_passes_the_truth_and_catches_a_tenth_of_a_percent(params, name, scale, offset):
    assert check_gradients(cubic(scale=scale, offset=offset), params).ok
    result = check_gradients(cubic(lambda g: g | {name: 1.001 * g[name]}, scale, offset), params)
    assert result.failed == [name] and not result


def test_it_points_at_the_wrong_entry(params):
    def spoil(grads):
        grads["small"][2, 1] *= 1.001
        return grads

    lines = str(check_gradients(cubic(spoil), params)).splitlines()
    assert "WRONG" in lines[1] and "at [2, 1]" in lines[1] and lines[2].endswith("ok")


def test_a_true_zero_passes_and_a_false_one_fails():
    assert check_gradients(cubic(), {"x": np.zeros(3)}).ok
    assert check_gradients(lambda p: (7.0, {"x": np.zeros(3)}), {"x": np.ones(3)}).ok
    assert not check_gradients(cubic(lambda g: {"x": 0 * g["x"]}), {"x": np.ones(3)}).ok


@pytest.mark.parametrize(
    ("gradient", "note"),
    [(None, "no gradient"), (np.zeros((2, 3)), "shape (2, 3)"), (np.full((3, 2), np.nan), "NaN")],
)
def test_it_names_a_missing_or_misshapen_gradient(params, gradient, note):
    result = check_gradients(cubic(lambda g: g | {"small": gradient}), params)
    assert result.failed == ["small"] and note in str(result)


def test_it_leaves_its_inputs_alone_and_works_in_float64():
    def careless(p):
        loss, gradient = (p["x"] ** 2).sum(), p["x"]
        gradient *= 2
        return loss, {"x": gradient}

    x = np.arange(3, dtype=np.float32)
    assert check_gradients(careless, {"x": x}).ok
    assert x.tolist() == [0, 1, 2] and x.dtype == np.float32


@pytest.mark.parametrize("size", [3, 300])
def test_it_tells_a_kink_from_a_bug(size):
    def relu(slope):
        return lambda p: (np.maximum(p["x"], 0).sum(), {"x": slope * (p["x"] > 0)})

    on_kink = {"x": np.resize([-1.0, 0.0, 2.0], size)}
    result = check_gradients(relu(1.0), on_kink)
    assert result.ok and "kink" in str(result)
    assert check_gradients(relu(1.0), {"x": on_kink["x"] + 3e-6}).ok
    assert not check_gradients(relu(1.001), on_kink).ok


@pytest.mark.parametrize(
    ("function", "message"),
    [
        (lambda p: (np.random.default_rng().random(), p), "seed"),
        (lambda p: (np.float32(1), p), "float64"),
        (lambda p: 1.0, "pair"),
        (lambda p: (np.inf, p), "finite"),
    ],
)
def test_a_function_that_cannot_be_checked_is_refused(function, message):
    with pytest.raises(InputError, match=message):
        check_gradients(function, {"x": np.ones(2)})
