"""The `npdocnade` command.

Commands import the estimator when they run, so that `--help` need not wait for scikit-learn.
"""

from ..core.cli.app import program
from .assign import assign
from .compare import compare
from .explore import neighbors, topics, vectorize
from .measure import evaluate, gradcheck, info, score
from .report import report
from .search import search
from .train import demo, retopic, train

main = program(
    "npdocnade",
    "Topics, vectors and search for your documents, from DocNADE and its extensions.",
    "npdocnade train reviews.csv -o model.npz && npdocnade topics -m model.npz",
    *(demo, train, retopic, topics, assign, compare, vectorize, search, neighbors, report),
    *(score, evaluate, info, gradcheck),
)
