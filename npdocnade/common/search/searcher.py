"""The steps of a search, whether the corpus is held in memory or read from a file."""

import functools
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from numbers import Integral
from typing import Any

import numpy as np
from scipy import sparse

from ...nn.layers import unit_rows
from ...text.languages import guess_language
from ...text.negation import negated_words
from ...text.ragged import Ragged
from ...text.stoplists import function_words
from ..errors import InputError
from ..model import TextModel
from ..rules import Rule, one_of, whole
from . import ranking
from .passages import passages
from .query import Query, parse
from .spelling import readable
from .vectors import joined, sentence_encoder
from .words import Postings, Term, WordIndex

METHODS = ("hybrid", "words", "vector")
LANGUAGE_SAMPLE = 1000  # documents to guess the language from, if the model records none


class Searcher(ABC):
    """Searches `texts`. A subclass supplies their word indexes and vectors."""

    def __init__(self, model: TextModel, texts: Sequence[str]) -> None:
        self._model, self._texts = model, texts
        # A language model's vectors describe a document's style, which a few words do not have.
        self._by_words = not model.encoder.tokenizer.sentences

    def __len__(self) -> int:
        return len(self._texts)

    def search(self, query: str, top: int = 10, method: str | None = None) -> list[dict[str, Any]]:
        """Return the `top` documents for the text `query`, best first.

        Each is a dict with its `index` among the texts, its `score`, and for a topic model the
        `passage` that matched. The list is empty if nothing matches.

        `method` is "words" for BM25, "vector" for the cosine with the query's vector, or "hybrid"
        for both, which is the default. A language model has only "vector". With "words" and
        "hybrid", words in quotation marks must occur as a phrase, and the best hit scores 1.
        -word leaves out the documents that hold it, and word* stands for all that start so.
        """
        methods = METHODS if self._by_words else ("vector",)
        method = methods[0] if method is None else method
        _require("query", query, Rule("a string", lambda x: isinstance(x, str)))
        _require("top", top, whole(1))
        _require("method", method, one_of(methods))
        if not self._by_words:
            return ranking.by_vector(self._query_cosines(query), top)
        parsed = parse(readable(query), function_words(self._language), self._language)
        cosines = None if method == "words" else self._query_cosines(parsed.text)
        if method == "vector":
            if cosines is not None and parsed.excluded:
                cosines[~self._matches(parsed).not_excluded()] = np.nan
            return self._with_passages(ranking.by_vector(cosines, top), parsed.weights)
        matches = self._matches(parsed)
        if method == "words":
            hits = ranking.by_words(matches, top)
        else:
            shares = ranking.WITH_ENCODER if sentence_encoder(self._model) else ranking.NETWORK
            hits = ranking.by_both(matches, cosines, self._vectors, self._counts, top, shares)
        return self._with_passages(hits, matches.passage_weights())

    def similar(self, index: int, top: int = 10) -> list[dict[str, Any]]:
        """Return the `top` other documents whose vectors are nearest to that of document `index`.

        Each is a dict with its `index` and its `score`, the cosine. The list is empty if the
        document has no word that the model knows.
        """
        _require("top", top, whole(1))
        if not (isinstance(index, Integral) and -len(self) <= index < len(self)):
            raise InputError(
                f"`index` must be the position of one of the {len(self):,} texts, not {index!r}"
            )
        target = self._vectors(np.array([index % len(self)]))[0]
        if not target.any():
            return []
        cosines = self._cosines(target)
        cosines[index] = np.nan
        return ranking.by_vector(cosines, top)

    @functools.cached_property
    def _language(self) -> str | None:
        sample = (self._texts[row] for row in range(0, len(self), len(self) // LANGUAGE_SAMPLE + 1))
        return self._model.encoder.tokenizer.language or guess_language(sample).language

    def _with_passages(self, hits: ranking.Hits, weights: dict[Term, float]) -> ranking.Hits:
        shown = passages([self._texts[hit["index"]] for hit in hits], weights, self._language)
        return [hit | {"passage": text} for hit, text in zip(hits, shown, strict=True)]

    def _matches(self, query: Query) -> ranking.Matches:
        matches = ranking.Matches(query, self._word_indexes())
        for term in query.negated:
            rows = matches.postings[term].rows
            negated = WordIndex((self._negated(self._texts[row]) for row in rows), self._language)
            among, counts = negated.postings(term)
            if len(among):  # "very helpful" is then no match for "not helpful"
                matches.postings[term] = Postings(rows[among], counts)
        return matches

    def _negated(self, text: str) -> str:
        """Only the words of `text` that a negation applies to."""
        text = readable(text)
        return " ".join(text[start:end] for start, end, _ in negated_words(text, [self._language]))

    def _query_cosines(self, query: str) -> np.ndarray | None:
        model, encoded = self._model, self._model.encoder.encode([query])
        own = np.zeros(model.width, np.float32)
        if len(encoded.documents.words):
            own = model.query_vector(encoded.documents)
        target = joined(model, own[None], encoded, [query])[0]
        return self._cosines(unit_rows(target)) if target.any() else None

    def _counts(self, rows: np.ndarray) -> sparse.csr_array:
        return self._word_ids(rows).counts(len(self._model.encoder.words))

    @abstractmethod
    def _word_ids(self, rows: np.ndarray) -> Ragged:
        """The model's word ids of these documents."""

    @abstractmethod
    def _word_indexes(self) -> Iterable[WordIndex]:
        """The word indexes of consecutive blocks of the texts."""

    @abstractmethod
    def _cosines(self, target: np.ndarray) -> np.ndarray:
        """(documents,) cosines with the unit vector `target`; NaN if no word is known."""

    @abstractmethod
    def _vectors(self, rows: np.ndarray) -> np.ndarray:
        """(rows, width) the documents' unit vectors; zero if no word is known."""


def _require(name: str, value: Any, rule: Rule) -> None:
    if not rule.test(value):
        raise InputError(f"`{name}` must be {rule.wanted}, not {value!r}")
