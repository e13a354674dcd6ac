"""The phrases in which a topic's documents have its words, as they write them."""

import functools
import re
import statistics
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Set
from itertools import islice, pairwise
from typing import NamedTuple

import numpy as np

from ..text.languages import lower
from ..text.negation import negation_marks
from ..text.scripts import UNSPACED, marks
from ..text.tokens import SENTENCE_MARKS, Tokenizer
from .corpus import Corpus

LEAST_SHARE = 0.05  # of a topic's documents must hold each phrase of its name
PHRASE_DOCUMENTS = 3  # and at least so many, if it has several words
READ_DOCUMENTS, OCCURRENCES = 150, 2  # are read of a topic, and of a word in each
MOST_WRITTEN = 6  # words in a phrase, stop words included
LONGEST_WORD = 40  # characters
IDIOM_DOCUMENTS, IDIOM_CHARACTERS = 500, 300  # are read of the corpus, and of each
IDIOM_SHARE = 1 / 3  # of each word's uses are beside the other, as in "per cent" and "top up"
GRAMMAR_WORDS = 10  # the commonest stop words are in no idiom

_UNSPACED, _LETTER = re.compile(f"[{UNSPACED}]"), re.compile(f"[^\\W_{UNSPACED}]")

Span = tuple[int, str, int, int]  # a document, its text, and a start and an end in that


class Phrase(NamedTuple):
    text: str  # as it is most often written
    stems: tuple[int, ...] = ()  # of its tokens; -1 for one outside the vocabulary
    documents: Set[int] = frozenset()  # if left empty, all that hold its stem
    wholeness: float = 1  # near 0 for a mere part of phrases: "economic", "leader Yasser"


def alone(word: str, tokenizer: Tokenizer) -> Phrase:
    """A word of the vocabulary as a phrase. The token not_kind becomes "not kind"."""
    mark, _, rest = word.partition("_")
    is_negated = tokenizer.negation and rest and mark in negation_marks(tokenizer.languages)
    return Phrase(f"{mark} {rest}" if is_negated else word)


def written_words(text: str) -> list[str]:
    """The words of a phrase in lower case, stop words included."""
    return _patterns()[0].findall(text.lower())


class PhraseFinder:
    """A word's forms count together: `stem_ids` (K,) has a number for each word's stem."""

    def __init__(self, corpus: Corpus, stem_ids: np.ndarray) -> None:
        self.corpus, self.stem_ids, self.tokenizer = corpus, stem_ids, corpus.encoder.tokenizer
        self.stem_of = dict(zip(corpus.encoder.words, stem_ids.tolist(), strict=True))
        self.texts = corpus.encoded.texts or ()
        rows = corpus.distinct[: IDIOM_DOCUMENTS if self.texts else 0]
        self.idioms = _idioms((self.texts[row] for row in rows), self.tokenizer)

    def phrases(self, words: np.ndarray, rows: np.ndarray) -> Iterator[Phrase]:
        """Each of `words` alone, and in the phrases that are common in the documents `rows`."""
        rows, vocabulary = rows[:READ_DOCUMENTS], self.corpus.encoder.words
        texts = [self.texts[row] for row in rows if self.texts]
        lowered = [_lower(text, self.tokenizer) for text in texts]  # faster than ignoring case
        columns = self.corpus.counts[rows].tocsc()
        fewest, starts = max(LEAST_SHARE * len(rows), PHRASE_DOCUMENTS), columns.indptr

        @functools.cache
        def forms(stem: int) -> dict[str, list[int]]:
            ids = np.flatnonzero((self.stem_ids == stem) & (starts[1:] > starts[:-1]))
            return {vocabulary[i]: columns.indices[starts[i] : starts[i + 1]].tolist() for i in ids}

        for word, stem in ((vocabulary[i], int(self.stem_ids[i])) for i in words):
            spans: list[Span] = []
            for form, holders in forms(stem).items() if texts else ():
                written = _lower(alone(form, self.tokenizer).text.split(" ")[-1], self.tokenizer)
                spans += [(row, texts[row], *at) for row, at in _places(written, holders, lowered)]
            found = list(self._grown(spans, fewest)) if spans else []
            if all(phrase.stems != (stem,) for phrase in found):
                found.append(alone(word, self.tokenizer)._replace(stems=(stem,)))
            for phrase in found:
                # The counts know which documents have a word, and which have only its negation.
                held = set.intersection(*(set().union(*forms(s).values()) for s in phrase.stems))
                if not phrase.documents:
                    yield phrase._replace(documents=held)
                elif len(documents := phrase.documents & held) >= fewest:
                    yield phrase._replace(documents=documents)

    def _grown(
        self, spans: list[Span], fewest: float, steps: str = "", shorter: list[str] | None = None
    ) -> Iterator[Phrase]:
        """The phrase at `spans`, and the longer ones in `fewest` documents, up to any punctuation.

        Its `steps` go right (R), and then left (L). The last must add to the tokens, `shorter`.
        """
        wider, step, stem = defaultdict(list), _patterns()[1].match, self.stem_of.get
        for row, text, start, end in spans:
            if match := step(text[max(start - LONGEST_WORD, 0) : start][::-1]):
                word = match[1][::-1].lower()
                wider["L", stem(word, word)].append((row, text, start - match.end(), end))
            if match := step(text, end):
                word = match[1].lower()
                wider["R", stem(word, word)].append((row, text, start, match.end()))
        text = _usual_spelling(spans)
        words, written = self.tokenizer.split(text), written_words(text) or [text]
        is_tight = words != shorter or "-" in text and " " not in text  # follow-up
        sides = "L" if "L" in steps else "LR" if is_tight else "R"
        # A phrase is cut off if one word keeps joining it, and a lone word if any do.
        joins: Counter[tuple[str, object]] = Counter()
        for (side, other), own in wider.items():
            is_idiom = ((other, written[0]) if side == "L" else (written[-1], other)) in self.idioms
            if is_idiom or other not in self.tokenizer.stop_words:
                joins[side, other if len(words) > 1 else None] += len(own)
            is_common = len(own) >= fewest and len({span[0] for span in own}) >= fewest
            if is_common and side in sides and len(steps) + 1 < MOST_WRITTEN:
                yield from self._grown(own, fewest, steps + side, None if is_idiom else words)
        is_doubled = len(set(words)) < len(words) == len(written)  # unlike "face to face"
        # A reader of one language would take the other's stop words for the topic's own.
        is_unclear = self.tokenizer.other_languages and len(text.split()) > len(words)
        if words and is_tight and not (is_doubled or is_unclear):
            apart = 1 - max(joins.values(), default=0) / (len(spans) + 1)
            # "year old" and "per cent" are cut off from their numbers.
            counted = sum(at > 1 and whole[at - 2].isdigit() for _, whole, at, _ in spans)
            wholeness = min(2 * apart, 1) * (1 - counted / (len(spans) + 1))
            is_one_word = not steps or len(words) == 1 and "_" in words[0]  # negated in any way
            rows = set() if is_one_word else {span[0] for span in spans}
            yield Phrase(text, tuple(stem(word, -1) for word in words), rows, wholeness)


