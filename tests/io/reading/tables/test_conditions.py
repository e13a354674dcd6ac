import json

import pytest

from npdocnade.common.cli.reader import CorpusReader
from npdocnade.common.errors import InputError
from npdocnade.io.reading.documents import ReadOptions
from tests.samples import read_rows

TABLE = """text;region;stars;price;day;zip
a b;North;10;1.200,50;31/12/2023 23:59;01234
c d;south;9;999;01/03/2024;1234
;;;;;
e f;;2.0;5.101;31/03/2024 08:00;01234
g h;North East;n/a;;01/04/2024;x
"""


@pytest.mark.parametrize(
    ("where", "ids"),
    [
        (["region=north"], "1"),
        ([" Region == North East "], "4"),
        (["region!=South"], "134"),
        (["region="], "3"),
        (["2!="], "124"),
        (["stars>9"], "1"),
        (["stars<=9"], "23"),
        (["stars=2"], "3"),
        (["stars!=2"], "124"),
        (["price>1000"], "13"),
        (["price>=1.200,50", "stars>2"], "1"),
        (["day>=2024-03-01"], "234"),
        (["day<02/03/2024"], "12"),
        (["day=31/03/2024"], "3"),
        (["day=2024-03"], "23"),
        (["day<=March 2024"], "123"),
        (["day>2023", "day!=2024-Q1"], "4"),
        (["zip=1234"], "2"),
    ],
)
def test_rows_are_chosen_by_value_and_keep_their_ids(read, where, ids):
    assert "".join(id_ for id_, *_ in read(TABLE, where=tuple(where))) == ids


@pytest.mark.parametrize(
    ("where", "message"),
    [
        (["colour=red"], "no column 'colour': give --where one of 'text', 'region'"),
        (["region"], "write COLUMN=VALUE"),
        (["stars=>3"], "write COLUMN=VALUE"),
        (["region<M"], "needs a number, or a date"),
        (["region<3"], "holds no numbers, but values such as 'North'"),
        (["day>2024-03-01 12:00"], "leave out the time"),
        (["region=West"], "none of the 4 rows: none meets --where 'region=West'.*'south'"),
        (["region=North", "region=south"], "a row must meet them all"),
    ],
)
def test_a_filter_that_cannot_work_names_the_cause(read, where, message):
    with pytest.raises(InputError, match=message):
        read(TABLE, where=tuple(where))


def test_accents_match_however_they_are_composed(read):
    assert len(read("text,region\na b,Su\u0308d\nc d,Sud\n", where=("region=süd",))) == 1


def test_what_is_no_table_cannot_be_filtered(read):
    with pytest.raises(InputError, match="not a table, so it has no columns for --where"):
        read("some words\n", "a.txt", where=("a=b",))


def test_ambiguous_dates_need_their_order(read):
    table = "text,day\na b,01/03/2024\nc d,02/01/2024\n"
    with pytest.raises(InputError, match=r"write day:dmy \(2024-03-01\) or :mdy \(2024-01-03\)"):
        read(table, where=("day>2024-01",))
    assert read(table, where=("day:dmy>2024-01",))[0][0] == "1"
    assert read(table, where=("day>2024-01",), date_order="mdy")[0][0] == "2"
    with pytest.raises(InputError, match="ambiguous: write 2024-04-03 or 2024-03-04"):
        read("text,day\na b,2024-01-01\n", where=("day>03/04/2024",))


def test_nested_and_late_fields_can_be_named(read):
    records = [{"text": "a b"}, {"text": "c d", "meta": {"ok": True}}]
    assert read("\n".join(map(json.dumps, records)), "a.jsonl", where=("meta.ok=true",)) == [
        ("2", "c d", ())
    ]


def test_the_reader_counts_the_rows_that_were_removed(tmp_path):
    (path := tmp_path / "a.csv").write_text(TABLE)
    reader = CorpusReader(str(path), ReadOptions(where=("stars>9",)))
    assert [d.columns["region"] for d in reader.with_columns().documents()] == ["North"]
    assert reader.filtered_out == 3


@pytest.mark.parametrize("program", ["npdocnade", "npdv"])
def test_both_programs_filter(program, run, workspace, labels):
    run(f"{program} vectorize corpus.csv -m {program}.npz --where label={labels[0]} -o v.csv")
    expected = [f"d{n}" for n, label in enumerate(labels) if label == labels[0]]
    assert [row["id"] for row in read_rows("v.csv")] == expected
