"""`Coder`, the scikit-learn estimator. It converts what a user gives, and asks the model."""

import warnings
from collections.abc import Iterable, Sequence
from os import PathLike
from pathlib import Path
from typing import Any, Self

import numpy as np

from .coding.arguments import RULES, CoderArguments
from .coding.examples import Examples, checksums, row_checksums
from .coding.learn import learn
from .coding.model import KIND, Coded, CoderModel
from .coding.sampling import METHODS, random_rows, useful_rows
from .coding.scores import scored_rows, theme_scores
from .coding.shares import ShareTally
from .coding.tables import codebook_pairs, read_codebook
from .coding.themes import (
    Codes,
    as_codebook,
    as_codes,
    check_examples,
    find_themes,
    marks_of,
    read_table,
    theme_key,
    without_label,
)
from .common.arguments import documented
from .common.errors import InputError
from .common.estimator import WordEstimator
from .common.page.collection import numbered_documents
from .common.rules import check, one_of, whole
from .comparison.compare import compared_rows
from .report.changes import Paths, Review, reviewed_codes
from .report.coder import write_coder_report
from .report.request import Request
from .settings import DEFAULT_LIMITS
from .text.sentence_encoder import SentenceEncoder
from .text.texts import as_texts
from .text.tokens import is_missing


