"""Tables 4 and 5 of the adaptation paper, with controls, over three parents."""

import warnings
from itertools import product
from pathlib import Path
from typing import Any

import click
import numpy as np

from npdv import DocumentVectors
from npdv.evaluation.features import Baselines, block_names, parent_blocks, parent_names
from npdv.evaluation.genre import Block, paired_t_tests
from npdv.evaluation.measures import Comparison, cross_validate

from . import corpora
from .harness import (
    cache_path,
    common_options,
    result_of,
    run_jobs,
    score,
    table,
    verdict,
    write_results,
)

SEEDS, FOLDS, REPEATS, UNSEEN_FOLDS = (0, 1, 2), 10, 3, 5
SECOND_CORPUS, SECOND_SIZE = "20NS", 1000
# Each feature's figure in the paper, for PTB, Brown and BNC.
TABLE_4 = {
    "sublinear10000": None,
    "tfidf10000": (0.7996, 0.6275, 0.9623),
    "char5": None,
    "classes": (0.7962, 0.6148, 0.9407),
    "pvdm": (0.8154, 0.6455, 0.9820),
    "b_m": (0.7559, 0.5959, 0.9841),
    "b_c": (0.8239, 0.6326, 0.9941),
    "d_m": (0.8434, 0.6443, 1.0),
    "d_m+pvdm": (0.8576, 0.6613, 1.0),
    "d_m+tfidf1000": (0.8607, 0.6614, 1.0),
    "d_m+sublinear10000": None,
    "k_r": None,
    "k_r+sublinear10000": None,
}
TABLE_5 = {
    "h-k": (0.8505, 0.5836, 0.9813),
    "h": (0.7785, 0.5156, 0.9850),
    "k": (0.7877, 0.5743, 0.9767),
    "h+tfidf10000": (0.8622, 0.6343, 0.9936),
}
CONTROLS = {
    "untrained": "An untrained parent",
    "shuffled": "Words shuffled within each document",
    "printed": "The printed form, standardized",
    "document": "The state kept through the document",
}
SECOND_FEATURES = ("sublinear10000", "d_m", "k_r", "d_m+sublinear10000", "k_r+sublinear10000")


def load(data: Path, name: str) -> tuple[list[str], np.ndarray]:
    if name != SECOND_CORPUS:
        return corpora.genre_corpus(data, name)
    texts, labels = corpora.own_splits(data, name).train
    rows = np.random.default_rng(0).permutation(len(texts))[:SECOND_SIZE]
    return [texts[row] for row in rows], np.array([labels[row][0] for row in rows])


def new_parent(name: str, seed: int, **choices: Any) -> DocumentVectors:
    tokenizer = "whitespace" if name == "Brown" else "words"  # Brown comes as tokens
    return DocumentVectors(preset="paper", tokenizer=tokenizer, random_state=seed, **choices)


def compared(data: Path, name: str, kind: str, seed: int) -> dict[str, Any]:
    """Cross-validate one parent's features. `kind` is a cell, or one of the CONTROLS."""
    texts, genres = load(data, name)
    features = {
        "lstm": TABLE_4,
        "rnn": TABLE_5,
        "untrained": ["d_m", "k_r"],
        "shuffled": ["d_m", "k_r"],
    }.get(kind, ["d_m"])
    features = list(SECOND_FEATURES if name == SECOND_CORPUS else features)
    if kind == "shuffled":
        rng = np.random.default_rng(seed)
        texts = [" ".join(rng.permutation(text.split())) for text in texts]
    if kind in ("printed", "document"):
        result_of(data, (compared, name, "lstm", seed))
        estimator = DocumentVectors.load(cache_path((compared, name, "lstm", seed), ".npz"))
        estimator.set_params(**{"form" if kind == "printed" else "adapt_reset": kind})
    else:
        epochs = 0 if kind == "untrained" else None
        estimator = new_parent(
            name, seed, cell="rnn" if kind == "rnn" else "lstm", max_iter=epochs
        ).fit(texts)
        estimator.save(cache_path((compared, name, kind, seed), ".npz"))
    model = estimator.model_
    documents = model.encoder.encode(texts).documents
    blocks = parent_blocks(model, documents, parent_names(features), estimator.get_params())
    others = Baselines(texts, model.encoder.tokenizer)
    blocks |= {
        block: others.block(block, seed) for block in block_names(features) if block not in blocks
    }
    if kind == "printed":
        blocks["raw"] = Block(blocks["d_m"].values, "center")
        features.append("raw")
    return _by_feature(Comparison(features, genres, blocks), FOLDS, REPEATS, seed) | {
        "perplexity": model.training.get("perplexity")
    }


def unseen(data: Path, name: str) -> dict[str, Any]:
    """A parent in each fold, beside one parent of all the documents on the same folds."""
    (texts, genres), features = load(data, name), ["d_m", "k_r"]
    result_of(data, (compared, name, "lstm", 0))
    estimator = DocumentVectors.load(cache_path((compared, name, "lstm", 0), ".npz"))
    documents = estimator.model_.encoder.encode(texts).documents
    blocks = parent_blocks(estimator.model_, documents, features, estimator.get_params())
    return {
        "seen": _by_feature(Comparison(features, genres, blocks), UNSEEN_FOLDS, 1, 0),
        "unseen": _by_feature(
            Comparison(features, genres, {}, new_parent(name, 0), texts), UNSEEN_FOLDS, 1, 0
        ),
    }


