import copy
import io
import os
import re
import statistics
import subprocess
import zipfile
from itertools import pairwise
from pathlib import Path

import docx as python_docx
import pypdfium2
import pytest
from docx.shared import Inches, Pt
from hypothesis import given, settings
from sample_documents import (
    AWKWARD,
    RECIPE,
    assert_shows,
    document,
    full_page,
    page,
    pdf_pages,
    prose,
    save,
    squeezed,
    table,
    texts,
)
from samples import regions_report

from kddreport.core.document import Heading, Row, plain
from kddreport.core.options import Options
from kddreport.writers import docx
from kddreport.writers.editable import clean

PICTURE = pypdfium2.raw.FPDF_PAGEOBJ_IMAGE


def written(content):
    return io.BytesIO(docx.write(content, Path("r.docx"), Options())[Path("r.docx")])


def opened(content):
    return python_docx.Document(written(content))


def converted(path, opened_before=()):
    """The pages as LibreOffice sets them on a machine whose only fonts are Liberation's."""
    liberation = subprocess.check_output(["fc-match", "-f%{file}", "Liberation Serif"], text=True)
    config = path.with_name("fonts.conf")
    config.write_text(
        f"<fontconfig><dir>{Path(liberation).parent}</dir>"
        f"<cachedir>{path.parent}/cache</cachedir></fontconfig>"
    )
    profile = f"-env:UserInstallation={path.with_name('profile').as_uri()}"
    subprocess.run(
        ["soffice", profile, "--headless", "--convert-to", "pdf", *opened_before, path.name],
        cwd=path.parent,
        env=os.environ | {"FONTCONFIG_FILE": str(config)},
        check=True,
        capture_output=True,
    )
    return pdf_pages(path.with_suffix(".pdf"))


def test_headings_captions_and_bullets_have_words_own_styles():
    styles = {}
    for paragraph in opened(page()).paragraphs:
        styles.setdefault(paragraph.style.name, paragraph.text)
    assert styles["Heading 1"] == "Step 4: Reduction & projection"
    assert styles["Normal"] == "A. N_Other"
    assert styles["Heading 2"] == "4.1 Reduce the data"
    assert styles["Caption"] == "Figure 1. Shares by health_goal."
    assert styles["List Bullet"].startswith("[x] The first")
    assert styles["Small Print"].endswith(RECIPE.line())


@pytest.mark.parametrize(("first", "restart"), [(1, ""), (12, r" \r 12")])
def test_captions_count_on_unless_a_first_number_is_given(first, restart):
    body = opened(page(first_figure=first)).element
    codes = [code.strip() for code in body.xpath("//w:instrText/text()")]
    counting = r"SEQ Figure \* ARABIC"
    assert [code for code in codes if "SEQ" in code] == [counting + restart, counting, counting]
    (citation,) = (code.split()[1] for code in codes if "SEQ" not in code)
    assert citation == body.xpath("//w:bookmarkStart/@w:name")[0]


@pytest.mark.parametrize(("paper", "size"), [("a4", (210, 297)), ("letter", (215.9, 279.4))])
def test_paper(paper, size):
    (section,) = opened(document(prose("x"), paper=paper)).sections
    assert (section.page_width.mm, section.page_height.mm) == pytest.approx(size, abs=0.02)


def test_figures_keep_their_size_and_alt_text():
    word = opened(page())
    alone, *row = ((one.width.mm, one.height.mm) for one in word.inline_shapes)
    assert alone == (85.5, 52)
    # A row fits the line of an A4 report with Word's usual margins.
    assert [height for _, height in row] == pytest.approx([52 * docx.PICTURE_SCALE] * 2, abs=0.01)
    assert 158 < sum(column.width.mm for column in word.tables[0].columns) < 165
    assert word.element.xpath("//wp:docPr/@descr")[0] == 'A "scree" <plot>'


def test_the_language_is_tagged():
    styles = opened(document(prose("x"), lang="ca")).styles.element
    assert styles.xpath("//w:lang/@w:val") == ["ca-ES"]


def test_the_chinese_font_travels_only_with_chinese_text():
    def has_font(content):
        return any(name.endswith(".odttf") for name in zipfile.ZipFile(written(content)).namelist())

    assert not has_font(page())
    assert has_font(page(["收入"]))
    assert has_font(document(prose("x"), author="王"))


def test_the_bytes_repeat():
    first, second = (written(page(["收入"])) for _ in range(2))
    assert first.getvalue() == second.getvalue()
    assert {part.date_time[0] for part in zipfile.ZipFile(first).infolist()} == {1980}


