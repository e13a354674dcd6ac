"""What the two commands do alike."""

import subprocess
import sys

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from npdocnade import DocNADE
from npdocnade.nn import layers
from npdv import DocumentVectors
from tests.samples import read_rows, write_corpus

TRAIN = {"npdocnade": "--hidden 8 --epochs 2 --topics 2", "npdv": "--hidden 8 --classes 4"}
ESTIMATORS = {"npdocnade": DocNADE, "npdv": DocumentVectors}

pytestmark = [pytest.mark.parametrize("program", TRAIN), pytest.mark.usefixtures("workspace")]


def test_vectorize_keeps_every_row_in_its_place(program, run, texts, monkeypatch):
    monkeypatch.setattr("npdocnade.common.search.vectors.BLOCK_DOCUMENTS", 2)
    rows = [texts[0], "", "qqq zzz", texts[50], texts[80]]
    write_corpus("few.csv", rows, ["=a", "b", "c", "d", "e"])
    result = run(f"{program} vectorize few.csv -m {program}.npz -o v.csv")
    assert result.stdout == "" and "2 documents have no known word" in result.stderr
    table = read_rows("v.csv")
    assert [(row["id"], row["known_words"] != "0") for row in table] == [
        ("d0", True),
        ("d1", False),
        ("d2", False),
        ("d3", True),
        ("d4", True),
    ]
    assert table[0]["label"] == "'=a"
    run(f"{program} vectorize - -m {program}.npz -o v.npy --keep-blank", stdin="\n".join(rows))
    saved = np.load("v.npy")
    assert saved.dtype == np.float32 and not saved[1:3].any()
    assert_allclose(saved, ESTIMATORS[program].load(f"{program}.npz").transform(rows), atol=1e-3)
    assert_allclose([float(row["v0"]) for row in table], saved[:, 0], atol=1e-3)


def test_the_model_remembers_its_token_options(program, run, workspace):
    (workspace / "c.txt").write_text(
        "Aa bb,cc drop the\nAa bb,cc drop the once\n" * 3 + "Aa rare\n"
    )
    (workspace / "stop.txt").write_text("\ufeffDrop\r\n", encoding="utf-8")
    run(
        f"{program} train c.txt -o m.npz {TRAIN[program]} --tokens whitespace --keep-case "
        "--stop-words stop.txt --min-df 2 --max-df 0.99"
    )
    encoder = ESTIMATORS[program].load("m.npz").model_.encoder
    assert set(encoder.words) - {"</s>", "<unk>"} == {"bb,cc", "the", "once"}
    assert encoder.tokenizer("Aa drop x,y")[:2] == ["Aa", "x,y"]
    assert not list(workspace.glob("*.partial"))


def test_word_ids_read_like_their_text(program, run, workspace):
    (workspace / "vocab.txt").write_text("the\nmoon\nsalt")
    (workspace / "t_docnade.csv").write_text("0,2 0 1\n1,1\n0,0 2 2\n")
    (workspace / "t.csv").write_text("label,text\n0,salt the moon\n1,moon\n0,the salt salt\n")
    run(f"{program} train t_docnade.csv --vocab vocab.txt -o m.npz {TRAIN[program]}")
    assert list(ESTIMATORS[program].load("m.npz").vocabulary_)[:3] == ["the", "moon", "salt"]
    assert run.json(f"{program} score t_docnade.csv -m m.npz") == run.json(
        f"{program} score t.csv -m m.npz"
    )
    assert "--vocab" in run.error(f"{program} train t_docnade.csv -o m.npz")
    (workspace / "t_docnade.csv").write_text("0,2 0\n1,1 99\n")
    assert "document 2: '99'" in run.error(f"{program} score t_docnade.csv -m m.npz")


