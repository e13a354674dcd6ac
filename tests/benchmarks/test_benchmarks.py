import hashlib
import http.server
import subprocess
import sys
import threading
from collections import Counter
from functools import partial

import click
import pytest

from benchmarks import corpora, harness
from benchmarks.download import Source, download, public_sources


@pytest.fixture
def server(tmp_path):
    (tmp_path / "served").mkdir()
    (tmp_path / "served" / "a.csv").write_bytes(b"x,y\n")
    handler = partial(http.server.SimpleHTTPRequestHandler, directory=tmp_path / "served")
    with http.server.HTTPServer(("127.0.0.1", 0), handler) as httpd:
        threading.Thread(target=httpd.serve_forever, args=(0.01,), daemon=True).start()
        yield f"http://127.0.0.1:{httpd.server_port}"
        httpd.shutdown()


def test_download_checks_what_it_fetches(server, tmp_path, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    right = hashlib.sha256(b"x,y\n").hexdigest()
    for source, message in (
        (Source("d/a.csv", f"{server}/a.csv", "0" * 64), "checksum"),
        (Source("d/a.csv", f"{server}/b.csv"), "404"),
    ):
        with pytest.raises(click.ClickException, match=message):
            download(tmp_path, [source])
        assert not (tmp_path / "d/a.csv").exists()
    download(tmp_path, [Source("d/a.csv", f"{server}/a.csv", right)])
    download(tmp_path, [Source("d/a.csv", f"{server}/not-asked-for-again")])
    assert (tmp_path / "d/a.csv").read_bytes() == b"x,y\n"


def test_the_checksums_are_those_of_the_data(data):
    for path, _, digest in public_sources():
        assert (data / path).exists()
        assert digest in (None, hashlib.sha256((data / path).read_bytes()).hexdigest())


def test_a_finished_job_is_not_run_again(tmp_path, monkeypatch):
    monkeypatch.setattr(harness, "CACHE", tmp_path)
    calls = []

    def square(data, x):
        calls.append(x)
        return {"square": x * x}

    harness.run_jobs(tmp_path, [(square, 2)], 1)
    harness.run_jobs(tmp_path, [(square, 2), (square, 3)], 1)
    assert harness.result_of(tmp_path, (square, 3))["square"] == 9 and calls == [2, 3]


SQUARES = """
import functools, pathlib, sys
sys.path.insert(0, {root!r})
from benchmarks import harness
harness.CACHE = pathlib.Path("cache")

@functools.cache
def times_itself(x):
    return x * x

def square(data, x):
    return {{"square": times_itself(x)}}

if __name__ == "__main__":
    harness.run_jobs(pathlib.Path(), [(square, 2), (square, 3)], 2)
"""


def test_workers_run_the_jobs_of_a_main_module_with_a_cached_function(tmp_path):
    (tmp_path / "squares.py").write_text(SQUARES.format(root=str(harness.HERE.parent)))
    subprocess.run([sys.executable, "-m", "squares"], cwd=tmp_path, check=True)
    assert '"square": 9' in (tmp_path / "cache/square_3.json").read_text()


def test_the_penn_treebank_filters(tmp_path):
    for genre, count, n_words in (
        ("news", 103, 200),
        ("essays", 2, 250),
        ("errata", 3, 300),
        ("letters", 2, 199),
    ):
        (tmp_path / "ptb" / genre).mkdir(parents=True)
        for number in range(count):
            (tmp_path / "ptb" / genre / f"wsj_{number}").write_text("word " * n_words)
    assert Counter(corpora.genre_corpus(tmp_path, "PTB")[1]) == {"news": 100, "essays": 2}


def test_bnc_baby(tmp_path):
    xml = (
        "<bncDoc><teiHeader><title>Header</title></teiHeader><wtext>"
        '<s n="1"><w c5="AT0">The </w><w>{}</w><c>.</c></s><s><w>Yes</w></s></wtext></bncDoc>'
    )
    for genre in ("aca", "fic"):
        (tmp_path / "bnc-baby" / genre).mkdir(parents=True)
        (tmp_path / "bnc-baby" / genre / "A1.xml").write_text(xml.format(genre))
    texts, genres = corpora.genre_corpus(tmp_path, "BNC")
    assert genres.tolist() == ["aca", "fic"]
    assert texts[1].replace(" ", "").splitlines() == ["Thefic.", "Yes"]


def test_brown_has_ten_genres(data):
    texts, genres = corpora.genre_corpus(data, "Brown")
    assert (len(texts), len(set(genres))) == (500, 10) and "/at" not in texts[0]
