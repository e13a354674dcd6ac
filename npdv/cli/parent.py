"""How a command comes by its parent model: it trains one, or loads one."""

from typing import Any

import click

import npdv
from npdocnade.core.cli import options
from npdocnade.core.cli.arguments import estimator_arguments
from npdocnade.core.cli.corpora import Corpora
from npdocnade.core.cli.options import with_default
from npdocnade.core.cli.paths import Input
from npdocnade.core.errors import InputError

from ..network.network import CELLS
from ..settings import (
    CLASS_METHODS,
    DEFAULT_LIMITS,
    FORMS,
    PRESETS,
    RESETS,
    VECTOR_SETTINGS,
    Settings,
    from_preset,
)


def _by_cell(setting: str) -> str:
    return ", ".join(f"{getattr(s, setting)} for {cell}" for cell, s in PRESETS["default"].items())


vector_options = options.together(
    click.option(
        "--adapt",
        metavar="NAME[,NAME]",
        help="What to unfreeze. LSTM: b_l, b_f, b_i, b_o, b_g, b_c, K. RNN: H, K, b_h, b_c.",
    ),
    click.option(
        "--parts",
        metavar="PART[-PART]",
        help="What the vector holds: one bias; b_m, the four gates' biases; b_a, those and b_l; "
        "d_m, all the LSTM's biases; h or k, a whole matrix; k_r, K reduced.  "
        "[default: d_m for lstm, h-k for rnn]",
    ),
    click.option(
        "--form",
        type=click.Choice(FORMS),
        help=with_default(
            "The change from the parent, or the adapted values as the paper prints.", Settings.form
        ),
    ),
    click.option("--adapt-rate", type=float, metavar="X", help="The size of an adaptation step."),
    click.option("--adapt-passes", type=int, metavar="N", help="Passes over each document."),
    click.option("--adapt-window", type=int, metavar="N", help="Tokens between adaptation steps."),
    click.option(
        "--adapt-reset",
        type=click.Choice(RESETS),
        help=with_default("When adaptation forgets the state.", Settings.adapt_reset),
    ),
)
parent_options = options.together(
    vector_options,
    click.option(
        "--cell", type=click.Choice(list(CELLS)), help="The recurrent layer.  [default: lstm]"
    ),
    click.option(
        "--preset",
        type=click.Choice(list(PRESETS)),
        help="Sets all that you do not. paper keeps the paper's sizes in every release; "
        "default may improve.",
    ),
    click.option(
        "--hidden",
        "hidden_size",
        type=int,
        metavar="N",
        help=with_default("Units in each layer.", Settings.hidden_size),
    ),
    click.option(
        "--classes",
        "n_classes",
        type=int,
        metavar="N",
        help=with_default("How many word classes.", _by_cell("n_classes")),
    ),
    click.option(
        "--class-method",
        type=click.Choice(CLASS_METHODS),
        help=with_default("How to find them.", Settings.class_method),
    ),
    click.option(
        "--class-file",
        type=Input(),
        metavar="FILE",
        help="Or your own: bits, word, count on each line.",
    ),
    click.option(
        "--bptt",
        type=int,
        metavar="N",
        help=with_default("Tokens that training backpropagates through.", Settings.bptt),
    ),
    options.schedule(_by_cell("max_iter")),
    options.vocabulary(DEFAULT_LIMITS, "none"),
    options.seed,
)


def new_estimator(given: dict[str, Any], corpora: Corpora, seed: int) -> Any:
    """An untrained estimator with the options `given`."""
    estimator = npdv.DocumentVectors(**estimator_arguments(given, corpora, seed))
    from_preset(estimator.get_params())  # so that a bad option fails before the corpus is read
    return estimator


def load_estimator(path: str, given: dict[str, Any]) -> Any:
    """The saved model. It vectorizes as it was made to, but for the options `given`."""
    flags = {param.name: param.opts[-1] for param in click.get_current_context().command.params}
    for name, value in given.items():
        if value is not None and name not in VECTOR_SETTINGS:
            raise InputError(f"{flags[name]} is for training, and {path} is trained: drop it or -m")
    changes = {name: value for name, value in given.items() if value is not None}
    if "adapt" in changes:
        changes.setdefault("parts", None)  # the stored parts were for other parameters
    estimator = npdv.DocumentVectors.load(path).set_params(**changes)
    estimator.model_ = estimator._fitted
    return estimator


def validation_texts(corpora: Corpora, source: str | None) -> list[Any] | None:
    """The documents of --validation as the estimator takes them, if it was given."""
    return list(corpora.contents(source, corpora.documents(source))) if source else None
