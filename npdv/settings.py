"""Presets, and the settings that follow from a preset and the user's choices."""

from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from typing import Any

from npdocnade.core.errors import InputError
from npdocnade.core.learning.trainer import Schedule
from npdocnade.core.rules import SHARED_RULES, check, one_of, positive, whole

from .adapt import Adaptation
from .network import CELLS, adaptable
from .vectors import COMPOUNDS, MATRICES, parameters_of, split_names

CLASS_METHODS = ("exchange", "brown", "frequency")
FORMS = ("change", "printed")


@dataclass(frozen=True)
class Settings(Schedule):
    """The defaults are the paper's DV-LSTM. It gives no schedule, so that is our own."""

    cell: str = "lstm"
    hidden_size: int = 100
    n_classes: int = 500
    class_method: str = "exchange"
    sweeps: int = 4  # of the exchange algorithm
    batch_size: int = 64
    bptt: int = 32
    learning_rate: float = 0.005
    clip: float = 1.0
    average: float = 0.1
    # One epoch: a parent that knows the documents well has little left to learn from each.
    max_iter: int = 1
    n_iter_no_change: int = 0
    validation_fraction: float = 0.05

    adapt: tuple[str, ...] = ("b_l", "b_f", "b_i", "b_o", "b_g", "b_c")
    parts: tuple[str, ...] = ("d_m",)
    form: str = "change"
    adapt_rate: float = 0.01
    adapt_passes: int = 1
    adapt_window: int = 20

    @property
    def adaptation(self) -> Adaptation:
        return Adaptation(self.adapt, self.adapt_rate, self.adapt_passes, self.adapt_window)


_RNN = Settings(
    cell="rnn", n_classes=100, max_iter=3, adapt=("H", "K"), parts=("h", "k"), adapt_rate=0.001
)
PRESETS = {
    "default": {"lstm": Settings(sweeps=2), "rnn": _RNN},
    "paper": {"lstm": Settings(), "rnn": _RNN},
}
VECTOR_SETTINGS = ("adapt", "parts", "form", "adapt_rate", "adapt_passes", "adapt_window")

RULES = SHARED_RULES | {
    "cell": one_of("--cell", CELLS),
    "preset": one_of("--preset", PRESETS),
    "hidden_size": whole("--hidden", 1, 4096),
    "n_classes": whole("--classes", 1, 10_000),
    "class_method": one_of("--class-method", (*CLASS_METHODS, "file")),
    "bptt": whole("--bptt", 1),
    "form": one_of("--form", FORMS),
    "adapt_rate": positive("--adapt-rate"),
    "adapt_passes": whole("--adapt-passes", 1),
    "adapt_window": whole("--adapt-window", 1),
}


def from_preset(choices: Mapping[str, Any]) -> Settings:
    """The preset that `choices` name, with their other values laid over it."""
    check(choices, RULES)
    return revised(PRESETS[choices["preset"]][choices["cell"]], choices)


def revised(settings: Settings, choices: Mapping[str, Any]) -> Settings:
    """`settings` with those `choices` that are not None, checked."""
    given = {f.name: choices[f.name] for f in fields(Settings) if choices.get(f.name) is not None}
    check(given, RULES)
    if "adapt" in given:
        given["adapt"] = tuple(dict.fromkeys(parameters_of(split_names(given["adapt"]))))
    if "parts" in given:
        given["parts"] = split_names(given["parts"])
    elif "adapt" in given and set(given["adapt"]) != set(parameters_of(settings.parts)):
        given["parts"] = given["adapt"]
    settings = replace(settings, **given)

    allowed = adaptable(settings.cell)
    if not settings.adapt or not set(settings.adapt) <= set(allowed):
        raise InputError(
            f"adapt (--adapt) for the {settings.cell} takes some of {', '.join(allowed)}; "
            f"not {', '.join(settings.adapt) or 'none'}"
        )
    names = (*COMPOUNDS, *MATRICES, *allowed)
    possible = [name for name in names if set(parameters_of([name])) <= set(allowed)]
    for part in settings.parts or ("",):
        if part not in possible:
            raise InputError(
                f"parts (--parts) for the {settings.cell} takes some of {', '.join(possible)}; "
                f"not {part!r}"
            )
        if frozen := [name for name in parameters_of([part]) if name not in settings.adapt]:
            raise InputError(
                f"the part {part} needs {', '.join(frozen)}, which is frozen: add it to --adapt"
            )
    return settings
