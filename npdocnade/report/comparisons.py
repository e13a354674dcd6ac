"""A section of the report for each column that the groups are compared by, and for the labels."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice
from typing import Any, NamedTuple

from ..common.page.collection import Facet, Group, label_column, label_facet
from ..comparison.cells import MAX_CATEGORIES, Cells
from ..comparison.members import Groups, Members
from ..comparison.results import Comparison
from ..comparison.tally import Tally
from ..io.reading.documents import Document
from ..io.values.column import as_text
from . import charts
from .request import Request

FEW_VALUES = 12  # a numeric column with at most this many values also gets a table of them


class Section(NamedTuple):
    """What comparisons.html draws. A number has `means`, and a date has `trends`."""

    name: str
    comparison: Comparison
    grid: charts.Grid | None
    means: charts.Means | None = None
    trends: charts.Trends | None = None


@dataclass
class Comparer:
    """Compares the `groups`, which are numbered by their positions in `main`."""

    main: Facet
    groups: Groups
    members: Members
    request: Request

    def sections(self) -> list[Section]:
        """One for each column of `by`, and then one for the labels unless they are among those."""
        sections = [self._column(name, values) for name, values in self.request.by.items()]
        documents = self.request.documents
        name = label_column(documents) or "label"
        is_several = any(len(document.labels) > 1 for document in documents)
        is_used = name in self.request.by or name == self.request.weights_name
        if not is_used or (is_several and not self.request.reading.get("separator")):
            sections += filter(None, [self._labels(name, documents)])
        return sections

    def _column(self, name: str, values: list[Any]) -> Section:
        # The options are shared, so one for dates is ignored for a column of numbers.
        kind, reading = self.request.kinds.get(name), self.request.reading
        comparison = self._compare(name, values, kind=kind, shared=True, **reading)
        separator = reading.get("separator") if comparison.kind == "category" else None
        cells = [
            (Cells.split(cell, separator) if separator else [cell]) if has_answer else []
            for cell, has_answer in zip(values, self.members.answered.tolist(), strict=True)
        ]
        read = iter(comparison.read(chain.from_iterable(cells)))
        parsed = [[x for x in islice(read, len(own)) if x is not None] for own in cells]
        means, by_group = None, comparison
        if comparison.kind == "number":
            numbers = list(chain.from_iterable(parsed))
            means = charts.Means(self.main, comparison, numbers)
            if len(set(numbers)) > FEW_VALUES:
                return Section(name, comparison, None, means)
            parsed = [list(map(as_text, own)) for own in parsed]
            by_group = self._compare(name, list(map("".join, parsed)), kind="category")
        names = sorted(by_group.groups, key=float) if means else list(by_group.groups)
        position = {group: at for at, group in enumerate(names)}
        groups = [Group(group, group, by_group.groups[group]) for group in names]
        members = [[position[group] for group in own if group in position] for own in parsed]
        facet = Facet(f"by.{name}", name, groups, members)
        trends = charts.Trends(self.main, comparison) if comparison.kind == "date" else None
        return Section(name, comparison, charts.Grid(self.main, facet, by_group), means, trends)

    def _labels(self, name: str, documents: Sequence[Document]) -> Section | None:
        pairs = zip(documents, self.members.answered.tolist(), strict=True)
        documents = [d if has_answer else d._replace(labels=()) for d, has_answer in pairs]
        if not (facet := label_facet(documents)):
            return None
        # The rarest labels share one group, which is not drawn.
        values = [
            [min(at, MAX_CATEGORIES - 1) for at in own if facet.groups[at].value]
            for own in facet.members
        ]
        found = self._compare(name, values, kind="category", separator=",")
        estimates = [replace(e, group=facet.groups[int(e.group)].value) for e in found.estimates]
        comparison = replace(found, estimates=estimates)
        grid = charts.Grid(self.main, facet._replace(title=name), comparison)
        return Section(name, comparison, grid)

    def _compare(self, name: str, values: list[Any], **reading: Any) -> Comparison:
        within = self.request.within if self.request.within != name else None
        table = {**self.request.others, name: values}
        found = Tally(self.groups, name, within, **reading).add(self.members, table).result()
        shown = {"", *self.request.by, *(self.request.documents[0].columns or ())}
        unnamed = "a column that this page leaves out"
        estimates = [
            e if e.explained_by in shown else replace(e, explained_by=unnamed)
            for e in found.estimates
        ]
        return replace(found, estimates=estimates)
