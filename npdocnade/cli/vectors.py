"""The commands that use vectors: `vectorize` and `search` for documents, `neighbors` for words."""

import click

import npdocnade

from ..common.cli import CorpusReader, command, option, options, print_rows, vectors
from ..common.cli.search import Searching, search_command
from ..common.errors import InputError
from ..common.search.searcher import METHODS
from ..common.search.vectors import block_size
from ..common.training.parallel import Execution
from ..model import TopicModel


@command("npdocnade vectorize reviews.csv -m model.npz -o vectors.npy")
@options.corpus()
@options.model()
@options.output("vectors", "The vectors: .npy, .csv, .parquet or .txt.")
@option(
    "--for-search",
    "Join the vectors of the model's encoder, if it has one, for `search --vectors`.",
)
def vectorize(corpus: CorpusReader, model_path: str, output: str, for_search: bool) -> None:
    """Write a vector for each document, in the order of CORPUS."""
    model = TopicModel.load(model_path)
    blocks = corpus.blocks(model.encoder, vectors.IF_EMPTY, most=block_size(model))
    vectors.write(output, model, blocks, Execution(), for_search)


def _search(by_id: bool, model_path: str, method: str | None) -> Searching:
    """Show the documents of CORPUS that best match the text QUERY, or one of its documents.

    Documents that hold a rare word of QUERY come first. Words in double quotation marks must
    occur as a phrase, -word leaves out the documents that hold it, and word* stands for all the
    words that start so.
    """
    if by_id and method not in (None, "vector"):
        raise InputError(f"--id ranks by vectors alone: leave out --method {method}")
    return TopicModel.load(model_path), Execution(), method or ("vector" if by_id else "hybrid")


search = search_command(
    'npdocnade search reviews.csv "battery died" -m model.npz\n'
    "npdocnade search reviews.csv '\"customer service\" refund' -m model.npz\n"
    "npdocnade search reviews.csv --id 17 -m model.npz",
    _search,
    option(
        "--method",
        "Rank by the query's words (BM25), by the model's vectors, or by both.  [default: hybrid]",
        kind=METHODS,
    ),
)


@command("npdocnade neighbors battery -m model.npz")
@click.argument("word")
@options.model()
@options.count("--top", "top", 10, "Number of words to show.")
@options.as_json
def neighbors(word: str, model_path: str, top: int, as_json: bool) -> None:
    """Show the words nearest to WORD by W, beside their similarity in the prior."""
    print_rows(npdocnade.DocNADE.load(model_path).neighbors(word, top), as_json)
