"""Programs written against a release keep working, and what it pickled opens whole."""

import json
import pickle
from pathlib import Path

import pytest
from numpy.testing import assert_allclose

from tests.released import surface
from tests.samples import themed

RELEASE = Path(__file__).with_name("6fcea82")
RECORDED = json.loads((RELEASE / "surface.json").read_text())


def test_every_command_takes_what_it_took():
    commands = surface.parameters()
    for name, then in RECORDED["parameters"].items():
        now = commands[name]
        assert len(now["arguments"]) >= len(then["arguments"]), name
        assert sum(now["arguments"]) <= sum(then["arguments"]), name
        for flag, was in then["options"].items():
            option = now["options"][flag]
            assert option["is_flag"] == was["is_flag"], (name, flag)
            assert option["multiple"] >= was["multiple"], (name, flag)
            assert set(option["choices"]) >= set(was["choices"]), (name, flag)
        for flag, option in now["options"].items():
            assert not option["required"] or then["options"][flag]["required"], (name, flag)


def test_every_python_call_still_fits():
    signatures = surface.signatures()
    for name, then in RECORDED["signatures"].items():
        now = signatures[name]
        by_position = [
            [entry for entry, kind, _ in signature if kind.startswith("POSITIONAL")]
            for signature in (then, now)
        ]
        assert by_position[1][: len(by_position[0])] == by_position[0], name
        assert {entry for entry, *_ in now} >= {entry for entry, *_ in then}, name
        required = [
            {entry for entry, _, needed in signature if needed} for signature in (then, now)
        ]
        assert required[1] <= required[0], name


def test_no_field_is_lost_and_new_columns_go_last():
    now = surface.outputs()
    for line, fields in RECORDED["fields"].items():
        assert set(now["fields"][line]) >= set(fields), line
    for line, columns in RECORDED["columns"].items():
        assert now["columns"][line][: len(columns)] == columns, line


@pytest.mark.parametrize("name", RECORDED["pickles"])
@pytest.mark.filterwarnings("ignore::sklearn.exceptions.InconsistentVersionWarning")
def test_a_pickled_estimator_answers_as_it_did(name, tmp_path):
    estimator = pickle.loads((RELEASE / f"{name}.pickle").read_bytes())
    estimator.save(tmp_path / "model.npz")
    then = RECORDED["pickles"][name]
    for opened in (estimator, type(estimator).load(tmp_path / "model.npz")):
        now = surface.answers(opened)
        for method, answer in then["answers"].items():
            assert_allclose(now[method], answer, rtol=1e-4, atol=1e-3, err_msg=method)
        for index, topic in enumerate(then["topics"]):
            assert opened.topics()[index].items() >= topic.items()
    assert repr(estimator).startswith(type(estimator).__name__)
    assert estimator.fit(themed(30)[0]).transform(["rocket moon"]).any()
