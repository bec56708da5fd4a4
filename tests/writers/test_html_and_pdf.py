import io
import os
import re
import subprocess
import sys
from html.parser import HTMLParser

import numpy as np
import pypdfium2
import pytest
from PIL import Image
from sample_documents import document, full_page, save, squeezed
from samples import PENGUINS, REGIONS, factor_table, pdf_pages, regions_report

import kddreport
from kddreport.core.document import MARGIN_MM, POINTS_PER_MM, Paragraph, plain
from kddreport.writers import pdf

TEXT = pypdfium2.raw.FPDF_PAGEOBJ_TEXT
AWKWARD = [
    "<script>x</script>",
    "{{ 7*7 }} $a$ \\b",
    "_under & 100% #1 *|*",
    "bell\x07\x1b[31m",
    "收入",
]


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.text += data


def test_the_page_is_self_contained(tmp_path):
    page = Page(*regions_report().save(tmp_path / "step4.html"))
    images = [attributes for tag, attributes in page.tags if tag == "img"]
    assert len(images) == 4
    assert all(image["src"].startswith("data:") and image["alt"] for image in images)
    assert not {"script", "link", "a"} & {tag for tag, _ in page.tags}
    assert set(re.findall(r"url\((.{5})", page.text)) == {"data:"}


@pytest.mark.filterwarnings("error")
def test_names_and_labels_stay_text(tmp_path, pango):
    table = factor_table(measures=5).set_axis([*AWKWARD, "y"], axis=1)
    table["y"] = table["y"].map({"c0": "_$1$", "c1": "<i>是"})
    report = kddreport.build(table, "y", selector="kbest", keep=5, route="select")
    report = report.with_options(route_note=" ".join(AWKWARD), author="<u>me")
    page = Page(*report.save(tmp_path / "step4.html"))
    assert not {"script", "u"} & {tag for tag, _ in page.tags}
    assert "\x1b" not in page.text
    (printed,) = pdf_pages(*report.save(tmp_path / "step4.pdf"))
    for name in (*AWKWARD[:3], "收入"):
        assert name in page.text
        assert name.replace(" ", "") in printed.replace(" ", "")
    assert b"\n_$1$\n" in report.document.figures[1].render("svg")


@pytest.mark.parametrize(
    ("lang", "length", "paper"), [("en", 300, "a4"), ("en", 350, "letter"), ("zh", 130, "a4")]
)
def test_a_filled_page_is_one_page_and_full(tmp_path, pango, lang, length, paper):
    with pypdfium2.PdfDocument(
        save(pdf, full_page(lang, length, paper), tmp_path / "a.pdf")
    ) as made:
        (page,) = made
        foot = min(one.get_bounds()[1] for one in page.get_objects([TEXT]))
    assert foot / POINTS_PER_MM - MARGIN_MM < 15


def test_lines_run_across_the_whole_page(tmp_path, pango):
    """Beside a float, WeasyPrint ended a line early after a name in italics."""
    report = kddreport.build(PENGUINS, "species")
    with pypdfium2.PdfDocument(*report.save(tmp_path / "a.pdf")) as made:
        lines = made[0].get_textpage().get_text_bounded().splitlines()
    paragraphs = [one for one in report.document.blocks if isinstance(one, Paragraph)]
    texts = [squeezed(one.lead + plain(one.text)) for one in paragraphs]
    inner = [line for line in lines if any(squeezed(line) in text[:-1] for text in texts)]
    assert len(inner) > 10
    assert min(len(line) for line in inner if len(line) > 25) > 90


def test_the_pdf_shows_a_figure_as_its_png_does(tmp_path, pango):
    figure = regions_report().document.figures[1]
    drawn = Image.open(io.BytesIO(figure.render("png"))).convert("L")
    with pypdfium2.PdfDocument(save(pdf, document(figure), tmp_path / "a.pdf")) as made:
        page = made[0].render(300 / 72).to_pil().convert("L")
        assert "80%" not in made[0].get_textpage().get_text_bounded()
    left, top = (page.width - drawn.width) / 2, (MARGIN_MM * POINTS_PER_MM + 4) * 300 / 72
    shown = page.crop((left, top, left + drawn.width, top + drawn.height))
    coarse = [np.asarray(one.reduce(12), float) for one in (drawn, shown)]
    assert np.abs(coarse[0] - coarse[1])[:-1, :-1].max() < 50


