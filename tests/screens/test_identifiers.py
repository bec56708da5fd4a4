"""Each rule on a column that it must catch, and on measures that no rule may."""

import numpy as np
import pandas as pd
import pyreadstat
import pytest
from structures import decision, structure

from kddreport.tables.identifiers import RULES

N = 240
random = np.random.default_rng(0)
ROWS = np.arange(N)
MEASURED = random.normal(50, 8, N).round(1)
SCATTERED = random.choice(np.arange(20_000, 90_000), N, replace=False)
COUNTS = random.poisson(1.5, N)


def among(low, high):
    return random.integers(low, high + 1, N)


CAUGHT = {
    "named-as-date": ("order date", 20200100 + among(1, 28)),
    "place-in-calendar": ("day", ROWS % 31 + 1),
    "id-of-a-kind": ("admission_type_id", among(1, 8)),
    "named-as-id": ("childid", among(1, 900)),
    "saved-index": ("", ROWS * 3),
    "serial-number": ("Nº de expediente", SCATTERED),
    "glued-id": ("Truckid", among(41_000, 41_120)),
    "named-as-number": ("provnum", np.repeat(SCATTERED[:40], 6)),
    "leading-rank": ("Rank", ROWS // 2 + 1),
    "long-code": ("fcode", np.repeat(SCATTERED[:80], 3)),
    "numbered-thing": ("Chick", ROWS // 12 + 1),
    "numbered-place": ("county", ROWS // 2 * 2 + 1),
    "row-counter": ("anything", ROWS + 1),
    "nearly-unique": ("key", random.permutation(N) + 500),
    "headless-long-numbers": ("1", np.resize(SCATTERED[:120] * 17, N)),
    "headless-blocks": ("1", ROWS // 5 + 1),
    "never-tied": ("k", random.permutation(N) + 1),
    "restarting-counter": ("k", ROWS % 100 + 1),
    "sorted-blocks": ("primary", np.sort(np.r_[1:41, among(1, 40)[40:]])),
    "calendar-cycle": ("MoSold", among(1, 12)),
    "coded-place": ("inst", among(1, 19)),
    "named-as-kind": ("tipo de contrato", among(1, 4)),
    "numbered-kind": ("Dryer_No", among(7, 10)),
    "lone-year": ("Year", among(1990, 2015)),
    "few-values": ("slope", among(0, 2)),
}


@pytest.mark.parametrize("rule", RULES, ids=lambda rule: rule.name)
def test_each_rule_decides_and_one_option_undoes_it(rule):
    name, values = CAUGHT[rule.name]
    table = pd.DataFrame({name: values, "a": MEASURED, "b": MEASURED[::-1]})
    found = structure(table)
    column = found.schema.columns[0]
    assert (column.rule, column.role) == (rule.name, rule.role)
    made = decision(found, rule.topic)
    assert (made.sign, made.taken) == (rule.sign, rule.role != "measure")
    undone = structure(table, **made.overrule)
    assert (undone.schema.columns[0].role == "measure") == made.taken
    assert decision(undone, rule.topic) is None


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("children", COUNTS),
        ("number of products", COUNTS),
        ("school", among(9, 18)),
        ("city mpg", among(12, 40)),
        ("AgeGroup", among(1, 5)),
        ("roof condition", random.binomial(4, 0.5, N) + 1),
        ("region size", among(1, 6)),
        ("unpaid", among(0, 400)),
        ("resid", among(0, 90)),
        ("calls per month", among(1, 12)),
        ("months", among(1, 12)),
        ("hr", among(55, 110)),
        ("hour", among(0, 8)),
        ("week", np.minimum(among(1, 200), 52)),
        ("YearBuilt", among(1900, 2010)),
        ("job satisfaction", among(1, 4)),
        ("quintile", ROWS % 5 + 1),
        ("run", random.poisson(9, N) * among(0, 5)),
        ("dose", ROWS % 4 + 1),
    ],
)
def test_counts_ratings_and_amounts_stay_measures(name, values):
    found = structure(pd.DataFrame({"a": MEASURED, name: values, "b": MEASURED[::-1]}))
    assert name in found.schema.named("measure")


def with_measures(**columns):
    return pd.DataFrame({"a": MEASURED, "b": MEASURED[::-1], **columns})


def test_a_number_that_is_one_to_one_with_a_text_column_is_an_id():
    level = among(0, 5)
    names, areas = np.array(list("pqrstu")), np.array([512, 90, 7700, 31, 2048, 640])
    found = structure(with_measures(k=level, name=names[level], km2=areas[level]))
    made = decision(found, "id")
    assert (made.sign, made.columns, made.evidence) == ("numbers-labels", ("k",), {"other": "name"})
    assert "km2" in found.schema.named("measure")


def test_numbers_that_sort_the_subjects_into_groups_are_ids():
    found = structure(with_measures(comm=ROWS // 12 * 3 + 7, mom=ROWS // 3 + 1))
    assert found.schema.named("id") == ["comm", "mom"]


def test_a_counter_within_groups_is_an_id_but_years_that_count_on_are_not():
    served = np.repeat(random.integers(0, 30, N // 6), 6) + ROWS % 6
    served -= served.min()
    found = structure(with_measures(person=ROWS // 6, enum=ROWS % 6 + 1, served=served))
    assert found.schema.named("id") == ["person", "enum"]
    assert found.decisions[1].sign == "counter-within-groups"


@pytest.mark.parametrize(
    ("means", "role"),
    [([0, 3, -3, 3, -3, 0], "category"), ([0, 1, 2, 3, 4, 5], "measure"),
     ([4, 1, 0, 0, 1, 4], "measure"), ([0] * 6, "measure")],
)  # fmt: skip
def test_levels_that_differ_in_no_order_are_a_code(means, role):
    level = among(0, 5)
    others = {name: np.take(means, level) + random.normal(size=N) for name in "abcd"}
    assert structure(pd.DataFrame({"k": level, **others})).schema.columns[0].role == role


def test_the_target_never_makes_a_code():
    level = among(0, 5)
    table = with_measures(k=level, y=np.array(list("pqrstu"))[level])
    assert "k" in structure(table, target="y").schema.named("measure")


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("specobjid", random.lognormal(41, 1, N).round(-12)),
        ("fiberid", np.minimum(among(1, 100), among(1, 130))),
        ("plate", random.lognormal(6, 1, N).round()),
        ("week", ROWS % 54),
        ("docno", SCATTERED),
        ("subject", np.resize([3, 10, 15, 16, 19, 31, 51, 86], N)),
        ("trt", np.resize([0, 2, 20, 111, 311], N)),
        ("index", ROWS % 60 + 1),
        ("r", ROWS % 3 + 1),
    ],
)
def test_labels_are_no_measures(name, values):
    assert name not in structure(with_measures(**{name: values})).schema.named("measure")


@pytest.mark.parametrize(
    ("name", "values"), [("stories", among(1, 4)), ("garagepl", np.minimum(COUNTS // 2, 2))]
)
def test_a_plain_count_is_not_doubted(name, values):
    assert not structure(with_measures(**{name: values})).decisions


def test_an_id_that_has_lost_digits_repeats_but_shows_no_subjects():
    found = structure(with_measures(object_id=among(100, 190) * 1e16))
    assert (found.schema.named("id"), found.schema.subject) == (["object_id"], None)


def test_an_unknown_word_in_id_shows_subjects_only_if_their_rows_are_alike():
    slot = among(1, 40)
    assert structure(with_measures(fiberid=slot)).schema.subject is None
    assert structure(with_measures(fiberid=slot, is_old=slot % 2)).schema.subject == "fiberid"


@pytest.mark.parametrize(("name", "task"), [("Type", "classification"), ("rings", "regression")])
def test_a_numbered_target_that_is_named_as_a_kind_holds_classes(name, task):
    assert structure(with_measures(**{name: among(1, 7)}), target=name).schema.task == task


def test_what_an_earlier_split_left_is_set_aside():
    side = np.where(ROWS % 5, "train", "test")
    table = with_measures(Partition=side, Fold=np.where(ROWS % 5, among(1, 5), np.nan))
    found = structure(table)
    assert found.schema.named("id") == ["Partition", "Fold"]
    assert structure(table, **found.decisions[0].overrule).schema.named("flag") == ["Partition"]


def test_a_year_beside_its_month_is_a_category_unless_the_years_are_many():
    sold = {"MoSold": among(1, 12), "YearBuilt": 1900 + ROWS % 90}
    found = structure(with_measures(YrSold=among(2006, 2010), **sold))
    assert found.schema.named("category") == ["YrSold", "MoSold"]
    found = structure(with_measures(YrSold=among(1990, 2010), **sold))
    assert found.schema.named("date") == ["YrSold"]


@pytest.mark.parametrize(("years", "role"), [(2, "flag"), (3, "category"), (6, "date")])
def test_a_series_keeps_its_year_if_the_last_one_begins_in_training(years, role):
    days = pd.date_range("2011-01-01", f"{2010 + years}-12-31")
    walk = np.random.default_rng(0).normal(size=(2, len(days))).cumsum(axis=1)
    found = structure(
        pd.DataFrame({"Year": days.year, "Month": days.month, "a": walk[0], "b": walk[1]})
    )
    assert found.options.split_method == "time"
    assert found.schema.columns[0].role == role


def test_a_kept_column_is_not_set_aside():
    found = structure(with_measures(case=ROWS + 1), keep_column="case")
    assert "case" in found.schema.named("measure")
    assert not found.decisions


def test_spss_labels_make_a_category_unless_they_word_a_rating(tmp_path):
    labels = {
        "x": dict(enumerate(["Ashby", "Brook", "Colne"], 1)),
        "z": dict(enumerate(["Disagree", "Neutral", "Agree"], 1)),
    }
    path = tmp_path / "survey.sav"
    table = with_measures(x=among(1, 3), z=among(1, 3))
    nominal = dict.fromkeys(labels, "nominal")
    pyreadstat.write_sav(table, path, variable_value_labels=labels, variable_measure=nominal)
    found = structure(path)
    assert found.schema.named("category") == ["x"]
    assert set(found.rows["x"]) == set(labels["x"].values())
    made = decision(found, "code")
    assert made.sign == "labelled"
    assert structure(path, **made.overrule).rows["x"].max() == 3


def test_a_size_that_is_named_like_a_unit_stays_a_measure():
    rng = np.random.default_rng(1)
    table = pd.DataFrame(rng.normal(size=(2000, 2)), columns=["a", "b"])
    found = structure(table.assign(Family=rng.integers(1, 5, 2000)))
    assert "Family" in found.schema.named("measure")


@pytest.mark.parametrize(("name", "role"), [("blood group", "category"), ("shoe", "measure")])
def test_a_named_kind_may_be_numbered_from_eleven(name, role):
    kinds = np.resize([11, 13, 13, 12, 13, 14, 11, 13], N)
    found = structure(pd.DataFrame({"a": MEASURED, name: kinds, "b": MEASURED[::-1]}))
    assert found.schema.columns[1].role == role


@pytest.mark.parametrize(
    ("name", "values", "role"),
    [
        ("marital", among(2, 8), "category"),
        ("game", among(1, 5), "category"),
        ("course_numeric", among(1, 199), "id"),
        ("division_id", random.choice(list("ECW"), N), "category"),
        ("Month of absence", np.r_[0, among(1, 12)[1:]], "category"),
        ("month", ROWS % 13, "measure"),
    ],
)
def test_lists_that_start_elsewhere_or_are_named_otherwise(name, values, role):
    table = pd.DataFrame({"a": MEASURED, "b": MEASURED[::-1], name: values})
    assert structure(table).schema.columns[-1].role == role


def test_an_id_that_a_join_copied_is_an_id_whatever_its_name():
    rng = np.random.default_rng(0)
    maker = rng.integers(0, 80, N)
    frame = pd.DataFrame(rng.normal(size=(N, 3)), columns=[*"abc"])
    found = structure(frame.assign(maker_id=maker, count_y=maker + 1)).schema
    assert found.named("id") == ["maker_id", "count_y"]
