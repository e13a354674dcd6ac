"""The `npdocnade` command.

Commands import the estimator when they run, so that `--help` need not wait for scikit-learn.
"""

from ..core.ui.app import program
from .explore import assign, neighbors, report, search, topics, vectorize
from .measure import evaluate, gradcheck, info, score
from .train import demo, retopic, train

main = program(
    "npdocnade",
    "Topics, vectors and search for your documents, from DocNADE and its extensions.",
    "npdocnade train reviews.csv -o model.npz && npdocnade topics -m model.npz",
    *(demo, train, retopic, topics, assign, vectorize, search, neighbors, report),
    *(score, evaluate, info, gradcheck),
)
