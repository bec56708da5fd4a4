import io
import zipfile

import docx
import pytest
from grading_corpus import examined
from grading_formats import (
    as_notebook,
    as_pdf,
    as_word,
    pdf_lines,
    pdf_picture,
    saved_word,
    screenshot,
    word_xml,
)
from hypothesis import given
from hypothesis import strategies as st

from kddreport.grading.readers import READERS
from kddreport.grading.readers.plain import decode

SENTENCE = "The records cover five years and were checked against their source."
PAGE_MARK = "<r><lastRenderedPageBreak/></r>"


def read(content, suffix):
    return READERS[suffix]("a", content.encode() if isinstance(content, str) else content)


def seen(content, suffix):
    return [(one.kind, one.text) for one in read(content, suffix).passages]


def placed(content, suffix):
    return [(one.place, one.text) for one in read(content, suffix).passages]


def test_html_gives_only_what_is_shown():
    page = """<title>no</title><style>p {}</style><h2>Title</h2><p>One <i>two</i><!-- no -->
    <span hidden>no</span><span style="display: none">no</span>three</p><script>no</script>"""
    assert seen(page, ".html") == [("heading", "Title"), ("text", "One two three")]


def test_word_gives_only_what_is_shown():
    document = docx.Document()
    document.core_properties.comments = "no"
    paragraph = document.add_paragraph("One ")
    paragraph.add_run("no ").font.hidden = True
    paragraph.add_run("two")
    row = document.add_table(1, 2).rows[0]
    row.cells[0].text, row.cells[1].text = "PC1", "70.0"
    assert seen(saved_word(document), ".docx") == [("text", "One two"), ("text", "PC1 70.0")]


def test_latex_reads_as_it_prints_and_includes_nothing(tmp_path):
    (tmp_path / "other.tex").write_text("no")
    source = rf"""\title{{no}}\begin{{document}}\section*{{Proyecci\'on}}\label{{no}}
    It holds 84.2\% % no
    of $\lambda > 1$ in \textbf{{a\_b}}.\input{{{tmp_path / "other.tex"}}}\iffalse no\fi

    \includegraphics[width=3cm]{{img/scree_plot.png}}\def\figurename{{no}}
    \caption[no]{{Shares}}\end{{document}}"""
    assert seen(source, ".tex") == [
        ("heading", "Proyección"),
        ("text", "It holds 84.2% of λ> 1 in a_b."),
        ("picture", "scree plot"),
        ("caption", "Shares"),
    ]


def test_an_accent_that_latex_set_apart_joins_its_letter():
    [passage] = read("La proyecci´on est´a aqu´ı, y no hay se˜nal.", ".txt").passages
    assert passage.text == "La proyección está aquí, y no hay señal."


def test_wrapped_text_is_joined():
    text = "4.1 Reduce the data\nThe columns were stan-\ndardised and ﬁtted.\nFigure 2. Scree plot"
    assert [text for _, text in seen(text, ".txt")] == [
        "4.1 Reduce the data",
        "The columns were standardised and fitted.",
        "Figure 2. Scree plot",
    ]


def test_text_from_a_pdf_loses_its_furniture_and_keeps_its_lines():
    page = "Data mining report, page 7\nA sentence of the report that fills the width of a page.\n"
    text = page * 8 + "Figure 2. The audit\n4.1\n\nReduce the data\nIt has fewer fields."
    passages = READERS[".txt"]("a", text.encode()).passages
    assert not any("page 7" in one.text for one in passages)
    assert [(one.place, one.text) for one in passages[-3:]] == [
        ("line 17", "Figure 2. The audit"),
        ("line 18", "4.1 Reduce the data"),
        ("line 21", "It has fewer fields."),
    ]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_usual_encodings(encoding):
    assert seen("La “reducción” y".encode(encoding), ".md") == [("text", "La “reducción” y")]


@given(st.text("abc 0.−–’“•é×≥λη²\xa0→数据ñ✓", min_size=1))
def test_valid_utf_8_is_never_misread(text):
    assert decode(text.encode()) == text


