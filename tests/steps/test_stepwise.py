"""The default selection, and the notebook cell that repeats it."""

import numpy as np
import pandas as pd
import pytest
from samples import IRIS, PENGUINS, factor_table, prose, regions_report, whole
from sklearn.linear_model import Ridge
from sklearn.metrics import r2_score
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.preprocessing import scale

import kddreport
from kddreport.analysis.run import analyse
from kddreport.core.options import Options
from kddreport.steps.notebook import FittedRun
from kddreport.steps.selector.stepwise import STEP


def noise(rows, columns, seed=0):
    return pd.DataFrame(np.random.default_rng(seed).normal(size=(rows, columns))).add_prefix("x")


def selected(table, target="y", **options):
    return kddreport.build(table, target, **options).analysis.selection


def mixed(rows=500, classes=2, seed=0):
    """With gaps, ties, a long tail, rare levels and a copy."""
    rng = np.random.default_rng(seed)
    table = factor_table(rows, 5, classes, seed, labels=True)
    table["x1"] = table["x1"].round().mask(rng.random(rows) < 0.1)
    table["claims"] = np.where(table["x0"] > 1.5, rng.lognormal(0, 1.5, rows), 0)
    table["town"] = [f"t{code}" for code in rng.zipf(1.6, rows) % 40]
    table["size"] = table["size"].mask(rng.random(rows) < 0.05)
    return table.assign(inches=table["x0"] / 2.54)


def wide(rows=150, columns=160):
    table = noise(rows, columns)
    return table.assign(y=table["x70"] + table["x71"] ** 2 + 0.5 * noise(rows, 1, 1)["x0"])


def extreme(rows=100):
    table = noise(rows, 5)
    target = (table["x0"] + table["x1"] + 0.5 * noise(rows, 1, 1)["x0"]).round(1)
    return table.assign(y=target + 60 * (table.index % 50 == 7))


def exclusive_or(rows=600):
    table = noise(rows, 6)
    return table.assign(y=np.where(table["x1"] * table["x4"] > 0, "same", "different"))


def test_the_worked_example_drops_its_noise_column():
    selection = regions_report().analysis.selection
    assert selection.selector == "stepwise"
    assert "spend" in selection.dropped
    assert selection.kept == selection.search.order[: selection.search.chosen]
    close = [
        max(selection.search.scores) - one <= selection.cut + 1e-9
        for one in selection.search.scores
    ]
    assert close.index(True) + 1 == len(selection.kept)


@pytest.mark.parametrize("rows", [60, 150])
def test_a_copy_is_never_kept_beside_its_original(rows):
    table = pd.read_csv(IRIS).sample(rows, random_state=0)
    copies = (table.drop(columns="species") * 10).add_suffix("_mm")
    selection = selected(table.join(copies), "species", role=dict.fromkeys(copies, "measure"))
    assert not set(selection.kept) & set(copies)
    assert set(selection.search.order[4:]) == set(copies)


def test_categories_that_repeat_each_other_or_a_measure_are_kept_once():
    rng = np.random.default_rng(0)
    table = noise(400, 2).assign(years=rng.integers(8, 13, 400), town=rng.choice(list("abcd"), 400))
    table["y"] = table["years"] + 3 * table["town"].isin(["a", "c"]) + rng.normal(size=400)
    table["school"] = "grade " + table["years"].astype(str)
    table["place"], table["coast"] = table["town"].str.upper() + "x", table["town"] < "c"
    kept = set(selected(table).kept)
    assert len(kept & {"years", "school"}) == 1
    assert len(kept & {"town", "place", "coast"}) == 1


def test_a_large_table_is_reduced_though_every_column_is_significant():
    table = noise(12_000, 2)
    echoes = noise(12_000, 10, 1).add(table["x0"], axis=0).add_prefix("echo_")
    table["y"] = table["x0"] + table["x1"] + noise(12_000, 1, 2)["x0"]
    assert set(selected(table.join(echoes)).kept) == {"x0", "x1"}


