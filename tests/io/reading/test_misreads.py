"""Ordinary files that are easy to misread without a word."""

import gzip
import io
import json
import subprocess
import sys
import zipfile
from datetime import datetime

import openpyxl
import pyarrow
import pyarrow.parquet
import pytest

from npdocnade.common.errors import InputError
from npdocnade.io.reading import limits
from npdocnade.io.reading.corpus import read_documents
from npdocnade.io.reading.documents import ReadOptions
from npdocnade.io.reading.streams import unpack
from npdocnade.io.reading.tables.records import MAX_LATER_FIELDS, record_table

PROSE = ["The bread and cheese were fresh", "A rocket flew to the moon", "Soup is a good lunch"]
QUALTRICS = [
    "StartDate,ResponseId,Q1",
    "Start Date,Response ID,What did you think?",
    '"{""ImportId"":""startDate""}","{""ImportId"":""_recordId""}","{""ImportId"":""QID1""}"',
]


def texts(documents):
    return [document.text for document in documents]


@pytest.mark.parametrize(
    "name, answers",
    [
        ("response", ["Yes", "No", "Yes"]),
        ("content", ["A", "B", "C"]),
        ("response", ["Strongly agree", "Neither agree nor disagree", "Agree"] * 2),
        ("text", ["Yes", "No", "Yes"] * 2),
    ],
)
def test_prose_wins_over_answers_with_a_likelier_name(read, name, answers):
    prose = [f"{PROSE[row % 3]} {row}" for row in range(len(answers))]
    rows = [f"{row},{answer},{prose[row]}" for row, answer in enumerate(answers)]
    assert texts(read("\n".join([f"id,{name},Please tell us why", *rows]))) == prose


def test_short_texts_still_win_over_names_and_dates(read):
    content = "comment,author,when\nGreat,Ann Lee,1 May 2024\nAwful,Bo Chen,2 May 2024\n"
    assert texts(read(content)) == ["Great", "Awful"]


@pytest.mark.parametrize("height", [2, 3])
def test_a_survey_export_with_several_header_rows(read, height):
    rows = [f"2024-01-01 1{n}:00:00,R_{n}abc,{text}" for n, text in enumerate(PROSE[:2])]
    content = "\n".join(QUALTRICS[:height] + rows)
    assert texts(read(content)) == texts(read(content, text_columns=("Q1",))) == PROSE[:2]


def test_a_cut_byte_spoils_only_its_own_letter(read, caplog):
    line = "Grüße aus Köln, 自然 café".encode()[:-1]
    assert texts(read(b"first\n" + line, "a.txt"))[1] == "Grüße aus Köln, 自然 cafÃ"
    assert "line 2" in caplog.text


def test_repeated_ids_are_named(read, caplog):
    read("id,text\n6,a b\n7,c d\n8,e f\n")
    assert "earlier id" not in caplog.text
    assert len(read("id,text\n6,a b\n7,c d\n8,e f\n7,g h\n6,i j\n")) == 5
    assert "2 row(s) repeat an earlier id, first the id '7'" in caplog.text


def test_an_object_keyed_by_user_does_not_widen_the_rows(read):
    records = [{"votes": {f"user{n}": {"up": 1}}, "Inhalt": f"a b {n}"} for n in range(2000)]
    assert max(map(len, record_table(records, "a", ReadOptions()).rows)) <= MAX_LATER_FIELDS + 2
    records[-1]["label"] = "late"
    documents = read("\n".join(map(json.dumps, records)), "a.jsonl")
    assert documents[-1] == ("2000", "a b 1999", ("late",))


@pytest.mark.parametrize("wrap", [str, lambda text: {"text": text}])
def test_json_lines_whose_only_key_is_the_id(read, wrap):
    content = "\n".join(json.dumps({f"u{n}": wrap(text)}) for n, text in enumerate(PROSE))
    assert read(content, "a.jsonl") == [(f"u{n}", text, ()) for n, text in enumerate(PROSE)]


def test_nanoseconds_need_no_pandas(tmp_path):
    times = pyarrow.array([1_700_000_000_123_456_789], pyarrow.timestamp("ns"))
    columns = {
        "text": ["a b"],
        "when": times,
        "took": pyarrow.array([1], pyarrow.duration("ns")),
        "clock": pyarrow.array([1], pyarrow.time64("ns")),
        "edits": pyarrow.ListArray.from_arrays(
            [0, 1], pyarrow.StructArray.from_arrays([times], "t")
        ),
    }
    pyarrow.parquet.write_table(pyarrow.table(columns), path := tmp_path / "a.parquet")
    (tmp_path / "pandas.py").write_text("raise ImportError")
    code = (
        "import sys; sys.path.insert(0, sys.argv[1]); import npdocnade.io.reading.corpus as c;"
        "print(*(d.text for d in c.read_documents(sys.argv[2])))"
    )
    assert subprocess.check_output([sys.executable, "-c", code, tmp_path, path]) == b"a b\n"
    (document,) = read_documents(path, ReadOptions(keep_columns=True))
    assert document.columns["when"] == datetime(2023, 11, 14, 22, 13, 20, 123456)


def test_the_bookkeeping_in_a_parquet_folder_is_not_read(tmp_path):
    pyarrow.parquet.write_table(pyarrow.table({"text": PROSE}), tmp_path / "data.parquet")
    (tmp_path / "_delta_log").mkdir()
    for name in ("_SUCCESS", "_committed_1", "_started_1", "_delta_log/0.json"):
        (tmp_path / name).write_text('{"added": "some file"}')
    assert texts(read_documents(tmp_path)) == PROSE


