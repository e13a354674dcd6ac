"""The options of the parent model, and how a command trains or loads one."""

from typing import Any

import npdv
from npdocnade.common.arguments import TRAINING, VOCABULARY
from npdocnade.common.cli import CorpusReader, options
from npdocnade.common.cli.training import estimator_arguments
from npdocnade.common.errors import InputError
from npdocnade.common.rules import as_tuple
from npdocnade.common.training.parallel import Execution

from ..arguments import ADAPTATION, NETWORK, VECTOR_SETTINGS, VectorArguments
from ..model import ParentModel
from ..network.network import CELLS
from ..settings import DEFAULT_LIMITS, Settings, from_preset, preset_settings


def _default(name: str) -> Any:
    """The default of a setting as the help shows it: for each cell, if they differ."""
    values = {cell: getattr(preset_settings("default", cell), name) for cell in CELLS}
    shown = {
        cell: ("-" if name == "parts" else ",").join(map(str, as_tuple(x or "")))
        for cell, x in values.items()
    }
    if len(set(shown.values())) == 1:
        return shown.popitem()[1]
    return "; ".join(f"{value} for {cell}" for cell, value in shown.items())


DEFAULTS = (
    {name: _default(name) for name in vars(Settings())}
    | vars(DEFAULT_LIMITS)
    | {"max_df": None, "cell": Settings.cell}
)
vector_options = options.of_arguments(VectorArguments, ADAPTATION, defaults=DEFAULTS)
parent_options = options.together(
    options.of_arguments(
        VectorArguments, "Options", ADAPTATION, NETWORK, TRAINING, VOCABULARY, defaults=DEFAULTS
    ),
    options.seed,
)


def new_estimator(given: dict[str, Any], corpus: CorpusReader, seed: int) -> Any:
    """An untrained estimator with the options `given`."""
    estimator = npdv.DocumentVectors(**estimator_arguments(given, corpus, seed))
    from_preset(estimator.get_params())  # so that a bad option fails before the corpus is read
    return estimator


def load_estimator(path: str, given: dict[str, Any]) -> Any:
    """The saved model. It vectorizes as it was made to, but for the options `given`."""
    changes = _vector_changes(path, given)
    return npdv.DocumentVectors.load(path).set_vector_params(**changes)


def load_parent(path: str, given: dict[str, Any]) -> ParentModel:
    """The same without the estimator, and so without waiting for scikit-learn."""
    changes = _vector_changes(path, given)
    return ParentModel.load(path).changing(changes)


def _vector_changes(path: str, given: dict[str, Any]) -> dict[str, Any]:
    changes = {name: value for name, value in given.items() if value is not None}
    if others := [name for name in changes if name not in VECTOR_SETTINGS]:
        raise InputError(
            f"`{others[0]}` is for training, and {path} is already trained: drop it or -m"
        )
    return changes


def pop_execution(given: dict[str, Any]) -> Execution:
    """Where to run the jobs. Their options are taken out of those `given`."""
    return Execution(given.pop("n_jobs"), given.pop("scheduler")).checked()
