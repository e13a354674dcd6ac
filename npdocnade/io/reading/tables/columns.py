"""Which columns hold the text, the labels and the id: by option, else by name, else by content."""

import logging
import re
from collections.abc import Sequence
from typing import Any

from ....common.errors import InputError
from ..documents import ReadOptions

log = logging.getLogger(__name__)

TEXT_NAMES = (
    *("text", "texts", "body", "content", "contents", "document", "documents", "doc", "review"),
    *("comment", "comments", "message", "abstract", "article", "sentence", "tweet", "post"),
    *("description", "feedback", "response", "tokens"),
)
LABEL_NAMES = (
    *("label", "labels", "class", "category", "categories", "genre", "topic", "topics"),
    *("target", "sentiment", "newsgroup", "tag", "tags"),
)
ID_NAMES = ("id", "docid", "doc id", "document id", "identifier", "uid", "uuid")
OTHER_NAMES = ("title", "headline", "subject", "summary", "author", "date", "rating", "url")
KNOWN_NAMES = {*TEXT_NAMES, *LABEL_NAMES, *ID_NAMES, *OTHER_NAMES}

NUMBER = re.compile(r"[-+]?\d[\d.,:/-]*( \d\d?:[\d.:+-]+)?")  # dates and times too
IDENTIFIER = re.compile(r"(?=\S*\d)[!-~]{1,200}|\S+\.(txt|html?|pdf|docx?)")  # 007, doc-12, a.txt
PANDAS_INDEX = re.compile(r"|Unnamed: \d+(\.\d+)?|__index_level_\d+__")
MAX_NAME_LENGTH = 60  # of a column, a label or an id
MAX_CATEGORIES = 20  # as many as a multiple-choice question may have
WORD = re.compile(r"[\u0e00-\u0eff\u3040-\u9fff]|[^\W\d_]+")  # some scripts have no spaces


