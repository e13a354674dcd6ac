"""Name a topic by up to three phrases of its documents. No two topics of a model share a name."""

from collections.abc import Iterable, Iterator, Sequence, Set
from itertools import chain, count
from math import log2

from ..comparison import NO_ANSWER, OTHER
from ..text.languages import stems
from .phrases import Phrase, written_words

MIXED = "Mixed"  # the name of a topic whose documents share no word
# The names that no topic may have, with their documents and the way to send more there.
RESERVED = {OTHER: ("fit no topic", "`drop`"), NO_ANSWER: ("say nothing", "`ignore_text`")}
MOST_PHRASES = 3
MOST_CHARACTERS = 40  # no further phrase is added beyond this length
WORD_GAIN, PHRASE_GAIN = 0.27, 0.14  # that a further one needs, as a share of the first's
FRAGMENT = 0.1  # a phrase that is less whole is never added just to reach more documents


def choose_name(
    phrases: Iterable[Phrase], weights: dict[int, float], language: str | None, taken: Iterable[str]
) -> str:
    """A name from the best of a topic's `phrases`, with other words than any name that is `taken`.

    Only stems with `weights` are used, and none twice. A further phrase must gain enough,
    unless most documents have no word of the name so far.
    """

    def gain(phrase: Phrase) -> float:
        documents = len(phrase.documents) - len(phrase.documents & covered) * 2 / 3
        weight = sum(weights[stem] for stem in set(phrase.stems)) * phrase.wholeness
        return weight * documents**0.5 * (1 + log2(len(phrase.stems)) ** 0.5)

    covered: Set[int] = set()  # these count a third, so that a name spreads over a mixed topic
    left = [phrase for phrase in phrases if weights.keys() >= set(phrase.stems) and gain(phrase)]
    written = [word for phrase in left for word in written_words(phrase.text)]
    stem_of = dict(zip(written, stems(written, language), strict=True))
    parts = {p.text: {*p.stems, *map(stem_of.get, written_words(p.text))} for p in left}
    reach = unreached = set().union(*(phrase.documents for phrase in left))
    best: list[str] = []
    spare, top = [], max(map(gain, left), default=0)
    while left:
        phrase = max(left, key=gain)
        alike = [other for other in left if parts[other.text] & parts[phrase.text]]
        is_good = gain(phrase) >= top * (WORD_GAIN if len(phrase.stems) == 1 else PHRASE_GAIN)
        is_good |= len(unreached) > len(reach) / 2 and phrase.wholeness > FRAGMENT
        is_short = len(", ".join([*best, phrase.text])) <= MOST_CHARACTERS
        if not best or len(best) < MOST_PHRASES and is_short and is_good:
            best.append(phrase.text)
            covered |= phrase.documents
            unreached = unreached.difference(*(other.documents for other in alike))
        else:
            spare.append(phrase.text)
        left = [other for other in left if other not in alike]

    first = ", ".join(best) or MIXED
    others = (", ".join([*best[: MOST_PHRASES - 1], text]) for text in spare)
    taken_words = list(map(_words, (*taken, *RESERVED)))
    return next(x for x in chain([first], others, _numbered(first)) if _words(x) not in taken_words)


def told_apart(names: Sequence[str], goes_first: Sequence[bool]) -> tuple[str, ...]:
    """`names`, with a number after any that repeats another, as those of earlier releases may."""
    result, seen = list(names), {name.casefold() for name in RESERVED}
    for row in sorted(range(len(names)), key=lambda row: not goes_first[row]):
        if names[row].casefold() in seen:
            every = {name.casefold() for name in result}
            result[row] = next(x for x in _numbered(names[row]) if x.casefold() not in every)
        seen.add(result[row].casefold())
    return tuple(result)


def _words(name: str) -> set[str]:
    """Names with the same words are alike, whatever their order and letter case."""
    return set(name.casefold().replace(",", " ").split())


def _numbered(name: str) -> Iterator[str]:
    return (f"{name} ({number})" for number in count(2))
