"""The `npdv` command.

Commands import the estimator when they run, so that `--help` need not wait for scikit-learn.
"""

from npdocnade.common.cli.app import program

from .browse import classes, report, search
from .measure import evaluate, gradcheck, info, score
from .train import demo, train, vectorize

main = program(
    "npdv",
    "Document vectors from adapting an LSTM or RNN language model to each document.",
    "npdv vectorize essays.csv -o vectors.npy --save-model lm.npz",
    *(demo, train, vectorize, search, classes, report, score, evaluate, info, gradcheck),
)
