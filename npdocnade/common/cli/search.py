"""The `search` command of both programs."""

from collections.abc import Callable
from typing import Any

import click

from ...io.reading.documents import Document
from ...text.encoder import Encoded, note_empty
from ..errors import InputError
from ..model import TextModel
from ..search.scan import Scan
from ..search.vectors import sentence_encoder
from ..spool import Spool
from ..training.parallel import Execution
from . import CorpusReader, command, option, options, print_rows
from .reader import in_blocks

NO_KNOWN_WORD = "the query has no word that the model knows"
NO_WORD_FOUND = "no document holds a word of the query"
WHY_NO_HITS = {
    "vector": NO_KNOWN_WORD,
    "words": NO_WORD_FOUND,
    "hybrid": f"{NO_WORD_FOUND}, and {NO_KNOWN_WORD}",
}

Searching = tuple[TextModel, Execution, str]  # the last is the method of ranking


def search_command(
    example: str, prepare: Callable[..., Searching], *own: options.Decorator
) -> click.Command:
    """`prepare` takes `by_id`, `model_path` and the `own` options. Its docstring is the help."""

    @command(example, prepare.__doc__)
    @options.corpus()
    @click.argument("query", required=False)
    @options.together(options.model(), *own)
    @options.count("--top", "top", 10, "Number of documents to show.")
    @option(
        "--id ID",
        "Find the documents whose vectors are nearest to this one's. It replaces QUERY.",
        "query_id",
    )
    @option(
        "--vectors FILE",
        "Read the vectors that `vectorize` wrote for CORPUS instead of computing them.",
        "saved",
    )
    @options.as_json
    def search(
        corpus: CorpusReader,
        query: str | None,
        top: int,
        query_id: str | None,
        saved: str | None,
        as_json: bool,
        **given: Any,
    ) -> None:
        model, execution, method = prepare(query_id is not None, **given)
        if (query is None) == (query_id is None):
            raise InputError("give either a QUERY or --id")
        if query is not None and method == "vector" and not _has_vector(model, query):
            raise _no_hits(method)  # before a long corpus is read

        def encode(texts: list[str]) -> Encoded:
            return corpus.encode((Document("", text) for text in texts), model.encoder)

        with Spool[str]() as ids, Spool[str]() as texts:
            for block in in_blocks(corpus.documents(model.encoder)):
                ids.extend([document.id for document in block])
                texts.extend([document.text for document in block])
            scan = Scan(model, texts, encode, execution, saved)
            if query is not None:
                hits = scan.search(query, top, method)
                if not hits and (method == "words" or not _has_vector(model, query)):
                    raise _no_hits(method)
            elif query_id in ids:
                row = ids.index(query_id)
                if not (sentence_encoder(model) or len(encode([texts[row]]).documents.words)):
                    raise InputError(
                        f"document {query_id} has no known word, so nothing is near it"
                    )
                hits = scan.similar(row, top)
            else:
                advice = "check --id and --id-column"
                raise InputError(f"{corpus.path}: no document has the id {query_id!r}: {advice}")
            scan.check_saved([hit["index"] for hit in hits])
            if method == "vector":
                note_empty(scan.n_without_vector, "left out")
            _print_hits(hits, ids, texts, as_json)

    return search


def _has_vector(model: TextModel, query: str) -> bool:
    return bool(sentence_encoder(model) or len(model.encoder.encode([query]).documents.words))


def _no_hits(method: str) -> InputError:
    return InputError(f"{WHY_NO_HITS[method]}; to search with a document's id, use --id")


def _print_hits(hits: list[dict[str, Any]], ids: Spool, texts: Spool, as_json: bool) -> None:
    """JSON has each whole text and its best passage. The table shows the passage, if any."""
    rows = []
    for hit in hits:
        at = hit.pop("index")
        row = {"score": hit["score"], "id": ids[at], "text": texts[at]}
        rows.append(row | (hit if as_json else {"text": hit.get("passage", row["text"])}))
    print_rows(rows, as_json)
