"""The signs of subjects and series, and the split that `auto` makes of them."""

import json

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from samples import factor_table, prose
from streaming import small_limits
from structures import decision, structure

import kddreport
from kddreport.cli.inspect import run
from kddreport.core.options import Options
from kddreport.core.recipe import Recipe

N = 240
ROWS = np.arange(N)
random = np.random.default_rng(0)
DAYS = pd.date_range("2021-03-01", periods=N)
MONTHS = pd.date_range("2001-01-01", periods=N, freq="MS")
EARLY_DAYS = [f"{1 + at % 12:02}/{1 + at // 12 % 12:02}/{2020 + at // 144}" for at in ROWS]
NAMES = np.array([f"unit {chr(65 + at // 26)}{chr(97 + at % 26)}" for at in range(N)])
WALK = random.normal(size=N).cumsum()
SCATTERED = random.integers(0, 60, N)


def table(**columns):
    return factor_table(rows=N, measures=3).assign(**columns)


def panel():
    return table(Country=NAMES[ROWS // 8], Year=2010 + ROWS % 8)


def shuffled(rows):
    return rows.sample(frac=1, random_state=0)


def outcome(rows, **options):
    found = structure(rows, target="y", **options)
    made = decision(found, "subject") or decision(found, "series")
    return found.options.split, made and made.evidence.get("obstacle", made.sign)


@pytest.mark.parametrize(
    ("rows", "split", "sign"),
    [
        (table(patient_id=SCATTERED), "group:patient_id", "repeating-id"),
        (table(Participante=NAMES[SCATTERED]), "group:Participante", "repeating-id"),
        (table(store_id=SCATTERED // 3), "group:store_id", "repeating-id"),
        (table(name=NAMES[np.sort(SCATTERED) // 2]), "group:name", "repeating-id"),
        (shuffled(panel()), "group:Country", "unit-and-occasion"),
        (table(nr=ROWS // 4 * 7 + 3, wave=ROWS % 4), "group:nr", "unit-and-occasion"),
        (
            table(zone=NAMES[ROWS // 24], year=2000 + ROWS // 3 % 8),
            "group:zone",
            "unit-and-occasion",
        ),
        (table(quake=NAMES[ROWS // 6], depth=WALK[ROWS // 6]), "group:quake", "constant-within"),
        (table(MouseID=[f"{at // 6}_{at % 6 + 1}" for at in ROWS]), "group:MouseID", "replicates"),
        (table(dcode=ROWS // 2 * 10 + 100, bcode=ROWS * 7 + 900), "group:dcode", "repeating-id"),
        (table(subject=ROWS % 10 * 7 + 3)[3:], "group:subject", "repeating-id"),
        (table(state=NAMES[ROWS % 8], Date=DAYS[ROWS // 8]), "time:Date", "few-subjects"),
        (shuffled(table(Date=DAYS)), "time:Date", "one-row-a-period"),
        (table(Date=pd.bdate_range("2021", periods=N)), "time:Date", "one-row-a-period"),
        (table(date=MONTHS.strftime("%m/%d/%Y")), "time:date", "one-row-a-period"),
        (table(year=1700 + ROWS), "time:year", "one-row-a-period"),
        (table(year=MONTHS.year, month=MONTHS.month_name()), "time:year", "one-row-a-period"),
        (table(month=DAYS.month, day=DAYS.day), "time:month+day", "one-row-a-period"),
        (table(day=DAYS[ROWS // 24], hour=ROWS % 24), "time:day+hour", "one-row-a-period"),
        (table(Year=2000 + ROWS // 48, volume=WALK), "time:Year", "in-time-order"),
        (table(ticker=NAMES[ROWS % 3], Date=DAYS[ROWS // 3]), "time:Date", "few-subjects"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_each_sign(rows, split, sign):
    assert outcome(rows) == (split, sign)


@pytest.mark.parametrize(
    "columns",
    [
        {"signup_date": DAYS},
        {"customer_id": ROWS + 1, "date": DAYS},
        {"date": np.sort(DAYS[random.integers(0, N, N)])},
        {"time": pd.Timestamp("2020") + pd.to_timedelta(random.integers(0, 10**8, N), "s")},
        {"state": NAMES[SCATTERED], "year": random.integers(2000, 2010, N)},
        {"zipcode": 98000 + SCATTERED},
        {"id": [f"{at % 3}-{at // 3 + 1}" for at in ROWS]},
        {"subject": [f"History of {name}" for name in NAMES[SCATTERED]]},
        {"No": ROWS % 80 + 1},
        {"id": ROWS % 120 + 1},
        {"EmpID": ROWS + 1, "ManagerID": SCATTERED},
        {"Student": random.choice(["yes", "no"], N)},
        {"k": np.sort(SCATTERED), "square": (np.sort(SCATTERED) - 30.0) ** 2},
    ],
    ids="+".join,
)
def test_plain_tables_stay_random(columns):
    assert outcome(table(**columns)) == ("plain", None)


@pytest.mark.parametrize(
    ("rows", "obstacle"),
    [
        (table(subject=ROWS // 60 + 1), "too-few"),
        (table(patient_id=np.where(ROWS < 180, 0, ROWS // 3)), "too-few"),
        (table(patient_id=np.where(ROWS % 3, ROWS // 8, np.nan)), "gaps"),
        (table(patient_id=ROWS // 24, y=NAMES[ROWS // 24]), "classes"),
        (table(Date=DAYS, y=np.where(ROWS < 200, "early", "late")), "classes"),
        (table(Date=EARLY_DAYS), "ambiguous-dates"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_split_that_would_be_useless_is_not_made_but_is_recorded(rows, obstacle):
    assert outcome(rows) == ("plain", obstacle)
    assert kddreport.build(rows, "y").analysis.projection.score is not None


@settings(max_examples=10, deadline=None)
@given(st.integers(0, 10_000))
def test_subjects_with_random_labels_keep_each_class_on_both_sides(seed):
    rng, subject = np.random.default_rng(seed), ROWS // 20
    traits = rng.normal(size=(12, 3))[subject] + 0.05 * rng.normal(size=(N, 3))
    rows = pd.DataFrame(traits).add_prefix("x").assign(subject=subject + 1, y=subject % 2)
    loaded = kddreport.build(rows, "y", seed=seed).outcome.loaded
    train, test = loaded.training.frame, loaded.test.collect()
    assert not set(train["subject"]) & set(test["subject"])
    assert train["y"].nunique() == test["y"].nunique() == 2


@pytest.mark.parametrize("count", [N, 6000])
def test_replicates_stay_on_one_side_and_keep_their_ids(count, monkeypatch):
    small_limits(monkeypatch)
    ids = [f"{at // 6}_{at % 6 + 1}" for at in range(count)]
    report = kddreport.build(factor_table(rows=count, measures=3).assign(MouseID=ids), "y")
    tested = report.outcome.loaded.test.collect()["MouseID"].astype(str)
    assert set(tested) < set(ids)
    assert set(tested.str.split("_").str[0].value_counts()) == {6}
    assert "marks related rows" in prose(report)


def test_a_few_units_over_a_long_time_stay_as_a_predictor():
    found = structure(table(store_id=ROWS % 8 + 1, Date=DAYS[ROWS // 8]), target="y")
    assert (found.options.split, found.schema.named("category")) == ("time:Date", ["store_id"])
    people = table(patient_id=ROWS % 8 + 1, Date=DAYS[ROWS // 8])
    assert outcome(people)[0] == "group:patient_id"


def test_rows_without_a_time_stay_in_training():
    report = kddreport.build(table(Date=DAYS.where(ROWS % 40 > 0)), "y")
    assert (report.analysis.split.method, report.analysis.split.undated) == ("time", 6)
    assert report.outcome.loaded.test.collect()["Date"].notna().all()


def test_several_calendar_columns_hold_out_the_latest_rows():
    rows = shuffled(table(month=DAYS.month, day=DAYS.day, id=ROWS))
    test = kddreport.build(rows, "y").outcome.loaded.test.collect()
    assert sorted(test["id"]) == list(range(192, N))


def test_the_only_other_column_is_not_taken_for_the_split():
    rows = table(unit=NAMES[ROWS // 8], Days=ROWS % 8)[["unit", "Days", "y"]]
    assert kddreport.build(rows, "y").options.split == "group:unit"


@pytest.mark.parametrize(
    "rows",
    [panel(), table(month=DAYS.month, day=DAYS.day), table(subject=ROWS // 60 + 1), table(),
     pd.concat([table()] * 2)],
    ids=["panel", "series", "hindered", "plain", "copies"],
)  # fmt: skip
@pytest.mark.parametrize("has_test", [False, True])
def test_the_repeat_line_gives_the_same_page_without_deciding_again(rows, has_test):
    test = rows[:30] if has_test else None
    report = kddreport.build(rows, "y", test=test)
    repeated = Recipe.find(report.recipe.line()).options.numeric()
    assert repeated["split"] == report.to_dict()["options"]["split"] != "auto"
    again = kddreport.build(rows, test=test, **repeated)
    assert again.to_dict() == report.to_dict()
    assert prose(again) == prose(report)


def test_the_user_overrules_the_split_and_the_record_says_so():
    assert outcome(panel(), split="plain") == ("plain", "overruled")
    assert structure(panel(), split="plain").schema.named("category") == ["Country", "Year"]


def test_subjects_decide_the_folds_under_a_given_test_table_and_in_a_reducer():
    rows = panel()
    report = kddreport.build(rows[:200], "y", test=rows[200:])
    assert report.analysis.split.method == "given"
    assert len(set(report.outcome.fit.validation.groups)) == 25
    reducer = kddreport.Reducer().fit(rows.drop(columns="y"), rows["y"])
    assert reducer.saved_.schema.named("id") == ["Country"]


@pytest.mark.parametrize(
    ("columns", "method"),
    [
        (
            {"k": [f"u{at // 12}" for at in range(6000)], "year": 2000 + np.arange(6000) % 12},
            "group",
        ),
        ({"patient_id": np.arange(6000) // 3}, "group"),
        ({"k": np.arange(6000) // 20 * 3 + 11, "year": 2000 + np.arange(6000) % 20}, "group"),
        ({"time": pd.date_range("2020", periods=6000, freq="h")}, "time"),
        ({"date": DAYS[np.arange(6000) % N], "id": np.arange(6000)}, "hash"),
    ],
    ids=["panel", "subjects", "numbered", "series", "plain"],
)
def test_a_stream_decides_from_its_sample_whatever_the_order(columns, method, monkeypatch):
    small_limits(monkeypatch)
    rows = factor_table(rows=6000, measures=3).assign(**columns)
    first, second = (kddreport.build(one, "y").analysis for one in (rows, shuffled(rows)))
    assert first.preparation.streamed_sample
    assert first.split.method == method
    assert (first.split, first.decisions) == (second.split, second.decisions)


def test_inspect_shows_the_split_and_the_decisions(tmp_path, capsys):
    panel().to_csv(path := tmp_path / "panel.csv", index=False)
    run(str(path), Options(target="y"), as_json=True)
    found, built = json.loads(capsys.readouterr().out), kddreport.build(path, "y").to_dict()
    assert found["split"] == {"option": "group:Country", **built["split"]}
    pairs = zip(found["decisions"], built["decisions"], strict=True)
    assert all(shown.items() <= worded.items() for shown, worded in pairs)
    run(str(path), Options(), as_json=False)
    shown = capsys.readouterr().out
    assert "Split group:Country: 192 training" in shown
    assert "--role Year=measure" in shown
