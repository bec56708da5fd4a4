"""The figures of whole reports: that they show the analysis, and say truly what they show."""

import re

import numpy as np
import pandas as pd
import pytest
from drawing import assert_legible, canvas_of, texts
from samples import IRIS, PENGUINS, factor_table, prose, regions_report, troubled_table, whole

import kddreport
from kddreport.core import languages
from kddreport.core.document import Row, plain, text_width_mm
from kddreport.report.figures.canvas import DARK
from kddreport.report.one_page import spare_mm

QUESTION = (
    "On the whole, how satisfied are you with the {} of the service that you received last month?"
)


def figure(report, name):
    """Its canvas and its caption."""
    found = next(one for one in report.document.figures if one.name == name)
    return canvas_of(found), plain(found.caption.text).replace("\xa0", " ")


@pytest.mark.parametrize("paper", ["a4", "letter"])
def test_four_figures_stand_in_two_rows_that_fill_the_page(paper):
    document = regions_report().with_options(paper=paper).document
    rows = [block for block in document.blocks if isinstance(block, Row)]
    names = [[one.name for one in row.figures] for row in rows]
    assert names == [["ranking", "scree"], ["projection", "loadings"]]
    assert [row.width_mm for row in rows] == pytest.approx([text_width_mm(paper)] * 2)
    assert 0 <= spare_mm(document) < 0.5


@pytest.mark.parametrize("lang", languages.available())
def test_every_figure_is_legible_in_every_language(lang):
    table = troubled_table(measures=14, classes=15, name_length=60)
    troubled = kddreport.build(table, next(name for name in table if name[:2] == "y "), lang=lang)
    for report in (troubled, regions_report().with_options(lang=lang, appendix=True)):
        for one in report.document.figures:
            assert_legible(canvas_of(one))
            assert len(one.alt) > 10


def test_the_selection_shows_the_search_in_its_order():
    report = regions_report()
    search, (canvas, _) = report.analysis.selection.search, figure(report, "ranking")
    assert [text for text in texts(canvas) if text in search.order] == list(search.order)
    assert {f"{score:.3f}" for score in search.scores} < set(texts(canvas))
    cut = next(label for label in canvas.labels if label.text.startswith("cut:"))
    above = {label.text for label in canvas.labels if label.y < cut.y} & set(search.order)
    assert above == set(report.analysis.selection.kept)


def test_a_column_kept_by_choice_stands_above_the_cut():
    report = kddreport.build(PENGUINS, "species", keep_column="year", keep=3)
    levels = {label.text.split(":")[0]: label.y for label in figure(report, "ranking")[0].labels}
    assert levels["year"] < levels["cut"]


def test_the_circles_arrows_are_the_columns_correlations_with_the_scores():
    iris = pd.read_csv(IRIS)
    report = whole(iris, "species")
    canvas, caption = figure(report, "loadings")
    assert "correlation" in caption
    ring = canvas.shapes[0].outlines[0]
    centre, radius = (ring.min(axis=0) + ring.max(axis=0)) / 2, np.ptp(ring[:, 0]) / 2
    tips = np.array([head[0] for one in canvas.shapes if one.fill == DARK for head in one.outlines])
    columns, scores = iris.drop(columns="species"), report.outcome.target_points.scores
    expected = np.corrcoef(columns.T, scores.T)[:4, 4:]
    assert (tips - centre) / (radius, -radius) == pytest.approx(expected, abs=1e-6)


def test_a_category_has_one_bar_which_is_its_correlation_ratio():
    table = factor_table(measures=3, labels=True).drop(columns="member")
    report = whole(table, encode="famd")
    canvas, _ = figure(report, "loadings")
    scores = pd.Series(report.outcome.target_points.scores[:, 0])
    ratio = scores.groupby(table["size"]).transform("mean").std() / scores.std()
    (row,) = (label.y for label in canvas.labels if label.text == "size")
    assert [label.text for label in canvas.labels if label.y == row][:2] == ["size", f"{ratio:.2f}"]
    assert "a category: strength without a sign" in texts(canvas)


def test_a_second_plane_gets_a_panel_and_its_axis_gets_loadings():
    canvas, caption = figure(regions_report(), "projection")
    assert {"PC2 (14.2%)", "PC3 (4.5%)", "health_goal"} < set(texts(canvas))
    assert "Right: PC1–PC3" in caption
    named = regions_report().with_options(axis={"PC3": "care"})
    assert "PC3: care (4.5%)" in texts(figure(named, "projection")[0])
    assert {"PC1", "PC2", "PC3"} < set(texts(figure(regions_report(), "loadings")[0]))


def test_another_plane_is_drawn_named_and_read():
    report = kddreport.build(PENGUINS, "species", plane="1,4", axis={"PC4": "bill"})
    canvas, caption = figure(report, "projection")
    assert any(text.startswith("PC4: bill (") for text in texts(canvas))
    assert "on PC1–PC4" in caption
    assert "PC1–PC4" in prose(report)
    assert "PC1–PC2" not in prose(report)


