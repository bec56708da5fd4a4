import json

import numpy as np
import pandas as pd
import pytest
from reading import read, saved

from kddreport.cli.inspect import run
from kddreport.core.options import Options
from kddreport.errors import InputError
from kddreport.tables.schema import missing_target_error
from kddreport.tables.zeros import suspicious_zeros

N = 200
random = np.random.default_rng(0)
COUNTER = np.arange(1, N + 1)
GAPS = np.cumsum(random.integers(1, 4, N))
SCATTERED = random.choice(np.arange(20_000, 90_000), N, replace=False)
MEASURED = random.normal(50, 8, N).round(1)


@pytest.mark.parametrize(
    ("name", "values", "role"),
    [
        ("anything", COUNTER, "id"),
        ("", GAPS, "id"),
        ("EmployeeNumber", GAPS, "id"),
        ("customerid", SCATTERED, "id"),
        ("Nº de expediente", SCATTERED, "id"),
        ("序号", COUNTER % 40, "id"),
        ("Subject", COUNTER // 10, "id"),
        ("zipcode", 98000 + COUNTER % 70, "id"),
        ("PatientId", [0.5, *SCATTERED[1:]], "id"),
        ("stayid", SCATTERED, "id"),
        ("Rank", GAPS // 2, "id"),
        ("Item Code (FAO)", 5300 + COUNTER % 40, "id"),
        ("NoEmp", np.random.default_rng(0).lognormal(4, 2, N).round(), "measure"),
        ("Mother's occupation", 1 + COUNTER * 7 % 45, "category"),
        ("area_code", 408 + COUNTER % 3 * 7, "category"),
        ("", [1.5, 7, 3, *[None] * (N - 3)], "text"),
        ("", ["b", "e,f", "p", None] * 50, "text"),
        ("LOAN", 1000 + COUNTER // 10 * 100, "measure"),
        ("name", [f"R{n}" for n in COUNTER], "id"),
        ("date", 20200100 + COUNTER % 28 + 1, "date"),
        ("income", np.sort(SCATTERED), "measure"),
        ("MonthlyRate", SCATTERED, "measure"),
        ("year", COUNTER + 1800, "measure"),
        ("1", COUNTER + 1800, "measure"),
        ("1", np.resize(SCATTERED[:120] * 17, N), "id"),
        ("1", (COUNTER + 4) // 5, "id"),
        ("1", np.resize(SCATTERED[:120] * 100, N), "measure"),
        ("1", np.sort(MEASURED // 2 - MEASURED.min() // 2 + 1), "measure"),
        ("1", np.sort(COUNTER % 10 + 1), "measure"),
        ("1", COUNTER % 31 + 1, "measure"),
        ("1", COUNTER // 5 + 18, "measure"),
        ("age", COUNTER, "measure"),
        ("paid", SCATTERED, "measure"),
        ("number of rooms", COUNTER % 7, "measure"),
        ("lines of code", SCATTERED, "measure"),
        ("ID", MEASURED, "measure"),
        ("sex", COUNTER % 2, "flag"),
        ("town", list("abcd") * 50, "category"),
        ("hours", [80] * N, "constant"),
        ("none", [None] * N, "empty"),
        ("review", [f"{'word ' * 20}{n}" for n in COUNTER], "text"),
    ],
)
def test_roles(name, values, role):
    assert read(pd.DataFrame({name: values, "other": MEASURED})).schema.columns[0].role == role


def test_an_id_is_known_in_an_unordered_sample_of_a_large_table():
    sample = np.random.default_rng(1).choice(1_000_000, 20_000, replace=False)
    assert read(pd.DataFrame({"k": sample, "v": sample % 977 + 0.5})).roles["k"] == "id"


@pytest.mark.parametrize(
    ("rest", "extremes", "codes"),
    [
        (MEASURED, [-999], (-999,)),
        (MEASURED, [-200] * 5, (-200,)),
        (SCATTERED, [-999] * 3, (-999,)),
        (COUNTER % 10, [98, 99, 99], (98, 99)),
        (COUNTER % 10, [88] * 6, (88,)),
        (MEASURED / 10, [99] * 9, (99,)),
        (MEASURED, [99] * 3, None),
        (SCATTERED // 2, [99999] * 5, None),
        (GAPS, [-1] * 50, None),
        (MEASURED * 8 - 400, [-200] * 2, None),
        (np.resize([99, 199, 299], N), [999] * 4, None),
        (MEASURED, [5000], None),
    ],
)
def test_only_unmistakable_codes_count_as_missing(rest, extremes, codes):
    frame = pd.DataFrame({"y": [*rest, *extremes]})
    table = read(frame, target="y", task="regression")
    assert table.schema.missing_codes.get("y") == codes
    assert table.frame.y.isna().sum() == (len(extremes) if codes else 0)


ADULTS = np.resize(np.arange(18, 80), N)


@pytest.mark.parametrize(
    ("name", "rest", "odd", "codes"),
    [
        ("BloodPressure", ADULTS + 50, [0] * 60, (0,)),
        ("pressure_drop", ADULTS - 17, [0] * 60, None),
        ("weight_loss", ADULTS, [0] * 60, None),
        ("insulin_units", ADULTS, [0] * 60, None),
        ("Weight (kg)", ADULTS, [0] * 5, (0,)),
        ("weight", ADULTS, [0] * 60, None),
        ("renovation_year", ADULTS + 1930, [0] * 60, None),
        ("account_age", ADULTS, [300], None),
        ("garage_area", ADULTS * 10, [0] * 60, None),
        ("Age", ADULTS, [383, -1], (-1, 383)),
        ("Latitude", ADULTS / 1.1, [359.87, 0, 0], (359.87, 0)),
        ("Latitude", ADULTS / 10 - 5, [], None),
        ("year", ADULTS + 1930, [0] * 300, (0,)),
        ("age", ADULTS, [99] * 9, (99,)),
        ("age", ADULTS - 17, [0, 0, 0], None),
        ("age", np.arange(N) % 140 + 1, [], None),
        ("house_age", ADULTS, [383], None),
    ],
)
def test_a_name_can_rule_a_value_out(name, rest, odd, codes):
    assert read(pd.DataFrame({name: [*rest, *odd]})).schema.missing_codes.get(name) == codes


@pytest.mark.parametrize(
    ("scale", "odd", "codes"),
    [
        ([1, 2, 3, 4], [-1], (-1,)),
        ([1, 2], [7, 9, 9], (7, 9)),
        ([1, 2, 3, 4, 5], [7], None),
        ([-2, -1, 1, 2], [], None),
        ([-1, 0, 1], [], None),
        ([0, 1, 2, 3], [9], None),
    ],
)
def test_answers_off_a_questionnaires_scale_are_missing(scale, odd, codes):
    answers = [*np.resize(scale, N), *odd]
    items = pd.DataFrame({f"q{at}": answers for at in range(3)})
    assert read(items).schema.missing_codes.get("q0") == codes
    assert not read(items[["q0", "q1"]]).schema.missing_codes


def test_missing_values_can_be_declared_and_denied():
    frame = pd.DataFrame({"a": [0, -999, -999, *MEASURED], "b": ["unknown", *"xy" * 101]})
    table = read(frame, missing=["A=0", "unknown"], not_missing="-999")
    assert table.cells["a"][:2] == [None, -999]
    assert (table.cells["b"][0], table.roles["b"]) == (None, "flag")


@pytest.mark.parametrize(
    ("values", "task", "labels"),
    [
        ([1.0, 2, 3, 4, 5, 1], "classification", set("12345")),
        ([1, 2, 3, 4, 5, 6], "regression", {1, 2, 3, 4, 5, 6}),
        (["fire", "fire  ", "Fire.", "not  fire", "not fire"], "classification", None),
        (["AA", "Aa", "aa"], "classification", {"AA", "Aa", "aa"}),
    ],
)
def test_the_target(values, task, labels):
    table = read(pd.DataFrame({"The Class": values}), target="theclass")
    assert (table.schema.target, table.schema.task) == ("The Class", task)
    found = set(table.frame["The Class"])
    assert found == labels if labels else len(found) == 2


FRAME = pd.DataFrame(
    {"id": COUNTER, "a": MEASURED, "b": COUNTER % 9, "c": COUNTER % 7, "label": COUNTER % 2}
)


@pytest.mark.parametrize(
    ("options", "roles"),
    [
        ({"include": ["a"]}, "id measure excluded excluded"),
        ({"include": ["id", "a"]}, "measure measure excluded excluded"),
        ({"exclude": ["id", "B"]}, "id measure excluded measure"),
        ({"role": {"b": "category"}}, "id measure category measure"),
        ({"split": "group:c"}, "id measure measure id"),
    ],
)
def test_the_user_overrules_roles(options, roles):
    assert list(read(FRAME, target="label", **options).roles.values()) == [*roles.split(), "target"]


@pytest.mark.parametrize(
    ("options", "remedy"),
    [
        ({"target": "lable"}, "Did you mean 'label'"),
        ({"target": "outcome"}, "may be 'label'"),
        ({"role": {"a": "number"}}, "Choose from: measure"),
        ({"target": "label", "exclude": "label"}, "is the target"),
        ({"missing": "zz=0"}, "no column 'zz'"),
    ],
)
def test_wrong_choices_name_the_remedy(options, remedy):
    with pytest.raises(InputError, match=remedy):
        read(FRAME, **options)


def test_without_a_target_the_likely_one_is_suggested():
    table = read(FRAME[["label", "a"]])
    assert "may be 'label' or 'a'" in str(missing_target_error(table.frame, table.source))


def test_conform_takes_any_columns_and_leaves_its_argument_alone():
    table = read(FRAME.assign(a=[-999, -999, *MEASURED[2:]]), target="label")
    block = next(table.source.blocks()).frame
    before = block.copy()
    assert table.schema.conform(block[["label"]]).label.tolist()[:2] == ["1", "0"]
    assert table.schema.conform(block).a.isna().sum() == 2
    pd.testing.assert_frame_equal(block, before)


def test_zeros_are_suspicious_only_where_the_other_values_stop_short_of_them():
    some, wet = COUNTER % 5 > 0, COUNTER % 7 > 0
    rain = np.random.default_rng(2).exponential(3, N).round(1)
    columns = [MEASURED * some, MEASURED, rain * wet, COUNTER % 12, SCATTERED * ~some]
    assert suspicious_zeros(np.column_stack(columns)).tolist() == [True, False, False, False, False]


def test_inspect(tmp_path, capsys):
    path = saved(tmp_path, "[red]x\x1b[0m,y\n1.5,1\n?,0\n2.5,1\n5,1\n")
    run(str(path), Options(target="y"), as_json=True)
    found = json.loads(capsys.readouterr().out)
    assert found["rows"] == 4
    summary = [(one["role"], one["missing"], one["mean"]) for one in found["columns"]]
    assert summary == [("measure", 1, 3), ("target", 0, 0.75)]
    run(str(path), Options(), as_json=False)
    shown = capsys.readouterr().out
    assert "[red]x" in shown and "\x1b" not in shown


@pytest.mark.parametrize(
    ("counts", "classes"),
    [
        ({"hid": 20, "hId": 20, "hod": 20, "hOd": 18}, 4),
        ({"iPhone": 40, "iphone": 3, "Pixel": 20, "pixel": 20}, 2),
    ],
)
def test_an_inner_capital_that_is_as_common_as_none_tells_classes_apart(counts, classes):
    labels = [label for label, count in counts.items() for _ in range(count)]
    assert read(pd.DataFrame({"y": labels}), target="y").frame["y"].nunique() == classes


def test_thousands_written_with_k_among_plain_counts():
    likes = [*map(str, range(5, 900, 30)), "1.2K", "14K", "246K"] * 3
    assert read(pd.DataFrame({"likes": likes})).cells["likes"][30:33] == [1200, 14_000, 246_000]


@pytest.mark.parametrize(("labels", "gaps"), [("F M NA", 10), ("Europe Asia NA", 0)])
def test_na_is_no_third_sex_but_may_be_a_third_region(labels, gaps, tmp_path):
    pd.DataFrame({"a": labels.split() * 10, "b": range(30)}).to_csv(tmp_path / "t.csv", index=False)
    assert read(tmp_path / "t.csv").cells["a"].count(None) == gaps


def test_bounds_are_the_ends_of_a_scale_and_feet_are_inches():
    years = [*map(str, range(1, 21)), ">20", "<1", "20+"] * 4
    table = read(pd.DataFrame({"years": years, "height": [f"5'{at % 12}\"" for at in range(92)]}))
    assert table.cells["years"][20:23] == [20, 1, 20]
    assert table.cells["height"][:2] == [60, 61]


def test_first_names_are_no_category_and_a_padded_day_is_a_date():
    days = [f"Jul {day:2}, 2012" for day in range(1, 31)]
    table = read(pd.DataFrame({"first_name": ["Ann", "Bo", "Cy"] * 10, "released": days}))
    assert table.roles == {"first_name": "id", "released": "date"}


def test_unknown_is_no_third_class_beside_two_sexes():
    frame = pd.DataFrame({"sex": ["Male", "Female"] * 45 + ["Unknown"] * 10, "b": range(100)})
    assert read(frame, target="sex").cells["sex"].count(None) == 10
    assert None not in read(frame, target="sex", not_missing="Unknown").cells["sex"]
    assert None not in read(frame, target="b").cells["sex"]


def test_a_target_keeps_its_zeros_its_negative_class_and_a_common_unknown():
    items = {f"q{at}": np.resize([1, 2, 3, -1], N) for at in range(3)}
    frame = pd.DataFrame(
        items
        | {
            "glucose": np.where(np.arange(N) % 9, ADULTS + 50, 0),
            "verdict": np.resize(["Yes", "No", "Unknown"], N),
        }
    )
    for target in ("q0", "glucose", "verdict"):
        assert None not in read(frame, target=target).cells[target]


def test_na_beside_yes_and_no_leaves_north_america_alone(tmp_path):
    frame = pd.DataFrame({"region": ["NA", "EU", "AS"] * 10, "member": ["yes", "no", "NA"] * 10})
    frame.to_csv(tmp_path / "t.csv", index=False)
    cells = read(tmp_path / "t.csv").cells
    assert (cells["region"].count(None), cells["member"].count(None)) == (0, 10)


def test_a_code_of_most_columns_is_found_behind_a_wilder_value():
    frame = pd.DataFrame({name: [-999, -999, *MEASURED] for name in "abcd"})
    frame.loc[5, "d"] = -17_300
    assert read(frame).schema.missing_codes["d"] == (-999,)
