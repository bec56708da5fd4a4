import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from samples import factor_table, findings, prose
from sklearn.model_selection import train_test_split

import kddreport


def with_ids(table):
    return table.reset_index(drop=True).assign(row_id=lambda rows: "r" + rows.index.astype(str))


def sides(table, **options):
    report = kddreport.build(table, "y", **options)
    held_out = table["row_id"].isin(report.outcome.loaded.test.collect()["row_id"])
    return table[~held_out], table[held_out], report


@settings(max_examples=12)
@given(st.integers(0, 2**32 - 1), st.sampled_from([0, 2, 12]), st.sampled_from([0.1, 0.2, 0.33]))
def test_without_repeats_it_is_scikit_learns_split(seed, classes, size):
    table = with_ids(factor_table(rows=200, classes=classes))
    task = {"task": "classification"} if classes else {}
    if classes:  # As text, 10 would sort before 2 and the split would differ.
        table["y"] = table["y"].str.removeprefix("c").astype(int)
    strata = table["y"] if classes else None
    _, expected = train_test_split(table, test_size=size, random_state=seed, stratify=strata)
    _, test, _ = sides(table, seed=seed, test_size=size, **task)
    assert set(test.index) == set(expected.index)


def test_repeated_rows_stay_on_one_side_unless_the_split_is_plain():
    table = with_ids(factor_table(rows=80).sample(300, replace=True, random_state=0))
    train, test, report = sides(table)
    assert not set(train["x0"]) & set(test["x0"])
    assert report.analysis.split.repeats == 300 - table["x0"].nunique()
    assert report.analysis.preparation.checked_rows == train["x0"].nunique()

    train, test, report = sides(table, split="plain")
    assert f"{test['x0'].isin(train['x0']).sum()} test rows equal a training row" in prose(report)


def test_coarse_columns_repeat_by_chance_and_still_count_as_evidence():
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.integers(1, 5, (3000, 3)), columns=["a", "b", "c"])
    table["y"] = np.where(rng.random(3000) < table["a"] / 5, "yes", "no")
    report = kddreport.build(table, "y")
    assert findings(report)["duplicate-rows"]["by_chance"]
    assert "a" in report.analysis.selection.kept
    assert "a" not in findings(report).get("noise-column", {"columns": []})["columns"]


def test_few_distinct_rows_still_split_and_the_page_says_how():
    report = kddreport.build(pd.concat([factor_table(rows=6)] * 10), "y")
    assert (report.analysis.split.train, report.analysis.split.test) == (48, 12)
    assert "too few distinct rows" in prose(report)


def test_a_one_member_class_stays_in_training():
    table = with_ids(factor_table())
    table.loc[5, "y"] = "alone"
    train, _, report = sides(table)
    assert "alone" in set(train["y"])
    assert report.analysis.split.stratified
    assert "1 class too small to split" in prose(report)


def test_groups_stay_whole():
    table = with_ids(factor_table()).assign(patient=np.arange(300) // 6)
    train, test, report = sides(table, split="group:patient")
    assert len(test) == 60
    assert not set(train["patient"]) & set(test["patient"])
    assert "patient" not in report.analysis.pca.columns


def test_the_latest_rows_are_held_out_and_a_day_is_never_divided():
    days = pd.date_range("2023-11-20", periods=43).repeat(7)[:300].strftime("%Y-%m-%d")
    table = with_ids(factor_table().assign(day=days).sample(frac=1, random_state=0))
    train, test, _ = sides(table, split="time:day")
    assert train["day"].max() < test["day"].min()
    assert 60 <= len(test) < 67


def test_words_cannot_order_a_time_split():
    with pytest.raises(kddreport.InputError, match="neither dates nor numbers"):
        kddreport.build(factor_table(labels=True), "y", split="time:size")
