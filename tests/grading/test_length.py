"""A report is about as long in every format as it is in print."""

import base64
import io
import json

import docx
import pytest
from docx.shared import Cm, Pt
from grading_corpus import examined
from grading_formats import (
    as_pdf,
    libreoffice,
    pdf_lines,
    saved_word,
    screenshot,
    word_xml,
)
from PIL import Image

import kddreport
from kddreport.grading.criteria.length import pages
from kddreport.grading.readers import READERS

PARAGRAPH = "The records cover five years and were checked against their source. " * 6


def taken(content, suffix, part=slice(None)):
    data = content.encode() if isinstance(content, str) else content
    return pages(READERS[suffix]("a", data).passages[part])[0]


def word(size=11, spacing=1.0):
    """A4, with 24.7 cm or 700 points of text to a page, and no space between paragraphs."""
    document = docx.Document()
    section, normal = document.sections[0], document.styles["Normal"]
    section.page_width, section.page_height = Cm(21), Cm(29.7)
    section.left_margin = section.right_margin = section.top_margin = section.bottom_margin = Cm(
        2.5
    )
    normal.font.name, normal.font.size = "Arial", Pt(size)
    normal.paragraph_format.line_spacing, normal.paragraph_format.space_after = spacing, 0
    return document


def test_short_lines_and_table_rows_take_a_line_each():
    document = word(spacing=Pt(14))
    for row in document.add_table(25, 2).rows:
        row.cells[0].text, row.cells[1].text = "PC1", "0.7"
        document.add_paragraph("Short.")
    assert taken(saved_word(document), ".docx") == pytest.approx(50 * 14 / 700, abs=0.01)


@pytest.mark.parametrize(("width", "rows"), [(7, 1), (12, 2)])
def test_pictures_that_fit_side_by_side_count_once(width, rows):
    document = word()
    run = document.add_paragraph().add_run()
    for _ in range(2):
        run.add_picture(screenshot(), Cm(width), Cm(6))
    assert taken(saved_word(document), ".docx") == pytest.approx(rows * 6 / 24.7, abs=0.01)


def test_words_own_page_marks_correct_the_estimate():
    def marked(is_forced):
        document = word()
        for n in range(21):
            paragraph = document.add_paragraph()
            if n and n % 7 == 0:
                paragraph.paragraph_format.page_break_before = is_forced
                paragraph._p.append(word_xml("<r><lastRenderedPageBreak/></r>"))
            paragraph.add_run(PARAGRAPH)
        return taken(saved_word(document), ".docx", slice(14))

    assert marked(is_forced=False) == pytest.approx(2)
    assert marked(is_forced=True) == pytest.approx(1.3, abs=0.1)


@pytest.mark.parametrize(
    ("suffix", "page", "single", "double"),
    [
        (".html", "<style>p{margin:0;font:12pt/SPACING Arial}</style>TEXT", "1", "2"),
        (".tex", r"\documentclass{article}\linespread{SPACING}\begin{document}TEXT", "1", "2"),
    ],
)
def test_line_spacing_counts(suffix, page, single, double):
    page = page.replace("TEXT", f"<p>{PARAGRAPH}\n\n" * 9)
    lengths = [taken(page.replace("SPACING", one), suffix) for one in (single, double)]
    assert lengths[1] / lengths[0] == pytest.approx(2, abs=0.05)


def test_a_picture_takes_its_own_height():
    Image.new("L", (300, 480)).save(png := io.BytesIO(), "png")
    encoded = base64.b64encode(png.getvalue()).decode()
    cell = {"cell_type": "code", "source": "", "outputs": [{"data": {"image/png": encoded}}]}
    image = f"<img src='data:image/png;base64,{encoded}'>"
    latex = r"\documentclass[a4paper]{article}\usepackage[margin=2cm]{geometry}\begin{document}"
    assert [
        taken(json.dumps({"cells": [cell]}), ".ipynb"),
        taken(image, ".html"),
        2 * taken(f"<style>img {{ width: 150px }}</style>{image}", ".html"),
        taken(latex + r"\includegraphics[height=5in]{a.png}", ".tex"),
    ] == pytest.approx([0.5] * 4, abs=0.02)


@pytest.mark.parametrize(
    ("suffix", "page"),
    [(".md", "```\nCODE```"), (".html", "<pre>CODE</pre>"), (".py", "CODE")],
)
def test_code_takes_room(suffix, page):
    assert taken(page.replace("CODE", "pca.fit(X)\n" * 60), suffix) == pytest.approx(1, abs=0.2)


@pytest.mark.parametrize(
    ("suffix", "row", "alone"),
    [
        (".md", "|![](a.png)|![](b.png)|\n|-|-|", "![](a.png)"),
        (".html", "<div style='display: flex'><p><img><p><img></div>", "<img>"),
    ],
)
def test_a_row_of_pictures_counts_once(suffix, row, alone):
    assert taken(row, suffix) == pytest.approx(taken(alone, suffix), abs=0.01)


def test_a_column_is_half_a_page():
    def column(left):
        return pdf_lines("\n".join(["A line of one narrow column"] * 55), left, 90)

    pdf = as_pdf([column(50), column(310)], [column(50)])
    assert taken(pdf, ".pdf", slice(1)) == pytest.approx(0.39, abs=0.01)
    assert taken(pdf, ".pdf", slice(1, 3)) == pytest.approx(1, abs=0.01)


@pytest.mark.parametrize(("paragraphs", "status"), [(5, "met"), (18, "unsure"), (25, "missed")])
def test_a_repeat_line_excuses_no_length(paragraphs, status):
    text = "## 4.1 Reduce the data\n\n" + f"{PARAGRAPH}\n\n" * paragraphs
    for line in ("", f"[kddreport {kddreport.__version__}; table=12345678; seed=42]"):
        assert examined(text + line).verdicts["length"].status == status


@pytest.mark.parametrize(
    ("caption", "after", "status"),
    [
        ("Table 1. The kept and the dropped columns.", "", "met"),
        ("Table 1. The kept and the dropped columns.", PARAGRAPH, "missed"),
        ("Table 1. The weights of the columns.", "", "missed"),
    ],
)
def test_a_closing_table_of_the_columns_is_not_counted(caption, after, status):
    rows = "|column|outcome|\n|-|-|\n" + "|income|dropped|\n" * 120
    text = f"## 4.1 Reduce the data\n\n{PARAGRAPH}\n\n{caption}\n\n{rows}\n{after}"
    assert examined(text).verdicts["length"].status == status


@pytest.mark.slow
@pytest.mark.parametrize(("size", "spacing"), [(10, 1.0), (12, 2.0)])
def test_word_is_about_as_long_as_its_print(size, spacing, tmp_path, program):
    program("soffice")
    document = word(size, spacing)
    for _ in range(6):
        for text in (PARAGRAPH, "A short line.", PARAGRAPH * 2):
            document.add_paragraph(text)
        document.add_picture(screenshot(), Cm(6))
    document.save(tmp_path / "a.docx")
    libreoffice("pdf", tmp_path, tmp_path / "a.docx")
    printed = taken((tmp_path / "a.pdf").read_bytes(), ".pdf")
    assert taken(saved_word(document), ".docx") == pytest.approx(printed, rel=0.15)
