import sys

import numpy as np
import pytest

from tests.samples import THEMES, read_rows, themed, write_corpus, write_embeddings

pytestmark = pytest.mark.usefixtures("workspace")


def test_topics_have_the_same_numbers_everywhere(run, labels):
    topics = run.json("npdocnade topics corpus.csv -m npdocnade.npz --examples 2")
    run("npdocnade assign corpus.csv -m npdocnade.npz -o out.csv --weights")
    rows = {row["id"]: row for row in read_rows("out.csv")}
    assert list(rows["d0"])[:4] == ["id", "topic", "weight", "known_words"]
    for topic in topics:
        members = [row for row in rows.values() if row["topic"] == str(topic["topic"])]
        assert len(members) == topic["size"]
        assert set(topic["words"]) <= set(THEMES[members[0]["label"]].split())
        assert [rows[d["id"]] in members for d in topic["documents"]] == [True, True]
    weights = [float(rows["d5"][f"topic_{topic}"]) for topic in range(3)]
    assert sum(weights) == pytest.approx(1) and float(rows["d5"]["weight"]) == max(weights)
    for arguments in ("", "corpus.csv"):
        assert (
            " ".join(topics[0]["words"])
            in run(f"npdocnade topics {arguments} -m npdocnade.npz").stdout
        )
    assert len(run.json("npdocnade topics -m npdocnade.npz --units --matrix U")) == 16
    assert "add CORPUS" in run.error("npdocnade topics -m npdocnade.npz --examples 2")


def test_assign_leaves_the_topic_blank_when_no_word_is_known(run):
    write_corpus("few.csv", ["qqq", "=moon"], "ab")
    run("npdocnade assign few.csv -m npdocnade.npz -o out.csv")
    empty, formula = read_rows("out.csv")
    assert (empty["topic"], empty["known_words"], formula["text"]) == ("", "0", "'=moon")


def test_retopic_in_place(run):
    before = np.load("npdocnade.npz")["W"]
    run("npdocnade retopic corpus.csv -m npdocnade.npz --topics 5 -o npdocnade.npz")
    assert len(run.json("npdocnade topics -m npdocnade.npz")) == 5
    assert np.array_equal(np.load("npdocnade.npz")["W"], before)


def test_the_prior_and_neighbors(run):
    write_embeddings("e.txt")
    result = run(
        "npdocnade train corpus.csv -o m.npz --embeddings e.txt --lambda 0.1,0.5 --hidden 16 "
        "--init-from npdocnade.npz --epochs 2 --softmax tree"
    )
    assert "36 of 38 words" in result.stderr and "lambda 0.5: perplexity" in result.stderr
    assert run.json("npdocnade info -m m.npz")["variant"] == "docnadee"
    (nearest,) = run.json("npdocnade neighbors moon -m m.npz --top 1")
    assert nearest["word"] in THEMES["space"] and nearest["prior_similarity"] > 0.8
    assert "try moon" in run.error("npdocnade neighbors mooon -m m.npz")
    units = run.json("npdocnade topics -m m.npz --units --matrix U")
    assert len(units) == 16 and all(len(unit["words"]) == 10 for unit in units)


def test_word_losses_add_up_and_show_the_stranger(run):
    write_corpus("few.csv", ["moon star orbit comet lunar garlic probe solar planet rocket"], "a")
    result = run.json("npdocnade score few.csv -m npdocnade.npz --words")
    words = result["per_document"][0]["words"]
    assert np.exp(np.mean([word["loss"] for word in words])) == pytest.approx(result["perplexity"])
    assert max(words, key=lambda word: word["loss"])["word"] == "garlic"
    assert "garlic" in run("npdocnade score few.csv -m npdocnade.npz --words").stdout


@pytest.mark.filterwarnings("default")
def test_written_order_warns_of_sorted_ids(run, workspace):
    (workspace / "v.txt").write_text("a\nb\nc\nd")
    train = "npdocnade train t.txt --tokens ids --vocab v.txt -o m.npz --epochs 1 --order text"
    (workspace / "t.txt").write_text("0 1 1 3\n2 3\n" * 9)
    assert "perplexity will be false" in run(train).stderr
    (workspace / "t.txt").write_text("0 1 1 3\n3 2\n" * 9)
    assert "perplexity will be false" not in run(train).stderr


def test_evaluate(run, workspace):
    write_corpus("test.csv", *themed(30, seed=1))
    evaluate = "npdocnade evaluate -m npdocnade.npz --train corpus.csv --test test.csv"
    result = run.json(
        f"{evaluate} --fractions 0.1,1 --baselines all --embeddings {write_embeddings('e.txt')} "
        "--plot p.png"
    )
    assert result["perplexity"] == pytest.approx(
        run.json("npdocnade score test.csv -m npdocnade.npz")["perplexity"]
    )
    assert [row["name"] for row in result["vectors"]] == [
        "model",
        "tfidf",
        "lsa",
        "wordsum",
        "doc2vec",
        "lda",
    ]
    for row in result["vectors"]:
        assert row["precision"]["1"] == pytest.approx(1 / 3)
        assert row["precision"]["0.1"] > 0.8 and row["accuracy"] > 0.8, row
    assert [
        np.isfinite(row[key]) for row in result["coherence"] for key in ("npmi", "c_v_10", "c_v_20")
    ] == [True] * 6
    assert (workspace / "p.png").read_bytes().startswith(b"\x89PNG")
    assert "P@0.02" in run(evaluate).stdout
    assert "--embeddings" in run.error(f"{evaluate} --baselines wordsum")
    assert run.json(f"{evaluate} --label-column none")["vectors"] == []


def test_as_printed_fails(run):
    result = run.invoke("npdocnade gradcheck --as-printed")
    assert result.exit_code == 1 and "0 of 3" in result.stdout


def test_the_demo_without_the_report_extra(run, monkeypatch, workspace):
    monkeypatch.setitem(sys.modules, "jinja2", None)
    output = run("npdocnade demo").stdout
    assert (
        "palestinian" in output and ".[report]" in output and "npdocnade train yours.csv" in output
    )
    assert not list(workspace.glob("*.html"))
