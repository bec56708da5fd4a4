"""Leaks, mostly empty columns, repeats and codes, through the whole analysis."""

import numpy as np
import pandas as pd
import pytest
from samples import factor_table, findings
from streaming import small_limits
from structures import decision

import kddreport
from kddreport.cli.inspect import describe
from kddreport.core.options import Options

ASIDE = {"logged": "leak", "zinc": "sparse", "note": "sparse"}


def troubled(rows=300):
    table = factor_table(rows, classes=0, labels=True)
    return table.assign(
        logged=np.log(table["y"] + 10),
        zinc=table["x0"].where(table.index % 5 == 0),
        note=table["size"].where(table.index % 4 == 0),
        gappy=(table["x1"] * table["x2"]).where(table.index % 3 > 0),
    )


def roles(results):
    return {one["name"]: one["role"] for one in results["columns"]}


@pytest.mark.parametrize("rows", [300, 3000])
def test_they_take_no_part_and_the_results_say_why(rows, monkeypatch):
    small_limits(monkeypatch)
    report = kddreport.build(troubled(rows), "y")
    results, analysis = report.to_dict(), report.analysis
    assert bool(analysis.preparation.streamed_sample) == (rows == 3000)
    assert roles(results["data"]).items() >= (ASIDE | {"gappy": "measure"}).items()
    decisions = (one for one in results["decisions"] if one["topic"] in ("leak", "sparse"))
    reasons = {one["columns"][0]: one for one in decisions}
    assert {name: one["topic"] for name, one in reasons.items()} == ASIDE
    assert reasons["zinc"]["evidence"]["empty"] == pytest.approx(0.8, abs=0.03)
    assert not ASIDE.keys() & {*analysis.selection.ranking, *analysis.pca.sources}


def test_inspect_and_a_reducer_agree(tmp_path):
    table = troubled()
    table.to_csv(path := tmp_path / "table.csv", index=False)
    assert roles(describe(str(path), Options(target="y"))).items() >= ASIDE.items()
    target = table.pop("y")
    reducer = kddreport.Reducer().fit(table, target)
    without = table.drop(columns=list(ASIDE))
    assert reducer.transform(without) == pytest.approx(reducer.transform(table))


def test_keep_column_undoes_it_and_the_leak_is_still_named():
    report = kddreport.build(troubled(), "y", keep_column=["logged", "zinc"])
    assert {"logged", "zinc"} <= set(report.analysis.selection.kept)
    assert findings(report)["target-proxy"]["columns"] == ["logged"]
    decisions = (one for one in report.analysis.decisions if one.topic in ("leak", "sparse"))
    taken = {one.columns[0]: one.taken for one in decisions}
    assert taken == {"logged": False, "zinc": False, "note": True}


def test_a_term_that_is_kept_stays_while_the_other_goes():
    table = factor_table(classes=0).round(2)
    table["y"] = table["x0"] + table["x2"]
    decisions = kddreport.build(table, "y", keep_column=["x0"]).analysis.decisions
    (found,) = (one for one in decisions if one.topic == "leak")
    assert (found.sign, found.columns) == ("total", ("x2",))


def test_keeping_what_is_no_candidate_is_refused():
    table = factor_table().assign(name=[f"person {at}" for at in range(300)])
    with pytest.raises(kddreport.InputError, match="'name', whose role is id"):
        kddreport.build(table, "y", keep_column=["name"])


def test_the_test_rows_play_no_part():
    train, test = factor_table(100, classes=0), factor_table(9000, classes=0, seed=1)
    test["x0"], test["x1"] = test["y"], np.nan
    found = roles(kddreport.build(train, "y", test=test).to_dict()["data"])
    assert (found["x0"], found["x1"]) == ("measure", "measure")


def test_a_table_of_nothing_but_leaks_is_refused_with_the_way_out():
    marks = pd.DataFrame(np.random.default_rng(0).integers(20, 100, (200, 3)), columns=list("uvw"))
    with pytest.raises(kddreport.InputError, match=r"'u' \(leak\).*keep.column"):
        kddreport.build(marks.assign(y=marks.mean(axis=1)), "y")


