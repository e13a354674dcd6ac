"""Find the words in a run of characters from a script that has no spaces."""

import re
from collections.abc import Callable, Sequence
from importlib.util import find_spec
from itertools import pairwise

from ..errors import require
from .scripts import HAN, KATAKANA, unspaced_characters

SEGMENTERS = ("pairs", "jieba", "japanese")
_HAN = re.compile(f"[{HAN}]")
_JAPANESE_WORD = re.compile(f"[{KATAKANA}]{{2,}}|[{HAN}]+")


def best_segmenter(language: str | None) -> str:
    """The name of the best segmenter for `language` that is installed."""
    if language == "zh" and find_spec("rjieba"):
        return "jieba"
    return "japanese" if language == "ja" else "pairs"


def segmenter(name: str) -> Callable[[str], Sequence[str]]:
    """A function from a token to its words. A token in a spaced script is one word."""
    if name != "jieba":
        return {"pairs": pairs, "japanese": _japanese_words}[name]
    cut = require("rjieba", "splitting Chinese text as this model does", "languages").cut
    return lambda token: cut(token) if _HAN.match(token) else pairs(token)


def pairs(token: str) -> list[str]:
    """Each two neighbouring characters. With no dictionary, these come nearest to the words."""
    return [first + second for first, second in pairwise(unspaced_characters(token))] or [token]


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
