"""Find the words in a run of characters from a script that has no spaces."""

import re
from collections.abc import Callable, Sequence
from itertools import pairwise

from ..common.errors import optional, require
from .scripts import HAN, KATAKANA, unspaced_characters

SEGMENTERS = ("pairs", "jieba", "japanese")
_HAN = re.compile(f"[{HAN}]")
_JAPANESE_WORD = re.compile(f"[{KATAKANA}]{{2,}}|[{HAN}]+")


def best_segmenter(language: str | None) -> str:
    """The name of the best segmenter for `language` that is installed."""
    if language == "zh" and optional("rjieba"):
        return "jieba"
    return "japanese" if language == "ja" else "pairs"


def segmenter(name: str) -> Callable[[str], Sequence[str]]:
    """A function from a token to its words. A token in a spaced script is one word."""
    if name != "jieba":
        return {"pairs": pairs, "japanese": _japanese_words}[name]
    cut = require("rjieba", "splitting Chinese text as this model does", "languages").cut
    return lambda token: _negations_joined(cut(token)) if _HAN.match(token) else pairs(token)


def pairs(token: str) -> list[str]:
    """The character bigrams of `token`, which approximate its words without a dictionary."""
    return [first + second for first, second in pairwise(unspaced_characters(token))] or [token]


def _negations_joined(words: list[str]) -> list[str]:
    """不 is a stop word, and without it 不好吃, "not tasty", would count as its opposite."""
    return re.sub(r"(?<!\S)不 ", "不", " ".join(words)).split()


def _japanese_words(token: str) -> list[str]:
    """Content words are written in kanji or katakana, and the grammar around them in hiragana."""
    if not unspaced_characters(token):
        return [token]
    words: list[str] = []
    for run in _JAPANESE_WORD.findall(token):
        if _HAN.match(run):  # a long compound is mostly made of words of two kanji
            words += pairs(run)[:: 1 if len(run) % 2 else 2]
        else:
            words.append(run)
    return words
