"""What the pages hold, how large they get, and what the commands refuse."""

import copy
import html
import re
import sys
from dataclasses import replace
from urllib.parse import parse_qsl

import numpy as np
import pytest

import npdocnade.report.report
import npdv.report.report
from npdocnade.common.errors import InputError
from npdocnade.common.page import page
from npdocnade.common.page.collection import numbered_documents, other_columns
from npdocnade.common.training.parallel import Execution
from npdocnade.io.reading.documents import Document
from npdocnade.report.request import Request
from tests.common.page.pages import MARKUP, ROWS, unpacked, visible, write_rows
from tests.samples import themed

CORPUS = [
    Document(f"d{i}", text, (label,))
    for i, (text, label) in enumerate(zip(*themed(60), strict=True))
]


@pytest.fixture(params=["topic_model", "language_model"])
def model(request):
    return request.getfixturevalue(request.param).model_


@pytest.fixture
def report(tmp_path):
    def write(model, documents, **options):
        path = tmp_path / "report.html"
        encoded = model.encoder.encode(d.text for d in documents)
        if hasattr(model, "topics"):
            request = Request(path, documents, 0, "title", **options)
            npdocnade.report.report.write_report(request, model, encoded)
        else:
            blank = page.Page(path, "title", 0, **options)
            npdv.report.report.write_report(blank, model, documents, encoded, Execution())
        return path.read_text("utf-8")

    return write


def altered(model, **fields):
    model = copy.copy(model)
    vars(model).update(fields)
    return model


def section(source, name):
    return re.search(f'<section id="{name}".*?</section>', source, re.S)[0]


def noisy(n, length):
    """Documents that do not compress."""
    rng = np.random.default_rng(0)
    return [
        CORPUS[i % 60]._replace(id=str(i), text=f"{CORPUS[i % 60].text} {rng.bytes(length).hex()}")
        for i in range(n)
    ]


def test_the_figures_are_those_of_compare(site, run, monkeypatch):
    monkeypatch.chdir(site)
    source = (site / "topics.html").read_text("utf-8")
    for number, column in [(2, "year"), (3, "shop")]:
        cells = re.findall(r'<a href="#([^"]*)" title="([\d,]+) of [^"]*">(.*?)<', source)
        shown = {
            (view["topic"], view[f"by.{column}"]): (count, share)
            for address, count, share in cells
            if f"by.{column}" in (view := dict(parse_qsl(html.unescape(address))))
        }
        rows = run.json(f"npdocnade compare corpus.csv -m topics.npz --by {column}")
        assert shown == {
            ("other" if row["topic"] is None else str(row["topic"]), row["group"]): (
                f"{row['count']:,}",
                f"{row['share']:.1%}",
            )
            for row in rows
            if row["count"]
        }
        assert "take the topics as given" in section(source, f"comparison-{number}")
    means = visible(section(source, "comparison-1"))
    for row in run.json("npdocnade compare corpus.csv -m topics.npz --by stars"):
        assert f"{row['name']} {row['mean']:.2f} {row['count']:,}" in means
    assert f"Left out 1 of {len(ROWS) - 2:,} " in means


def test_the_charts_name_and_draw_the_planted_differences(site, topic_model):
    source, model = (site / "topics.html").read_text("utf-8"), topic_model.model_
    rows = model.assign(model.encoder.encode(["goal team coach", "orbit rocket moon"])).row
    sport, space = (model.topics.names[row] for row in rows)
    assert f"{sport} has a higher mean stars" in visible(section(source, "comparison-1"))
    dots = re.findall(r'<circle cx="([\d.]+)%"', section(source, "comparison-1"))
    assert len(set(dots)) > 2
    trend = section(source, "comparison-2")
    assert f"Rising: {space}" in visible(trend)
    points = re.search(r'>rising<.*?"trace" d="M([^"]*)"', trend, re.S)[1].split()
    x, y = np.array([point.split(",") for point in points], float).T
    np.testing.assert_allclose(x, np.linspace(0, 100, 6), atol=0.2)
    assert y[0] > 90 > 50 > y[-1] > 0  # y runs downwards


def test_topics_keep_their_numbers_and_names(report, topic_model):
    model = topic_model.model_
    topics = replace(model.topics, numbers=np.array([0, 4, 9]), names=("A", MARKUP, "Other"))
    source = report(altered(model, topics=topics), CORPUS, by={"n": range(60)})
    links = re.findall(r'href="#topic=(\w+)"', section(source, "topics"))
    assert sorted(links) == ["0", "4", "9", "other"] and "<img" not in source
    assert f"4 {MARKUP}" in visible(section(source, "topics"))
    assert unpacked(source)["columns"][0] == ["n", [str(n) for n in range(60)]]


