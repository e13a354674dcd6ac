"""Both reports: what they say, how large they get, and how they behave in a browser."""

import copy
import html
import json
import os
import re
import shutil
import subprocess
import sys
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

import npdocnade.report.report
import npdv.report.report
from npdocnade import DocNADE
from npdocnade.core.errors import InputError
from npdocnade.core.reading.corpus import Document
from npdocnade.core.report import page
from npdocnade.core.text.encoder import Encoder
from npdocnade.core.training.parallel import Execution
from npdocnade.topics.clusters import Topics
from npdocnade.topics.export import list_topics
from npdv import DocumentVectors

THEMES = {
    "fruit": ["apple", "pear", "plum", "cherry", "melon", "grape", "lemon", "mango"],
    "tools": ["hammer", "wrench", "chisel", "pliers", "drill", "clamp", "spanner", "lathe"],
    "birds": ["robin", "heron", "finch", "eagle", "raven", "swift", "stork", "wren"],
}
HOSTILE = "</script></title>\"'><img src=x onerror=ran=1>"
ODD_TEXT = f"{HOSTILE} <script>ran=1</script> {{{{ 7*7 }}}} &lt; \u202eשלום 漢字"


def make_corpus(n):
    rng, labels = np.random.default_rng(0), list(THEMES) * n
    return [
        Document(f"d{i}", " ".join(rng.choice(THEMES[label], 12)), (label,))
        for i, label in enumerate(labels[:n])
    ]


CORPUS = make_corpus(60)
TEXTS = [document.text for document in CORPUS]


@pytest.fixture(scope="module")
def topic_model():
    estimator = DocNADE(n_topics=3, hidden_layer_sizes=(16,), max_iter=30, learning_rate=0.03)
    return estimator.fit(TEXTS).model_


@pytest.fixture(scope="module")
def parent_model():
    return DocumentVectors(hidden_size=8, n_classes=6).fit(TEXTS).model_


@pytest.fixture(params=["topic_model", "parent_model"])
def model(request):
    return request.getfixturevalue(request.param)


@pytest.fixture
def report(tmp_path):
    def write(model, documents, title="title", encoded=None):
        path = tmp_path / "report.html"
        encoded = encoded or model.encoder.encode(document.text for document in documents)
        if hasattr(model, "topics"):
            npdocnade.report.report.write_report(path, model, documents, encoded, title, 0)
        else:
            npdv.report.report.write_report(path, model, documents, encoded, title, 0, Execution())
        return path.read_text("utf-8")

    return write


@pytest.fixture
def no_tsne(monkeypatch):
    """For large corpora whose map does not matter."""
    monkeypatch.setattr(page, "FEWEST_FOR_TSNE", np.inf)


def altered(model, **fields):
    model = copy.copy(model)
    vars(model).update(fields)
    return model


def visible(source):
    markup = re.sub(r"<(script|style)>.*?</\1>", "", source, flags=re.S)
    return " ".join(html.unescape(re.sub(r"<[^>]*>", "", markup)).split())


def table(source):
    rows = re.findall(r'<th scope="row">.*?</tr>', source, re.S)
    cells = [re.findall(r"<td[^>]*>([\d,]*)</td>", row) for row in rows]
    return np.array([[int(cell.replace(",", "") or 0) for cell in row] for row in cells])


def places(source):
    return np.array(re.findall(r'<circle cx="(\S+)%" cy="(\S+)%" r="3"', source), float)


def test_topics_are_those_of_the_model_with_their_typical_documents(report, topic_model):
    blocks = re.findall(r"<details.*?</details>", report(topic_model, CORPUS), re.S)
    centred = topic_model.vectors(topic_model.encoder.encode(TEXTS).documents, center=True)
    best = topic_model.topics.similarities(centred).argmax(axis=0)
    for block, topic, row in zip(
        blocks, list_topics(topic_model.topics, topic_model.encoder.words, 10), best, strict=True
    ):
        assert visible(block).startswith(
            f"{topic['topic']} {' '.join(topic['words'])} {topic['size']} documents · "
            f"coherence {topic['coherence']:.3f} d{row} {TEXTS[row]}"
        )


def test_the_map_separates_topics_and_repeats_exactly(report, topic_model):
    source = report(topic_model, CORPUS)
    xy = places(source)
    nearest = np.linalg.norm(xy[:, None] - xy, axis=2).argsort(axis=1)[:, :5]
    assert (nearest % 3 == np.arange(60)[:, None] % 3).all()
    assert report(topic_model, CORPUS) == source


