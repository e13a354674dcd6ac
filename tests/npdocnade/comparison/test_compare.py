from datetime import date, timedelta

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from npdocnade.common.errors import InputError
from npdocnade.comparison import cells, differences
from npdocnade.comparison.compare import compared_rows
from npdocnade.comparison.members import Groups, Members
from npdocnade.comparison.sums import Sums
from npdocnade.comparison.tally import Tally
from npdocnade.io.values.kinds import UNNAMED

NUMBERS, NAMES = [0, 2, 7], ["price", "sound", "setup"]
TOPICS = np.random.default_rng(0).integers(-1, 3, 1200)


def answers(counted):
    return Members.of_rows(counted, 3, np.ones(len(counted), bool))


def compared(values, counted=TOPICS, **options):
    table = {name: list(x) for name, x in ({UNNAMED: values} | options.pop("table", {})).items()}
    members = answers(counted).weighted(options.pop("weights", None))
    return Tally(Groups(NUMBERS, NAMES), UNNAMED, **options).add(members, table).result()


def sums_of(counts):
    sums, counts = Sums(len(counts), 1, counts.shape[1]), np.vstack([counts, counts.sum(axis=0)])
    sums.table[:, :, 0] = np.column_stack([counts, counts.sum(axis=1)])
    return sums


def verdicts_of(result):
    return [estimate.verdict for estimate in result.estimates]


def members(row):
    return (-1 if row["topic"] is None else NUMBERS.index(row["topic"])) == TOPICS


@pytest.fixture
def rng():
    return np.random.default_rng(1)


def test_means_have_scipys_intervals_and_the_clearest_comes_first(rng):
    stars = rng.integers(3, 6, len(TOPICS)) - (TOPICS == 1)
    result = compared(stars)
    assert list(result.rows[0])[:6] == ["topic", "name", "count", "mean", "low", "high"]
    assert (result.rows[0]["topic"], verdicts_of(result)[0]) == (2, "lower")
    assert {row["name"] for row in result.rows} == {*NAMES, "Other"}
    assert result.estimates[0].overall == pytest.approx(stars.mean())
    for row in result.rows:
        values = stars[members(row)]
        interval = stats.ttest_1samp(values, 0).confidence_interval()
        assert list(row.values())[2:6] == pytest.approx([len(values), values.mean(), *interval])


def test_shares_are_of_the_group_and_have_scipys_intervals(rng):
    shops = np.where((TOPICS == 2) & (rng.random(1200) < 0.5), "z", rng.choice([*"abz"], 1200))
    shops[np.flatnonzero(TOPICS == 0)[:2]] = "y"
    result = compared(shops)
    assert list(result.rows[0])[:7] == ["topic", "name", "group", "count", "share", "low", "high"]
    assert (result.rows[0]["topic"], result.rows[0]["group"], verdicts_of(result)[0]) == (
        7,
        "z",
        "higher",
    )
    assert len(result.rows) == 4 * 4
    for row, estimate in zip(result.rows, result.estimates, strict=True):
        inside = members(row)[shops == row["group"]]
        interval = stats.binomtest(inside.sum(), len(inside)).proportion_ci()
        expected = [inside.sum(), inside.mean(), *interval]
        assert list(row.values())[3:7] == pytest.approx(expected, abs=1e-9)
        assert estimate.overall == pytest.approx(members(row).mean())


def test_trends_are_named_and_periods_stay_in_order():
    counts = [[10, 20, 30, 40, 50], [50, 40, 30, 20, 10], [20, 20, 80, 20, 20], [400] * 5]
    pairs = [(topic, 2000 + year) for (topic, year), n in np.ndenumerate(counts) for _ in range(n)]
    result = compared([year for _, year in pairs], [(0, 1, 2, -1)[topic] for topic, _ in pairs])
    verdicts = {row["topic"]: v for row, v in zip(result.rows, verdicts_of(result), strict=True)}
    assert [verdicts[number] for number in NUMBERS] == ["rising", "falling", "uneven"]
    assert [row["group"] for row in result.rows] == ["2000", "2001", "2002", "2003", "2004"] * 4


def test_p_values_and_trend_scores_agree_with_scipy():
    counts = np.array([[1, 9, 30], [20, 25, 40]])
    tails = (stats.fisher_exact([[1, 39], [20, 65]], side).pvalue for side in ("less", "greater"))
    assert differences.exact_p_values(sums_of(counts).counts)[0, 0] == pytest.approx(2 * min(tails))
    in_first = np.repeat([1, 0], counts.sum(axis=1))
    periods = np.repeat([0, 1, 2] * 2, counts.ravel())
    r = min(test(in_first, periods).statistic for test in (stats.pearsonr, stats.spearmanr))
    assert differences.trend_scores(sums_of(counts))[0] == pytest.approx(
        r * (counts.sum() - 1) ** 0.5
    )


def test_a_peak_before_the_fullest_period_is_no_steady_fall():
    counts = np.array([[*[0] * 8, 40, 30], [*[40] * 8, 460, 1470]])
    assert abs(differences.trend_scores(sums_of(counts))[0]) < 2