def test_blank_texts_are_no_answer_and_each_period_s_size_is_drawn(report, topic_model):
    documents, years = [*CORPUS, *numbered_documents([""] * 15)], [2020] * 20 + [2021] * 40
    source = report(topic_model.model_, documents, by={"year": years + [2019] * 15})
    assert re.findall(r",100v-([\d.]+)", section(source, "comparison-1")) == ["50.0", "100.0"]
    shares = visible(section(source, "topics"))
    assert "of the 60 who answered" in shares and shares.count("33.3% 20") == 3
    assert shares.endswith("No answer These are blank or say nothing, and count in no share. – 15")


def test_the_axis_of_a_rating_ends_at_the_highest_rating(report, topic_model):
    stars = [1, 5] * 10 + [4] + [5] * 39
    source = section(report(topic_model.model_, CORPUS, by={"stars": stars}), "comparison-1")
    assert float(re.findall(r'y="14">(.*?)<', source)[-1]) == 5


def test_the_labels_go_by_the_name_of_their_column(report, topic_model):
    documents = [d._replace(columns={"text": d.text, "desk": d.labels[0]}) for d in CORPUS]
    assert "Topics by desk" in visible(report(topic_model.model_, documents))


def test_a_corpus_that_the_topics_do_not_fit_gets_a_warning(report, topic_model):
    with pytest.warns(UserWarning, match="fit no topic.*zeppelin"):
        report(topic_model.model_, [*CORPUS, *numbered_documents(["zeppelin"] * 30)])


def test_a_page_repeats_exactly_and_names_no_other_file(report, model):
    source = report(model, [CORPUS[0]._replace(text="soup \ud800"), *CORPUS])
    assert report(model, [CORPUS[0]._replace(text="soup \ud800"), *CORPUS]) == source
    assert not re.search(r"https?:|url\(|@import", source) and "in a sample of 61" not in source


@pytest.mark.parametrize("first_trial", [5, 3000])
def test_a_large_corpus_fills_the_limit_with_whole_texts(
    report, topic_model, monkeypatch, caplog, first_trial
):
    monkeypatch.setattr(page, "FIRST_TRIAL", first_trial)
    documents = [*noisy(600, 500), *noisy(1, 400_000)]
    source = report(topic_model.model_, documents, max_size=0.3)
    content = unpacked(source)
    assert 280_000 < len(source.encode()) <= 300_000
    assert content["texts"] == [documents[int(name)].text for name in content["ids"]]
    assert sum(group["size"] for group in content["facets"][0]["groups"]) == 601
    assert f"a random sample of {len(content['ids'])}." in visible(source)
    assert f"the texts of {len(content['ids'])} of the 601" in caplog.text


def test_a_corpus_that_just_fits_is_whole(report, topic_model, monkeypatch):
    monkeypatch.setattr(page, "FIRST_TRIAL", 50)
    source = report(topic_model.model_, noisy(200, 400))
    assert (
        report(topic_model.model_, noisy(200, 400), max_size=len(source.encode()) / 1e6 + 1e-6)
        == source
    )


def test_texts_that_pack_well_are_bounded_too(report, topic_model, monkeypatch):
    monkeypatch.setattr(page, "MAX_CHARACTERS", 1000)
    assert 800 < sum(map(len, unpacked(report(topic_model.model_, CORPUS))["texts"])) <= 1000


def test_thousands_of_long_labels_leave_the_page_small(report, topic_model):
    documents = [d._replace(labels=(*d.labels, '"' * 300 + d.id)) for d in noisy(1200, 1)]
    source = report(topic_model.model_, documents, max_size=1)
    assert "Only the 100 largest of 1,203 groups" in visible(source)
    assert len(unpacked(source)["ids"]) == 1200


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("documents", [CORPUS[:1], CORPUS[:2], CORPUS[:1] * 40])
def test_tiny_and_uniform_corpora(report, model, documents):
    n = len(documents) + 1
    by = {"by": {"n": [0] * n, "year": [2020] * n}} if hasattr(model, "topics") else {}
    content = unpacked(report(model, [Document("unknown", "zzz"), *documents], **by))
    assert len(content["map"]) == len(documents) and content["similar"][0] is None
    assert all(0 <= x <= 1 and 0 <= y <= 1 for _, x, y in content["map"])
    assert len(content["similar"][1]) == 2 * (len(set(documents)) - 1)


