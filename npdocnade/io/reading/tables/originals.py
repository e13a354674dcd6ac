"""Each document's original row, for callers that write it back or group by one of its columns."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, count
from typing import Any, NamedTuple

from ....common.errors import InputError
from ....common.spool import Spool
from .. import limits
from ..documents import Document
from .columns import look_up


class Column(NamedTuple):
    """A column of `Document.columns`, or a field that is nested in one."""

    path: tuple[str, ...]

    @property
    def name(self) -> str:
        """The name as the file spells it."""
        return ".".join(self.path)

    def of(self, document: Document) -> Any:
        """The value in the row of `document`, or None if it has none."""
        value: Any = document.columns
        for key in self.path:
            value = value.get(key) if isinstance(value, Mapping) else None
        return value


def find_column(document: Document, wanted: str, source: str, argument: str = "`by`") -> Column:
    """The column of `document` with the name `wanted`, in any case, or with that number from 1."""
    if document.columns is None:
        raise InputError(f"{source}: is not a table, so it has no columns for {argument}")
    names = list(document.columns)
    top, *nested = wanted.split(".")
    folded = [name.casefold() for name in names]
    if nested and wanted.casefold() not in folded and top.casefold() in folded:
        name = names[folded.index(top.casefold())]
        if isinstance(document.columns[name], Mapping | None):
            return Column((name, *nested))
    return Column((names[look_up(wanted, names, argument, source)],))


def distinct_names(names: Sequence[str]) -> list[str]:
    """Missing and repeated names are filled in as pandas does it: `Unnamed: 0`, `note.1`."""
    distinct: dict[str, None] = {}
    given = set(names)
    for position, name in enumerate(names):
        if not name or name in distinct:
            stem = name or f"Unnamed: {position}"
            choices = chain([stem], (f"{stem}.{number}" for number in count(1)))
            name = next(new for new in choices if new not in given and new not in distinct)
        distinct[name] = None
    return list(distinct)


def with_same_columns(documents: Iterable[Document], name: str) -> Iterator[Document]:
    """Give every document all the columns that any has. They wait in a spool until the last."""
    names: dict[str, None] = {}
    with Spool[Document]() as spool:
        for document in documents:
            if document.columns is None and not spool:
                yield document
                continue
            names |= dict.fromkeys(document.columns or ())
            limits.check_columns(len(names), name)
            spool.append(document)
        for document in spool:
            yield document._replace(columns={**names, **(document.columns or {})})
