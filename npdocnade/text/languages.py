"""Tell which language a corpus is in, and apply that language's letter case and stems."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from ..common.errors import optional
from .cleaning import cleaned
from .scripts import HAN, HIRAGANA, KATAKANA

ENGLISH = "en"
MARKUP_CHARACTERS = 50_000  # a web page's prose may start this late
PROSE_CHARACTERS = 300  # of each document; more would not change its vote
IDENTIFIED_CHARACTERS = 20_000  # of the whole corpus, given to py3langid
MIN_FOREIGN_SHARE = 0.3  # of the documents; keywords and code give fewer by chance
MIN_FOREIGN_WORDS = 4  # different words; one borrowed name proves nothing
MIN_FUNCTION_WORDS = 2  # different foreign function words; an English menu has only accents
MIN_NON_ASCII_SHARE = 0.5  # with this share of non-ASCII words, no function words are needed
MIN_ALL_CAPS_WORDS = 5  # so many in capitals are a sentence, and fewer may be acronyms
MIN_CODE_SHARE = 0.1  # signs of code per word; in code, "el" and "op" are names
MIN_KANA_SHARE = 0.1  # Japanese is about half kana, and Chinese has none

# Very common words of English, and of the languages that are written with few accents or none.
# A word is left out if the other side uses it too: "in", "is", "to", "die", "los", "per".
_COMMON_ENGLISH = (
    "the and that this with it you are were have from they not but what which would there their "
    "my be been very she his its when how about of for at"
)
_COMMON_FOREIGN = (
    "der das und ist nicht ein eine ich sehr auf zu von sich auch aber den dem mit wird "  # de
    "de la le les et est une des pas je que qui pour dans sur avec du ce il au mais "  # fr
    "el en es un una por para muy se lo pero su como uma com em muito um "  # es, pt
    "che di della sono molto anche gli nel "  # it
    "het een van niet ik zijn voor dat maar ook te op nie "  # nl, af
    "och att det og er ikke jeg jag inte som av til har "  # sv, da, no
    "ja ei oli ole jest sie na bir ve bu ile az egy nem hogy si cu "  # fi, pl, tr, hu, ro
    "za od ir kad "  # hr, lt
    "yang dan ini itu tidak dengan untuk saya ang ng mga sa ya wa kwa ni"  # id, tl, sw
)
_ENGLISH, _FOREIGN = frozenset(_COMMON_ENGLISH.split()), frozenset(_COMMON_FOREIGN.split())
# Capitals, and words that touch digits or underscores, are acronyms and code: "DE", "en_US".
_PLAIN_WORD = re.compile(r"(?<![\w.=-])[^\W\d_]++(?![\w=(-])")
_CODE = re.compile(r"[={}]|\w\(|--\w")
_IDEOGRAPH = re.compile(f"[{HAN}{HIRAGANA}]")  # each counts as a word
# Letters that a language's writers use for one another.
_SAME_LETTERS = {
    "ar": str.maketrans("أإآٱ", "اااا"),
    "fa": str.maketrans("يك", "یک"),
    "ro": str.maketrans("şţŞŢ", "șțȘȚ"),
    "ru": str.maketrans("ёЁ", "еЕ"),
}


class LanguageGuess(NamedTuple):
    language: str | None  # None if it is not English, and cannot be named
    other_share: float  # of the documents: English ones in a foreign corpus, or the reverse


def guess_language(texts: Iterable[Any]) -> LanguageGuess:
    """The language of most of `texts`. It is English unless they show clear signs of another.

    py3langid names some language for any input, even keywords or code, so it is asked last.
    """
    not_english: list[str] = []
    words_seen: Counter[str] = Counter()
    total = foreign = english = 0  # documents: all, and those that lean each way
    for prose in filter(None, (start_of(text) for text in texts if isinstance(text, str))):
        words = _plain_words(prose)
        lead = _foreign_lead(words)
        total, foreign, english = total + 1, foreign + (lead > 0), english + (lead < 0)
        if lead >= 0:
            not_english.append(prose)
            words_seen.update(words)
    if not _is_clearly_foreign(words_seen):
        return LanguageGuess(ENGLISH, 0.0)
    if foreign < MIN_FOREIGN_SHARE * total or foreign <= english:
        return LanguageGuess(ENGLISH, foreign / total)
    language = identify(not_english)
    return LanguageGuess(language, 0.0 if language == ENGLISH else english / total)


def looks_foreign(prose: str) -> bool:
    """Whether `prose` shows more signs of another language than of English, and not just names."""
    words = _plain_words(prose)
    n_ascii = sum(word.isascii() for word in words)
    return _foreign_lead(words) > 0 and (bool(words & _FOREIGN) or 2 * n_ascii <= len(words))


def _foreign_lead(words: set[str]) -> int:
    return sum(map(_is_foreign, words)) - len(words & _ENGLISH)


def start_of(text: str) -> str:
    """Enough of the prose of `text` to tell its language."""
    prose = cleaned(text[: MARKUP_CHARACTERS if "<" in text else 10 * PROSE_CHARACTERS])
    return " ".join(prose.split())[:PROSE_CHARACTERS]


def _plain_words(prose: str) -> set[str]:
    """The different words that say something of the language: not acronyms, letters or code."""
    found = _PLAIN_WORD.findall(prose)
    is_all_caps = prose.isupper() and len(found) >= MIN_ALL_CAPS_WORDS
    words = {w.lower() for w in found if len(w) > 1 and (is_all_caps or not w.isupper())}
    if len(_CODE.findall(prose)) > MIN_CODE_SHARE * len(found):
        words -= _FOREIGN
    return words.union(_IDEOGRAPH.findall(prose))


def _is_foreign(word: str) -> bool:
    return word in _FOREIGN or not word.isascii()


def _is_clearly_foreign(words: Counter[str]) -> bool:
    non_ascii = sum(count for word, count in words.items() if not word.isascii())
    return sum(map(_is_foreign, words)) >= MIN_FOREIGN_WORDS and (
        len(_FOREIGN.intersection(words)) >= MIN_FUNCTION_WORDS
        or non_ascii >= MIN_NON_ASCII_SHARE * words.total()
    )


def identify(texts: list[str]) -> str | None:
    """The one language that `texts` are most like. None if it cannot be named."""
    step = 1 + sum(map(len, texts)) // IDENTIFIED_CHARACTERS
    text = " ".join(texts[::step])
    han, kana = (len(re.findall(f"[{script}]", text)) for script in (HAN, HIRAGANA + KATAKANA))
    if han + kana > len(re.findall(f"[^\\W\\d{HAN}{HIRAGANA}{KATAKANA}]+", text)):
        return "ja" if kana > MIN_KANA_SHARE * (han + kana) else "zh"
    code = py3langid.classify(text.lower())[0] if (py3langid := optional("py3langid")) else ""
    return language_code(code) if len(code) == 2 else None


def language_code(name: str) -> str:
    """The code that the lists use: "pt" for "pt-BR", and "no" for both forms of Norwegian."""
    code = name[:2].lower()
    return "no" if code in ("nb", "nn") else code


def lower(text: str, language: str | None) -> str:
    """`text` in lower case. In Turkish, I and İ are the capitals of two different letters."""
    if language in ("tr", "az"):
        return text.replace("I\u0307", "i").replace("İ", "i").replace("I", "ı").lower()
    return text.lower()


def with_usual_letters(text: str, language: str | None) -> str:
    """`text` with one spelling for each letter that `language` writes in several ways."""
    if language in _SAME_LETTERS:
        return text.translate(_SAME_LETTERS[language])
    return text if language in ("tr", "az") else text.replace("İ", "I")  # or its dot would stay


def stems(words: Sequence[str], language: str | None) -> list[str]:
    """The Snowball stem of each word, in lower case. An unknown `language` is taken for English.

    Without the `languages` extra, English gets Porter's stems and other words stay whole.
    """
    language, lowered = language or ENGLISH, [lower(word, language) for word in words]
    if snowball := optional("Stemmer"):
        with suppress(KeyError):  # no stemmer for this language
            return snowball.Stemmer(language, 0).stemWords(lowered)
    if language == ENGLISH and (porter := optional("gensim.parsing.porter")):  # not on Python 3.14
        return list(map(porter.PorterStemmer().stem, lowered))
    return lowered