def normal_name(name: str) -> str:
    """`reviewText`, `Review Text` and `review_text` are all "review text"."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z][a-zD])", " ", name[:MAX_NAME_LENGTH])
    return " ".join(re.findall(r"[^\W_]+", spaced.casefold()))


def is_known_name(cell: str) -> bool:
    """Whether `cell` is what people call a column, such as `Text` or `review_id`."""
    words = normal_name(cell).split()
    if len(words) == 2 and " " in cell.strip():  # "great article" is no name
        return words[1] in ("text", "id")
    return 0 < len(words) <= 2 and words[-1] in KNOWN_NAMES and cell.strip()[-1] not in ".!?"


def find_named(names: Sequence[str], wanted: Sequence[str]) -> int | None:
    """The position of the name that comes first in `wanted`."""
    plain = [normal_name(name) for name in names]
    return next((plain.index(name) for name in wanted if name in plain), None)


def choose_columns(
    names: list[str], sample: list[list[str]], has_header: bool, options: ReadOptions, source: str
) -> tuple[list[int], int | None, int | None]:
    """The positions of the texts, the label and the id, in a table with a `sample` of rows."""
    values = [[row[at] if at < len(row) else "" for row in sample] for at in range(len(names))]
    unused = {at: normal_name(x) for at, x in enumerate(names) if not PANDAS_INDEX.fullmatch(x)}

    def take(at: Any) -> Any:
        unused.pop(at, None)
        return at

    def given(column: str | None, flag: str) -> int | None:
        if column is None or (column.casefold() == "none" and column not in names):
            return None
        return look_up(column, names, flag, source)

    def named(wanted: Sequence[str]) -> int | None:
        return next((at for name in wanted for at in unused if unused[at] == name), None)

    def show(*positions: int) -> str:
        shown = [names[at] for at in positions]
        return "column " + (list_names(shown) if has_header else ", ".join(shown))

    texts = [take(look_up(name, names, "--text-column", source)) for name in options.text_columns]
    label = take(given(options.label_column, "--label-column"))
    id_ = take(given(options.id_column, "--id-column"))
    if options.label_column is None:
        label = take(named(LABEL_NAMES))
    if options.id_column is None:
        id_ = take(named(ID_NAMES))
    if not (texts or unused):
        raise InputError(
            f"{source}: no column of text among {list_names(names)}: name one with --text-column"
        )
    texts = texts or [take(_text_column(unused, values))]
    if options.id_column is None and id_ is None:
        id_ = take(_id_column(unused, values, texts[0]))
    if options.label_column is None and label is None:
        label = take(_label_column(unused, values, has_header))

    parts = [
        f"text from {show(*texts)}",
        "no labels" if label is None else f"labels from {show(label)}",
        "ids are row numbers" if id_ is None else f"ids from {show(id_)}",
        *([f"not read as text: {show(*unused)}"] if unused else []),
        *([] if has_header else ["no header"]),
    ]
    log.info(
        f"{source}: {'; '.join(parts)} (to change: --text-column, --label-column, --id-column)"
    )
    if not options.text_columns:
        # A column with a name is listed above as not read, and so needs no warning.
        others = [at for at in range(len(names)) if at not in (*texts, label, id_)]
        unnamed = {at: values[at] for at in others if not (has_header and at in unused)}
        _warn_of_text_column(values[texts[0]], unnamed, source)
    return texts, label, id_


def _warn_of_text_column(chosen: list[str], others: dict[int, list[str]], source: str) -> None:
    text = [cell for cell in chosen if cell.strip() and not NUMBER.fullmatch(cell)]
    if not any(letter.isalpha() or letter == " " for cell in text for letter in cell):
        log.warning(f"{source}: the column taken as the text has no words: see --text-column")
    elif _are_few(_short_values(text)):
        log.warning(
            f"{source}: the column taken as the text holds only a few short values, such as "
            f"{text[0]!r}: see --text-column"
        )
    for at, cells in others.items():
        if sum(" " in cell.strip() for cell in cells) > len(cells) / 2:
            log.warning(
                f"{source}: column {at + 1} also holds text, and is left out: repeat --text-column "
                "to join columns, or pass --format lines if each line is one text"
            )


def list_names(names: Sequence[str]) -> str:
    """Column names for a one-line message."""
    shown = ", ".join(repr(name[:MAX_NAME_LENGTH]) for name in names[:12])
    return shown + (", ..." if len(names) > 12 else "")


def look_up(column: str, names: list[str], flag: str, source: str) -> int:
    """The position of the column with this name, in any case, or with this number from 1."""
    if column in names:
        return names.index(column)
    folded = [name.casefold() for name in names]
    if column.casefold() in folded:
        return folded.index(column.casefold())
    if column.isdecimal() and 1 <= int(column) <= len(names):
        return int(column) - 1
    raise InputError(f"{source}: no column {column!r}: give {flag} one of {list_names(names)}")


def _text_column(unused: dict[int, str], values: list[list[str]]) -> int:
    """The column called "text", else the longest of those with a name for text, else of all.

    Whatever its name, a column of answers such as Yes and No loses to a column of prose.
    """
    answers = {at for at, name in unused.items() if _are_answers(_short_values(values[at]), name)}
    if any(_holds_prose(values[column]) for column in unused.keys() - answers):
        unused = {column: name for column, name in unused.items() if column not in answers}

    def rank(column: int) -> tuple[bool, bool, bool, bool, int, int]:
        name = unused[column]
        cells = [cell[:1000] for cell in values[column] if not NUMBER.fullmatch(cell)]
        # Different cells count once, or a long label would outweigh very short texts.
        size = sum(len(cell) for cell in set(cells) if "://" not in cell or " " in cell)
        # A column called "document" may hold numbers or file names.
        codes = all(IDENTIFIER.fullmatch(cell) for cell in values[column])
        named = name.rpartition(" ")[2] in TEXT_NAMES and not codes
        spaced = any(" " in cell.strip() or not cell.isascii() for cell in cells)
        return name == "text", named and size > 0, spaced, named, size, column

    return max(unused, key=rank)


def _short_values(cells: list[str]) -> list[str]:
    """The cells that are filled, or none if any of them is too long to be a label."""
    filled = [cell.strip() for cell in cells if cell.strip()]
    return filled if all(len(cell) <= MAX_NAME_LENGTH for cell in filled) else []


def _are_answers(short: list[str], name: str) -> bool:
    """Whether a column's `short` values are a few that repeat, or nothing but single words."""
    is_one_word = name != "text" and all(cell.isascii() and " " not in cell for cell in short)
    return bool(short) and (is_one_word or _are_few(short))


def _are_few(short: list[str]) -> bool:
    return 0 < len(set(short)) <= min(MAX_CATEGORIES, len(short) / 2)


def _holds_prose(cells: list[str]) -> bool:
    phrases = [cell[:1000] for cell in cells if " " in cell or not cell.isascii()]
    return sum(len(WORD.findall(phrase)) for phrase in phrases) >= 3 * len(phrases) > 0


def _id_column(unused: dict[int, str], values: list[list[str]], text: int) -> int | None:
    """A column with no repeats that is named `..._id`, or comes first and holds identifiers."""
    for column, name in unused.items():
        cells = [cell.strip() for cell in values[column]]
        if all(cells) and len(set(cells)) == len(cells):
            leads = column == min(unused) and column < text and name not in OTHER_NAMES
            codes = all(map(IDENTIFIER.fullmatch, cells))
            # Two rows that start with 0 and 1 more likely show two classes.
            if name.endswith(" id") or (leads and codes and set(cells) != {"0", "1"}):
                return column
    return None


def _label_column(unused: dict[int, str], values: list[list[str]], has_header: bool) -> int | None:
    """A column named `..._label`, else the first of a few short values that repeat."""
    for column, name in unused.items():
        if name.rpartition(" ")[2] in LABEL_NAMES:
            return column
    for column, name in unused.items():
        if not (cells := _short_values(values[column])) or name.endswith((" id", "date")):
            continue
        # In a tiny table nothing repeats, but without a header `word,text` is a label and a text.
        is_one_word = not has_header and not any(" " in cell for cell in cells)
        if is_one_word or 1 < len(set(cells)) <= len(cells) / 2:
            return column
    return None
