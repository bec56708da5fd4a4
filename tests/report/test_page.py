"""What the page holds, and that it is one page."""

import re

import pypdfium2
import pytest
from samples import REGIONS, factor_table, pdf_pages, prose, regions_report, troubled_table

import kddreport
from kddreport.report.numbers import NumberStyle


@pytest.mark.parametrize(
    ("measures", "classes", "name_length"), [(2, 2, 20), (40, 50, 90), (500, 7, 45), (20, 0, 120)]
)
def test_any_ordinary_table_takes_one_page_in_legible_type(
    measures, classes, name_length, tmp_path, pango
):
    table = troubled_table(measures, classes, name_length)
    report = kddreport.build(table, next(name for name in table if name.startswith("y ")))
    (path,) = report.save(tmp_path / "step4.pdf")[:1]
    text, *later = pdf_pages(path)
    assert not later or later[0].startswith("Appendix to Step 4 Table 1. The kept and dropped")
    assert not report.runs_over
    assert all(
        part in text for part in ("Route.", "Selection.", "Components.", "Caveat.", "kddreport")
    )
    with pypdfium2.PdfDocument(path) as pdf:
        page = pdf[0]
        texts = list(page.get_objects([pypdfium2.raw.FPDF_PAGEOBJ_TEXT]))
        assert min(one.get_font_size() * abs(one.get_matrix().a) for one in texts) > 8.99
        assert max(one.get_bounds()[2] for one in texts) < page.get_width() - 40


def test_long_unbroken_names_stay_within_the_table_of_columns(tmp_path, pango):
    table = factor_table(measures=35).assign(constant=1)
    table = table.rename(columns=lambda name: name if name == "y" else name.ljust(58, "W"))
    (path,) = kddreport.build(table, "y").save(tmp_path / "step4.pdf")[:1]
    with pypdfium2.PdfDocument(path) as pdf:
        texts = list(pdf[1].get_objects([pypdfium2.raw.FPDF_PAGEOBJ_TEXT]))
        assert max(one.get_bounds()[2] for one in texts) < pdf[1].get_width() - 40


@pytest.mark.parametrize(
    ("route", "figures", "has", "lacks"),
    [
        ("both", ["ranking", "scree"], "Feature selection is the main route", "viewing only"),
        ("pca", ["scree"], "The route is principal", "Selection."),
        ("select", ["ranking"], "for viewing only", "retention criterion"),
    ],
)
def test_routes(route, figures, has, lacks):
    report = kddreport.build(REGIONS, "health_goal", route=route)
    assert [figure.name for figure in report.document.figures] == [
        *figures,
        "projection",
        "loadings",
    ]
    assert has in prose(report)
    assert lacks not in prose(report)


@pytest.mark.parametrize(
    ("criterion", "words"),
    [("kaiser", "Kaiser’s rule"), ("elbow", "the elbow of"), ("parallel", "Horn’s")],
)
def test_the_chosen_criterion_is_stated(criterion, words):
    text = prose(kddreport.build(REGIONS, "health_goal", criterion=criterion))
    assert re.search(f"The retention criterion, {words}[^.]* keeps K = 1", text)
    assert "the first of 7 components explains 70.0%" in text


@pytest.mark.parametrize("scale", ["robust", "none"])
def test_the_page_claims_no_standardising_that_did_not_run(scale):
    assert "were standardised" not in prose(kddreport.build(REGIONS, "health_goal", scale=scale))


def test_numbering_title_and_author():
    report = regions_report().with_options(
        step=3, first_figure=12, title="My title", author="A. Student"
    )
    text = prose(report)
    assert text.startswith("Step 3: My title\n3.1 Reduce the data")
    assert set(re.findall(r"Figure (\d+)", text)) == {"12", "13", "14", "15"}
    assert "Step 6" not in text
    assert report.document.author == "A. Student"


def test_the_students_words_stay_as_typed_and_are_never_cut():
    essay = "I chose {{ 7 * 7 }} <b>this</b>.\n\n" + "It goes on at length. " * 300
    report = regions_report().with_options(
        route_text=essay, reading_note="A last thought.", label={"spend": "Health spending"},
        axis={"PC1": "development"}, tool_statement=True,
    )  # fmt: skip
    text = prose(report)
    assert "Route. I chose {{ 7 * 7 }} <b>this</b>.\n" in text
    assert text.count("It goes on at length.") == 300
    assert report.runs_over
    assert "main route" not in text
    assert "PC1, read here as “development”," in text
    assert "The column Health spending looks like noise" in text
    assert "\nA last thought.\n" in text
    assert "Tool use:" in text


@pytest.mark.parametrize(
    ("lang", "expected"),
    [
        ("en", ["−1,234.50", "84.2%", "0.000", "12.35"]),
        ("es", ["−1.234,50", "84,2\xa0%", "0,000", "12,35"]),
    ],
)
def test_number_style(lang, expected):
    style = NumberStyle.of(lang)
    assert [
        style.num(-1234.5, 2),
        style.pct(0.8418),
        style.num(-1e-9, 3),
        style.amount(12.3456),
    ] == expected
