"""Models of formats 2 to 4 answer as they did when they were stored. Never regenerate them."""

import json
import pickle
from pathlib import Path

import pytest
from numpy.testing import assert_allclose

from npdocnade import Coder, DocNADE
from npdv import DocumentVectors

HERE = Path(__file__).parent
TEXTS = [
    "<p>Bread &amp; cheese</p> didn't come from https://moon.example/rocket, said @coach",
    "The ﬂour and the gar-\nlic, for the #pasta",
    "A lunar orbit of the moon",
    "The referee's whistle ended a goalless match",
    "Invoices overdue",
    "The team won the league. A comet passed the planet! " * 40,  # npdv adapts it in pieces
]
IN_WORDS = ("names", "words", "assigned", "themes")
# Format 3 reads these in ways of its own.
LATER_TEXTS = [
    "N/A",
    "Skipped",
    "The soup was not good 😡",
    "A goal. Sent from my phone, excuse typos.",
]


def answers(estimator, texts):
    if isinstance(estimator, Coder):
        return {
            "themes": estimator.code(texts),
            "probabilities": estimator.predict_proba(texts).tolist(),
        }
    found = {
        "transform": estimator.transform(texts).tolist(),
        "perplexity": estimator.perplexity(texts),
    }
    if isinstance(estimator, DocNADE):
        rows = estimator.assign(texts)
        found |= {
            "names": [[topic["topic"], topic["name"]] for topic in estimator.topics()],
            "words": [topic["words"] for topic in estimator.topics()],
            "assigned": [[row["topic"], row["name"], row["other"]] for row in rows],
            "fit": [row["fit"] for row in rows],
            "topic_shares": estimator.topic_shares(texts).tolist(),
        }
    return found


@pytest.mark.parametrize(
    "path",
    sorted([*HERE.glob("format?/*.npz"), *HERE.glob("format?/*.pickle")]),
    ids=lambda path: f"{path.parent.name}/{path.name}",
)
@pytest.mark.filterwarnings("ignore::sklearn.exceptions.InconsistentVersionWarning")
@pytest.mark.filterwarnings("ignore:.*fit no topic")
def test_a_stored_model_answers_as_it_did(path):
    if path.suffix == ".pickle":
        estimator = pickle.loads(path.read_bytes())
    else:
        estimator = {"lstm-b_w": DocumentVectors, "coder": Coder}.get(path.stem, DocNADE).load(path)
    now = answers(estimator, TEXTS + LATER_TEXTS * (path.parent.name != "format2"))
    for key, then in json.loads((path.parent / "expected.json").read_text())[path.stem].items():
        if key in IN_WORDS:
            assert now[key] == then, key
        else:
            assert_allclose(now[key], then, rtol=1e-4, atol=1e-3, err_msg=key)
