"""The features that the paper compares its vectors with. B documents."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy import sparse

from npdocnade.common.measures.doc2vec import train_doc2vec
from npdocnade.common.top import best_rows
from npdocnade.text.ragged import Ragged

from ..wordclasses.classes import WordClasses

PV_DM_FIXED = {"dm": 1, "vector_size": 500, "epochs": 20, "alpha": 0.025}  # section 4.3
# One of Table 2's settings. The window is wide because `sample` thins out the commonest words.
PV_DM = {"window": 15, "min_count": 5, "negative": 10, "sample": 5e-5}
PV_DM_GRID = {  # the paper's Table 2
    "window": (5, 10, 15, 20),
    "min_count": (0, 5, 10, 20),
    "negative": (0, 10, 20),
    "sample": (0, 5e-5),
}


def top_ngram_counts(documents: Ragged, shortest: int, longest: int, top: int) -> sparse.csr_array:
    """(B, up to `top`) counts of the commonest n-grams, commonest first.

    An n-gram is numbered from the numbers of its first n - 1 tokens and of its last one, so no
    string is ever built. Ties go by that number, never by where the n-gram first appears.
    """
    words, owners = documents.words.astype(np.int64), documents.owners
    tokens_left = documents.lengths[owners] - documents.positions
    starts, numbers, base = np.arange(len(words)), np.zeros_like(words), int(words.max()) + 1
    tables = []
    for n in range(1, longest + 1):
        fits = tokens_left[starts] >= n
        starts = starts[fits]
        extended = numbers[fits] * base + words[starts + n - 1]
        kinds, numbers = np.unique(extended, return_inverse=True)
        if n >= shortest and len(kinds):
            places = (owners[starts].astype(np.int32), numbers.astype(np.int32))
            ones, shape = np.ones(len(starts), np.float32), (len(documents), len(kinds))
            tables.append(_commonest(sparse.csc_array((ones, places), shape), top))
    empty = sparse.csc_array((len(documents), 1), dtype=np.float32)
    return _commonest(sparse.hstack(tables or [empty], format="csc"), top).tocsr()


def _commonest(counts: sparse.csc_array, top: int) -> sparse.csc_array:
    return counts[:, best_rows(counts.sum(axis=0), top)]


def characters(texts: Sequence[str]) -> Ragged:
    """The texts as code points, in lower case and with single spaces."""
    encoded = (" ".join(text.lower().split()).encode("utf-32-le", "replace") for text in texts)
    return Ragged.of(np.frombuffer(text, "<i4") for text in encoded)


def class_frequencies(documents: Ragged, classes: WordClasses) -> np.ndarray:
    """(B, classes) the share of each document's tokens that is in each class: the paper's c_500."""
    counts = documents.with_words(classes.of_word[documents.words]).counts(len(classes.sizes))
    return counts.toarray() / np.maximum(documents.lengths, 1)[:, None]


def pv_dm(documents: Ragged, seed: int, settings: dict[str, Any] = PV_DM) -> np.ndarray:
    """(B, 500) as in the paper's section 4.3. With no negative samples it uses a tree softmax."""
    commonest = int(np.bincount(documents.words).max())
    own = {"min_count": min(settings["min_count"], commonest), "hs": int(not settings["negative"])}
    return train_doc2vec(documents, seed=seed, **PV_DM_FIXED | settings | own).dv.vectors
