"""Each format is shown with its pictures and its places, and with nothing that acts."""

import base64
import io
import json
import re
import zipfile

import docx
import pytest
from grading_formats import as_pdf, pdf_lines, pdf_picture, saved_word, screenshot, word_xml
from lxml import html
from PIL import Image

from kddreport.app.grader import viewing
from kddreport.app.grader.viewing.pictures import Pictures
from kddreport.errors import InputError
from kddreport.grading.readers import READERS
from kddreport.grading.submissions import Upload

PNG = screenshot().read()
ENCODED = base64.b64encode(PNG).decode()
ACTIVE = """
<meta http-equiv="refresh" content="0;url=elsewhere"><link rel="stylesheet" href="elsewhere">
<style>@import "elsewhere"; p { color: red; background: url(elsewhere) }</style>
<script>elsewhere()</script><p onclick="elsewhere()" style="background: URL('elsewhere')">Kept</p>
<a href="elsewhere">words</a><iframe srcdoc="elsewhere"></iframe><form action="elsewhere"></form>
<svg onload="elsewhere()"><image xlink:href="elsewhere"/><use href="#shape"/></svg>
<img src="plot.png" srcset="elsewhere">"""


def shown(name, content, **others):
    report = Upload(name, content.encode() if isinstance(content, str) else content)
    files = [Upload(path, data) for path, data in (others or {"plot.png": PNG}).items()]
    return viewing.VIEWS[report.suffix](report.read(), Pictures(report, files))


def notebook(text):
    outputs = [{"data": {"image/png": ENCODED}}, {"data": {"text/html": f"<table></table>{text}"}}]
    attached = {"a b.png": {"image/png": ENCODED}}
    cells = [
        {"cell_type": "markdown", "source": "![](attachment:a%20b.png)", "attachments": attached},
        {"cell_type": "code", "source": "a < b", "outputs": outputs},
        {"cell_type": "markdown", "source": text},
    ]
    return json.dumps({"cells": cells})


@pytest.mark.parametrize(
    ("name", "content", "pictures"),
    [("a.html", ACTIVE, 1), ("a.md", ACTIVE, 1), ("a.ipynb", notebook(ACTIVE), 4)],
    ids=["html", "markdown", "notebook"],
)
def test_markup_keeps_its_words_and_pictures_and_loses_all_that_acts(name, content, pictures):
    page = shown(name, content)
    assert "elsewhere" not in page
    assert all(part in page for part in ("Kept", "words", "color: red", 'href="#shape"'))
    assert page.count(f'src="data:image/png;base64,{ENCODED}"') == pictures


@pytest.mark.parametrize("name", ["a.py", "a.txt", "a.tex"])
def test_source_stays_text(name):
    assert "&lt;script" in shown(name, "<script>x</script>")


@pytest.mark.parametrize(
    ("named", "files", "is_found"),
    [
        ("a/plot.png", ["b/plot.png", "a/plot.png"], True),
        ("figures/my%20plot.png", ["ana_101_9002_my plot.png"], True),
        ("plot.png", ["a/plot.png", "b/plot.png"], False),
        (__file__, ["plot.png"], False),
    ],
)
def test_a_picture_is_taken_only_from_what_was_handed_in(named, files, is_found):
    page = shown("a.md", f"![]({named})", **dict.fromkeys(files, b"other") | {files[-1]: PNG})
    assert (ENCODED in page, "not handed in" in page) == (is_found, not is_found)


def test_latex_shows_each_picture_of_a_line():
    source = "\\section{A}\n\\includegraphics[width=2cm]{plot}\\includegraphics{fig/b.pdf}\n"
    page = shown("a.tex", source, **{"plot.png": PNG, "fig/b.pdf": as_pdf([pdf_lines("b", 9, 9)])})
    assert re.findall("data:image/(.*?);", page) == ["png", "jpeg"]


def test_word_has_its_tables_and_pictures_on_the_pages_that_the_checker_names():
    document = docx.Document()
    document.add_heading("Reduce <the> data", 1)
    document.add_table(1, 2).cell(0, 1).text = "cell"
    document.add_paragraph()._p.append(word_xml("<r><lastRenderedPageBreak/><t>Overleaf</t></r>"))
    document.add_picture(screenshot())
    page = html.fromstring(shown("a.docx", data := saved_word(document)))
    assert (page.findtext("h2/b"), page.find(".//td[2]").text_content()) == (
        "Reduce <the> data",
        "cell",
    )
    picture = READERS[".docx"]("a.docx", data).passages[-1]
    assert page.xpath("//img/preceding::*/@data-place")[-1] == picture.place == "page 2"


@pytest.mark.parametrize("kind", ["barChart", "pieChart"])
def test_a_word_chart_is_drawn_from_its_numbers_or_said_to_be_absent(kind):
    points = '<pt idx="0"><v>70</v></pt><pt idx="1"><v>#N/A</v></pt><pt idx="2"><v>5</v></pt>'
    parts = {
        "document.xml": f'<body xmlns:r="{viewing.word.R[1:-1]}"><chart r:id="c"/></body>',
        "_rels/document.xml.rels": '<all><one Id="c" Target="charts/chart1.xml"/></all>',
        "charts/chart1.xml": f"<chart><title><t>$^$</t></title><plotArea><{kind}><ser>"
        f"<val>{points}</val></ser></{kind}></plotArea></chart>",
    }
    with zipfile.ZipFile(saved := io.BytesIO(), "w") as archive:
        for name, content in parts.items():
            archive.writestr(f"word/{name}", content)
    page = html.fromstring(shown("a.docx", saved.getvalue()))
    if kind == "pieChart":
        assert "only Word can draw" in page.text_content()
        return
    drawn = Image.open(io.BytesIO(base64.b64decode(page.find("img").get("src").partition(",")[2])))
    is_white = [drawn.getpixel((x, 300))[:3] == (255, 255, 255) for x in (200, 500, 800)]
    assert is_white == [False, True, True]


def test_a_pdf_has_its_words_over_a_picture_of_each_page():
    pages = (
        [pdf_lines("First", 50, 100)],
        [pdf_lines("a < b", 70, 300), pdf_picture(0, 0, 300, 200)],
    )
    file = Upload("a.pdf", as_pdf(*pages))
    (line,) = html.fromstring(viewing.view(file, [])).xpath("//*[@data-place='page 2']//text")
    assert (line.text, float(line.get("x"))) == ("a < b", 70)
    drawn = Image.open(io.BytesIO(viewing.pdf_page(file, 2))).convert("L")
    assert drawn.getpixel((100, 100)) < 200 < drawn.getpixel((1400, 100))
    with pytest.raises(InputError, match="no page 3"):
        viewing.pdf_page(file, 3)


@pytest.mark.parametrize("name", ["a.pdf", "a.docx", "a.ipynb", "a.pptx"])
def test_a_file_that_cannot_be_shown_says_so(name):
    with pytest.raises(InputError, match=r"damaged|cannot be shown"):
        viewing.view(Upload(name, b"[1"), [])
