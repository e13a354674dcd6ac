"""Tables in Parquet files, which need the `formats` extra. Only the needed columns are read."""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import IO, Any

from ....common.errors import InputError, require
from ...storage.cells import ArrowCell
from .. import limits
from ..documents import ReadOptions
from ..streams import library_faults
from .originals import distinct_names
from .records import record_table, wanted_names
from .rows import Table

VECTOR_TYPE = re.compile(r"\w*list<\w+: (halffloat|float|double)")


def parquet_table(stream: IO[bytes], name: str, options: ReadOptions) -> Table:
    """The table in a Parquet file."""
    file = _open(stream, name)
    schema, wanted = file.schema_arrow, wanted_names(options)
    names = distinct_names(schema.names)
    candidates = [
        column
        for column, kind in zip(names, schema.types, strict=True)
        if not VECTOR_TYPE.match(str(kind))
        or column.casefold() in wanted
        or (options.keep_columns and options.keep_vectors)
    ]
    # pyarrow takes a dot for a path into a struct, and cannot tell equal names apart.
    can_select = names == schema.names and "." not in "".join(names)
    chosen: list[str] = []

    def needed() -> list[str]:
        if options.keep_columns or not chosen:
            return candidates
        return [c for c in candidates if any(f"{field}.".startswith(f"{c}.") for field in chosen)]

    def records() -> Iterator[dict[str, Any]]:
        with library_faults(name, "a Parquet"):
            for group in range(file.num_row_groups):
                selected = needed() if can_select else None
                for batch in file.iter_batches(limits.SAMPLE_ROWS, [group], selected):
                    arrays = dict(zip(selected or names, batch.columns, strict=False))
                    columns = {column: _values(arrays[column]) for column in needed()}
                    # A column that is not read keeps its place, since columns have numbers.
                    unread = dict.fromkeys(names if options.keep_columns or not chosen else ())
                    for row in zip(*columns.values(), strict=True):
                        yield unread | dict(zip(columns, row, strict=True))

    return record_table(records(), name, options)._replace(on_choice=chosen.extend)


def parquet_fields(paths: list[Path]) -> dict[str, Any]:
    """The Arrow field of each column on which all these Parquet files agree."""
    schemas = []
    for path in paths:
        with suppress(InputError), open(path, "rb") as stream:  # it may be gzipped
            schema = _open(stream, str(path)).schema_arrow
            schemas.append(dict(zip(distinct_names(schema.names), schema, strict=True)))
    return {
        name: field
        for name, field in (schemas[0] if schemas else {}).items()
        if all(name in other and other[name] == field for other in schemas)
    }


def _open(stream: IO[bytes], name: str) -> Any:
    parquet = require("pyarrow.parquet", f"reading {name}", "formats")
    with library_faults(name, "a Parquet"):
        # Spark's timestamps would overflow as nanoseconds, which end in the year 2262.
        return parquet.ParquetFile(stream, coerce_int96_timestamp_unit="us")


def _values(array: Any) -> list[Any]:
    try:
        return array.cast(_in_microseconds(array.type), safe=False).to_pylist()
    except (OverflowError, ValueError):
        if not re.search("date|time|duration", str(array.type)):
            raise
    if len(array) == 1:  # such as a date after the year 9999
        return [ArrowCell.of(array)]
    return _values(array[: len(array) // 2]) + _values(array[len(array) // 2 :])


def _in_microseconds(kind: Any) -> Any:
    """Python's times hold no nanoseconds, so pyarrow would need pandas for those."""
    import pyarrow as arrow

    if "[ns" not in str(kind):
        return kind
    if arrow.types.is_timestamp(kind):
        return arrow.timestamp("us", kind.tz)
    if arrow.types.is_struct(kind):
        return arrow.struct([field.with_type(_in_microseconds(field.type)) for field in kind])
    if arrow.types.is_map(kind):
        return arrow.map_(_in_microseconds(kind.key_type), _in_microseconds(kind.item_type))
    if hasattr(kind, "value_field"):
        return arrow.large_list(_in_microseconds(kind.value_type))
    others = {"duration[ns]": arrow.duration("us"), "time64[ns]": arrow.time64("us")}
    return others.get(str(kind), kind)
