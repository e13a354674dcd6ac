"""What a user gets with no options: every variant on 20NSshort, and both main commands."""

import tempfile
import warnings
from itertools import product
from pathlib import Path
from typing import Any

import click
import numpy as np

from npdocnade import DocNADE
from npdocnade.core.measures.retrieval import retrieval_precision
from npdocnade.network.network import VARIANTS
from npdv import DocumentVectors
from npdv.evaluation.genre import Block
from npdv.evaluation.measures import Comparison, cross_validate

from . import corpora
from .docnade_jobs import Spec, trained
from .harness import data_option, result_of, run_command, score, table, verdict, write_results


def train_on_tmn(data: Path) -> dict[str, Any]:
    train, test = corpora.authors_texts(data, "TMN")[:2]
    with tempfile.TemporaryDirectory() as folder:
        seconds, _ = run_command(
            "npdocnade", "train", data / "idocnade/TMN/training.csv", "-o", f"{folder}/m.npz"
        )
        model = DocNADE.load(f"{folder}/m.npz")
    arguments = (
        model.transform(train.texts),
        train.labels,
        model.transform(test.texts),
        test.labels,
    )
    return {"value": retrieval_precision(*arguments)[0], "seconds": seconds}


def vectorize_brown(data: Path) -> dict[str, Any]:
    with tempfile.TemporaryDirectory() as folder:
        seconds, _ = run_command(
            "npdv", "vectorize", data / "nltk/brown.zip", "-o", f"{folder}/v.npy"
        )
        vectors = np.load(f"{folder}/v.npy")
    assert vectors.shape == (500, 1000)
    comparison = Comparison(
        ["d_m"], corpora.genre_corpus(data, "Brown")[1], {"d_m": Block(vectors)}
    )
    with warnings.catch_warnings(action="ignore"):  # Brown has genres smaller than the folds
        return {"value": cross_validate(comparison, 10, 3, 0)[0]["f1"], "seconds": seconds}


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
    tmn, brown = (result_of(data, (job,)) for job in (train_on_tmn, vectorize_brown))
    lstm, rnn = (result_of(data, (held_out_perplexity, cell)) for cell in ("lstm", "rnn"))
    rows = [
        (
            tmn,
            "`npdocnade train` on TMN: precision at 0.02",
            score(tmn["value"]),
            ".62 or more",
            tmn["value"] >= 0.62,
        ),
        (
            brown,
            "`npdv vectorize` on Brown: weighted F1",
            score(brown["value"]),
            ".62 or more",
            brown["value"] >= 0.62,
        ),
        (
            lstm,
            "LSTM, one epoch: held-out perplexity on Brown",
            f"{lstm['value']:.0f}",
            "260 or less",
            lstm["value"] <= 260,
        ),
        (
            rnn,
            "RNN, three epochs: the same",
            f"{rnn['value']:.0f}",
            f"under half of word frequencies' {rnn['unigram']:.0f}",
            rnn["value"] < rnn["unigram"] / 2,
        ),
    ]
    variants = []
    for variant, softmax in product(VARIANTS, ("full", "tree")):
        result = result_of(data, (trained, Spec("20NSshort", "default", variant, softmax)))
        limit = 850 if VARIANTS[variant].deep else 800
        variants.append(
            [
                variant,
                softmax,
                f"{result['perplexity']:.0f}",
                f"under {limit}",
                verdict(result["perplexity"] < limit),
            ]
        )
    write_results(
        "defaults",
        "Default settings",
        "Seed 0, one run each. The language models use `--preset paper`, with every tenth text "
        "held out.",
        {
            "The main commands": table(
                ["Measure", "Result", "Target", "", "Seconds"],
                [
                    [*row, verdict(holds), "" if r is rnn else f"{r['seconds']:.0f}"]
                    for r, *row, holds in rows
                ],
            ),
            "Test perplexity on 20NSshort, with GloVe 50d as the prior": table(
                ["Variant", "Softmax", "Perplexity", "Target", ""], variants
            ),
        },
    )


if __name__ == "__main__":
    main()
