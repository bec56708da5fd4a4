"""Roles that one word of a name, or a count of values, would get wrong."""

import numpy as np
import pytest
from samples import factor_table

import kddreport


@pytest.mark.parametrize(
    ("name", "values", "role"),
    [
        ("brand", [f"b{at % 20}" if at < 240 else f"own {at}" for at in range(400)], "category"),
        ("Dryer_No", [7, 8, 9, 10] * 100, "category"),
        ("children_no", [0, 1, 2, 3, 4] * 80, "measure"),
        ("Category.Two.Defects", [at % 7 * (at % 3) for at in range(400)], "measure"),
        ("Sales outside region%", [at % 97 for at in range(400)], "measure"),
    ],
)
def test_the_whole_name_and_the_values_decide(name, values, role):
    frame = factor_table(400).assign(**{name: np.random.default_rng(0).permutation(values)})
    columns = kddreport.build(frame, "y").analysis.data.columns
    assert {one.name: one.role for one in columns}[name] == role


def test_numbers_in_equal_shares_are_classes():
    frame = factor_table(270).assign(y=np.arange(270) % 9 + 1)
    assert kddreport.build(frame, "y").analysis.data.task == "classification"


def test_a_mean_rating_of_zero_is_no_rating():
    stars = np.random.default_rng(0).uniform(1.8, 4.9, 300).round(1) * (np.arange(300) >= 60)
    frame = factor_table().drop(columns="y")
    assert kddreport.build(frame.assign(rating=stars), "rating").analysis.data.rows == 240
    assert kddreport.build(frame.assign(operating=stars), "operating").analysis.data.rows == 300


@pytest.mark.parametrize(("columns", "is_code"), [(3, True), (1, False)])
def test_minus_one_is_missing_where_several_columns_use_it(columns, is_code):
    scores = np.random.default_rng(0).integers(100, 900, (300, columns))
    scores[::4] = -1
    frame = factor_table().assign(**{f"test{at}": scores[:, at] for at in range(columns)})
    assert ("test0" in kddreport.build(frame, "y").analysis.data.missing_codes) == is_code


def test_a_year_of_zero_is_missing():
    years = np.random.default_rng(0).integers(1990, 2020, 300) * (np.arange(300) > 0)
    codes = kddreport.build(factor_table().assign(GraduationYear=years), "y").analysis.data
    assert codes.missing_codes == {"GraduationYear": (0,)}
