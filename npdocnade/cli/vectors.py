"""The commands that give vectors: `vectorize` for documents, and `neighbors` for words."""

import click

import npdocnade

from ..core.cli import options, vectors
from ..core.cli.app import Command
from ..core.cli.corpora import Corpora, reads_corpora
from ..core.cli.printing import print_rows
from ..core.storage.vectorfiles import check_vector_path
from ..core.training.parallel import Execution
from ..model import TopicModel


@click.command(cls=Command, example="npdocnade vectorize reviews.csv -m model.npz -o vectors.npy")
@options.corpus()
@options.model()
@options.output("vectors", "The vectors: .npy, .csv, .parquet or .txt.")
@reads_corpora
def vectorize(corpus: str, model_path: str, output: str, corpora: Corpora) -> None:
    """Write a vector for each document, in the order of CORPUS."""
    check_vector_path(output)
    model = TopicModel.load(model_path)
    vectors.write(
        output, model, corpora, corpus, corpora.documents(corpus, model.encoder), Execution()
    )


@click.command(cls=Command, example="npdocnade neighbors battery -m model.npz")
@click.argument("word")
@options.model()
@options.count("--top", "top", 10, "Number of words to show.")
@options.as_json
def neighbors(word: str, model_path: str, top: int, as_json: bool) -> None:
    """Show the words nearest to WORD by W, beside their similarity in the prior."""
    print_rows(npdocnade.DocNADE.load(model_path).neighbors(word, top), as_json)
