"""The commands that make a model: `train`, `retopic` and `demo`."""

import logging
from typing import Any

import click

import npdocnade

from ..core.cli import options
from ..core.cli.app import Command
from ..core.cli.arguments import estimator_arguments
from ..core.cli.corpora import Corpora, reads_corpora
from ..core.cli.demo import CREDIT, demo_documents
from ..core.cli.options import with_default
from ..core.cli.paths import Input
from ..core.cli.printing import print_rows
from ..core.cli.training import (
    fit_and_save,
    open_checkpoints,
    print_validation,
)
from ..core.errors import InputError
from ..core.nn.layers import ACTIVATIONS
from ..core.progress import quietly
from ..core.search.nearest import Nearest
from ..core.storage.atomic import check_writable
from ..core.text.encoder import note_empty
from ..core.text.excerpts import excerpt
from ..network.network import VARIANTS
from ..settings import (
    DEFAULT_LIMITS,
    MEASURES,
    OBJECTIVES,
    ORDERS,
    PRESETS,
    SOFTMAXES,
    Settings,
    from_preset,
)

log = logging.getLogger(__name__)

DEMO_TOPICS, DEMO_QUERY = 10, "firefighters and bushfires"


@click.command(cls=Command, example="npdocnade train reviews.csv -o model.npz --topics 30")
@options.corpus()
@options.output("model", "Where to write the model (.npz).")
@options.count("--topics", "n_topics", 20, "How many topics to find.")
@click.option(
    "--preset",
    type=click.Choice(list(PRESETS)),
    default="default",
    help="Sets all that you do not. default is quick, for topics and vectors; perplexity is "
    "slower, for the best likelihood; paper-ppl and paper-ir are the authors' settings.",
)
@click.option(
    "--variant", type=click.Choice(list(VARIANTS)), help="docnade, or docnadee with --embeddings."
)
@click.option(
    "--embeddings",
    type=Input(),
    metavar="FILE|NAME",
    help="Word vectors for the prior: a file, or a gensim name.",
)
@click.option(
    "--lambda",
    "prior_weight",
    type=options.CommaList(click.FLOAT),
    metavar="L[,L]",
    help=with_default("The prior's weight; several are compared.", Settings.prior_weight),
)
@click.option("--init-from", metavar="MODEL", help="Start from this model's W.")
@click.option(
    "--softmax", type=click.Choice(SOFTMAXES), help="auto is the tree for a large vocabulary."
)
@click.option(
    "--hidden",
    "hidden_layer_sizes",
    type=options.CommaList(click.INT),
    metavar="N[,N]",
    help=with_default("Hidden units in each layer.", *Settings.hidden_layer_sizes),
)
@click.option(
    "--activation",
    type=click.Choice(list(ACTIVATIONS)),
    help=with_default("The hidden layers' function.", Settings.activation),
)
@click.option("--center/--no-center", default=None, help="Subtract the training mean from vectors.")
@click.option(
    "--order",
    type=click.Choice(ORDERS),
    help=with_default("Shuffle the words, or keep them as written.", Settings.order),
)
@click.option(
    "--objective",
    type=click.Choice(OBJECTIVES),
    help="Every position, or one random cut a document. auto cuts unless the texts are very short.",
)
@click.option(
    "--select-by",
    type=click.Choice(MEASURES),
    help="The validation measure; precision needs labels.",
)
@click.option(
    "--dropout",
    type=float,
    metavar="SHARE",
    help=with_default("Of the top hidden layer.", Settings.dropout),
)
@click.option("--weight-decay", type=float, metavar="X", help="W and U shrink by exp(-X) an epoch.")
@options.validation
@options.schedule(Settings.max_iter)
@options.vocabulary(DEFAULT_LIMITS, "auto")
@options.seed
@options.resume
@options.jobs
@options.as_json
@reads_corpora
def train(
    corpus: str,
    output: str,
    validation: str | None,
    seed: int,
    resume: bool,
    as_json: bool,
    corpora: Corpora,
    **given: Any,
) -> None:
    """Train a model on CORPUS and find its topics. Prints its held-out perplexity.

    CORPUS is a file (CSV, JSON, a document a line, ...), a folder, an archive, or - for a pipe.
    """
    estimator = npdocnade.DocNADE(**estimator_arguments(given, corpora, seed))
    wants_labels = from_preset(estimator.get_params())[0].select_by == "precision"
    checkpoints = open_checkpoints(output, resume)
    estimator.set_params(checkpoint_dir=checkpoints.folder)

    def read(source: str | None, whole: bool) -> tuple[Any, Any]:
        if source is None:
            return None, None
        if not whole:
            return corpora.contents(source, corpora.documents(source)), None
        documents = list(corpora.documents(source))
        return corpora.contents(source, documents), [document.labels for document in documents]

    (X, y), (X_val, y_val) = read(corpus, wants_labels), read(validation, True)
    fit_and_save(estimator, lambda: estimator.fit(X, y, X_val=X_val, y_val=y_val), output)
    checkpoints.clear()
    print_validation(estimator.model_, as_json)
    log.info(f"see its topics with: npdocnade topics -m {output}")


