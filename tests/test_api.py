import html
import inspect
import json
import pydoc
from dataclasses import fields
from unittest import mock

import matplotlib
import numpy as np
import pandas as pd
import pytest
from samples import REGIONS, factor_table, prose, regions_report

import kddreport
from kddreport.analysis import diagnostics
from kddreport.core.options import Options


def test_a_frame_gives_the_same_results_as_its_file_and_is_not_changed():
    frame = pd.read_csv(REGIONS)
    copy = frame.copy()
    results = kddreport.build(frame, target="health_goal").to_dict()
    pd.testing.assert_frame_equal(frame, copy)
    expected = regions_report().to_dict()
    assert (results["pca"], results["data"]["hash"]) == (expected["pca"], expected["data"]["hash"])


def test_the_json_is_to_dict(tmp_path):
    (path,) = regions_report().save(tmp_path / "results.json")
    assert json.loads(path.read_text(encoding="utf-8")) == regions_report().to_dict()
    assert "R001" not in path.read_text(encoding="utf-8")
    assert all(one["message"] and one["remedy"] for one in regions_report().to_dict()["findings"])


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda table: table[:6], "Too few rows"),
        (lambda table: table.assign(y="same"), "one (class|value)"),
        (lambda table: table.assign(y=np.nan), "target|empty"),
        (lambda table: table.assign(y=[f"name {at}" for at in range(300)]), "target="),
        (lambda table: table[["y"]].assign(a=1.0, b=2.0), "no variance"),
        (lambda table: table[["x0", "y"]], "needs two"),
        (lambda table: table.assign(x0=table["x0"] * 1e200), "too large"),
        (lambda table: table.rename(columns={"y": "yy"}), "yy"),
    ],
)
def test_bad_input_names_its_cause(change, message):
    with pytest.raises(kddreport.InputError, match=message):
        kddreport.build(change(factor_table()), "y")


def test_a_test_table_must_have_the_training_columns_but_may_lack_the_target():
    table = factor_table()
    assert (
        kddreport.build(table[:200], "y", test=table[200:].drop(columns="y")).analysis.split.test
        == 100
    )
    with pytest.raises(kddreport.InputError, match="'x2'"):
        kddreport.build(table[:200], "y", test=table[200:].drop(columns="x2"))


def test_rows_without_a_target_are_counted():
    table = factor_table(classes=0)
    table.loc[:9, "y"] = np.nan
    report = kddreport.build(table, "y")
    assert (report.analysis.data.rows, report.analysis.data.rows_without_target) == (290, 10)
    assert "10 rows had no usable target" in prose(report)


def test_a_column_that_is_constant_in_training_is_left_out():
    table = factor_table()
    held_out = kddreport.build(table, "y").outcome.loaded.test.collect()["x0"]
    report = kddreport.build(
        table.assign(late=table["x0"].where(table["x0"].isin(held_out), 0)), "y"
    )
    assert "late" not in report.analysis.pca.columns
    assert "late (constant in the training rows)" in prose(report)


def test_rewording_cannot_change_the_numbers():
    assert "Step 3" in prose(regions_report().with_options(step=3))
    with pytest.raises(kddreport.InputError, match="change the numbers"):
        regions_report().with_options(seed=1)


def test_rewordings_share_one_set_of_diagnostics(monkeypatch):
    diagnose = mock.Mock(wraps=diagnostics.diagnose)
    monkeypatch.setattr(diagnostics, "diagnose", diagnose)
    report = kddreport.build(REGIONS, "health_goal")
    for lang in ("es", "ca"):
        assert report.with_options(lang=lang, appendix=True).to_dict()["appendix"]
    diagnose.assert_called_once()


def test_a_notebook_gets_a_frame_of_its_own_and_its_theme_changes_nothing():
    shown = regions_report().with_options()._repr_html_()
    assert shown.startswith("<iframe sandbox")
    assert "<style" not in shown
    assert "4.1 Reduce the data" in html.unescape(shown)
    with matplotlib.rc_context({"axes.facecolor": "black", "font.size": 30}):
        assert regions_report().with_options()._repr_html_() == shown
        assert matplotlib.rcParams["font.size"] == 30


def test_loose_figures(tmp_path):
    paths = regions_report().save_figures(tmp_path)
    starts = {".png": b"\x89PNG", ".pdf": b"%PDF", ".svg": b"<?xml"}
    assert {path.name for path in paths} == {
        name + end for name in ("ranking", "scree", "projection", "loadings") for end in starts
    }
    assert all(path.read_bytes().startswith(starts[path.suffix]) for path in paths)


def test_help_shows_every_option_with_its_type_default_and_meaning():
    parameters = inspect.signature(kddreport.build).parameters
    assert {spec.name for spec in fields(Options)} < parameters.keys()
    assert (parameters["threshold"].annotation, parameters["threshold"].default) == (float, 0.8)
    shown = " ".join(pydoc.plain(pydoc.render_doc(kddreport.build)).split())
    assert "method How new columns are built. One of 'pca', 'fa', 'svd'." in shown


def test_one_column_that_survives_the_screens_still_gets_a_page():
    table = factor_table()[["x0", "y"]].assign(truck_id=np.arange(41_000, 41_300))
    report = kddreport.build(table, "y")
    assert report.to_dict()["pca"]["shares"] == [1, 0]
    text = " ".join(report.document.texts())
    assert "set aside truck_id" in text
    assert "With only x0 left there is no collinearity" in text
    assert "Kaiser" not in text
