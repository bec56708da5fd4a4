"""Documents made without a table, for testing the writers."""

import string
from pathlib import Path

from hypothesis import strategies as st

from kddreport.core.document import (
    Bullets,
    Caption,
    Document,
    Figure,
    Heading,
    Paragraph,
    Row,
    Span,
    Table,
)
from kddreport.core.options import Options
from kddreport.core.recipe import Recipe
from kddreport.report.figures import Picture
from kddreport.report.figures.canvas import PALE, Canvas
from kddreport.report.one_page import filled

AWKWARD = (
    "a_b_%&$#",
    r"\input{x}\\",
    "*x*|**y**",
    "~^{}<>",
    "[a](b)![c]",
    "x--y---z,,w",
    "`q`!`?`''\"a",
    "<b>&amp;</b>",
    "{{7*7}}{%x%}",
    "_under_",
    "www.a.org:smile:",
    "1.",
    "año·l«ç»",
    "office_flag",
)
RECIPE = Recipe(
    "0.1.0", "3fa9c2d1", None, Options(target="año_fit*off", exclude=("a;b %", "<<y~^" + "x" * 26))
)
SENTENCE = "The first two components keep 84.2% of the variance, with λ ≥ 1 and η² = −0.3. "
CHINESE = "前两个主成分保留了“84.2%”的方差，说明各列之间存在较强的共线性（见图 1）。"


@Picture
def _draw(width_mm, height_mm):
    canvas = Canvas(width_mm, height_mm)
    canvas.fill([canvas.box], PALE)
    return canvas


def figure(name, number, label="Figure", size=(85.5, 52)):
    caption = Caption(label, number, (Span("Shares by "), Span("health_goal", True), Span(".")))
    return Figure(name, caption, f'A "{name}" <plot>', *size, _draw)


def row(first, label="Figure", height=52):
    return Row(tuple(figure(f"plot{n}", n, label, (85.5, height)) for n in (first, first + 1)))


def prose(text, lead=""):
    return Paragraph((Span(text),), lead)


def naming(names):
    return tuple(span for name in names for span in (Span(name, True), Span(", ")))


def table(names, columns=8, number=1):
    header = ("Column", *(f"PC{n + 1}" for n in range(columns)))
    rows = tuple((name, *["−0.123"] * columns) for name in names)
    return Table(Caption("Table", number, (Span("Weights."),)), header, rows)


def document(*blocks, lang="en", author=None, paper="a4"):
    return Document("Step 4 <&>", author, lang, paper, blocks)


def page(names=AWKWARD, lang="en", first_figure=1, appendix=False):
    """One page with every kind of block."""
    sentence, label = (CHINESE, "图") if lang == "zh" else (SENTENCE, "Figure")
    blocks = [
        Heading(1, "Step 4: Reduction & projection"),
        Heading(2, "4.1 Reduce the data"),
        prose(sentence * 3 + f"See {label} {first_figure}.", "Route."),
        Paragraph((Span("Kept: "), *naming(names))),
        Bullets(((Span("[x] " + sentence * 2),), (Span(sentence),))),
        prose(sentence * 7, "Components."),
        figure("scree", first_figure, label=label),
        Heading(2, "4.2 Project the data"),
        prose(sentence * 3, "Reading."),
        row(first_figure + 1, label),
        prose(sentence * 2),
        Heading(2, "检查" if lang == "zh" else "Checks"),
        prose(sentence * 2),
        Paragraph((Span("To repeat: " + RECIPE.line()),), style="small"),
    ]
    if appendix:
        long_names = [f"row{n}_" + "Wide" * (n % 25) for n in range(120)]
        blocks += [
            Heading(1, "Appendix", new_page=True),
            figure("weights", first_figure + 3, label=label, size=(170, 60)),
            table(names, columns=2),
            table(long_names, number=2),
        ]
    return document(*blocks, lang=lang, author="A. N_Other")


def full_page(lang, length=None, paper="a4"):
    """A page whose figures have taken all the room that its text leaves."""
    sentence, label = (CHINESE, "图") if lang == "zh" else (SENTENCE, "Figure")
    blocks, length = [Heading(1, "Step 4")], length or (140 if lang == "zh" else 340)
    for number in (1, 3):
        texts = [prose((sentence * 40)[: length - 23 * n], "Lead.") for n in range(4)]
        blocks += [Heading(2, "Part"), *texts, row(number, label, height=35)]
    last = Paragraph((Span(RECIPE.line()),), style="small")
    return filled(document(*blocks, last, lang=lang, author="A. N_Other", paper=paper))


def save(writer, content, path: Path, **options) -> Path:
    path.parent.mkdir(exist_ok=True)
    for file, data in writer.write(content, path, Options(**options)).items():
        file.write_bytes(data)
    return path


def pdf_pages(path: Path) -> list[str]:
    import pypdfium2

    with pypdfium2.PdfDocument(path) as pdf:
        return [page.get_textpage().get_text_bounded() for page in pdf]


def squeezed(text: str) -> str:
    return "".join(text.split())


def texts():
    """Any text, with markup and control characters far more likely than by chance."""
    loaded = st.sampled_from([*string.punctuation, *" \t\n\0\x1b\xa0a1é中。（", *AWKWARD])
    return st.lists(loaded | st.characters(), min_size=1, max_size=8).map("".join)


def assert_shows(pages, report):
    """One page, with every paragraph and caption of a real report."""
    assert len(pages) == 1
    # PDFium marks a hyphen at the end of a line with \x02, and reads LaTeX's ² as a 2.
    plainer = str.maketrans({"\x02": "", "²": "2"})
    for text in report.document.texts():
        assert squeezed(text).translate(plainer) in squeezed(pages[0]).translate(plainer)
