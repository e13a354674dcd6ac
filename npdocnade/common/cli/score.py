"""The `score` command of both programs."""

from collections import Counter
from collections.abc import Callable, Iterator
from typing import Any

import click

from ...text.encoder import NO_KNOWN_WORD, Encoder
from ...text.ragged import Ragged
from ..errors import InputError
from . import CorpusReader, command, option, options, print_json, print_rows
from .printing import print_fields

Read = Callable[[Encoder], Iterator[Ragged]]  # the corpus's word ids, a block at a time
Scores = tuple[float, dict[str, list[Any]]]  # the corpus's perplexity, and fields by document


def score_command(
    example: str, measure: Callable[..., Scores], *own: options.Decorator
) -> click.Command:
    """`measure` takes a `Read`, `model_path` and the `own` options. Its docstring is the help."""

    @command(example, measure.__doc__)
    @options.corpus()
    @options.model()
    @option(
        "--documents",
        "Also show each document's perplexity. A high value marks an outlier.",
        "by_document",
    )
    @options.together(*own, options.as_json)
    def score(corpus: CorpusReader, by_document: bool, as_json: bool, **given: Any) -> None:
        counts, rows = Counter[str](), []

        def read(encoder: Encoder) -> Iterator[Ragged]:
            for documents, encoded in corpus.blocks(encoder, "left out of the perplexity"):
                known = encoded.known.tolist()
                counts.update(documents=len(known), empty_documents=known.count(0))
                counts.update(known_words=sum(known), unknown_words=int(encoded.unknown.sum()))
                if by_document or given.get("by_word"):
                    for document, n in zip(documents, known, strict=True):
                        row = {"id": document.id, "perplexity": None, "known_words": n}
                        rows.append(row | {"text": document.text})
                yield encoded.documents
            if not counts["known_words"]:
                raise InputError(f"{corpus.path}: {NO_KNOWN_WORD}")

        perplexity, fields = measure(read, **given)
        for at, row in enumerate(rows):
            row |= {name: values[at] for name, values in fields.items()}
        _print_scores({"perplexity": perplexity, **counts}, rows, as_json)

    return score


def _print_scores(totals: dict[str, Any], rows: list[dict[str, Any]], as_json: bool) -> None:
    """Print the totals, then any rows: in order as JSON, else highest first."""
    if as_json:
        return print_json(totals | ({"per_document": rows} if rows else {}))
    print_fields(totals)
    rows = sorted((row for row in rows if row["known_words"]), key=lambda row: -row["perplexity"])
    if rows and "words" in rows[0]:
        rows = [
            {"id": r["id"], "perplexity": r["perplexity"], **x} for r in rows for x in r["words"]
        ]
    if rows:
        click.echo()
        print_rows(rows)
