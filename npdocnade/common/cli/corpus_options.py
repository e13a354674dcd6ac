"""The options that say how to read a corpus, for every command that takes one."""

from dataclasses import fields
from functools import update_wrapper
from typing import Any

import click

from ...io.reading.documents import FORMATS, ReadOptions
from .options import option, read_word_list, under
from .paths import CorpusPath
from .reader import CorpusReader

HEADING = "Reading the corpus"
COLUMNS = ("label_columns", "weight_column")  # only some commands have these options
CONVENTIONS = ("date_order", "decimal")  # where a command has these options, --where follows them
NO_FLAG = ("keep_columns", "keep_vectors", *CONVENTIONS)
FLAGS = [
    option(
        "--format",
        "Format of the corpus, if it is not recognized. 'lines' is one document per line.",
        kind=click.Choice(FORMATS, case_sensitive=False),
    ),
    option("--encoding NAME", "Text encoding, if it is not UTF-8 or UTF-16."),
    option("--delimiter CHAR", "Column separator: one character, or tab."),
    option(
        "--quotes/--no-quotes",
        "Treat quotes as enclosing cells, or as ordinary characters.",
        default=None,
    ),
    option("--quote-char CHAR", "Quote character.", default='"'),
    option("--header/--no-header", "Whether the table has a header row.", default=None),
    option("--sheet NAME", "The Excel sheet to read, if not the first."),
    option(
        "--text-column COLUMN",
        "Text column, by name or by number from 1. Repeat the option to join columns.",
        "text_columns",
        multiple=True,
    ),
    option("--label-column COLUMN", "Label column, or none."),
    option("--id-column COLUMN", "Id column, or none."),
    option("--label-separator TEXT", "Separator between several labels in one cell."),
    option(
        "--where COLUMN=VALUE",
        "Read only the rows that match. Also !=, <, >, <= and >=, in quotes. It can be repeated.",
        multiple=True,
    ),
    option("--keep-blank", "Keep blank lines as empty documents."),
    option("--tagged/--no-tagged", "Whether to strip the tags from word/TAG text.", default=None),
    option(
        "--tokens",
        "Whether the text is prose, tokens separated by spaces, or word ids.",
        kind=["words", "whitespace", "ids"],
    ),
    option(
        "--vocab FILE",
        "Vocabulary file with one word per line, for a new model or to decode word ids.",
    ),
]


def reading_corpora(command: Any) -> Any:
    """If `command` takes any corpus, add the options above and give it each as a `CorpusReader`."""
    params = command.__click_params__
    corpora = [param.name for param in params if isinstance(param.type, CorpusPath)]

    @under(HEADING, *FLAGS)
    def with_readers(tokens: str | None, vocab: str | None, **rest: Any) -> Any:
        given = {f.name: rest.pop(f.name) for f in fields(ReadOptions) if f.name not in NO_FLAG}
        given |= {name: rest.get(name) for name in CONVENTIONS}
        if given["delimiter"] in ("tab", r"\t"):  # a tab is hard to type in a shell
            given["delimiter"] = "\t"
        words = read_word_list(vocab) if vocab else None
        reading, columns = ReadOptions(**given), {name: rest.pop(name, None) for name in COLUMNS}
        for name in corpora:
            if rest[name] is not None:
                rest[name] = CorpusReader(rest[name], reading, tokens, words, **columns)
        return command(**rest)

    with_readers.__click_params__ += params  # click lists them from last to first
    return update_wrapper(with_readers, command, updated=()) if corpora else command