def test_labels_are_counted_over_all_documents(report, topic_model, no_tsne):
    documents = [d._replace(labels=(*d.labels, d.id, d.id)) for d in make_corpus(2400)]
    source = report(topic_model, [*documents, Document("blank", "", ("fruit",))])
    assert "a random sample of 2,000" in visible(source)
    assert "2,373 other labels" in source
    assert table(source).sum() == 2 * 2400
    assert Counter(table(source)[:, :-1].ravel())[800] == 3


def test_no_labels(report, model):
    assert "<table" not in report(model, [d._replace(labels=()) for d in CORPUS[:9]])


@pytest.mark.parametrize(
    ("history", "objective", "expected"),
    [
        ([], "cut", "no finished epoch"),
        ([{"epoch": 1, "loss": 2.0, "perplexity": 9.0}], "cut", "perplexity, estimated"),
        ([{"epoch": 1, "loss": 2.0, "perplexity": 9.0}], "positions", "perplexity (lower"),
        ([{"epoch": 1, "loss": 2.0, "precision": 0.5}, {"epoch": 2, "loss": 2.0}], "cut", "0.5"),
    ],
)
def test_learning_curve(report, topic_model, history, objective, expected):
    settings = replace(topic_model.settings, objective=objective)
    model = altered(topic_model, training={"history": history}, settings=settings)
    assert expected in visible(report(model, CORPUS[:3])).partition("Learning curve")[2]


def test_confusion_matrix_leaves_out_rare_and_several_labels(report, parent_model):
    odd = [CORPUS[0]._replace(labels=labels) for labels in [(), ("rare",), ("fruit", "tools")]]
    source = report(parent_model, CORPUS + odd)
    assert table(source).tolist() == (20 * np.eye(3)).tolist()
    assert "Left out: 3 documents" in visible(source)
    assert "labels are too few" in report(parent_model, CORPUS[:13])


def test_npdv_adapts_only_a_sample(report, parent_model, monkeypatch):
    monkeypatch.setattr(npdv.report.report, "DOCUMENT_TOKENS", 10)
    monkeypatch.setattr(npdv.report.report, "SAMPLE_TOKENS", 200)
    adapted = []

    def vectors(documents, execution):
        adapted.extend(documents.lengths)
        return parent_model.vectors(documents, execution)

    text = visible(report(altered(parent_model, vectors=vectors), CORPUS))
    assert adapted == [10] * 20
    assert "sample of 20" in text and "20 long documents read only to token 10" in text


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("documents", [CORPUS[:1], CORPUS[:2], CORPUS[:3], CORPUS[:1] * 40])
def test_tiny_and_uniform_corpora(report, model, documents):
    source = report(model, [Document("unknown", "zzz"), *documents])
    assert "1 with no known word left out" in visible(source)
    assert len(places(source)) == len(documents)
    assert (abs(places(source) - 50) <= 45).all()


def test_no_known_word_at_all(report, model):
    with pytest.raises(InputError, match="no document has a word"):
        report(model, [Document("unknown", "zzz")])


def test_the_missing_extra_is_named_before_any_work(report, model, monkeypatch):
    monkeypatch.setitem(sys.modules, "jinja2", None)
    with pytest.raises(InputError, match=r"needs jinja2.*\[report\]"):
        report(altered(model, params=None), CORPUS)


def test_the_largest_page_is_under_10_mb(report, model, no_tsne):
    long, n = '"' * 500, 2500  # no character takes more bytes than an escaped quote
    encoded = model.encoder.encode(document.text for document in make_corpus(n))
    documents = [Document(long, long, (f"{long}{i % 40}",)) for i in range(n)]
    if hasattr(model, "topics"):
        T, words = 1200, model.encoder.words
        # Each topic is one document's direction, so that it has a typical document.
        centred = model.vectors(encoded.documents, center=True)[:T]
        centroids = centred / np.linalg.norm(centred, axis=1, keepdims=True)
        topics = Topics(centroids, None, np.zeros((T, 10), int), np.full(T, 10**6), np.zeros(T))
        history = [{"epoch": i, "loss": 1 / i, "perplexity": i} for i in range(1, 50_000)]
        encoder = Encoder(model.encoder.tokenizer, (long,) * len(words))
        model = altered(model, topics=topics, encoder=encoder, training={"history": history})
    source = report(model, documents, long, encoded)
    assert len(source.encode()) < 10**7
    assert "a random sample of 2,000" in source and "cut at 400 characters" in source


