"""Presets, and the settings that follow from a preset, the user's choices and the corpus."""

from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from typing import Any

import numpy as np

from .core.errors import InputError
from .core.nn.layers import ACTIVATIONS
from .core.rules import SHARED_RULES, as_tuple, check, file_name, number, one_of, several, whole
from .core.text.vocabulary import Limits
from .core.training.loop import Schedule, internal
from .network.network import VARIANTS

SOFTMAXES = ("auto", "full", "tree")
OBJECTIVES = ("auto", "positions", "cut")
ORDERS = ("shuffled", "text")
MEASURES = ("perplexity", "precision")

DEFAULT_LIMITS = Limits(max_features=5000, min_df=2, waivable=("min_df",))
LARGEST_FULL_SOFTMAX = 20_000
STEPS_AN_EPOCH, SMALLEST_BATCH, LARGEST_BATCH = 50, 32, 256  # when the batch size is left open
CUT_FROM_LENGTH = 8  # on shorter documents a cut saves little, and learns less
SGD_RATE, SGD_CLIP = 5.0, 0.2  # the loss is a mean over words, so its gradient is mostly small


@dataclass(frozen=True)
class Settings(Schedule):
    """The defaults are the `default` preset."""

    variant: str = "docnade"
    softmax: str = "auto"
    hidden_layer_sizes: tuple[int, ...] = (200,)
    activation: str = "tanh"
    prior_weight: float = 0.15
    center: bool = True

    order: str = "shuffled"
    objective: str = "auto"
    # If not 0, `auto` cuts for only this many epochs, then takes every position.
    opening_cuts: int = internal(0)
    select_by: str = "perplexity"
    validation_fraction: float = 0.1
    batch_size: int = 0  # 0 follows the size of the corpus
    learning_rate: float = 0.004
    max_iter: int = 100
    # Vectors stop improving long before the perplexity does.
    n_iter_no_change: int = 1
    tol: float = internal(0.03)
    min_steps: int = internal(400)
    length_power: float = internal(
        1.0
    )  # a document's weight in the loss is its length to this power
    dropout: float = 0.3
    weight_decay: float = 0.1
    average: float = internal(2.0)
    # The authors' first weights, unscaled prior, and loss that weighs every word alike.
    as_published: bool = internal(False)


_PAPER = Settings(
    as_published=True,
    center=False,
    objective="positions",
    batch_size=100,
    learning_rate=0.001,
    max_iter=500,
    n_iter_no_change=10,
    tol=0.0,
    dropout=0.0,
    weight_decay=0.0,
    average=0.0,
)
_LIKELY = Settings(
    prior_weight=0.1,
    opening_cuts=6,
    validation_fraction=0.05,
    learning_rate=0.006,
    weight_decay=0.15,
    dropout=0.4,
    average=3.0,
    n_iter_no_change=2,
    tol=0.001,
)
_LIKELY_SIGMOID = replace(
    _LIKELY,
    activation="sigmoid",
    learning_rate=0.01,
    weight_decay=0.07,
    dropout=0.15,
    length_power=0.5,
)
_LAMBDAS = (0.1, 0.5, 1.0)
# A preset's candidates are all trained, and compared on validation data.
PRESETS = {
    "default": [Settings()],
    "perplexity": [_LIKELY, _LIKELY_SIGMOID],  # each is the better on some corpora
    "paper-ppl": [replace(_PAPER, activation="sigmoid", prior_weight=x) for x in _LAMBDAS],
    "paper-ir": [replace(_PAPER, select_by="precision", prior_weight=x) for x in _LAMBDAS],
}

RULES = SHARED_RULES | {
    "preset": one_of(PRESETS),
    "variant": one_of(VARIANTS),
    "softmax": one_of(SOFTMAXES),
    "hidden_layer_sizes": several(whole(1, 10_000)),
    "activation": one_of(ACTIVATIONS),
    "prior_weight": several(number()),
    "center": one_of((True, False)),
    "order": one_of(ORDERS),
    "objective": one_of(OBJECTIVES),
    "select_by": one_of(MEASURES),
    "dropout": number(below=1),
    "weight_decay": number(),
    "embeddings": file_name(),
    "init_from": file_name(),
    "n_topics": whole(1, 10_000),
}


