"""What a user asks of a report of topics or themes, and the columns that follow from it."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from ..common.errors import InputError
from ..common.page.page import MAX_SIZE, Page
from ..comparison.compare import is_categorical, name_of_within
from ..comparison.members import Members, one_per_document
from ..io.reading.documents import Document

# So that the page can show the command that applies its changes: the paths of the corpus and of
# the model, and that command's options as shell words.
Origin = tuple[str, str, Sequence[str]]


class Request:
    """The checked keywords of `DocNADE.report`. Those in `reading` say how to read `by`."""

    def __init__(
        self,
        path: str | Path,
        documents: Sequence[Document],
        seed: int,
        title: str,
        by: Any = None,
        columns: Any = None,
        within: Any = None,
        weights: Any = None,
        kind: str | Mapping[str, str] | None = None,
        max_size: float = MAX_SIZE,
        read_only: bool = False,
        # Only the command gives these three.
        others: Mapping[str, Any] = {},  # may explain a difference, and are not shown
        weights_name: str = "`weights`",
        origin: Origin | None = None,
        **reading: Any,
    ) -> None:
        if unknown := reading.keys() - {"period", "date_order", "decimal", "missing", "separator"}:
            raise TypeError(f"report() got an unexpected keyword argument {min(unknown)!r}")
        self.page, self.read_only = Page(path, title, seed, max_size), read_only
        self.weights, self.weights_name = weights, weights_name
        self.origin, self.reading = origin, reading

        self.by, columns = _table(by, documents, "`by`"), _table(columns, documents, "`columns`")
        self.kinds = _kinds(kind, {str(name): by[name] for name in (by if self.by else ())})
        self.others = {**others, **columns, **self.by}
        self.within = within  # as a name in `others`
        if not isinstance(within, str | None):
            self.within = name_of_within(within)
            self.others[self.within] = one_per_document(within, len(documents), "`within`")
        if self.within is not None and self.within not in self.others:
            raise InputError(f"`within` names {within!r}, which is not in `by` or `columns`")

        table, self.documents = self.by | columns, list(documents)
        for row, document in enumerate(documents):
            if document.columns is None:  # it comes from no table
                cells = {name: values[row] for name, values in table.items()}
                self.documents[row] = document._replace(columns=cells)

    def weighted(self, members: Members) -> Members:
        """`members` with the checked weights, if there are any."""
        return members.weighted(self.weights, self.weights_name, self.reading.get("decimal"))


def _table(given: Any, documents: Sequence[Document], argument: str) -> dict[str, list[Any]]:
    if not (isinstance(given, Mapping | None) or hasattr(given, "columns")):
        example = '{"stars": ratings}'
        raise InputError(f"{argument} must map a name to one value per document, as in {example}")
    pairs = () if given is None else given.items()
    return {str(name): one_per_document(cells, len(documents), argument) for name, cells in pairs}


def _kinds(kind: str | Mapping[str, str] | None, by: dict[str, Any]) -> dict[str, str]:
    """What each column of `by` holds, if `kind` or the column's own type says so."""
    kinds = kind if isinstance(kind, Mapping) else dict.fromkeys(by, kind or "")
    if unknown := set(kinds) - set(by):
        raise InputError(f"`kind` names {min(unknown)!r}, which is not among the columns of `by`")
    by_type = {name: "category" for name, column in by.items() if is_categorical(column)}
    return by_type | {k: v for k, v in kinds.items() if v}
