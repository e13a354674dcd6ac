import gzip
import io
import json
import os
import subprocess
import sys
import tracemalloc
from itertools import islice

import click
import openpyxl
import pandas
import pytest
from click.testing import CliRunner

from npdocnade.common.cli.corpus_options import reading_corpora
from npdocnade.common.cli.options import corpus
from npdocnade.common.errors import InputError
from npdocnade.io.reading import limits
from npdocnade.io.reading.documents import ReadOptions
from tests.samples import read_plainly

RECORDS = [{"id": "007", "text": "a b", "label": "x"}, {"id": "8", "text": "c d", "label": "y"}]
DOCUMENTS = [("007", "a b", ("x",)), ("8", "c d", ("y",))]
JSONL = "".join(json.dumps(record) + "\n" for record in RECORDS)
CSV = "id,text,label\n007,a b,x\n8,c d,y\n"


class Pipe(io.RawIOBase):
    """Cannot seek, and gives its chunks one at a time."""

    def __init__(self, chunks):
        self.chunks, self.rest = iter(chunks), b""

    def readable(self):
        return True

    def readinto(self, buffer):
        chunk = self.rest or next(self.chunks, b"")
        chunk, self.rest = chunk[: len(buffer)], chunk[len(buffer) :]
        buffer[: len(chunk)] = chunk
        return len(chunk)


@pytest.fixture
def piped(monkeypatch):
    def piped(chunks, **options):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BufferedReader(Pipe(chunks))))
        return read_plainly("-", ReadOptions(**options))

    return piped


@pytest.mark.parametrize(
    "lines",
    [
        ['Well, "it began', "Then, it ended", 'So, "what" now'],
        ["Hello, text", "Title, author, date"],
        ["\tAn indented paragraph", "\tand another"],
        ["Chapter one\tit begins", "Chapter two\tit ends"],
        ["Abstract", "We show that it works", "It does, too"],
        ["[1] A note", "{braces} too"],
        ["on 1/2/2024 and/or 3/4/2024", "see http://example.org/a"],
    ],
)
@pytest.mark.parametrize("name", ["prose.txt", "prose"])
def test_prose_is_never_split(read, lines, name):
    assert [document.text for document in read("\n".join(lines), name)] == lines


def test_a_line_has_its_number_as_id(read, caplog):
    assert read("one\n\n \ntwo\n", "a.txt") == [("1", "one", ()), ("4", "two", ())]
    assert "2 blank" in caplog.text and "--keep-blank" in caplog.text
    assert len(read("one\n\n \ntwo\n", "a.txt", keep_blank=True)) == 4


def test_labels_before_a_tab_in_a_txt(read):
    content = 'earn\t"profit, up\nacq\tfirm sold\n'
    assert read(content, "a.txt") == [("1", '"profit, up', ("earn",)), ("2", "firm sold", ("acq",))]
    assert read(content, "a.txt", format="lines")[1].text == "acq\tfirm sold"


def test_tags_are_stripped(read, caplog):
    content = "The/at 1/2/cd cup/nn ./.\nIt/pps fell/vbd ./.\n"
    assert [document.text for document in read(content, "a.txt")] == ["The 1/2 cup .", "It fell ."]
    assert "--no-tagged" in caplog.text
    assert read(content, "a.txt", tagged=False)[1].text == "It/pps fell/vbd ./."
    assert read("Go/vb home\n", "a.txt", tagged=True)[0].text == "Go home"


@pytest.mark.parametrize(
    "content",
    [
        JSONL,
        json.dumps(RECORDS),
        json.dumps(RECORDS, indent=2),
        json.dumps({"count": 2, "results": RECORDS}),
        json.dumps({record["id"]: record for record in RECORDS}),
        json.dumps(pandas.DataFrame(RECORDS).to_dict("list")),
        *(pandas.DataFrame(RECORDS).to_json(orient=o) for o in ("columns", "split", "table")),
    ],
    ids=range(9),
)
def test_json_layouts(read, content):
    assert read(content, "a.json") == DOCUMENTS


def test_json_values(read):
    content = (
        '{"id": 12345678901234567890.50, "text": ["a", "b"]}\n'
        '{"text": null, "meta": {"labels": ["x", "y z"]}}\n'
        "{}\n"
        '{"text": "half \\ud83d"}\n'
    )
    assert read(content, "a.jsonl") == [
        ("12345678901234567890.50", "a b", ()),
        ("2", "", ("x", "y z")),
        ("3", "", ()),
        ("4", "half ?", ()),
    ]
    assert [document.text for document in read('["a b", ["c", "d"]]', "a.json")] == ["a b", "c d"]


def test_a_label_that_first_comes_late_is_kept(read):
    content = '{"text": "a"}\n' * 1500 + '{"text": "b", "label": "x"}\n{"text": "c"}\n'
    assert [document.labels for document in read(content, "a.jsonl")[-2:]] == [("x",), ()]


def test_json_longer_than_the_window(read):
    records = [{"text": "é word " * (number % 50), "n": 1.5, "ok": True} for number in range(3000)]
    assert [d.text for d in read(json.dumps(records), "a.json")] == [r["text"] for r in records]