def test_score(program, run, texts):
    write_corpus("few.csv", [texts[0], "", texts[1] + " qqq"], "abc")
    result = run.json(f"{program} score few.csv -m {program}.npz --documents")
    model = ESTIMATORS[program].load(f"{program}.npz")
    assert result["perplexity"] == pytest.approx(model.perplexity([texts[0], texts[1] + " qqq"]))
    assert (result["documents"], result["empty_documents"], result["unknown_words"]) == (3, 1, 1)
    first, empty, _ = result["per_document"]
    assert (
        first["perplexity"] == pytest.approx(model.perplexity(texts[:1]))
        and empty["perplexity"] is None
    )
    assert "d2" in run(f"{program} score few.csv -m {program}.npz --documents").stdout
    write_corpus("few.csv", ["qqq"], "a")
    assert "no document has a word" in run.error(f"{program} score few.csv -m {program}.npz")


def test_outputs_are_checked_before_the_work(program, run, workspace):
    before = (workspace / "corpus.csv").read_bytes()
    assert "no folder" in run.error(f"{program} train missing.csv -o nowhere/m.npz")
    assert "also an input" in run.error(f"{program} train corpus.csv -o corpus.csv")
    assert "also an input" in run.error(
        f"{program} vectorize corpus.csv -m {program}.npz -o corpus.csv"
    )
    for flag in ("--vocab", "--stop-words"):
        assert "also an input" in run.error(f"{program} train - {flag} corpus.csv -o corpus.csv")
    assert "only once" in run.error(f"{program} train - --validation - -o m.npz")
    assert "end it in" in run.error(f"{program} vectorize missing.csv -m {program}.npz -o v.xyz")
    assert (workspace / "corpus.csv").read_bytes() == before


@pytest.mark.parametrize("rate", ["1e38", "1e6 --validation-fraction 0"])
def test_a_failed_run_leaves_the_old_model(program, run, workspace, rate):
    before = (workspace / f"{program}.npz").read_bytes()
    message = run.error(
        f"{program} train corpus.csv -o {program}.npz {TRAIN[program]} --learning-rate {rate}"
    )
    assert "--learning-rate" in message
    assert (workspace / f"{program}.npz").read_bytes() == before


def test_the_seed_fixes_the_model(program, run):
    for name, seed in (("a", ""), ("b", "--seed 0"), ("c", "--seed 1")):
        run(f"{program} train corpus.csv -o {name}.npz {TRAIN[program]} {seed}")
    a, b, c = (np.load(f"{name}.npz")["U"] for name in "abc")
    assert_array_equal(a, b)
    assert not np.allclose(a, c)
    assert run.json(f"{program} info -m c.npz")["seed"] == 1


def test_gradcheck_passes_and_can_fail(program, run, monkeypatch):
    rows = run.json(f"{program} gradcheck")
    assert all(row["ok"] and row["error"] < 1e-6 for row in rows)
    assert {"configuration", "parameter", "error", "ok"} <= set(rows[0])
    assert "configurations are right" in run(f"{program} gradcheck -m {program}.npz").stdout
    assert "matches no configuration" in run.error(f"{program} gradcheck --only nothing")
    monkeypatch.setitem(layers.ACTIVATIONS, "sigmoid", (layers.sigmoid, lambda h: h * (1.001 - h)))
    only = {"npdocnade": "docnade/tree/cut/sigmoid", "npdv": "lstm/training"}[program]
    result = run.invoke(f"{program} gradcheck --only {only}")
    assert result.exit_code == 1 and "WRONG" in result.stdout


def test_help_is_light_and_has_examples(program, run):
    code = f"import sys, {program}.cli as c; print(*c.main.commands); print(*sys.modules)"
    commands, modules = subprocess.check_output(
        [sys.executable, "-c", code], text=True
    ).splitlines()
    assert not {"sklearn", "gensim"} & set(modules.split())
    for command in commands.split():
        assert f"Example:\n    {program} {command}" in run(f"{program} {command} --help").stdout


def test_results_survive_an_ascii_locale(program, workspace):
    (workspace / "c.txt").write_text("moon café 月\n", encoding="utf-8")
    command = [sys.executable, "-m", program, "search", "c.txt", "moon", "-m", f"{program}.npz"]
    locale = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    assert "café 月".encode() in subprocess.check_output(command, env=locale)
