import pickle
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from npdocnade.text.ragged import Ragged
from npdv import DocumentVectors
from npdv.adaptation import adapt as adaptation
from npdv.adaptation.adapt import adapt
from npdv.network.checks import tiny_model
from npdv.network.network import CELLS, LanguageModel
from npdv.network.pieces import cut, groups_by_length
from npdv.reference.vectors import Recipe
from tests.samples import SMALL_LM

END = 0
RELEASED = Path(__file__).parents[2] / "released" / "6fcea82"


def test_cuts_move_to_a_near_sentence_end_and_no_further():
    words = np.arange(1, 25)
    words[[6, 23]] = END
    pieces = cut(Ragged.of([[], words, [5, END]]), 8, END)
    assert pieces.texts.lengths.tolist() == [7, 9, 8, 2]
    assert pieces.owners.tolist() == [1, 1, 1, 2]
    assert pieces.before.tolist() == [END, END, 16, END]


@pytest.mark.parametrize("size", [0, 1, 5, 16])
def test_pieces_hold_every_token_and_ignore_the_other_documents(size):
    rng = np.random.default_rng(size)
    documents = Ragged.of(rng.integers(6, size=length) for length in rng.integers(60, size=80))
    pieces = cut(documents, size, END)
    assert 0 < pieces.texts.lengths.min() <= pieces.texts.lengths.max() <= (1.5 * size or 60)
    for row, words in enumerate(documents):
        own = np.flatnonzero(pieces.owners == row)
        alone = cut(Ragged.of([words]), size, END)
        assert_array_equal(pieces.texts.take(own).words, words)
        assert_array_equal(pieces.texts.lengths[own], alone.texts.lengths)
        assert_array_equal(pieces.before[own], np.roll(words, 1)[alone.texts.offsets[:-1]])


def test_groups_fill_the_lanes_with_pieces_so_that_a_few_long_documents_are_several_jobs():
    documents = Ragged.of(np.ones(length) for length in (5, 0, 70, 20, 19, 9, 10))
    groups = [group.tolist() for group in groups_by_length(documents, 4, 10)]
    assert groups == [[2], [3, 4], [6, 5, 0]]
    assert [len(group) for group in groups_by_length(documents, 4)] == [4, 2]


@pytest.mark.parametrize("cell", CELLS)
def test_a_document_gets_the_mean_of_its_pieces(cell, monkeypatch):
    monkeypatch.setattr(adaptation, "LANES", 1)  # so that its pieces are in several groups
    model, parent = tiny_model(cell, 0)
    pieces = [
        [3, 1, 2, END, 6, 6, END],
        [4, 4, 7, END, 2, 5, 1, 1, END],
        [5, 1, 3, 3, 2, 6, 7, END],
    ]
    short, names = [2, 5, END], CELLS[cell].adapt
    documents = Ragged.of([short, np.concatenate(pieces)])
    adapted = adapt(model, parent, documents, Recipe(names, 0.1, 2, 3, END, piece=8))
    apart = adapt(model, parent, Ragged.of([short, *pieces]), Recipe(names, 0.1, 2, 3, END))
    for name in names:
        assert_allclose(adapted[name], [apart[name][0], apart[name][1:].mean(axis=0)], atol=1e-12)


@pytest.fixture
def windows(monkeypatch):
    """Each window that the network reads."""
    seen, forward = [], LanguageModel.forward
    monkeypatch.setattr(LanguageModel, "forward", lambda *x: seen.append(x[2]) or forward(*x))
    return seen


@pytest.mark.parametrize("separator", [". ", " "], ids=["sentences", "one sentence"])
@pytest.mark.parametrize("parts", ["d_m", "b_w"])
def test_a_long_document_fills_many_lanes(language_model, texts, windows, separator, parts):
    long = separator.join(text.replace(".", "") for text in texts * 3)
    model = pickle.loads(pickle.dumps(language_model)).set_params(parts=parts)
    alone = model.transform([long])[0]
    assert windows[0].inputs.shape[1] > 10 and len(windows) < 20
    assert_allclose(model.transform([*texts[:5], long, long[:3000]])[5], alone, atol=1e-4)


def test_the_paper_preset_stored_models_and_a_kept_state_never_cut(language_model, texts, windows):
    for model in (
        DocumentVectors(**SMALL_LM, preset="paper").fit(texts),
        pickle.loads(pickle.dumps(language_model)).set_params(adapt_reset="document"),
        DocumentVectors.load(RELEASED / "format1-lstm.npz").set_params(parts="b_c"),
        DocumentVectors.load(RELEASED / "format1-rnn.npz"),
        pickle.loads((RELEASED / "lstm.pickle").read_bytes()).set_params(adapt_passes=2),
    ):
        windows.clear()
        model.transform([" ".join(texts[:30])])
        assert sum(window.active.sum() for window in windows) > 256
        assert {window.inputs.shape[1] for window in windows} == {1}
