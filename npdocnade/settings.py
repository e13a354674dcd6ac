"""The settings of a topic model, their presets, and those that follow from the corpus."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from .network.custom import CustomActivation, CustomOutput
from .nn.loop import Schedule, internal
from .text.vocabulary import Limits

DEFAULT_LIMITS = Limits(max_features=5000, min_df=2, waivable=("min_df",))
# An encoder knows what a word means even if the corpus has it only once.
ENCODER_LIMITS = Limits(max_features=10_000)
HUB_PREFIX = "hf:"

LARGEST_FULL_SOFTMAX = 20_000  # words
QUICK_LOGITS = 4e7  # per epoch; up to here the full softmax takes about a second
LONGEST_FOR_TREE = 40  # mean known words; the tree walks a path for every word after a cut
STEPS_PER_EPOCH = 50  # what an automatic batch size aims for
SMALLEST_BATCH = 32  # smaller ones are slow and noisy
LARGEST_BATCH = 256  # larger ones are no faster
# After a start from counts, steps are less noisy and the vectors are at their best sooner.
LARGEST_STARTED_BATCH, STARTED_TOL = 512, 0.06
CUT_FROM_LENGTH = 8  # on shorter documents a cut saves little, and learns less
# A document's weight in the loss grows with its length, up to this many words. A short document
# tells little, and a very long one should not dominate its batch.
FULL_WEIGHT_WORDS = 50
SGD_RATE = 5.0  # the loss is a mean over words, so its gradient is mostly small
SGD_CLIP = 0.2  # the few large gradients would wreck a run at that rate
DIRECT_PRIOR = 0.6  # an encoder's own share of a document's vector, in a tiny corpus
HALF_DIRECT_WORDS = 200_000  # that share is halved in a corpus of this many tokens


@dataclass(frozen=True)
class Settings(Schedule):
    """The defaults are the `default` preset."""

    variant: str = "docnade"
    softmax: str | CustomOutput = "auto"
    hidden_layer_sizes: tuple[int, ...] = (200,)
    activation: str | CustomActivation = "tanh"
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
    # A document's weight in the loss is its length to this power.
    length_power: float = internal(1.0)
    dropout: float = 0.3
    weight_decay: float = 0.1
    average: float = internal(2.0)
    # The authors' first weights, unscaled prior, and loss that weighs every word alike.
    as_published: bool = internal(False)
    prefers_speed: bool = internal(True)  # `auto` takes the tree softmax wherever it saves much
    direct_prior: float = internal(0.0)  # the prior's own share of a document's vector
    counted_start: bool = internal(False)  # the first weights come from training/start.py

    @property
    def output(self) -> CustomOutput | None:
        """The user's own output layer, if there is one."""
        return self.softmax if isinstance(self.softmax, CustomOutput) else None


_PAPER = Settings(
    prefers_speed=False,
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
    prefers_speed=False,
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
# The counted start suits the default network, and these settings must be those of that one.
_STARTED_WITH = ("variant", "softmax", "activation", "solver", "prefers_speed")
_LAMBDAS = (0.1, 0.5, 1.0)
# A preset's candidates are all trained, and compared on validation data.
PRESETS = {
    "default": [Settings()],
    "perplexity": [_LIKELY, _LIKELY_SIGMOID],  # each is the better on some corpora
    "paper-ppl": [replace(_PAPER, activation="sigmoid", prior_weight=x) for x in _LAMBDAS],
    "paper-ir": [replace(_PAPER, select_by="precision", prior_weight=x) for x in _LAMBDAS],
}


def is_encoder(embeddings: Any) -> bool:
    """Whether `embeddings` gives a vector for any text, and is not a table of words."""
    if isinstance(embeddings, str):
        return embeddings.startswith(HUB_PREFIX)
    return hasattr(embeddings, "encode")


def resolve_auto(
    settings: Settings, n_words: int, lengths: np.ndarray, is_fresh: bool = True
) -> Settings:
    """Settle what is `auto`, from the size of the vocabulary and the documents' `lengths`.

    A run `is_fresh` unless it starts from another model's weights.
    """
    objective, opening_cuts = settings.objective, 0
    if objective == "auto":
        can_cut = settings.order == "shuffled" and lengths.mean() >= CUT_FROM_LENGTH
        opening_cuts = settings.opening_cuts if can_cut else 0
        objective = "cut" if can_cut and not opening_cuts else "positions"
    n_predictions = len(lengths) if objective == "cut" else lengths.sum()
    tree_saves = n_predictions * n_words > QUICK_LOGITS and (
        objective != "cut" or lengths.mean() <= LONGEST_FOR_TREE
    )
    is_tree = n_words > LARGEST_FULL_SOFTMAX or (settings.prefers_speed and tree_saves)
    softmax = "tree" if is_tree else "full"
    is_usual = all(getattr(settings, name) == getattr(Settings, name) for name in _STARTED_WITH)
    counted_start = bool(
        is_fresh and is_usual and tree_saves and lengths.mean() <= LONGEST_FOR_TREE
    )
    largest = LARGEST_STARTED_BATCH if counted_start else LARGEST_BATCH
    batch_size = settings.batch_size or int(
        np.clip(len(lengths) // STEPS_PER_EPOCH, SMALLEST_BATCH, largest)
    )
    return replace(
        settings,
        softmax=softmax if settings.softmax == "auto" else settings.softmax,
        objective=objective,
        opening_cuts=opening_cuts,
        min_steps=0
        if counted_start
        else max(settings.min_steps, (opening_cuts + 1) * len(lengths) // batch_size),
        batch_size=batch_size,
        counted_start=counted_start,
        tol=STARTED_TOL if counted_start and settings.tol else settings.tol,
        direct_prior=float(settings.direct_prior / (1 + lengths.sum() / HALF_DIRECT_WORDS)),
    )
