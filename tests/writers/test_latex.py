import re
import subprocess
from pathlib import Path

import pytest
from fontTools.ttLib import TTFont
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
    texts,
)
from samples import regions_report

from kddreport.core import fonts
from kddreport.core.document import Paragraph, Span
from kddreport.core.options import Options
from kddreport.core.recipe import Recipe
from kddreport.writers import latex
from kddreport.writers.tex_text import Escaper, for_contents

ENGINES = ("pdflatex", "xelatex", "lualatex")
HOSTS = {
    "article": r"\documentclass{article}",
    "report": r"\documentclass[12pt]{report}\usepackage{caption,float,hyperref}",
    "spanish": r"\documentclass{article}\usepackage[spanish]{babel}",
    "columns": r"\documentclass[twocolumn]{article}\usepackage[T1]{fontenc}\usepackage{mathptmx}",
}


def files(content, **options):
    return latex.write(content, Path("r.tex"), Options(**options))


def compiled(path, engine, runs=1):
    for _ in range(runs):
        command = [engine, "-interaction=nonstopmode", "-halt-on-error", path.name]
        result = subprocess.run(command, cwd=path.parent, capture_output=True)
    log = path.with_suffix(".log").read_text(errors="replace")
    assert result.returncode == 0, log[-1500:]
    assert not re.findall(r"(?:Missing character|Overfull).*", log)
    return pdf_pages(path.with_suffix(".pdf"))


def hosted(content, folder, preamble):
    """A report that has a figure of its own, and reads ours from a subfolder."""
    save(latex, content, folder / "parts" / "step4.tex")
    host = folder / "host.tex"
    host.write_text(
        preamble + r"\usepackage{graphicx}\begin{document}\tableofcontents\listoffigures"
        r"\begin{figure}\caption{Theirs}\end{figure}\input{parts/step4}The end.\end{document}"
    )
    return host


def test_a_fragment_is_no_document_and_loads_no_package():
    written = files(page())
    source = written.pop(Path("r.tex")).decode()
    assert not re.search(r"^[^%\n]*\\(usepackage|documentclass)", source, re.MULTILINE)
    assert {path.name for path in written} == set(re.findall(r"r-\w+\.pdf", source))
    assert len(written) == 3


def test_a_font_is_written_only_for_text_that_needs_it():
    written = files(page(["收入"]), standalone=True)
    assert [path.name for path in written if path.suffix == ".ttf"] == ["r-NotoSansSC-Regular.ttf"]
    assert written[Path("r.tex")].startswith(b"% !TeX program = xelatex")
    assert files(page(), standalone=True)[Path("r.tex")].startswith(b"% !TeX program = pdflatex")


def test_a_course_can_override_the_page(tmp_path):
    (tmp_path / "latex").mkdir()
    (tmp_path / "latex" / "page.tex.j2").write_text("ours: {{ body }}")
    written = files(document(prose("5%")), standalone=True, templates=str(tmp_path))
    assert written == {Path("r.tex"): rb"ours: 5\%"}


@settings(derandomize=True, max_examples=200, deadline=None)
@given(texts())
def test_text_calls_no_command_of_its_own(text):
    escape = Escaper(in_chinese=False)
    for source in (escape(text + r"\input"), for_contents(text + r"\input")):
        bare = re.sub(r"\\[#$%&_{},]", "", source)
        assert not re.search(r'[#$%&_"\n]|\^\^|\\input|\\\\', bare)
        assert bare.count("{") == bare.count("}")


@pytest.mark.slow
@pytest.mark.parametrize("engine", ENGINES)
def test_a_standalone_report_is_one_page_and_a_whole_appendix(tmp_path, engine):
    content = page(first_figure=7, appendix=True)
    first, *appendix = compiled(save(latex, content, tmp_path / "a b.tex", standalone=True), engine)
    for text in (*AWKWARD, "See Figure 7.", "Figure 7. Shares", "Figure 9. Shares"):
        assert squeezed(text) in squeezed(first)
    assert Recipe.find(first) == RECIPE
    assert appendix[0].startswith("Appendix")
    assert all("PC8" in text for text in appendix)
    assert all(row[0] in squeezed("".join(appendix)) for row in content.blocks[-1].rows)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("host", "engine"), [*((host, "pdflatex") for host in HOSTS), ("spanish", "xelatex")]
)
def test_a_fragment_joins_a_report_and_its_numbering(tmp_path, host, engine):
    text = " ".join(compiled(hosted(page(appendix=True), tmp_path, HOSTS[host]), engine, runs=2))
    for expected in (*AWKWARD, "See Figure 2.", "Figure 2: Shares", "The end."):
        assert squeezed(expected) in squeezed(text)
    assert Recipe.find(text) == RECIPE


@pytest.mark.slow
@pytest.mark.parametrize("engine", ENGINES)
def test_every_character_that_is_left_to_latex_has_a_glyph(tmp_path, engine):
    def needs_no_font(char):
        escape = Escaper(in_chinese=False)
        escape(char)
        return not escape.needed

    known = map(chr, TTFont(fonts.TEXT_FACES["regular"].path).getBestCmap())
    text = " ".join(filter(needs_no_font, known)) + " 한"
    content = document(prose(text), Paragraph((Span(text, True),)))
    alone = save(latex, content, tmp_path / "r.tex", standalone=True)
    for path in (alone, hosted(content, tmp_path, HOSTS["article"])):
        assert "[U+D55C]" in "".join(compiled(path, engine))


@pytest.mark.slow
@pytest.mark.parametrize("lang", ["en", "zh"])
def test_xelatex_sets_other_scripts_from_the_fonts_beside_the_file(tmp_path, lang):
    names = ["收入_%", "Доход", "Ελλάδα", "數據"]
    content = page(names, lang=lang)
    (alone,) = compiled(save(latex, content, tmp_path / "r.tex", standalone=True), "xelatex")
    joined = "".join(compiled(hosted(content, tmp_path, HOSTS["article"]), "xelatex", runs=2))
    assert all(name in squeezed(text) for name in names for text in (alone, joined))


@pytest.mark.slow
def test_pdflatex_says_which_engine_chinese_needs(tmp_path):
    with pytest.raises(AssertionError, match="need XeLaTeX"):
        compiled(save(latex, page(["收入"]), tmp_path / "r.tex", standalone=True), "pdflatex")


@pytest.mark.slow
@pytest.mark.parametrize(("lang", "engine"), [("en", "pdflatex"), ("zh", "xelatex")])
def test_a_full_page_is_still_one_page(tmp_path, lang, engine):
    path = save(latex, full_page(lang), tmp_path / "r.tex", standalone=True)
    assert len(compiled(path, engine)) == 1


@pytest.mark.slow
@pytest.mark.parametrize(("engine", "shown"), [("pdflatex", "[U+2713]"), ("xelatex", "✓")])
def test_a_stray_symbol_stops_no_engine(tmp_path, engine, shown):
    path = save(latex, page(["ok✓", "a�b", "an\u0303o"]), tmp_path / "r.tex", standalone=True)
    assert f"ok{shown},a?b,año" in squeezed(compiled(path, engine)[0])


@pytest.mark.slow
@pytest.mark.parametrize(
    ("lang", "engine"),
    [("es", "pdflatex"), ("ca", "pdflatex"), ("ca", "xelatex"), ("zh", "xelatex")],
)
def test_a_translated_report_is_one_whole_page(tmp_path, lang, engine):
    report = regions_report().with_options(lang=lang, standalone=True)
    report.save(tmp_path / "r.tex")
    assert_shows(compiled(tmp_path / "r.tex", engine), report)
