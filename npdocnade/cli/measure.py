"""The commands that measure a model: `score`, `evaluate`, `info` and `gradcheck`."""

from collections.abc import Iterable
from typing import Any

import click
import numpy as np

import npdocnade

from ..coding.model import CoderModel
from ..common.cli import CorpusReader, command, option, options, print_json, print_rows
from ..common.cli.gradcheck import Checks, gradcheck_command, run_cases
from ..common.cli.info import describe_model, info_command
from ..common.cli.paths import Input, Output
from ..common.cli.printing import print_fields
from ..common.cli.score import Read, Scores, score_command
from ..common.errors import InputError
from ..evaluation.baselines import BASELINES
from ..model import TopicModel
from ..network.perplexity import perplexity
from ..nn.gradcheck import Case
from ..reference.checks import all_cases, as_printed, network_case
from ..text.encoder import note_empty
from .blocks import load_either


def _score(read: Read, model_path: str, by_word: bool, seed: int) -> Scores:
    """Give the perplexity of CORPUS, as the paper defines it. Unknown words are left out."""
    model, blocks, words = TopicModel.load(model_path), [], []
    for documents in read(model.encoder):
        blocks.append(model.document_losses(documents, seed))
        words += model.losses_by_word(documents, seed) if by_word else []
    losses = np.hstack(blocks)
    fields = {"perplexity": np.exp(losses).mean(axis=0).tolist()}
    return perplexity(losses), fields | ({"words": words} if by_word else {})


@command("npdocnade evaluate -m model.npz --train train.csv --test test.csv --baselines all")
@options.model()
@option(
    "--train CORPUS", "The documents to retrieve, and to train the classifier on.", required=True
)
@option("--test CORPUS", "The documents to score.", required=True)
@option(
    "--fractions F[,F]",
    "Shares of the training corpus to retrieve.",
    kind=options.CommaList(click.FloatRange(0, 1, min_open=True)),
    default="0.02",
)
@option(
    "--baselines NAME[,NAME]",
    f"Other vectors to measure: {', '.join(BASELINES)}, or all.",
    kind=options.CommaList(click.Choice([*BASELINES, "all"])),
    default=(),
)
@option(
    "--embeddings FILE|NAME",
    "Word vectors for the wordsum baseline, in place of the model's prior.",
    kind=Input(),
)
@option(
    "--plot FILE", "Draw precision against the fraction (.png, .svg, .pdf).", kind=Output("plot")
)
@options.seed
@options.as_json
def evaluate(
    model_path: str,
    train: CorpusReader,
    test: CorpusReader,
    plot: str | None,
    seed: int,
    as_json: bool,
    **given: Any,
) -> None:
    """Give the paper's measures: perplexity, retrieval, classification and coherence."""
    from ..evaluation import measures, plots

    if plot:
        given["fractions"] += measures.CURVE_FRACTIONS
    estimator = npdocnade.DocNADE.load(model_path).set_params(random_state=seed)

    def read(corpus: CorpusReader) -> tuple[Any, Any]:
        documents = list(corpus.documents(estimator.model_.encoder))
        encoded = corpus.encode(documents, estimator.model_.encoder)
        note_empty(int((encoded.known == 0).sum()), "left out")
        return encoded, [document.labels for document in documents]

    result = estimator.evaluate(*read(train), *read(test), **given)
    if plot:
        plots.plot_precision(plot, result["vectors"])
    if as_json:
        return print_json(result)
    print_fields({key: value for key, value in result.items() if not isinstance(value, list)})
    for table in (result["vectors"], result["coherence"]):
        if table:
            click.echo()
            print_rows([_flat(row) for row in table])


def _flat(row: dict[str, Any]) -> dict[str, Any]:
    precision = {f"P@{fraction}": value for fraction, value in row.get("precision", {}).items()}
    return {key: value for key, value in row.items() if key != "precision"} | precision


def _describe(model_path: str) -> dict[str, Any]:
    if isinstance(model := load_either(model_path), CoderModel):
        return model.describe()
    return describe_model(model, "npdocnade") | {"topics": len(model.topics)}


def _checks(only: str | None, model_path: str | None, seed: int, printed: bool) -> Checks:
    if printed and (only or model_path):
        raise InputError("--as-printed has its own small model: drop --only and -m")
    if printed:
        return as_printed(seed)
    cases: Iterable[Case] = all_cases(seed)
    if model_path:
        model = TopicModel.load(model_path)
        name = f"{model.settings.variant}/{model.settings.softmax}"
        cases = [
            network_case(f"{name}/{kind}", model.network, model.params, kind, seed)
            for kind in ("positions", "cut")
        ]
    return run_cases(cases, only, seed)


score = score_command(
    "npdocnade score new.csv -m model.npz --documents",
    _score,
    option("--words", "Add each word's loss as well.", "by_word"),
    options.seed,
)
info = info_command("npdocnade", _describe)
gradcheck = gradcheck_command(
    "npdocnade gradcheck --only idocnadee/tree",
    _checks,
    option("--as-printed", "Run the algorithms as printed; they fail.", "printed"),
)
