"""What `vectorize` does in both programs."""

from collections.abc import Iterable, Iterator

from ...io.reading.documents import Document
from ...io.storage.vectorfiles import VectorBlock, write_vectors
from ...text.encoder import Encoded
from ..model import TextModel
from ..search.vectors import joined, joined_width
from ..training.parallel import Execution
from .printing import log

IF_EMPTY = "known_words is 0 and the vector is zero"


def write(
    output: str,
    model: TextModel,
    blocks: Iterable[tuple[list[Document], Encoded]],
    execution: Execution,
    for_search: bool = False,
) -> None:
    """Stream the vectors of each block of documents to `output`."""

    def with_vectors() -> Iterator[VectorBlock]:
        with model.vectorizer(execution) as vectors_of:
            for documents, encoded in blocks:
                vectors = vectors_of(encoded.documents)
                if for_search:
                    vectors = joined(model, vectors, encoded, [d.text for d in documents])
                yield VectorBlock(documents, encoded.known, vectors)

    n_rows = write_vectors(output, with_vectors())
    width = joined_width(model) if for_search else model.width
    log.info(f"wrote {n_rows:,} vectors of {width:,} dimensions to {output}")