def _idioms(texts: Iterable[str], tokenizer: Tokenizer) -> set[tuple[str, str]]:
    """The pairs in which a stop word belongs to its neighbour."""
    sample = "\n".join(text[:IDIOM_CHARACTERS] for text in texts)
    words = re.findall(r"[\w'’]+|[^ -]", sample.lower())
    uses = Counter(words)
    rarer = set([w for w, _ in uses.most_common() if w in tokenizer.stop_words][GRAMMAR_WORDS:])
    pairs = Counter((a, b) for a, b in pairwise(words) if a in rarer or b in rarer)
    return {(a, b) for (a, b), n in pairs.items() if n > 2 + IDIOM_SHARE * max(uses[a], uses[b])}


def _lower(text: str, tokenizer: Tokenizer) -> str:
    return lower(text.replace("İ", "i"), tokenizer.language)  # İ would become two characters


def _places(word: str, rows: list[int], texts: list[str]) -> Iterator[tuple[int, tuple[int, int]]]:
    pattern = re.compile("[.-]?".join(map(re.escape, word[:4])) + re.escape(word[4:]))  # U.S, Wi-Fi

    def is_whole(match: re.Match[str]) -> bool:
        text, (start, end) = match.string, match.span()
        return not _LETTER.search(text[start - 1 : start] + text[end : end + 1])

    for row in rows:
        matches = filter(None if _UNSPACED.match(word) else is_whole, pattern.finditer(texts[row]))
        yield from ((row, match.span()) for match in islice(matches, OCCURRENCES))


def _usual_spelling(spans: list[Span]) -> str:
    """Capitals in a headline or at the start of a sentence say nothing of how a phrase is spelt."""
    inner = [
        text[start:end]
        for _, text, start, end in spans
        if not (before := text[max(start - 5, 0) : start]).isupper()
        and before.rstrip(" \"“'")[-1:] not in SENTENCE_MARKS + "\n"
    ]
    return statistics.mode(inner or [text[start:end] for _, text, start, end in spans])


@functools.cache
def _patterns() -> tuple[re.Pattern[str], re.Pattern[str]]:
    """For a written word, and for the step to the next. Unspaced characters count as words."""
    mark = f"(?=[^\\x00-\\u02ff])[{marks()}]"
    letters = f"(?:[^\\W_{UNSPACED}]+|{mark})++"
    unspaced, spaced = f"[{UNSPACED}](?:{mark})*", f"{letters}(?:['’]{letters})*"
    step = f"[ -]?((?<=[ -]){spaced}|(?<![ -])(?:{mark})*{unspaced})"
    return re.compile(f"{unspaced}|{spaced}"), re.compile(step)
