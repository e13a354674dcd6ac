"""Find the lines and sentences that stand around documents' own words: footers and signatures.

A document's core is its rarest sentence. A passage is boilerplate if many documents have it on the
same side of their core, whatever the core is about. An answer that many people give fails this,
since it also stands alone, or anywhere, or with one theme.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from .likeness import Likeness
from .nonanswers import says_nothing
from .passages import MIN_SENTENCE_WORDS, Passages
from .sentences import is_field, is_heading, is_name, key_of, length, ordinary_words, sentences_of

MIN_DOCUMENTS = 4
MIN_SHARE = 0.003  # of the documents, for a passage that is long or has lines of its own
MIN_INLINE_SHARE = 0.05  # for a short one that shares a line with the document's own words
MIN_MARKED_SHARE = 0.005  # the same, if it is a closing, is in brackets or names a product
MIN_SENTENCE_SHARE = 0.02  # for a short sentence with a line of its own
MIN_OPENING_SHARE = 0.3  # for a short sentence at the start, where the subject usually stands
MIN_SETTING_SHARE = 0.15  # for a line such as "Priority: High"
MIN_AGREEMENT = 0.75  # of its documents must have it in the same place
MIN_INLINE_WORDS = 8  # "Would not recommend to anyone." ends many a review
LONG_WORDS = 15  # people do not write this many words alike by chance
MAX_FAMILY = 6  # more different sentences in one place are a template's content,
MIN_FAMILY_SHARE = 0.3  # if together they are in this share of the documents
_FIRST_PERSON = re.compile(r"\b(?:I|[Ii]ch|[Jj]e)\b")


class _Place(NamedTuple):
    """Where one document has a passage."""

    row: int
    side: str  # of the core: "before", "after", or "core"
    has_own_line: bool
    is_apart: bool  # in another paragraph than the core
    is_long: bool  # with the repeated passages next to it
    is_closing: bool  # a name follows it, or it ends with a comma


class _Piece(NamedTuple):
    text: str
    key: str
    line: int
    paragraph: int


@dataclass
class _Passage:
    text: str
    places: list[_Place] = field(default_factory=list)

    def usually(self, test: Callable[[_Place], bool]) -> bool:
        return sum(map(test, self.places)) >= MIN_AGREEMENT * len(self.places)


def find_passages(texts: Sequence[str], split: Callable[[str], list[str]]) -> Passages:
    """The boilerplate of `texts`. `split` gives a text's words."""
    documents = [list(_pieces(text)) for text in texts]
    counts = Counter(key for pieces in documents for key in {piece.key for piece in pieces})
    fewest = max(MIN_DOCUMENTS, MIN_SHARE * len(texts))
    repeated = {key: count for key, count in counts.items() if count >= fewest}
    passages: dict[str, _Passage] = {}
    for row, pieces in enumerate(documents):
        if any(piece.key in repeated for piece in pieces):
            for piece, place in _places(row, pieces, counts, repeated):
                passages.setdefault(piece.key, _Passage(piece.text)).places.append(place)
    templated = _templated(passages, len(texts))
    passages = {key: x for key, x in passages.items() if _has_its_place(x, len(texts))}
    if not passages:
        return Passages()

    likeness = Likeness([_content(pieces, passages) for pieces in documents], split)
    ordinary = ordinary_words(texts)
    certain = {key for key, passage in passages.items() if _is_set_apart(passage)}
    chosen = certain | {
        key
        for key in passages.keys() - certain - templated
        if not _is_title(passages[key], ordinary)
        and not likeness.share_a_theme([place.row for place in passages[key].places])
    }
    lines = {key for key in chosen if _needs_own_line(passages[key])}
    return Passages(frozenset(lines), frozenset(chosen - lines))


def _pieces(text: str) -> Iterator[_Piece]:
    paragraph = 0
    for number, line in enumerate(text.split("\n")):
        paragraph += not any(map(str.isalnum, line))
        for piece in sentences_of(line):
            if key := key_of(piece):
                yield _Piece(piece.strip(), key, number, paragraph)


def _content(pieces: list[_Piece], passages: Collection[str]) -> str:
    """What a document is about: not its names and settings, which go with their own footers."""
    own = " ".join(x.text for x in pieces if not (x.key in passages or is_name(x.text)))
    return "" if says_nothing(own) else own