def test_utf_8_that_is_mostly_symbols():
    assert seen("r\xa0=\xa0−0.56; η²\xa0=\xa00.3", ".md") == [("text", "r = −0.56; η² = 0.3")]


def test_a_script_saved_in_gbk():
    script = "# 删除与目标无关的列，因为它们没有用处\nx = 1".encode("gbk")
    assert seen(script, ".py")[0] == ("text", "删除与目标无关的列，因为它们没有用处")


def test_code_is_never_run(tmp_path):
    code = f"open({str(tmp_path / 'ran')!r}, 'w')"
    assert (
        examined(code, "a.py").error is examined(as_notebook(f">>>{code}"), "a.ipynb").error is None
    )
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("name", ["a.pdf", "a.docx", "a.ipynb", "a.zip", "a.doc"])
def test_a_damaged_file_is_named_with_a_remedy(name):
    error = examined(b"\x00\x01 not what it claims", name).error
    assert name in error and "Save it" in error


def word_with_lists(*paragraphs, styles=()):
    """Each paragraph is its properties and its text."""
    document = docx.Document()
    level = '<lvl ilvl="{}"><start val="{}"/><numFmt val="{}"/>{}<lvlText val="{}"/></lvl>'.format
    outline = level(0, 3, "decimal", "", "%1.") + level(
        1, 1, "decimal", '<pStyle val="B"/>', "%1.%2"
    )
    roman = level(0, 4, "upperRoman", "", "%1") + level(1, 1, "decimal", "<isLgl/>", "%1.%2)")
    plain, chinese = level(0, 1, "decimal", "", "%1."), level(0, 4, "chineseCounting", "", "第%1步")
    restart = '<lvlOverride ilvl="0"><startOverride val="7"/></lvlOverride>'
    definitions = [
        f'<styleLink val="L"/>{outline}',
        plain,
        roman,
        chinese,
        '<numStyleLink val="L"/>',
    ]
    numbering = document.part.numbering_part.element
    numbering.clear()
    for n, levels in enumerate(definitions, 1):
        numbering.append(word_xml(f'<abstractNum abstractNumId="{n}">{levels}</abstractNum>'))
        numbering.append(word_xml(f'<num numId="{n}"><abstractNumId val="{n}"/></num>'))
    numbering.append(word_xml(f'<num numId="6"><abstractNumId val="1"/>{restart}</num>'))
    document.styles.element.extend(map(word_xml, styles))
    for properties, text in paragraphs:
        document.element.body.append(
            word_xml(f"<p><pPr>{properties}</pPr><r><t>{text}</t></r></p>")
        )
    return saved_word(document)


@pytest.mark.parametrize(
    ("items", "shown"),
    [
        ([(1, 0), (1, 1), (1, 1), (1, 0), (1, 1)], ["3.", "3.1", "3.2", "4.", "4.1"]),
        ([(1, 1), (1, 0)], ["3.1", "4."]),
        ([(1, 0), (2, 0), (0, 0), (99, 0), (5, 0)], ["3.", "", "", "", "4."]),
        ([(1, 0), (6, 0), (6, 1), (6, 0), (1, 0)], ["3.", "7.", "7.1", "8.", "9."]),
        ([(3, 0), (3, 1), (4, 0)], ["IV", "4.1)", "第四步"]),
    ],
    ids=["levels", "skipped level", "plain and linked lists", "override", "formats"],
)
def test_word_counts_its_automatic_numbers(items, shown):
    numbered = '<numPr><ilvl val="{1}"/><numId val="{0}"/></numPr>'.format
    document = word_with_lists(*((numbered(*item), "Title") for item in items))
    assert [text for _, text in seen(document, ".docx")] == [f"{n} Title".strip() for n in shown]


