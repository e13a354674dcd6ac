"""A trained model's topics and words, as plain data for people and for other libraries."""

from difflib import get_close_matches
from typing import Any

import numpy as np

from .core.errors import InputError, require
from .core.learning.layers import unit_rows
from .core.ragged import Ragged
from .core.rules import check, whole
from .model import TopicModel
from .topics import unit_words

RULES = {"n_words": whole("--words", 1), "count": whole("--top", 1)}


def list_topics(model: TopicModel, n_words: int) -> list[dict[str, Any]]:
    """See `DocNADE.topics`."""
    check({"n_words": n_words}, RULES)
    topics, words = model.topics, model.encoder.words
    return [
        {
            "topic": topic,
            "words": [words[word] for word in topics.words(topic, n_words)],
            "size": int(topics.sizes[topic]),
            "coherence": float(topics.coherence[topic]),
        }
        for topic in range(len(topics))
    ]


def unit_word_ids(model: TopicModel, n_words: int, matrix: str) -> np.ndarray:
    """(hidden units, n_words) from W or U."""
    check({"n_words": n_words}, RULES)
    if matrix not in ("W", "U"):
        raise InputError(f"matrix must be W or U, not {matrix!r}")
    if matrix == "U" and model.network.tree:
        raise InputError("with the tree softmax the rows of U are nodes, not words: use W")
    return unit_words(model.params[matrix], n_words)


def list_units(model: TopicModel, n_words: int, matrix: str) -> list[dict[str, Any]]:
    """See `DocNADE.unit_topics`."""
    return [
        {"topic": unit, "words": [model.encoder.words[word] for word in words]}
        for unit, words in enumerate(unit_word_ids(model, n_words, matrix))
    ]


def neighbors(model: TopicModel, word: str, count: int) -> list[dict[str, Any]]:
    """The paper's Table 6."""
    check({"count": count}, RULES)
    words, word = model.encoder.words, model.encoder.tokenizer.normalize(str(word))
    if word not in model.encoder.index:
        close = ", ".join(get_close_matches(word, words))
        raise InputError(f"the model does not know {word!r}" + (f"; try {close}" if close else ""))
    index, W, E = model.encoder.index[word], unit_rows(model.params["W"]), model.network.E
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


def pyldavis_arguments(model: TopicModel, documents: Ragged) -> dict[str, Any]:
    """See `DocNADE.pyldavis_arguments`."""
    filled = documents.lengths > 0
    return {
        "topic_term_dists": model.topics.word_distributions,
        "doc_topic_dists": model.topic_weights(documents)[filled],
        "doc_lengths": documents.lengths[filled],
        "vocab": list(model.encoder.words),
        "term_frequency": np.bincount(documents.words, minlength=model.network.n_words),
        "sort_topics": False,  # keep our numbers
        "start_index": 0,
    }


def keyed_vectors(model: TopicModel) -> Any:
    """W (K, H) as gensim `KeyedVectors`."""
    W = model.params["W"]
    vectors = require("gensim", "KeyedVectors").models.KeyedVectors(W.shape[1])
    vectors.add_vectors(list(model.encoder.words), W)
    return vectors
