"""Edits, and topics that are carried over to new data."""

from copy import deepcopy
from pathlib import Path

import numpy as np
import pytest
from sklearn.feature_extraction.text import CountVectorizer

from npdocnade import DocNADE, check_gradients
from npdocnade.common.errors import InputError
from npdocnade.topics.seeds import leaf_loss
from tests.samples import themed

THEMES = ("bank", "sport", "food", "space", "cocoa", "opera")
SIZES = (90, 80, 70, 60, 12)


def corpus(sizes, seed=0):
    rng, themes = np.random.default_rng(seed), np.repeat(THEMES[: len(sizes)], sizes)
    return [" ".join(f"{t}{i}" for i in rng.integers(15, size=10)) for t in themes], themes


TEXTS, TRUTH = corpus(SIZES)


@pytest.fixture(scope="module")
def fitted():
    return DocNADE(n_topics=4, hidden_layer_sizes=32).fit(TEXTS)


@pytest.fixture
def model(fitted):
    return deepcopy(fitted)


def names(model):
    return {topic["topic"]: topic["name"] for topic in model.topics()}


def test_edits_leave_the_other_topics_alone_and_are_saved(model, tmp_path):
    before, topics = names(model), model.predict(TEXTS)
    model.edit_topics(TEXTS, rename={3: "Billing"}, merge=[(3, 0)], drop=[1])
    model.save(tmp_path / "m.npz")
    model = DocNADE.load(tmp_path / "m.npz")
    assert names(model) == {2: before[2], 3: "Billing"}
    for was, row in zip(topics, model.assign(TEXTS), strict=True):
        assert row["other"] if was == 1 else row["topic"] == {0: 3}.get(was, was)
    assert model.topic_shares(TEXTS).shape == (len(TEXTS), 2)
    assert model.topics()[1]["size"] == np.isin(topics, (0, 3)).sum()


def test_seed_words_take_their_theme_and_move_nothing_else(model):
    topics, before = model.predict(TEXTS), names(model)
    with pytest.warns(UserWarning, match="does not know these seed words of 'Cocoa': zebra"):
        model.edit_topics(TEXTS, add={"Cocoa": "cocoa1 cocoa2 cocoa3 zebra"})
    assert names(model) == before | {4: "Cocoa"}
    assert np.array_equal(model.predict(TEXTS), np.where(TRUTH == "cocoa", 4, topics))


def test_seed_words_win_over_a_topic_on_the_same_theme(model):
    before = names(model)
    model.edit_topics(TEXTS, add={"Money": [f"bank{i}" for i in range(6)]})
    assert np.mean(model.predict(TEXTS)[TRUTH == "bank"] == 4) > 0.8
    assert names(model) == before | {4: "Money"}


def test_the_gradient_of_a_seeded_leaf():
    rng = np.random.default_rng(0)
    given = (rng.normal(size=5), rng.normal(size=(9, 5)) / 9, rng.random(9) < 0.4, rng.random(9))
    assert check_gradients(lambda leaf: leaf_loss(leaf, *given), rng.normal(size=5)).ok


def test_a_number_is_never_used_twice(model):
    model.edit_topics(TEXTS, drop=[3]).edit_topics(TEXTS, add={"Cocoa": "cocoa1"})
    assert list(names(model)) == [0, 1, 2, 4]


@pytest.mark.parametrize(
    ("edits", "message"),
    [
        ({}, "nothing to do"),
        ({"rename": {9: "x"}}, "topic 9, and the topics are 0, 1, 2, 3"),
        ({"rename": {0: " "}}, "1 to 200 characters"),
        ({"rename": {0: "other"}}, "use `drop`"),
        ({"rename": {0: "x", 1: "x"}}, "share the name"),
        ({"merge": [(0, 0)]}, "two or more"),
        ({"merge": [(0, 1)], "drop": [1]}, "dropped and also merged"),
        ({"merge": [(0, 1)], "rename": {1: "x"}}, "merged into topic 0"),
        ({"drop": [0, 1, 2, 3]}, "no topic"),
        ({"drop": [0], "add": {"Zoo": "zebra"}}, r"no seed word of 'Zoo' \(zebra\)"),
        ({"add": ["zebra"]}, "must be a dict"),
    ],
)
def test_a_refused_edit_changes_nothing(model, fitted, edits, message):
    with pytest.raises(InputError, match=message):
        model.edit_topics(TEXTS, **edits)
    assert model.topics() == fitted.topics()


def test_topics_and_edits_carry_over_and_a_new_theme_gets_a_topic(model, tmp_path):
    model.edit_topics(TEXTS, rename={0: "Mine"}, drop=[2], add={"Cocoa": "cocoa1 cocoa2 cocoa3"})
    model.save(tmp_path / "old.npz")
    texts, themes = corpus((*SIZES, 50), seed=1)
    new = DocNADE(topics_from=tmp_path / "old.npz", hidden_layer_sizes=32).fit(iter(texts))
    assert list(names(new)) == [0, 1, 3, 4, 5] and names(new).items() > names(model).items()
    assert np.all(new.predict(texts)[themes == "opera"] == 5)
    then, now = ([row["name"] for row in m.assign(TEXTS)] for m in (model, new))
    assert np.mean(np.array(then) == now) > 0.95