def test_word_headings_and_numbers_are_inherited():
    style = '<style styleId="{}"><basedOn val="{}"/><pPr>{}</pPr></style>'.format
    numbered, named = '<numPr><numId val="1"/></numPr>', '<pStyle val="{}"/>'.format
    document = word_with_lists(
        (named("A"), "Preparation"),
        (named("A"), "Transformation"),
        (named("C"), "Reduce"),
        (named("C") + '<numPr><numId val="0"/></numPr>', "Unnumbered"),
        ('<outlineLvl val="2"/>', "By outline"),
        (named("Heading1") + '<outlineLvl val="9"/>', "Body"),
        (named("Loop"), "Body"),
        styles=[
            style("A", "Heading1", numbered),
            style("B", "Heading2", numbered),
            style("C", "B", ""),
            style("Loop", "Loop", ""),
        ],
    )
    assert [(one.kind, one.level, one.text) for one in read(document, ".docx").passages] == [
        ("heading", 1, "3. Preparation"),
        ("heading", 1, "4. Transformation"),
        ("heading", 2, "4.1 Reduce"),
        ("heading", 2, "Unnumbered"),
        ("heading", 3, "By outline"),
        ("text", 0, "Body"),
        ("text", 0, "Body"),
    ]


def test_word_counts_every_page_mark_and_a_rows_only_once():
    document = docx.Document()
    paragraph = document.add_paragraph("Begins here")
    for _ in range(2):
        paragraph._p.append(word_xml(PAGE_MARK))
        paragraph.add_run().add_picture(screenshot())
    for cell in document.add_table(1, 2).rows[0].cells:
        cell.paragraphs[0]._p.append(word_xml(PAGE_MARK))
        cell.paragraphs[0].add_run("cell")
    document.add_paragraph("End")
    assert placed(saved_word(document), ".docx") == [
        ("page 1", "Begins here"),
        ("page 2", ""),
        ("page 3", ""),
        ("page 4", "cell cell"),
        ("page 4", "End"),
    ]


def test_without_pages_the_nearest_heading_is_named():
    document = docx.Document()
    document.add_paragraph("Before.")
    document.add_heading("Transformation")
    for text in ("One.", "4.1 Reduce the data", "Two.", "Three."):
        document.add_paragraph(text)
    page = "<p>Before.<h1>Transformation</h1><p>One.<p>4.1 Reduce the data<p>Two.<p>Three."
    assert placed(saved_word(document), ".docx") == placed(page, ".html")
    assert [place for place, _ in placed(page, ".html")] == [
        "paragraph 1",
        "heading “Transformation”",
        "paragraph 1 under “Transformation”",
        "heading “4.1 Reduce the data”",
        "paragraph 1 under “4.1 Reduce the data”",
        "paragraph 2 under “4.1 Reduce the data”",
    ]


def body(lines, left=60, top=130):
    return pdf_lines("\n".join([SENTENCE] * lines), left, top, size=8)


def test_figures_stay_in_their_column():
    left = [body(8, 50), pdf_lines("Figure 1. Scree plot", 50, 420, 8), body(8, 50, 450)]
    right = [body(18, 310), pdf_lines("Figure 2. Scatter", 310, 520, 8)]
    title = pdf_lines("A title that runs across the two columns of the page", 100, 90, 18)
    pictures = [pdf_picture(50, 300, 200, 100), pdf_picture(310, 400, 200, 100)]
    passages = read(as_pdf([*pictures, title, *left, *right]), ".pdf").passages
    assert [one.text[:8] or one.kind for one in passages] == [
        *("A title ", "The reco", "picture", "Figure 1", "The reco"),
        *("The reco", "picture", "Figure 2"),
    ]
    assert [one.span for one in passages] == sorted(one.span for one in passages)


@pytest.mark.parametrize(("ticks", "wording"), [("0 2 4", "PC1, PC2"), ("Results", "")])
def test_a_drawing_is_known_by_its_axes_but_a_banner_keeps_its_title(ticks, wording):
    labels = [
        pdf_lines(text, 80, top, 8) for text, top in (("PC1", 320), ("PC2", 350), (ticks, 380))
    ]
    page = [body(8), pdf_picture(50, 300, 200, 100), *labels, body(8, top=450)]
    passages = read(as_pdf(page), ".pdf").passages
    assert [one.text for one in passages if one.kind == "picture"] == [wording]
    assert any(ticks in one.text for one in passages) == (not wording)


