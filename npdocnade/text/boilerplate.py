"""What a corpus repeats around its documents' own words. It is learnt once, and stored."""

import logging
import random
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Self

from .cleaning import describe_removed, without_markup
from .excerpts import examples
from .passages import Passages
from .repetition import find_passages
from .replies import without_thread
from .speakers import Speakers

log = logging.getLogger(__name__)

SAMPLE_DOCUMENTS = 3000
SAMPLE_CHARACTERS = 2**19  # or fewer documents, if they are long
MIN_SAMPLE_DOCUMENTS = 100
END_CHARACTERS = 1500  # only this much of each end of a long document is learnt from
MAX_EXAMPLES = 10_000  # different ones are counted, which bounds the memory

_HTML_BREAK = re.compile(r"<(?:br ?/?|/(?:p|div|li|tr|h\d))>", re.I)
_THREADS = "the quoted messages or mail headers"
_SPEAKERS = "speakers' labels"
_PASSAGES = "repeated footers, signatures or headings"


class Removals:
    """Counts what is taken out of a corpus, in order to say so."""

    def __init__(self) -> None:
        self.markup: Counter[str] = Counter()  # links, tags and so on, by kind
        self.documents: Counter[str] = Counter()  # by kind of boilerplate
        self.examples: defaultdict[str, Counter[str]] = defaultdict(Counter)

    def add(self, kind: str, found: list[str]) -> None:
        """Record one document, from which the passages `found` were taken."""
        self.documents[kind] += 1
        seen = self.examples[kind]
        seen.update(x for x in dict.fromkeys(found) if x in seen or len(seen) < MAX_EXAMPLES)

    def report(self) -> None:
        """Log one line for the markup, and one for each kind of boilerplate."""
        if what := describe_removed(self.markup):
            log.info(f"cleaning removed {what}")
        for kind, count in self.documents.items():
            shown = f": {examples(self.examples[kind])}" if self.examples[kind] else ""
            log.info(f"set aside {kind} in {count:,} document{'s' * (count != 1)}{shown}")


@dataclass(frozen=True)
class Boilerplate:
    """With nothing learnt, it still cuts the quoted thread from an e-mail."""

    speakers: Speakers = Speakers()
    passages: Passages = Passages()

    @classmethod
    def learn(cls, documents: Sequence[Any], split: Callable[[str], list[str]]) -> Self:
        """From a random sample of `documents`. `split` gives a text's words."""
        texts = [cls().removed_from(text) for text in _sample(documents)]
        speakers = Speakers.learn(texts, split)
        texts = [speakers.removed_from(text, []) for text in texts]
        return cls(speakers, find_passages(texts, split))

    def removed_from(self, text: str, removals: Removals | None = None) -> str:
        """The writer's own words in `text`. HTML becomes plain text, since its lines are needed."""
        if "<" in text and _HTML_BREAK.search(text):
            broken = _HTML_BREAK.sub("\\g<0>\n", text)
            plain = without_markup(broken, removals.markup if removals else None)
            text = "\n".join(line.strip() for line in plain.split("\n")).strip()
        text = text.replace("\r\n", "\n").replace("\r", "\n")
        own = without_thread(text)
        if removals and len(own) < len(text):
            removals.add(_THREADS, [])
        for kind, learnt in ((_SPEAKERS, self.speakers), (_PASSAGES, self.passages)):
            found: list[str] = []
            own = learnt.removed_from(own, found)
            if removals and found:
                removals.add(kind, found)
        return own


def _sample(documents: Sequence[Any]) -> list[str]:
    texts, size, rows = [], 0, range(len(documents))
    for row in random.Random(0).sample(rows, min(len(rows), SAMPLE_DOCUMENTS)):
        if isinstance(text := documents[row], str):
            if len(text) > 2 * END_CHARACTERS and "</" not in text:
                text = f"{text[:END_CHARACTERS]}\n{text[-END_CHARACTERS:]}"
            texts.append(text)
            size += len(text)
        if size > SAMPLE_CHARACTERS and len(texts) >= MIN_SAMPLE_DOCUMENTS:
            break
    return sorted(texts)  # what is learnt from a small corpus must not depend on its order
