"""A trained model's topics and words, as plain data for people and for other libraries."""

from difflib import get_close_matches
from typing import Any

import numpy as np

from ..core.errors import InputError, require
from ..core.nn.gradients import Params
from ..core.nn.layers import unit_rows
from ..core.ragged import Ragged
from ..core.rules import check, whole
from ..core.text.encoder import Encoder
from ..network.network import Network
from .clusters import unit_words
from .topics import Topics

RULES = {"n_words": whole(1), "count": whole(1)}


def list_topics(topics: Topics, words: tuple[str, ...], n_words: int) -> list[dict[str, Any]]:
    """See `DocNADE.topics`."""
    return topics.listing(words, n_words)


def unit_word_ids(network: Network, params: Params, n_words: int, matrix: str) -> np.ndarray:
    """(hidden units, n_words) from W or U."""
    check({"n_words": n_words}, RULES)
    if matrix not in ("W", "U"):
        raise InputError(f"matrix must be W or U, not {matrix!r}")
    if matrix == "U" and network.tree:
        raise InputError("with the tree softmax the rows of U are nodes, not words: use W")
    return unit_words(params[matrix], n_words)


def list_units(word_ids: np.ndarray, vocabulary: tuple[str, ...]) -> list[dict[str, Any]]:
    """See `DocNADE.unit_topics`."""
    return [
        {"topic": unit, "words": [vocabulary[word] for word in words]}
        for unit, words in enumerate(word_ids)
    ]


def neighbors(
    network: Network, params: Params, encoder: Encoder, word: str, count: int
) -> list[dict[str, Any]]:
    """The paper's Table 6."""
    check({"count": count}, RULES)
    words, word = encoder.words, encoder.tokenizer.normalize(str(word))
    if word not in encoder.index:
        close = ", ".join(get_close_matches(word, words))
        raise InputError(f"the model does not know {word!r}" + (f"; try {close}" if close else ""))
    index, W, E = encoder.index[word], unit_rows(params["W"]), network.E
    similarity = W @ W[index]

    def by_prior(other: int) -> float | None:
        if E is None or not (E[index].any() and E[other].any()):
            return None
        return float(unit_rows(E[index]) @ unit_rows(E[other]))

    nearest = [other for other in np.argsort(-similarity, kind="stable") if other != index][:count]
    return [
        {"word": words[i], "similarity": float(similarity[i]), "prior_similarity": by_prior(i)}
        for i in nearest
    ]


def pyldavis_arguments(
    topics: Topics, words: tuple[str, ...], documents: Ragged, weights: np.ndarray
) -> dict[str, Any]:
    """See `DocNADE.pyldavis_arguments`."""
    filled = documents.lengths > 0
    return {
        "topic_term_dists": topics.word_distributions,
        "doc_topic_dists": weights[filled],
        "doc_lengths": documents.lengths[filled],
        "vocab": list(words),
        "term_frequency": np.bincount(documents.words, minlength=len(words)),
        "sort_topics": False,  # keep our numbers
        "start_index": 0,
    }


def keyed_vectors(words: tuple[str, ...], W: np.ndarray) -> Any:
    """W (K, H) as gensim `KeyedVectors`."""
    vectors = require("gensim", "KeyedVectors").models.KeyedVectors(W.shape[1])
    vectors.add_vectors(list(words), W)
    return vectors
