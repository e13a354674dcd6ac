"""Find the word that a negation applies to, so that "not helpful" does not count as "helpful".

A negation applies to the next word of its clause, past small words such as "very" and "at all",
and to any words that "or" joins to that one.
"""

import functools
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple


class _Grammar(NamedTuple):
    negations: dict[str, str]  # for each mark, the pattern of the words that give it
    between: str  # words that may stand between a negation and its word
    joining: str  # "or" and "nor"
    stopping: str  # words that end a negation: "not only", "could not be more helpful"


_GRAMMARS = {
    "en": _Grammar(
        {
            "not": r"(?:nobody|no[ -]one|nothing|none of(?: \w+){1,2}) (?:is|was|are|were)"
            "|not|never|cannot|neither|nor|hardly|barely|nobody|no[ -]one|no longer"
            "|(?:ai|are|ca|could|did|do|does|had|has|have|is|should|was|were|wo|would) ?n['’]?t"
            r"|nothing(?= \w+(?:ks|ns|ps|ed)\b)",  # "nothing works", but not "nothing, great"
            "no": "no(?! (?:the|an?|it|you|your|my|that|this|to|all|very)\\b)|without",
        },
        "a an the any my our your his her their me us him them it this that to at all in be been "
        "being get got getting have had feel felt seem seemed very really so too as even ever yet "
        "always quite much particularly especially exactly entirely overly actually properly able "
        "least bit",
        "or nor",
        "only just but and more less i we you he she they if because when what how why is was are "
        "were of for with on by from",
    ),
    "de": _Grammar(
        {"nicht": "nicht|nie|niemals", "kein": "kein(?:e[mnrs]?)?", "ohne": "ohne"},
        "sehr so ganz besonders wirklich mehr immer gerade einmal zu",
        "oder noch",
        "nur aber und sondern",
    ),
    "es": _Grammar(
        {"no": "no|nunca|jamás|ni|tampoco", "sin": "sin"},
        "me te se nos le les lo la el un una es era fue son eran fueron está estaba estoy ha han "
        "he hay muy tan nada ningún ninguna",
        "ni",
        "solo sólo pero y obstante embargo duda",
    ),
    "fr": _Grammar(
        {"pas": "pas|jamais|aucune?", "sans": "sans"},
        "très du tout de le la les un une été si assez trop vraiment encore toujours",
        "ni",
        "seulement mais et doute",
    ),
    "it": _Grammar(
        {"non": "non|mai", "senza": "senza"},
        "mi ti si ci lo la il un una è era sono ho ha hanno stato stata molto più mai",
        "né",
        "solo ma e",
    ),
    "nl": _Grammar(
        {"niet": "niet|nooit", "geen": "geen", "zonder": "zonder"},
        "erg zo heel echt meer altijd te",
        "of noch",
        "alleen maar en",
    ),
    "pt": _Grammar(
        {"não": "não|nunca|nem", "sem": "sem"},
        "me se o a um uma é era foi são está estava estou tem há muito tão nada",
        "nem",
        "só mas e",
    ),
}
MOST_BETWEEN = 4
_WORD = r"[^\W\d_]{2,}+"


def negated_words(
    text: str, languages: Sequence[str | None] = ("en",)
) -> Iterator[tuple[int, int, str]]:
    """Where each negated word starts and ends, and a word that marks it, such as "not".

    A language with no rules here has none.
    """
    if not (patterns := _patterns(tuple(languages))):
        return
    negation, joined = patterns
    lowered = " " + text.replace("İ", "I").lower()  # only İ would become two characters
    for match in negation.finditer(lowered):
        mark = next(name for name, found in match.groupdict().items() if found)
        word: re.Match[str] | None = match
        while word:
            yield word.start("word") - 1, word.end() - 1, mark
            word = joined.match(lowered, word.end())


def mark_negation(text: str, languages: Sequence[str | None] = ("en",)) -> str:
    """`text` with a mark on each negated word: "not very kind" becomes "not very not_kind"."""
    parts, done = [], 0
    for start, _, mark in negated_words(text, languages):
        if start > done:  # "nor" both joins and negates
            parts += [text[done:start], mark, "_"]
            done = start
    return "".join(parts) + text[done:]


def negation_marks(languages: Sequence[str | None]) -> frozenset[str]:
    """The marks that `mark_negation` may put before an underscore."""
    return frozenset(mark for grammar in _grammars(languages) for mark in grammar.negations)


def _grammars(languages: Sequence[str | None]) -> list[_Grammar]:
    return [_GRAMMARS[language] for language in languages if language in _GRAMMARS]


@functools.cache
def _patterns(languages: tuple[str | None, ...]) -> tuple[re.Pattern[str], re.Pattern[str]] | None:
    """The patterns for a negation with its word, and for a further word."""
    if not (grammars := _grammars(languages)):
        return None
    by_mark = {
        mark: "|".join(g.negations[mark] for g in grammars if mark in g.negations)
        for mark in sorted(negation_marks(languages), reverse=True)  # "no one" before "no"
    }
    between, joining, stopping = (
        "|".join(" ".join(words).split()) for words in list(zip(*grammars, strict=True))[1:]
    )
    negations, any_negation = (f"(?P<{m}>{p})" for m, p in by_mark.items()), by_mark.values()
    gap = "[ \t]++"
    word = (
        rf"(?:{gap}(?:{between})(?![\w'’])){{0,{MOST_BETWEEN}}}+{gap}(?:[dl]['’])?"
        rf"(?!(?:{'|'.join([stopping, joining, *any_negation])})\b)(?P<word>{_WORD})"
    )
    # Starting at a character from a set, and not at \b, makes the search several times faster.
    return (
        re.compile(rf"[\s(\[\"“'‘*.,;:!?/¡¿-](?>(?:{'|'.join(negations)})\b){word}"),
        re.compile(rf"{gap}(?:{joining}){word}"),
    )
