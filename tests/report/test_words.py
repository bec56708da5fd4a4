"""Every sentence is true of the data, and none contradicts another."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from samples import factor_table, findings, prose, regions_report, troubled_table, whole
from scipy.stats import chi2_contingency, f_oneway, kruskal
from scipy.stats.contingency import association

import kddreport
from kddreport.core import languages
from kddreport.core.decision import Decision
from kddreport.report.one_page import word_count
from kddreport.report.wording import Wording
from kddreport.stats.noise import textbook_p
from kddreport.stats.target import Target
from kddreport.tables.zeros import suspicious_zeros

RNG = np.random.default_rng


def page(report):
    return prose(report).partition("To repeat")[0]


@pytest.mark.parametrize("lang", languages.available())
def test_the_page_is_short(lang):
    report = regions_report().with_options(lang=lang)
    assert word_count(report.document) <= 400


def test_up_to_thirty_columns_are_all_named_on_the_page():
    text = page(kddreport.build(factor_table(measures=30), "y"))
    selection = re.search("Selection.*", text)[0]
    assert set(re.findall(r"x\d+", selection)) == {f"x{at}" for at in range(30)}


def test_more_columns_are_named_in_a_table_that_is_not_counted_as_length(tmp_path):
    report = kddreport.build(factor_table(measures=70).assign(row_id=range(300)), "y")
    cells = zip(*report.document.blocks[-1].rows, strict=True)
    named = [tuple(re.findall(r"\w+", " ".join(column))) for column in cells]
    chosen = report.analysis.selection
    assert named == [chosen.kept, chosen.dropped, ("row_id",)]
    assert "The appendix names the kept and dropped columns" in page(report)
    (marked,) = kddreport.check(report.save(tmp_path / "a.html")).to_dict()["submissions"]
    assert {one["code"]: one["status"] for one in marked["criteria"]}["length"] == "met"


def test_a_table_that_nothing_reduces_says_so():
    table = pd.DataFrame(RNG(0).normal(size=(500, 3)), columns=list("abc"))
    text = page(kddreport.build(table.assign(y=table.sum(axis=1) + RNG(1).normal(size=500)), "y"))
    assert "nothing was reduced" in text
    assert "3 components for 3 columns, PCA reduces nothing" in text


@pytest.mark.parametrize("seed", range(6))
def test_one_number_decides_collinearity(seed):
    table = factor_table(rows=120, measures=3 + 2 * seed, seed=seed)
    table.iloc[:, :-1] += RNG(seed).normal(size=(120, 3 + 2 * seed)) * seed
    verdict, independent, band = re.search(
        r"(little|moderate|strong) collinearity: .*? of (\S+) independent ones \((.*?)\)",
        page(whole(table)),
    ).groups()
    limits = [float(one) for one in re.findall(r"[\d.]+", band)]
    low, high = {"little": (limits[0] + 0.05, 99), "strong": (0, limits[0])}.get(verdict, limits)
    assert low <= float(independent) <= high


def test_a_split_point_lies_between_the_values_that_it_parts():
    built = RNG(0).integers(2015, 2026, 300)
    table = factor_table().assign(
        size=built, y=np.where((built > 2022) ^ (RNG(1).random(300) < 0.1), "a", "b")
    )
    assert "splits on size at 2022.5 " in page(whole(table, role={"size": "measure"}))


def test_two_faint_axes_share_the_separation():
    rng = RNG(3)
    factors = rng.normal(size=(4000, 2))
    table = pd.DataFrame(factors[:, [0, 0, 0, 1, 1]] + 0.4 * rng.normal(size=(4000, 5))).add_prefix(
        "x"
    )
    table["y"] = np.where(factors.sum(axis=1) + 3.2 * rng.normal(size=4000) > 0, "a", "b")
    assert "lies along both axes" in page(whole(table))


def test_a_column_that_a_textbook_test_finds_is_not_said_to_have_no_relation():
    table = factor_table(rows=2000)
    noise, is_first = RNG(5).normal(size=2000), table["y"] == "c0"
    noise += is_first * (0.105 - noise[is_first].mean() + noise[~is_first].mean())
    assert 0.01 < kruskal(noise[is_first], noise[~is_first]).pvalue < 0.05
    text = page(whole(table.assign(weak=noise)))
    assert "no significant relation" not in text
    assert "weak may be noise" in text


def test_a_column_that_a_common_row_ties_to_the_others_is_not_noise():
    table = factor_table().assign(pay=RNG(1).normal(size=300))
    far = table.iloc[[0] * 90].assign(x0=12.0, x1=20.0, pay=9.0)
    report = whole(pd.concat([table, far]), split="distinct")
    assert report.analysis.pca.by_candidate(1)["pay"] > 0.8
    assert "noise-column" not in findings(report)


def test_a_category_is_summed_up_on_an_axis_and_named_by_level_as_noise():
    table = factor_table(rows=600, measures=2, labels=True).drop(columns="member")
    table["town"] = RNG(2).choice(list("pqrst"), 600)
    text = page(whole(table))
    assert re.search(r"differs by town \(0\.\d\d: \w against \w\)", text)
    assert re.search("town looks like noise.* the level [pqrst] of town has eigenvector", text)
    assert "=" not in text.replace(" = ", "")


def test_many_zeros_are_true_unless_they_come_with_other_gaps():
    values = RNG(0).normal(100, 12, size=(400, 3))
    values[:20, 0] = values[:160, 1] = values[240:, 2] = 0
    assert suspicious_zeros(values).tolist() == [True, True, False]


def test_no_power_transform_is_advised_for_a_two_valued_column():
    table = factor_table(measures=2).assign(rare=(np.arange(300) < 4).astype(float))
    found = findings(whole(table, role={"rare": "measure"}))
    assert "skewed-columns" not in found
    assert "rare value of rare" in found["outliers"]["remedy"]
    assert "power" not in found["outliers"]["remedy"]


@pytest.mark.parametrize("lang", languages.available())
def test_nothing_that_is_handed_in_holds_a_flag(lang):
    table = troubled_table(4, 3, 12)
    report = kddreport.build(table, table.columns[6], appendix=True, lang=lang, selector="kbest")
    assert len(report.analysis.findings) > 4
    assert "--" not in prose(report)


def test_each_decision_is_on_the_page_and_in_the_json():
    table = factor_table(classes=0).assign(
        patient_id=np.arange(300) // 6,
        rarely=np.where(np.arange(300) % 10, np.nan, np.arange(300.0) ** 0.5),
        income=np.exp(1.4 * RNG(1).normal(size=300)),
    )
    report = kddreport.build(table.assign(again=table["y"]), "y")
    decisions = {one["topic"]: one for one in report.to_dict()["decisions"]}
    assert decisions["leak"]["message"].startswith("To avoid leaking the target, again (")
    assert decisions["leak"]["remedy"].endswith("--keep-column again")
    for document in report.documents():
        text = " ".join(document.texts()).replace("\xa0", " ")
        assert "again (a copy of it) was set aside" in text
        assert re.search(r"rarely \(at least \d\d% empty\)", text)
        assert re.search(r"income \(skewness \d\.\d → −?0\.\d\)", text)
        assert "rows of one patient_id are not independent" in text


SIGNS = {
    "id": "named numbers-rows numbers-subjects counter-within-groups numbers-labels partition",
    "code": "named labelled unordered unordered-target balanced",
    "calendar": "cycle date-part year idle-year",
    "ordered": "worded-scale",
    "blank": "checkbox none-counted",
    "subject": "repeating-id replicates equal-runs like-neighbours",
    "series": "one-row-a-period few-subjects in-time-order drifting undated",
    "copies": "beyond-chance by-chance equal-in-gaps common-row named-apart",
    "leak": (
        "copy transform cut banded recoded twin merged siblings kinds formula total gaps zeros near"
        " change namesake part follow-up chosen estimate numerator subgroup ending"
        " fitted ratio afterwards margin rule"
    ),
    "sparse": "mostly-empty",
    "constant": "few-rows",
    "repeat": "one-to-one indicator curve bands sum copy",
}


@pytest.mark.parametrize("lang", languages.available())
def test_every_sign_has_words_of_its_own(lang):
    report = regions_report().with_options(lang=lang)
    words = Wording(report.analysis, report.options)
    evidence = {"other": "urban", "lowest": "low", "highest": "high", "repeats": 3, "empty": 0.6}
    decisions = [
        Decision(topic, sign, ("spend",), evidence, sign != "near")
        for topic, signs in SIGNS.items()
        for sign in signs.split()
    ]
    decisions += [
        Decision(topic, "new", ("spend",), evidence, False)
        for topic in ("code", "calendar", "leak", "sparse", "constant", "repeat")
    ]
    decisions += [
        Decision("subject", "repeating-id", ("spend",), {"obstacle": obstacle}, False)
        for obstacle in ("overruled", "too-few", "gaps", "classes", "ambiguous-dates")
    ]
    assert len({words.note(one).message for one in decisions} - {""}) == len(decisions)


def test_class_labels_name_the_classes():
    report = regions_report().with_options(class_label={"met": "On target"})
    assert "relation to class On target (r =" in page(report)
    with pytest.raises(kddreport.InputError, match="Did you mean 'met'"):
        prose(report.with_options(class_label={"mett": "On target"}))


@pytest.mark.parametrize(
    ("title", "shown"),
    [
        ("Shrinking the table", "Step 4: Shrinking the table"),
        ("Top 4 predictors", "Step 4: Top 4 predictors"),
        ("Step 4 – Reduction", "Step 4 – Reduction"),
        ("4. Reduction", "4. Reduction"),
        ("第 4 步：归约", "第 4 步：归约"),
    ],
)
def test_a_title_keeps_the_steps_number(title, shown):
    assert regions_report().with_options(title=title).document.blocks[0].text == shown


@pytest.mark.parametrize("seed", range(3))
def test_textbook_p_values_agree_with_scipy(seed):
    rng = RNG(seed)
    classes, levels, tailed = (
        rng.integers(0, 3, 400),
        rng.integers(0, 4, 400),
        rng.lognormal(size=400),
    )
    indicators = np.eye(4)[levels]
    found = textbook_p(
        np.column_stack([tailed, indicators]),
        np.array([0, 1, 1, 1, 1]),
        np.append(0, indicators.mean(axis=0)),
        Target(classes, ("a", "b", "c")),
    )
    groups = [tailed[classes == code] for code in range(3)]
    assert found[0] == pytest.approx(
        min(kruskal(*groups).pvalue, f_oneway(*groups).pvalue), abs=0.01
    )
    assert found[1] == pytest.approx(chi2_contingency(pd.crosstab(levels, classes)).pvalue)


def test_a_noise_column_that_helps_to_lead_an_axis_gives_its_closest_correlation():
    table = pd.DataFrame(RNG(0).normal(size=(600, 2)), columns=["signal", "idle"])
    table["y"] = np.where(table["signal"] + RNG(1).normal(size=600) > 0, "a", "b")
    r = abs(table["signal"].corr(table["idle"]))
    assert f"|r| ≤ {r:.2f} with other candidates" in page(whole(table))


def test_an_axis_that_no_column_follows_is_given_no_meaning():
    rng = RNG(0)
    table = pd.DataFrame(rng.normal(size=(400, 1)) + 0.05 * rng.normal(size=(400, 8)))
    text = page(whole(table.add_prefix("x").assign(y=rng.choice(["a", "b"], 400))))
    assert "PC1 is an overall level of 8 columns (each 1.00)" in text
    assert "PC2 follows no column closely" in text


def test_an_axis_with_many_leaders_still_names_one_that_falls():
    rng = RNG(0)
    spread = np.array([0.3] * 7 + [0.8])
    values = rng.normal(size=(400, 1)) * ([1] * 7 + [-1]) + spread * rng.normal(size=(400, 8))
    text = page(whole(pd.DataFrame(values).add_prefix("x").assign(y=rng.choice(["a", "b"], 400))))
    assert re.search(r"PC1 rises most with x[0-6].*?, and falls with x7 \(−", text)


def test_every_class_that_overlaps_another_is_named():
    rng = RNG(0)
    centres = {"a": (0, 0), "b": (1.6, 0), "c": (0.8, 1.4)} | {
        f"far{at}": (12 * at, 30 - 9 * at * at) for at in range(1, 6)
    }
    table = pd.DataFrame(
        [(*(c + rng.normal(size=2)), name) for name, c in centres.items() for _ in range(80)],
        columns=["u", "v", "y"],
    )
    named = re.search("though (.*?) overlap", page(whole(table, keep_column=["u", "v"])))[1]
    assert set(re.findall(r"\b[abc]\b|far", named)) == {"a", "b", "c"}


def test_a_pattern_that_neither_axis_shows_alone_is_said_to_be_curved():
    values = RNG(0).normal(size=(900, 2))
    table = pd.DataFrame(values, columns=["u", "v"]).assign(
        y=np.hypot(*values.T) + RNG(1).random(900)
    )
    assert re.search("Neither axis does so alone.*not linear", page(whole(table)))


def test_a_tree_near_its_ceiling_on_many_classes_has_found_a_pattern():
    rng = RNG(0)
    table = factor_table(rows=1500).assign(side=rng.normal(size=1500))
    is_high = (table["side"] > 0) ^ (rng.random(1500) < 0.1)
    table["y"] = np.where(is_high, rng.choice(["a", "b"], 1500), rng.choice(["c", "d"], 1500))
    assert whole(table).analysis.projection.tree.verdict == "tree-better"


def test_the_route_counts_candidates_and_says_which_of_them_pca_takes():
    table = factor_table(labels=True).assign(row_id=range(300), idle=RNG(0).normal(size=300))
    text = page(kddreport.build(table, "y"))
    assert "9 candidate predictors of y" in text
    assert re.search(r"of all but the categorical \w+ and \w+ supplements it", text)
    assert "same candidates" not in text and "was run on" not in text


def test_a_rule_that_is_not_applied_is_not_stated():
    table = factor_table().assign(y=RNG(1).normal(size=300))
    text = page(kddreport.build(table, "y"))
    assert "too weak to choose by. No column was" in text and "It stops" not in text


def test_a_fixed_count_of_columns_that_does_not_beat_chance_says_so():
    table = factor_table().assign(y=RNG(1).normal(size=300))
    assert "mere guessing, so the choice is tentative" in page(kddreport.build(table, "y", keep=2))


def test_one_close_pair_is_not_called_little_collinearity():
    table = pd.DataFrame(RNG(0).normal(size=(500, 14))).add_prefix("x")
    table["x1"] = table["x0"] + 0.3 * table["x1"]
    text = page(whole(table.assign(y=table["x2"] + RNG(1).normal(size=500))))
    assert "only local, as between x0 and x1 (r = 0.9" in text
    assert "little collinearity" not in text


def test_near_copies_are_named_as_a_source_of_collinearity():
    table = pd.DataFrame(RNG(0).normal(size=(500, 6))).add_prefix("x")
    table["x1"] = table["x0"] + 0.1 * table["x1"]
    report = whole(table.assign(y=table["x2"] + RNG(1).normal(size=500)))
    for document in report.documents():
        assert "One source is x0 with x1" in " ".join(document.texts())


def test_a_measure_of_few_values_is_also_tested_as_levels():
    rng = RNG(0)
    grade = rng.integers(1, 6, 2000)
    is_first = rng.random(2000) < np.where(grade % 2, 0.54, 0.44)
    target = Target(is_first.astype(int), ("a", "b"))
    found = textbook_p(grade[:, None].astype(float), np.zeros(1, int), np.zeros(1), target)
    assert kruskal(grade[is_first], grade[~is_first]).pvalue > 0.05
    assert found[0] == pytest.approx(chi2_contingency(pd.crosstab(grade, is_first)).pvalue)


def test_a_column_that_really_shares_an_axis_with_another_is_not_noise():
    table = pd.DataFrame(RNG(0).normal(size=(1000, 3)), columns=["weight", "region", "age"])
    table["y"] = table["weight"] + table["age"] + RNG(1).normal(size=1000)
    assert findings(whole(table))["noise-column"]["columns"] == ["region"]
    # Related to the weight, but not to the target.
    table["region"] += 0.2 * (table["weight"] - table["age"])
    assert "noise-column" not in findings(whole(table))


def test_a_share_that_does_not_hold_in_other_periods_is_qualified():
    day, rng = np.arange(600), RNG(0)
    season = np.sin(day / 20)
    table = pd.DataFrame(season[:, None] + 0.3 * rng.normal(size=(600, 3))).add_prefix("x")
    table["date"] = pd.date_range("2020-01-01", periods=600)
    table["y"] = season + np.array([2, -1, 0, 1, -2, 0])[day // 96 % 6] + rng.normal(size=600) / 3
    assert "overstate what holds in other periods" in page(kddreport.build(table, "y"))
    assert "overstate" not in page(kddreport.build(factor_table(classes=0), "y"))


def test_zeros_that_mark_a_kind_of_case_raise_no_alarm():
    rng = RNG(0)
    has_cellar, is_finished = rng.random(600) > 0.05, rng.random(600) > 0.2
    cellar = rng.normal(1000, 150, 600).round() * has_cellar
    finished = rng.exponential(200, 600).round() * has_cellar * is_finished
    assert suspicious_zeros(cellar[:, None]).all()
    assert not suspicious_zeros(np.column_stack([cellar, finished])).any()


def test_a_small_table_pools_the_levels_of_a_row_or_two():
    kinds = ["a"] * 28 + ["b"] * 28 + ["c", "d", "e", "e"]
    report = whole(factor_table(rows=60).assign(kind=kinds), encode="famd")
    levels = [name for name in report.analysis.pca.columns if name.startswith("kind=")]
    assert levels == ["kind=a", "kind=b", "kind=…"]


def test_pooled_levels_are_named():
    table = factor_table(rows=600, measures=2, labels=True)
    assert "pools" not in page(whole(table))
    table.loc[:2, "size"] = ["xs", "xl", "xxl"]
    assert "pooling rare ones." in page(whole(table))


def test_ids_are_set_aside_only_where_there_are_some():
    table = factor_table(rows=150).sample(300, replace=True, random_state=0)
    assert "In all, " in page(kddreport.build(table, "y"))
    assert "Ignoring row_id, " in page(kddreport.build(table.assign(row_id=range(300)), "y"))


def test_a_doubt_is_stated_as_the_assumption_that_was_made():
    report = regions_report()
    words = Wording(report.analysis, report.options)
    for topic in ("code", "calendar", "leak", "sparse"):
        assert "check" not in words.note(Decision(topic, "new", ("spend",), {}, False)).message


def test_a_column_that_is_empty_by_its_code_names_the_code():
    days = np.where(np.arange(300) % 20, 999, np.arange(300) % 17)
    text = page(kddreport.build(factor_table().assign(days=days), "y"))
    assert re.search(r"days \(at least 9\d% missing, counting 999\)", text)


def test_a_tree_agrees_if_its_column_makes_the_separating_axis_even_when_it_scores_more():
    table = factor_table(rows=800)
    table["x0"] = table["x0"] / table["x0"].std() + 0.5 * RNG(1).normal(size=800)
    table["y"] = np.where((table["x0"] > table["x0"].median()) ^ (RNG(2).random(800) < 0.03), 1, 0)
    report = whole(table)
    plane = report.analysis.projection
    assert plane.tree.score.value > plane.score.value + 0.15
    assert "It agrees with the plot, and scores higher: that column follows PC1" in page(report)


def test_correlations_at_chance_level_give_no_count_of_dimensions():
    angles = np.outer(np.arange(100) + 0.5, np.arange(1, 7)) * np.pi / 100
    table = pd.DataFrame(np.cos(angles) + 0.1 * RNG(0).normal(size=(100, 6))).add_prefix("x")
    text = page(whole(table.assign(y=table["x0"] + RNG(1).normal(size=100)), split="plain"))
    assert "no larger than chance" in text and "act like" not in text


def test_columns_are_not_said_to_add_little_if_their_number_was_fixed():
    assert "add little" in page(regions_report())
    assert "add little" not in page(kddreport.build(factor_table(), "y", keep=1))


def test_a_kept_column_is_not_listed_among_dropped_noise():
    noise = pd.DataFrame(RNG(3).normal(size=(300, 2)), columns=["idle", "spare"])
    report = kddreport.build(factor_table().join(noise), "y")
    example, other = report.analysis.finding("noise-column").columns[:2]
    chosen = report.analysis.selection

    def caveat(name):
        dropped = tuple(set(chosen.ranking) - {name})
        analysis = replace(
            report.analysis, selection=replace(chosen, kept=(name,), dropped=dropped)
        )
        return Wording(analysis, report.options).plain("projection.caveat")

    assert other not in caveat(other) and "Selection drops idle" in caveat(other)
    assert f"Selection keeps {example}" in caveat(example)


def test_a_level_with_its_own_sign_takes_no_other():
    table = factor_table(measures=2)
    table["onset"] = np.where(table["x0"] + RNG(0).normal(size=300) > 0, "> 20 years", "< 20 years")
    assert re.search("onset [<>] 20 years", page(whole(table, encode="famd")))


def test_a_flag_for_one_step_of_a_short_count_is_set_aside():
    visits = RNG(0).integers(1, 5, 300)
    text = page(kddreport.build(factor_table().assign(visits=visits, last=visits == 4), "y"))
    assert "last (bands of visits)" in text


@pytest.mark.parametrize("is_patchy", [True, False])
def test_classes_that_no_straight_line_parts_are_called_patches(is_patchy):
    level = RNG(0).normal(size=(600, 1))
    table = pd.DataFrame(level + RNG(1).normal(size=(600, 4)) / 5).add_prefix("x")
    side = np.abs(level[:, 0]) > 0.7 if is_patchy else level[:, 0] > 0
    text = page(whole(table.assign(y=np.where(side, "a", "b"))))
    assert ("Straight borders" in text) == is_patchy


def test_a_target_with_outliers_is_ranked_for_the_selection_the_plane_and_the_tree_alike():
    table = factor_table()
    table["y"] = np.exp(3 * table.x0 / table.x0.std() + RNG(0).normal(size=300))
    report = whole(table)
    plane, text = report.analysis.projection, page(report)
    assert "the target’s ranks" in text and "tree for the ranks" in text
    assert plane.tree.column == "x0" and plane.tree.score.raw > 0.5
    scores = report.outcome.target_points.scores[:, 0]
    share = np.corrcoef(scores, table.y.rank())[0, 1] ** 2
    assert plane.axes[0].explained == pytest.approx(share)
    assert f"{share:.1%} of the ranks’ variance" in text


def test_durations_are_given_their_unit():
    laps = [f"{second // 60}:{second % 60:02}" for second in RNG(0).integers(600, 3000, 300)]
    assert "Times in lap are in seconds" in page(whole(factor_table().assign(lap=laps)))


@pytest.mark.parametrize("seed", [19, 28])
def test_a_noise_column_is_kept_for_what_the_selections_figure_shows(seed):
    table = factor_table(rows=200, measures=6, seed=seed + 1)
    report = kddreport.build(table.assign(idle=RNG(seed).normal(size=200)), "y")
    search = report.analysis.selection.search
    step = np.diff(search.scores)[search.order.index("idle") - 1]
    reason = (
        f"for a gain of {step:.3f}"
        if step > 0
        else "only because later columns raise the score again"
    )
    assert f"Selection keeps idle {reason}" in page(report)


def test_numbered_classes_are_also_tested_for_a_trend():
    grades = np.repeat(np.arange(8), 25)
    column = (grades / 12 + np.tile(np.linspace(-2, 2, 25), 8))[:, None]
    numbered, lettered = (
        textbook_p(column, np.zeros(1, int), np.zeros(1), Target(grades, tuple(names)))[0]
        for names in ("12345678", "abcdefgh")
    )
    assert numbered < 0.05 < lettered


def test_the_page_says_where_a_missing_label_was_not_filled():
    table = factor_table(rows=300)
    ward = pd.Series(RNG(0).choice(["east", "west"], 300))
    for gaps, is_said in ((25, True), (3, False)):
        text = page(whole(table.assign(ward=ward.mask(ward.index < gaps)), encode="famd"))
        assert f"Modes filled {gaps} missing" in text
        assert ("Selection and the tree keep gaps as a level" in text) == is_said
    text = page(whole(table.assign(ward=ward.mask(ward.index < 90)), encode="famd"))
    assert "The many gaps in ward count as a level." in text and "Modes" not in text


def test_collinearity_is_not_little_beside_two_categories_that_nearly_agree():
    rng = RNG(0)
    table = pd.DataFrame({f"q{at}": rng.choice(list("abcd"), 900) for at in range(8)})
    table["echo"] = np.where(rng.random(900) < 0.85, table.q0, rng.choice(list("abcd"), 900))
    table["y"] = (table.q1 == "a") + rng.normal(size=900)
    expected = association(pd.crosstab(table.q0, table.echo))
    assert f"only local, as between q0 and echo (Cramér’s V = {expected:.2f})" in page(whole(table))


def test_a_measure_and_a_category_are_paired_by_their_correlation_ratio():
    rng = RNG(0)
    table = pd.DataFrame({f"q{at}": rng.choice(list("abcd"), 900) for at in range(3)})
    table["size"] = 3 * (table.q0 == "a") - 3 * (table.q0 == "b") + rng.normal(size=900)
    closest = whole(table.assign(y=rng.normal(size=900))).analysis.pca.closest
    expected = table.groupby("q0")["size"].transform("mean").std() / table["size"].std()
    assert (closest.column, closest.other, closest.kind) == ("size", "q0", "category")
    assert closest.strength == pytest.approx(expected)


def test_a_rare_class_that_lies_along_an_axis_is_said_to():
    rng = RNG(0)
    is_rare = np.arange(3000) < 90
    level = rng.normal(size=3000) + 1.5 * is_rare
    table = pd.DataFrame(level[:, None] + 0.5 * rng.normal(size=(3000, 4))).add_prefix("x")
    report = whole(table.assign(y=np.where(is_rare, "ill", "well")))
    scores = pd.Series(report.outcome.target_points.scores[:, 0]).groupby(is_rare)
    between = scores.mean().var(ddof=0)
    share = between / (between + scores.var(ddof=0).mean())
    assert f"weighted equally, the classes explain {share:.1%} of its variance" in page(report)
    assert "PC1 separates most" in page(report)


def test_a_tree_on_the_column_of_the_better_plane_agrees_with_that_plane():
    first, second, signal, *errors = RNG(0).normal(size=(8, 800))
    table = pd.DataFrame((np.repeat([first, second], 2, axis=0) + 0.3 * np.array(errors[:4])).T)
    table = table.add_prefix("x").assign(signal=signal, y=signal + 0.7 * errors[4])
    assert "PC3 draws on signal" in (text := page(whole(table)))
    assert "It agrees with the right-hand plot" in text


@pytest.mark.parametrize("sign, words", [(1, "from low values to high"), (-1, "from high values")])
def test_the_reading_says_which_way_the_target_runs(sign, words):
    level, *errors = RNG(0).normal(size=(6, 300))
    table = pd.DataFrame((level + 0.4 * np.array(errors[:4])).T).add_prefix("x")
    y = sign * level + 0.5 * errors[4]
    assert f"PC1 separates most, {words}" in page(whole(table.assign(y=y)))
    text = page(whole(table.assign(y=np.where(y > 0, "up", "down"))))
    assert f"with class {'up' if sign > 0 else 'down'} highest" in text


def test_equal_rows_are_counted_without_just_the_ids_that_are_named():
    rng = RNG(0)
    table = pd.DataFrame(rng.integers(0, 2, (600, 3)), columns=[*"aby"])
    table = table.assign(row_id=np.arange(600), patient_id=np.arange(600) // 6)
    repeats = table.drop(columns="row_id").duplicated().sum()
    assert f"Ignoring row_id, {repeats} rows" in page(whole(table))


def test_a_category_that_has_no_common_level_is_said_to_stay_out():
    rng = RNG(0)
    table = pd.DataFrame(rng.normal(size=(120, 3)), columns=[*"aby"])
    table = table.assign(tint=rng.permutation([f"t{n // 3}" for n in range(120)]))
    report = kddreport.build(table.assign(side=table.pop("b") > 0), "y", role={"tint": "category"})
    assert "It leaves out tint, which has at most one common level" in page(report)


def test_one_close_pair_is_not_put_down_to_chance():
    table = pd.DataFrame(RNG(3).normal(size=(400, 31))).add_prefix("x").rename(columns={"x30": "y"})
    table["x1"] += 0.8 * table["x0"]
    assert "only local, as between x0 and x1" in (text := page(whole(table)))
    assert "chance level" not in text


def test_a_pattern_that_only_tells_the_subjects_apart_is_said_not_to_carry_over():
    rng = RNG(0)
    own = np.repeat(rng.normal(size=(15, 3)), 40, axis=0)
    table = pd.DataFrame(own + 0.05 * rng.normal(size=own.shape), columns=[*"aby"])
    report = kddreport.build(table.assign(patient_id=np.arange(600) // 40), "y")
    assert report.analysis.projection.separability == "little"
    assert "in shuffled folds) carries over less well to other groups" in page(report)
    assert "shuffled" not in page(kddreport.build(table, "y", split="plain"))


def test_the_lesson_points_to_a_first_axis_that_separates_less():
    rng = RNG(0)
    wide, telling = rng.normal(size=(2, 400))
    columns = {f"w{at}": wide + rng.normal(0, 0.3, 400) for at in range(4)}
    columns |= {f"t{at}": telling + rng.normal(0, 0.3, 400) for at in range(2)}
    table = pd.DataFrame(columns).assign(y=telling + rng.normal(0, 0.5, 400))
    assert "PC1 holds the most, yet separates less" in page(whole(table))
    assert "holds the most" not in page(whole(table.assign(y=wide + rng.normal(0, 0.5, 400))))


def test_no_appendix_is_promised_for_columns_that_it_does_not_name():
    table = factor_table(rows=60, measures=70).assign(y=RNG(0).normal(size=60))
    report = kddreport.build(table, "y")
    assert not report.analysis.selection.dropped
    assert "The appendix names" not in page(report)


def test_no_elbow_is_cited_where_the_scree_plot_does_not_bend():
    a, b, c, noise = RNG(0).normal(size=(4, 400))
    table = pd.DataFrame({"p": a, "q": a + 0.5 * b, "r": c, "y": a + c + noise})
    bent = table.assign(r=a + 0.5 * c)
    assert "elbow" not in page(whole(table.assign(r=c + 0.3 * (b - a / 4))))
    assert "elbow" in page(whole(bent))


def test_a_column_that_helps_only_beside_the_others_is_not_called_noise():
    a, b, weak, noise = RNG(0).normal(size=(4, 300))
    table = pd.DataFrame({"a": a, "b": b, "weak": weak, "y": a + b + 0.09 * weak + 0.3 * noise})
    assert "No column looks like noise" in page(whole(table))
