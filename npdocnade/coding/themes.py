"""The themes of a codebook and of people's codes, and which texts have which."""

import re
import unicodedata
import warnings
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import compress
from typing import Any

import numpy as np

from ..common.errors import InputError
from ..text.tokens import is_missing

Codes = tuple[str, ...] | None  # the themes that a person gave one text; None if it is not coded

MAX_THEMES = 1000
SHOWN_NAMES = 30  # in one message
FEW_EXAMPLES = 10  # with fewer, a theme is poorly learnt and its scores are mostly chance
SEPARATOR = "|"  # between the themes of one text
USUAL_NONE_LABELS = frozenset(["none", "notheme", "nocode", "-"])
# What saving a table adds: a quote that guards against a formula, and .0 after a whole number.
_ADDED_BY_TABLES = re.compile(r"^'(?=[=+\-@])|^(-?\d+)\.0$")


def theme_key(name: str) -> str:
    """Names that differ only in letter case or spaces have the same key."""
    return "".join(unicodedata.normalize("NFKC", name).casefold().split())


def listed(names: Iterable[str]) -> str:
    """The first few `names`, for a message."""
    names = list(names)
    more = f" and {len(names) - SHOWN_NAMES:,} more" if len(names) > SHOWN_NAMES else ""
    return ", ".join(repr(name[:60]) for name in names[:SHOWN_NAMES]) + more


def warn_of(names: Sequence[str], message: str) -> None:
    """Warn if there are any `names`. They take the place of {} in the `message`."""
    if names:
        warnings.warn(message.format(listed(names)), stacklevel=4)


def as_name(value: Any) -> str:
    """A theme's name as text, or "" for a missing value. Tables hold the code 7 as 7.0."""
    if is_missing(value):
        return ""
    return _ADDED_BY_TABLES.sub(r"\1", " ".join(str(value).split()))


def as_codebook(codebook: Any) -> dict[str, str]:
    """Each theme's description, from a dict, from pairs, or from a list of names."""
    entries = codebook.items() if hasattr(codebook, "items") else codebook
    names: dict[str, str] = {}
    described: dict[str, str] = {}
    for entry in () if codebook is None else entries:
        name, *cells = map(as_name, entry if isinstance(entry, tuple | list) else [entry])
        description = " ".join(cells)
        if not name:
            raise InputError(f"an entry of `codebook` has no name: {description[:60]!r}")
        name = names.setdefault(theme_key(name), name)
        described[name] = f"{described.get(name, '')} {description}".strip()
    return described


def as_codes(y: Any, n_texts: int, columns: Sequence[str] = ()) -> list[Codes]:
    """Each text's codes, from a list of themes per text or from a (texts, themes) 0/1 table.

    `columns` name the themes of a table that has no names of its own.
    """
    if y is None:
        return [None] * n_texts
    if isinstance(y, str | Mapping) or not isinstance(y, Iterable):
        raise InputError(f"`y` must hold a list of themes for each text, not {type(y).__name__}")
    codes = [_codes_of(cell) for cell in read_table(y, columns)[1]]
    if len(codes) != n_texts:
        raise InputError(
            f"`y` has {len(codes):,} entries for {n_texts:,} texts: give None for each text that "
            "is not coded"
        )
    return codes


def _codes_of(cell: Any) -> Codes:
    if isinstance(cell, Iterable) and not isinstance(cell, str):
        return tuple(filter(None, map(as_name, cell)))
    return _codes_of(name.split(SEPARATOR)) if (name := as_name(cell)) else None


def read_table(y: Any, columns: Sequence[str]) -> tuple[list[str], Iterable[Any]]:
    """The columns' themes if `y` is a table of zeros and ones, and its rows. NaN is not coded."""
    if isinstance(y, list) and (width := _width_of_marks(y)):
        y = np.array([[None] * width if row is None else row for row in y], object)
    if len(getattr(y, "shape", ())) != 2:
        return [], y
    names: list[str] = []
    table = np.asarray(y.toarray() if hasattr(y, "toarray") else y, object)
    blank = np.vectorize(is_missing, otypes=[bool])(table)
    if set(table[~blank]) <= {0, 1}:
        width = table.shape[1]
        unnamed = columns if len(columns) == width else range(width)
        names = list(map(as_name, getattr(y, "columns", unnamed)))
        marks = np.where(blank, 0, table) == 1
        table = np.where(marks, np.array(names, object), "")
    pairs = zip(table, blank, strict=True)
    return names, (None if is_blank.all() else row for row, is_blank in pairs)


