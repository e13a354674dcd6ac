"""Weights, a fixed mix, other columns as explanations, and themes that overlap."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from statsmodels.stats.contingency_tables import StratifiedTable
from statsmodels.stats.proportion import proportion_confint

from npdocnade.common.errors import InputError
from npdocnade.comparison import differences, summary
from npdocnade.comparison.members import Groups, Members
from npdocnade.comparison.tally import Tally

N = 2000
THEMES = Groups(range(2), ["waiting", "staff"], "theme")


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def compared(marks, table, by, within=None, weights=None, **reading):
    members = Members(np.column_stack(marks), np.ones(len(marks[0]), bool)).weighted(weights)
    table = {name: list(cells) for name, cells in table.items()}
    return Tally(THEMES, by, within, **reading).add(members, table).result()


def waiting(comparison):
    return [estimate for estimate in comparison.estimates if estimate.name == "waiting"]


def sites(rng, rise=0.0):
    """The north grows from 15% to 85% of the rows. It has more waiting, and lower stars."""
    step = rng.integers(0, 6, N)
    is_north = rng.random(N) < 0.15 + 0.14 * step
    marks = [rng.random(N) < 0.1 + 0.3 * is_north + rise * step, rng.random(N) < 0.3]
    table = {
        "year": 2015 + step,
        "wave": np.where(step < 3, "early", "late"),
        "site": np.where(is_north, "north", "south"),
        "stars": rng.integers(1, 4, N) + 2 * ~is_north,
    }
    return marks, table


def test_weighted_means_and_shares_agree_with_statsmodels(rng):
    marks, table = sites(rng)
    weights = rng.lognormal(size=N) * (1 + marks[0])
    (mean,) = waiting(compared(marks, table, "stars", weights=weights))
    y, w = table["stars"][marks[0]], weights[marks[0]]
    fit = sm.WLS(y, np.ones(len(y)), w).fit(cov_type="HC1", use_t=True)
    assert [mean.value, mean.low, mean.high] == pytest.approx([*fit.params, *fit.conf_int()[0]])
    for share in waiting(compared(marks, table, "site", weights=weights)):
        own = table["site"] == share.group
        fit = sm.WLS(1.0 * marks[0][own], np.ones(own.sum()), weights[own]).fit(cov_type="HC0")
        p, size = fit.params[0], fit.params[0] * (1 - fit.params[0]) / fit.bse[0] ** 2
        expected = [p, *proportion_confint(p * size, size, method="beta")]
        assert [share.value, share.low, share.high] == pytest.approx(expected)
        assert share.count == marks[0][own].sum()


@pytest.mark.parametrize("within", [None, "site"])
def test_effects_agree_with_statsmodels(rng, within):
    marks, table = sites(rng)
    marks[1] |= marks[0] & (rng.random(N) < 0.6)
    table["stars"], weights = table["stars"] - marks[0], rng.lognormal(size=N)
    X = np.column_stack([*marks, np.ones(N), *[table["site"] == "north"] * bool(within)])
    fit = sm.WLS(table["stars"], X, weights).fit(cov_type="HC1")
    rows = compared(marks, table, "stars", within, weights).rows
    for row in filter(lambda row: row["topic"] is not None, rows):
        expected = [fit.params[row["topic"]], *fit.conf_int()[row["topic"]]]
        found = [row["effect"], row["effect_low"], row["effect_high"]]
        assert found == pytest.approx(expected, abs=1e-3)


def test_themes_that_determine_each_other_have_no_effect(rng):
    (first, _), table = sites(rng)
    assert [row["effect"] for row in compared([first, ~first], table, "stars").rows] == [None] * 2


@pytest.mark.parametrize(
    ("weights", "message"),
    [
        ([1, -2, 1], "a negative weight, '-2'"),
        ([1, None, 1], "a missing weight"),
        ([1, "heavy", 1], "no number, 'heavy'"),
        ([0, 0, 0], "every answer has the weight 0"),
        ([1, 1], "2 values for 3 documents"),
    ],
)
def test_bad_weights_are_named(weights, message):
    with pytest.raises(InputError, match=message):
        compared([np.ones(3, bool)] * 2, {"x": [1, 2, 3]}, "x", weights=weights)


def test_weights_with_three_decimals_are_not_thousands():
    members = Members(np.ones((2, 1), bool), np.ones(2, bool))
    assert members.weighted(["1", "1.250"]).weights.tolist() == [1, 1.25]
    with pytest.raises(InputError, match="ambiguous"):
        members.weighted(["980", "1.250"])


def test_a_fixed_mix_is_direct_standardization_with_the_mantel_haenszel_test(rng):
    marks, table = sites(rng)
    frame = pd.DataFrame(table).assign(waiting=marks[0])
    mix, result = frame["site"].value_counts(normalize=True), compared(marks, table, "wave", "site")
    shares = frame.pivot_table("waiting", "wave", "site") @ mix
    assert {e.group: e.value for e in waiting(result)} == pytest.approx(shares.to_dict())
    tables = [pd.crosstab(own["waiting"], own["wave"]).values for _, own in frame.groupby("site")]
    statistic = StratifiedTable(tables).test_null_odds().statistic
    assert differences.group_link(result.sums).scores[0, 0] ** 2 == pytest.approx(statistic)
    means = frame[marks[0]].groupby("site")["stars"].mean()
    assert waiting(compared(marks, table, "stars", "site"))[0].value == pytest.approx(means @ mix)


def test_intervals_at_a_fixed_mix_hold_the_truth_with_thin_and_empty_strata(rng):
    held, named = [], 0
    for _ in range(25):
        site = rng.choice(4, 300, p=[0.5, 0.4, 0.07, 0.03])
        shop = np.where(site == 0, rng.choice(2, 300), rng.choice(4, 300))
        marks = [rng.random(300) < 0.1 + 0.2 * site, rng.random(300) < 0.04]
        table, weights = {"shop": shop, "site": site}, rng.uniform(0.5, 2, 300)
        result = compared(marks, table, "shop", "site", weights, kind="category")
        truth = np.average(0.1 + 0.2 * site, weights=weights)
        held += [e.low < truth < e.high for e in waiting(result)]
        named += any(e.verdict for e in result.estimates)
    assert np.mean(held) >= 0.93 and named <= 3
    assert "of 4 groups lack some value of site" in result.notes[0]


def test_a_mix_that_cannot_be_held_fixed_is_named(rng):
    marks, table = sites(rng)
    result = compared(marks, table, "wave", "year")
    assert "nothing can differ" in result.notes[0] and not any(e.verdict for e in result.estimates)
    with pytest.raises(InputError, match="user has 1,000 different values"):
        half = [mark[:1000] for mark in marks]
        table = {"site": table["site"][:1000], "user": [f"u{n}" for n in range(1000)]}
        compared(half, table, "site", "user")


@pytest.mark.parametrize("by", ["year", "wave", "stars"])
def test_a_verdict_that_comes_from_the_mix_says_so_and_goes_at_a_fixed_mix(rng, by):
    marks, table = sites(rng)
    marks[1] = ~marks[0]  # so that no answer is left for the rest
    result = compared(marks, table, by)
    assert all(e.verdict and e.explained_by == "site" for e in waiting(result))
    assert result.caveats[0].startswith("The mix of site explains")
    assert not any(e.verdict for e in waiting(compared(marks, table, by, "site")))


def test_a_real_trend_is_explained_by_nothing(rng):
    marks, table = sites(rng, rise=0.09)
    table |= {
        "id": np.argsort(np.argsort(table["year"])),
        "comment": [f"remark {n}" for n in range(N)],
        "financial year": [f"FY{year}" for year in table["year"]],
        "truth": np.where(marks[0], "waiting", "else"),
        "mood": np.where(marks[0] ^ (rng.random(N) < 0.08), "angry", "calm"),  # a consequence
        "closed": ["03/04/2021"] * N,  # ambiguous, but not asked for
        "blank": [None] * N,
    }
    for within in (None, "site"):
        result = compared(marks, table, "year", within)
        assert waiting(result)[0].verdict == "rising" and not result.caveats


def test_a_column_that_restates_a_rating_explains_nothing(rng):
    marks, table = sites(rng)
    stars = rng.integers(2, 6, N) - marks[0]
    table = {"stars": stars, "liked": np.where(stars > 2, "yes", "no"), "nps": 2 * stars + marks[1]}
    result = compared(marks, table, "stars")
    assert waiting(result)[0].verdict == "lower" and not result.caveats


def test_a_cell_with_several_values_counts_under_each_and_once_overall():
    marks = [np.array([1, 1, 0, 0, 1], bool), np.zeros(5, bool)]
    cells = ["web; shop", "web;web", "shop;99", ["phone", "web"], ""]
    result = compared(marks, {"x": cells}, "x", separator=";", missing=[99])
    assert (result.groups, result.missing) == ({"phone": 1, "shop": 2, "web": 3}, 1)
    shares = {e.group: (e.count, e.overall) for e in waiting(result)}
    assert shares == {"phone": (0, 0.5), "shop": (1, 0.5), "web": (2, 0.5)}


def test_a_repeated_text_is_found_among_many_others_in_bounded_memory():
    repeats = summary.Repeats()
    for n in range(9000):
        repeats.add(f"remark {n}" if n % 3 else ["Not asked", "not  asked."][n % 2])
    assert repeats.dominant == {"text": "Not asked", "count": 3000}
    assert len(repeats.texts) <= 2 * summary.KEPT_TEXTS
    assert summary.repeated_texts(list("aaaabc"), np.zeros(6, int), 1) == [None]
