"""What `vectorize` and `search` do in both commands. `model` is either package's."""

import logging
from collections.abc import Callable, Iterable, Iterator

import click
import numpy as np

from ..errors import InputError
from ..model import TextModel
from ..nn.layers import unit_rows
from ..ragged import Ragged
from ..reading.corpus import Document
from ..search.nearest import Nearest
from ..storage.vectorfiles import VectorBlock, read_vectors, write_vectors
from ..training.parallel import Execution
from . import options
from .corpora import BLOCK_DOCUMENTS, Corpora, in_blocks, reads_corpora
from .paths import Input
from .printing import print_rows

log = logging.getLogger(__name__)

BLOCK_ENTRIES = 2**24  # of vectors, at a time

search_options = options.together(
    options.corpus(),
    click.argument("query", required=False),
    options.model(),
    click.option("--id", "query_id", metavar="ID", help="Search with this document, not a QUERY."),
    click.option(
        "--vectors",
        "saved",
        type=Input(),
        metavar="FILE",
        help="Reuse what `vectorize` wrote for CORPUS.",
    ),
    options.count("--top", "top", 10, "How many documents to show."),
    options.as_json,
    reads_corpora,
)


def vector_blocks(
    model: TextModel,
    corpora: Corpora,
    source: str,
    documents: Iterable[Document],
    execution: Execution,
) -> Iterator[VectorBlock]:
    """The vectors of `documents`, a block of bounded size at a time."""
    most = min(BLOCK_DOCUMENTS, BLOCK_ENTRIES // model.width + 1)
    fate = "known_words is 0 and the vector is zero"
    with model.vectorizer(execution) as vectors_of:
        for block, encoded in corpora.blocks(source, model.encoder, fate, documents, most):
            yield VectorBlock(block, encoded.known, vectors_of(encoded.documents))


def write(
    output: str,
    model: TextModel,
    corpora: Corpora,
    source: str,
    documents: Iterable[Document],
    execution: Execution,
) -> None:
    """Stream the vectors of `documents` to `output`."""
    n_rows = write_vectors(output, vector_blocks(model, corpora, source, documents, execution))
    log.info(f"wrote {n_rows:,} vectors of {model.width:,} entries to {output}")


def search(
    model: TextModel,
    corpora: Corpora,
    corpus: str,
    query: str | None,
    query_id: str | None,
    saved: str | None,
    top: int,
    as_json: bool,
    execution: Execution,
) -> None:
    """Print the `top` documents nearest to the text `query` or the document `query_id`."""
    if (query is None) == (query_id is None):
        raise InputError("give either a QUERY or --id")
    documents = (corpora.rereadable if query_id else corpora.documents)(corpus, model.encoder)

    def encode(block: list[Document]) -> Ragged:
        return corpora.encode(corpus, block, model.encoder).documents

    if query_id is None:
        words = model.encoder.encode([query]).documents
    else:
        words = encode([_find(documents, query_id, corpus)])
    if not len(words.words):
        raise InputError(
            f"document {query_id} has no known word, so nothing is near it"
            if query_id
            else "the query has no word that the model knows; for a document's id, use --id"
        )
    target = model.vectors(words)[0] if query_id else model.query_vector(words)
    nearest: Nearest[Document] = Nearest(target, top)
    blocks = (
        _saved_blocks(saved, documents, lambda block: model.vectors(encode(block)))
        if saved
        else vector_blocks(model, corpora, corpus, documents, execution)
    )
    for block, _, vectors in blocks:
        is_other = np.array([document.id != query_id for document in block])
        nearest.offer(block, vectors, is_other & vectors.any(axis=1))
    if saved:  # a file in another order would put the wrong texts beside the scores
        fresh = unit_rows(model.vectors(encode([d for _, d in nearest.found]))) @ nearest.query
        if not np.allclose(fresh, [score for score, _ in nearest.found], atol=1e-3):
            raise _mismatch(saved)
    print_rows(
        [{"score": score, "id": d.id, "text": d.text} for score, d in nearest.found], as_json
    )


def _find(documents: Iterable[Document], wanted: str, source: str) -> Document:
    for document in documents:
        if document.id == wanted:
            return document
    raise InputError(f"{source}: no document has the id {wanted!r}: check --id and --id-column")


def _saved_blocks(
    path: str, documents: Iterable[Document], compute: Callable[[list[Document]], np.ndarray]
) -> Iterator[tuple[list[Document], None, np.ndarray]]:
    """The documents beside their rows of `path`. One of each block is computed, as a check."""
    rows, start = read_vectors(path), 0
    for block in in_blocks(documents, BLOCK_DOCUMENTS):
        vectors = np.asarray(rows[start : start + len(block)])
        if len(vectors) < len(block):
            raise _mismatch(path)
        probe = int(vectors.any(axis=1).argmax())
        fresh = compute([block[probe]])[0]
        if fresh.shape != vectors[probe].shape or not np.allclose(fresh, vectors[probe], atol=1e-3):
            raise _mismatch(path)
        yield block, None, vectors
        start += len(block)
    if start < len(rows):
        raise _mismatch(path)


def _mismatch(path: str) -> InputError:
    return InputError(
        f"{path}: does not hold this model's vectors of this corpus: run `vectorize` again, "
        "or drop --vectors"
    )
