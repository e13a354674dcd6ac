"""From the names of features to their scores: what `npdv evaluate` does."""

import logging
import re
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from sklearn.base import clone

from npdocnade.core.errors import InputError
from npdocnade.core.parallel import Execution, workers
from npdocnade.core.progress import Progress
from npdocnade.core.ragged import Ragged
from npdocnade.core.text.encoder import Encoder
from npdocnade.core.text.tokens import Tokenizer
from npdocnade.core.text.vocabulary import Limits

from . import baselines
from .estimator import DocumentVectors
from .genre import Block, Fold, make_folds, predict_fold, scaling_of, summarize
from .model import ParentModel
from .settings import VECTOR_SETTINGS, Settings, revised
from .vectors import REDUCED, split_names, width_of

log = logging.getLogger(__name__)

BASELINE = re.compile(r"(tfidf|sublinear)([1-9]\d*)|char5|pvdm")
CHARACTER_NGRAMS = 10_000
GRID_SHARE, GRID_FOLDS = 0.1, 3


def block_names(features: Sequence[str]) -> list[str]:
    """The blocks that `features` are joined from, each once."""
    return list(dict.fromkeys(name for feature in features for name in feature.split("+")))


def parent_names(features: Sequence[str]) -> list[str]:
    """The blocks that need a parent: its class frequencies, and parts of the vector."""
    return [name for name in block_names(features) if not BASELINE.fullmatch(name)]


def part_settings(name: str, settings: Settings, choices: Mapping[str, Any]) -> Settings:
    """How to adapt for the feature `name`, given the user's own `choices`."""
    try:
        return revised(settings, {key: choices[key] for key in VECTOR_SETTINGS} | {"parts": name})
    except InputError as error:
        raise InputError(
            f"--features {name}: {error} (the baselines are tfidfN, sublinearN, char5, classes "
            "and pvdm)"
        ) from error


def check_features(features: Sequence[str], settings: Settings, choices: Mapping[str, Any]) -> None:
    """Refuse an unknown feature, or a frozen part, before any work is done."""
    for name in set(parent_names(features)) - {"classes"}:
        part_settings(name, settings, choices)


class Baselines:
    """The blocks that need no parent. They know every word, however rare."""

    def __init__(self, texts: Sequence[Any], tokenizer: Tokenizer) -> None:
        self.texts, self.tokenizer = texts, tokenizer

    @cached_property
    def documents(self) -> Ragged:
        """The texts as word ids."""
        return Encoder.learn(self.texts, self.tokenizer, Limits())[1].documents

    def block(self, name: str, seed: int, pv_dm: Mapping[str, Any] = baselines.PV_DM) -> Block:
        """The baseline `name`, a row a document."""
        log.info(f"making the {name} features")
        if name == "pvdm":
            return Block(baselines.pv_dm(self.documents, seed, dict(pv_dm)))
        if name == "char5":
            texts = [text if isinstance(text, str) else " ".join(text) for text in self.texts]
            return Block(
                baselines.top_ngram_counts(baselines.characters(texts), 5, 5, CHARACTER_NGRAMS),
                "sublinear",
            )
        scaling = name.rstrip("0123456789")
        return Block(
            baselines.top_ngram_counts(self.documents, 1, 5, int(name[len(scaling) :])), scaling
        )

    def best_pv_dm(self, genres: np.ndarray, seed: int) -> dict[str, Any]:
        """Search Table 2 on a tenth of the documents, as the paper does. They stay in the test."""
        size = max(round(GRID_SHARE * len(genres)), GRID_FOLDS * len(set(genres)))
        rows = np.random.default_rng(seed).permutation(len(genres))[:size]
        documents, genres = self.documents.take(rows), genres[rows]
        with warnings.catch_warnings(action="ignore"):  # a small sample has rare genres
            folds = make_folds(genres, GRID_FOLDS, 1, seed)

        def score(settings: dict[str, Any]) -> float:
            blocks = {"pvdm": Block(baselines.pv_dm(documents, seed, settings))}
            predictions = [predict_fold(blocks, ["pvdm"], genres, fold) for fold in folds]
            return summarize(genres, folds, predictions, GRID_FOLDS)[0]["f1"]

        best = max(baselines.pv_dm_grid(), key=score)
        log.info(f"PV-DM does best with {best}")
        return best


def parent_blocks(
    model: ParentModel,
    documents: Ragged,
    names: Sequence[str],
    choices: Mapping[str, Any],
    seen: np.ndarray | None = None,
    execution: Execution | None = None,
) -> dict[str, Block]:
    """The blocks `names`. A projection, if one is missing, is fitted to the `seen` rows or all."""
    blocks = {}
    if "classes" in names:
        blocks["classes"] = Block(baselines.class_frequencies(documents, model.network.classes))
    # Parts that come from the same adaptation are cut out of one long vector.
    runs: dict[Settings, list[str]] = {}
    for name in set(names) - {"classes"}:
        runs.setdefault(replace(part_settings(name, model.settings, choices), parts=()), []).append(
            name
        )
    for settings, wanted in runs.items():
        parts = tuple(sorted({part for name in wanted for part in split_names(name)}))
        adapter = replace(model, settings=replace(settings, parts=parts))
        if REDUCED in parts and not model.projection:
            adapter = adapter.with_projection(documents if seen is None else documents.take(seen))
        ends = np.cumsum([width_of((part,), model.network.shapes) for part in parts])
        columns = dict(
            zip(
                parts,
                np.split(adapter.vectors(documents, execution), ends[:-1], axis=1),
                strict=True,
            )
        )
        for name in wanted:
            values = np.hstack([columns[part] for part in split_names(name)])
            blocks[name] = Block(values, scaling_of(split_names(name)))
    return blocks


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
        blocks = parent_blocks(
            model,
            model.encoder.encode(texts).documents,
            from_parent,
            estimator.get_params(),
            None,
            execution,
        )
    trained = hasattr(estimator, "model_")
    others = Baselines(
        texts,
        estimator.model_.encoder.tokenizer if trained else estimator._tokenizer(list(texts), True),
    )
    for name in block_names(features):
        if name not in from_parent:
            tuned = name == "pvdm" and tune_pv_dm
            blocks[name] = others.block(
                name, seed, others.best_pv_dm(genres, seed) if tuned else baselines.PV_DM
            )
    if from_parent and retrain:
        return Comparison(features, genres, blocks, estimator, texts)
    return Comparison(features, genres, blocks)


def cross_validate(
    comparison: Comparison,
    n_folds: int,
    repeats: int,
    seed: int,
    execution: Execution | None = None,
) -> list[dict[str, Any]]:
    """A row of scores for each feature; the folds are independent jobs."""
    folds = make_folds(comparison.genres, n_folds, repeats, seed)
    predictions, progress = [], Progress(len(folds))
    with workers(comparison, execution or Execution()) as run_all:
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
        blocks = {
            **blocks,
            **parent_blocks(model, documents, names, untrained.get_params(), fold[0]),
        }
    return predict_fold(blocks, features, genres, fold)
