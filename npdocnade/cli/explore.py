"""The commands that put a model to use: topics, vectors, search and the report."""

import logging
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click

import npdocnade

from ..core.errors import InputError
from ..core.measures.search import Nearest
from ..core.parallel import Execution
from ..core.reading.corpus import Document
from ..core.storage.tables import write_csv
from ..core.storage.vectorfiles import LABEL_SEPARATOR, check_vector_path
from ..core.ui import options, vectors
from ..core.ui.app import Command
from ..core.ui.corpora import Corpora, reads_corpora
from ..core.ui.printing import cell, excerpt, print_json, print_rows
from ..model import TopicModel
from ..topics import STORED_WORDS

log = logging.getLogger(__name__)


@click.command(cls=Command, example="npdocnade topics reviews.csv -m model.npz")
@click.argument("corpus", required=False)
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


@click.command(cls=Command, example="npdocnade assign reviews.csv -m model.npz -o topics.csv")
@click.argument("corpus")
@options.model()
@options.output("The table to write (.csv).")
@click.option(
    "--weights", "all_weights", is_flag=True, help="Add a column of weights for each topic."
)
@reads_corpora
def assign(corpus: str, model_path: str, output: str, all_weights: bool, corpora: Corpora) -> None:
    """Write each document's topic, a row a document, in the order of CORPUS."""
    if Path(output).suffix.lower() != ".csv":
        raise InputError(f"{output}: assign writes CSV: end the name in .csv")
    estimator = npdocnade.DocNADE.load(model_path)
    model, names = estimator.model_, [" ".join(topic["words"]) for topic in estimator.topics(3)]
    extra = [f"topic_{topic}" for topic in range(len(names))] if all_weights else []

    def rows() -> Iterator[list[Any]]:
        fate = "known_words is 0 and the topic is blank"
        for documents, encoded in corpora.blocks(corpus, model.encoder, fate):
            all_rows = model.topic_weights(encoded.documents)
            for document, known, weights in zip(
                documents, encoded.known.tolist(), all_rows, strict=True
            ):
                best = int(weights.argmax())
                topic, weight, name = (
                    (best, float(weights[best]), names[best]) if known else ("", "", "")
                )
                about = (name, LABEL_SEPARATOR.join(document.labels), document.text)
                yield [document.id, topic, weight, known, *about, *weights[: len(extra)].tolist()]

    columns = ["id", "topic", "weight", "known_words", "topic_words", "label", "text", *extra]
    write_csv(output, columns, rows())
    log.info(f"wrote {output}")


@click.command(cls=Command, example="npdocnade vectorize reviews.csv -m model.npz -o vectors.npy")
@click.argument("corpus")
@options.model()
@options.output("The vectors: .npy, .csv, .parquet or .txt.")
@reads_corpora
def vectorize(corpus: str, model_path: str, output: str, corpora: Corpora) -> None:
    """Write a vector for each document, in the order of CORPUS."""
    check_vector_path(output)
    model = npdocnade.DocNADE.load(model_path).model_
    vectors.write(
        output, model, corpora, corpus, corpora.documents(corpus, model.encoder), Execution()
    )


@click.command(cls=Command, example='npdocnade search reviews.csv "battery died" -m model.npz')
@vectors.search_options
def search(model_path: str, **request: Any) -> None:
    """Show the documents of CORPUS that are nearest to the text QUERY, or to one of them."""
    vectors.search(npdocnade.DocNADE.load(model_path).model_, execution=Execution(), **request)


@click.command(cls=Command, example="npdocnade neighbors battery -m model.npz")
@click.argument("word")
@options.model()
@options.count("--top", "top", 10, "How many words to show.")
@options.as_json
def neighbors(word: str, model_path: str, top: int, as_json: bool) -> None:
    """Show the words nearest to WORD by W, beside their similarity in the prior."""
    print_rows(npdocnade.DocNADE.load(model_path).neighbors(word, top), as_json)


@click.command(cls=Command, example="npdocnade report reviews.csv -m model.npz -o report.html")
@click.argument("corpus")
@options.model()
@options.output("The page to write (.html).")
@options.seed
@reads_corpora
def report(corpus: str, model_path: str, output: str, seed: int, corpora: Corpora) -> None:
    """Write one HTML page, which opens offline: topics, a map of the documents, and more."""
    from ..report import write_report

    model = npdocnade.DocNADE.load(model_path).model_
    write_report(output, model, *corpora.whole(corpus, model.encoder), Path(corpus).name, seed)
    log.info(f"wrote {output}")
