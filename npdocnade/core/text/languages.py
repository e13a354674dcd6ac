"""What depends on a text's language."""

from collections.abc import Sequence
from contextlib import suppress

ENGLISH = "en"


def stems(words: Sequence[str], language: str | None) -> list[str]:
    """The Snowball stem of each word, in lower case. An unknown `language` is taken for English.

    Without the `languages` extra, English gets Porter's stems and other words stay whole.
    """
    language, lowered = language or ENGLISH, [word.lower() for word in words]
    with suppress(ImportError, KeyError):  # no extra, or no stemmer for this language
        import Stemmer

        return Stemmer.Stemmer(language, 0).stemWords(lowered)
    if language == ENGLISH:
        with suppress(ImportError):  # gensim needs Python 3.13 or older
            from gensim.parsing.porter import PorterStemmer

            return list(map(PorterStemmer().stem, lowered))
    return lowered
