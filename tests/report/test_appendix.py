import re
import subprocess
from dataclasses import replace
from functools import cache
from itertools import dropwhile

import numpy as np
import pytest
from noise_tables import noise_table
from samples import PENGUINS, REGIONS, factor_table

import kddreport
from kddreport.core.document import MARGIN_MM, Figure, Heading, Table
from kddreport.report.figures.loadings import heaviest


def build(data, target="y", **options):
    return kddreport.build(data, target, appendix=True, **options)


@cache
def penguins():
    return build(PENGUINS, "species", role=["year=measure"])


def appendix_of(report):
    def is_page(block):
        return not (isinstance(block, Heading) and block.new_page)

    return replace(report.document, blocks=tuple(dropwhile(is_page, report.document.blocks)))


def text_of(report):
    return "\n".join(appendix_of(report).texts()).replace("\xa0", " ")


def tables_of(document):
    return [block for block in document.blocks if isinstance(block, Table)]


def test_the_worked_example_reads_as_in_spss():
    text = text_of(build(REGIONS, "health_goal", selector="filter"))
    for line in (
        "sampling adequacy 0.9274",
        "approximate χ² 1,143.50",
        "Degrees of freedom 21",
        "1 4.897 70.0 70.0 4.897 70.0 70.0",
        "2 0.996 14.2 84.2 0.996 14.2 84.2",
        "Cumulative share of at least 80% 2 84.2%",
        "Kaiser’s rule (above 1) 1 70.0%",
        "no test confirmed a relation to the target (1): spend.",
        "(an identifier): region.",
    ):
        assert line in text


def test_every_finding_has_its_remedy():
    findings, text = penguins().to_dict()["findings"], text_of(penguins())
    assert len(findings) > 2
    for finding in findings:
        assert finding["message"].replace("\xa0", " ") in text
        assert finding["remedy"].partition(" See --")[0].replace("\xa0", " ") in text
    assert "See --exclude year." in findings[0]["remedy"]
    assert "--" not in text


def test_penguins_get_every_figure_and_a_better_plane():
    figures = {figure.name: figure for figure in appendix_of(penguins()).figures}
    assert list(figures) == ["correlations", "weights", "relevance"]
    assert all(figure.render("svg").count(b"<use") > 100 for figure in figures.values())
    assert re.search(
        r"plane of PC\d and PC\d \(Figure 3\) separates species better", text_of(penguins())
    )


def test_numbers_follow_on_from_the_page_and_every_mention_exists():
    report = build(PENGUINS, "species", segments=3, first_figure=7, selector="kbest")
    document = report.document
    figures = [figure.caption.number for figure in document.figures]
    tables = [table.caption.number for table in tables_of(document)]
    assert figures == list(range(7, 7 + len(figures)))
    assert tables == list(range(1, 1 + len(tables)))
    assert [figure.name for figure in document.figures].count("ranking") == 1
    for label, number in re.findall(r"(Figure|Table) (\d+)", text_of(report)):
        assert int(number) in (figures if label == "Figure" else tables)


@pytest.mark.parametrize(
    ("options", "said", "unsaid"),
    [
        ({"method": "fa"}, "Rotated factor matrix", r"[Cc]omponent matrix|\bPC\d|PCA"),
        ({"method": "svd", "scale": "none"}, "cosine", r"[Cc]omponent matrix|\bPC\d|PCA"),
        ({"scale": "none"}, "covariance matrix", "of the correlation matrix|standardised units"),
        ({"route": "pca"}, "Used in the PCA (4)", "Selected columns"),
        ({"route": "select"}, "keeps no components", "fixed in advance"),
        ({"components": 2}, "K = 2 was fixed in advance", "that choice"),
        ({"encode": "onehot"}, "is singular", "Significance|no part of the projected"),
        ({"balance": "under"}, "before balancing", "of the balanced"),
        ({"sample": 100}, "the 100 training rows that sampling kept", "275"),
        ({"transform": "power"}, "Skewness of the transformed columns", "own units"),
        ({"target": None, "segments": 3}, "no model to score", "Decision tree|η²"),
    ],
)
def test_each_setting_is_told_in_its_own_terms(options, said, unsaid):
    text = text_of(build(PENGUINS, **{"target": "species", **options}))
    assert said in text
    assert not re.search(unsaid, text)


def test_a_wide_table_is_bounded_but_names_every_column():
    report = build(noise_table(50, 120), selector="kbest", keep=30)
    text = text_of(report)
    for table in tables_of(appendix_of(report)):
        assert len(table.header) <= 8
        assert len(table.rows) <= 40
        assert {len(row) for row in table.rows} == {len(table.header)}
    assert "40 training rows for 120 columns" in text
    assert "Of the 120 columns, 20 are listed" in text
    assert "only for the first 14" in text
    assert "No model clearly does better than guessing" in text
    listed = text[text.index("What became of each column") : text.index("Findings and remedies")]
    assert len(set(re.findall(r"\bx\d+", listed))) == 120


def test_a_tiny_table_says_what_it_cannot_show():
    text = text_of(build(factor_table(11, 2, classes=0)))
    assert "always 0.5" in text
    assert "too few to test by resampling" in text
    assert "no scores are given" in text


def test_every_axis_gets_its_own_heaviest_columns():
    weights = np.zeros((2, 100))
    weights[0, :50], weights[1, 50:] = np.linspace(0.9, 0.8, 50), np.linspace(-0.1, -0.2, 50)
    assert sorted(heaviest(weights, 20)) == [*range(10), *range(90, 100)]


@pytest.mark.slow
def test_long_names_stay_inside_the_margins_of_the_pdf(tmp_path):
    frame = noise_table(200, 16).rename(columns=lambda name: name.replace("x", "W$|<b>_" * 9))
    report = build(frame, scale="none")
    report.save(tmp_path / "report.pdf")
    command = ["pdftotext", "-bbox", "report.pdf", "-"]
    boxes = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True).stdout
    assert max(map(float, re.findall(r'xMax="([\d.]+)"', boxes))) < (210.5 - MARGIN_MM) * 72 / 25.4
    figures = [block for block in report.document.blocks if isinstance(block, Figure)]
    assert max(figure.width_mm for figure in figures) <= 210 - 2 * MARGIN_MM
