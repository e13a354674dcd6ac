"""What both programs do around training: the estimator's arguments, checkpoints and Ctrl-C."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain, count
from pathlib import Path
from typing import Any

from ..errors import InputError
from ..model import TextModel
from ..training.checkpoints import Checkpoints
from .options import read_word_list
from .printing import log, print_fields
from .reader import CorpusReader


def estimator_arguments(options: dict[str, Any], corpus: CorpusReader, seed: int) -> dict[str, Any]:
    """The options that were given, as the estimators name them."""
    arguments = {name: value for name, value in options.items() if value is not None}
    if (stop_words := arguments.get("stop_words", "english")) not in ("auto", "english"):
        arguments["stop_words"] = None if stop_words == "none" else read_word_list(stop_words)
    if extra := arguments.get("extra_stop_words"):
        arguments["extra_stop_words"] = _words_or_file(extra)
    if corpus.tokens == "whitespace":
        arguments["tokenizer"] = "whitespace"
    return arguments | {"vocabulary": corpus.vocab, "random_state": seed}


def _words_or_file(value: str) -> list[str]:
    # A mistyped file name must be an error, and not a stop word. A word may be a folder's name.
    looks_like_file = "," not in value and re.search(r"[/\\]|\.(txt|csv|lst|gz)$|^-$", value, re.I)
    if looks_like_file or os.path.isfile(value):
        return read_word_list(value)
    return [word.strip() for word in re.split("[,，]", value) if word.strip()]


@contextmanager
def checkpoints_of(output: str, resume: bool) -> Iterator[Checkpoints]:
    """The folder for the unfinished work on `output`. It is removed if the block succeeds.

    Without `resume`, an earlier run's work stays there until this run has some to save.
    """
    folder = Path(f"{output}.partial")
    if Path(output).exists() and not Path(output).is_file():  # such as /dev/null
        yield Checkpoints()
        return
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder}: is in the way of the checkpoints: move it, or write elsewhere")
    checkpoints = Checkpoints(folder)
    if resume and not folder.exists():
        log.info(f"there is no {folder} to resume from, so this run starts from the beginning")
    if not resume and folder.exists():
        log.warning(f"starting from the beginning; --resume would have continued from {folder}")
    checkpoints.supersede(not resume)
    try:
        yield checkpoints
        checkpoints.clear()
    finally:
        checkpoints.supersede(False)


@contextmanager
def saving(estimator: Any, output: str | None) -> Iterator[None]:
    """Save the model that the block fits, which after Ctrl-C is the best so far."""
    try:
        yield
    except KeyboardInterrupt:
        if output and hasattr(estimator, "model_"):
            place = _unused_name(Path(output))
            estimator.save(place)
            kept = f", and left {output} as it was" if place != Path(output) else ""
            log.warning(f"kept the best model so far in {place}{kept}; add --resume to continue")
        raise
    if output:
        estimator.save(output)
        log.info(f"wrote {output}")


def _unused_name(output: Path) -> Path:
    """`output`, or else a name beside it, since an unfinished model must replace no other."""
    marks = chain(["", ".interrupted"], (f".interrupted-{number}" for number in count(2)))
    names = (output.with_stem(output.stem + mark) for mark in marks)
    return next(name for name in names if not (name.is_file() and name.stat().st_size))


def print_validation(model: TextModel, as_json: bool) -> None:
    """Print the result of training."""
    print_fields({"validation_perplexity": model.training.get("perplexity")}, as_json)
