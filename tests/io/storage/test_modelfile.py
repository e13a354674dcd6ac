import io
import json
import zipfile
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from npdocnade import DocNADE
from npdocnade.common.errors import InputError
from npdocnade.io.storage import modelfile
from npdv import DocumentVectors
from tests.samples import SMALL_LM, SMALL_TOPICS

RELEASED = Path(__file__).parents[2] / "released" / "6fcea82"
EXPECTED = json.loads((RELEASED / "expected.json").read_text())


def class_of(name):
    return DocNADE if "docnade" in name or "dne" in name else DocumentVectors


def rewritten(name, tmp_path, change):
    arrays = dict(np.load(RELEASED / name))
    header = json.loads(arrays["header"].tobytes())
    change(header, arrays)
    np.savez(
        tmp_path / name, **arrays | {"header": np.frombuffer(json.dumps(header).encode(), np.uint8)}
    )
    return tmp_path / name


@pytest.mark.parametrize("name", EXPECTED["models"])
def test_released_files_keep_their_results(name):
    """Never regenerate these files: a later format must still open them."""
    model, expected = class_of(name).load(RELEASED / name), EXPECTED["models"][name]
    assert_allclose(model.transform(EXPECTED["texts"]), expected["vectors"], atol=1e-3)
    assert model.perplexity(EXPECTED["texts"]) == pytest.approx(expected["perplexity"], rel=1e-5)
    for index, topic in enumerate(expected.get("topics", ())):
        assert model.topics()[index].items() >= topic.items()


@pytest.mark.parametrize("name", EXPECTED["models"])
@pytest.mark.parametrize("damage", ["drop", "shorten", "poison"])
def test_every_array_is_checked(name, damage, tmp_path):
    for key in set(np.load(RELEASED / name)) - {"header"}:

        def change(header, arrays, key=key):
            if damage == "drop":
                del arrays[key]
            else:
                arrays[key] = arrays[key][:-1] if damage == "shorten" else arrays[key] * np.nan

        with pytest.raises(InputError, match="inconsistent"):
            class_of(name).load(rewritten(name, tmp_path, change))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda h, a: h.update(format=5), "format 5.*upgrade"),
        (lambda h, a: h.update(kind="npdv"), "is a language model.*needs a topic model"),
        (lambda h, a: h.clear(), "not a model file"),
        (lambda h, a: h["vocabulary"].pop(), "inconsistent"),
        (lambda h, a: h["settings"].update(activation="cube"), "inconsistent"),
        (lambda h, a: h["settings"].update(activation=None), "inconsistent"),
        (lambda h, a: h["tokenizer"].update(mode="bytes"), "inconsistent"),
        (lambda h, a: a.update(leaves=0 * a["leaves"]), "not a permutation"),
    ],
)
def test_a_bad_header_is_named(change, message, tmp_path):
    with pytest.raises(InputError, match=message):
        DocNADE.load(rewritten("format1-ideepdnee-tree.npz", tmp_path, change))


def test_loading_never_runs_code(tmp_path):
    class Trap:
        def __reduce__(self):
            return open, (str(tmp_path / "ran"), "w")

    path = rewritten("format1-docnade.npz", tmp_path, lambda h, a: a.update(W=np.array([Trap()])))
    with pytest.raises(InputError, match="plain array"):
        DocNADE.load(path)
    assert not (tmp_path / "ran").exists()


def test_foreign_and_oversized_files_are_refused(tmp_path, monkeypatch):
    path, claim = tmp_path / "m.npz", io.BytesIO()
    np.savez(path, x=np.ones(3))
    with pytest.raises(InputError, match="no header"):
        DocNADE.load(path)
    np.savez_compressed(path, header=np.zeros(10**7, np.uint8))
    with pytest.raises(InputError, match="exceed the limit"):
        DocNADE.load(path)
    np.lib.format.write_array_header_1_0(
        claim, {"descr": "<f4", "fortran_order": False, "shape": (10**6, 10**6)}
    )
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("header.npy", claim.getvalue())
    with pytest.raises(InputError, match="that it claims"):
        DocNADE.load(path)
    monkeypatch.setattr(modelfile, "MAX_ARRAY_BYTES", 100)
    with pytest.raises(InputError, match="exceed the limit"):
        DocNADE.load(RELEASED / "format1-docnade.npz")


@settings(derandomize=True, deadline=None, max_examples=300, database=None)
@given(st.floats(0, 1, exclude_max=True), st.integers(0, 255))
def test_a_cut_or_flipped_file_is_refused_or_unharmed(tmp_path_factory, place, byte):
    original, path = RELEASED / "format1-docnade.npz", tmp_path_factory.getbasetemp() / "m.npz"
    content = bytearray(original.read_bytes())
    index = int(place * len(content))
    content[index] ^= byte
    path.write_bytes(content if byte else content[:index])
    try:
        model = DocNADE.load(path)
    except InputError as error:
        assert str(path) in str(error)
    else:
        assert_array_equal(model.params_["W"], np.load(original)["W"])


@pytest.mark.parametrize(
    ("estimator", "small"), [(DocNADE, SMALL_TOPICS), (DocumentVectors, SMALL_LM)]
)
def test_a_callable_tokenizer_must_be_passed_again(estimator, small, texts, tmp_path, caplog):
    model = estimator(tokenizer=str.split, **small).fit(texts)
    model.save(tmp_path / "m.npz")
    assert "tokenizer=..." in caplog.text
    with pytest.raises(InputError, match=r"load\(.*tokenizer=\.\.\.\)"):
        estimator.load(tmp_path / "m.npz")
    assert_array_equal(
        estimator.load(tmp_path / "m.npz", tokenizer=str.split).transform(texts),
        model.transform(texts),
    )
