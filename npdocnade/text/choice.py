"""Choose a new model's tokenizer from the estimator's arguments and a sample of the corpus."""

import logging
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from ..common.errors import InputError, optional
from .boilerplate import Boilerplate
from .languages import ENGLISH, guess_language, language_code, lower
from .mixtures import MIN_SHARE, further_languages
from .nonanswers import wording
from .prose import split_prose, undotted
from .segmenters import best_segmenter
from .stoplists import NOISE, english_stop_words, function_words
from .tokens import Tokenizer

log = logging.getLogger(__name__)

MIXED_SHARE = 0.2  # a second language with this share of the documents forms its own topics
_INSTALL = 'run pip install ".[languages]" in the npdocnade checkout'


@dataclass(frozen=True)
class TextOptions:
    """The estimators' arguments of the same names. A default applies if an estimator lacks one."""

    tokenizer: Any = "words"
    lowercase: bool = True
    stop_words: str | Iterable[str] | None = None
    extra_stop_words: Iterable[str] | None = None
    vocabulary: Any = None
    language: str | None = "auto"
    clean: bool = False
    ignore_text: str | Iterable[str] | None = None


def choose_tokenizer(options: TextOptions, sample: Sequence[Any], sentences: bool) -> Tokenizer:
    """The tokenizer for a corpus like `sample`. A language model needs `sentences`."""
    if callable(options.tokenizer):
        tokenizer = Tokenizer("callable", function=options.tokenizer)
    elif options.tokenizer in ("words", "whitespace"):
        tokenizer = Tokenizer(options.tokenizer).resolve_auto(sample)
    else:
        raise InputError(
            f"`tokenizer` must be 'words', 'whitespace' or a callable, not {options.tokenizer!r}"
        )
    is_raw = tokenizer.mode == "words" and any(isinstance(text, str) for text in sample)
    is_prose = is_raw and not sentences and options.vocabulary is None
    cleans, language = is_prose and bool(options.clean), _given_language(options.language)
    others: dict[str, frozenset[str]] = {}
    if is_prose and not language:
        language, others = _detect(sample, cleans)
    segmenters = [best_segmenter(code) for code in (language, *others) if is_raw]
    tokenizer = replace(
        tokenizer,
        lowercase=bool(options.lowercase),
        sentences=sentences,
        language=language,
        clean=cleans,
        segmenter=next((name for name in segmenters if name != "pairs"), "pairs"),
        other_languages=tuple(others),
        emoji=cleans,
        boilerplate=Boilerplate() if cleans else None,
        finds_non_answers=cleans,
        ignored=frozenset(map(wording, _listed(options.ignore_text))),
    )
    if options.vocabulary is not None:
        return tokenizer
    if (is_prose or language) and language != ENGLISH:
        _warn_of_missing_support(tokenizer, options.stop_words, is_raw)
    stop_words = _stop_words(options, tokenizer, is_prose, frozenset().union(*others.values()))
    is_built_in = isinstance(options.stop_words, str)
    drop_scraps = is_raw and (is_built_in or (is_prose and options.stop_words is not None))
    if cleans:
        tokenizer = replace(tokenizer, drop_scraps=drop_scraps, negation=is_built_in)
    elif drop_scraps:
        stop_words |= NOISE
    return replace(tokenizer, stop_words=stop_words)


def warn_if_misjudged(options: TextOptions, tokenizer: Tokenizer, sample: Sequence[Any]) -> None:
    """Warn if a `sample` of the whole corpus is in another language than its first documents."""
    if tokenizer.language and not _given_language(options.language):
        language = guess_language(sample).language
        if language not in tokenizer.languages:
            log.warning(
                f"the first documents are in the language {tokenizer.language}, but most are in "
                f"{language or 'another'}: set `language`, and train again"
            )


def _listed(given: str | Iterable[str] | None) -> list[str]:
    return [given] if isinstance(given, str) else list(() if given is None else given)


def _given_language(name: str | None) -> str | None:
    if name is None or name == "auto":
        return None
    if not isinstance(name, str) or not re.fullmatch(r"[a-z]{2}([-_]\w+)?", name, re.I):
        raise InputError(
            f"`language` must be auto or a two-letter ISO 639-1 code, such as de, not {name!r}"
        )
    return language_code(name)


def _detect(sample: Sequence[Any], may_mix: bool) -> tuple[str | None, dict[str, frozenset[str]]]:
    """The main language, and any others with their stop words."""
    language, other_share = guess_language(sample)
    may_mix = may_mix and (language != ENGLISH or other_share >= MIN_SHARE)
    if language and may_mix and (others := further_languages(sample, language)):
        names = " and ".join([language, *others])
        log.info(f"the text's languages are {names}; set `language` if there is only one")
        if other_share >= MIXED_SHARE or language != ENGLISH:
            log.info("topics follow words, so a theme may get one topic in each language")
        return language, others
    if language and language != ENGLISH:
        log.info(f"the text's language is {language}; set `language` if that is wrong")
    if language and other_share >= MIXED_SHARE:
        advice = "train one model per language, or add those words with `extra_stop_words`"
        advice = advice if optional("py3langid") else _INSTALL
        log.warning(
            f"about {other_share:.0%} of the documents are not in the main language, {language}, "
            f"so their function words may form topics: {advice}"
        )
    return language, {}


def _warn_of_missing_support(tokenizer: Tokenizer, stop_words: Any, is_raw: bool) -> None:
    """Warn if the language has no stop list or word segmenter, and say how to get one."""
    language = tokenizer.language
    is_auto = isinstance(stop_words, str) and stop_words == "auto"
    lacks_list = is_auto and not function_words(language)
    in_pairs = is_raw and tokenizer.split_unspaced and tokenizer.segmenter == "pairs"
    if language == "zh" and in_pairs:
        log.warning(f"the text is Chinese, and is split into pairs of characters: {_INSTALL}")
    elif lacks_list and not optional("stopwordsiso" if language else "py3langid"):
        log.warning(f"the text is not English, so function words will fill the topics: {_INSTALL}")
    elif lacks_list:
        named = f"the language {language}" if language else "the text's language"
        log.warning(
            f"there is no stop list for {named}, so function words may fill the topics: "
            "check `language`, or give a list with `stop_words`"
        )


def _stop_words(
    options: TextOptions, tokenizer: Tokenizer, is_prose: bool, of_others: frozenset[str]
) -> frozenset[str]:
    """The chosen list and the extra words, in the form that the tokens will have."""
    chosen, own = options.stop_words, _listed(options.extra_stop_words)
    english = function_words(ENGLISH) if tokenizer.clean else english_stop_words()
    if not isinstance(chosen, str):
        built_in, own = frozenset[str](), own + _listed(chosen)
    elif chosen == "english":
        built_in = english
    elif chosen == "auto":
        listed = None if tokenizer.language == ENGLISH else function_words(tokenizer.language)
        built_in = (listed or english) | of_others
    else:
        raise InputError(
            f"`stop_words` must be 'auto', 'english', a list of words or None, not {chosen!r}"
        )

    def normalize(entry: str) -> str:
        return lower(tokenizer.normalize(entry.strip()), tokenizer.language)

    words = {normalize(entry) for entry in (*built_in, *own)}
    if tokenizer.clean:
        words.update([undotted(word.rstrip(".")) for word in words])
    if is_prose:  # "covid-19" is two tokens in the text, so it is two in the list
        split = split_prose if tokenizer.clean else tokenizer
        words.update(undotted(token) for entry in own for token in split(normalize(entry)))
    return frozenset(words)
