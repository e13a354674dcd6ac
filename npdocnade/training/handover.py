"""Hand a model's weights to a user's own training loop, and take them back."""

import warnings
from copy import copy
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.base import BaseEstimator

from ..common.errors import InputError
from ..model import TopicModel
from ..network.perplexity import scoring_order
from ..nn.gradients import Params
from ..nn.layers import unit_rows
from ..nn.weights import checked_weights
from ..reference.plain import DirectPrior, Reference
from ..text.encoder import Encoded, require_words
from ..text.ragged import Ragged
from ..topics.topics import DROPPED
from .inputs import encode, texts_or_counts

OUTDATED = ("best_epoch", "perplexity", "precision")  # what new weights make untrue in the record
N_SAMPLES, MAX_SAMPLE_LENGTH = 3000, 500  # of the documents that `_sampled_documents` draws


def reference_of(model: TopicModel) -> Reference:
    """The plain code, set up as `model` is, with a copy of its weights."""
    network, space, direct = model.network, model.prior_space, None
    if space is not None:
        direct = DirectPrior(model.settings.direct_prior, space.word_weights, space.common)
    return Reference(
        params={name: value.astype(np.float64) for name, value in model.params.items()},
        tree=network.tree.tables if network.tree else None,
        E=network.E,
        lam=network.prior_weight,
        g=network.activation,
        output=network.output,
        encode=partial(_scored_ids, model),
        mean_of=_Mean(model) if model.settings.center else None,
        direct=direct,
    )


def _scored_ids(model: TopicModel, text: Any) -> np.ndarray:
    X = text if getattr(text, "ndim", 1) == 2 else [text]
    X = text.reshape(1, -1) if sparse.issparse(text) and text.ndim == 1 else X
    source = texts_or_counts(BaseEstimator(), X, model.encoder.words)
    if len(document := encode(source, model.encoder).documents) != 1:
        raise InputError(f"the reference reads one document at a time, not {len(document):,}")
    is_shuffled = model.settings.order == "shuffled"
    return document.words[scoring_order(document, 0)] if is_shuffled else document.words


class _Mean:
    """The mean that a reference subtracts. `set_weights` renews it if given that one's weights."""

    def __init__(self, model: TopicModel) -> None:
        self.model, self.mean = model, model.mean

    def __call__(self, params: Params) -> np.ndarray:
        if self.model.mean is not self.mean and _are_equal(params, self.model.params):
            self.mean = self.model.mean
        return self.mean


def _are_equal(params: Params, own: Params) -> bool:
    return all(np.array_equal(np.asarray(params[name], x.dtype), x) for name, x in own.items())


def set_weights(
    model: TopicModel, params: Any, corpus: Encoded | None, n_topics: int | None, inherited: bool
) -> None:
    """Give `model` these weights, and renew all that follows from them. An error changes nothing.

    `corpus` stands in for the one that the model remembers. Topics that were edited, or
    `inherited` from another model, are carried over, and others are found again.
    """
    params = checked_weights(params, model.network.shapes)
    is_same = _are_equal(params, model.params)
    if is_same and corpus is None:
        return
    new, corpus = copy(model), model.corpus if corpus is None else corpus
    new.replace_params(params)
    if not is_same:
        record = {name: x for name, x in model.training.items() if name not in OUTDATED}
        new.training = record | {"history": []}
    if corpus is None:
        _estimate_without_documents(model, new)
        warnings.warn(
            "a loaded model does not hold its documents, so it keeps the topics of its old "
            "weights, and the mean vector is only estimated: to find them again, "
            "call `set_weights(params, texts)`",
            stacklevel=3,
        )
    else:
        new.mean = new.mean_vector(require_words(corpus.documents))
        if inherited or _is_edited(model):
            new.find_topics(corpus, len(model.topics), model.seed, model.previous_topics(corpus))
        else:
            new.find_topics(corpus, n_topics, model.seed)
    model.replace_params(params)
    vars(model).update(vars(new))


def _is_edited(model: TopicModel) -> bool:
    topics = model.topics
    is_renumbered = topics.next_number != len(topics) or DROPPED in topics.leaf_topics
    return bool(is_renumbered or topics.named_by_user.any())


def _estimate_without_documents(old: TopicModel, new: TopicModel) -> None:
    """Keep the topics, and move the mean as far as the new weights move some sampled documents."""
    documents = _sampled_documents(old)
    new.mean = old.mean + new.mean_vector(documents) - old.mean_vector(documents)
    if old.space is None:  # topics of format 1 lie among the document vectors, and move with them
        counts, leaves = documents.counts(old.network.n_words), old.topics.leaves
        before, after = (model.word_points(None, counts) for model in (old, new))
        moves = np.linalg.lstsq(before, after - before, rcond=1e-3)[0]
        new.topics = replace(old.topics, leaves=unit_rows(leaves + leaves @ moves))
    elif old.space.table is None:
        new.space = replace(old.space, table=old.word_vectors)


def _sampled_documents(model: TopicModel) -> Ragged:
    """Documents of the usual length, each drawn from the word counts of one topic."""
    rng = np.random.default_rng(model.seed)
    counts = np.vstack([model.topics.word_counts, model.topics.dropped_words]).astype(np.float64)
    length = int(np.clip(round(model.training["mean_length"]), 1, MAX_SAMPLE_LENGTH))
    sizes = rng.multinomial(N_SAMPLES, counts.sum(axis=1) / counts.sum())
    drawn = [
        rng.choice(len(row), (size, length), p=row / row.sum())
        for row, size in zip(counts, sizes, strict=True)
        if size
    ]
    return Ragged.of(np.vstack(drawn))