def test_a_new_theme_that_shares_half_its_words_with_an_old_one_gets_a_topic(model):
    sport = next(topic for topic in model.topics() if topic["name"].startswith("sport"))
    words = sport["words"][:5] + [f"hockey{i}" for i in range(5)]
    hockey = [" ".join(text) for text in np.random.default_rng(0).choice(words, (60, 10))]
    new = DocNADE(topics_from=model, hidden_layer_sizes=32).fit(TEXTS + hockey)
    assert np.mean(new.predict(hockey) >= len(model.topics())) > 0.9
    assert np.mean(new.predict(TEXTS) == model.predict(TEXTS)) > 0.95


def test_a_large_theme_that_shares_most_of_its_words_with_an_old_one_gets_a_topic():
    texts, rng = corpus((400,) * 4)[0], np.random.default_rng(0)
    sport, own = [f"sport{i}" for i in range(15)], [f"hockey{i}" for i in range(5)]
    hockey = [" ".join([*rng.choice(sport, 11), *rng.choice(own, 3)]) for _ in range(400)]
    old = DocNADE(n_topics=4, hidden_layer_sizes=32).fit(texts)
    new = DocNADE(topics_from=old, hidden_layer_sizes=32).fit(texts + hockey)
    assert len(new.topics()) == 5 and np.mean(new.predict(hockey) == 4) > 0.9
    assert np.mean(new.predict(texts) == old.predict(texts)) > 0.95


def test_new_themes_get_topics_when_they_are_most_of_the_corpus():
    old = DocNADE(n_topics=2, hidden_layer_sizes=32).fit(corpus((60, 60))[0])
    texts, themes = corpus((20, 20, 100, 100, 100), seed=1)
    found = DocNADE(topics_from=old, hidden_layer_sizes=32).fit(texts).predict(texts)
    assert np.array_equal(found >= 2, ~np.isin(themes, THEMES[:2]))


def test_the_same_kind_of_data_gets_no_new_topic(model, tmp_path):
    new = DocNADE(topics_from=model, hidden_layer_sizes=32).fit(corpus(SIZES, seed=1)[0])
    assert names(new) == names(model)
    new.save(tmp_path / "m.npz")
    assert DocNADE.load(tmp_path / "m.npz").topics_from == "<DocNADE>"


def test_a_topic_with_no_new_document_is_kept_and_gets_later_ones(model):
    with pytest.warns(UserWarning, match="no document of this corpus is in these topics"):
        new = DocNADE(topics_from=model, hidden_layer_sizes=32).fit(corpus(SIZES[:2], seed=1)[0])
    assert names(new) == names(model)
    absent = [topic for topic in new.topics() if topic["size"] == 0]
    assert [t["words"] for t in absent] == [model.topics()[t["topic"]]["words"] for t in absent]
    texts = corpus(SIZES[:4], seed=2)[0]
    later = DocNADE(topics_from=new, hidden_layer_sizes=32).fit(texts)
    assert len(absent) == 2 and np.array_equal(later.predict(texts), model.predict(texts))


def test_the_columns_of_counts_are_carried_over_by_word(model):
    counter = CountVectorizer()
    counts, words = counter.fit_transform([*TEXTS, "aaa"]), counter.get_feature_names_out()
    new = DocNADE(topics_from=model, vocabulary=words, hidden_layer_sizes=32).fit(counts)
    assert np.mean(new.predict(TEXTS) == model.predict(TEXTS)) > 0.95


def test_a_format_1_model_is_carried_over():
    old = DocNADE.load(Path(__file__).parents[2] / "released/6fcea82/format1-docnade.npz")
    new = DocNADE(topics_from=old, hidden_layer_sizes=32).fit(themed()[0] + TEXTS[:40])
    assert names(new).items() > names(old).items() and len(names(new)) == len(names(old)) + 1
    assert set(new.predict(TEXTS[:40])) == {len(names(old))}


def test_a_rename_needs_no_documents_and_other_edits_warn_of_few(model, fitted):
    model.edit_topics(TEXTS[:2], rename={0: "Mine"})
    assert model.topics() == [fitted.topics()[0] | {"name": "Mine"}, *fitted.topics()[1:]]
    with pytest.warns(UserWarning) as caught:
        model.edit_topics(TEXTS[:2], drop=[3])
    assert "now come from these 2 documents" in str(caught[0].message)


def test_a_dropped_topics_words_are_no_other_topics_share(model):
    topics = model.predict(TEXTS)
    totals = model.edit_topics(TEXTS, drop=[1]).topic_shares(TEXTS).sum(axis=1)
    assert totals[topics == 1].max() < 0.05 and totals[topics != 1].min() > 0.95
