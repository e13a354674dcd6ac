"""Each topic's or theme's count, share and quotes, collected block by block. B documents."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np
from scipy import sparse

from .members import Groups, Members, require_answers
from .sums import Sums

REPEAT_SHARE = 0.2  # of a topic's documents; a text that makes up so much of it is shown
LEAST_REPEATS = 5
KEPT_TEXTS = 500  # per topic; a text that is much repeated stays among its commonest
TEXT_WIDTH = 200  # characters that are kept of a repeated text


class Repeats:
    """Counts the commonest texts in bounded memory, whatever their case and final full stop."""

    def __init__(self) -> None:
        self.total = 0
        self.counts: Counter[int] = Counter()
        self.texts: dict[int, str] = {}

    def add(self, text: str) -> None:
        """Count one more document."""
        self.total += 1
        self.counts[key := _key(text)] += 1
        self.texts.setdefault(key, text[:TEXT_WIDTH].strip())
        if len(self.counts) > 2 * KEPT_TEXTS:
            self.counts = Counter(dict(self.counts.most_common(KEPT_TEXTS)))
            self.texts = {key: self.texts[key] for key in self.counts}

    def commonest(self, count: int) -> list[dict[str, Any]]:
        """The `text` and `count` of each."""
        return [{"text": self.texts[key], "count": n} for key, n in self.counts.most_common(count)]

    @property
    def dominant(self) -> dict[str, Any] | None:
        """The commonest text, if it makes up much of all."""
        least = max(LEAST_REPEATS, REPEAT_SHARE * self.total)
        return next((found for found in self.commonest(1) if found["count"] >= least), None)


def repeated_texts(
    texts: Iterable[str], counted: np.ndarray, n_topics: int
) -> list[dict[str, Any] | None]:
    """For each topic, the `text` that makes up much of it and its `count`, or None."""
    repeats = [Repeats() for _ in range(n_topics)]
    for text, row in zip(texts, counted.tolist(), strict=True):
        if row >= 0:
            repeats[row].add(text)
    return [own.dominant for own in repeats]


class Summary:
    """What `topics`, `code`, the workbook and the page say of each group, and then of the rest."""

    def __init__(self, groups: Groups, n_quotes: int = 3) -> None:
        self.groups, self.n_quotes, size = groups, n_quotes, len(groups.labels)
        self.sums, self.non_answers = Sums(size, 1, 1), Repeats()
        self.repeats = [Repeats() for _ in range(size)]
        self.quotes: list[dict[Any, dict[str, Any]]] = [{} for _ in range(size)]
        self.is_weighted = False

    def add(
        self,
        members: Members,
        texts: Sequence[str],
        scores: np.ndarray,
        ids: Sequence[str],
        key_of: Callable[[int], Any] | None = None,
    ) -> None:
        """Add documents. Those with the highest `scores`, (B,) or (B, T), are quoted.

        Of documents with the same text, or the same `key_of` their row, only one is quoted.
        """
        # A table's blank row is kept in its place, with no id, and is no document.
        is_document = np.array([bool(own) for own in ids], bool)
        marks = members.with_rest() & is_document[:, None]
        scores = np.broadcast_to(scores.T, members.marks.T.shape).T
        rows = np.flatnonzero(members.answered & is_document)
        self.is_weighted = members.weights is not None
        weights = np.ones(len(marks)) if members.weights is None else members.weights
        strata = np.zeros(len(marks), int)
        self.sums.add(sparse.csr_array(marks), weights, strata, np.array([rows, 0 * rows]))
        for row in np.flatnonzero(~members.answered & is_document).tolist():
            self.non_answers.add(texts[row])
        for at, (repeats, best) in enumerate(zip(self.repeats, self.quotes, strict=True)):
            own = np.flatnonzero(marks[:, at])
            # The rest has nothing to be typical of, so its first documents are quoted.
            is_rest = at == members.marks.shape[1]
            fits = np.zeros(len(own)) if is_rest else scores[own, at]
            offered: set[Any] = set()
            for place in np.argsort(-fits, kind="stable").tolist():
                repeats.add(text := texts[row := int(own[place])])
                if len(offered) < self.n_quotes:
                    offered.add(key := key_of(row) if key_of else _key(text))
                    quote = {"score": float(fits[place]), "id": ids[row], "text": text}
                    best.setdefault(key, quote)
            ranked = sorted(best.items(), key=lambda entry: -entry[1]["score"])
            self.quotes[at] = dict(ranked[: self.n_quotes])

    @property
    def answered(self) -> int:
        """The number of documents that give an answer."""
        return int(self.sums.counts[-1, -1])

    @property
    def no_answer(self) -> int:
        """The number of those that give none."""
        return self.non_answers.total

    @property
    def basis(self) -> str:
        """A sentence on what the shares are of."""
        weighted = "weighted, and " if self.is_weighted else ""
        silent = f"; {self.no_answer:,} more gave no answer" if self.no_answer else ""
        return f"Shares are {weighted}of the {self.answered:,} who answered{silent}."

    @property
    def rows(self) -> list[dict[str, Any]]:
        """`topic`, `name`, `count`, `share`, `low`, `high`, `quotes` and `repeated`."""
        if self.answered:
            require_answers(self.answered, self.sums.table[1].sum())
        figures = np.array(self.sums.shares()[:3])[..., -1].T.tolist()
        return [
            {"topic": number, "name": name, "count": self.repeats[at].total}
            | dict(zip(("share", "low", "high"), figures[at], strict=True))
            | {"quotes": list(self.quotes[at].values()), "repeated": self.repeats[at].dominant}
            for at, (number, name) in enumerate(self.groups.labels)
        ]


def _key(text: str) -> int:
    return hash(" ".join(text.casefold().split()).rstrip(".! "))
