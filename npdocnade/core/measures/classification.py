"""L2 logistic regression on document vectors, as both papers use it."""

import warnings
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import accuracy_score, f1_score
from sklearn.multiclass import OneVsRestClassifier

from .retrieval import Labels, label_matrices

C_CHOICES = (1.0, 10.0, 100.0)  # for vectors of length about 1


def predict(train: Any, targets: np.ndarray, test: Any, **settings: Any) -> np.ndarray:
    """Classes for `test` from `targets` (n,); or from (n, labels), one against the rest."""
    if targets.ndim == 1 and len(np.unique(targets)) == 1:
        return np.repeat(targets[:1], test.shape[0])
    model = LogisticRegression(max_iter=500, **settings)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)
        warnings.filterwarnings("ignore", "Label .* is present in all|The number of unique classes")
        model = OneVsRestClassifier(model) if targets.ndim == 2 else model
        return model.fit(train, targets).predict(test)


def classification_scores(
    train: Any, train_labels: Labels, test: Any, test_labels: Labels, seed: int
) -> dict[str, float]:
    """Accuracy and macro F1 on `test`. Every document needs a label.

    With several labels to a document, accuracy asks for exactly the right set. C is chosen on a
    fifth of the training documents, so that no kind of vector suffers for its scale.
    """
    known, truth = label_matrices(train_labels, test_labels)
    if all(len(labels) == 1 for labels in (*train_labels, *test_labels)):
        known, truth = known.argmax(axis=1), truth.argmax(axis=1)
    norm = sparse.linalg.norm(train) if sparse.issparse(train) else np.linalg.norm(train)
    scale = float(norm / np.sqrt(len(known))) or 1.0
    train, test = train / scale, test / scale
    held, rest = np.split(np.random.default_rng(seed).permutation(len(known)), [len(known) // 5])

    def held_out_accuracy(C: float) -> float:
        return accuracy_score(known[held], predict(train[rest], known[rest], train[held], C=C))

    C = max(C_CHOICES, key=held_out_accuracy) if len(held) else C_CHOICES[1]
    predicted = predict(train, known, test, C=C)
    return {
        "accuracy": float(accuracy_score(truth, predicted)),
        "macro_f1": float(f1_score(truth, predicted, average="macro", zero_division=0)),
    }
