"""The word vectors that a copy of the network learns from similar documents."""

import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.metrics import homogeneity_score

from npdocnade import DocNADE
from npdocnade.network.network import Network
from npdocnade.nn.layers import unit_rows
from npdocnade.topics import tuning
from npdocnade.topics.find import held_out_rows
from tests.samples import SMALL_TOPICS, read_rows, themed, write_embeddings

TEXTS, LABELS = themed(330)


def fitted(texts=TEXTS, **choices):
    return DocNADE(**SMALL_TOPICS | {"max_iter": 3} | choices).fit(texts)


@pytest.fixture
def without_tuning(monkeypatch):
    def fit(*arguments, **choices):
        with monkeypatch.context() as patch:
            patch.setattr(tuning, "FEWEST_DOCUMENTS", np.inf)
            return fitted(*arguments, **choices)

    return fit


def test_neighbours_against_a_plain_loop():
    points = unit_rows(np.random.default_rng(0).normal(size=(100, 5)))
    for row, (near, chances) in enumerate(zip(*tuning.neighbours(points), strict=True)):
        cosines = {other: points[row] @ points[other] for other in range(100) if other != row}
        assert set(near) == set(sorted(cosines, key=cosines.get)[-4:])
        squares = np.array([cosines[other] ** 2 for other in near])
        assert_allclose(chances, squares / squares.sum())


@pytest.mark.parametrize(("softmax", "n_drawn"), [("full", 6), ("tree", 4)])
def test_the_copy_reads_a_document_and_predicts_others_of_its_theme(monkeypatch, softmax, n_drawn):
    model, steps, loss_and_grads = fitted(softmax=softmax), [], Network.loss_and_grads

    def watched(network, params, documents, weights, cuts, *rest):
        steps.extend((w[:cut], w[cut:]) for w, cut in zip(documents, cuts, strict=True))
        return loss_and_grads(network, params, documents, weights, cuts, *rest)

    monkeypatch.setattr(Network, "loss_and_grads", watched)
    model.retopic(TEXTS)
    documents = model.model_.encoder.encode(TEXTS).documents
    label_of = {frozenset(words): label for words, label in zip(documents, LABELS, strict=True)}
    words_of = {label: set() for label in LABELS}
    for words, label in label_of.items():
        words_of[label] |= words
    on_theme = [set(rest) <= words_of[label_of[frozenset(read)]] for read, rest in steps]
    assert len(steps) > 2 * len(TEXTS) and np.mean(on_theme) > 0.95
    # Each neighbour's word ids rise, so a fall shows where the next one starts.
    assert max(np.sum(np.diff(rest) <= 0) + 1 for _, rest in steps) == n_drawn


def test_held_out_documents_stay_new(monkeypatch):
    given = []
    monkeypatch.setattr("npdocnade.model.tuned_vectors", lambda *args: given.extend(args[3]))
    model = fitted().model_
    held_out = held_out_rows(model.encoder.encode(TEXTS).documents, model.seed)
    assert len(given) > 280 and len(held_out) == 33 and not set(given) & set(held_out)


def test_only_the_topics_change(without_tuning):
    tuned, plain = fitted(), without_tuning()
    assert_array_equal(tuned.transform(TEXTS), plain.transform(TEXTS))
    assert tuned.perplexity(TEXTS) == plain.perplexity(TEXTS) and tuned.history_ == plain.history_
    assert not np.allclose(tuned.document_topics(TEXTS), plain.document_topics(TEXTS))


@pytest.mark.parametrize(
    "choices", [{"preset": "paper-ppl"}, {"max_iter": 0}, {"texts": TEXTS[::2]}]
)
def test_it_is_skipped(choices):
    assert fitted(**choices).model_.space.table is None


@pytest.mark.parametrize(
    "choices",
    [
        {"softmax": "tree"},
        {"variant": "idocnade", "order": "text"},
        {"variant": "ideepdnee", "hidden_layer_sizes": (16, 8)},
        {"preset": "perplexity"},
    ],
    ids=str,
)
def test_every_kind_of_network_finds_the_themes(choices, tmp_path):
    if choices.get("variant", "").endswith("ee"):
        choices = choices | {"embeddings": write_embeddings(tmp_path / "vectors.txt")}
    model = fitted(**choices)
    assert model.model_.space.table is not None
    assert homogeneity_score(LABELS, model.predict(TEXTS)) > 0.95


def test_the_topics_stay_where_they_are(tmp_path):
    model = fitted()
    weights = model.document_topics(TEXTS)
    model.save(tmp_path / "model.npz")
    for same in (
        DocNADE.load(tmp_path / "model.npz"),
        pickle.loads(pickle.dumps(model)),
        fitted(TEXTS[::-1]),
        fitted().retopic(TEXTS),
        fitted().partial_fit(TEXTS[:50]),
    ):
        assert_allclose(same.document_topics(TEXTS), weights, atol=1e-5)


def test_titles_of_questions_are_sorted_far_better(data, without_tuning):
    rows = read_rows(data / "coded" / "stackoverflow.csv")[:2000]
    texts, tags = [row["text"] for row in rows], [row["themes"] for row in rows]
    usual = {"hidden_layer_sizes": 64, "n_topics": 20, "max_iter": 100, "learning_rate": 0.004}
    tuned, plain = (
        homogeneity_score(tags, fit(texts, **usual).predict(texts))
        for fit in (fitted, without_tuning)
    )
    assert tuned > plain + 0.03
