"""Each finding is raised where it was planted, and not on a clean table."""

import numpy as np
import pandas as pd
import pytest
from samples import IRIS, factor_table, findings, prose, whole
from scipy.stats import ttest_ind

import kddreport

RNG_ROWS = 400


def normal(seed, columns=None):
    return np.random.default_rng(seed).normal(size=(RNG_ROWS, columns) if columns else RNG_ROWS)


def clean():
    return factor_table(rows=RNG_ROWS)


def test_a_clean_table_raises_no_warning():
    report = whole(clean())
    assert set(findings(report)) <= {"criteria-disagree"}
    assert "No column looks like noise" in prose(report)


def test_every_noise_column_is_named():
    report = whole(clean().assign(n1=normal(1), n2=np.exp(normal(2))))
    assert set(findings(report)["noise-column"]["columns"]) == {"n1", "n2"}


def test_a_column_that_clearly_lifts_the_selections_score_is_not_called_noise():
    rng = np.random.default_rng(3)  # Here the long tail hides `half` from every test.
    table = pd.DataFrame({name: rng.choice(list("uvwxyz"), 150) for name in "ab"})
    table["half"] = rng.choice(["p", "q"], 150)
    steps = sum(table[name].map(ord) - ord("u") for name in "ab") + 1.2 * (table["half"] == "p")
    report = whole(table.assign(y=np.exp(2 * steps + rng.normal(0, 0.5, 150))))
    assert report.analysis.selection.search.gain("half") > 0.02
    assert "noise-column" not in findings(report)


def test_hidden_signal():
    shared, difference = normal(1), normal(2)
    table = pd.DataFrame({"a": shared + 0.1 * difference, "b": shared - 0.1 * difference})
    table = table.assign(c=shared + 0.5 * normal(3), y=np.where(difference > 0, "up", "down"))
    found = findings(whole(table))
    assert found["hidden-signal"]["component"] == 3
    assert 3 in found["weak-plane"]["better_axes"]


@pytest.mark.parametrize(
    "target",
    [
        lambda x: np.where(x > 1, "high", "low"),
        lambda x: pd.cut(x, [-99, -2, 0, 3, 99], labels=list("abcd")).astype(str),
        lambda x: np.exp(x / 2),
    ],
)
def test_a_target_made_from_a_column(target):
    table = clean()
    report = whole(table.assign(y=target(table["x1"])), keep_column=["x1"])
    assert findings(report)["target-proxy"]["columns"] == ["x1"]


def test_a_category_that_renames_the_target():
    table = clean()
    table["outcome"] = table["y"].map({"c0": "left", "c1": "stayed"})
    report = whole(table, keep_column=["outcome"])
    assert findings(report)["target-proxy"]["columns"] == ["outcome"]
    assert report.analysis.projection.tree.verdict == "tree-better"
    assert "left out because PCA needs quantities" in prose(report)


def test_a_good_predictor_is_no_proxy():
    assert "target-proxy" not in findings(kddreport.build(IRIS, "species"))


def test_a_long_tail():
    table = clean()
    table["x0"] = np.exp(table["x0"] * 0.7)
    assert findings(whole(table, transform="none"))["skewed-columns"]["columns"] == ["x0"]
    assert "skewed-columns" not in findings(whole(table, transform="power"))


def test_a_few_extreme_rows():
    table = clean()
    table.iloc[:2, :6] = [[40, 75, 11, 150, 190, 30], [35, 80, 12, 160, 170, 25]]
    outliers = findings(whole(table))["outliers"]
    assert (outliers["component"], outliers["rows"]) == (1, 2)


def test_zeros_that_stand_for_missing():
    table = clean()
    table["reading"] = np.where(np.arange(RNG_ROWS) % 20, (120 + 8 * table["x0"]).round(), 0)
    assert findings(whole(table))["sentinel-values"]["zeros"] == ["reading"]
    assert "sentinel-values" not in findings(whole(table, missing="reading=0"))
    named = table.rename(columns={"reading": "glucose"})
    assert "The value 0 in glucose was read as missing" in prose(whole(named))
    assert not whole(named, not_missing="glucose=0").analysis.data.missing_codes


def test_a_missing_value_code_is_read_as_missing_and_the_page_says_so():
    table = clean()
    table.loc[::15, "x2"] = -999
    report = whole(table)
    assert "The value −999 in x2 was read as missing" in prose(report)
    assert report.analysis.pca.shares == pytest.approx(
        whole(table.replace(-999, np.nan)).analysis.pca.shares
    )


def test_independent_columns():
    table = pd.DataFrame(normal(1, 10)).add_prefix("x").assign(y=normal(2))
    found = findings(whole(table))
    assert {"little-correlation", "weak-plane", "kaiser-borderline"} <= set(found)
    assert "hidden-signal" not in found


def test_class_imbalance():
    table = clean()
    found = findings(whole(table.assign(y=np.where(np.arange(RNG_ROWS) < 40, "rare", "usual"))))
    assert (found["class-imbalance"]["rarest"], found["class-imbalance"]["rarest_share"]) == (
        "rare",
        0.1,
    )


def test_repeated_rows():
    table = clean()
    assert findings(whole(pd.concat([table, table[:30]])))["duplicate-rows"]["repeats"] == 30


def test_a_column_that_a_test_on_every_row_relates_is_not_called_noise():
    table = clean().assign(luck=normal(7))
    assert findings(whole(table))["noise-column"]["columns"] == ["luck"]
    leaning = table[(table["luck"] > 0) == (table["y"] == "c1")][:60]
    repeated = pd.concat([table, leaning, leaning], ignore_index=True)
    assert ttest_ind(*(rows for _, rows in repeated.groupby("y")["luck"])).pvalue < 0.001
    assert "noise-column" not in findings(whole(repeated))
