"""Text -> tokens, in any script."""

from __future__ import annotations

import functools
import re
import string
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from ..errors import InputError

END = "</s>"
SENTENCE_MARKS = ".!?…。！？।؟"
CLOSERS = "\"')]}’”»」』）"
# Thai, Lao, Myanmar, Khmer, kana and Han: scripts that put no spaces between words.
UNSPACED = (
    "\u0e01-\u0e30\u0e32\u0e33\u0e40-\u0e46\u0e81-\u0eb0\u0eb2\u0eb3\u0ebd-\u0ec6\u1000-\u102a"
    "\u1780-\u17b3\u3005-\u3007\u3041-\u3096\u309d-\u309f\u30a1-\u30fa\u30fc-\u30ff\u3400-\u4dbf"
    "\u4e00-\u9fff\uf900-\ufaff\uff66-\uff9f\U00020000-\U0003ffff"
)
LONGEST_MEAN_WORD = 6  # longer runs between spaces are phrases, not words

# scikit-learn's list has some words that carry a topic, and lacks what "didn't" leaves behind.
_TOPICAL = "amount bill bottom cry detail fill fire front interest mill side system thick thin top"
_EXTRA = (
    "s t ll ve don doesn didn isn aren wasn weren hasn haven hadn couldn wouldn shouldn "
    "does did doing just said says"
)


def english_stop_words(with_noise: bool) -> frozenset[str]:
    """The built-in list. `with_noise` adds what splitting raw text leaves: letters and 0 to 99."""
    from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

    words = ENGLISH_STOP_WORDS.difference(_TOPICAL.split()).union(_EXTRA.split())
    numbers = (f"{number:0{width}}" for number in range(100) for width in (1, 2))
    return words.union(string.ascii_lowercase, numbers) if with_noise else words


def is_missing(value: Any) -> bool:
    """Whether `value` is None, NaN or pandas' NA."""
    return not isinstance(value, str) and str(value) in ("None", "nan", "<NA>")


@functools.cache
def _marks() -> str:
    # Python's \w leaves out combining marks, and so would shred Hindi.
    codes = (*range(0x300, 0x20000), *range(0xE0100, 0xE01F0))
    marks = (chr(code) for code in codes if unicodedata.category(chr(code)).startswith("M"))
    return "".join(marks) + "\u200c\u200d"


@functools.cache
def _pattern(ascii_only: bool, punctuation: bool) -> re.Pattern[str]:
    marked = "" if ascii_only else f"(?:(?=[^\\x00-\\u02ff])[{_marks()}])*"
    letters = "[a-zA-Z0-9]+" if ascii_only else f"(?:[^\\W_{UNSPACED}]+{marked})+"
    joiner = r"(?:[_'’-]|(?<=\d)[.,:](?=\d))" if punctuation else "_"
    choices = [f"{letters}(?:{joiner}{letters})*"]
    if not ascii_only:
        choices.append(f"(?:[{UNSPACED}]{marked})+")
    if punctuation:
        choices.append(r"\.+|-+|`+|'+|\S")
    return re.compile("|".join(choices))


_UNSPACED_CHARACTER = re.compile(f"[{UNSPACED}][^{UNSPACED}]*")


@dataclass(frozen=True)
class Tokenizer:
    """All that a model must remember to split later texts as it split its own."""

    mode: str = "words"  # or "whitespace", or "callable" for `function`
    lowercase: bool = True
    stop_words: frozenset[str] = frozenset()
    sentences: bool = False  # keep punctuation, and put END after each sentence
    split_unspaced: bool = True  # False when the corpus has spaces between its Chinese words
    function: Callable[[str], Iterable[str]] | None = None
    language: str | None = None  # ISO 639-1; None if it is not known

    def __call__(self, document: Any) -> list[str]:
        """The tokens of a string, of a list that is already tokens, or of a missing value."""
        if isinstance(document, str):
            text = self.normalize(document)
            lines = [
                self._split(line) for line in (text.splitlines() if self.sentences else [text])
            ]
        elif isinstance(document, Iterable) and not isinstance(document, bytes | dict):
            lines = [[self.normalize(str(token)) for token in document]]
        elif is_missing(document):
            return []
        else:
            raise InputError(
                f"a document must be a string or a list of tokens, not {type(document).__name__}"
            )
        if stop_words := self.stop_words:
            lines = [[token for token in line if token.lower() not in stop_words] for line in lines]
        return [token for line in lines for token in _ended(line)] if self.sentences else lines[0]

    def normalize(self, text: str) -> str:
        """`text` in the letter case and Unicode form that tokens have."""
        return unicodedata.normalize("NFC", text.lower() if self.lowercase else text)

    def suited_to(self, sample: Sequence[Any]) -> Tokenizer:
        """Leave unspaced scripts whole if the texts of `sample` come with their words spaced."""
        texts = [text[:2000] for text in sample if isinstance(text, str) and not text.isascii()]
        runs = [run for text in texts for run in re.findall(f"[{UNSPACED}]+ ?", text)]
        spaced = sum(run.endswith(" ") for run in runs)
        short = sum(map(len, runs)) - spaced < LONGEST_MEAN_WORD * len(runs)
        return replace(self, split_unspaced=not (short and 2 * spaced >= len(runs)))

    def _split(self, text: str) -> list[str]:
        if self.function:
            return [str(token) for token in self.function(text)]
        if self.mode == "whitespace":
            return text.split()
        tokens = _pattern(text.isascii(), self.sentences).findall(text)
        if text.isascii() or not self.split_unspaced:
            return tokens
        return [piece for token in tokens for piece in self._pieces(token)]

    def _pieces(self, token: str) -> list[str]:
        """A language model reads single characters; a bag of words needs pairs to see words."""
        characters = _UNSPACED_CHARACTER.findall(token)
        if len(characters) < 2:
            return [token]
        if self.sentences:
            return characters
        return [first + second for first, second in zip(characters, characters[1:], strict=False)]


def _ended(line: list[str]) -> list[str]:
    """The tokens with END after each sentence; closing quotes stay with the sentence they close."""
    tokens: list[str] = []
    ending = False
    for token in line:
        if ending and token != END and token.strip(SENTENCE_MARKS + CLOSERS):
            tokens.append(END)
            ending = False
        tokens.append(token)
        ending = token != END and (ending or not token.strip(SENTENCE_MARKS))
    return [*tokens, END] if tokens and tokens[-1] != END else tokens