def test_mostly_empty_columns_stay_if_there_are_no_others():
    table = factor_table(measures=3)
    table[["x0", "x1"]] = table[["x0", "x1"]].where(table["x2"].abs() < 1.5)
    analysis = kddreport.build(table, "y").analysis
    assert [one.taken for one in analysis.decisions if one.topic == "sparse"] == [False, False]
    assert analysis.pca.columns == ("x0", "x1", "x2")


def branches():
    table, branch = factor_table(measures=4), np.random.default_rng(0).integers(3, size=300)
    city, is_far = np.array(["Yangon", "Bago", "Pyay"])[branch], branch == 1
    return table.assign(type=np.take([17, 4, 23], branch), city=city, far=is_far, near=~is_far)


def test_of_labels_that_are_one_to_one_the_first_in_words_stays():
    report = kddreport.build(branches(), "y")
    found = {one.columns: one.evidence for one in report.analysis.decisions[1:]}
    assert found == {(name,): {"other": "city"} for name in ("type", "near", "far")}
    assert report.analysis.preparation.encoding == "none"
    assert "near" in kddreport.build(branches(), "y", keep_column=["near"]).analysis.selection.kept


def test_the_indicators_of_a_category_go_but_a_trait_of_several_levels_stays():
    table = branches().drop(columns=["type", "near"])
    cities = table["city"].where(table.index % 2 == 0, table["city"] + " port")
    assert not repeats(table.assign(city=cities))
    report = kddreport.build(table.assign(pyay=table["city"] == "Pyay"), "y")
    found = {one.columns: one.sign for one in report.analysis.decisions}
    assert found == {("far",): "indicator", ("pyay",): "indicator"}


@pytest.mark.parametrize(
    ("years", "effect", "role"), [(3, 0, "date"), (3, 1, "category"), (15, 1, "measure")]
)
def test_a_year_is_a_quantity_only_if_there_are_many_and_they_predict(years, effect, role):
    table, year = factor_table(classes=0), np.random.default_rng(1).integers(years, size=300)
    report = kddreport.build(table.assign(year=2000 + year, y=table["y"] + effect * year), "y")
    assert roles(report.to_dict()["data"])["year"] == role
    assert ("year" in report.analysis.pca.columns) == (role == "measure")
    assert ("year" in report.analysis.selection.kept) == bool(effect)


def repeats(table):
    found = kddreport.build(table, "y").analysis.decisions
    return {
        one.columns[0]: (one.sign, one.evidence["other"]) for one in found if one.topic == "repeat"
    }


def test_a_column_computed_from_one_other_is_a_repeat():
    table, rng = factor_table(classes=0), np.random.default_rng(1)
    age, school = rng.integers(18, 80, 300), rng.integers(1, 7, 300)
    pay = rng.lognormal(7, 0.5, 300).round()
    table = table.assign(
        age=age, agesq=age**2, senior=age >= 65, pay=pay, lpay=np.log(pay).round(3),
        euros=(pay * 0.92).round(), square=table["x0"] ** 2, education_years=school,
        degree=np.take(list("fbeadc"), school - 1),
    )  # fmt: skip
    assert repeats(table) == {
        "agesq": ("curve", "age"), "senior": ("bands", "age"), "lpay": ("curve", "pay"),
        "euros": ("curve", "pay"), "square": ("curve", "x0"),
        "degree": ("one-to-one", "education_years"),
    }  # fmt: skip


def test_a_close_measurement_and_a_mark_of_any_dose_are_no_repeats():
    table, rng = factor_table(classes=0), np.random.default_rng(1)
    dose = rng.integers(1, 9, 300) * (rng.random(300) < 0.5)
    again = table["x0"] + rng.normal(0, 0.005, 300)
    assert not repeats(table.assign(again=again.round(4), dose=dose, treated=dose > 0))


