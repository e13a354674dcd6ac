"""Write a Parquet file, in which each column has one type."""

import logging
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import pyarrow
from pyarrow import parquet

from .atomic import atomic_write
from .cells import ArrowCell, Batch, cell_text
from .seals import seal_file

log = logging.getLogger(__name__)

ReadBatches = Callable[[], Iterable[Batch]]  # each call starts a new pass over the table
_DOES_NOT_FIT = (pyarrow.ArrowException, OverflowError, TypeError)


def write_parquet(
    path: str | Path, header: Sequence[str], read_batches: ReadBatches, given: Mapping[int, Any]
) -> None:
    """`given` has Arrow fields by position. The other columns' cells decide their types."""
    for columns in read_batches() if given else ():
        given = {at: field for at, field in given.items() if _fits(columns[at], field)}
    types = {at: _ArrowType() for at in range(len(header)) if at not in given}
    for columns in read_batches():
        for at, kind in types.items():
            kind.widen(columns[at])
    mixed = [at for at, kind in types.items() if kind.is_mixed]
    fields = {at: _without_order(field) for at, field in given.items()} | {
        at: pyarrow.field("", "string" if kind.is_mixed or not kind.kinds else kind.arrow)
        for at, kind in types.items()
    }
    schema = pyarrow.schema(fields[at].with_name(name) for at, name in enumerate(header))
    with atomic_write(path) as stream, parquet.ParquetWriter(stream, schema) as writer:
        for columns in read_batches():
            for at in mixed:
                columns[at] = [cell if cell is None else cell_text(cell) for cell in columns[at]]
            for at in given:
                columns[at] = _array(columns[at], fields[at])
            writer.write_table(pyarrow.table(columns, schema=schema))
    seal_file(path)
    if mixed:
        names = ", ".join(repr(header[at]) for at in mixed)
        log.warning(f"{path}: wrote {names} as text, since no one type fits all the cells")


def _array(cells: Sequence[Any], field: Any) -> Any:
    return pyarrow.array([c.array[0] if isinstance(c, ArrowCell) else c for c in cells], field.type)


def _fits(cells: Sequence[Any], field: Any) -> bool:
    try:
        return _array(cells, field).null_count == 0 or field.nullable
    except _DOES_NOT_FIT:
        return False


def _without_order(field: Any) -> Any:
    """Categories are listed anew as they come up, so they must not claim to be in order."""
    if not pyarrow.types.is_dictionary(field.type):
        return field
    return field.with_type(pyarrow.dictionary(field.type.index_type, field.type.value_type))


class _ArrowType:
    """The narrowest type that holds a column's cells as they are."""

    def __init__(self) -> None:
        self.arrow = pyarrow.null()
        self.kinds: set[type] = set()
        self.is_mixed = self.has_long_integer = False

    def widen(self, cells: Sequence[Any]) -> None:
        self.kinds |= set(map(type, cells)) - {type(None)}
        if int in self.kinds:
            self.has_long_integer |= any(type(cell) is int and abs(cell) > 2**53 for cell in cells)
        # Arrow would mix other kinds too, and lose the time of day or turn true into 1.0.
        if len(self.kinds) > 1 and (self.kinds != {int, float} or self.has_long_integer):
            self.is_mixed = True
        if not self.is_mixed:
            try:
                both = [pyarrow.schema({"": x}) for x in (self.arrow, pyarrow.array(cells).type)]
                self.arrow = pyarrow.unify_schemas(both, promote_options="permissive").types[0]
                self.is_mixed = "struct<>" in str(self.arrow)  # Parquet has no empty objects
            except _DOES_NOT_FIT:
                self.is_mixed = True
