"""How a command comes by its parent model: it trains one, or loads one."""

from typing import Any

import click

import npdv
from npdocnade.core.errors import InputError
from npdocnade.core.ui import options
from npdocnade.core.ui.corpora import Corpora
from npdocnade.core.ui.training import estimator_arguments

from ..network import CELLS
from ..settings import CLASS_METHODS, FORMS, PRESETS, RESETS, VECTOR_SETTINGS, from_preset

vector_options = options.together(
    click.option(
        "--adapt",
        metavar="NAME[,NAME]",
        help="What to unfreeze. LSTM: b_l, b_f, b_i, b_o, b_g, b_c, K. RNN: H, K, b_h, b_c.",
    ),
    click.option(
        "--parts",
        metavar="PART[-PART]",
        help="What the vector holds: d_m, b_m, b_a, h, k, h-k, k_r, or a bias.",
    ),
    click.option(
        "--form",
        type=click.Choice(FORMS),
        help="The change from the parent, or the adapted values.",
    ),
    click.option("--adapt-rate", type=float, metavar="X", help="The size of an adaptation step."),
    click.option("--adapt-passes", type=int, metavar="N", help="Passes over each document."),
    click.option("--adapt-window", type=int, metavar="N", help="Tokens between adaptation steps."),
    click.option(
        "--adapt-reset", type=click.Choice(RESETS), help="When adaptation forgets the state."
    ),
)
parent_options = options.together(
    vector_options,
    click.option(
        "--cell", type=click.Choice(list(CELLS)), help="The recurrent layer.  [default: lstm]"
    ),
    click.option("--preset", type=click.Choice(list(PRESETS)), help="Sets all that you do not."),
    click.option("--hidden", "hidden_size", type=int, metavar="N", help="Units in each layer."),
    click.option("--classes", "n_classes", type=int, metavar="N", help="How many word classes."),
    click.option("--class-method", type=click.Choice(CLASS_METHODS), help="How to find them."),
    click.option(
        "--class-file", metavar="FILE", help="Or your own: bits, word, count on each line."
    ),
    click.option(
        "--bptt", type=int, metavar="N", help="Tokens that training backpropagates through."
    ),
    options.schedule,
    options.vocabulary,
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
