"""Finding and naming topics."""

from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

from npdocnade import DocNADE
from npdocnade.common.errors import InputError
from npdocnade.nn.layers import unit_rows
from npdocnade.text.encoder import Encoder
from npdocnade.text.tokens import Tokenizer
from npdocnade.topics import clusters
from npdocnade.topics.corpus import Corpus
from npdocnade.topics.describe import describe
from tests.samples import SMALL_TOPICS, THEMES, read_rows, themed

CASES = Path(__file__).with_name("cases")


def small(**choices):
    return DocNADE(**SMALL_TOPICS | choices)


def case(name):
    return [row["text"] for row in read_rows(CASES / name)]


def described(texts, member_of):
    encoder = Encoder.of(Tokenizer(language="en"), sorted(set(" ".join(texts).split())))
    corpus = Corpus(encoder.encode(texts), encoder, None)
    found = describe(corpus, np.array(member_of), max(member_of) + 1)
    return found | {"words": [[encoder.words[w] for w in row if w >= 0] for row in found["ranked"]]}


def test_words_by_hand():
    texts = ["all rates bank", "all rate loan", "all rate bank typo", "all cash"]
    found = described(texts + [f"all x{i}" for i in range(4)], [0] * 4 + [1] * 4)
    assert found["words"][0][:3] == ["rate", "bank", "all"] and "rates" not in found["words"][0]
    assert found["names"][0] == "rate, bank" and found["sizes"].tolist() == [4, 4]


def test_a_repeated_document_counts_in_the_size_but_not_in_the_name():
    texts = ["barely speak sf"] * 50 + [f"works great x{i}" for i in range(30)] + ["goal", "team"]
    found = described(texts, [0] * 80 + [1, 1])
    assert (
        set(found["names"][0].replace(",", "").split()) == {"works", "great"}
        and found["sizes"][0] == 80
    )


@pytest.mark.parametrize(
    ("passage", "n_holders", "leads"),
    [
        ("regards dana acme helpdesk portland oregon", 25, False),
        ("regards dana acme helpdesk portland oregon", 60, True),  # most of the topic
        ("credit card fraud", 25, True),  # a phrase
    ],
)
def test_a_signature_does_not_name_a_topic(passage, n_holders, leads):
    theme = ["refund", "invoice", "charge", "bill", "payment"]
    texts = [f"{theme[i % 5]} x{i} " + passage * (i < n_holders) for i in range(100)]
    found = described(texts + [f"goal y{i}" for i in range(100)], [0] * 100 + [1] * 100)
    phrases = found["names"][0].split(", ")
    assert phrases[0] in passage if leads else set(phrases) <= set(theme)


def test_a_name_is_not_taken_from_the_few_documents_beside_a_repeated_one():
    found = described(["thanks"] * 200 + ["refund a", "refund b", "goal"], [0] * 202 + [1])
    assert found["names"] == ("Mixed", "goal")


def test_short_texts_are_repeats_only_if_they_are_worded_alike(topic_model):
    long = "the rocket and the probe left the orbit of the moon"
    texts = ["The moon", "the moon ", "A moon!", long, f"{long} https://example.com/1"]
    encoder = topic_model.model_.encoder
    assert sorted(Corpus(encoder.encode(texts), encoder, None).distinct) == [0, 2, 3]


def test_documents_that_share_no_word_are_mixed_and_poorly_covered():
    found = described([f"x{i}" for i in range(40)] + ["goal a", "goal b"], [0] * 40 + [1, 1])
    assert found["names"] == ("Mixed", "goal") and found["coverage"].tolist() == [0.25, 1]


@pytest.mark.parametrize("n_points", [9, 18, 60, 213])
def test_smoothing_in_blocks_equals_the_plain_version(monkeypatch, n_points):
    monkeypatch.setattr(clusters, "BLOCK", 7)
    expected = points = unit_rows(np.random.default_rng(0).normal(size=(n_points, 5)))
    weights = (points @ points.T).clip(0) ** 2
    for row in weights:
        row[np.argsort(-row)[clusters.NEIGHBOURS :]] = 0
    for _ in range(3 if n_points <= clusters.FEW_POINTS else 1):
        expected = unit_rows(weights @ expected)
    assert np.allclose(clusters.smoothed(points), expected)