# It runs before the page's own script, to hear its errors, and then acts as a reader would.
READER = """<script>
const seen = { errors: [] };
addEventListener("error", (event) => seen.errors.push(event.message ?? "a load failed"), true);
addEventListener("securitypolicyviolation", (event) => seen.errors.push(event.blockedURI));
addEventListener("load", async () => {
  const one = (css) => document.querySelector(css), all = (css) => document.querySelectorAll(css);
  const showing = () =>
    [all("#documents > :not([hidden])").length, all("#map circle:not(.out)").length];
  const type = (text) => {
    one("#filter").value = text;
    one("#filter").dispatchEvent(new Event("input"));
    return showing();
  };
  const point = (name) => {
    const box = one("#map circle").getBoundingClientRect();
    const at = { clientX: box.x + box.width / 2, clientY: box.y + box.height / 2 };
    one("#map").dispatchEvent(new PointerEvent(name, at));
    return one("#tip").hidden ? null : one("#tip span").textContent;
  };
  seen.tips = ["pointermove", "pointerleave", "click"].map(point);
  seen.chosen = one("#chosen span").textContent;
  seen.nearest = [...all("#chosen button span")].map((span) => span.textContent);
  one("#chosen button")?.click();
  seen.followed = one("#chosen span").textContent;
  all("#documents > *")[7].click();
  seen.listed = one("#chosen span").textContent;
  seen.filtered = ["HERON birds", "漢字", "nowhere", ""].map(type);
  await new Promise((done) => {
    one("details").addEventListener("toggle", done);
    one("summary").click();
  });
  seen.group = showing();
  seen.titles = [document.title, one("h1").textContent];
  seen.foreign = [window.ran ?? null, all("img").length, all("script").length];
  seen.fits = document.documentElement.scrollWidth <= innerWidth;
  document.body.textContent = JSON.stringify(seen);
});
</script>"""


def browse(source, folder):
    chromium = shutil.which("chromium") or pytest.skip("chromium is not on PATH")
    path = folder / "browsed.html"
    path.write_text(source.replace("<title>", READER + "<title>", 1), "utf-8")
    flags = (
        "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking "
        "--disable-component-update --disable-sync --window-size=500,800 "
        "--virtual-time-budget=5000 --dump-dom"
    )
    root = ["--no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []
    profile = f"--user-data-dir={folder / 'profile'}"
    command = [chromium, *flags.split(), *root, profile, path.as_uri()]
    dom = subprocess.run(command, capture_output=True, check=True, timeout=120).stdout.decode()
    return json.loads(html.unescape(re.search("<body>(.*)</body>", dom, re.S)[1]))


def test_in_a_browser(report, model, tmp_path):
    text = f"{TEXTS[0]} {ODD_TEXT}"
    documents = [Document(HOSTILE[19:], text + "\ud800", (HOSTILE[19:],)), *CORPUS[1:]]
    encoded = model.encoder.encode(TEXTS)
    vectors = model.vectors(encoded.documents)
    cosines = vectors[1:] @ vectors[0] / np.linalg.norm(vectors[1:], axis=1)
    nearest = [TEXTS[1 + row] for row in np.argsort(-cosines)[:5]]
    if hasattr(model, "topics"):
        words = (HOSTILE[19:],) * len(model.encoder.words)
        model, nearest = altered(model, encoder=Encoder(model.encoder.tokenizer, words)), []

    source = report(model, documents, ODD_TEXT, encoded)
    assert not re.search(r"https?:|url\(|@import", source)
    shown, herons = text + "?", sum("heron" in text for text in TEXTS)
    assert browse(source, tmp_path) == {
        "errors": [],
        "tips": [shown, None, shown],
        "chosen": shown,
        "nearest": nearest,
        "followed": nearest[0] if nearest else shown,
        "listed": TEXTS[7],
        "filtered": [[herons, herons], [1, 1], [0, 0], [60, 60]],
        "group": [20, 20],
        "titles": [ODD_TEXT, ODD_TEXT],
        "foreign": [None, 0, 2],
        "fits": True,
    }
