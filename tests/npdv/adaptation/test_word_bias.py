import tracemalloc

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from npdocnade import check_gradients
from npdocnade.nn.layers import unit_rows
from npdocnade.text.ragged import Ragged
from npdv import DocumentVectors
from npdv.adaptation import adapt as adaptation
from npdv.adaptation.adapt import adapt_word_bias, output_bias_gradients
from npdv.evaluation.features import parent_blocks
from npdv.network.checks import CLASSES, DOCUMENTS, tiny_model
from npdv.network.network import CELLS
from npdv.reference.vectors import Recipe
from tests.samples import SMALL_LM, THEMES

WHOLE = Recipe(("b_w",), 0.1)


@pytest.mark.parametrize("cell", CELLS)
def test_each_documents_gradient_equals_finite_differences(cell, monkeypatch):
    monkeypatch.setattr(adaptation, "WORD_WINDOW", 2)
    model, parent = tiny_model(cell, 0)
    for row in range(len(DOCUMENTS)):

        def loss_and_grads(params, row=row):
            loss = -model.document_log_probs(parent | params, DOCUMENTS)[row]
            grads = output_bias_gradients(model, parent | params, DOCUMENTS, WHOLE)
            return loss, {name: rows[row] for name, rows in grads.items()}

        biases = {name: parent[name] for name in ("b_c", "b_w")}
        result = check_gradients(loss_and_grads, biases, tolerance=1e-6)
        assert result.ok, result


def test_cuts_between_sentences_do_not_change_the_gradient():
    model, parent = tiny_model("lstm", 0)
    documents = Ragged.of([np.tile([3, 1, 0, 6, 2, 5, 0], 200), [4, 1, 0]])
    whole, in_pieces = (
        output_bias_gradients(model, parent, documents, Recipe(("b_w",), 0.1, 1, 3, 0, piece))
        for piece in (0, 12)
    )
    for name in ("b_c", "b_w"):
        assert_allclose(in_pieces[name], whole[name])


def test_the_step_by_hand():
    model, parent = tiny_model("rnn", 0)
    # The four classes are equally likely, and so are the words of a class.
    parent |= {"K": 0 * parent["K"], "b_c": np.zeros(4), "Q": 0 * parent["Q"], "b_w": np.ones(8)}
    assert np.flatnonzero(CLASSES == 1).tolist() == [1, 2, 4]
    document, weights = Ragged.of([[1, 1, 1, 1, 1, 2, 7, 7, 7, 7, 7, 0]]), np.arange(1.0, 9)
    how = WHOLE._replace(word_weights=weights)
    within, whole = (
        adapt_word_bias(model, parent, document, how._replace(within_classes=within_classes))
        for within_classes in (True, False)
    )
    step = np.zeros(8)  # 2 is seen less often than expected; 7 and 0 are alone in their classes
    step[1] = (5 - 2) / np.sqrt(5 + 2 + 0.5) * 2
    assert_allclose(within[0, model.classes.row], 1 + step)
    step[1] = (5 - 1) / np.sqrt(5 + 1 + 0.5) * 2  # each class is expected three times in twelve
    step[7] = (5 - 3) / np.sqrt(5 + 3 + 0.5) * 8
    assert_allclose(whole[0, model.classes.row], 1 + step)


def test_a_subject_with_a_class_of_its_own_still_shows(texts, tmp_path):
    paths = (
        f"{i:02b}\t{word}\t1\n" for i, own in enumerate(THEMES.values()) for word in own.split()
    )
    (tmp_path / "paths.txt").write_text("".join(paths))
    food = THEMES["food"].split()
    found = {}
    for preset in ("default", "paper"):
        model = DocumentVectors(preset=preset, parts="b_w", class_file=tmp_path / "paths.txt")
        model.set_params(hidden_size=4, max_iter=0).fit(texts)
        vector = model.transform([[*food, "the", "the"]])[0]
        found[preset] = vector[[model.vocabulary_[word] for word in food]]
    assert found["default"].min() > 0.1
    assert found["paper"].min() == 0  # among food words alone, these are no surprise


def test_a_word_weighs_its_idf_and_the_paper_preset_its_rarity():
    texts = ["a a a b", "a c", "a b"]
    default, paper = (
        DocumentVectors(preset=preset, hidden_size=2, min_count=1).fit(texts)
        for preset in ("default", "paper")
    )
    a_b_c = [default.vocabulary_[word] for word in "abc"]
    assert_allclose(default.model_.recipe.word_weights[a_b_c], 1 + np.log(4 / np.array([4, 3, 2])))
    assert_allclose(paper.model_.recipe.word_weights[a_b_c], np.log(16 / np.array([6, 3, 2])))


@pytest.mark.parametrize("cell", CELLS)
def test_its_entries_are_the_vocabulary_and_the_other_parts_stay(cell, texts):
    model = DocumentVectors(cell, **SMALL_LM).fit(texts)
    usual, parts = model.transform(texts), CELLS[cell].parts
    words = model.set_vector_params(adapt="b_w").transform(texts)
    present = model.model_.encoder.encode(texts).documents.counts(words.shape[1]).toarray() > 0
    assert not words[~present].any() and np.mean(words[present] > 0) > 0.5
    both = model.set_vector_params(adapt=None, parts=[*parts, "b_w"]).transform(texts)
    assert_allclose(unit_rows(both[:, : usual.shape[1]]), unit_rows(usual), atol=1e-6)
    assert_array_equal(both[:, usual.shape[1] :], words)
    model.set_vector_params(adapt=[*CELLS[cell].adapt, "b_w"])
    assert_array_equal(model.transform(texts), both)


@pytest.mark.parametrize("name", ["b_w", "d_m-b_w", "b_w-k"])
def test_evaluate_scores_the_vector_that_transform_gives(name, texts):
    model = DocumentVectors(**SMALL_LM).fit(texts)
    documents = model.model_.encoder.encode(texts).documents
    block = parent_blocks(model.model_, documents, ["b_c", name], model.get_params())[name]
    assert_allclose(block.values, model.set_params(parts=name).transform(texts), atol=1e-6)
    assert block.scaling == "center"


def test_it_warns_when_no_word_has_a_classmate(caplog):
    model = DocumentVectors(hidden_size=4, parts="b_w", preset="paper")
    assert not model.fit_transform(["a tiny text"]).any()
    assert "b_w cannot change" in caplog.text


def test_memory_is_bounded_at_50000_words():
    words, rng = [f"w{number}" for number in range(50_000)], np.random.default_rng(0)
    model = DocumentVectors(
        parts="b_w", hidden_size=4, class_method="frequency", vocabulary=words, max_iter=0
    ).fit([words])
    documents = [[words[i] for i in rng.integers(50_000, size=n)] for n in (9000, *[3] * 600)]
    tracemalloc.start()
    vectors = model.transform(documents)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert vectors.any(axis=1).all()
    assert peak - vectors.nbytes < 12 * adaptation.LANES * vectors[0].nbytes
