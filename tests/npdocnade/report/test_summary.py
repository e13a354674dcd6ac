"""What the summary claims, and what the options put into a page or keep out of it."""

import json
import re

import numpy as np
import pytest

from npdocnade import Coder, DocNADE
from npdocnade.report.changes import FORMAT, Stamp, topics_fingerprint
from tests.common.page.pages import unpacked, visible, write_rows
from tests.samples import themed

TEXTS, THEMES = themed(600, seed=1)


@pytest.fixture
def page(workspace, run):
    def write(columns, options, texts=TEXTS):
        table = {"text": texts} | columns
        write_rows(
            "rows.csv",
            [dict(zip(table, x, strict=True)) for x in zip(*table.values(), strict=True)],
        )
        run(f"npdocnade report rows.csv -m npdocnade.npz -o page.html {options}")
        return (workspace / "page.html").read_text("utf-8")

    return write


def findings(source):
    return [
        visible(item) for item in re.findall(r"<li>.*?</li>", source.partition("<script")[0], re.S)
    ]


@pytest.mark.parametrize(("column", "turn"), [("stars", lambda x: x), ("score", lambda x: 6 - x)])
def test_a_rating_leads_with_what_costs_most(page, topic_model, column, turn):
    """The small topic is the worst, but the large one takes more from the mean."""
    texts = [*TEXTS[:20], *TEXTS[200:400], *TEXTS[400:] * 2]
    values = np.repeat([1, 3, 5], [20, 200, 400])
    found = findings(page({column: turn(values)}, f"--by {column}", texts))
    names = [row["name"] for row in topic_model.assign([TEXTS[200], TEXTS[0], TEXTS[400]])]
    assert [line.partition(" has a ")[0] for line in found] == names


def test_a_trend_from_the_mix_has_its_caveat_and_goes_within_the_source(page):
    is_north = np.concatenate([np.arange(200) < size for size in (40, 40, 160)])
    late = np.tile([0, 1, 2, 2, 3, 3, 3, 3], 75)
    years = 2020 + np.where(is_north, late, 3 - late)
    columns = {"year": years, "branch": np.where(is_north, "north", "south")}
    rising = findings(page(columns, "--by year"))[0]
    assert rising.startswith("Rising, but the mix of branch explains this: ")
    assert findings(page(columns, "--by year --within branch")) == [
        "No topic's share clearly changes over time."
    ]
    source = page(columns, "--by year --columns none")
    assert "a column that this page leaves out" in findings(source)[0] and "branch" not in source


def test_what_columns_leaves_out_is_not_in_the_file(page):
    columns = {"id": [f"secret{i}" for i in range(600)], "label": [f"secret {x}" for x in THEMES]}
    columns |= {"note": ["secret"] * 600, "ward": ["a", "b"] * 300, "stars": [1, 2, 3] * 200}
    assert "secret" in json.dumps(unpacked(page(columns, "")))
    source = page(columns, "--columns WARD --by stars")
    content = unpacked(source)
    assert "secret" not in source + json.dumps(content) and content["ids"][:2] == ["1", "2"]
    assert [name for name, _ in content["columns"]] == ["ward", "stars"]
    source = page(columns, "--columns id,label")
    assert unpacked(source)["ids"][0] == "secret0" and "Topics by label" in visible(source)


def test_columns_keeps_labels_that_mix_unicode_forms(page):
    labels = ["caf\u00e9", "cafe\u0301", "tea"] * 200
    facets = unpacked(page({"label": labels}, "--columns label"))["facets"]
    sizes = {facet["key"]: {x["name"]: x["size"] for x in facet["groups"]} for facet in facets}
    assert sizes["label"] == {"caf\u00e9": 400, "tea": 200}


def test_weights_missing_codes_and_cells_with_several_values(page, run):
    columns = {
        "w": np.repeat([2, 1, 1], 200),
        "stars": [1, 2, 99] * 200,
        "tags": ["a;b", "b"] * 300,
    }
    source = page(columns, "--weight-column w --by stars --missing 99 --by tags --separator ';'")
    shares = sorted(group["share"] for group in unpacked(source)["facets"][0]["groups"][:3])
    assert shares == pytest.approx([0.25, 0.25, 0.5], abs=0.02) and "weighted" in visible(source)
    _, stars, tags = unpacked(source)["facets"]
    assert "run from 1 to 2" in visible(source) and stars["members"][:3] == [[0], [1], []]
    assert tags["members"][:2] == [[0, 1], [1]]
    line = "npdocnade report rows.csv -m npdocnade.npz -o page.html"
    for option in ("--columns", "--within", "--weight-column"):
        assert option in run.error(f"{line} {option} nothing")
    assert "tags has a weight that is no number" in run.error(f"{line} --weight-column tags")


def test_each_topic_has_a_quote_and_a_dominant_text_its_count(page):
    source = page({}, "", [*TEXTS[::5], *["Soup and bread"] * 30])
    assert "30 of its documents are one text: “Soup and bread”." in visible(source)
    quotes = re.findall(r'<q dir="auto">(.*?)</q>', source)
    assert len(quotes) == 3 and set(quotes) <= {*TEXTS, "Soup and bread"}


def test_a_coder_s_page_has_its_corrected_shares_and_scores(tmp_path):
    texts, y = TEXTS[::5], [[x] if i % 3 else None for i, x in enumerate(THEMES[::5])]
    coder = Coder().fit(texts, y)
    by, shown = {"stars": [len(x) % 5 for x in texts]}, {"ward": ["a", "b"] * 60}
    coder.report(texts, tmp_path / "page.html", y, by=by, columns=shown, within="ward")
    source = (tmp_path / "page.html").read_text("utf-8")
    for row in coder.shares(texts, y):
        ends = f"{100 * row['low']:.0f}–{row['high']:.0%}"
        assert f"{row['share']:.1%} {ends} {row['count']}" in visible(source)
    for row in coder.scores_["themes"]:
        assert "{theme} {examples} {precision:.2f} {recall:.2f}".format(**row) in visible(source)
    assert [name for name, _ in unpacked(source)["columns"]] == ["stars", "ward"]


def test_changes_are_applied_from_python(workspace, texts):
    model = DocNADE.load("npdocnade.npz")
    prints = Stamp.of(texts).fingerprint, topics_fingerprint(model.model_.topics)
    corpus, topics = ({"name": "", "fingerprint": own} for own in prints)
    changes = {"format": FORMAT, "kind": "topics", "corpus": corpus, "model": topics}
    (workspace / "a.json").write_text(
        json.dumps(changes | {"rename": [], "merge": [], "drop": [1]})
    )
    model.edit_topics(iter(texts), changes="a.json", rename={2: "Kept"})
    assert [t["topic"] for t in model.topics()] == [0, 2] and model.topics()[1]["name"] == "Kept"


def test_a_topics_negated_words_are_shown_as_people_write_them(tmp_path):
    texts = ["the cashier was not polite", "the invoice is not correct", "a parcel came late"] * 20
    model = DocNADE(n_topics=3, max_iter=1, random_state=0).fit(texts)
    assert any("not_polite" in topic["words"] for topic in model.topics())
    model.report(texts, tmp_path / "page.html")
    source = (tmp_path / "page.html").read_text("utf-8")
    assert "<bdi>not polite</bdi>" in source and "not_polite" not in visible(source)
