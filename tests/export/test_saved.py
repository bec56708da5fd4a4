import copy
import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from exporting import customers, saved
from typer.testing import CliRunner

import kddreport
from kddreport import InputError
from kddreport.cli.app import app
from kddreport.export import load_model
from kddreport.export.saved import FORMAT
from kddreport.tables import delimited

FORMAT_1 = Path(__file__).parent.parent / "fixtures" / "format-1"


def apply(*arguments):
    return CliRunner().invoke(app, ["apply", *map(str, arguments)], catch_exceptions=False).output


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("export")
    kddreport.build(customers(), "churn", encode="onehot", export=folder)
    return folder


@pytest.mark.parametrize(
    "options",
    [
        {"transform": "log", "polynomial": 2, "segments": 3},
        {"transform": "power", "encode": "target", "text": "review", "scale": "robust"},
        {"method": "fa", "balance": "smote", "encode": "onehot"},
    ],
    ids=str,
)
def test_apply_gives_the_exported_scores(options, tmp_path):
    frame = customers().assign(day=lambda rows: rows["day"].mask(rows.index % 9 == 0, -999))
    data = saved(frame, tmp_path / "data.csv")
    kddreport.build(data, "churn", export=tmp_path, **options)
    apply(tmp_path / "model.json", data, "-o", tmp_path / "all.csv")
    applied, test = (
        pd.read_csv(tmp_path / name, index_col=0) for name in ("all.csv", "test_pca.csv")
    )
    assert applied.index.tolist() == frame["customer_id"].tolist()
    pd.testing.assert_frame_equal(applied.loc[test.index], test, atol=1e-10)


def test_columns_are_matched_by_name_and_the_target_is_optional(folder):
    model, frame = load_model(folder / "model.json"), customers(30, seed=1)
    other = frame.drop(columns=["churn", "review"]).iloc[:, ::-1].assign(extra=1)
    expected = model.apply(frame).drop(columns="churn")
    pd.testing.assert_frame_equal(model.apply(other.rename(columns={"day": "DAY"})), expected)
    assert len(model.apply(frame.assign(churn=None))) == 30


def test_one_row_is_enough(folder, tmp_path):
    model, frame = load_model(folder / "model.json"), customers(30)
    alone = model.apply(saved(frame[:1], tmp_path / "one.csv"))
    np.testing.assert_allclose(alone["PC1"], model.apply(frame)["PC1"][:1])


def test_missing_columns_are_named_and_nothing_is_written(folder, tmp_path):
    data = saved(customers().drop(columns=["visits", "region"]), tmp_path / "new.csv")
    with pytest.raises(InputError, match="needs 'visits' and 'region'"):
        apply(folder / "model.json", data, "-o", tmp_path / "out.csv")
    assert list(tmp_path.iterdir()) == [data]


def test_it_streams_and_says_what_it_stood_in_for(folder, tmp_path, monkeypatch):
    monkeypatch.setattr(delimited, "SLICE", 30_000)
    frame = customers(900).dropna().reset_index(drop=True).astype({"calls": object})
    frame.loc[[3, 600, 700], "calls"] = [None, "oops", -77]
    frame.loc[[5, 650], "region"] = ["west", "NORTH"]
    data, out = saved(frame, tmp_path / "new.csv"), tmp_path / "out.csv"
    printed = apply(folder / "model.json", data, "-o", out, "--missing", "calls=-77")
    assert "filled from the training rows: 3 (calls: 3)" in printed
    assert "could not be read: 1 (calls: 1)" in printed
    assert "training did not show: 1 (region: 1)" in printed
    assert pd.read_csv(out)["customer_id"].tolist() == frame["customer_id"].tolist()


def test_the_data_is_never_replaced(folder, tmp_path):
    data = saved(customers(), tmp_path / "new.csv")
    with pytest.raises(InputError, match="is an input"):
        apply(folder / "model.json", data, "-o", data)


@pytest.mark.parametrize("format", range(1, FORMAT + 1))
def test_a_stored_model_of_every_format_still_gives_its_scores(format):
    stored = FORMAT_1.with_name(f"format-{format}")
    assert json.loads((stored / "model.json").read_bytes())["format"] == format
    scores = load_model(stored / "model.json").apply(stored / "rows.csv")
    expected = pd.read_csv(stored / "scores.csv")
    pd.testing.assert_frame_equal(scores, expected, check_dtype=False, atol=1e-9)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{"format": 3}', "has format 3.*Upgrade"),
        ('{"format": 1, "pca": {}}', "not a saved model"),
        ('{"format": 1, "mod', "cut short"),
        ("[]", "not a saved model"),
    ],
)
def test_other_files_are_refused(text, message, tmp_path):
    (tmp_path / "model.json").write_text(text)
    with pytest.raises(InputError, match=message):
        load_model(tmp_path / "model.json")


def places(value, path=()):
    if isinstance(value, dict):
        for key, one in value.items():
            yield from places(one, (*path, key))
    elif isinstance(value, list) and value:
        yield from places(value[0], (*path, 0))
    yield path


@pytest.mark.parametrize("damage", [None, "x", [], -1, float("nan")], ids=str)
def test_damage_anywhere_is_refused_or_harmless(damage, tmp_path):
    sound, refused = json.loads((FORMAT_1 / "model.json").read_bytes()), 0
    rows = pd.read_csv(FORMAT_1 / "rows.csv")[:2]
    for *parents, last in list(places(sound["model"], ("model",))):
        damaged = holder = copy.deepcopy(sound)
        for key in parents:
            holder = holder[key]
        holder[last] = damage
        (tmp_path / "model.json").write_text(json.dumps(damaged))
        try:
            assert load_model(tmp_path / "model.json").apply(rows)["PC1"].notna().all()
        except InputError:
            refused += 1
    assert refused > 20
