"""Presets, and the settings that follow from a preset and the user's choices."""

from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from typing import Any

from npdocnade.core.errors import InputError
from npdocnade.core.rules import SHARED_RULES, check, file_name, one_of, positive, strings, whole
from npdocnade.core.text.vocabulary import Limits
from npdocnade.core.training.loop import Schedule, internal

from .adaptation.parts import COMPOUNDS, MATRICES, REDUCED, parameters_of, split_names
from .network.network import CELLS, adaptable

DEFAULT_LIMITS = Limits(max_features=50_000, min_count=3, waivable=("min_count",))
CLASS_METHODS = ("exchange", "brown", "frequency")
FORMS = ("change", "printed")
SGD_RATE = 1.0
HELD_OUT = 0.05  # when a held-out perplexity is wanted
RESETS = ("sentence", "document")


@dataclass(frozen=True)
class Settings(Schedule):
    """The defaults are the paper's DV-LSTM. It gives no schedule, so that is our own."""

    cell: str = "lstm"
    hidden_size: int = 100
    n_classes: int = 500
    class_method: str = "exchange"
    sweeps: int = internal(4)  # of the exchange algorithm
    batch_size: int = 64
    bptt: int = 32
    learning_rate: float = 0.005
    clip: float = internal(1.0)
    average: float = internal(0.1)
    # One epoch: a parent that knows the documents well has little left to learn from each.
    max_iter: int = 1
    n_iter_no_change: int = 0
    # As in the paper. Documents that the parent has not seen get slightly different vectors.
    validation_fraction: float = 0.0

    adapt: tuple[str, ...] = ("b_l", "b_f", "b_i", "b_o", "b_g", "b_c")
    parts: tuple[str, ...] = ("d_m",)
    form: str = "change"
    adapt_rate: float = 0.01
    adapt_passes: int = 1
    adapt_window: int = 20
    adapt_reset: str = "sentence"


_RNN = Settings(
    cell="rnn", n_classes=100, max_iter=3, adapt=("H", "K"), parts=("h", "k"), adapt_rate=0.001
)
PRESETS = {
    "default": {"lstm": Settings(sweeps=1), "rnn": _RNN},
    "paper": {"lstm": Settings(), "rnn": _RNN},
}
VECTOR_SETTINGS = (
    "adapt",
    "parts",
    "form",
    "adapt_rate",
    "adapt_passes",
    "adapt_window",
    "adapt_reset",
)

RULES = SHARED_RULES | {
    "cell": one_of(CELLS),
    "preset": one_of(PRESETS),
    "hidden_size": whole(1, 4096),
    "n_classes": whole(1, 10_000),
    "class_method": one_of((*CLASS_METHODS, "file")),
    "class_file": file_name(),
    "adapt": strings(),
    "parts": strings(),
    "bptt": whole(1),
    "form": one_of(FORMS),
    "adapt_reset": one_of(RESETS),
    "adapt_rate": positive(),
    "adapt_passes": whole(1),
    "adapt_window": whole(1),
}


def from_preset(choices: Mapping[str, Any]) -> Settings:
    """The preset that `choices` name, with their other values laid over it."""
    check(choices, RULES | {"class_method": one_of(CLASS_METHODS)})
    preset = PRESETS[choices["preset"] or "default"][choices["cell"] or "lstm"]
    if choices.get("solver") == "sgd":
        preset = replace(preset, learning_rate=SGD_RATE)
    if choices.get("n_iter_no_change"):
        preset = replace(preset, validation_fraction=HELD_OUT)
    return revised(preset, choices)


def revised(settings: Settings, choices: Mapping[str, Any]) -> Settings:
    """`settings` with those `choices` that are not None, checked.

    Given only `parts` or only `adapt`, the other follows from it, and so do the steps.
    """
    given = {f.name: choices[f.name] for f in fields(Settings) if choices.get(f.name) is not None}
    check(given, RULES)
    paper = PRESETS["paper"][given.get("cell", settings.cell)]
    if "parts" in given:
        given["parts"] = parts = _checked_parts(split_names(given["parts"]), paper.cell)
        needed = parameters_of(parts)
        if REDUCED in parts and parts != settings.parts:
            given.setdefault("adapt", needed)
        elif not set(needed) <= set(settings.adapt):
            given.setdefault("adapt", paper.adapt if set(needed) <= set(paper.adapt) else needed)
    if "adapt" in given:
        given["adapt"] = adapt = _checked_adapt(split_names(given["adapt"]), paper.cell)
        if set(adapt) != set(settings.adapt):
            given.setdefault("parts", paper.parts if set(adapt) == set(paper.adapt) else adapt)
            # A matrix moves the logits much further than a bias does. K alone needs no BPTT,
            # and long windows make that nearly one gradient at the parent.
            given.setdefault("adapt_rate", 0.001 if {"H", "K"} & set(adapt) else 0.01)
            given.setdefault("adapt_window", 200 if adapt == ("K",) else 20)
    settings = replace(settings, **given)
    for part in settings.parts:
        if frozen := [name for name in parameters_of([part]) if name not in settings.adapt]:
            raise InputError(
                f"the part {part} needs {', '.join(frozen)}, which is frozen: add it to --adapt"
            )
    if settings.form == "printed" and REDUCED in settings.parts:
        raise InputError(f"the paper prints no {REDUCED}: with --form printed, choose --parts d_m")
    return settings


def _checked_adapt(names: tuple[str, ...], cell: str) -> tuple[str, ...]:
    adapt = tuple(dict.fromkeys(parameters_of(names)))
    if not adapt or not set(adapt) <= set(adaptable(cell)):
        raise InputError(
            f"adapt (--adapt) for the {cell} takes some of {', '.join(adaptable(cell))}; "
            f"not {','.join(names)!r}"
        )
    return adapt


def _checked_parts(parts: tuple[str, ...], cell: str) -> tuple[str, ...]:
    names = (*COMPOUNDS, *MATRICES, *adaptable(cell))
    possible = [name for name in names if set(parameters_of([name])) <= set(adaptable(cell))]
    if not parts or not set(parts) <= set(possible):
        raise InputError(
            f"parts (--parts) for the {cell} takes some of {', '.join(possible)}, joined by -; "
            f"not {'-'.join(parts)!r}"
        )
    return parts
