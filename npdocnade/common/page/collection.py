"""The documents that a page lets its reader browse, and how they are packed into it."""

import base64
import gzip
import json
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from ...io.reading.documents import Document
from ...io.values.column import as_text
from ...text.cleaning import without_markup
from .similar import similar_documents

GREY = "#8b919a"
WEB_PAGE = re.compile(r"\s*(<\?xml[^>]*>\s*)?<(!doctype html|html)\b", re.IGNORECASE)
ENTITY = re.compile(r"&(?:amp;)*+#?\w{1,31};|&(?:amp;)++")
WORD = re.compile(r"[^\W_]+")
COMPRESSION_LEVEL = 5  # higher levels take far longer, and save little


@dataclass
class Group:
    """A topic, a label, or one value or period of a column."""

    value: str  # how the page's address names it
    name: str
    size: int = 0  # in the whole corpus
    colour: str = GREY
    number: str = ""  # shown before the name
    words: Sequence[str] = ()
    about: str = ""  # a sentence that describes it
    share: float | None = None  # of those who answered
    interval: tuple[float, float] | None = None  # of the share
    is_rest: bool = False  # it holds what is in no topic, theme or label
    quote: str = ""
    repeated: str = ""  # a sentence on one text that makes up much of it


class Facet(NamedTuple):
    """One way to divide the corpus. The address `#key=value` opens one of its groups."""

    key: str
    title: str
    groups: Sequence[Group]
    members: Sequence[Sequence[int]]  # for each document, its positions in `groups`
    is_listed: bool = False  # a document's groups are shown with it, as if they were a column


@dataclass
class Collection:
    """A whole corpus. A "row" is a document's position in it."""

    documents: Sequence[Document]
    main: Facet | None  # results are split by it, and it colours the map
    facets: list[Facet]  # the other facets
    has_vector: np.ndarray  # (documents,) bool
    vectors: Callable[[np.ndarray], np.ndarray]  # from rows that have a vector to their vectors
    language: str | None = None
    vector_sample: int | None = None  # the number of vectors, if they were made for a sample
    # What else the scripts need: constants, arrays by row, and functions from rows to a list.
    details: dict[str, Any] = field(default_factory=dict)

    def content(self, rows: np.ndarray, places: Mapping[int, Sequence[float]]) -> dict[str, Any]:
        """What scripts/corpus.js reads: the documents of `rows`, and their `places` on the map."""
        kept = rows.tolist()
        documents = [self.documents[row] for row in kept]
        facets = [self.main, *self.facets] if self.main else self.facets
        return {
            "total": len(self.documents),
            "language": self.language,
            "ids": [document.id for document in documents],
            "texts": [shown_text(document.text) for document in documents],
            "columns": other_columns(documents),
            "labelColumn": label_column(documents) or "label",
            "hasMain": self.main is not None,
            "facets": [
                {
                    "key": facet.key,
                    "title": facet.title,
                    "isListed": facet.is_listed,
                    "groups": list(map(vars, facet.groups)),
                    "members": [facet.members[row] for row in kept],
                }
                for facet in facets
            ],
            "vectorSample": self.vector_sample,
            "similar": self._similar(rows),
            "map": [[i, *places[row]] for i, row in enumerate(kept) if row in places],
            **{name: _for_rows(detail, rows) for name, detail in self.details.items()},
        }

    def _similar(self, rows: np.ndarray) -> list[list[int] | None]:
        """For each of `rows`: position, cosine in percent, position, ...; None with no vector.

        Only the first copy of a repeated text is compared, or copies would fill each other's lists.
        """
        first: dict[str, int] = {}
        original = {
            i: first.setdefault(self.documents[rows[i]].text, i)
            for i in np.flatnonzero(self.has_vector[rows]).tolist()
        }
        if not first:
            return [None] * len(rows)
        distinct = np.array(list(first.values()))
        nearest, cosines = similar_documents(self.vectors(rows[distinct]))
        pairs = np.stack([distinct[nearest], np.rint(100 * cosines).astype(int)], axis=2)
        lists = dict(zip(first.values(), pairs.reshape(len(distinct), -1).tolist(), strict=True))
        return [lists[original[i]] if i in original else None for i in range(len(rows))]


