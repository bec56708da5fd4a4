import numpy as np
import pandas as pd
import pytest
from samples import factor_table
from structures import decision, structure

import kddreport

random = np.random.default_rng(0)


def resampled():
    return factor_table(rows=100).sample(300, replace=True, random_state=0)


def few_coarse_columns():
    return pd.DataFrame(random.integers(5, 9, (300, 3)), columns=["a", "b", "y"])


def related_coarse_columns():
    age = random.integers(18, 70, 900)
    table = pd.DataFrame(random.integers(5, 8, (900, 4)), columns=["a", "b", "c", "y"])
    return table.assign(age=age, square=age**2, cube=age**3)


def symptoms():
    """Most are healthy, and so alike."""
    illness = random.beta(0.5, 2, (500, 1))
    return (
        pd.DataFrame(random.random((500, 24)) < illness).add_prefix("s").rename(columns={"s0": "y"})
    )


def passengers():
    table = factor_table(rows=400, measures=1).assign(deck=random.choice(list("abc"), 400))
    return table.assign(x0=table["x0"].mask(random.random(400) < 0.2), fare=table["deck"].map(ord))


def with_defaults():
    table = factor_table()
    table.iloc[:90, :-1] = 7.0
    return table


@pytest.mark.parametrize(
    ("make", "sign"),
    [
        (resampled, "beyond-chance"),
        (few_coarse_columns, "by-chance"),
        (related_coarse_columns, "by-chance"),
        (symptoms, "by-chance"),
        (passengers, "equal-in-gaps"),
        (with_defaults, "common-row"),
    ],
)
def test_the_split_and_the_folds_follow_one_decision(make, sign):
    report = kddreport.build(make(), "y")
    analysis, are_copies = report.analysis, sign == "beyond-chance"
    made = decision(analysis, "copies")
    assert (made.sign, made.taken) == (sign, are_copies)
    assert analysis.split.method == report.options.split == ("distinct" if are_copies else "plain")
    assert (analysis.preparation.checked_rows < analysis.split.train) == are_copies
    assert kddreport.build(make(), "y", **made.overrule).options.split != report.options.split


def test_copies_are_found_behind_row_ids_and_beside_gaps():
    table = resampled()
    table["x0"] = table["x0"].mask(table["x1"] > 1)
    assert structure(table.assign(id=range(300))).schema.has_copies


def test_the_equal_rows_of_two_subjects_are_not_repeats():
    weeks = factor_table(rows=50).assign(week=range(50))
    table = pd.concat([weeks.assign(Store=store) for store in (1, 2, 3, 4)])
    report = kddreport.build(table, "y")
    assert report.analysis.split.repeats == 0
    assert decision(report.analysis, "copies") is None


def test_rows_with_names_of_their_own_are_no_copies():
    table = resampled().reset_index(drop=True)
    names = ["".join(letters) for letters in random.choice(list("abcdefgh"), (300, 9))]
    assert decision(structure(table.assign(animal=names), target="y"), "copies").taken is False
    codes = [f"row {at}" for at in range(300)]
    assert decision(structure(table.assign(code=codes), target="y"), "copies").taken


def test_columns_that_another_determines_make_no_copies():
    table = pd.DataFrame(np.random.default_rng(1).integers(9, size=(300, 3)), columns=list("aby"))
    table = table.assign(c=table["a"] // 2, d=table["a"] % 4, e=table["b"] // 3, f=table["b"] % 5)
    assert decision(structure(table, target="y"), "copies").sign == "by-chance"


def test_copies_of_detailed_rows_are_found_among_many_rows_of_zeros():
    rng = np.random.default_rng(1)
    pay = rng.lognormal(9, 1, (1500, 3)).round(2) * (rng.random((1500, 1)) < 0.6)
    table = pd.DataFrame(pay[:, :2], columns=["a", "b"]).assign(
        age=rng.integers(20, 30, 1500), y=rng.lognormal(9, 1, 1500).round(2)
    )
    copied = pd.concat([table, table.sample(100, random_state=0)])
    assert structure(copied).schema.has_copies


def test_equal_answers_are_no_copies_for_being_written_as_indicators():
    answers = pd.DataFrame(np.random.default_rng(1).integers(0, 5, (400, 4)).astype(str))
    assert decision(structure(pd.get_dummies(answers, dtype=int)), "copies").sign == "by-chance"


def test_a_pasted_stretch_or_a_shared_id_shows_copies_among_rows_that_chance_repeats():
    rng = np.random.default_rng(1)
    table = pd.DataFrame(rng.integers(0, 2, (400, 9))).add_prefix("q").rename(columns={"q0": "y"})
    assert not decision(structure(table), "copies").taken
    pasted = pd.concat([table, table.drop_duplicates()[:20]], ignore_index=True)
    assert decision(structure(pasted), "copies").taken
    named = table.assign(record_id=range(400))
    again = pd.concat([named, named.sample(200, random_state=0)]).sample(frac=1, random_state=0)
    assert decision(structure(again.reset_index(drop=True)), "copies").taken
