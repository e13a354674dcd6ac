"""The `npdocnade` command.

Commands import the estimator when they run, so that `--help` need not wait for scikit-learn.
"""

from ..common.cli.app import program
from .assign import assign
from .code import code
from .compare import compare
from .demo import demo
from .edit import edit, retopic
from .learn import learn
from .measure import evaluate, gradcheck, info, score
from .report import report
from .sample import sample
from .topics import topics
from .train import train
from .vectors import neighbors, search, vectorize

main = program(
    "npdocnade",
    "Topics, vectors and search for your documents, from DocNADE and its extensions.",
    "npdocnade train reviews.csv -o model.npz && npdocnade topics -m model.npz",
    *(demo, train, retopic, edit, topics, assign, compare, vectorize, search, neighbors, report),
    *(learn, code, sample),
    *(score, evaluate, info, gradcheck),
)