def _places(
    row: int, pieces: list[_Piece], counts: Counter[str], repeated: Collection[str]
) -> Iterator[tuple[_Piece, _Place]]:
    """Each repeated passage of a document, once, with its place."""
    is_label = [is_name(piece.text) or piece.text.endswith(",") for piece in pieces]
    core = min(range(len(pieces)), key=lambda i: (is_label[i], counts[pieces[i].key]))
    rarest = counts[pieces[core].key]
    is_around = [
        i != core and piece.key in repeated and (is_label[i] or counts[piece.key] > rarest)
        for i, piece in enumerate(pieces)
    ]
    own_lines = {
        p.line for i, p in enumerate(pieces) if i == core or not (is_around[i] or is_label[i])
    }
    lengths: Counter[tuple[int, bool]] = Counter()
    for i, piece in enumerate(pieces):
        lengths[piece.paragraph, i < core] += length(piece.text) * is_around[i]
    for i in {piece.key: i for i, piece in enumerate(pieces) if piece.key in repeated}.values():
        piece = pieces[i]
        is_signed = i + 1 < len(pieces) and is_name(pieces[i + 1].text)
        place = _Place(
            row,
            side="core" if not is_around[i] else "before" if i < core else "after",
            has_own_line=piece.line not in own_lines,
            is_apart=piece.paragraph != pieces[core].paragraph,
            is_long=lengths[piece.paragraph, i < core] >= LONG_WORDS,
            is_closing=piece.text.endswith(",") or (is_signed and length(piece.text) <= 3),
        )
        yield piece, place


def _has_its_place(passage: _Passage, n_documents: int) -> bool:
    """Whether the passage keeps to one side of the core, and is common enough for its form."""
    text, usually, share = passage.text, passage.usually, len(passage.places) / n_documents
    has_own_line = usually(lambda place: place.has_own_line)
    if has_own_line and is_heading(text):
        return usually(lambda place: place.side != "core")
    is_opening = usually(lambda place: place.side == "before")
    if not (is_opening or usually(lambda place: place.side == "after")):
        return False
    if usually(lambda place: place.is_long) and (has_own_line or not is_opening):
        return True
    if usually(lambda place: place.is_closing):
        return has_own_line or share >= MIN_MARKED_SHARE
    if length(text) < MIN_SENTENCE_WORDS:
        if is_field(text):
            return has_own_line and share >= MIN_SETTING_SHARE
        if is_name(text) and any(map(str.isdigit, text)):  # "Ticket #123"
            return has_own_line and share >= MIN_SENTENCE_SHARE
    if is_opening and text[0].isalpha() and share < MIN_OPENING_SHARE:
        return False
    if is_name(text):
        return len(text.split()) > 1 and (has_own_line or share >= MIN_INLINE_SHARE)
    if length(text) < MIN_SENTENCE_WORDS or _FIRST_PERSON.search(text):
        return False
    if not _is_plain(text):
        return has_own_line or share >= MIN_MARKED_SHARE
    if has_own_line:
        return share >= MIN_SENTENCE_SHARE or usually(lambda place: place.is_apart)
    return share >= MIN_INLINE_SHARE and (length(text) >= MIN_INLINE_WORDS or text[-1].isalpha())


def _is_plain(text: str) -> bool:
    """Whether anyone might type `text`: it names no product, and starts with no bracket or rule."""
    return text[0].isalpha() and text[1:] == text[1:].lower()


def _is_set_apart(passage: _Passage) -> bool:
    """Whether the passage is boilerplate by its form, even if only one theme has it."""
    usually = passage.usually
    if passage.text.startswith(">") or passage.text.endswith(","):  # quoted, or a greeting
        return usually(lambda place: place.has_own_line)
    return usually(lambda x: x.is_apart and x.side == "after" and (x.is_long or x.is_closing))


def _is_title(passage: _Passage, ordinary: set[str]) -> bool:
    """Whether it is like "More Staff": everyday words, which only their capitals make a name."""
    text = passage.text
    if not is_name(text) or passage.usually(lambda place: place.is_closing):
        return False
    return length(text) < MIN_SENTENCE_WORDS and ordinary.issuperset(text.lower().split())


def _templated(passages: dict[str, _Passage], n_documents: int) -> set[str]:
    """The sentences that take turns in one place with many others."""
    families: defaultdict[tuple[str, bool], list[str]] = defaultdict(list)
    for key, passage in passages.items():
        text = passage.text
        if not (is_name(text) or is_heading(text) or text.endswith(",")):
            side = Counter(place.side for place in passage.places).most_common(1)[0][0]
            families[side, _is_plain(text)].append(key)
    templated: set[str] = set()
    for (side, _), family in families.items():
        rows = {place.row for key in family for place in passages[key].places}
        # The sentences of one footer have the same first document, and so count once.
        size = len({passages[key].places[0].row for key in family})
        if side != "core" and size > MAX_FAMILY and len(rows) >= MIN_FAMILY_SHARE * n_documents:
            templated.update(family)
    return templated


def _needs_own_line(passage: _Passage) -> bool:
    """A short passage that always has its own line may be content when it is in a sentence."""
    is_short = length(passage.text) < MIN_SENTENCE_WORDS or is_heading(passage.text)
    return all(place.has_own_line for place in passage.places) or (
        is_short and passage.usually(lambda place: place.has_own_line)
    )