def test_one_huge_town_is_marked_and_leaves_the_others_their_room():
    random = np.random.default_rng(0)
    size = np.append(random.normal(500, 90, 299), 90_000)
    towns = pd.DataFrame(size[:, None] * random.normal(1, 0.05, (300, 3)), columns=list("abc"))
    towns["age"], towns["town"] = random.normal(size=300), [f"Town {n}" for n in range(300)]
    towns["y"] = np.where(towns["age"] + random.normal(size=300) > 0, "yes", "no")
    canvas, _ = figure(whole(towns, transform="none"), "projection")
    assert "Town 299" in texts(canvas)
    assert "1 row off scale" in texts(canvas)
    assert np.ptp(canvas.dots[0].centres[:, 0]) > 0.6 * canvas.width / len(canvas.dots)


def test_the_key_explains_only_the_marks_that_are_drawn():
    notes = {"group centre", "80% of a group", "equal rows spread", "0 far rows"}
    shown = [texts(figure(whole(factor_table(classes=n)), "projection")[0]) for n in (0, 3, 9)]
    assert [notes.intersection(one) for one in shown] == [
        *(set(), {"group centre", "80% of a group"}, {"group centre"})
    ]


def test_minus_signs_are_real():
    shown = [text for one in regions_report().document.figures for text in texts(canvas_of(one))]
    assert "−2" in shown
    assert not any(text.startswith("-") for text in shown)


def test_the_selection_names_every_kept_column_if_the_page_has_room():
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(600, 18))).add_prefix("x")
    report = kddreport.build(
        table.assign(y=table.iloc[:, :14].sum(axis=1) + table["x17"] ** 3), "y"
    )
    kept = report.analysis.selection.kept
    assert len(kept) >= 14
    assert set(kept) < set(texts(figure(report, "ranking")[0]))


def test_the_text_gives_the_scores_that_the_selection_shows():
    report = regions_report()
    search, shown = report.analysis.selection.search, texts(figure(report, "ranking")[0])
    at_cut, with_all = (shown[shown.index(search.order[at]) + 1] for at in (search.chosen - 1, -1))
    assert f"at {at_cut} (all 7: {with_all})" in prose(report)


def test_the_loadings_alternative_text_names_no_column_for_an_empty_axis():
    table = pd.DataFrame({"a": np.random.default_rng(0).normal(size=200)})
    table = table.assign(b=2 * table["a"], y=table["a"] + np.sin(np.arange(200)))
    (alt,) = (one.alt for one in whole(table).document.figures if one.name == "loadings")
    assert "PC1" in alt and "PC2" not in alt


@pytest.mark.parametrize(
    "classes", [("Low", "Medium", "High"), ("2", "10", "11"), ("thin", "stout", "obese")]
)
def test_the_key_lists_the_classes_in_their_natural_order(classes):
    size = np.random.default_rng(0).normal(size=(300, 1))
    table = pd.DataFrame(size + np.random.default_rng(1).normal(size=(300, 3))).add_prefix("x")
    canvas, _ = figure(whole(table.assign(y=pd.qcut(size[:, 0], 3, classes))), "projection")
    assert tuple(texts(canvas)[3:6]) == classes


def test_the_levels_that_the_text_names_have_their_correlations_in_the_loadings():
    table = pd.read_csv(PENGUINS).dropna()[["island", "species", "sex", "bill_depth_mm", "year"]]
    report = whole(table, "sex")
    canvas, _ = figure(report, "loadings")
    (row,) = (label.y for label in canvas.labels if label.text == "species = Gentoo")
    r = np.corrcoef(table["species"] == "Gentoo", report.outcome.target_points.scores[:, 0])[0, 1]
    shown = [label.text for label in canvas.labels if label.y == row][1]
    assert float(shown.replace("−", "-")) == pytest.approx(r, abs=0.006)


def test_a_category_that_leads_an_axis_after_a_measure_still_has_its_levels_shown():
    table = pd.read_csv(PENGUINS).dropna()[["island", "species", "sex", "flipper_length_mm"]]
    table = table.assign(wing=table["flipper_length_mm"] + np.sin(np.arange(len(table))))
    report = whole(table.assign(arm=table["wing"] + np.cos(np.arange(len(table)))), "sex")
    first, *others = report.analysis.pca.leaders(1)
    category = next(link for link in others if link.is_category)
    assert not first.is_category
    shown = texts(figure(report, "loadings")[0])
    assert all(f"{category.column} = {level}" in shown for level in category.levels)


def test_questions_that_differ_in_one_word_go_by_it_in_the_text_and_in_the_figures():
    table, words = factor_table(measures=3), ("price", "speed", "staff")
    questions = {f"x{at}": QUESTION.format(word) for at, word in enumerate(words)}
    report = whole(table.rename(columns=questions))
    short = {f"{QUESTION.split()[0]}…{word}…" for word in words}
    assert short < set(texts(figure(report, "loadings")[0]))
    assert all(name in prose(report) for name in short)


def test_the_loadings_widen_for_long_names_beside_two_planes():
    long = "share of the adults who can read"
    report = regions_report().with_options(label={"literacy": long})
    assert report.analysis.second_plane
    assert long in texts(figure(report, "loadings")[0])
    assert_legible(figure(report, "projection")[0])


def test_no_line_breaks_inside_a_mention_or_before_a_value():
    text = "\n".join(regions_report().document.texts())
    assert "(Figure\xa04)" in text
    assert not re.search(r"\(Figure \d|PC1 70| \(0\.\d\d\)", text)