@pytest.mark.filterwarnings("ignore:.*fit no topic")
def test_the_map_follows_the_vectors_and_not_the_topics(report, topic_model):
    model = topic_model.model_
    dots = unpacked(report(model, CORPUS))["map"]
    xy = np.array(dots)[:, 1:]
    nearest = np.linalg.norm(xy[:, None] - xy, axis=2).argsort(axis=1)[:, 1]
    assert (nearest // 20 == np.arange(60) // 20).mean() > 0.9
    topics = replace(model.topics, leaves=np.roll(model.topics.leaves, 1, axis=1))
    assert unpacked(report(altered(model, topics=topics), CORPUS))["map"] == dots


def test_only_a_whole_web_page_is_shown_without_its_markup(report, topic_model):
    texts = ["<!DOCTYPE html><html><style>p {}</style><p>Soup &amp; salt</p>", "<b>soup</b>"]
    source = report(topic_model.model_, numbered_documents([*texts, ["a", "b"], None, np.nan]))
    assert unpacked(source)["texts"] == ["Soup & salt", "<b>soup</b>", "a b", "", ""]


def test_other_columns_leave_out_the_id_and_the_parts_of_the_text():
    row = {"key": 7, "title": "A b", "body": "c d", "tags": ["x", "y"], "stars": 4.0, "note": None}
    documents = [Document("7", "A b\nc d", ("x",), row)]
    assert other_columns(documents) == [("tags", ["x, y"]), ("stars", ["4"]), ("label", ["x"])]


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
    settings = replace(topic_model.model_.settings, objective=objective)
    model = altered(topic_model.model_, training={"history": history}, settings=settings)
    assert expected in visible(report(model, CORPUS[:3])).partition("Learning curve")[2]


def test_the_confusion_matrix_leaves_out_rare_and_several_labels(report, language_model):
    odd = [CORPUS[0]._replace(labels=labels) for labels in [(), ("rare",), ("food", "sport")]]
    source = section(report(language_model.model_, CORPUS + odd), "confusion")
    counts = np.array(re.findall(r"<td[^>]*><[^>]*>(.*?)<", source.replace("·", "0")), int).reshape(
        3, 3
    )
    assert counts.sum(axis=1).tolist() == [20] * 3 and counts.trace() > 40
    assert f"right for {100 * counts.trace() / 60:.1f}% of 60 documents" in visible(source)
    assert "Left out: 3 documents" in visible(source)
    assert "labels are too few" in report(language_model.model_, CORPUS[:23])


def test_no_labels(report, model):
    source = report(model, [document._replace(labels=()) for document in CORPUS[:9]])
    assert 'class="grid' not in source and len(unpacked(source)["ids"]) == 9


def test_npdv_adapts_only_a_sample(report, language_model, monkeypatch):
    monkeypatch.setattr(npdv.report.report, "DOCUMENT_TOKENS", 4)
    monkeypatch.setattr(npdv.report.report, "SAMPLE_TOKENS", 80)
    adapted = []

    def vectors(documents, execution):
        adapted.extend(documents.lengths)
        return language_model.model_.vectors(documents, execution)

    source = report(altered(language_model.model_, vectors=vectors), CORPUS)
    assert adapted == [4] * 20 and len(unpacked(source)["ids"]) == 60
    assert "a sample of 20 documents; 20 long documents read only to token 4" in visible(source)


def test_no_known_word_at_all(report, model):
    with pytest.raises(InputError, match="no document has a word"):
        report(model, [Document("unknown", "zzz")])


def test_the_missing_extra_is_named_before_any_work(report, model, monkeypatch):
    monkeypatch.setitem(sys.modules, "jinja2", None)
    with pytest.raises(InputError, match=r"needs jinja2.*\[report\]"):
        report(altered(model, params=None), CORPUS)


@pytest.mark.parametrize(
    ("by", "message"),
    [([1] * 60, "must map a name"), ({"n": [1]}, "1 values for 60"), ({"n": 5}, "one value per")],
)
def test_a_wrong_by_is_refused(report, topic_model, by, message):
    with pytest.raises(InputError, match=message):
        report(topic_model.model_, CORPUS, by=by, period="year")


def test_the_command_s_options(run, workspace):
    rows = [row | {"day": f"0{i % 3 + 1}/04/2021"} for i, row in enumerate(ROWS[::70])]
    write_rows("rows.csv", rows)
    line = "npdocnade report rows.csv -m npdocnade.npz -o page.html"
    for options, message in [
        ("--by nothing", "stars"),
        ("--by day", "--date-order"),
        ("--by stars --as year=date", "--as names 'year'"),
        ("--max-size 0", "--max-size must be"),
        ("--max-size nan", "--max-size must be"),
        ("--max-size 0.01", "without any text: raise --max-size"),
    ]:
        assert message in run.error(f"{line} {options}")
    assert not (workspace / "page.html").exists()
    run(f"{line} --by DAY --by stars --as Stars=category --date-order dmy --period day")
    text = visible((workspace / "page.html").read_text("utf-8"))
    assert text.startswith("rows.csv") and "Topics by stars" in text and "2021-04-03" in text