@pytest.mark.slow
def test_the_same_input_gives_the_same_bytes_in_another_process(tmp_path, pango):
    names = ["a.html", "a.pdf", "a.json", "a.docx"]
    command = [sys.executable, "-m", "kddreport", "build", REGIONS, "--target", "health_goal"]
    subprocess.run([*command, *(f"-o{name}" for name in names)], cwd=tmp_path, check=True)
    for name in names:
        (again,) = regions_report().save(tmp_path / "again" / name)
        assert again.read_bytes() == (tmp_path / name).read_bytes()


@pytest.mark.parametrize(
    ("system", "release", "line"),
    [
        # Ubuntu 22.04 has no libharfbuzz-subset0, and apt would refuse the whole line.
        ("linux", {"ID": "ubuntu", "ID_LIKE": "debian"}, r"apt install( libpango\S+)+$"),
        ("linux", {"ID": "rocky", "ID_LIKE": "rhel centos fedora"}, "dnf install pango"),
        ("darwin", {"ID": ""}, "brew install pango.*DYLD_FALLBACK_LIBRARY_PATH"),
        ("win32", {"ID": ""}, "MSYS2"),
    ],
)
def test_the_install_line_suits_the_system(system, release, line, monkeypatch, tmp_path):
    monkeypatch.setattr(sys, "platform", system)
    monkeypatch.setattr(sys, "prefix", str(tmp_path))
    monkeypatch.setattr(pdf.platform, "freedesktop_os_release", lambda: release)
    assert re.search(line, pdf.install_line())
    (tmp_path / "conda-meta").mkdir()
    assert pdf.install_line().startswith("conda install")


MEASURE_LAYOUT = """<script>onload = () => {
  const frame = document.querySelector("iframe").contentDocument, root = frame.documentElement;
  const images = [...frame.images].filter(one => one.naturalWidth
    && one.getBoundingClientRect().right <= root.clientWidth);
  document.title = `overflow ${root.scrollWidth - root.clientWidth}, images ${images.length}`;
}</script>"""


@pytest.mark.slow
@pytest.mark.parametrize("width", [360, 1400])
def test_a_browser_shows_all_of_the_page(width, tmp_path, program):
    framed = regions_report()._repr_html_().replace(" sandbox", "", 1)
    framed = re.sub(r'style="[^"]*"></iframe>$', f'style="width: {width}px"></iframe>', framed)
    (tmp_path / "frame.html").write_text(f"<meta charset=utf-8>{framed}{MEASURE_LAYOUT}", "utf-8")
    assert "<title>overflow 0, images 4</title>" in chromium(
        program, tmp_path, "--dump-dom", "frame.html"
    )


@pytest.mark.slow
def test_a_browser_prints_one_page(tmp_path, program):
    regions_report().save(tmp_path / "step4.html")
    chromium(
        program, tmp_path, "--print-to-pdf=printed.pdf", "--no-pdf-header-footer", "step4.html"
    )
    (text,) = pdf_pages(tmp_path / "printed.pdf")
    assert "84.2%" in text


def chromium(program, folder, *arguments):
    quiet = "--disable-gpu --disable-quic --no-first-run --disable-background-networking"
    quiet += " --disable-component-update --disable-sync"
    as_root = ["--no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []
    *options, page = arguments
    command = [
        program("chromium"),
        "--headless",
        *quiet.split(),
        *as_root,
        f"--user-data-dir={folder}/profile",
    ]
    command += [*options, (folder / page).as_uri()]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=120).stdout


def test_a_line_is_filled_even_if_only_its_last_space_overflows():
    from weasyprint import HTML

    paragraphs = (
        f'<p style="width: {width}px">one two three four five six <i>name</i></p>'
        for width in range(140, 230, 2)
    )
    pages = HTML(string=pdf.with_spaces_apart("".join(paragraphs))).write_pdf()
    lines = [
        line
        for one in pypdfium2.PdfDocument(pages)
        for line in one.get_textpage().get_text_range().splitlines()
    ]
    starts = [line for line in lines if line.startswith("one")]
    assert len(starts) == 45
    assert all(line.startswith("one two three") for line in starts)