@pytest.mark.parametrize(
    "content, name, message",
    [
        (JSONL + "{oops\n", "a.jsonl", "line 3: not valid JSON"),
        ('[\n"a",\n"b"\n"c"]', "a.json", "line 4: not valid JSON"),
        ("[\n" + '"some words",\n' * 9000 + "oops]", "a.json", "line 9002: not valid JSON"),
        ('[{"text": "a"},', "a.json", "not valid JSON"),
        ("[" * 100_000, "a.json", "nested"),
        ('{"a":' * 200 + "1" + "}" * 200, "a.jsonl", "nested"),
        ('[["pos", "a good film"]]', "a.json", "record 1"),
        ('{"a": [1], "b": [1, 2]}', "a.json", "which list"),
        ("", "a.csv", "no documents"),
        ("id,text\n", "a.csv", "no documents"),
        ("[]", "a.json", "no documents"),
        ("\n\n", "a.txt", "no documents"),
        ("id,label\n1,a\n", "a.csv", "--text-column"),
        (gzip.compress(CSV.encode())[:-12], "a.csv.gz", "cut short"),
        (CSV, "a.xlsx", "not an Excel file"),
        (CSV, "a.parquet", "not a Parquet file"),
        (CSV, "a.xls", "save it as .xlsx"),
    ],
    ids=range(17),
)
def test_faults(read, content, name, message):
    with pytest.raises(InputError, match=f"{name}.*{message}"):
        read(content, name)


def test_a_missing_file_or_extra(read, tmp_path, monkeypatch):
    for name in ("absent.csv", "absent.zip", "absent.tar.gz"):
        with pytest.raises(InputError, match=f"{name}.*No such file"):
            list(read_plainly(tmp_path / name))
    monkeypatch.setitem(sys.modules, "openpyxl", None)
    with pytest.raises(InputError, match=r"\[formats\]"):
        read("", "a.xlsx")


@pytest.mark.parametrize("name", ["a.txt", "a.csv", "a.json"])
def test_the_limit_on_a_document(read, monkeypatch, name):
    monkeypatch.setattr(limits, "MAX_DOCUMENT_SIZE", 100_000)
    with pytest.raises(InputError, match="line 1: longer than the limit"):
        read('"' + "a" * 500_000 + '"', name)


def test_the_limit_on_expansion(read, monkeypatch):
    monkeypatch.setattr(limits, "HARMLESS_SIZE", 1000)
    with pytest.raises(InputError, match="expands"):
        read(gzip.compress(b"a" * 1_000_000), "a.txt.gz")


def test_excel_sheets(read, caplog):
    book, saved = openpyxl.Workbook(), io.BytesIO()
    for row in [["Our survey"], [], ["id", "text", "label"], ["007", "a b", "x"], [8, "c d", "y"]]:
        book.active.append(row)
    book.create_sheet("More").append(["other words"])
    book.save(saved)
    assert read(saved.getvalue(), "a.xlsx") == DOCUMENTS
    assert "--sheet" in caplog.text
    assert read(saved.getvalue(), "a.xlsx", sheet="more")[0].text == "other words"
    with pytest.raises(InputError, match="'More'"):
        read(saved.getvalue(), "a.xlsx", sheet="absent")


def test_parquet_lists_gaps_and_index(read, piped):
    frame = pandas.DataFrame({"text": ["a b", None], "labels": [["x", "y"], []]}, index=[7, 3])
    expected = [("1", "a b", ("x", "y")), ("2", "", ())]
    assert read(frame.to_parquet(), "a.parquet") == expected
    assert list(piped([frame.to_parquet()], format="parquet")) == expected


@pytest.mark.parametrize(
    "content",
    [CSV.encode(), CSV.encode("utf-16"), gzip.compress(JSONL.encode()), CSV.encode()[14:]],
    ids=range(4),
)
def test_a_pipe_that_gives_a_byte_at_a_time(piped, content):
    assert list(piped(bytes([byte]) for byte in content)) == DOCUMENTS
    assert not sys.stdin.closed


@pytest.mark.parametrize(
    "start, row",
    [(b"text,label\n", b"a b,x\n"), (b"", b"a b\n"), (b"", b'{"text": "a"}\n'), (b"[", b'"a b",')],
)
def test_a_pipe_is_not_read_to_its_end_first(piped, start, row):
    chunks = iter([start + row] + [row * 100] * 20_000)
    assert len(list(islice(piped(chunks), 3000))) == 3000
    assert next(chunks, None) is not None


def test_memory_does_not_grow_with_the_corpus(piped):
    documents = piped([b"label,text\n"] + [b"x," + b"word " * 200 + b"\n"] * 20_000)
    tracemalloc.start()
    try:
        count = sum(1 for _ in documents)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert count == 20_000 and peak < 12_000_000


def test_an_ascii_locale_and_light_imports(tmp_path):
    (tmp_path / "café.txt").write_bytes("naïve".encode())
    code = (
        "import sys, npdocnade.common.cli.corpus_options, npdocnade.io.reading.corpus as c;"
        "assert not {'sklearn', 'gensim', 'pyarrow', 'openpyxl'} & set(sys.modules);"
        "print(ascii(next(c.read_documents(sys.argv[1]))[:3]))"
    )
    ascii_only = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    env = {**os.environ, **ascii_only, "PYTHONPATH": os.pathsep.join(sys.path)}
    printed = subprocess.check_output([sys.executable, "-c", code, tmp_path], env=env, text=True)
    assert printed.strip() == ascii(("café.txt", "naïve", ()))


@pytest.mark.parametrize("bad", [{"format": "doc"}, {"encoding": "hex"}, {"delimiter": "::"}])
def test_bad_options(bad):
    with pytest.raises(InputError, match=f"--{next(iter(bad))}"):
        ReadOptions(**bad)


def test_flags_become_one_keyword():
    seen = []

    @click.command()
    @reading_corpora
    @corpus()
    @click.option("--seed", default=1)
    def command(corpus, seed):
        seen.append(corpus.reading)

    CliRunner().invoke(command, "a")
    CliRunner().invoke(command, "a --delimiter tab --text-column x --text-column y --no-header")
    chosen = ReadOptions(delimiter="\t", text_columns=("x", "y"), header=False)
    assert seen == [ReadOptions(), chosen]
