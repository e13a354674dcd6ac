"""The commands that measure a model: `score`, `evaluate`, `info` and `gradcheck`."""

from typing import Any

import click
import numpy as np

from npdocnade.common.cli import CorpusReader, command, log, option, options, print_json, print_rows
from npdocnade.common.cli.gradcheck import Checks, gradcheck_command, run_cases
from npdocnade.common.cli.info import describe_model, info_command
from npdocnade.common.cli.score import Read, Scores, score_command
from npdocnade.common.errors import InputError
from npdocnade.io.reading.documents import Document

from ..model import ParentModel
from ..network.checks import all_cases, model_cases
from ..settings import from_preset
from .parent import load_estimator, new_estimator, parent_options, pop_execution


def _score(read: Read, model_path: str) -> Scores:
    """Print the model's perplexity on CORPUS.

    Sentence ends and unknown words count as tokens. A document with no known word is left out.
    """
    model = ParentModel.load(model_path)
    model.note_sample()
    log_p, n_tokens, perplexities = 0.0, 0, []
    for documents in read(model.encoder):
        log_probs = model.network.document_log_probs(model.params, documents)
        lengths = documents.lengths
        log_p, n_tokens = log_p + log_probs.sum(), n_tokens + lengths.sum()
        perplexities += np.exp(-log_probs / np.where(lengths, lengths, np.nan)).tolist()
    return float(np.exp(-log_p / n_tokens)), {"perplexity": perplexities}


@command("npdv evaluate essays.csv --features sublinear10000,d_m,d_m+tfidf1000")
@options.corpus()
@options.model(required=False)
@option(
    "--features NAME[+NAME][,...]",
    "The features to compare: parts of the vector, or the baselines tfidfN, sublinearN, "
    "wordsN, char5, classes and pvdm. + joins two, and each is tested against the first.  "
    "[default: sublinear10000, the model's parts, and both]",
    kind=options.CommaList(click.STRING),
)
@option("--folds N", "Number of cross-validation folds.", "n_folds", click.IntRange(2), default=10)
@options.count("--repeats", "repeats", 3, "Repeats of the cross-validation.")
@option(
    "--merge LABEL,LABEL",
    "Treat these labels as one, named after the first. The option can be repeated.",
    multiple=True,
)
@option("--retrain", "Train a parent inside each fold, so the test documents are unseen.")
@option("--pvdm-grid", "Tune PV-DM over the paper's 96 settings first.")
@parent_options
@options.jobs
@options.as_json
def evaluate(
    corpus: CorpusReader,
    model_path: str | None,
    features: tuple[str, ...] | None,
    n_folds: int,
    repeats: int,
    merge: tuple[str, ...],
    retrain: bool,
    pvdm_grid: bool,
    seed: int,
    as_json: bool,
    **given: Any,
) -> None:
    """Compare features by how well they predict the labels of CORPUS.

    The score is the weighted F1 of logistic regression, in cross-validation.
    """
    from ..evaluation import genre, measures
    from ..evaluation.features import block_names, check_features

    if retrain and model_path:
        raise InputError("--retrain trains new parents: drop it or -m")
    if pvdm_grid and "pvdm" not in block_names(features or ()):
        raise InputError("--pvdm-grid tunes the pvdm feature: add that to --features")
    execution = pop_execution(given)
    estimator = (
        load_estimator(model_path, given) if model_path else new_estimator(given, corpus, seed)
    )
    settings = estimator.model_.settings if model_path else from_preset(estimator.get_params())
    own = "-".join(settings.parts)
    features = tuple(dict.fromkeys(features or ("sublinear10000", own, f"{own}+sublinear10000")))
    check_features(features, settings, estimator.get_params())
    documents = list(corpus.documents(estimator.model_.encoder if model_path else None))
    documents, genres = _with_genres(documents, merge)
    genre.make_folds(genres, n_folds, repeats, seed)  # so that too few labels fail before training
    texts = list(corpus.contents(documents))
    comparison = measures.prepare(
        estimator, texts, genres, features, retrain, pvdm_grid, seed, execution
    )
    rows = measures.cross_validate(comparison, n_folds, repeats, seed, execution)
    if as_json:
        return print_json(rows)
    for row in rows:
        del row["folds"]
    by_genre = {row["features"]: row.pop("genres") for row in rows}
    print_rows(rows)
    click.echo()
    names = next(iter(by_genre.values()))
    print_rows([{"genre": g} | {name: f1[g] for name, f1 in by_genre.items()} for g in names])


def _with_genres(
    documents: list[Document], merge: tuple[str, ...]
) -> tuple[list[Document], np.ndarray]:
    """The documents that have text and exactly one label, after merging, and those labels."""
    merged = {label: group.split(",")[0] for group in merge for label in group.split(",")}
    if len(merged) < sum(len(group.split(",")) for group in merge):
        raise InputError("--merge names a label twice: list all of one genre's labels together")
    if absent := merged.keys() - merged.values() - {label for d in documents for label in d.labels}:
        raise InputError(f"--merge names {', '.join(sorted(absent))}, which no document has")
    labels = [{merged.get(label, label) for label in document.labels} for document in documents]
    rows = [
        row for row, names in enumerate(labels) if len(names) == 1 and documents[row].text.strip()
    ]
    if rows and len(rows) < len(documents):
        log.warning(
            f"{len(documents) - len(rows):,} documents are left out, "
            "because they have no text, no label, or several labels"
        )
    return [documents[row] for row in rows], np.array([labels[row].pop() for row in rows])


def _checks(only: str | None, model_path: str | None, seed: int) -> Checks:
    model = ParentModel.load(model_path) if model_path else None
    cases = model_cases(model.network, model.params, seed) if model else all_cases(seed)
    return run_cases(cases, only, seed)


score = score_command("npdv score new.csv -m lm.npz --documents", _score)
info = info_command("npdv", lambda path: describe_model(ParentModel.load(path), "npdv"))
gradcheck = gradcheck_command("npdv gradcheck --only lstm/training", _checks)