def _by_feature(comparison: Comparison, n_folds: int, repeats: int, seed: int) -> dict[str, Any]:
    with warnings.catch_warnings(action="ignore"):  # Brown has genres smaller than the folds
        return {row["features"]: row for row in cross_validate(comparison, n_folds, repeats, seed)}


def mean_f1(runs: list[dict[str, Any]], feature: str) -> float:
    return float(np.mean([run[feature]["f1"] for run in runs]))


def spread(runs: list[dict[str, Any]], feature: str) -> str:
    if feature not in runs[0]:
        return ""
    values = [run[feature]["f1"] for run in runs]
    return f"{score(np.mean(values))} ({score(min(values))} to {score(max(values))})"


def feature_table(runs: list[dict[str, Any]], figures: dict[str, Any], column: int) -> str:
    first, rows = next(iter(figures)), []
    for feature, theirs in figures.items():
        gaps = np.concatenate(
            [np.subtract(run[feature]["folds"], run[first]["folds"]) for run in runs]
        )
        tests = [f"{p:.2g}" if feature != first else "" for p in paired_t_tests(gaps, FOLDS)]
        rows.append([feature, spread(runs, feature), score(theirs and theirs[column]), *tests])
    return table(["Features", "Weighted F1", "Paper", f"p against {first}", "corrected p"], rows)


@click.command(help=__doc__)
@common_options
def main(data: Path, n_jobs: int) -> None:
    present = {"PTB": (data / "ptb").is_dir(), "Brown": True, "BNC": (data / "bnc-baby").is_dir()}
    names = [name for name in present if present[name]]
    run_jobs(
        data,
        [
            *product([compared], names, ("lstm", "rnn"), SEEDS),
            *product([compared], [SECOND_CORPUS], ["lstm"], SEEDS),
        ],
        n_jobs,
    )
    run_jobs(data, [*product([compared], ["Brown"], CONTROLS, SEEDS), (unseen, "Brown")], n_jobs)

    def runs(name: str, kind: str) -> list[dict[str, Any]]:
        return [result_of(data, (compared, name, kind, seed)) for seed in SEEDS]

    lstm, rnn, sections = runs("Brown", "lstm"), runs("Brown", "rnn"), {}
    tfidf = mean_f1(lstm, "sublinear10000")
    goals = [
        ("Must", lstm, "d_m", 0.63),
        ("Must", lstm, "d_m+tfidf1000", 0.65),
        ("Must", rnn, "h-k", 0.61),
        ("Aim", lstm, "k_r", tfidf),
        ("Aim", lstm, "k_r+sublinear10000", tfidf + 0.015),
    ]
    rows = [
        [kind, f, score(mean_f1(r, f)), score(goal), verdict(mean_f1(r, f) >= goal)]
        for kind, r, f, goal in goals
    ]
    sections["Targets on Brown"] = table(["", "Features", "Weighted F1", "Target", ""], rows)
    for column, name in enumerate(present):
        if not present[name]:
            sections[f"Tables 4 and 5: {name}"] = (
                "Not run: the corpus is licensed, and DATA has no copy."
            )
            continue
        sections[f"Table 4: {name}"] = feature_table(runs(name, "lstm"), TABLE_4, column)
        sections[f"Table 5: {name}"] = feature_table(runs(name, "rnn"), TABLE_5, column)
    rows = [
        [title, *(spread(runs("Brown", kind), f) for f in ("d_m", "k_r"))]
        for kind, title in {"lstm": "As above", **CONTROLS}.items()
    ]
    rows.append(["The printed form, only centred", spread(runs("Brown", "printed"), "raw"), ""])
    folds = result_of(data, (unseen, "Brown"))
    for key, title in (
        ("seen", "one parent of all documents"),
        ("unseen", "a parent in each, test documents unseen"),
    ):
        rows.append(
            [
                f"{UNSEEN_FOLDS} folds, seed 0: {title}",
                *(score(folds[key][f]["f1"]) for f in ("d_m", "k_r")),
            ]
        )
    sections["Controls on Brown"] = table(["", "d_m", "k_r"], rows)
    sections[f"A second corpus: {SECOND_SIZE:,} posts of 20 Newsgroups"] = feature_table(
        runs(SECOND_CORPUS, "lstm"), dict.fromkeys(SECOND_FEATURES), 0
    )
    write_results(
        "genre_paper",
        "The adaptation paper",
        f"`--preset paper`. The mean and range over {len(SEEDS)} parents (seeds 0 to 2), each with "
        f"its own {REPEATS} deals of {FOLDS} stratified folds. The p-values are paired t-tests "
        "over all those folds.",
        sections,
        ("gensim",),
    )


if __name__ == "__main__":
    main()
