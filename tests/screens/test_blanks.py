import numpy as np
import pandas as pd
import pytest
from exporting import assert_reproduced, customers, saved
from streaming import large_table, small_limits, training_rows
from structures import structure

import kddreport
from kddreport.grading.numbers.saved_table import rebuilt


def with_box(tick, blank=None):
    frame = customers(300).drop(columns=["review", "customer_id"])
    is_ticked = (frame["churn"] == "left") ^ (np.arange(300) % 7 == 0)
    return frame.assign(late=pd.Series([tick if one else blank for one in is_ticked]))


@pytest.mark.parametrize("tick", [1, "x", "X", "Yes", "✓", True, "Late"])
def test_ticks_and_blanks_give_the_result_of_ones_and_zeros(tick, tmp_path):
    report = kddreport.build(saved(with_box(tick), tmp_path / "ticks.csv"), "churn")
    right = kddreport.build(with_box(1, 0), "churn").analysis
    assert report.analysis.selection.kept == right.selection.kept
    assert report.analysis.selection.search.order[0] == "late"
    np.testing.assert_allclose(report.analysis.pca.loadings, right.pca.loadings, atol=1e-9)
    assert "Blanks in late were read as unticked" in " ".join(report.document.texts())


@pytest.mark.parametrize(
    ("value", "filled"), [(0, 150), (2020, 150), ("no", 150), ("Spain", 150), (1, 295), ("x", 3)]
)
def test_a_constant_with_gaps_is_no_checkbox(value, filled):
    frame = customers(300).assign(same=pd.Series([value] * filled))
    assert structure(frame).schema.named("constant") == ["same"]


@pytest.mark.parametrize("tick", [1, "x"])
def test_exports_and_new_rows_know_that_a_blank_is_no(tick, tmp_path):
    frame = with_box(tick)
    report = kddreport.build(frame, "churn", export=tmp_path, encode="famd", selector="kbest")
    assert_reproduced(report, tmp_path)
    model, unticked = kddreport.load_model(tmp_path / "model.json"), frame["late"].isna()
    alone = model.apply(saved(frame[unticked], tmp_path / "new.csv"))
    np.testing.assert_allclose(alone["PC1"], model.apply(frame)["PC1"][unticked])
    again = rebuilt(tmp_path / "table.csv", report.recipe)
    assert list(again.document.texts())[:-1] == list(report.document.texts())[:-1]


def test_a_large_table_has_its_checkbox_too(monkeypatch, tmp_path):
    small_limits(monkeypatch)
    frame = large_table()
    frame["late"] = np.where(frame["x0"] > 0.5, "x", None)
    report = kddreport.build(saved(frame, tmp_path / "large.csv"), "y")
    assert set(training_rows(report)["late"]) == {"0", "x"}


def test_a_rate_is_zero_where_nothing_was_counted_but_a_mean_score_is_unknown():
    frame, reviews = with_box(1, 0), np.random.default_rng(0).poisson(2, 300)
    rate = reviews / np.linspace(3, 40, 300)
    blanks = frame.assign(
        number_of_reviews=reviews,
        reviews_per_month=np.where(reviews > 0, rate, np.nan),
        reviews_score=frame["savings"].where(reviews > 0) + frame["day"],
    )
    rows = structure(blanks).rows
    np.testing.assert_allclose(rows["reviews_per_month"], rate)
    assert rows["reviews_score"].isna().sum() == (reviews == 0).sum()


def test_a_box_that_only_one_class_ticks_is_a_leak():
    frame = with_box(1, 0).drop(columns="late")
    frame["cancelled"] = np.where((frame["churn"] == "left") & (frame.index % 8 > 0), "x", None)
    decisions = kddreport.build(frame, "churn").analysis.decisions
    assert [one.columns for one in decisions if one.topic == "leak"] == [("cancelled",)]


def test_a_rebuild_needs_no_tick_among_the_test_rows_and_survives_missing_zeros(tmp_path):
    frame = with_box(1)
    test = frame[frame["late"].isna()][:30]
    report = kddreport.build(frame, "churn", test=test, missing="0", export=tmp_path)
    again = rebuilt(tmp_path / "table.csv", report.recipe).analysis
    assert again.selection.kept == report.analysis.selection.kept
    assert "late" in again.selection.kept
