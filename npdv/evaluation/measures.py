"""What `npdv evaluate` does: make the features once, then score them fold by fold."""

import logging
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from sklearn.base import clone

from npdocnade.common.progress import Progress
from npdocnade.common.training.parallel import HERE, Execution, workers

from ..estimator import DocumentVectors
from . import baselines
from .features import Baselines, block_names, parent_blocks, parent_names
from .genre import Block, Fold, make_folds, predict_fold, summarize

log = logging.getLogger(__name__)


class Comparison(NamedTuple):
    """What all folds share."""

    features: Sequence[str]
    genres: np.ndarray
    blocks: Mapping[str, Block]
    # With these two, each fold trains a parent of its own, which never sees its test documents.
    untrained: DocumentVectors | None = None
    texts: Sequence[Any] = ()


def prepare(
    estimator: DocumentVectors,
    texts: Sequence[Any],
    genres: np.ndarray,
    features: Sequence[str],
    retrain: bool,
    tune_pv_dm: bool,
    seed: int,
    execution: Execution,
) -> Comparison:
    """Make every block that the folds can share. `estimator` is trained if that is needed."""
    from_parent, blocks = parent_names(features), {}
    if from_parent and not retrain:
        model = estimator.model_ if hasattr(estimator, "model_") else estimator.fit(texts).model_
        log.info(f"making the {', '.join(from_parent)} features")
        documents, choices = model.encoder.encode(texts).documents, estimator.get_params()
        blocks = parent_blocks(model, documents, from_parent, choices, None, execution)
    if hasattr(estimator, "model_"):
        others = Baselines(texts, estimator.model_.encoder.tokenizer)
    else:
        others = Baselines(texts, estimator._tokenizer(list(texts), sentences=True))
    for name in block_names(features):
        if name not in from_parent:
            tuned = name == "pvdm" and tune_pv_dm
            pv_dm = others.best_pv_dm(genres, seed) if tuned else baselines.PV_DM
            blocks[name] = others.block(name, seed, pv_dm)
    if from_parent and retrain:
        return Comparison(features, genres, blocks, estimator, texts)
    return Comparison(features, genres, blocks)


def cross_validate(
    comparison: Comparison, n_folds: int, repeats: int, seed: int, execution: Execution = HERE
) -> list[dict[str, Any]]:
    """One row of scores per feature; the folds are independent jobs."""
    folds = make_folds(comparison.genres, n_folds, repeats, seed)
    predictions, progress = [], Progress(len(folds))
    with workers(comparison, execution) as run_all:
        for done, result in enumerate(run_all(run_fold, folds), 1):
            predictions.append(result)
            progress.update(done, f"fold {done}/{len(folds)}, {{left}} left")
    return summarize(comparison.genres, folds, predictions, n_folds)


def run_fold(comparison: Comparison, fold: Fold) -> dict[str, np.ndarray]:
    """The genres that each feature gives the fold's test documents."""
    features, genres, blocks, untrained, texts = comparison
    if untrained is not None:
        model = clone(untrained).fit([texts[row] for row in fold[0]]).model_
        documents, names = model.encoder.encode(texts).documents, parent_names(features)
        own = parent_blocks(model, documents, names, untrained.get_params(), fold[0])
        blocks = {**blocks, **own}
    return predict_fold(blocks, features, genres, fold)