@pytest.mark.parametrize("rows", [50, 1000])
def test_a_straight_line_scores_as_one_though_its_tail_lies_in_one_fold(rows):
    table = noise(rows, 3).assign(who=np.arange(rows) * 10 // rows)
    table["x0"] += 3 * (table["who"] == 4)
    table["y"] = table["x0"] + 0.1 * noise(rows, 1, 1)["x0"]
    search = selected(table, split="time:who").search
    assert search.order[0] == "x0"
    assert search.scores[0] > (0.98 if rows == 1000 else 0.9)


@pytest.mark.parametrize("seed", range(4))
def test_many_small_effects_are_not_given_up(seed):
    table = noise(60, 12, seed)
    search = selected(table.assign(y=table.sum(axis=1) + noise(60, 1, 9)["x0"])).search
    assert search.kept_score >= search.scores[-1] - 0.01


def test_a_column_that_others_nearly_repeat_stays_if_its_difference_matters():
    table = noise(400, 3)
    table["twin"] = table["x0"] + 0.15 * noise(400, 1, 1)["x0"]
    table["y"] = table["x0"] + 5 * (table["twin"] - table["x0"]) + 0.5 * noise(400, 1, 2)["x0"]
    assert set(selected(table).kept) == {"x0", "twin"}


def test_an_extreme_value_of_the_target_does_not_decide():
    selection = selected(extreme())
    assert selection.search.on_ranks
    assert {"x0", "x1"} <= set(selection.kept)
    assert selection.search.kept_score > 0.5


def test_a_wide_table_is_shortlisted_and_its_honest_score_is_not_flattered():
    selection = selected(wide(columns=2000))
    search = selection.search
    assert set(selection.kept[:2]) == {"x70", "x71"}
    assert selection.shortlist == 75
    assert len(selection.kept) <= 4
    assert 0.3 < search.kept_score < 0.93  # the true columns explain no more


def test_no_score_is_given_for_more_columns_than_were_searched():
    text = prose(kddreport.build(wide(), "y", keep=90))
    assert "the next most correlated stay too" in text and "cross-validated R² is" not in text


@pytest.mark.parametrize("columns", [8, 400])
def test_a_target_related_to_nothing_is_no_ground_to_drop_a_column(columns):
    labels = np.random.default_rng(5).choice(["a", "b"], 200)
    selection = selected(noise(200, columns).assign(y=labels))
    assert selection.nothing_related
    assert not selection.dropped
    assert max(selection.search.scores) < 0.02


def test_a_pair_that_matters_only_jointly_is_kept():
    selection = selected(exclusive_or())
    assert {"x1", "x4"} <= set(selection.kept)
    assert selection.joint
    assert selection.dropped


def test_the_mark_of_a_rare_class_is_kept_among_many_classes():
    table = factor_table(3000, 4, classes=12)
    table["mark"] = noise(3000, 1, 1)["x0"] + 3 * (table.index < 30)
    table.loc[:29, "y"] = "rare"
    assert "mark" in selected(table).kept


def test_a_column_that_only_tells_subjects_apart_gains_nothing_in_their_folds():
    rng = np.random.default_rng(0)
    subject = np.repeat(np.arange(60), 10)
    table = noise(600, 2).assign(who=subject, ward=[f"w{one}" for one in subject])
    table["y"] = rng.normal(size=60)[subject] + table["x0"]
    assert "ward" in selected(table, split="plain", role={"ward": "category"}).kept
    assert "ward" in selected(table, split="group:who", role={"ward": "category"}).dropped


@pytest.mark.parametrize("seed", range(3))
def test_what_subjects_share_by_luck_is_no_relation_and_no_pair(seed):
    subject = np.repeat(np.arange(30), 20)
    table = noise(30, 5, seed).iloc[subject].reset_index(drop=True) + 0.1 * noise(600, 5, 9)
    selection = selected(table.assign(who=subject), "x0", split="group:who")
    assert (selection.nothing_related, selection.joint) == (True, ())


def test_a_pair_is_kept_in_the_folds_of_subjects_too():
    selection = selected(exclusive_or().assign(who=np.arange(600) // 10), split="group:who")
    assert {"x1", "x4"} <= set(selection.kept)
    assert selection.dropped


def test_too_few_rows_to_cross_validate_keep_every_column():
    table = factor_table(8, 3, classes=0)
    selection = whole(table).analysis.selection
    assert (selection.search, selection.dropped) == (None, ())
    with pytest.raises(kddreport.InputError, match="too few rows"):
        whole(table, keep=2)


@pytest.mark.parametrize("selector", ["stepwise", "filter", "kbest", "tree", "variance"])
def test_the_users_column_is_kept_by_every_selector(selector):
    table = factor_table().assign(idle=noise(300, 1, 9)["x0"])
    keep = None if selector == "filter" else 2
    selection = selected(table, selector=selector, keep=keep, keep_column=["Idle"])
    assert selection.forced == ("idle",)
    assert "idle" in set(selection.kept) - {*selection.dropped, *selection.unrelated}
    assert keep in (None, len(selection.kept))


CELLS = {
    "penguins": (lambda: pd.read_csv(PENGUINS).rename(columns={"species": "y"}), {}),
    "two classes": (mixed, {}),
    "many classes": (lambda: mixed(400, 5, 1), {}),
    "a number, logged": (lambda: mixed(300, 0, 2), {"transform": "log"}),
    "tiny": (lambda: factor_table(25, 6, 0), {}),
    "by subject": (lambda: mixed(400, 0, 3), {"split": "group:town"}),
    "a fixed count": (lambda: mixed(200), {"keep": 9}),
    "the user's column": (lambda: mixed(200), {"keep_column": ["member"]}),
    "an extreme target": (extreme, {}),
    "a joint pair": (exclusive_or, {}),
    "nothing related": (lambda: noise(100, 4).assign(y=noise(100, 1, 7)["x0"]), {}),
    "a lucky search": (lambda: wide(100, 75), {}),
    "a shortlist": (lambda: wide(100, 155), {"keep": 2}),
}


def notebook(case):
    """What the notebook holds before the cell, and the run that it repeats."""
    table, options = CELLS[case]
    options = Options.of({"target": "y", **options})
    outcome = analyse(table(), None, options, lambda *_: None)
    fit, options = outcome.fit, outcome.options
    fold, frame = STEP.folds(fit.candidates, options), fit.validation.frame
    labels = list(fit.training.labels)
    candidates = pd.DataFrame(fit.candidates.values, columns=fit.candidates.names)
    candidates[labels] = frame[labels].fillna("~missing")
    known = {
        "np": np, "pd": pd, "TARGET": "y", "CATEGORIES": labels,
        "NUMBERS": [name for name in candidates if name not in labels],
        "MEASURES": list(fit.training.measures), "candidates": candidates[fold >= 0],
        "y": frame["y"][fold >= 0], "folds": pd.Series(fold + 1)[fold >= 0],
    }  # fmt: skip
    return known, FittedRun(fit.training, fit.model, outcome.analysis, fit.scree, {})


def assert_repeats(code, known, selection):
    exec(code.source, known)
    assert "kddreport" not in code.source
    assert known["kept"] == list(selection.kept)
    assert known["r2"] == pytest.approx(selection.search.scores, abs=0.0011)
    assert known["scores"] == pytest.approx(
        {name: selection.ranking[name] for name in known["scores"]}, abs=1e-7
    )


@pytest.mark.parametrize("case", CELLS)
def test_the_scikit_learn_cell_keeps_the_same_columns(case):
    known, run = notebook(case)
    assert_repeats(STEP.scikit_learn(run), known, run.analysis.selection)


def test_the_last_score_is_scikit_learns_ridge_on_every_column():
    known, run = notebook("tiny")
    z = scale(known["candidates"]).clip(-3, 3)
    folds = PredefinedSplit(known["folds"])
    guess = cross_val_predict(Ridge(), np.hstack([z, z * z / 3]), known["y"], cv=folds)
    assert run.analysis.selection.search.scores[-1] == round(r2_score(known["y"], guess), 3)


@pytest.mark.slow
@pytest.mark.parametrize("case", ["many classes", "by subject", "a shortlist", "an extreme target"])
def test_the_spark_cell_keeps_the_same_columns(case, spark):
    from pyspark.sql import functions

    known, run = notebook(case)
    rows = known["candidates"].assign(y=known["y"], Fold=known["folds"]).astype(object)
    frame = spark.createDataFrame(rows.to_numpy().tolist(), list(rows)).cache()
    known |= {"F": functions, "candidates": frame}
    assert_repeats(STEP.spark(run), known, run.analysis.selection)


def test_each_score_is_that_of_the_columns_named_so_far():
    known, run = notebook("tiny")
    search = run.analysis.selection.search
    assert not search.is_redone
    for count, score in enumerate(search.scores, 1):
        z = scale(known["candidates"][list(search.order[:count])]).clip(-3, 3)
        folds = PredefinedSplit(known["folds"])
        guess = cross_val_predict(Ridge(), np.hstack([z, z * z / 3]), known["y"], cv=folds)
        assert score == round(r2_score(known["y"], guess), 3)


def test_a_search_that_luck_would_prolong_is_cut_by_orders_found_without_each_fold():
    report = kddreport.build(wide(100, 75), "y")
    assert report.analysis.selection.search.is_redone
    assert {"x70", "x71"} <= set(report.analysis.selection.kept)
    assert len(report.analysis.selection.kept) <= 5
    assert "for that many columns, chosen anew" in prose(report)


def test_a_flattered_score_is_not_compared_with_all_columns_alone():
    reports = (kddreport.build(factor_table(80, 8, 0, seed), "y") for seed in range(6))
    flattered = 0
    for report in reports:
        search = report.analysis.selection.search
        gap = search.scores[search.chosen - 1] - search.kept_score
        flattered += (is_flattered := gap > 0.01)
        assert (f"({search.kept_score:.3f} if chosen anew" in prose(report)) == is_flattered
    assert flattered


def test_a_column_beyond_doubt_is_chosen_though_one_fold_chooses_badly():
    rng = np.random.default_rng(88)
    table = pd.DataFrame(rng.integers(1, 6, (110, 18))).add_prefix("q")
    table["y"] = np.where(0.9 * (table["q0"] - 3) + rng.logistic(size=110) > 1.6, "no", "yes")
    table = table.assign(c=rng.choice([*"abcdefgh"], 110), d=rng.choice([*"abcdefghijkl"], 110))
    report = kddreport.build(table, "y")
    assert report.analysis.selection.kept == ("q0",)
    assert "the choice is tentative" in prose(report)
