"""The `info` command of both programs."""

from collections.abc import Callable
from dataclasses import fields
from typing import Any

import click

from ..model import TextModel
from . import command, options
from .printing import print_fields


def info_command(program: str, describe: Callable[[str], dict[str, Any]]) -> click.Command:
    """`describe` gives the fields of the model in a file."""

    @command(f"{program} info -m model.npz")
    @options.model()
    @options.as_json
    def info(model_path: str, as_json: bool) -> None:
        """Show a model's size and settings, and how its training went."""
        print_fields(describe(model_path), as_json)

    return info


def describe_model(model: TextModel, kind: str) -> dict[str, Any]:
    """The fields that describe a model to its user."""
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
