"""The reading of the plane, and the cross-check, say what the picture shows."""

import numpy as np
import pandas as pd
import pytest
from samples import PENGUINS, factor_table, findings, prose, regions_report, whole

import kddreport


def rings(rows=400):
    rng = np.random.default_rng(0)
    angle, is_outer = rng.uniform(0, 2 * np.pi, rows), rng.random(rows) < 0.5
    radius = 1 + 2 * is_outer + rng.normal(0, 0.15, rows)
    a, b = radius * np.cos(angle), radius * np.sin(angle)
    return pd.DataFrame({"a": a, "b": a + b, "y": np.where(is_outer, "outer", "inner")})


def test_rings_are_apart_though_no_axis_and_no_split_shows_it():
    projection = whole(rings()).analysis.projection
    assert (projection.picture, projection.carried_by) == ("apart", "neither")
    assert projection.tree.verdict == "plane-better"


def test_the_tree_agrees_where_it_splits_along_the_carrying_axis():
    assert regions_report().analysis.projection.tree.verdict == "agree"


def test_a_shuffled_target_is_mixed():
    table = factor_table(rows=600)
    report = whole(table.assign(y=np.random.default_rng(0).permutation(table["y"])))
    projection = report.analysis.projection
    assert (projection.picture, projection.tree.verdict) == ("mixed", "both-weak")


def test_classes_that_still_mix_are_named():
    assert "though Adelie and Chinstrap overlap" in prose(kddreport.build(PENGUINS, "species"))


def test_the_plane_scores_no_worse_than_its_best_axis():
    projection = whole(factor_table(rows=40, classes=0)).analysis.projection
    assert projection.score.raw > max(axis.explained for axis in projection.axes) - 0.08


def test_a_leak_that_stays_is_named_at_every_length():
    table = factor_table()
    report = whole(table.assign(y=np.where(table["x1"] > 0, "high", "low")), keep_column=["x1"])
    for document in report.documents():
        text = " ".join(document.texts())
        assert "x1 was used, but may leak the target" in text
        assert "should do" not in text


def test_too_few_groups_give_no_score_and_a_lost_class_is_named():
    report = kddreport.build(PENGUINS, "species", split="group:island")
    assert report.analysis.projection.score is None
    assert "The class Gentoo occurs only in the test rows" in prose(report)
    assert "keeping each island on one side" in prose(report)


def test_a_time_split_keeps_neighbouring_days_in_one_fold():
    table = factor_table().assign(day=pd.date_range("2020", periods=300)[::-1])
    checked = kddreport.build(table, "y", split="time:day").outcome.fit.validation
    assert checked.groups.tolist() == np.repeat(np.arange(10), 24)[::-1].tolist()


@pytest.mark.parametrize("classes", [False, True])
def test_a_column_that_matters_once_the_others_are_known_is_kept(classes):
    strong, rival, noise, error = np.random.default_rng(0).normal(size=(4, 500))
    # The rival's price is uncorrelated with sales, yet corrects one's own price.
    sales = strong + 0.3 * error
    table = pd.DataFrame({"price": strong + rival, "rival": rival, "noise": noise})
    report = whole(table.assign(y=np.where(sales > 0, "up", "down") if classes else sales))
    assert report.analysis.selection.dropped == ("noise",)
    assert findings(report)["noise-column"]["columns"] == ["noise"]


def test_with_few_rows_a_modest_predictor_is_not_called_noise():
    table = factor_table(rows=60, classes=0)
    stray = np.random.default_rng(1).normal(size=60)
    stray -= np.polyval(np.polyfit(table["y"], stray, 1), table["y"])
    table["modest"] = stray / stray.std() + 0.29 * table["y"] / table["y"].std()
    report = whole(table)
    assert "modest" in report.analysis.selection.dropped
    assert "noise-column" not in findings(report)


def test_the_indicators_of_a_category_are_not_collinearity():
    rng = np.random.default_rng(0)
    table = pd.DataFrame({name: rng.choice(list("pqr"), 400) for name in "abcdy"})
    assert "correlated by construction" in prose(whole(table, encode="onehot"))


def test_long_names_stay_distinct():
    questions = [
        f"How satisfied were you with the {what} of the shop over the last year?"
        for what in ("prices", "staff")
    ]
    table = factor_table(measures=3).rename(columns={"x0": questions[0]})
    table[questions[1]] = table[questions[0]] * 2
    report = whole(table, selector="filter", role={questions[1]: "measure"})
    shortest = " ".join(list(report.documents())[4].texts())
    assert "…staff…" in shortest
    assert "repeating How…prices…" in shortest


def test_a_plane_that_could_not_be_scored_is_unmeasured():
    report = kddreport.build(PENGUINS, "species", split="group:island", seed=0)
    projection = report.to_dict()["projection"]
    assert (projection["score"], projection["separability"]) == (None, "unmeasured")


def test_a_tree_cannot_agree_along_an_axis_that_carries_nothing():
    rng = np.random.default_rng(0)
    size = rng.normal(size=3000)
    table = pd.DataFrame({name: size + 0.3 * rng.normal(size=3000) for name in "abc"})
    table["y"] = np.where(rng.random(3000) < np.where(np.abs(size) > 0.7, 0.7, 0.3), "p", "q")
    projection = whole(table).analysis.projection
    assert (projection.carried_by, projection.separability) == ("neither", "partial")
    assert projection.tree.verdict == "both-weak"


def test_a_tree_splits_a_worded_rating_between_its_words():
    rng = np.random.default_rng(0)
    step = rng.integers(4, size=400)
    table = pd.DataFrame(rng.normal(size=(400, 3)), columns=list("abc"))
    table["state"] = np.array(["poor", "fair", "good", "excellent"])[step]
    table["y"] = np.where((step > 1) ^ (rng.random(400) < 0.15), "p", "q")
    assert "splits on whether state exceeds fair" in prose(whole(table))


def test_a_column_that_tells_once_a_stronger_one_is_known_is_no_noise():
    strong, weak, noise, other, error = np.linalg.qr(
        np.random.default_rng(1).normal(size=(800, 5))
    )[0].T
    table = pd.DataFrame({"strong": strong, "weak": weak, "noise": noise, "other": other + strong})
    table["y"] = strong + 0.034 * weak + 0.25 * error
    assert whole(table).analysis.finding("noise-column").columns == ("noise",)
