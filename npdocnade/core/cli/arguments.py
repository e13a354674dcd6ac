"""From the options of a command that trains to the arguments of its estimator."""

from typing import Any

from .corpora import Corpora
from .options import read_word_list


def estimator_arguments(options: dict[str, Any], corpora: Corpora, seed: int) -> dict[str, Any]:
    """The options that were given, as the estimators name them."""
    arguments = {name: value for name, value in options.items() if value is not None}
    if (stop_words := arguments.get("stop_words", "english")) not in ("auto", "english"):
        arguments["stop_words"] = None if stop_words == "none" else read_word_list(stop_words)
    if corpora.tokens == "whitespace":
        arguments["tokenizer"] = "whitespace"
    return arguments | {"vocabulary": corpora.vocab, "random_state": seed}