def test_one_stray_date_makes_no_trend():
    years = [1900, *[2020, 2021, 2022] * 400]
    assert not any(verdicts_of(compared(years, [0, *[0] * 30, *[1] * 1170])))


@pytest.mark.parametrize("values", [range(1, 6), [*"abcdefgh"], range(2000, 2010)])
def test_chance_is_seldom_called_a_difference(values, rng):
    assert sum(any(verdicts_of(compared(rng.choice(values, 1200)))) for _ in range(30)) <= 5


def test_a_tiny_topic_does_not_outrank_a_clear_difference():
    result = compared([1, *[3, 4] * 50, *[4, 5] * 50], [0, *[1] * 100, *[2] * 100])
    assert list(result.rows[-1].values())[:6] == [0, "price", 1, 1, None, None]
    assert verdicts_of(result)[-1] == ""


def test_one_value_everywhere_is_no_difference():
    assert not any(verdicts_of(compared([0.1] * 1200)))
    assert "nothing can differ" in compared(["a"] * 1200).notes[0]


def test_missing_and_unreadable_values_are_counted():
    result = compared(["", None, "N/A", "five", *"12345" * 4], [0, 1] * 12)
    assert (result.missing, sum(row["count"] for row in result.rows)) == (4, 20)
    assert (
        "3 of 24" in result.notes[0]
        and "1 document" in result.notes[1]
        and "five" in result.notes[1]
    )
    assert result.read(["", "five", "2"]) == [None, None, 2]


DAYS = ["2020-01-15", None, "2020-02-15", "2020-02-16"]


@pytest.mark.parametrize(
    ("values", "groups"),
    [
        (pd.Series(pd.to_datetime(DAYS)), {"2020-01": 1, "2020-02": 2}),
        (pd.to_datetime(DAYS).tz_localize("Asia/Tokyo"), {"2020-01": 1, "2020-02": 2}),
        (np.array(DAYS, "datetime64[ns]"), {"2020-01": 1, "2020-02": 2}),
        (pd.Series([True, None, False, False], dtype="boolean"), {"False": 2, "True": 1}),
        (iter(["NA", np.nan, "EU ", "EU"]), {"EU": 2, "NA": 1}),
        (np.array([2019, np.nan, 2020, 2020]), {"2019": 1, "2020": 2}),
    ],
)
def test_values_come_from_lists_arrays_and_series(values, groups):
    is_dates = "2020-01" in groups
    result = compared(values, [0, 0, 1, 1], period="month" if is_dates else None)
    assert (list(result.groups.items()), result.missing) == (list(groups.items()), 1)
    assert None not in {row["topic"] for row in result.rows}


def test_a_categorical_series_holds_categories_in_their_natural_order():
    values = pd.Series([10, None, 2, 2], dtype="category", index=[9, 8, 7, 6])
    members = Members(np.ones((4, 1), bool), np.ones(4, bool))
    with pytest.warns(UserWarning, match="Left out 1 of 4"):
        rows = compared_rows(Groups([0], ["price"]), members, values)
    assert [(row["group"], row["count"]) for row in rows] == [("2", 2), ("10", 1)]


def test_years_have_no_months():
    result = compared([2019, 2020], [0, 1], period="month")
    assert list(result.groups) == ["2019", "2020"] and "only years" in result.notes[0]


@pytest.mark.parametrize(
    ("values", "options", "message"),
    [
        ([1, 2], {}, "2 values for 1,200 documents"),
        ("stars", {}, "one value per document"),
        (np.ones((1200, 2)), {}, "one value per document"),
        ([None] * 1200, {}, "no values"),
        (["red"] * 1200, {"kind": "number"}, "no values that can be read as a number.*'red'"),
        ([f"user {n}" for n in range(1200)], {}, "more than 1,000 different values"),
        ([1] * 1200, {"kind": "number", "period": "year"}, "`period` is for a date"),
        ([1] * 1200, {"period": "fortnight"}, "`period` must be one of"),
    ],
)
def test_bad_columns_get_a_message(values, options, message):
    with pytest.raises(InputError, match=message):
        compared_rows(Groups(NUMBERS, NAMES), answers(TOPICS), values, **options)


@pytest.mark.parametrize("kind", ["number", "date"])
def test_blocks_give_what_the_whole_gives_and_are_not_kept(kind, rng, monkeypatch):
    if kind == "number":
        values = [f"{1e9 + x:.4f}".replace(".", ",") for x in rng.random(1200)]
    else:  # the first twelve days are ambiguous
        days = (date(2021, 1, 1) + timedelta(n // 10) for n in range(1200))
        values = [f"{day:%d/%m/%Y} 10:{n % 60:02}" for n, day in enumerate(days)]
    whole = compared(values)
    monkeypatch.setattr(cells, "BATCH", 30)
    tally = Tally(Groups(NUMBERS, NAMES), "x")
    for start in range(0, 1200, 40):
        tally.add(answers(TOPICS[start : start + 40]), {"x": values[start : start + 40]})
    assert len(tally.by.waiting) < 100
    for row, expected in zip(tally.result().rows, whole.rows, strict=True):
        assert row == pytest.approx(expected, abs=1e-5)