def from_preset(choices: Mapping[str, Any]) -> list[Settings]:
    """The candidates of the preset that `choices` name, with their other values laid over them."""
    given = {name: value for name, value in choices.items() if value is not None}
    for name in {"hidden_layer_sizes", "prior_weight"} & given.keys():
        given[name] = as_tuple(given[name])
    check(given, RULES)
    if "n_topics" not in given:
        raise InputError("n_topics must be a number of topics, not None")
    if "n_iter_no_change" in given:  # the user's patience is to mean just what it says
        given |= {"tol": 0.0, "min_steps": 0}
    name = given.setdefault("variant", "docnadee" if "embeddings" in given else "docnade")
    variant = VARIANTS[name]
    if variant.prior and "embeddings" not in given:
        raise InputError(f"the variant {name} needs word vectors: pass --embeddings")
    if not variant.prior and given.keys() & {"embeddings", "prior_weight"}:
        raise InputError(
            f"the variant {name} has no prior: drop --embeddings and --lambda, "
            f"or choose --variant {name}e with --embeddings"
        )
    if not variant.prior:
        given["prior_weight"] = (0.0,)
    hidden = given.get("hidden_layer_sizes", Settings.hidden_layer_sizes)
    if len(hidden) > 1 and not variant.deep:
        raise InputError(
            f"the variant {name} has one hidden layer: give --hidden one size, "
            "or choose a deep --variant, such as deepdne"
        )
    given["hidden_layer_sizes"] = hidden * 2 if variant.deep and len(hidden) == 1 else hidden
    if given.get("order") == "text" and given.get("objective") == "cut":
        raise InputError("--objective cut holds only for shuffled words: drop it or --order text")
    if given.get("solver") == "sgd":
        given.setdefault("learning_rate", SGD_RATE)
        given["clip"] = SGD_CLIP

    presets = PRESETS[given.get("preset", "default")]
    if activation := given.get("activation"):
        presets = [p for p in presets if p.activation == activation] or presets
        presets = [p for p in presets if p.activation == presets[0].activation]
    if activation == "sigmoid" and presets[0].activation == "tanh" and not presets[0].as_published:
        given.setdefault("learning_rate", 4 * presets[0].learning_rate)  # a quarter of the slope
    weights = given.pop("prior_weight", None)
    overlay = {f.name: given[f.name] for f in fields(Settings) if f.name in given}
    candidates = (
        replace(preset, **overlay, prior_weight=float(weight))
        for preset in presets
        for weight in weights or [preset.prior_weight]
    )
    return list(dict.fromkeys(candidates))


def suited_to(settings: Settings, n_words: int, lengths: np.ndarray) -> Settings:
    """Settle what is `auto`, from the size of the vocabulary and the documents' `lengths`."""
    softmax = "tree" if n_words > LARGEST_FULL_SOFTMAX else "full"
    objective, opening_cuts = settings.objective, 0
    if objective == "auto":
        can_cut = settings.order == "shuffled" and lengths.mean() >= CUT_FROM_LENGTH
        opening_cuts = settings.opening_cuts if can_cut else 0
        objective = "cut" if can_cut and not opening_cuts else "positions"
    batch_size = settings.batch_size or int(
        np.clip(len(lengths) // STEPS_AN_EPOCH, SMALLEST_BATCH, LARGEST_BATCH)
    )
    return replace(
        settings,
        softmax=softmax if settings.softmax == "auto" else settings.softmax,
        objective=objective,
        opening_cuts=opening_cuts,
        min_steps=max(settings.min_steps, (opening_cuts + 1) * len(lengths) // batch_size),
        batch_size=batch_size,
    )