def test_small_themes_get_topics_before_large_ones_are_cut():
    rng = np.random.default_rng(0)
    themes = np.repeat(range(4), [150, 150, 6, 6])
    texts = [" ".join(f"t{theme}w{word}" for word in rng.integers(20, size=12)) for theme in themes]
    assert adjusted_rand_score(themes, DocNADE(n_topics=4).fit(texts).predict(texts)) == 1


def test_very_short_documents_join_their_themes(texts, labels):
    short = {word: label for label, words in THEMES.items() for word in words.split()}
    corpus = [" ".join([text] * 5) for text in texts] + list(short)
    topics = small(max_iter=30).fit(corpus).predict(corpus)
    assert adjusted_rand_score(labels + list(short.values()), topics) > 0.95


def test_repeats_change_the_sizes_and_not_the_topics(topic_model, texts):
    model = small().fit(texts)
    repeated = model.retopic(texts + [texts[0]] * 200).topics()
    assert {frozenset(t["words"]) for t in repeated} == {
        frozenset(t["words"]) for t in topic_model.topics()
    }
    assert [t["size"] for t in repeated] == [230, 30, 30]


def test_coarser_topics_nest_finer_ones():
    texts = themed(600)[0]
    model = small().fit(texts)
    by_count = [model.retopic(texts, count).predict(texts) for count in (2, 5, 17, 60)]
    assert [len(set(topics)) for topics in by_count] == [2, 5, 17, 60]
    for coarse, fine in zip(by_count, by_count[1:], strict=False):
        assert len(set(zip(coarse, fine, strict=True))) == len(set(fine))


def test_auto_gives_a_small_corpus_few_topics_and_says_that_it_is_small():
    with pytest.warns(UserWarning, match="too few to learn from"):
        sizes = [topic["size"] for topic in DocNADE().fit(case("small-corpus.csv")).topics()]
    assert 2 <= len(sizes) <= 4 and min(sizes) >= 5


def test_a_number_is_obeyed_with_a_warning(caplog, texts):
    with pytest.warns(UserWarning, match="fewer than 5 documents"):
        assert len(small(n_topics=40).fit(texts).topics()) == 40
        assert len(small(n_topics=200).fit(texts).topics()) <= 90
    assert "of the 200 topics" in caplog.text


def test_a_billion_topics_are_refused(topic_model, texts):
    with pytest.raises(InputError, match="`n_topics` must be auto or"):
        topic_model.retopic(texts, 10**9)


def test_text_with_nothing_to_learn_is_reported():
    rng = np.random.default_rng(0)
    with pytest.warns(UserWarning, match="better than that of word frequencies"):
        DocNADE().fit([" ".join(f"w{i}" for i in rng.permutation(300)[:10]) for _ in range(300)])


def test_one_form_of_a_word_is_shown():
    for topic in DocNADE(n_topics=4).fit(case("plurals.csv")).topics():
        assert max(Counter(word.removesuffix("s") for word in topic["words"]).values()) == 1


def test_components_rank_the_words_of_topics(topic_model):
    words = np.array(list(topic_model.vocabulary_))
    ranked = [words[np.argsort(-row)[:10]].tolist() for row in topic_model.components_]
    assert ranked == [topic["words"] for topic in topic_model.topics()]
    assert np.allclose(topic_model.topic_words_.sum(axis=1), 1)


def test_a_short_query_is_stretched_and_a_document_is_not(topic_model, texts):
    model = topic_model.model_
    short, whole = (
        model.encoder.encode([text]).documents for text in ("moon", max(texts, key=len))
    )
    typical = model.encoder.encode(texts).known.mean()
    assert np.array_equal(
        model.query_vector(short), topic_model.transform(["moon " * int(typical / 2)])[0]
    )
    assert np.array_equal(model.query_vector(whole), model.vectors(whole)[0])