@click.command(
    cls=Command, example="npdocnade retopic reviews.csv -m model.npz --topics 50 -o model50.npz"
)
@options.corpus()
@options.model(replaceable=True)
@options.count("--topics", "n_topics", 20, "How many topics to find.")
@options.output("model", "Where to write the model; it may be the same file.")
@options.seed
@reads_corpora
def retopic(
    corpus: str, model_path: str, n_topics: int, output: str, seed: int, corpora: Corpora
) -> None:
    """Find new topics in CORPUS with the same network."""
    estimator = npdocnade.DocNADE.load(model_path).set_params(n_topics=n_topics)
    model = estimator.model_
    encoded = corpora.encode(corpus, corpora.documents(corpus, model.encoder), model.encoder)
    note_empty(int((encoded.known == 0).sum()), "left out of the topics")
    model.find_topics(encoded.documents, n_topics, seed)
    estimator.save(output)
    log.info(f"wrote {output} with {len(model.topics)} topics")


@click.command(cls=Command, example="npdocnade demo")
@options.output(
    "page", "Where to write the report.  [default: npdocnade-demo.html]", required=False
)
@options.seed
def demo(output: str | None, seed: int) -> None:
    """Find topics in 300 news stories, search them, and write a report."""
    from ..report.report import write_report

    output = output or "npdocnade-demo.html"
    check_writable(output)
    click.echo(f"Training on {CREDIT}.\n")
    with quietly():
        documents = demo_documents()
        texts = [document.text for document in documents]
        estimator = npdocnade.DocNADE(n_topics=DEMO_TOPICS, random_state=seed).fit(texts)
    print_rows(
        [{key: topic[key] for key in ("topic", "size", "words")} for topic in estimator.topics(8)]
    )

    click.echo(f'\nNearest to "{DEMO_QUERY}":')
    vectors = estimator.transform(texts)
    model = estimator.model_
    query = model.query_vector(model.encoder.encode([DEMO_QUERY]).documents)
    nearest: Nearest[str] = Nearest(query, 3)
    nearest.offer(texts, vectors, vectors.any(axis=1))
    for score, text in nearest.found:
        click.echo(f"  {score:.2f}  {excerpt(text, 90)}")
    try:
        write_report(output, model, documents, model.encoder.encode(texts), "Lee news corpus", seed)
        click.echo(f"\nOpen the report: {output}")
    except InputError as error:
        click.echo(f"\nNo report: {error}")
    click.echo(
        "\nNow on your own file:\n  npdocnade train yours.csv -o model.npz\n"
        "  npdocnade report yours.csv -m model.npz -o report.html"
    )
