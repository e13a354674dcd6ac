"""A corpus named on the command line, as the models take it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self

from ...io.reading.corpus import AUTOMATIC, read_documents
from ...io.reading.documents import Document, ReadOptions
from ...io.reading.streams import display_name
from ...text.encoder import Encoded, Encoder, note_empty
from ..batches import batches
from ..errors import InputError

BLOCK_DOCUMENTS = 8192  # enough for fast matrix products
BLOCK_CHARACTERS = 2**24  # bounds the memory when documents are long


@dataclass(frozen=True)
class CorpusReader:
    """The corpus at `path`, and how the command was told to read it."""

    path: str
    reading: ReadOptions = AUTOMATIC
    tokens: str | None = None
    vocab: Sequence[str] | None = None
    label_columns: Sequence[str] | None = None
    weight_column: str | None = None
    _left_out: dict[str, int] = field(default_factory=dict)  # shared with this reader's copies

    def __bool__(self) -> bool:
        """Where a corpus is optional, an empty path stands for none."""
        return bool(self.path)

    def with_options(self, **changes: Any) -> Self:
        """The same, with some of its `ReadOptions` changed."""
        return replace(self, reading=replace(self.reading, **changes))

    def with_columns(self, vectors: bool = True) -> Self:
        """The same, but each document of a table carries its whole row in `columns`.

        Lists of floats, such as embeddings, are slow to read. Without `vectors`, they are None.
        """
        return self.with_options(keep_columns=True, keep_vectors=vectors)

    @property
    def filtered_out(self) -> int:
        """How many rows --where removed. It is known after the last document."""
        return self._left_out.get(display_name(self.path), 0)

    @property
    def holds_ids(self) -> bool:
        """Whether the text is word ids."""
        return self.tokens == "ids" or (self.tokens is None and self.path.endswith("_docnade.csv"))

    def documents(self, encoder: Encoder | None = None) -> Iterator[Document]:
        """Word ids are spelled out, from --vocab or else the vocabulary of `encoder`."""
        documents = read_documents(self.path, self.reading, self._left_out)
        if not self.holds_ids:
            return documents
        words = self.vocab or (encoder.words if encoder else None)
        if not words:
            raise InputError(f"{self.path}: holds word ids: name their vocabulary with --vocab")
        return (_spelled(document, words, self.path) for document in documents)

    def rows(self, encoder: Encoder | None = None) -> Iterator[Document]:
        """The documents with their other columns. A blank row has no id, and is no document."""
        return (row for row in self.with_columns(vectors=False).documents(encoder) if row.id)

    def contents(self, documents: Iterable[Document] | None = None) -> Iterator[Any]:
        """These `documents` of the corpus, or all, as an estimator takes them: texts or tokens."""
        documents = self.documents() if documents is None else documents
        if self.holds_ids:
            return (document.text.split("\t") if document.text else [] for document in documents)
        return (document.text for document in documents)

    def encode(self, documents: Iterable[Document], encoder: Encoder) -> Encoded:
        """The word ids of `documents`; --tokens overrides how the model splits text."""
        if self.tokens in ("words", "whitespace") and self.tokens != encoder.tokenizer.mode:
            encoder = Encoder(replace(encoder.tokenizer, mode=self.tokens), encoder.words)
        return encoder.encode(self.contents(documents))

    def blocks(
        self,
        encoder: Encoder,
        consequence: str,
        documents: Iterable[Document] | None = None,
        most: int = BLOCK_DOCUMENTS,
        answers_only: bool = False,
    ) -> Iterator[tuple[list[Document], Encoded]]:
        """At `most` so many documents at a time, and their word ids.

        `consequence` says what becomes of those with no known word. With `answers_only`, that
        leaves out non-answers, since the caller reports them. `documents` may be at hand already.
        """
        n_empty = 0
        for block in in_blocks(documents or self.documents(encoder), most):
            encoded = self.encode(block, encoder)
            n_empty += int(((encoded.known == 0) & ~(encoded.no_answer & answers_only)).sum())
            yield block, encoded
        note_empty(n_empty, consequence)


def in_blocks(
    documents: Iterable[Document], most: int = BLOCK_DOCUMENTS
) -> Iterator[list[Document]]:
    """Runs of at `most` so many documents, and of bounded size in characters."""
    return batches(documents, lambda document: len(document.text), BLOCK_CHARACTERS, most)


def _spelled(document: Document, words: Sequence[str], source: str) -> Document:
    ids = document.text.split()
    for text in ids:
        if not (text.isdecimal() and len(text) < 10 and int(text) < len(words)):
            raise InputError(
                f"{source}: document {document.id}: {text[:20]!r} is not a word id from 0 to "
                f"{len(words) - 1}: check --vocab, or pass --tokens words"
            )
    return document._replace(text="\t".join(words[int(text)] for text in ids))
