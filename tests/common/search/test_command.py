import json
import shlex

import numpy as np
import pytest

from npdocnade.common.search import ranking
from tests.samples import write_corpus

SEARCH = "npdocnade search corpus.csv -m npdocnade.npz"
both = pytest.mark.parametrize("program", ["npdocnade", "npdv"])
pytestmark = pytest.mark.usefixtures("workspace")


@pytest.fixture(autouse=True)
def small_blocks(monkeypatch):
    monkeypatch.setattr("npdocnade.common.search.vectors.BLOCK_DOCUMENTS", 32)
    monkeypatch.setattr(ranking, "CANDIDATES", 40)


@pytest.mark.parametrize("method", ["hybrid", "words", "vector"])
def test_the_command_ranks_as_the_index_does(run, topic_model, texts, method):
    texts = [*texts, "café moon A-1234", "?", *texts[55:70], "cafés 月 moons"]
    write_corpus("corpus.csv", texts, "x" * len(texts))
    run("npdocnade vectorize corpus.csv -m npdocnade.npz -o v.npy")
    index = topic_model.index(texts)
    lines = "".join(json.dumps({"id": f"d{i}", "text": t}) + "\n" for i, t in enumerate(texts))
    for query in ("moon", "cafe soup", '"the moon" rocket', "goal a-1234", texts[60]):
        expected = [
            {
                "score": pytest.approx(hit["score"]),
                "id": f"d{hit['index']}",
                "text": texts[hit["index"]],
                "passage": hit["passage"],
            }
            for hit in index.search(query, 25, method)
        ]
        rest = f"{shlex.quote(query)} --top 25 --method {method} --json"
        piped = run(f"npdocnade search - --format jsonl -m npdocnade.npz {rest}", lines)
        for result in (run(f"{SEARCH} {rest}"), run(f"{SEARCH} {rest} --vectors v.npy"), piped):
            rows = json.loads(result.stdout)
            assert rows == expected and list(rows[0]) == ["score", "id", "text", "passage"]


@both
def test_a_document_finds_what_its_text_finds(program, run, texts, topic_model, language_model):
    search = f"{program} search corpus.csv -m {program}.npz --top 4"
    method = "--method vector" if program == "npdocnade" else ""
    by_text, by_id = run.json(f"{search} '{texts[40]}' {method}"), run.json(f"{search} --id d40")
    assert (by_text[0]["id"], by_text[0]["score"]) == ("d40", pytest.approx(1, abs=1e-3))
    assert [row["id"] for row in by_text[1:]] == [row["id"] for row in by_id[:3]]
    similar = (topic_model if method else language_model).index(texts).similar(40, 4)
    assert [row["id"] for row in by_id] == [f"d{hit['index']}" for hit in similar]
    assert "no word that the model knows" in run.error(f"{search} qqq")
    assert "no document has the id" in run.error(f"{search} --id nope")
    assert "QUERY or --id" in run.error(search)


@both
def test_saved_vectors_must_be_those_of_the_corpus(program, run):
    search = f"{program} search corpus.csv -m {program}.npz --top 4"
    run(f"{program} vectorize corpus.csv -m {program}.npz -o v.npy")
    fresh, reused = run.json(f"{search} --id d40"), run.json(f"{search} --id d40 --vectors v.npy")
    assert reused == [row | {"score": pytest.approx(row["score"], abs=1e-5)} for row in fresh]
    saved = np.load("v.npy")
    within_blocks = np.arange(len(saved))
    within_blocks[65:] = within_blocks[65:][::-1]
    for wrong in (saved[::-1], saved[within_blocks], saved[:-1], saved[:, :-1], [*saved, *saved]):
        np.save("v.npy", wrong)
        message = run.error(f"{search} 'moon rocket orbit' --vectors v.npy")
        assert "does not hold this model's vectors" in message and "leave out --vectors" in message


def test_the_table_shows_the_passage(run):
    write_corpus("corpus.csv", ["soup " * 99 + "order 88213 is late", "moon"], "ab")
    header, hit = run(f"{SEARCH} 88213").stdout.splitlines()
    assert header.split() == ["score", "id", "text"] and hit.endswith("order 88213 is late")


def test_a_repeated_id_hides_no_document(run):
    corpus = "id,text\n7,goal team coach\n7,goal team ball\n8,moon rocket\n"
    result = run("npdocnade search - --format csv --id 7 -m npdocnade.npz --json", corpus)
    assert [row["text"] for row in json.loads(result.stdout)] == ["goal team ball", "moon rocket"]


def test_each_refusal_names_its_cause(run):
    write_corpus("corpus.csv", ["soup", "qqq"], "ab")
    assert "no document holds a word" in run.error(f"{SEARCH} moon --method words")
    assert "no word that the model knows" in run.error(f"{SEARCH} qqq --method vector")
    assert "leave out --method words" in run.error(f"{SEARCH} --id d0 --method words")
    assert "document d1 has no known word" in run.error(f"{SEARCH} --id d1")