@documented
class Coder(WordEstimator[CoderModel], CoderArguments):
    """Gives texts the themes of a codebook, as people gave them to a few.

    `X` is always an iterable of strings. `y` has a list of themes for each text, where [] means
    that none applies and None that the text is not coded. It may also be a (texts, themes) table
    of 0 and 1, with NaN in the rows that are not coded.
    """

    _kind = KIND
    _model_class = CoderModel

    def fit(
        self,
        X: Any,
        y: Any = None,
        *,
        ids: Iterable[Any] | None = None,
        picked: Iterable[bool] | None = None,
        changes: Paths = (),
    ) -> Self:
        """Learn the themes from the coded texts and the codebook, and the language from all texts.

        `ids` name the rows, so that the commands know the coded ones again. `picked` marks those
        that were coded for being hard. `changes` are files that were saved from a coder's page.
        """
        check(self.get_params(False), RULES)
        texts, seed, codebook = _strings(X), self._seed(), self._codebook()
        codes = without_label(as_codes(y, len(texts), list(codebook)), self.none_label)
        names = _one_per_text(range(1, len(texts) + 1) if ids is None else ids, texts, "ids")
        is_picked = _picked(picked, texts)
        (columns,) = without_label([tuple(read_table(y, list(codebook))[0])], self.none_label)
        themes = find_themes(codebook, codes, columns or ())
        review = reviewed_codes(changes, texts, themes) if changes else Review({}, [], [])
        for row, reviewed in review.codes.items():
            is_picked[row] |= codes[row] is None
            codes[row] = tuple(reviewed)
        rows = np.flatnonzero([own is not None for own in codes])
        marks = marks_of([codes[row] for row in rows], list(themes))
        coded_texts = [texts[row] for row in rows]
        keys = checksums(coded_texts)
        check_examples(marks, keys, list(themes))

        with self._messages():
            sentence_encoder = None if self.encoder is None else SentenceEncoder.open(self.encoder)
            encoder, encoded = self._learn_words(texts, False, DEFAULT_LIMITS)
            learnt = learn(encoder, encoded, rows, marks, themes, sentence_encoder, seed)
        reader, parts, (calibration, thresholds, held_out, predicted) = learnt
        scores = theme_scores(marks, predicted, list(themes), scored_rows(keys, is_picked[rows]))
        if changes:
            scores |= {"agreement": review.agreement, "differences": review.differences}
        examples = Examples(
            row_checksums([names[row] for row in rows], coded_texts),
            keys,
            marks,
            held_out,
            encoded.no_answer[rows],
            is_picked[rows],
            np.isin(rows, list(review.codes)),
        )
        self.model_ = CoderModel(
            *(tuple(themes), tuple(themes.values()), seed, encoder, reader, parts),
            *(calibration, thresholds, examples, scores, self.none_label),
        )
        return self

    @property
    def classes_(self) -> np.ndarray:
        """(themes,) their names: in the order of a 0/1 table or the codebook, then sorted."""
        return np.array(self._fitted.themes, object)

    @property
    def scores_(self) -> dict[str, Any]:
        """Cross-validated: `micro_f1`, `macro_f1` and a dict for each of the `themes`."""
        return self._fitted.scores

    def code(self, X: Any, y: Any = None) -> list[list[str]]:
        """The names of each text's themes. The codes in `y`, and those that were learnt, stand."""
        return [self.classes_[row].tolist() for row in self._coded(_strings(X), y).marks]

    def predict(self, X: Any) -> np.ndarray:
        """(texts, themes) 1 where the text has the theme, and else 0."""
        return (self.predict_proba(X) >= self._fitted.thresholds).astype(np.int64)

    def predict_proba(self, X: Any) -> np.ndarray:
        """(texts, themes) the probability that a person would give the text the theme."""
        return self._fitted.probabilities(_strings(X))[0]

    def evidence(self, X: Any) -> list[list[dict[str, Any]]]:
        """For each text, a dict per predicted `theme`: its `probability`, `start` and `end`.

        `text[start:end]` is the sentence or clause that speaks most for the theme.
        """
        texts = _strings(X)
        return self._fitted.evidence(texts, self._fitted.code(texts))

    def score(self, X: Any, y: Any) -> float:
        """The macro F1 on the coded texts, over the themes that the coder and they both have."""
        texts, themes = _strings(X), self._fitted.themes
        codes, known = self._codes(y, texts), set(map(theme_key, themes))
        coded = {row: own for row, own in enumerate(codes) if own is not None}
        if not coded:
            raise InputError("`y` codes none of the texts, so there is nothing to score")
        kept = [tuple(name for name in own if theme_key(name) in known) for own in coded.values()]
        predicted = self.predict([texts[row] for row in coded]).astype(bool)
        return theme_scores(marks_of(kept, themes), predicted, themes)["macro_f1"] or 0.0

    def shares(
        self,
        X: Any,
        y: Any = None,
        *,
        weights: Iterable[float] | None = None,
        picked: Iterable[bool] | None = None,
    ) -> list[dict[str, Any]]:
        """One dict per `theme`: the `count` of texts, and its `share`, from `low` to `high`.

        The share is of those who answered. It allows for the coder's mistakes on the texts that
        `y` codes, which must be a random sample apart from those `picked` for being hard.
        """
        coded = self._coded(_strings(X), y, picked)
        tally = ShareTally(self._fitted).add(coded, coded.members.weighted(weights).weights)
        if tally.warning:
            warnings.warn(tally.warning, stacklevel=2)
        return tally.rows()

    def compare(
        self, X: Any, by: Iterable[Any], y: Any = None, **options: Any
    ) -> list[dict[str, Any]]:
        """Compare the themes by one value per text, with the `options` of `DocNADE.compare`.

        The codes in `y` stand. By a number, a dict also has the theme's `effect` with the other
        themes held equal, from `effect_low` to `effect_high`.
        """
        groups, coded = self._fitted.groups, self._coded(_strings(X), y)
        return compared_rows(groups, coded.members, by, **options)

    def report(
        self, X: Any, path: str | Path, y: Any = None, *, title: str = "Themes", **options: Any
    ) -> None:
        """Write one offline HTML page in which the codes of `X` can be read and corrected.

        The codes in `y` stand. `options` are the other keywords of `DocNADE.report`.
        """
        texts, model = _strings(X), self._fitted
        request = Request(path, numbered_documents(texts), model.seed, title, **options)
        with self._messages():
            write_coder_report(request, model, self._coded(texts, y))

    def sample(self, X: Any, y: Any = None, n: int = 50, method: str = "random") -> list[int]:
        """The positions of `n` uncoded texts to code next: "random" ones, or the most "useful"."""
        check({"n": n, "method": method}, {"n": whole(1), "method": one_of(METHODS)})
        texts = _strings(X)
        coded = self._coded(texts, y)
        if method == "useful":
            return useful_rows(texts, coded, n).tolist()
        return random_rows(coded.is_open, n, self._seed()).tolist()

    def _codebook(self) -> dict[str, str]:
        given: Any = self.codebook
        if isinstance(given, str | PathLike):
            given = read_codebook(given)
        elif hasattr(given, "columns"):
            given = codebook_pairs(given.rename(columns=str).to_dict("records"))
        codebook = as_codebook(given)
        none = self.none_label and theme_key(self.none_label)
        return {name: text for name, text in codebook.items() if theme_key(name) != none}

    def _codes(self, y: Any, texts: Sequence[str]) -> list[Codes]:
        model = self._fitted
        return without_label(as_codes(y, len(texts), model.themes), model.none_label)

    def _coded(self, texts: list[str], y: Any, picked: Iterable[bool] | None = None) -> Coded:
        given, ids = self._codes(y, texts), [str(row + 1) for row in range(len(texts))]
        return self._fitted.code(texts, given, ids, _picked(picked, texts))

    def _stored_arguments(self) -> dict[str, Any]:
        """A codebook is stored by its contents, so that the coder does not depend on its file."""
        model, arguments = self._fitted, super()._stored_arguments()
        if self.codebook is not None:
            arguments["codebook"] = dict(zip(model.themes, model.descriptions, strict=True))
        return arguments


def _strings(X: Any) -> list[str]:
    """The texts of `X`. A missing one is blank."""
    texts = list(as_texts(X))
    for text in texts:
        if not isinstance(text, str) and not is_missing(text):
            raise InputError(f"a coder reads each text as a string, not as {type(text).__name__}")
    return [text if isinstance(text, str) else "" for text in texts]


def _one_per_text(values: Iterable[Any], texts: Sequence[str], argument: str) -> list[Any]:
    if len(values := list(values)) != len(texts):
        raise InputError(f"`{argument}` has {len(values):,} entries for {len(texts):,} texts")
    return values


def _picked(picked: Iterable[bool] | None, texts: Sequence[str]) -> np.ndarray:
    given = [False] * len(texts) if picked is None else picked
    return np.array(_one_per_text(given, texts, "picked"), bool)
