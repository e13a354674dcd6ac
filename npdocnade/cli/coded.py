"""What the commands that use a coder share: people's codes in a corpus, and its coded blocks."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import pairwise

import click
import numpy as np

from ..coding.examples import checksums, places, row_checksums
from ..coding.model import BLOCK_TEXTS, Coded, CoderModel
from ..coding.tables import CodeColumns, was_picked
from ..coding.themes import Codes, listed, theme_key, without_label
from ..common.cli import CorpusReader, log, option, options
from ..common.cli.reader import in_blocks
from ..common.errors import InputError
from ..io.reading.documents import Document

label_columns_option = option(
    "--label-columns A,B",
    "Columns of codes: one per theme with 0 or 1 in it, or code1, code2 and so on with names.",
    kind=options.CommaList(click.STRING),
)


def wanted_columns(corpus: CorpusReader) -> Sequence[str]:
    """The columns that the options name as holding codes. A column is never guessed."""
    column = corpus.reading.label_column
    named = () if column is None or column.casefold() == "none" else (column,)
    if named and corpus.label_columns:
        raise InputError("give --label-column or --label-columns, and not both")
    return corpus.label_columns or named


def without_guessed_labels(corpus: CorpusReader) -> CorpusReader:
    """The same reader, but it takes no column for the labels unless one is named."""
    return corpus.with_options(label_column=corpus.reading.label_column or "none")


def given_codes(
    corpus: CorpusReader,
    documents: Sequence[Document],
    wanted: Sequence[str],
    themes: Collection[str] | None = None,
) -> list[Codes]:
    """The codes in the `wanted` columns of `documents`, for a coder with these `themes` if any."""
    if not wanted:
        return [None] * len(documents)
    columns = CodeColumns(documents[0], wanted, corpus.reading.label_separator, corpus.path)
    return columns.codes(documents, themes)


def coded_blocks(
    model: CoderModel, corpus: CorpusReader, documents: Iterable[Document]
) -> Iterator[tuple[list[Document], Coded]]:
    """Blocks of `documents`, which carry their columns, and their themes. People's codes stand."""
    wanted = wanted_columns(corpus)
    learnt_separator = dict(pairwise(model.learnt_with)).get("--label-separator")
    corpus = corpus.with_options(label_separator=corpus.reading.label_separator or learnt_separator)
    themes = _keys(model.themes)
    n_unused, seen, standing = 0, set[int](), set[int]()
    for block in in_blocks(documents, BLOCK_TEXTS):
        texts, ids = [document.text for document in block], [document.id for document in block]
        keys, picked = checksums(texts), np.array(list(map(was_picked, block)))
        is_learnt = places(keys, model.examples.texts) >= 0
        if wanted:
            given = given_codes(corpus, block, wanted, model.themes)
        else:
            # Sorting a table changes its row numbers, but the codes move with their texts.
            found = _in_learnt_columns(model, corpus, block)
            given = [
                own if is_known and _keys(own) <= themes else None
                for own, is_known in zip(found, is_learnt, strict=True)
            ]
            n_unused += given.count(None) - found.count(None)
            # Rows that are known only by their text may be no random sample of this corpus.
            picked |= places(row_checksums(ids, texts), model.examples.rows) < 0
        coded = model.code(texts, given, ids, picked)
        seen.update(keys[is_learnt].tolist())
        standing.update(keys[coded.by_person].tolist())
        yield block, coded
    if n_unused:
        flag = "--label-columns" if len(model.label_columns) > 1 else "--label-column"
        log.warning(
            f"{n_unused:,} row(s) have codes in {listed(model.label_columns)} that the coder did "
            f"not learn from, and it coded them itself. To let those codes stand, give {flag}"
        )
    elif 2 * len(seen - standing) > len(set(model.examples.texts.tolist())):
        log.warning(
            f"{len(seen - standing):,} text(s) that people coded have other ids or row numbers "
            "here, so the coder coded them itself. Keep the rows' order, or give them ids"
        )


def all_coded(model: CoderModel, corpus: CorpusReader, documents: Iterable[Document]) -> Coded:
    """The themes from `coded_blocks`, for all the `documents` at once."""
    blocks = (coded for _, coded in coded_blocks(model, corpus, documents))
    return Coded(*map(np.concatenate, zip(*blocks, strict=True)))


def _in_learnt_columns(
    model: CoderModel, corpus: CorpusReader, block: list[Document]
) -> list[Codes]:
    """The codes in the columns that the coder learnt from, if this table has them too."""
    try:
        codes = given_codes(corpus, block, model.label_columns, model.themes)
    except InputError:  # nobody asked for these columns, so they need not be there or be valid
        return [None] * len(block)
    return without_label(codes, model.none_label)


def _keys(themes: Iterable[str] | None) -> set[str]:
    return set(map(theme_key, themes or ()))
