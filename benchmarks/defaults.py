"""Perplexities with default settings: both language models, and every topic-model variant."""

from itertools import product
from pathlib import Path
from typing import Any

import click
import numpy as np

from npdocnade.network.network import VARIANTS
from npdv import DocumentVectors

from . import corpora
from .docnade_jobs import Spec, trained
from .harness import data_option, result_of, table, write_results

CELLS = {"lstm": "LSTM, one epoch", "rnn": "RNN, three epochs"}
SOFTMAXES = ("full", "tree")


def held_out_perplexity(data: Path, cell: str) -> dict[str, Any]:
    """Every tenth text is held out, so each genre has its share. The vocabulary is the corpus's."""
    texts = corpora.genre_corpus(data, "Brown")[0]
    held_out, rest = texts[::10], [text for index, text in enumerate(texts) if index % 10]
    words = (
        DocumentVectors(tokenizer="whitespace", max_iter=0, class_method="frequency")
        .fit(texts)
        .vocabulary_
    )
    model = (
        DocumentVectors(cell, preset="paper", tokenizer="whitespace", vocabulary=words)
        .fit(rest, X_val=held_out)
        .model_
    )
    counts = model.word_counts + 0.5
    unigram = np.exp(
        -np.log(counts / counts.sum())[model.encoder.encode(held_out).documents.words].mean()
    )
    return {"value": model.training["perplexity"], "unigram": unigram}


@click.command(help=__doc__)
@data_option
def main(data: Path) -> None:
    cells = [
        [title, f"{result['value']:.0f}", f"{result['unigram']:.0f}"]
        for cell, title in CELLS.items()
        for result in [result_of(data, (held_out_perplexity, cell))]
    ]
    results = {
        pair: result_of(data, (trained, Spec("20NSshort", "default", *pair)))["perplexity"]
        for pair in product(VARIANTS, SOFTMAXES)
    }
    variants = [[name, *(f"{results[name, x]:.0f}" for x in SOFTMAXES)] for name in VARIANTS]
    write_results(
        "defaults",
        "Perplexity with default settings",
        "Seed 0, one run each. The language models use `--preset paper`, with every tenth text "
        "held out.",
        {
            "Language models on Brown": table(["Model", "Held out", "Word frequencies"], cells),
            "Topic models on 20NSshort's test set, with GloVe 50d as the prior": table(
                ["Variant", "Full softmax", "Tree softmax"], variants
            ),
        },
    )


if __name__ == "__main__":
    main()
