"""A streamed table gives what the same training rows give in memory."""

import numpy as np
import pandas as pd
import pytest
from samples import prose
from streaming import large_table, small_limits, training_rows

import kddreport
from kddreport.engines.local import LocalTable
from kddreport.engines.rows import Rows
from kddreport.engines.sample import Sampler
from kddreport.tables import delimited
from kddreport.tables.hashing import reseeded, row_keys


@pytest.fixture(autouse=True)
def limits(monkeypatch):
    small_limits(monkeypatch)


@pytest.fixture
def path(tmp_path):
    large_table().to_csv(tmp_path / "large.csv", index=False)
    return tmp_path / "large.csv"


@pytest.mark.parametrize(
    "options",
    [{}, {"scale": "none", "exclude": "far"}, {"method": "fa"}, {"encode": "onehot"}],
    ids=str,
)
def test_components_come_from_every_training_row(options, path, monkeypatch):
    streamed = kddreport.build(path, "y", **options)
    rows = training_rows(streamed)
    assert streamed.analysis.split.method == "hash"
    assert len(rows) == streamed.analysis.split.train == pytest.approx(4800, abs=120)
    assert "use a seeded sample of 500" in prose(streamed)
    monkeypatch.undo()
    in_memory = kddreport.build(rows, "y", test=rows[:5], **options).analysis.pca
    assert streamed.analysis.pca.eigenvalues == pytest.approx(
        in_memory.eigenvalues, rel=1e-7, abs=1e-7
    )
    assert streamed.analysis.pca.axis_weights[:2] == pytest.approx(
        in_memory.axis_weights[:2], abs=1e-4
    )


def test_neither_the_blocks_nor_the_order_of_rows_matter(path, tmp_path, monkeypatch):
    expected = kddreport.build(path, "y").analysis
    large_table().sample(frac=1, random_state=0).to_parquet(
        tmp_path / "shuffled.parquet", index=False
    )
    monkeypatch.setattr(delimited, "SLICE", 33_000)
    for other in (path, tmp_path / "shuffled.parquet"):
        found = kddreport.build(other, "y").analysis
        assert (found.data.hash, found.split) == (expected.data.hash, expected.split)
        assert found.selection.kept == expected.selection.kept
        assert found.projection.score.raw == pytest.approx(expected.projection.score.raw)


def test_twins_stay_together_and_test_rows_teach_nothing(path):
    table = large_table()
    doubled = pd.concat([table, table.assign(row_id=table["row_id"] + "b")])
    report = kddreport.build(doubled, "y")
    train, test = training_rows(report), report.outcome.loaded.test.collect()
    assert not set(train["row_id"].str.rstrip("b")) & set(test["row_id"].str.rstrip("b"))
    without_most_test_rows = kddreport.build(pd.concat([train, test[:50]]), "y")
    assert without_most_test_rows.analysis.pca.weights == pytest.approx(
        report.analysis.pca.weights, abs=1e-6
    )
    assert without_most_test_rows.analysis.selection.kept == report.analysis.selection.kept


def test_a_column_with_rare_values_is_not_taken_for_constant():
    table = large_table().assign(rare=0.0)
    table.loc[[17, 1900, 2500, 4000, 5555], "rare"] = [1.5, 2.5, 7, 3, 9]
    assert "rare" in kddreport.build(table, "y").analysis.pca.columns


