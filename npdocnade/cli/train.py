"""The `train` command."""

import shlex
from typing import Any

import click

import npdocnade

from ..arguments import NETWORK, TopicArguments, from_preset
from ..common.arguments import TRAINING, VOCABULARY
from ..common.cli import CorpusReader, command, log, options
from ..common.cli.training import checkpoints_of, estimator_arguments, print_validation, saving
from ..settings import DEFAULT_LIMITS, Settings
from .topics import print_repeats, print_topics

SHOWN_WORDS = 6
DEFAULTS = vars(Settings()) | vars(DEFAULT_LIMITS) | {"variant": None, "max_df": None}


@command("npdocnade train reviews.csv -o model.npz --topics 30")
@options.corpus()
@options.output("model", "Where to write the model (.npz).")
@options.of_arguments(TopicArguments, "Options", VOCABULARY, NETWORK, TRAINING, defaults=DEFAULTS)
@options.training
@options.jobs
@options.seed
@options.as_json
def train(
    corpus: CorpusReader, output: str, seed: int, resume: bool, as_json: bool, **given: Any
) -> None:
    """Train a model on CORPUS, and print its held-out perplexity and its topics.

    CORPUS is a file (CSV, JSON, one document per line, ...), a folder, an archive, or - for a pipe.
    """
    validation = given.pop("validation")
    estimator = npdocnade.DocNADE(**estimator_arguments(given, corpus, seed))
    wants_labels = from_preset(estimator.get_params())[0].select_by == "precision"
    with checkpoints_of(output, resume) as checkpoints, saving(estimator, output):
        X, y = _labelled(corpus) if wants_labels else (corpus.contents(), None)
        X_val, y_val = (None, None) if validation is None else _labelled(validation)
        estimator.set_params(checkpoint_dir=checkpoints).fit(X, y, X_val=X_val, y_val=y_val)
    print_validation(estimator.model_, as_json)
    topics = estimator.model_.topics
    if as_json:
        print_repeats(estimator.topics(), topics.counts)
    else:
        click.echo()
        print_topics(estimator.topics(SHOWN_WORDS), topics.counts, topics.no_answer)
    source = "CORPUS" if corpus.path == "-" else shlex.quote(corpus.path)
    log.info(f"next, read their documents: npdocnade topics {source} -m {shlex.quote(output)}")


def _labelled(corpus: CorpusReader) -> tuple[Any, Any]:
    documents = list(corpus.documents())
    return corpus.contents(documents), [document.labels for document in documents]
