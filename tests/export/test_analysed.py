import csv

import numpy as np
import pandas as pd
import pytest
from exporting import HOSTILE, customers, hostile, panel, with_copies

import kddreport
from kddreport.grading.numbers.saved_table import rebuilt


def test_the_table_keeps_its_order_and_shows_each_side(tmp_path):
    frame = customers()
    frame.loc[3, "churn"] = None
    report = kddreport.build(frame, "churn", export=tmp_path)
    table, frame = pd.read_csv(tmp_path / "table.csv"), frame.drop(index=3)
    assert list(table) == [*frame, "Partition", "Fold"]
    assert table["customer_id"].tolist() == frame["customer_id"].tolist()
    np.testing.assert_array_equal(table["income"], frame["income"])
    held_out = table[table["Partition"] == "test"]
    assert held_out["customer_id"].tolist() == [
        *pd.read_csv(tmp_path / "test_pca.csv")["customer_id"]
    ]
    assert held_out["Fold"].isna().all()
    assert table["Fold"].count() == report.analysis.selection.rows


def test_no_cell_is_a_formula_and_a_column_of_our_name_gives_way(tmp_path):
    kddreport.build(hostile(), HOSTILE[3], export=tmp_path)
    for path in tmp_path.glob("*.csv"):
        with path.open(encoding="utf-8", newline="") as file:
            assert not [cell for row in csv.reader(file) for cell in row if cell[:1] in ("=", "@")]
    names = list(pd.read_csv(tmp_path / "table.csv"))
    assert {"partition (original)", "Fold (original)", "Partition", "Fold"} <= set(names)


def numbers_verdict(report, folder, data=None):
    report.export(folder / "out")
    (page,) = [path for path in report.save(folder / "step4.md") if path.suffix == ".md"]
    grades = kddreport.check(page, data=folder / "out" / "table.csv" if data is None else data)
    (submission,) = grades.to_dict()["submissions"]
    return next(one for one in submission["criteria"] if one["code"] == "numbers")


def changed_in_a_notebook():
    frame = customers().set_index("day")
    frame.loc[frame["calls"] > 1.5, "churn"] = None
    frame["mood"] = np.array(["Disagree", "Neutral", "Agree"])[np.arange(160) % 3]
    return frame.assign(visits=frame["visits"].where(np.arange(160) % 20 > 0, -999))


def panel_without_first_outcomes():
    frame = panel()
    return frame.assign(churn=frame["churn"].mask(frame["visit"] == 1))


CASES = {
    "rows without a target": (panel_without_first_outcomes, {}),
    "changed": (changed_in_a_notebook, {}),
    "number-like labels": (lambda: customers().astype({"day": "category"}), {}),
    "panel": (panel, {}),
    "hostile": (hostile, {"target": HOSTILE[3]}),
    "copies": (lambda: with_copies(customers()), {"sample": 100}),
    "given": (customers, {"test": customers(40, seed=1).drop(columns="churn")}),
}


@pytest.mark.parametrize("case", CASES)
def test_check_repeats_the_run_from_the_saved_table(case, tmp_path):
    table, options = CASES[case]
    verdict = numbers_verdict(kddreport.build(table(), **{"target": "churn"} | options), tmp_path)
    assert verdict["status"] == "met", verdict


def test_options_for_the_original_file_do_not_apply_to_the_saved_table(tmp_path):
    customers().to_csv(tmp_path / "data.csv", sep=";", decimal=",", index=False)
    report = kddreport.build(tmp_path / "data.csv", "churn", delimiter=";", decimal="comma")
    assert numbers_verdict(report, tmp_path)["status"] == "met"


def test_a_large_saved_table_is_recognised(tmp_path, small_is_large):
    report = kddreport.build(customers(600), "churn", export=tmp_path)
    again = rebuilt(tmp_path / "table.csv", report.recipe)
    assert again.recipe.table == report.recipe.table
    assert again.analysis.pca.shares == pytest.approx(report.analysis.pca.shares)


def test_a_saved_table_that_was_changed_is_not_recognised(tmp_path):
    report = kddreport.build(customers(), "churn", export=tmp_path / "out")
    table = pd.read_csv(tmp_path / "out" / "table.csv")
    assert numbers_verdict(report, tmp_path, table)["status"] == "met"
    table.loc[0, "savings"] += 1
    assert numbers_verdict(report, tmp_path, table)["status"] == "unsure"
