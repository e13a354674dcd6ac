"""From the name of a feature to its block of numbers, one row per document."""

import logging
import re
import warnings
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from operator import itemgetter
from typing import Any

import numpy as np
from sklearn.model_selection import ParameterGrid

from npdocnade.common.errors import InputError
from npdocnade.common.training.parallel import HERE, Execution
from npdocnade.nn.layers import unit_rows
from npdocnade.text.encoder import Encoder
from npdocnade.text.ragged import Ragged
from npdocnade.text.tokens import Tokenizer
from npdocnade.text.vocabulary import Limits

from ..adaptation.adapt import WORD_BIAS
from ..adaptation.parts import REDUCED, split_names, width_of
from ..arguments import VECTOR_SETTINGS
from ..model import ParentModel
from ..settings import Settings, revised
from . import baselines
from .genre import Block, make_folds, predict_fold, scaling_of, summarize

log = logging.getLogger(__name__)

BASELINE = re.compile(r"(tfidf|sublinear|words)([1-9]\d*)|char5|pvdm")
CHARACTER_NGRAMS = 10_000  # as many as the word n-grams of the paper's TF-IDF
GRID_SHARE = 0.1  # the share of the documents that PV-DM is tuned on, as in the paper
GRID_FOLDS = 3  # few, because that sample is small


def block_names(features: Sequence[str]) -> list[str]:
    """The blocks that `features` are joined from, each once."""
    return list(dict.fromkeys(name for feature in features for name in feature.split("+")))


def parent_names(features: Sequence[str]) -> list[str]:
    """The blocks that need a parent: its class frequencies, and parts of the vector."""
    return [name for name in block_names(features) if not BASELINE.fullmatch(name)]


def part_settings(name: str, settings: Settings, choices: Mapping[str, Any]) -> Settings:
    """How to adapt for the feature `name`, given the user's own `choices`."""
    if name in ("tfidf", "sublinear", "words"):
        raise InputError(f"`features` {name} needs a number of entries, as in {name}10000")
    try:
        return revised(settings, {key: choices[key] for key in VECTOR_SETTINGS} | {"parts": name})
    except InputError as error:
        raise InputError(
            f"`features` {name}: {error} (the baselines are tfidfN, sublinearN, wordsN, char5, "
            "classes and pvdm)"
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

    def block(self, name: str, seed: int, pv_dm: dict[str, Any] = baselines.PV_DM) -> Block:
        """The baseline `name`, one row per document."""
        log.info(f"making the {name} features")
        if name == "pvdm":
            return Block(baselines.pv_dm(self.documents, seed, pv_dm))
        if name == "char5":
            texts = [text if isinstance(text, str) else " ".join(text) for text in self.texts]
            counts = baselines.top_ngram_counts(baselines.characters(texts), 5, 5, CHARACTER_NGRAMS)
            return Block(counts, "sublinear")
        kind = name.rstrip("0123456789")
        longest, scaling = (1, "sublinear") if kind == "words" else (5, kind)
        top = int(name.removeprefix(kind))
        return Block(baselines.top_ngram_counts(self.documents, 1, longest, top), scaling)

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

        # On a tie the narrowest window wins.
        best = max(sorted(ParameterGrid(baselines.PV_DM_GRID), key=itemgetter("window")), key=score)
        log.info(f"PV-DM does best with {best}")
        return best


def parent_blocks(
    model: ParentModel,
    documents: Ragged,
    names: Sequence[str],
    choices: Mapping[str, Any],
    seen: np.ndarray | None = None,
    execution: Execution = HERE,
) -> dict[str, Block]:
    """The blocks `names`. A projection, if one is missing, is fitted to the `seen` rows or all."""
    blocks = {}
    if "classes" in names:
        blocks["classes"] = Block(baselines.class_frequencies(documents, model.network.classes))
    # Parts that come from the same adaptation are cut out of one long vector. b_w adapts on its
    # own, so it is one run, whatever it is joined to.
    runs: dict[Settings, set[str]] = defaultdict(set)
    sources: dict[str, list[tuple[Settings, str]]] = {}
    for name in set(names) - {"classes"}:
        settings = part_settings(name, model.settings, choices)
        sources[name] = [(_relevant_settings(part, settings), part) for part in settings.parts]
        for how, part in sources[name]:
            runs[how].add(part)
    columns: dict[tuple[Settings, str], np.ndarray] = {}
    for how, wanted in runs.items():
        parts = tuple(sorted(wanted))
        adapter = replace(model, settings=replace(how, parts=parts))
        if REDUCED in parts and not model.projection:
            adapter = adapter.with_projection(documents if seen is None else documents.take(seen))
        ends = np.cumsum([width_of((part,), model.network.shapes) for part in parts])
        pieces = np.split(adapter.vectors(documents, execution), ends[:-1], axis=1)
        columns |= {(how, part): piece for part, piece in zip(parts, pieces, strict=True)}
    for name, keys in sources.items():
        parts, pieces = split_names(name), [columns[key] for key in keys]
        if WORD_BIAS in parts:  # this block is only centred, so its parts' lengths matter
            pieces = [unit_rows(piece) for piece in pieces]
        blocks[name] = Block(np.hstack(pieces), scaling_of(parts))
    return blocks


def _relevant_settings(part: str, settings: Settings) -> Settings:
    """`settings` without what has no effect on `part`."""
    if part == WORD_BIAS:
        rate, window = Settings.adapt_rate, Settings.adapt_window
        return replace(settings, parts=(), adapt=(part,), adapt_rate=rate, adapt_window=window)
    others = tuple(name for name in settings.adapt if name != WORD_BIAS)
    return replace(settings, parts=(), adapt=others)