def _for_rows(detail: Any, rows: np.ndarray) -> Any:
    if isinstance(detail, np.ndarray):
        return detail[rows].tolist()
    return detail(rows) if callable(detail) else detail


def numbered_documents(texts: Sequence[Any]) -> list[Document]:
    """Strings, token lists or missing values, as documents whose ids are their positions."""
    spelled = (
        " ".join(map(str, text)) if isinstance(text, list | tuple | np.ndarray) else text
        for text in texts
    )
    return [
        Document(str(i), text if isinstance(text, str) else "") for i, text in enumerate(spelled)
    ]


def shown_text(text: str) -> str:
    """A whole web page is shown without its markup. In other texts, only `&#34;` becomes `"`."""
    if WEB_PAGE.match(text):
        return without_markup(text).strip()
    return ENTITY.sub(lambda entity: without_markup(entity[0]), text) if "&" in text else text


def label_facet(documents: Sequence[Document]) -> Facet | None:
    """The labels, commonest first. A document counts under each of its labels."""
    labels = [document.labels for document in documents]
    counts = Counter(label for own in labels for label in set(own))
    if not counts:
        return None
    names = sorted(counts, key=lambda label: (-counts[label], label))
    groups = [Group(name, name, counts[name], colour(i)) for i, name in enumerate(names)]
    position = {name: i for i, name in enumerate(names)}
    members = {
        own: [position[x] for x in dict.fromkeys(own)] or [len(names)] for own in set(labels)
    }
    if n_unlabelled := sum(not own for own in labels):
        groups.append(Group("", "No label", n_unlabelled, is_rest=True))
    for group in groups:
        group.share = group.size / len(labels)
    return Facet("label", "Label", groups, [members[own] for own in labels])


def label_column(documents: Sequence[Document]) -> str | None:
    """The name of the column that holds the labels and their separators, if there is one."""

    def holds_labels(name: str, document: Document) -> bool:
        # A label is spelled as in its first row, which may write é in Unicode's other way.
        texts = as_text((document.columns or {}).get(name)), *document.labels
        cell, *labels = (unicodedata.normalize("NFC", text) for text in texts)
        is_whole = all(label in cell for label in labels)
        return is_whole and set(WORD.findall(cell)) == set(WORD.findall(" ".join(labels)))

    names = (documents[0].columns or {}) if any(d.labels for d in documents) else {}
    return next(
        (str(name) for name in names if all(holds_labels(name, d) for d in documents)), None
    )


def other_columns(documents: Sequence[Document]) -> list[tuple[str, list[str]]]:
    """Each column's name and cells as text, except for those that hold the id or the text."""
    rows = [document.columns or {} for document in documents]
    ids, texts = [d.id for d in documents], [d.text for d in documents]
    columns = []
    for name in dict.fromkeys(name for row in rows for name in row):
        cells = [as_text(row.get(name)) for row in rows]
        # The text may be several columns, joined.
        if cells != ids and not all(map(str.__contains__, texts, cells)):
            columns.append((str(name), [shown_text(cell) for cell in cells]))
    labels = [", ".join(document.labels) for document in documents]
    if any(labels) and not {"label", label_column(documents)} & {name for name, _ in columns}:
        columns.append(("label", labels))
    return columns


def colour(position: int) -> str:
    """Hues a golden angle apart, in three lightnesses that show on white and on black."""
    lightness = (0.62, 0.74, 0.53)[position % 3]
    return f"oklch({lightness} 0.14 {(250 + 137.5 * position) % 360:.0f})"


def pack(content: Mapping[str, Any]) -> str:
    """JSON, gzip, base64. The result has no character that means anything in HTML."""
    text = json.dumps(content, ensure_ascii=False, separators=(",", ":"), allow_nan=False)
    raw = text.encode(errors="replace")  # UTF-8 has no lone surrogates
    return base64.b64encode(gzip.compress(raw, COMPRESSION_LEVEL, mtime=0)).decode()
