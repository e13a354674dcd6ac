import io
import json
from datetime import date, datetime

import openpyxl
import pyarrow
import pyarrow.parquet
import pytest

from npdocnade.common.cli.reader import CorpusReader
from npdocnade.common.errors import InputError
from npdocnade.io.reading.tables.originals import find_column


@pytest.fixture
def whole(tmp_path):
    def whole(content, name="corpus.csv"):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return list(CorpusReader(str(path)).with_columns().documents())

    return whole


def test_csv_names_are_distinct_and_cells_stay_as_typed(whole):
    documents = whole(",text,note,note,note.1\n0,a b,007,,x\n1,,NA,y,z\n")
    assert list(documents[0].columns) == ["Unnamed: 0", "text", "note", "note.2", "note.1"]
    rows = [list(document.columns.values()) for document in documents]
    assert rows == [["0", "a b", "007", "", "x"], ["1", "", "NA", "y", "z"]]


def test_blank_rows_inside_a_table_stay_and_shift_no_id(whole, read):
    content = "text,stars\na b,1\n\n,\nc d,2\n,\n"
    assert [(d.id, d.columns["stars"]) for d in whole(content)] == [
        ("1", "1"),
        ("", None),
        ("2", "2"),
    ]
    assert [document[0] for document in read(content)] == ["1", "2"]


def test_excel_cells_keep_their_types_and_a_late_column_is_kept(whole):
    book, saved, day = openpyxl.Workbook(), io.BytesIO(), datetime(2024, 5, 1)
    for row in [["text", "day", 2024], *[["a b", day, 1.5]] * 1000, ["c d", None, True, "late"]]:
        book.active.append(row)
    book.save(saved)
    documents = whole(saved.getvalue(), "a.xlsx")
    assert documents[0].columns == {"text": "a b", "day": day, "2024": 1.5, "4": None}
    assert documents[-1].columns == {"text": "c d", "day": None, "2024": True, "4": "late"}


def test_parquet_values_keep_their_types(whole):
    rows = [{"text": "a b", "day": date(2024, 5, 1), "n": 2.0, "meta": {"tags": ["x"]}}]
    rows.append(dict.fromkeys(rows[0]))
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(rows), saved := io.BytesIO())
    assert [document.columns for document in whole(saved.getvalue(), "a.parquet")] == rows


@pytest.mark.parametrize("name", ["a.json", "a.jsonl"])
def test_json_records_all_get_every_field(whole, name):
    rows = [{"text": "a b", "n": 3}, {"text": "c d", "n": 10**30, "meta": {"score": 0.5}}]
    content = json.dumps(rows) if name == "a.json" else "\n".join(map(json.dumps, rows))
    first, second = whole(content, name)
    assert first.columns == {"text": "a b", "n": 3, "meta": None}
    assert second.columns == rows[1] | {"n": str(10**30)}
    score = find_column(first, "meta.score", name)
    assert (score.of(first), score.of(second)) == (None, 0.5)


def test_a_column_is_found_by_name_in_any_case_or_by_number(whole):
    (document,) = whole("text,Stars\na b,5\n")
    assert {find_column(document, wanted, "c").name for wanted in ("STARS", "2")} == {"Stars"}
    with pytest.raises(InputError, match="no column 'day'.*'Stars'"):
        find_column(document, "day", "c")


def test_what_is_no_table_has_no_columns(whole):
    (document,) = whole("some words\n", "a.txt")
    assert document.columns is None
    with pytest.raises(InputError, match="not a table"):
        find_column(document, "day", "a.txt")
