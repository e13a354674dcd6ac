"""What `train` does in both commands: checkpoints, Ctrl-C and the save."""

import logging
from collections.abc import Callable
from dataclasses import fields
from pathlib import Path
from typing import Any

from ..errors import InputError
from ..model import TextModel
from ..training.checkpoints import Checkpoints
from .printing import print_fields

log = logging.getLogger(__name__)


def open_checkpoints(output: str, resume: bool) -> Checkpoints:
    """The folder for the unfinished work on `output`, emptied unless it is to be resumed."""
    folder = Path(f"{output}.partial")
    if Path(output).exists() and not Path(output).is_file():  # such as /dev/null
        return Checkpoints()
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder}: is in the way of the checkpoints: move it, or write elsewhere")
    checkpoints = Checkpoints(folder)
    if resume and not folder.exists():
        log.info(f"there is no {folder} to resume from, so starting afresh")
    if not resume and folder.exists():
        log.warning(f"starting afresh; --resume would have carried on from {folder}")
        checkpoints.clear()
    return checkpoints


def fit_and_save(estimator: Any, fit: Callable[[], Any], output: str | None) -> None:
    """Run `fit` and save the model, which after Ctrl-C is the best so far."""
    try:
        fit()
    except KeyboardInterrupt:
        if output and hasattr(estimator, "model_"):
            estimator.save(output)
            log.warning(f"kept the best model so far in {output}; add --resume to carry on")
        raise
    if output:
        estimator.save(output)
        log.info(f"wrote {output}")


def print_validation(model: TextModel, as_json: bool) -> None:
    """The result of `train`."""
    print_fields({"validation_perplexity": model.training.get("perplexity")}, as_json)


def describe_model(model: TextModel, kind: str) -> dict[str, Any]:
    """The fields of `info`."""
    tokenizer, training = model.encoder.tokenizer, model.training
    return {
        "kind": kind,
        "vocabulary_size": len(model.encoder.words),
        "dimensions": model.width,
        "parameters": sum(value.size for value in model.params.values()),
        "documents": training.get("documents"),
        "epochs": len(training["history"]),
        "best_epoch": training.get("best_epoch"),
        "validation_perplexity": training.get("perplexity"),
        "interrupted": training.get("interrupted"),
        "seed": model.seed,
        "tokens": tokenizer.mode,
        "lowercase": tokenizer.lowercase,
        "stop_words": len(tokenizer.stop_words),
    } | {f.name: getattr(model.settings, f.name) for f in fields(model.settings) if f.repr}
