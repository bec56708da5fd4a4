"""What cannot be made quick is refused, with a way out."""

import numpy as np
import pandas as pd
import pytest

import kddreport
from kddreport import InputError
from kddreport.stats import factors, retention
from kddreport.steps.balance import smote


def table(rows, measures, categories=0, classes=2):
    rng = np.random.default_rng(0)
    numbers = pd.DataFrame(rng.normal(size=(rows, measures))).add_prefix("x")
    levels = [f"{first}{second}" for first in "abcde" for second in "vwxyz"]
    labels = pd.DataFrame(rng.choice(levels, (rows, categories))).add_prefix("c")
    target = [f"class {code}" for code in rng.permutation(rows) % classes]
    return pd.concat([numbers, labels, pd.Series(target, name="y")], axis=1)


@pytest.mark.parametrize(
    ("shape", "options", "message"),
    [
        ((700, 501), {"method": "fa"}, "3 to 500 columns"),
        ((1010, 3, 0, 101), {"selector": "tree"}, "at most 100 classes"),
        ((500, 3, 42), {"encode": "onehot"}, "add 1,008 columns"),
        ((1020, 3, 10, 102), {"encode": "target"}, "add 1,010 columns"),
        ((30, 2001), {"transform": "power"}, "there are 2,001"),
    ],
)
def test_an_option_past_its_limit_is_refused(shape, options, message):
    with pytest.raises(InputError, match=message):
        kddreport.build(table(*shape), "y", **options)


def test_smote_refuses_a_large_class_only_when_rows_are_wanted(monkeypatch, tmp_path):
    monkeypatch.setitem(smote.LARGEST_CLASS, "SMOTENC", 50)
    uneven = table(300, 3, 1, 3).replace("class 2", "class 0")
    report = kddreport.build(uneven, "y", balance="smote")
    with pytest.raises(InputError, match="at most 50 rows, and one has 80"):
        report.export(tmp_path)


def test_factor_analysis_that_runs_out_of_iterations_says_so(monkeypatch):
    monkeypatch.setattr(factors, "BUDGET", 2 * 8**2)
    assert not kddreport.build(table(200, 8), "y", method="fa").analysis.pca.factors.converged


@pytest.mark.parametrize(("rows", "columns"), [(400, 100), (120, 100), (80, 300)])
def test_the_quick_simulation_of_many_axes_agrees_with_the_full_one(rows, columns, monkeypatch):
    def simulated():
        return retention._simulate.__wrapped__(np.ones(columns, np.float32).tobytes(), rows, 0)

    full = simulated()
    monkeypatch.setattr(retention, "MOST_DENSE_AXES", 10)
    np.testing.assert_allclose(simulated(), full, atol=0.02 * full[0])


def test_smote_refuses_to_make_up_too_many_labels(monkeypatch, tmp_path):
    monkeypatch.setattr(smote, "MOST_LABELS", 50)
    report = kddreport.build(
        table(300, 3, 1, 3).replace("class 2", "class 0"), "y", balance="smote"
    )
    with pytest.raises(InputError, match=r"at most 50 cells .* need 80"):
        report.export(tmp_path)
