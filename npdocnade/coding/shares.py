"""Each theme's share of those who answered, allowing for the coder's mistakes.

This is prediction-powered inference (Angelopoulos et al., 2023). The share is the mean probability
over all rows, plus the mean error over the rows that people coded. It has no bias however poor the
coder is, provided that those rows are a random sample and that the coder did not learn their
answers, which is why their probabilities come from the cross-validation.
"""

from typing import Any, Self

import numpy as np

from ..comparison.sums import share_interval
from .model import Coded, CoderModel

MIN_SAMPLE = 20  # fewer coded rows tell too little about the coder's errors
# A sample may show no error in a rare theme only by luck. Like Agresti and Coull's added
# successes, this many errors are added when the variance is estimated.
UNSEEN_ERRORS = 1.0
NOT_RANDOM_Z = 4.5  # no theme of a random sample is this many standard errors from the whole


class _Mean:
    """The weighted mean of each column of rows that come a block at a time."""

    def __init__(self, n_columns: int) -> None:
        self.count = 0
        self.sums = np.zeros((2, 3, n_columns))  # of w ** (1 or 2) * x ** (0, 1 or 2)

    def add(self, values: np.ndarray, weights: np.ndarray) -> None:
        self.count += int(np.count_nonzero(weights))
        for power in range(3):
            self.sums[:, power] += np.stack([weights, weights**2]) @ values.astype(float) ** power

    @property
    def mean(self) -> np.ndarray:
        return self.sums[0, 1] / self.sums[0, 0]

    @property
    def size(self) -> np.ndarray:
        """Kish's effective number of rows."""
        return self.sums[0, 0] ** 2 / self.sums[1, 0]

    @property
    def variance(self) -> np.ndarray:
        """Of the mean, by linearization, as for a survey with sampling weights."""
        squares = self.sums[1, 2] - 2 * self.mean * self.sums[1, 1] + self.mean**2 * self.sums[1, 0]
        return np.maximum(squares, 0) / self.sums[0, 0] ** 2


class ShareTally:
    """Counts the themes of a corpus, a block at a time."""

    def __init__(self, model: CoderModel) -> None:
        self.model, n_themes = model, len(model.themes)
        self.counts, self.marked_non_answers = np.zeros(n_themes, np.int64), 0
        self.marks, self.probabilities = _Mean(n_themes), _Mean(n_themes)  # of those who answered
        self.errors, self.sampled_probabilities = _Mean(n_themes), _Mean(n_themes)  # of the sample

    def add(self, coded: Coded, weights: np.ndarray | None = None) -> Self:
        """Count a block of rows, which may have survey `weights`."""
        weights = ~coded.no_answer * (1.0 if weights is None else np.asarray(weights, float))
        self.counts += coded.marks.sum(axis=0)
        self.marked_non_answers += int(coded.marks[coded.no_answer].any(axis=1).sum())
        self.marks.add(coded.marks, weights)
        self.probabilities.add(coded.held_out, weights)
        marks, probabilities = coded.marks[coded.sampled], coded.held_out[coded.sampled]
        self.errors.add(marks - probabilities, weights[coded.sampled])
        self.sampled_probabilities.add(probabilities, weights[coded.sampled])
        return self

    def rows(self) -> list[dict[str, Any]]:
        """For each `theme`, the `count` of rows marked, and its `share` from `low` to `high`."""
        blank = [None] * len(self.counts)
        columns: list[Any] = [blank, blank, blank]
        if self.marks.count and (errors := self._errors()):
            columns = [column.tolist() for column in self._corrected(errors)]
        elif self.marks.count:
            columns[0] = self.marks.mean.tolist()
        rows = zip(self.model.themes, self.counts.tolist(), *columns, strict=True)
        keys = ("theme", "count", "share", "low", "high")
        return [dict(zip(keys, row, strict=True)) for row in rows]

    @property
    def note(self) -> str:
        """What the shares rest on, in a sentence or two."""
        errors, start = self._errors(), f"Shares are of the {self.marks.count:,} who answered"
        if n_silent := self.marked_non_answers:
            start = f"Counts include {n_silent:,} non-answers that have a theme. {start}"
        if not errors:
            return (
                f"{start}, as the coder marked them. To allow for its mistakes and get intervals, "
                f"code a random sample of at least {MIN_SAMPLE} rows."
            )
        start += f", corrected by the coder's mistakes on {errors.count:,} coded rows"
        if errors is not self.errors:
            return f"{start} of the corpus that it learnt from. This corpus must be like that one."
        return f"{start}, which must be a random sample."

    @property
    def warning(self) -> str | None:
        """Says so if the coded rows are unlike the rest, as a random sample would not be."""
        if self.errors.count < MIN_SAMPLE:
            return None
        whole, sample = self.probabilities, self.sampled_probabilities
        spread = (whole.variance * whole.size + UNSEEN_ERRORS / sample.size) / sample.size
        gaps = np.abs(sample.mean - whole.mean) / np.sqrt(spread)
        if gaps.max() < NOT_RANDOM_Z:
            return None
        return (
            "the coded rows do not look like a random sample, most of all in the theme "
            f"{self.model.themes[gaps.argmax()]!r}, so the shares may be biased"
        )

    def _errors(self) -> _Mean | None:
        """The errors on this corpus's coded rows, or else on those that the coder learnt from."""
        if self.errors.count >= MIN_SAMPLE or 0 < self.errors.count == self.marks.count:
            return self.errors
        examples, errors = self.model.examples, _Mean(len(self.counts))
        is_sampled = ~examples.picked & ~examples.no_answer
        errors.add(examples.marks - examples.held_out, is_sampled.astype(float))
        return errors if errors.count >= MIN_SAMPLE else None

    def _corrected(self, errors: _Mean) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        whole = self.probabilities
        share = np.clip(whole.mean + errors.mean, 0, 1)
        uncoded = 1 - self.errors.count / whole.count if errors is self.errors else 1
        # The rows are a sample of the people, and the coded rows are a sample of the rows.
        smoothed = (share * errors.size + UNSEEN_ERRORS) / (errors.size + 2 * UNSEEN_ERRORS)
        spread = smoothed * (1 - smoothed)
        of_errors = errors.variance + UNSEEN_ERRORS / errors.size**2
        variance = spread / whole.size + uncoded * of_errors
        return share, *share_interval(share, spread / variance)
