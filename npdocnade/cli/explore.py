"""The commands that put a model to use: topics, vectors, search and the report."""

import logging

import click

import npdocnade

from ..core.cli import options, vectors
from ..core.cli.app import Command
from ..core.cli.corpora import Corpora, reads_corpora
from ..core.cli.printing import cell, print_json, print_rows
from ..core.errors import InputError
from ..core.reading.corpus import Document
from ..core.search.nearest import Nearest
from ..core.storage.vectorfiles import check_vector_path
from ..core.text.excerpts import excerpt
from ..core.training.parallel import Execution
from ..model import TopicModel
from ..topics.clusters import STORED_WORDS

log = logging.getLogger(__name__)


@click.command(cls=Command, example="npdocnade topics reviews.csv -m model.npz")
@options.corpus(required=False)
@options.model()
@options.count("--words", "n_words", 10, f"Words a topic; a model keeps {STORED_WORDS}.")
@options.count("--examples", "n_examples", 3, "Typical documents a topic, from CORPUS.")
@click.option("--units", is_flag=True, help="The paper's topics: each hidden unit's top words.")
@click.option(
    "--matrix", type=click.Choice(["W", "U"]), help="The weights for --units.  [default: W]"
)
@options.as_json
@reads_corpora
def topics(
    corpus: str | None,
    model_path: str,
    n_words: int,
    n_examples: int,
    units: bool,
    matrix: str | None,
    as_json: bool,
    corpora: Corpora,
) -> None:
    """List the topics, largest first; with CORPUS, also their most typical documents."""
    source = click.get_current_context().get_parameter_source("n_examples")
    if not corpus and source != click.core.ParameterSource.DEFAULT:
        raise InputError("--examples come from a corpus: add CORPUS")
    estimator = npdocnade.DocNADE.load(model_path)
    if units or matrix:
        if corpus:
            raise InputError("hidden units have no typical documents: drop CORPUS or --units")
        return print_rows(estimator.unit_topics(n_words, matrix or "W"), as_json)
    rows = estimator.topics(n_words)
    if not corpus and not as_json:
        return print_rows(
            [{key: row[key] for key in ("topic", "size", "coherence", "words")} for row in rows]
        )
    if corpus:
        by_topic = _typical(estimator.model_, corpora, corpus, n_examples)
        for row, typical in zip(rows, by_topic, strict=True):
            row["documents"] = [
                {"score": score, "id": d.id, "text": d.text} for score, d in typical.found
            ]
    if as_json:
        return print_json(rows)
    for row in rows:
        figures = ", ".join(f"{key} {cell(row[key])}" for key in ("topic", "size", "coherence"))
        click.echo(f"{figures}: {cell(row['words'])}")
        for document in row["documents"]:
            click.echo(f"    {excerpt(document['id'])}: {excerpt(document['text'])}")


def _typical(
    model: TopicModel, corpora: Corpora, source: str, count: int
) -> list[Nearest[Document]]:
    typical: list[Nearest[Document]] = [
        Nearest(centroid, count) for centroid in model.topics.centroids
    ]
    for documents, encoded in corpora.blocks(source, model.encoder, "left out"):
        centred = model.vectors(encoded.documents, center=True)
        topic_of = model.topics.similarities(centred).argmax(axis=1)
        for topic, nearest in enumerate(typical):
            nearest.offer(documents, centred, (topic_of == topic) & (encoded.known > 0))
    return typical


@click.command(cls=Command, example="npdocnade vectorize reviews.csv -m model.npz -o vectors.npy")
@options.corpus()
@options.model()
@options.output("vectors", "The vectors: .npy, .csv, .parquet or .txt.")
@reads_corpora
def vectorize(corpus: str, model_path: str, output: str, corpora: Corpora) -> None:
    """Write a vector for each document, in the order of CORPUS."""
    check_vector_path(output)
    model = npdocnade.DocNADE.load(model_path).model_
    vectors.write(
        output, model, corpora, corpus, corpora.documents(corpus, model.encoder), Execution()
    )


@click.command(cls=Command, example="npdocnade neighbors battery -m model.npz")
@click.argument("word")
@options.model()
@options.count("--top", "top", 10, "How many words to show.")
@options.as_json
def neighbors(word: str, model_path: str, top: int, as_json: bool) -> None:
    """Show the words nearest to WORD by W, beside their similarity in the prior."""
    print_rows(npdocnade.DocNADE.load(model_path).neighbors(word, top), as_json)
