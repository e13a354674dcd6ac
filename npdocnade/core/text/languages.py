"""Tell which language a corpus is in, and apply that language's letter case and stems."""

import importlib
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from .cleaning import cleaned
from .scripts import HAN, HIRAGANA, KATAKANA

ENGLISH = "en"
MARKUP_CHARACTERS = 50_000  # a web page's prose may start this late
PROSE_CHARACTERS = 300  # of each document; more would not change its vote
IDENTIFIED_CHARACTERS = 20_000  # of the whole corpus, given to the identifier
LEAST_FOREIGN_SHARE = 0.3  # of the documents; keywords and code give fewer by chance
LEAST_FOREIGN_SIGNS = 4  # different words; one borrowed name proves nothing
LEAST_KANA_SHARE = 0.1  # Japanese is about half kana, and Chinese has none

# Very common words of English, and of the languages that are written with few accents or none.
# A word is left out if the other side uses it too: "in", "is", "to", "die", "los", "per".
_ENGLISH_SIGNS = (
    "the and that this with it you are were have from they not but what which would there their "
    "my be been very she his its when how about of for at"
)
_FOREIGN_SIGNS = (
    "der das und ist nicht ein eine ich sehr auf zu von sich auch aber den dem mit wird "  # de
    "de la le les et est une des pas je que qui pour dans sur avec du ce il au mais "  # fr
    "el en es un una por para muy se lo pero su como uma com em muito um "  # es, pt
    "che di della sono molto anche gli nel "  # it
    "het een van niet ik zijn voor dat maar ook te op nie "  # nl, af
    "och att det og er ikke jeg jag inte som av til har "  # sv, da, no
    "ja ei oli ole jest sie na bir ve bu ile az egy nem hogy si cu "  # fi, pl, tr, hu, ro
    "yang dan ini itu tidak dengan untuk saya ang ng mga sa ya wa kwa ni"  # id, tl, sw
)
_ENGLISH, _FOREIGN = frozenset(_ENGLISH_SIGNS.split()), frozenset(_FOREIGN_SIGNS.split())
# Capitals, and words that touch digits or underscores, are acronyms and code: "DE", "en_US".
_PLAIN_WORD = re.compile(r"(?<![\w.=-])[^\W\d_]++(?![\w=(-])")
# Letters that a language's writers use for one another.
_SAME_LETTERS = {
    "ar": str.maketrans("أإآٱ", "اااا"),
    "fa": str.maketrans("يك", "یک"),
    "ro": str.maketrans("şţŞŢ", "șțȘȚ"),
    "ru": str.maketrans("ёЁ", "еЕ"),
}


class Guess(NamedTuple):
    language: str | None  # None if it is not English, and cannot be named
    other_share: float  # of the documents: English ones in a foreign corpus, or the reverse


def guess_language(texts: Iterable[Any]) -> Guess:
    """The language of most of `texts`. It is English unless they show clear signs of another.

    An identifier names some language for any input, so keywords and code are kept from it.
    """
    not_english: list[str] = []
    signs: set[str] = set()
    votes: Counter[str] = Counter()
    for text in texts:
        if not isinstance(text, str):
            continue
        prose = cleaned(text[: MARKUP_CHARACTERS if "<" in text else 10 * PROSE_CHARACTERS])
        prose = " ".join(prose.split())[:PROSE_CHARACTERS]
        found = _PLAIN_WORD.findall(prose)
        words = {w.lower() for w in found if len(w) > 1 and (not w.isupper() or prose.isupper())}
        theirs = {word for word in words if word in _FOREIGN or not word.isascii()}
        if prose and not prose.isascii():  # single characters and digits are common in Chinese
            theirs.update(re.findall(f"[{HAN}{HIRAGANA}]", prose))
        lead = len(theirs) - len(words & _ENGLISH)
        votes["foreign" if lead > 0 else "english" if lead < 0 else "neither"] += bool(prose)
        if lead > 0:
            signs |= theirs
        if lead >= 0:
            not_english.append(prose)
    total, foreign = max(votes.total(), 1), votes["foreign"]
    has_signs = len(signs) >= LEAST_FOREIGN_SIGNS and foreign >= LEAST_FOREIGN_SHARE * total
    if not has_signs or foreign <= votes["english"]:
        return Guess(ENGLISH, foreign / total if has_signs else 0.0)
    language = _identify(not_english)
    return Guess(language, 0.0 if language == ENGLISH else votes["english"] / total)


def _identify(texts: list[str]) -> str | None:
    step = 1 + sum(map(len, texts)) // IDENTIFIED_CHARACTERS
    text = " ".join(texts[::step])
    han, kana = (len(re.findall(f"[{script}]", text)) for script in (HAN, HIRAGANA + KATAKANA))
    if han + kana > len(re.findall(f"[^\\W\\d{HAN}{HIRAGANA}{KATAKANA}]+", text)):
        return "ja" if kana > LEAST_KANA_SHARE * (han + kana) else "zh"
    if not is_installed("py3langid"):
        return None
    import py3langid

    code = py3langid.classify(text.lower())[0]
    return language_code(code) if len(code) == 2 else None


def is_installed(module: str) -> bool:
    """Whether this `module` of the `languages` extra can be imported."""
    try:
        importlib.import_module(module)
    except ImportError:
        return False
    return True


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
    with suppress(ImportError, KeyError):  # no extra, or no stemmer for this language
        import Stemmer

        return Stemmer.Stemmer(language, 0).stemWords(lowered)
    if language == ENGLISH:
        with suppress(ImportError):  # gensim needs Python 3.13 or older
            from gensim.parsing.porter import PorterStemmer

            return list(map(PorterStemmer().stem, lowered))
    return lowered