def test_a_formula_with_no_stored_value_is_named(read, caplog):
    book, saved = openpyxl.Workbook(), io.BytesIO()
    for row in [["text", "stars"], ["a b", None], ["c d", 1]]:
        book.active.append(row)
    book.active["B2"].number_format = "0.0"  # an empty cell that is stored for its style
    book.save(saved)
    read(saved.getvalue(), "a.xlsx")
    assert "stored value" not in caplog.text
    book.active.append(['=A2&" "&A3', 2])
    book.save(saved := io.BytesIO())
    assert texts(read(saved.getvalue(), "a.xlsx")) == ["a b", "c d", ""]
    assert "the formula in A4 has no stored value" in caplog.text


def test_pdf_and_word_files_get_advice(tmp_path, caplog):
    (tmp_path / "a.pdf").write_bytes(b"%PDF-1.7\n")
    with zipfile.ZipFile(tmp_path / "b.docx", "w") as word:
        word.writestr("word/document.xml", "<w/>")
    for source in (tmp_path, tmp_path / "a.pdf"):
        with pytest.raises(InputError, match="convert them to .txt"):
            list(read_documents(source))
    (tmp_path / "c.txt").write_text(PROSE[0])
    assert texts(read_documents(tmp_path)) == PROSE[:1] and "convert them" in caplog.text


def test_a_json_item_just_past_the_limit_is_refused(read, monkeypatch):
    monkeypatch.setattr(limits, "MAX_DOCUMENT_SIZE", 400_000)
    assert len(read(json.dumps(["a" * 390_000, "b"]), "a.json")) == 2
    with pytest.raises(InputError, match="longer than the limit"):
        read(json.dumps(["a" * 410_000, "b"]), "a.json")


def test_a_gzip_that_expands_too_far_is_refused_before_its_first_line(monkeypatch):
    monkeypatch.setattr(limits, "HARMLESS_SIZE", 2_000_000)
    with pytest.raises(InputError, match="expands"):
        unpack(io.BytesIO(gzip.compress(b"a\n" * 5_000_000)), "a.gz")


@pytest.mark.parametrize(
    "content, header",
    [
        ("Verbatim\n" + "\n".join(PROSE), "'Verbatim'"),
        ("\n".join(["Why " * 20 + "not?", *PROSE]), "'Why Why"),
        ("Nr,Antwort\n-,\n1,a b\n", "'Nr'"),
    ],
)
def test_a_row_that_may_be_the_header_is_named(read, caplog, content, header):
    count = len(read(content, header=False))
    assert len(read(content, header=True)) == count - 1 and "as a document" not in caplog.text
    assert len(read(content)) == count and f"line 1 ({header}" in caplog.text


@pytest.mark.parametrize("keys", [["food", "space", "food"], ["1", "2", "3"], ["a1", "a2", "a3"]])
def test_a_row_like_the_others_is_not_doubted(read, caplog, keys):
    assert texts(read("\n".join(map(",".join, zip(keys, PROSE, strict=True))))) == PROSE
    assert "as a document" not in caplog.text


def test_a_table_without_prose_is_doubted(read, caplog):
    content = "Nr,Bereich\n1,food\n2,space\n3,food\n4,space\n"
    read(content, text_columns=("Bereich",))
    assert "few short values" not in caplog.text
    read(content)
    assert "only a few short values, such as 'food'" in caplog.text


def test_prose_in_a_column_with_no_name_is_named(read, caplog):
    read(",author\n" + "\n".join(f"{text},{text[:3]}" for text in PROSE), header=True)
    assert "column 1 also holds text" in caplog.text


def test_an_excel_error_is_named_once(read, caplog):
    book, saved = openpyxl.Workbook(), io.BytesIO()
    for text in ["text", "a b", "#NAME?", "#N/A"]:
        book.active.append([text])
    book.save(saved)
    assert texts(read(saved.getvalue(), "a.xlsx")) == ["a b", "#NAME?", "#N/A"]
    assert "A3 holds the Excel error #NAME?" in caplog.text
    assert caplog.text.count("Excel error") == 1


@pytest.mark.parametrize("spellings", [("café", "cafe\u0301"), ("cafe\u0301", "café")])
def test_two_encodings_of_an_accent_are_one_label(read, spellings):
    rows = [f"{label},a b" for label in (*spellings, "|".join(spellings), "cafe")]
    documents = read("\n".join(["label,text", *rows]), label_separator="|")
    assert [document.labels for document in documents] == [spellings[:1]] * 3 + [("cafe",)]


@pytest.mark.parametrize(
    "last, is_named",
    [("Total,7,", True), (",7,Grand total", True), ("Total,7,Dear fuel", False), ("c,7,", False)],
)
def test_a_row_of_totals_is_named(read, caplog, last, is_named):
    assert len(read(f"id,stars,text\na,3,{PROSE[0]}\nb,4,{PROSE[1]}\n{last}\n\n")) == 3
    assert ("delete any totals" in caplog.text) == is_named


def test_a_record_that_is_too_wide_is_refused_before_columns_are_chosen(read, caplog, monkeypatch):
    monkeypatch.setattr(limits, "MAX_COLUMNS", 2)
    content = json.dumps({"text": PROSE[0], "a": 1, "b": 2})
    with pytest.raises(InputError, match="more than 2 columns"):
        read(content, "a.jsonl", keep_columns=True)
    assert "text from" not in caplog.text
    assert texts(read(content, "a.jsonl")) == PROSE[:1]
