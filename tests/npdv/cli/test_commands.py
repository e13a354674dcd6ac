import numpy as np
import pytest
from numpy.testing import assert_array_equal

from tests.samples import read_rows

pytestmark = pytest.mark.usefixtures("workspace")

SMALL = "--hidden 8 --classes 6"


@pytest.mark.parametrize("choice", ["", "--cell rnn", "--adapt b_c,K --parts k --adapt-window 3"])
def test_vectorize_is_train_then_adapt(run, choice, workspace):
    piped = (workspace / "corpus.csv").read_text()
    run(f"npdv vectorize - -o whole.npy --save-model saved.npz {SMALL} {choice}", stdin=piped)
    trained = run.json(
        f"npdv train corpus.csv -o trained.npz {SMALL} {choice} --validation-fraction 0"
    )
    assert trained["validation_perplexity"] is None
    assert run.json("npdv info -m saved.npz")["documents"] == 90
    for model in ("saved", "trained"):
        run(f"npdv vectorize corpus.csv -o again.npy -m {model}.npz")
        assert_array_equal(np.load("again.npy"), np.load("whole.npy"))


def test_one_reading_gives_the_rows_that_a_saved_model_gives(run, workspace, monkeypatch):
    monkeypatch.setattr("npdocnade.common.search.vectors.BLOCK_ENTRIES", 46 * 20)  # several blocks
    with open("corpus.csv", "a", encoding="utf-8") as file:
        file.write("last,food,qqq\n")
    line = f"npdv vectorize corpus.csv -o once.csv --save-model lm.npz --min-count 2 {SMALL}"
    messages = run(line).stderr
    assert "1 document has no known word: known_words is 0" in messages
    run("npdv vectorize corpus.csv -o again.csv -m lm.npz")
    assert read_rows("once.csv") == read_rows("again.csv")
    assert read_rows("once.csv")[-1]["id"] == "last"


def test_train_reports_held_out_perplexity(run):
    reported = run.json(f"npdv train corpus.csv -o lm.npz {SMALL}")["validation_perplexity"]
    info = run.json("npdv info -m lm.npz")
    assert 1 < reported == info["validation_perplexity"] < info["vocabulary_size"]
    assert info["documents"] == 90  # the held-out ones too, as in npdocnade
    untrained = run.json(f"npdv train corpus.csv -o lm.npz {SMALL} --epochs 0")
    assert untrained["validation_perplexity"] > reported


def test_options_with_a_saved_model(run):
    vectorize = "npdv vectorize corpus.csv -o v.npy -m npdv.npz"
    run(f"{vectorize} --parts b_m")
    assert np.load("v.npy").shape == (90, 32)
    n_words = run.json("npdv info -m npdv.npz")["vocabulary_size"]
    for choice, width in (("--adapt b_w", n_words), ("--parts d_m-b_w", 46 + n_words)):
        run(f"{vectorize} {choice}")
        assert np.load("v.npy").shape == (90, width)
    assert "b_g to --adapt" in run.error(f"{vectorize} --adapt b_c --parts b_m")
    assert "--classes is for training" in run.error(f"{vectorize} --classes 3")
    assert "no projection" in run.error(f"{vectorize} --parts k_r")
    assert "frozen" in run.error(
        "npdv report corpus.csv -o r.html -m npdv.npz --adapt b_c --parts b_m"
    )
    assert "is a topic model" in run.error("npdv info -m npdocnade.npz")


def test_options_change_a_saved_model_as_they_would_a_new_one(run):
    kept = f"{SMALL} --adapt-rate 0.5 --adapt-window 3"
    run(f"npdv vectorize corpus.csv -o v.npy --save-model lm.npz {kept} --parts b_c")
    run("npdv vectorize corpus.csv -o changed.npy -m lm.npz --adapt b_f,b_i")
    run(f"npdv vectorize corpus.csv -o fresh.npy {kept} --adapt b_f,b_i")
    assert_array_equal(np.load("changed.npy"), np.load("fresh.npy"))


def test_classes_round_trip_through_a_paths_file(run, workspace):
    run(f"npdv train corpus.csv -o brown.npz {SMALL} --class-method brown")
    run("npdv classes -m brown.npz -o paths.txt")
    bits, word, count = (workspace / "paths.txt").read_text().splitlines()[0].split("\t")
    classes = run.json("npdv classes -m brown.npz")
    assert (bits, word, int(count)) == (
        classes[0]["path"],
        classes[0]["words"][0],
        classes[0]["counts"][0],
    )
    run("npdv train corpus.csv -o given.npz --hidden 8 --class-file paths.txt")
    assert run.json("npdv classes -m given.npz") == classes

    (workspace / "paths.txt").write_text("0\tMoon\t5\n1\tsalt\t2\n")
    run("npdv train corpus.csv -o given.npz --hidden 8 --class-file paths.txt")
    assert [row["words"] for row in run.json("npdv classes -m given.npz")][:2] == [
        ["moon"],
        ["salt"],
    ]
    (workspace / "paths.txt").write_text("0\tmoon\t5\nsalt\n")
    assert "line 2" in run.error("npdv train corpus.csv -o given.npz --class-file paths.txt")


def test_evaluate(run):
    evaluate = "npdv evaluate corpus.csv --folds 3 --repeats 2"
    features = ["tfidf50", "sublinear50", "char5", "classes", "pvdm", "b_m", "k_r", "d_m+tfidf50"]
    rows = run.json(f"{evaluate} -m npdv.npz --features {','.join(features)}")
    assert [row["features"] for row in rows] == features
    assert rows[0]["f1"] > 0.9 and rows[0]["p"] is None and len(rows[0]["folds"]) == 6
    assert all(row["p"] <= row["p_corrected"] for row in rows[1:])
    merged = run.json(f"{evaluate} {SMALL} --cell rnn --retrain --features h-k --merge sport,space")
    assert list(merged[0]["genres"]) == ["food", "sport"]
    assert "d_m+sublinear10000" in run(f"{evaluate} {SMALL}").stdout
    assert "twice" in run.error(f"{evaluate} --merge food,sport --merge sport,space")
    assert "the baselines are" in run.error(f"{evaluate} --features bert")
    assert "tfidf10000" in run.error(f"{evaluate} --features tfidf")
    assert "add that" in run.error(f"{evaluate} --pvdm-grid")
    assert "drop it or -m" in run.error(f"{evaluate} --retrain -m npdv.npz")
    assert "two or more labels" in run.error(f"{evaluate} --label-column none")


def test_the_demo(run):
    output = run("npdv demo").stdout
    assert "firefighters" in output and "npdv vectorize yours.csv" in output
