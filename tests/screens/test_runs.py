"""Splits that follow the order of the rows, where no column names a subject or a time."""

from itertools import product

import numpy as np
import pandas as pd
import pytest

import kddreport
from kddreport.analysis.loading import load
from kddreport.core.options import Options
from kddreport.engines.rows import no_progress


def noise(rows, seed=0):
    return pd.DataFrame(np.random.default_rng(seed).normal(size=(rows, 5)), columns=[*"abcdy"])


def panel(people=60, years=5):
    rng = np.random.default_rng(1)
    traits = {"ed": rng.integers(8, 18, people), "sex": rng.choice(["f", "m"], people)}
    return noise(people * years).assign(**{k: np.repeat(v, years) for k, v in traits.items()})


def split_of(table):
    return load(table, None, Options(target="y"), no_progress).training.options.split


def test_a_series_without_dates_is_split_in_order():
    series = noise(300).cumsum()
    report = kddreport.build(series, "y")
    assert report.options.split == "order"
    assert report.outcome.handover.is_test.tolist() == [False] * 240 + [True] * 60
    assert np.count_nonzero(np.diff(report.outcome.handover.folds["Fold"])) < 10
    assert split_of(series.reset_index(names="row")) == "time:row"


@pytest.mark.parametrize("options", [{}, {"sample": 150}])
def test_a_panel_without_ids_keeps_its_runs_on_one_side_and_in_one_fold(options):
    table = panel()
    table.loc[[3, 41, 42], "y"] = np.nan
    report = kddreport.build(table, "y", **options)
    rows = report.outcome.handover
    assert report.options.split == "runs:5"
    assert pd.Series(rows.is_test).groupby(rows.positions // 5).nunique().max() == 1
    person = rows.fitted["a"].round(9).map(pd.Series(table.index // 5, table["a"].round(9)))
    assert person.notna().all()
    assert pd.Series(rows.folds["Fold"]).groupby(person).nunique().max() == 1


def test_replicates_are_found_by_their_jumps():
    subjects = noise(40, 1).loc[np.repeat(range(40), 6)].reset_index(drop=True)
    assert split_of((subjects + noise(240) / 5)[:-2]) == "runs:6"


@pytest.mark.parametrize("table", [panel(), noise(300).cumsum()], ids=["runs", "order"])
def test_the_split_is_repeated_and_undone_by_its_option(table):
    first = kddreport.build(table, "y")
    again = kddreport.build(table, "y", split=first.options.split)
    assert again.analysis.decisions == first.analysis.decisions
    undone = kddreport.build(table, "y", **first.analysis.decisions[0].overrule)
    assert undone.analysis.split.method == "plain"


def test_sorted_tables_and_designs_are_split_at_random():
    table = noise(300).add(3 * noise(300, 1)["a"], axis=0)
    kinds = table.assign(kind=np.repeat(list("pqr"), 100))
    design = pd.DataFrame(product("pqrst", "uvwx", "mn", "ijk"), columns=[*"efgh"]).join(noise(120))
    tables = table.sort_values("y"), table.sort_values("a"), kinds.sort_values(["kind", "a"])
    assert {split_of(one) for one in (*tables, design)} == {"plain"}


@pytest.mark.parametrize("split", ["runs", "runs:0", "runs:x", "order:a", "runs:300"])
def test_runs_that_cannot_be_made_are_refused(split):
    with pytest.raises(kddreport.InputError, match="split"):
        kddreport.build(noise(300), "y", split=split)


@pytest.mark.parametrize("kinds, split", [(10_000, "runs:30"), (30, "plain")])
def test_families_of_any_size_stay_together_but_regions_do_not(kinds, split):
    rng = np.random.default_rng(0)
    figures = rng.normal(size=(kinds, 2)).round(4)[rng.integers(kinds, size=300)]
    income, rent = np.repeat(figures, rng.integers(1, 6, 300), axis=0).T
    assert split_of(noise(len(rent)).assign(income=income, rent=rent)) == split


def test_pairs_that_share_their_only_measure_are_kept_together():
    rng = np.random.default_rng(0)
    seats = pd.DataFrame({"seat": [f"s{n}" for n in range(50)], "swing": rng.normal(size=50)})
    seats["place"] = seats["seat"].str.upper() + " county"
    flags = {name: rng.choice(["yes", "no"], 100) for name in ("new", "y")}
    report = kddreport.build(seats.loc[seats.index.repeat(2)].assign(**flags), "y")
    assert report.options.split == "group:seat"
    assert set(report.analysis.selection.ranking) == {"swing", "new"}


def test_columns_that_are_empty_together_make_no_runs():
    table = noise(400)
    table.loc[np.random.default_rng(1).random(400) < 0.7, ["a", "b"]] = np.nan
    assert split_of(table) == "plain"


def test_rows_of_one_second_are_one_event():
    rng = np.random.default_rng(0)
    seconds = np.repeat(np.sort(rng.integers(10**7, size=200)), rng.integers(1, 4, 200))
    stamps = pd.to_datetime(seconds, unit="s", origin="2020-01-01").astype(str)
    assert split_of(noise(len(seconds)).assign(called=stamps)) == "group:called"


def test_numbers_within_a_named_state_or_site_are_no_subjects():
    states = np.repeat([a + b for a in "ABCDE" for b in "VWXYZ"], 8)
    seats = [f"{state}-{n % 8 + 1}" for n, state in enumerate(states)]
    assert split_of(noise(200).assign(seat=seats)) == "group:seat"
    assert split_of(noise(200).assign(seat=seats, state=states)) == "plain"
    plots = {"site": np.repeat([*"ABCDE"], 40), "plot": np.tile(np.arange(1, 41), 5)}
    assert split_of(noise(200).assign(**plots)) == "plain"


def test_a_table_that_is_sorted_by_size_is_no_series():
    errors = noise(300)
    size = np.sort(np.exp(1.5 * errors.pop("a")))
    assert split_of(np.exp(0.1 * errors).mul(size, axis=0).assign(length=size)) == "plain"


def test_runs_that_are_the_classes_draw_no_remark():
    kinds = np.arange(300) // 10
    table = 0.3 * noise(300) + noise(30, seed=1).to_numpy()[kinds]
    report = kddreport.build(table.assign(y=[f"kind {one}" for one in kinds]), "y")
    assert not [one for one in report.analysis.decisions if one.topic == "subject"]


def test_runs_with_gaps_in_the_target_are_repeated_from_the_exported_table(tmp_path):
    table = panel()
    table["y"] = (table["y"] + table["a"]).mask(table.index % 7 == 0)
    kddreport.build(table, "y", split="runs:5", export=tmp_path).save(tmp_path / "page.md")
    (grade,) = kddreport.check(tmp_path / "page.md", tmp_path / "table.csv").submissions
    assert grade.found["numbers"].status == "met"


def test_an_id_that_most_rows_lack_names_no_subjects():
    table = noise(600).assign(company_id=np.where(np.arange(600) < 90, np.arange(600) // 3, np.nan))
    assert not [one for one in kddreport.build(table, "y").decisions if "split" in one.message]


def test_weather_is_a_series_though_its_gusts_do_not_last_and_a_design_is_none():
    weather = noise(300).assign(**noise(300)[[*"abc"]].cumsum().round(2), e=noise(300, 1)["a"])
    assert split_of(weather) != "plain"
    steps = np.array([*product(range(20), range(30))], float)
    design = noise(600).assign(a=steps[:, 1], b=steps[:, 1] ** 1.5, c=np.sqrt(steps[:, 1] + 9))
    assert split_of(design.assign(d=steps[:, 0])) == "plain"


def test_respondents_whose_labels_stay_the_same_are_kept_together():
    rng = np.random.default_rng(0)
    answers = np.where(rng.random(80) < 0.8, 11, 7)
    traits = {f"t{at}": np.repeat(rng.choice([*"pqr"], 80), answers) for at in range(5)}
    table = noise(answers.sum()).assign(**traits)
    assert split_of(table).startswith("runs:")
    assert split_of(table.sort_values([*traits])) == "plain"


def test_a_name_that_brings_its_measures_to_each_list_is_a_subject():
    rng = np.random.default_rng(0)
    sites = noise(200).assign(site=[f"site {at}" for at in range(200)])
    lists = sites.take(rng.integers(0, 200, 700)).assign(land=rng.choice([*"pqrstuvw"], 700))
    assert split_of(lists) == "group:site"


def test_neither_side_of_a_match_is_its_subject():
    rng = np.random.default_rng(0)
    teams = np.array([rng.choice([*"abcdefghijkl"], 2, replace=False) for _ in range(600)])
    dates = pd.date_range("2020-01-01", periods=600).strftime("%Y-%m-%d")
    table = noise(600).assign(team=teams[:, 0], rival=teams[:, 1], date=dates)
    assert not split_of(table).startswith("group")


def test_ids_that_collide_by_chance_and_kinds_of_weather_are_no_subjects():
    rng = np.random.default_rng(0)
    assert split_of(noise(1900).assign(Id=rng.integers(1000, 10000, 1900))) == "plain"
    hours = pd.date_range("2020-01-01", periods=3000, freq="h").strftime("%Y-%m-%d %H:%M:%S")
    sky = rng.permuted(np.tile([*"abcdefghij"], (3000, 1)), axis=1)
    log = noise(3000).cumsum().assign(when=hours, sky=sky[:, 0])
    twice = pd.concat([log, log.assign(sky=sky[:, 1])[::5]]).sort_index(kind="stable")
    assert not split_of(twice.reset_index(drop=True)).startswith("group")


def test_a_few_products_with_names_are_kinds():
    kinds = np.random.default_rng(0).integers(0, 12, 2000)
    table = noise(2000).assign(product_id=[f"p{one}" for one in kinds])
    assert split_of(table) == "group:product_id"
    assert split_of(table.assign(name=np.array([*"abcdefghijkl"])[kinds])) == "plain"


def test_a_constant_with_gaps_that_was_made_a_category_is_no_trait():
    table = noise(300).assign(note=np.where(noise(300)["a"] > 0, "seen", None))
    assert kddreport.build(table, "y", role={"note": "category"}).options.split == "plain"