def _width_of_marks(y: list[Any]) -> int:
    """The number of columns if `y` is a table of zeros and ones as nested lists, and else 0."""
    rows = [row for row in y if row is not None]
    if not rows or not all(isinstance(row, list | tuple | np.ndarray) for row in rows):
        return 0
    width = len(rows[0])
    is_table = all(len(row) == width and all(cell in (0, 1) for cell in row) for row in rows)
    return width if is_table and width > 1 else 0


def find_themes(
    codebook: Mapping[str, str], codes: Sequence[Codes], columns: Sequence[str] = ()
) -> dict[str, str]:
    """Each theme's description: the codebook's themes in its order, then the others, sorted.

    The `columns` of a 0/1 table come first, so that predictions line up with that table.
    """
    spellings: dict[str, list[str]] = {theme_key(name): [name] for name in codebook}
    counts = Counter(name for row in codes for name in row or ())
    for name in [*columns, *(name for name, _ in counts.most_common())]:
        if name not in (same := spellings.setdefault(theme_key(name), [])):
            same.append(name)
    if len(spellings) > MAX_THEMES:
        raise InputError(
            f"there are {len(spellings):,} themes, and the limit is {MAX_THEMES:,}: check that "
            "`y` holds the codes, and that several codes of one text are separated"
        )
    merged = [" = ".join(same) for same in spellings.values() if len(same) > 1]
    warn_of(merged, "labels that differ only in case or spaces are one theme: {}")
    for mark in ";,+/":
        parts = {key: set(key.split(mark)) for key in spellings if mark in key}
        joined = [spellings[key][0] for key in parts if parts[key] <= spellings.keys()]
        advice = f"If they are, split them, as with --label-separator {mark!r}"
        warn_of(joined, "these labels look like several themes each: {}. " + advice)
    names = [same[0] for same in spellings.values()]
    warn_of(
        [name for name in names if SEPARATOR in name],
        f"a text's themes are joined by {SEPARATOR} when they are written, so these will look "
        "like several, except in their own columns: {}. Rename them",
    )
    others = [name for name in names if name not in codebook]
    others.sort(key=int if all(map(str.isdecimal, others)) else str)
    warn_of(
        [name for name in others if theme_key(name) in USUAL_NONE_LABELS],
        "{} is counted as a theme. If it means that no theme applies, name it with `none_label`",
    )
    if codebook:
        warn_of(others, "these labels are not in the codebook, and are added as themes: {}")
    first = [spellings[theme_key(name)][0] for name in columns]
    return {name: codebook.get(name, "") for name in [*first, *codebook, *others]}


def marks_of(codes: Sequence[Codes], themes: Sequence[str]) -> np.ndarray:
    """(texts, themes) whether a person gave the text that theme."""
    columns = {theme_key(name): column for column, name in enumerate(themes)}
    given = dict.fromkeys(name for row in codes for name in row or ())
    if unknown := [name for name in given if theme_key(name) not in columns]:
        raise InputError(
            f"the coder has no theme {listed(unknown)}: correct the codes, or learn again with them"
        )
    marks = np.zeros((len(codes), len(themes)), bool)
    for row, names in enumerate(codes):
        if names:
            marks[row, [columns[theme_key(name)] for name in names]] = True
    return marks


def check_examples(marks: np.ndarray, checksums: np.ndarray, themes: Sequence[str]) -> None:
    """Name the themes that have too few different texts, given the coded rows' `marks`."""
    if not themes:
        cause = "no coded row has a theme" if len(marks) else "no rows are coded"
        raise InputError(f"{cause}: give the codes with `y`, or the themes with `codebook`")
    if not len(marks):
        message = "no rows are coded, so the coder has only the codebook, and it cannot be scored"
        return warnings.warn(message, stacklevel=3)
    counts = np.array([len(np.unique(checksums[has_it])) for has_it in marks.T])
    faults = {
        "no example, which are known only by name and description": counts == 0,
        "only one example, or copies of one": counts == 1,
        f"too few examples to trust, under {FEW_EXAMPLES}": (counts > 1) & (counts < FEW_EXAMPLES),
        "no coded row that lacks them, so that nearly every text will get them (code some rows "
        "where no theme applies, with `none_label`)": marks.all(axis=0),
    }
    for fault, has_it in faults.items():
        warn_of(list(compress(themes, has_it)), f"themes with {fault}: {{}}")


def without_label(codes: Sequence[Codes], none_label: str | None) -> list[Codes]:
    """`codes` with `none_label` taken out, which leaves its rows coded with no theme."""
    key = none_label and theme_key(none_label)
    return [row and tuple(name for name in row if theme_key(name) != key) for row in codes]
