"""A comparison, built from blocks of documents. T topics, G groups or periods, B documents."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import compress
from typing import Any, NamedTuple, Self

import numpy as np
from scipy import sparse

from ..common.errors import InputError
from ..common.spool import Spool
from ..io.values.column import as_text
from ..io.values.kinds import guess_kind
from ..text.excerpts import excerpt
from . import differences
from .cells import FEW_VALUES, Cells
from .differences import are_clear
from .effects import effects
from .members import Groups, Members, require_answers
from .results import Comparison, Estimate
from .sums import Figures, Sums

MAX_CELLS = 100_000  # groups times strata

# The arguments of `Sums.add`: marks, weights, strata, cells and y.
Block = tuple[sparse.csr_array, np.ndarray, np.ndarray, np.ndarray, Any]


class Findings(NamedTuple):
    """The estimates, before they have their names."""

    figures: Figures  # (T, G), or (T, 1) for a number
    verdicts: np.ndarray  # (T, G), or (T, 1) for a number or a date
    order: np.ndarray  # flat indices of the figures
    link: Callable[[Sums], differences.Link]  # measures each verdict again, within other strata


class Tally:
    """Compares the `topics` by the column `by`, at a fixed mix of the column `within` if given.

    `reading` are the arguments of `Cells`. The blocks wait in a spool as numbers, without texts.
    """

    def __init__(self, topics: Groups, by: str, within: str | None = None, **reading: Any) -> None:
        if within == by:
            raise InputError(f"`within` and `by` are both {by}: hold another column fixed")
        self.topics, self.by, self.period = topics, Cells(by, **reading), reading.get("period")
        self.conventions = {key: reading.get(key) for key in ("date_order", "decimal")}
        self.within = Cells(within, **self.conventions, shared=True) if within else None
        self.others: dict[str, Cells] = {}  # the columns that may explain a difference
        self.spool = Spool[Any]()
        # For each block, where its marks (under None) and each of its columns are in the spool.
        self.places: list[dict[str | None, int]] = []
        self.total = self.answered = self.counted = 0
        self.is_weighted = False

    def add(self, members: Members, table: Mapping[str, Sequence[Any]]) -> Self:
        """Add documents. `table` has `by`, `within`, and any columns that may explain a verdict."""
        self.is_weighted = members.weights is not None
        weights = np.ones(len(members.marks)) if members.weights is None else members.weights
        kept = members.answered & (weights > 0)
        if not self.total and not self.within:
            names = [name for name in table if name != self.by.name]
            self.others = {name: Cells(name, **self.conventions, shared=True) for name in names}
        self.total += len(kept)
        self.answered += int(members.answered.sum())
        self.counted += int(kept.sum())
        keep, ids = kept.tolist(), {}
        for cells in filter(None, [self.by, self.within]):
            ids[cells.name] = cells.add(list(compress(table[cells.name], keep)))
        for name, cells in list(self.others.items()):  # each is kept only while it has few values
            del self.others[name]
            with suppress(InputError):  # a column that was not asked for must stop nothing
                values = list(compress(table[name], keep))
                found = cells.add(values)
                if len(cells.values) <= FEW_VALUES or _are_dates(values[:FEW_VALUES], name):
                    self.others[name], ids[name] = cells, found
        if kept.any():
            places = {name: len(self.spool) + at for at, name in enumerate([None, *ids])}
            self.spool.append((sparse.csr_array(members.with_rest()[kept]), weights[kept]))
            self.spool.extend(ids.values())
            self.places.append(places)
        return self

    def result(self) -> Comparison:
        """The comparison of all that was added. It can be asked for once."""
        with self.spool:
            require_answers(self.answered, self.counted)
            self._sort()
            by, sums, kind = self.by, self._sums(self.within), self.by.reader.kind
            find = {"number": self._means, "date": self._periods}.get(str(kind), self._categories)
            estimates = self._estimates(sums, find(sums))
        missing = self.counted - int(sums.counts[-1, -1])
        sizes = dict(zip(by.groups, sums.counts[-1].tolist(), strict=False))
        return Comparison(
            by.reader,
            estimates,
            groups={} if kind == "number" else sizes,
            period=by.period,
            times=by.places.tolist() if kind == "date" else [],
            missing=missing,
            notes=self._notes(sums, missing),
            basis=self._basis(),
            noun=self.topics.noun,
            sums=sums,
            numbers=[number for number, _ in self.topics.labels],
        )

    @property
    def _is_number(self) -> bool:
        return self.by.reader.kind == "number"

    def _sort(self) -> None:
        """Sort the cells of `by` and `within` into groups, and refuse too few or too many."""
        by, within = self.by, self.within
        by.sort()
        if not by.groups:
            notes = " ".join(by.reader.notes())
            advice = f" that can be read as a {by.reader.kind}: change `kind`. {notes}"
            raise InputError(f"{by.name} holds no values{advice if notes else ' to compare by'}")
        self.centre = float(np.nanmedian(by.values))  # so that large numbers keep their digits
        if within:
            within.sort()
            if len(within.groups) > self.counted / 2 or self._n_cells(within) > MAX_CELLS:
                raise InputError(
                    f"{within.name} has {len(within.groups):,} different values, which leaves too "
                    "few answers in each: choose a column with fewer for `within`"
                )

    def _n_cells(self, strata: Cells) -> int:
        return len(strata.groups) * (1 if self._is_number else len(self.by.groups))

    def _blocks(self, strata: Cells | None) -> Iterator[Block]:
        """The documents with no value of `strata` form one more stratum, the first."""
        values = np.array(self.by.values) - self.centre if self._is_number else None
        has_blanks = int(strata.group_of.min() < 0) if strata else 0
        for places in self.places:
            marks, weights = self.spool[places[None]]
            rows, found = self.spool[places[self.by.name]]
            groups, y = self.by.group_of[found], None
            if values is not None:
                y = np.zeros(len(weights))
                y[rows] = np.nan_to_num(values[found])
            own = np.zeros(len(weights), int)
            if strata:
                own += strata.group_of[self.spool[places[strata.name]][1]] + has_blanks
            yield marks, weights, own, np.array([rows, groups])[:, groups >= 0], y

    def _sums(self, strata: Cells | None) -> Sums:
        n_strata = len(np.unique(strata.group_of)) if strata else 1
        sums = Sums(len(self.topics.labels), n_strata, len(self.by.groups), self._is_number)
        for block in self._blocks(strata):
            sums.add(*block)
        return sums

    def _means(self, sums: Sums) -> Findings:
        figures = Figures(*(np.reshape(figure, (-1, 1)) + self.centre for figure in sums.means()))
        scores = differences.mean_link(sums).scores
        clear = are_clear(sums, differences.normal_p_values(scores))
        clear &= _interval_agrees(figures, scores)
        order = np.lexsort((-np.abs(scores[:, 0]), ~clear[:, 0]))
        verdicts = _verdicts(scores, clear, "higher", "lower")
        return Findings(figures, verdicts, order[sums.counts[order, -1] > 0], differences.mean_link)

    def _shares(self, sums: Sums) -> tuple[Figures, np.ndarray, np.ndarray]:
        """(T, G) the shares, their z-scores, and which of them are clear."""
        *ends, overall = sums.shares()
        figures = Figures._make([*(figure[:, :-1] for figure in ends), overall])
        scores = differences.group_link(sums).scores.round(9)  # so that two groups tie
        if not (self.is_weighted or self.within):
            return figures, scores, are_clear(sums, differences.exact_p_values(sums.counts))
        clear = are_clear(sums, differences.skewed_p_values(sums))
        return figures, scores, clear & _interval_agrees(figures, scores)

    def _categories(self, sums: Sums) -> Findings:
        figures, scores, clear = self._shares(sums)
        order = np.lexsort((-scores.ravel(), -np.abs(scores).ravel(), ~clear.ravel()))
        verdicts = _verdicts(scores, clear, "higher", "lower")
        return Findings(figures, verdicts, order, differences.group_link)

    def _periods(self, sums: Sums) -> Findings:
        (figures, scores, clear), trend = self._shares(sums), differences.trend_scores(sums)
        steady = are_clear(sums, differences.normal_p_values(trend))
        uneven = clear.any(axis=1) & ~steady
        verdicts = np.where(uneven, "uneven", _verdicts(trend, steady, "rising", "falling"))
        strength = np.maximum(np.abs(scores).max(axis=1) * clear.any(axis=1), np.abs(trend))
        topics = np.lexsort((-strength, verdicts == ""))
        order = np.arange(scores.size).reshape(scores.shape)[topics].ravel()
        peaks = np.abs(scores * clear).argmax(axis=1)[:, None]

        def link(sums: Sums) -> differences.Link:
            """With time, or for an uneven topic with the period that stands out most."""
            with_time = differences.trend_link(sums, differences.mean_ranks(sums))
            with_peak = np.take_along_axis(np.array(differences.group_link(sums)), peaks[None], 2)
            return differences.Link(*np.where(uneven[:, None], with_peak, with_time))

        return Findings(figures, verdicts[:, None], order, link)

    def _explanations(self, sums: Sums, findings: Findings) -> np.ndarray:
        """For each verdict, the column with the fewest values that explains it, or ""."""
        names, kind = np.full(findings.verdicts.shape, "", object), str(self.by.reader.kind)
        usable = []
        for cells in self.others.values() if (findings.verdicts != "").any() else ():
            with suppress(InputError):
                cells.sort()
                # Beside a rating or a date, a second one mostly measures the same thing.
                is_alike = cells.reader.kind == kind != "category"
                if not is_alike and 0 < self._n_cells(cells) <= min(self.counted / 2, MAX_CELLS):
                    usable.append(cells)
        for cells in sorted(usable, key=lambda cells: len(cells.groups)):
            if not differences.restates(within := self._sums(cells)):
                found = differences.explained(findings.link(sums), findings.link(within), kind)
                names[found & (findings.verdicts != "") & (names == "")] = cells.name
        return names

    def _estimates(self, sums: Sums, findings: Findings) -> list[Estimate]:
        is_number, labels = self._is_number, self.topics.labels
        counts = sums.counts[:-1, -1:] if is_number else sums.counts[:-1, :-1]
        tables = counts, *findings.figures, findings.verdicts, self._explanations(sums, findings)
        fields = [table.ravel().tolist() for table in np.broadcast_arrays(*tables)]
        if is_number and self.topics.noun == "theme":
            found = effects(lambda: self._regressors(sums.table.shape[2]), counts[:-1, 0])
            fields.append([*map(tuple, found.tolist()), None])
        cells = [(*topic, g) for topic in labels for g in ([""] if is_number else self.by.groups)]
        order = [at for at in findings.order if cells[at][0] is not None or counts[-1].any()]
        return [Estimate(*cells[at], *(values[at] for values in fields)) for at in order]

    def _regressors(self, n_strata: int) -> Iterator[tuple[Any, np.ndarray, Any]]:
        """The themes, and an intercept for each stratum."""
        for marks, weights, strata, (rows, _), y in self._blocks(self.within):
            X = sparse.hstack([marks[:, :-1], sparse.eye_array(n_strata).tocsr()[strata]], "csr")
            yield X[rows], weights[rows], y[rows]

    def _basis(self) -> str:
        how = ["weighted"] if self.is_weighted else []
        how += [f"at a fixed mix of {self.within.name}"] if self.within else []
        basis = ", ".join([f"The figures are of the {self.answered:,} who answered", *how])
        n_silent = self.total - self.answered
        return basis + (f"; {n_silent:,} more gave no answer." if n_silent else ".")

    def _notes(self, sums: Sums, missing: int) -> list[str]:
        by, of_all, notes = self.by, f"of {self.answered:,} documents", []
        if self.counted < self.answered:
            notes.append(f"Left out {self.answered - self.counted:,} {of_all}, whose weight is 0.")
        if n_blank := missing if by.separator else by.reader.n_blank:
            notes.append(f"Left out {n_blank:,} {of_all}, in which {by.name} is missing.")
        notes += by.reader.notes()
        if len(by.groups) == 1 and not self._is_number:
            only = excerpt(by.groups[0], 40)
            notes.append(f"All the values of {by.name} fall in {only!r}, so nothing can differ.")
        if self.period and by.period not in (self.period, None):
            notes.append(
                f"Compared by year, not by {self.period}, since {by.name} holds only years."
            )
        return notes + self._missing_strata(sums)

    def _missing_strata(self, sums: Sums) -> list[str]:
        """A note if some groups lack some strata."""
        counts = sums.table[0, :-1, :, -1] if self._is_number else sums.table[0, -1, :, :-1].T
        present = counts[counts.any(axis=1)][:, counts.any(axis=0)] > 0
        if not self.within or present.all():
            return []
        name = self.within.name
        units = self.topics.noun if self._is_number else self.by.period or "group"
        if present.sum(axis=0).max() == 1:
            return [
                f"No two {units}s share a value of {name}, so at a fixed mix nothing can differ."
            ]
        return [
            f"{(~present.all(axis=1)).sum():,} of {len(present):,} {units}s lack some value of "
            f"{name}, and are compared on the values that they have."
        ]


def _are_dates(values: Sequence[Any], name: str) -> bool:
    return guess_kind(Counter(map(as_text, values)), name) == "date"


def _interval_agrees(figures: Figures, scores: np.ndarray) -> np.ndarray:
    """An approximate test is rough for few documents, so the interval must agree with it."""
    return np.where(scores > 0, figures.low > figures.overall, figures.high < figures.overall)


def _verdicts(scores: np.ndarray, clear: np.ndarray, above: str, below: str) -> np.ndarray:
    return np.where(clear, np.where(scores > 0, above, below), "")