def test_a_table_of_two_columns_is_read_by_rows():
    cells = [body(2, left, top) for top in range(130, 400, 40) for left in (50, 310)]
    tops = [one.span[0] for one in read(as_pdf(cells), ".pdf").passages]
    assert tops[0] == tops[1] < tops[2] == tops[3]


def test_a_printed_notebook_keeps_each_figure_after_its_code():
    code = [pdf_lines(f"plt.bar({n}, y)", 110, top, 8, "Mono") for n, top in enumerate((200, 400))]
    last = [pdf_lines("In [1]:", 60, top, 8, "Mono") for top in (200, 400)]
    pictures = [pdf_picture(110, top, 200, 150) for top in (215, 415)]
    page = [body(3), *code, body(3, top=590), *pictures, *last, pdf_lines("Printed", 20, 20, 8)]
    kinds = [kind for kind, _ in seen(as_pdf(page), ".pdf")]
    assert kinds[:6] == ["text", "code", "picture", "code", "picture", "text"]


def test_running_heads_that_change_with_the_section_are_left_out():
    titles = ["3 Data preparation", "4 Data transformation", "5 Method selection"]
    pages = [
        [pdf_lines(f"{title.upper()} {n}", 60, 115, 8), body(4), pdf_lines(title, 60, 200, 14)]
        for n, title in enumerate(titles, 11)
    ]
    assert [text[:21] for _, text in seen(as_pdf(*pages), ".pdf")] == [
        text for title in titles for text in (SENTENCE[:21], title)
    ]


def test_a_heading_at_the_top_of_every_page_is_kept():
    titles = ["1 BUSINESS UNDERSTANDING", "2 DATA UNDERSTANDING", "3 DATA PREPARATION"]
    for size in (8, 14):
        pages = [[pdf_lines(title, 60, 80, size), body(4)] for title in titles]
        assert [text for _, text in seen(as_pdf(*pages), ".pdf")][::2] == titles


def test_a_landscape_page_has_the_same_type():
    pdf = as_pdf([body(9)], [pdf_lines("Components and shares", 60, 130, 8)], landscape=[1])
    assert seen(pdf, ".pdf")[-1] == ("text", "Components and shares")


def test_a_screenshot_of_one_line_is_a_picture_but_an_icon_or_a_banner_is_not():
    page = [pdf_picture(60, 20, 400, 20), body(2), pdf_picture(60, 160, 15, 15)]
    pdf = as_pdf(page, page, [*page, pdf_picture(60, 200, 400, 14)])
    assert [kind for kind, _ in seen(pdf, ".pdf")] == ["text", "text", "text", "picture"]


def test_bullets_in_a_fonts_own_code():
    assert seen("Steps\n\x88 Scaling\n\uf0b7 Fitting", ".txt")[1:] == [
        ("text", "• Scaling"),
        ("text", "• Fitting"),
    ]


def in_monospace(lines, suffix):
    if suffix == ".pdf":
        indented = ((len(line) - len(line.lstrip()), line.lstrip()) for line in lines)
        return as_pdf(
            [
                pdf_lines(line, 60 + 4.8 * indent, 130 + 20 * n, 8, "Mono")
                for n, (indent, line) in enumerate(indented)
            ]
        )
    if suffix == ".html":
        spans = (
            f"<p><span class='c1 c2'>{line.replace('  ', '&nbsp;' * 2)}</span>" for line in lines
        )
        return '<style>.c2{font-family:"Courier New"}</style>' + "".join(spans)
    document = docx.Document()
    for line in lines:
        document.add_paragraph().add_run(line).font.name = "Consolas"
    return saved_word(document)