@settings(derandomize=True, max_examples=60, deadline=None)
@given(texts())
def test_text_stays_text(text):
    word = opened(document(Heading(1, text), prose(text), table([text], 1), author=text))
    assert [paragraph.text for paragraph in word.paragraphs[:3]] == [clean(text)] * 3
    assert word.tables[0].cell(1, 0).text == clean(text)


@pytest.mark.slow
def test_libreoffice_sets_one_page_and_a_whole_appendix(tmp_path):
    content = page(first_figure=7, appendix=True)
    first, *appendix = converted(save(docx, content, tmp_path / "r.docx"))
    for text in (*AWKWARD, "See Figure 7.", "Figure 7. Shares", "Figure 9. Shares", "seed=42"):
        assert squeezed(text) in squeezed(first)
    assert appendix[0].startswith("Appendix")
    assert all("PC8" in text for text in appendix)
    assert all(row[0] in squeezed("".join(appendix)) for row in content.blocks[-1].rows)


@pytest.mark.slow
def test_chinese_needs_no_installed_font_even_after_another_report(tmp_path):
    other = save(docx, page(["收入"]), tmp_path / "other.docx")
    path = save(docx, page(["數據", "年龄"], lang="zh"), tmp_path / "r.docx")
    (text,) = converted(path, opened_before=[other])
    assert "數據" in text
    assert "共线性" in squeezed(text)
    # A PDF keeps the text even where it draws a box, so look at the fonts that it used.
    used = re.findall(rb"/BaseFont/\w+\+([\w-]+)", path.with_suffix(".pdf").read_bytes())
    family = zipfile.ZipFile(path).read("word/fontTable.xml").replace(b" ", b"")
    (chinese,) = (name for name in used if not name.startswith(b"Liberation"))
    assert chinese in family


@pytest.mark.slow
@pytest.mark.parametrize("lang", ["en", "zh"])
def test_a_full_page_is_still_one_page(tmp_path, lang):
    assert len(converted(save(docx, full_page(lang), tmp_path / "r.docx"))) == 1


@pytest.mark.slow
@pytest.mark.parametrize("lang", ["es", "ca", "zh"])
def test_a_translated_report_is_one_whole_page(tmp_path, lang):
    report = regions_report().with_options(lang=lang)
    assert_shows(converted(*report.save(tmp_path / "r.docx")), report)


@pytest.mark.slow
@pytest.mark.parametrize("lines_before", [0, 9, 17])
def test_pasted_into_a_report_the_text_reads_normally_and_figures_hold_together(
    tmp_path, lines_before
):
    report = regions_report()
    word = python_docx.Document(*report.save(tmp_path / "r.docx"))
    normal, (section,) = word.styles["Normal"], word.sections
    normal.font.size, normal.paragraph_format.line_spacing = Pt(12), 1.5
    section.left_margin = section.right_margin = Inches(1)
    title = word.paragraphs[0]
    for _ in range(lines_before):
        title.insert_paragraph_before("An earlier step.")
    earlier = next(one for table in word.tables for one in table.cell(0, 0).paragraphs if one.text)
    title._p.addprevious(without_bookmarks(earlier._p))
    word.save(tmp_path / "pasted.docx")
    pages = converted(tmp_path / "pasted.docx")

    lengths = [len(line.split()) for page in pages for line in page.splitlines()]
    assert statistics.median(lengths[lines_before:]) >= 11
    assert "(Figure 4)" in " ".join(pages)  # The mentions count on from the earlier caption.
    with pypdfium2.PdfDocument(tmp_path / "pasted.pdf") as pdf:
        boxes = [[one.get_bounds() for one in page.get_objects([PICTURE])] for page in pdf]
    assert all(71 < left < right < 524.5 for page in boxes for left, _, right, _ in page)
    blocks = report.document.blocks
    for before, row in (pair for pair in pairwise(blocks) if isinstance(pair[1], Row)):
        shown = [plain(before.text)[-12:], *(plain(one.caption.text) for one in row.figures)]
        (at,) = (n for n, text in enumerate(pages) if squeezed(shown[-1]) in squeezed(text))
        assert all(squeezed(text) in squeezed(pages[at]) for text in shown)
        assert len(boxes[at]) >= 2


def without_bookmarks(paragraph):
    copied = copy.deepcopy(paragraph)
    for mark in copied.xpath("w:bookmarkStart | w:bookmarkEnd"):
        copied.remove(mark)
    return copied