def test_the_indicators_of_some_states_and_of_the_subjects_are_repeats():
    table = factor_table(classes=0).assign(patient=np.arange(300) // 30)
    state = pd.Series(np.random.default_rng(1).choice(list("abcdefghij"), 300))
    flags = {f"is_{one}": state == one for one in "abc"} | {"is_other": state > "c"}
    found = repeats(table.assign(state=state, **flags).join(pd.get_dummies(table["patient"])))
    assert {found[name] for name in flags} == {("indicator", "state")}
    assert list(found.values()).count(("indicator", "patient")) == 8


def test_a_sampling_weight_is_no_measure():
    table = factor_table().assign(fnlwgt=np.random.default_rng(1).lognormal(12, 0.4, 300).round())
    assert decision(kddreport.build(table, "y").analysis, "id").sign == "survey-weight"


def test_pupils_numbered_afresh_in_each_school_are_not_one_subject():
    table = factor_table().assign(student=np.arange(300) % 50 + 1)
    sexes = np.random.default_rng(1).choice(["f", "m"], 300)
    assert kddreport.build(table.assign(sex=sexes), "y").analysis.split.method == "plain"
    same = table.assign(sex=np.tile(sexes[:50], 6))
    assert kddreport.build(same, "y").analysis.split.method == "group"


def test_subjects_are_counted_among_the_rows_with_a_target():
    table = factor_table(classes=0).assign(patient=np.arange(300) // 6)
    table.loc[240:, "y"] = np.nan
    found = decision(kddreport.build(table, "y").analysis, "subject")
    assert found.evidence == {"subjects": 40, "rows_each": 6}


def coded(means, rows=400):
    table, level = factor_table(rows, classes=0), np.random.default_rng(0).integers(6, size=rows)
    return table.assign(k=level + 1, y=table["y"] + table["y"].std() * np.take(means, level))


@pytest.mark.parametrize("rows", [400, 3000])
def test_levels_in_which_the_target_differs_in_no_order_are_a_code(rows, monkeypatch):
    small_limits(monkeypatch)
    report = kddreport.build(coded([0, 2, -2, 2, -2, 0], rows), "y")
    assert roles(report.to_dict()["data"])["k"] == "category"
    train, test, *_ = report.split("selected")
    levels = train.columns[train.columns.str.startswith("k")]
    assert len(levels) >= 5
    assert test[levels].mean().tolist() == pytest.approx([1 / 6] * len(levels), abs=0.1)


def test_a_curve_the_test_rows_or_the_users_word_make_no_code():
    jagged = coded([0, 2, -2, 2, -2, 0])
    for report in (
        kddreport.build(coded([4, 1, 0, 0, 1, 4]), "y"),
        kddreport.build(coded([0] * 6), "y", test=jagged),
        kddreport.build(jagged, "y", role={"k": "measure"}),
    ):
        assert roles(report.to_dict()["data"])["k"] == "measure"


def repeats_taken(table):
    decisions = kddreport.build(table, "y").analysis.decisions
    return {one.columns[0]: one.taken for one in decisions if one.topic == "repeat"}


def test_a_sum_goes_unless_it_predicts_better_than_its_terms():
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.integers(1, 50, (300, 6)), columns=[*"abcdef"])
    table = table.assign(avg=table[[*"abc"]].mean(axis=1).round(1), area=table.d + table.e)
    table["y"] = table["area"] + rng.normal(0, 12, 300)
    assert repeats_taken(table) == {"avg": True, "area": False}
    assert not repeats_taken(table[[*"abcy"]].assign(rest=200 - table.a - table.b - table.c))


def test_a_year_that_is_set_aside_takes_its_copy_along():
    year = 1994 + np.arange(300) * 7 % 9
    assert repeats_taken(factor_table().assign(year=year, birthyear=year - 14)) == {
        "birthyear": True
    }


def test_two_values_lie_on_any_curve():
    rng = np.random.default_rng(0)
    asked = np.arange(300) % 2
    first, second = (np.where(asked, rng.random(300) < share, 2) for share in (0.3, 0))
    second[np.flatnonzero(first == 0)[:5]] = 1
    assert not repeats_taken(factor_table().assign(first_answers=first, second_answers=second))


def test_the_bands_of_a_spectrum_are_no_means():
    rng = np.random.default_rng(0)
    peaks = np.exp(-(((np.arange(60) - np.arange(0, 60, 8)[:, None]) / 9) ** 2))
    table = pd.DataFrame(rng.normal(size=(200, 8)) @ peaks).round(2).add_prefix("band")
    assert not repeats_taken(table.assign(y=rng.normal(size=200)))


def test_of_restatements_the_complete_and_finer_one_stays():
    table = factor_table(classes=0)
    kind = pd.Series(
        np.random.default_rng(2).choice(["turbo", "natural", "super", "both"], len(table))
    )
    table = table.assign(
        short=kind.str[0].where(kind != "natural"), is_super=kind == "super", kind=kind
    )
    assert repeats(table.assign(again=table["x0"])) == {
        "short": ("one-to-one", "kind"),
        "is_super": ("indicator", "kind"),
        "again": ("copy", "x0"),
    }


def test_a_column_in_which_one_row_of_many_differs_is_constant():
    table = factor_table(1000, classes=0)
    table = table.assign(creeper=np.where(table.index == 3, "Y", "N"), rare=table.index % 100 == 0)
    found = roles(kddreport.build(table, "y").to_dict()["data"])
    assert (found["creeper"], found["rare"]) == ("constant", "flag")
    assert (
        roles(kddreport.build(table, "y", keep_column="creeper").to_dict()["data"])["creeper"]
        == "flag"
    )


def test_the_square_of_a_logarithm_goes_with_it():
    table = factor_table(300, classes=0)
    table["dist"] = np.exp(table.pop("x0") / 2 + 3).round(2)
    table = table.assign(logged=np.log(table["dist"]), squared=np.log(table["dist"]) ** 2)
    found = roles(kddreport.build(table, "y").to_dict()["data"])
    assert [found[name] for name in ("dist", "logged", "squared")] == [
        "measure",
        "repeat",
        "repeat",
    ]


def test_a_period_that_groups_the_years_is_a_repeat():
    table = factor_table(300, classes=0)
    year = np.random.default_rng(0).choice([1980, 1981, 1982, 1990, 2001, 2002], 300)
    table = table.assign(year=year, era=np.where(year > 2000, "late", "early"))
    table["y"] += year % 3
    assert roles(kddreport.build(table, "y").to_dict()["data"])["era"] == "repeat"


def test_a_score_whose_low_end_is_rare_stays_a_measure():
    sizes, ill = [1, 4, 10, 14, 9, 15, 34, 79, 566, 1094], [0, 0, 6, 1, 5, 1, 4, 1, 7, 3]
    y = np.concatenate([np.arange(size) < count for size, count in zip(sizes, ill, strict=True)])
    table = factor_table(len(y)).assign(vigour=np.repeat(np.arange(10), sizes), y=y)
    report = kddreport.build(table.sample(frac=1, random_state=0), "y")
    assert roles(report.to_dict()["data"])["vigour"] == "measure"


def test_a_measure_that_differs_in_a_handful_of_rows_goes_unless_they_mark_a_class():
    table = factor_table(4000).assign(y=np.where(np.arange(4000) % 50 == 0, "ill", "well"))
    table["stray"], table["telling"] = 0.0, 0.0
    table.loc[1:5, "stray"] = table.loc[0:200:50, "telling"] = [1.5, 2, 3, 4, 5]
    found = roles(kddreport.build(table, "y").to_dict()["data"])
    assert (found["stray"], found["telling"]) == ("constant", "measure")


def test_one_wild_row_makes_no_repeat_and_a_shifted_logarithm_is_one():
    rng = np.random.default_rng(0)
    gift = rng.lognormal(8, 1.5, 300).round()
    assert repeats_taken(factor_table().assign(gift=gift, LogGift=np.log10(gift + 500))) == {
        "LogGift": True
    }
    table = factor_table().assign(key=rng.integers(0, 12, 300) / 2, share=rng.random(300).round(2))
    table.loc[0, ["key", "share"]] = 90_000, 45_000
    assert not repeats_taken(table)