@pytest.mark.parametrize("suffix", [".docx", ".pdf", ".html"])
def test_monospace_is_code_only_where_it_reads_as_code(suffix):
    code = [
        "# scale all of the columns",
        "for name in names:",
        "    plt.bar(shares,",
        '        label="share of the variance")',
    ]
    before = ["4.1 Reduce the data", "PCA(n_components=2) was run on the training rows."]
    after = [
        "PC1 0.70",
        "Repeat: [kddreport 0.2.0;",
        "target=C6H6(GT);",
        "exclude=NOx(GT); seed=42]",
    ]
    source = read(in_monospace([*before, *code, *after], suffix), suffix)
    assert [cell.source for cell in source.cells] == ["\n".join(code)]
    prose = " ".join(one.text for one in source.passages if one.kind == "text")
    assert prose == " ".join([*before, *after])


def test_code_in_the_font_of_the_text_stays_text():
    assert seen(as_pdf([pdf_lines("pca.fit(X)", 60, 130)]), ".pdf") == [("text", "pca.fit(X)")]


def test_a_latex_listing_loses_its_numbers_and_its_spacing():
    lines = [
        "9 plt . bar ( range (1 , 19) , pca . shares_ ,",
        "where = ' mid ')",
        "10 plt . show ()",
    ]
    [(kind, text)] = seen(in_monospace(lines, ".pdf"), ".pdf")
    assert (kind, text.split()) == (
        "code",
        ["plt.bar(range(1,", "19),", "pca.shares_,", "where", "=", "'mid')", "plt.show()"],
    )


def test_an_html_row_with_a_paragraph_in_each_cell_is_one_row():
    table = "<table><tr><td><p>PC1</p></td><td><p>70.0</p></td></tr></table>"
    assert seen(table, ".html") == [("text", "PC1 70.0")]


@given(st.lists(st.sampled_from([*"{};:.% 0/", "font:", "width:", "line-height:", "9pt", "p"])))
def test_no_style_sheet_hides_or_breaks_a_page(pieces):
    style = "".join(pieces)
    page = f"<style>{style}</style><p style='{style}'>Text<img style='{style}'>"
    assert seen(page, ".html") == [("text", "Text"), ("picture", "")]


@pytest.mark.parametrize("end", ["\r\n", "\r"])
def test_line_ends(end):
    assert seen(f"One. % no{end}Two.{end}{end}Three.", ".tex") == [
        ("text", "One. Two."),
        ("text", "Three."),
    ]


def test_lines_of_results_are_not_taken_for_a_running_head():
    results = "\n".join(f"Component {n} explains {20 - n}%" for n in range(1, 11))
    assert seen(results, ".txt") == [("text", results.replace("\n", " "))]


def test_latex_that_is_commented_out_or_after_the_end_does_nothing():
    source = "% \\iffalse\nOne.\n\\iffalse Two. \\fi\n\\end{document}\nThree."
    assert seen(source, ".tex") == [("text", "One.")]


def test_lines_that_became_paragraphs_are_joined_but_items_are_not():
    lines = [
        "We used PCA on the table. The first two of the",
        "components hold most variance. The others are",
        "small.",
    ]
    assert seen(as_word("\n".join(lines)), ".docx") == [("text", " ".join(lines))]
    items = [f"dropped the column {name}. It is unique to each row" for name in ("aa", "bb", "cc")]
    assert seen(as_word("\n".join(items)), ".docx") == [("text", item) for item in items]


def test_word_saved_as_strict_open_xml():
    usual = as_word("# 4. Data transformation\n\nWe took the log of income.")
    strict = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(usual)) as source, zipfile.ZipFile(strict, "w") as archive:
        for name in source.namelist():
            content = source.read(name).replace(
                b"schemas.openxmlformats.org/wordprocessingml/2006",
                b"purl.oclc.org/ooxml/wordprocessingml",
            )
            archive.writestr(name, content)
    read = READERS[".docx"]
    assert read("a", strict.getvalue()).passages == read("a", usual).passages != ()
