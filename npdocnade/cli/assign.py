"""The `assign` command: a table of each document's topic."""

import logging
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click

import npdocnade

from ..core.cli import options
from ..core.cli.app import Command
from ..core.cli.corpora import Corpora, reads_corpora
from ..core.errors import InputError
from ..core.storage.tables import write_csv
from ..core.storage.vectorfiles import LABEL_SEPARATOR

log = logging.getLogger(__name__)


@click.command(cls=Command, example="npdocnade assign reviews.csv -m model.npz -o topics.csv")
@options.corpus()
@options.model()
@options.output("table", "The table to write (.csv).")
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