def test_groups_and_times():
    table = large_table().assign(shop=lambda rows: rows.index % 150, week=np.arange(6000) // 60)
    report = kddreport.build(table, "y", split="group:shop")
    assert not set(training_rows(report)["shop"]) & set(
        report.outcome.loaded.test.collect()["shop"]
    )
    report = kddreport.build(table, "y", split="time:week")
    assert training_rows(report)["week"].max() < report.outcome.loaded.test.collect()["week"].min()


def test_balancing_needs_a_sample(path):
    with pytest.raises(kddreport.InputError, match="sample="):
        kddreport.build(path, "y", balance="over")
    prepared = kddreport.build(path, "y", balance="over", sample=700).analysis.preparation
    assert (prepared.sampling.after, prepared.streamed_sample) == (700, None)


def test_counts_of_labels_cover_every_training_row():
    table = large_table().assign(vip="no")
    table.loc[::7, "size"] = None
    table.loc[100:119, "vip"] = "yes"
    report = kddreport.build(table, "y", encode="onehot")
    assert report.analysis.preparation.filled_labels == training_rows(report)["size"].isna().sum()
    assert "vip=yes" in report.analysis.pca.columns


@pytest.mark.parametrize("streamed", [True, False])
def test_a_rare_class_is_tested_and_drawn_but_skews_no_estimate(streamed, monkeypatch):
    if not streamed:
        monkeypatch.undo()
        monkeypatch.setattr("kddreport.engines.sample.SAMPLE_ROWS", 500)
        monkeypatch.setattr("kddreport.engines.sample.FEWEST_SAMPLE_ROWS", 500)
    table = large_table()
    table["y"] = np.where(table["x0"].rank() <= 40, "fraud", "fine")
    report = kddreport.build(table, "y")
    fit, frauds = report.outcome.fit, report.analysis.preparation.classes["fraud"]
    assert (fit.validation.frame["y"] == "fraud").sum() == frauds
    assert report.outcome.target_points.colour.values.sum() == frauds
    assert report.analysis.projection.axes[0].explained < 0.1


def test_a_sample_that_loses_a_class_says_so():
    table = large_table().assign(y=lambda rows: np.where(rows.index < 12, "fraud", "fine"))
    with pytest.raises(kddreport.InputError, match="sample=20 keeps no row of the class 'fraud'"):
        kddreport.build(table, "y", sample=20)


@pytest.mark.parametrize(
    "options",
    [{"encode": "famd"}, {"split": "time:day", "encode": "onehot"}, {"text": "note"}],
    ids=str,
)
def test_coded_text_gives_what_plain_text_gives(options, tmp_path, monkeypatch):
    table, rng = large_table(), np.random.default_rng(0)
    table["kind"] = rng.choice(["red", " red", "Red", "blue", "green", "", "?"], 6000)
    table["rating"] = rng.choice(["low", "medium", "high", ""], 6000)
    table["flag"] = rng.choice([0, 1, np.nan], 6000)
    table["day"] = (np.datetime64("2020-01-01") + np.arange(6000) // 20).astype(str)
    table["note"] = [" ".join(rng.choice(["late", "rude", "fine", "dear"], 6)) for _ in table.index]
    table.loc[::50, ["y", "note"]] = None
    table.drop(columns=[] if "text" in options else ["row_id", "note"]).to_csv(
        tmp_path / "table.csv", index=False
    )
    coded = kddreport.build(tmp_path / "table.csv", "y", **options)
    monkeypatch.setattr(delimited, "SLICE", 10_000_000)
    plain = kddreport.build(tmp_path / "table.csv", "y", **options)
    pd.testing.assert_frame_equal(training_rows(coded), training_rows(plain))
    pd.testing.assert_frame_equal(coded.outcome.training.frame, plain.outcome.training.frame)
    assert coded.outcome.training.tally.labels == plain.outcome.training.tally.labels
    assert coded.analysis.pca.eigenvalues == pytest.approx(plain.analysis.pca.eigenvalues)


@pytest.mark.parametrize("distinct", [3, 600, 6000])
def test_the_sample_is_the_same_however_many_rows_were_expected(distinct):
    rows = Rows(LocalTable.of(pd.DataFrame({"x": np.arange(6000.0) % distinct})))
    sampler = Sampler(500, lambda frame: reseeded(row_keys(frame), 0))
    expected = rows.fold_coded(sampler.summarise, sampler.merge)
    sampler = Sampler.expecting(6000, 500, sampler.keys_of)
    found = sampler.completed(rows.fold_coded(sampler.summarise, sampler.merge), rows)
    assert len(found.frame) == min(distinct, 500)
    assert found.frame.equals(expected.frame)
    assert found.copies.tolist() == expected.copies.tolist()
