"""What the estimator is given -> what training takes: count matrices, labels, the held-out part."""

import warnings
from collections.abc import Iterable, Sequence
from numbers import Number
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.utils.validation import check_non_negative, validate_data

from ..core.errors import InputError
from ..core.ragged import Ragged
from ..core.text.encoder import Encoder
from ..core.text.tokens import is_missing
from ..core.training.runs import content_order, hold_out, require_validation
from ..settings import Settings
from .epoch import TrainingData

UNNAMED = "#"  # the columns of a bare count matrix are the words #0, #1 and so on
MAX_TOKENS = 2**31


def is_counts(X: Any) -> bool:
    """Whether `X` holds numbers, and not texts or tokens."""
    if sparse.issparse(X):
        return True
    if hasattr(X, "__array__"):
        X = np.asarray(X)
        if X.dtype.kind != "O":
            return X.dtype.kind not in "US" and not (X.ndim == 1 and np.isnan(X).all())
    elif not isinstance(X, Sequence):
        return False
    if not len(X) or not all(isinstance(row, list | tuple | np.ndarray) for row in X):
        return False
    # NaN is how pandas marks a missing text, and rows of unequal length are tokens.
    has_numbers = any(isinstance(cell, Number) and cell == cell for cell in X[0])
    return has_numbers and len(set(map(len, X))) == 1


def as_counts(estimator: Any, X: Any, reset: bool) -> sparse.csr_array:
    """(documents, words) whole counts, checked in scikit-learn's way."""
    X = validate_data(
        estimator,
        X,
        reset=reset,
        accept_sparse="csr",
        dtype=np.float32,
        ensure_min_features=1 + reset,
    )
    check_non_negative(X, type(estimator).__name__)
    counts = sparse.csr_array(X, copy=True)
    counts.sum_duplicates()
    counts.eliminate_zeros()
    if not np.array_equal(whole := np.ceil(counts.data), counts.data):
        warnings.warn("DocNADE models counts, so fractions were rounded up", stacklevel=3)
        counts.data = whole
    if whole.sum(dtype=np.float64) > MAX_TOKENS:
        raise InputError(f"the counts add up to more than the limit of {MAX_TOKENS:,} tokens")
    return counts


def require_columns(X: Any, counts: sparse.csr_array, encoder: Encoder) -> None:
    """The columns of `X`, which `counts` holds, must be the vocabulary, in order."""
    names = tuple(getattr(X, "columns", ()))
    both_named = names and isinstance(names[0], str) and encoder.words[0] != f"{UNNAMED}0"
    if both_named and names != encoder.words:
        raise InputError("the table's columns must be the words of the vocabulary, in its order")
    if counts.shape[1] != len(encoder.words):
        raise InputError(
            f"the count matrix has {counts.shape[1]:,} columns, "
            f"and the vocabulary {len(encoder.words):,} words"
        )


def split(
    documents: Ragged, held_out: Ragged | None, y: Any, y_val: Any, settings: Settings, seed: int
) -> TrainingData:
    """Choose the documents to validate on, unless the user has given them as `held_out`."""
    order = content_order(documents, seed)
    if held_out is None:
        order, chosen = hold_out(order, settings.validation_fraction)
        source, source_labels = documents, None
    else:
        source, chosen, source_labels = held_out, content_order(held_out, seed), y_val
        require_validation(held_out)
    data = TrainingData(documents, order, source.take(chosen))
    if not len(chosen) and settings.select_by == "precision":
        raise InputError(
            "selecting by precision needs validation documents: pass --validation, "
            "or a larger corpus and a --validation-fraction above 0"
        )
    if settings.select_by != "precision":
        return data
    labels = _as_labels(y, len(documents))
    source_labels = labels if held_out is None else _as_labels(source_labels, len(source))
    return data._replace(labels=labels, held_out_labels=[source_labels[index] for index in chosen])


def _as_labels(y: Any, n_documents: int) -> list[tuple[str, ...]]:
    cells = (
        cell if isinstance(cell, Iterable) and not isinstance(cell, str) else [cell]
        for cell in (() if y is None else y)
    )
    labels = [tuple(str(label) for label in cell if not is_missing(label)) for cell in cells]
    if len(labels) != n_documents or not any(labels):
        raise InputError(
            "selecting by precision needs labels for the training and validation documents: "
            "pass y or --label-column, or use --select-by perplexity"
        )
    return labels
