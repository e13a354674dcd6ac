"""Models of format 2 answer as they did when they were stored. Never regenerate these files."""

import json
import pickle
from pathlib import Path

import pytest
from numpy.testing import assert_allclose

from npdocnade import DocNADE
from npdv import DocumentVectors

FOLDER = Path(__file__).with_name("format2")
TEXTS = [
    "<p>Bread &amp; cheese</p> didn't come from https://moon.example/rocket, said @coach",
    "The ﬂour and the gar-\nlic, for the #pasta",
    "A lunar orbit of the moon",
    "The referee's whistle ended a goalless match",
    "Invoices overdue",
    "The team won the league. A comet passed the planet! " * 40,  # npdv adapts it in pieces
]
IN_WORDS = ("names", "words", "assigned")


def answers(estimator):
    found = {
        "transform": estimator.transform(TEXTS).tolist(),
        "perplexity": estimator.perplexity(TEXTS),
    }
    if isinstance(estimator, DocNADE):
        rows = estimator.assign(TEXTS)
        found |= {
            "names": [[topic["topic"], topic["name"]] for topic in estimator.topics()],
            "words": [topic["words"] for topic in estimator.topics()],
            "assigned": [[row["topic"], row["name"], row["other"]] for row in rows],
            "fit": [row["fit"] for row in rows],
            "topic_shares": estimator.topic_shares(TEXTS).tolist(),
        }
    return found


@pytest.mark.parametrize(
    "name",
    [
        "edited-tree.npz",
        "edited-tree.pickle",
        "encoder-prior.npz",
        "lstm-b_w.npz",
        "lstm-b_w.pickle",
    ],
)
@pytest.mark.filterwarnings("ignore::sklearn.exceptions.InconsistentVersionWarning")
@pytest.mark.filterwarnings("ignore:.*fit no topic")
def test_a_stored_model_answers_as_it_did(name):
    path = FOLDER / name
    if path.suffix == ".pickle":
        estimator = pickle.loads(path.read_bytes())
    else:
        estimator = (DocumentVectors if "lstm" in name else DocNADE).load(path)
    now = answers(estimator)
    for key, then in json.loads((FOLDER / "expected.json").read_text())[path.stem].items():
        if key in IN_WORDS:
            assert now[key] == then, key
        else:
            assert_allclose(now[key], then, rtol=1e-4, atol=1e-3, err_msg=key)
