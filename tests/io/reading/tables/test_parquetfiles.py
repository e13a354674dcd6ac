from datetime import UTC, datetime
from decimal import Decimal

import pyarrow as pa
import pytest
from pyarrow import parquet

from npdocnade.common.cli.documents import write_documents
from npdocnade.common.cli.reader import CorpusReader
from npdocnade.io.reading import limits
from npdocnade.io.reading.documents import ReadOptions
from npdocnade.io.reading.tables import parquetfiles

TEXTS = ["the soup was hot", "the rocket flew"]
ODD_DATES = pa.array([0, 10**7], pa.date32())  # the second is in the year 29349


@pytest.fixture
def source(tmp_path):
    return str(tmp_path / "in.parquet")


def copied(source, output, **options):
    reader = CorpusReader(source, ReadOptions(**options)).with_columns()
    blocks = (([document], [("topic", [1])]) for document in reader.documents())
    write_documents(str(output), reader, blocks, keep_columns=True)
    return parquet.read_table(output).drop_columns("topic")


def test_sparks_timestamps_are_unchanged(source, tmp_path):
    days = [datetime(9999, 12, 31), datetime(1, 1, 1)]
    table = pa.table({"text": TEXTS, "until": days})
    parquet.write_table(table, source, use_deprecated_int96_timestamps=True, store_schema=False)
    assert copied(source, tmp_path / "out.parquet")["until"].to_pylist() == days


@pytest.mark.parametrize("where", [(), ("small>0",)])
def test_the_schema_is_kept(source, tmp_path, where):
    columns = {
        "text": pa.array(TEXTS, pa.large_string()),
        "price": pa.array([Decimal("1.50"), None], pa.decimal128(18, 2)),
        "map": pa.array([[("a", 1)], []], pa.map_(pa.string(), pa.int16())),
        "small": pa.array([1, 2], pa.int8()),
        "single": pa.array([0.1, None], pa.float32()),
        "empty": pa.array([None, None], pa.date32()),
        "null": pa.nulls(2),
        "when": pa.array([datetime(2024, 1, 2, tzinfo=UTC)] * 2, pa.timestamp("ns", "+02:00")),
        "group": pa.array(["x", "y"]).dictionary_encode(),
        "vector": pa.array([[0.1, 0.2]] * 2, pa.list_(pa.float32(), 2)),
        "meta": pa.array([{"a": 1}, None], pa.struct([("a", pa.uint8())])),
        "odd": ODD_DATES,
    }
    table = pa.table(columns)
    table = table.cast(table.schema.set(3, table.field("small").with_nullable(False)))
    parquet.write_table(table, source)
    assert copied(source, tmp_path / "out.parquet", where=where) == parquet.read_table(source)


def test_only_the_needed_columns_are_read(source, monkeypatch):
    monkeypatch.setattr(limits, "SAMPLE_ROWS", 2)
    columns = {"vector": [[0.5]] * 2, "odd": ODD_DATES, "meta": [{"a": "x"}] * 2, "body": TEXTS}
    parquet.write_table(pa.concat_tables([pa.table(columns)] * 3), source, row_group_size=4)
    types, values = [], parquetfiles._values
    monkeypatch.setattr(parquetfiles, "_values", lambda a: types.append(str(a.type)) or values(a))
    reader = CorpusReader(
        source, ReadOptions(text_columns=("4",), label_column="meta.a", id_column="none")
    )
    assert [(d.text, d.labels) for d in reader.documents()] == [
        (text, ("x",)) for text in TEXTS * 3
    ]
    assert types[types.index("string") + 1 :] == ["struct<a: string>", "string"] * 2
    first = next(reader.with_columns(vectors=False).documents())
    assert first.columns["vector"] is None and not [kind for kind in types if "list" in kind]
