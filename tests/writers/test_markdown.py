from pathlib import Path

from hypothesis import example, given, settings
from markdown_it import MarkdownIt
from sample_documents import RECIPE, document, figure, page, prose, table, texts

from kddreport.core.document import Bullets, Heading, Paragraph, Span
from kddreport.core.options import Options
from kddreport.core.recipe import Recipe
from kddreport.writers import markdown
from kddreport.writers.editable import clean

PARSER = MarkdownIt("commonmark").enable(["table", "strikethrough"])


def source(content):
    return markdown.write(content, Path("r.md"), Options())[Path("r.md")].decode()


def shown(tokens):
    """The words of each block. Anything but emphasis around them fails."""
    for token in tokens:
        if token.type == "inline":
            assert {child.tag for child in token.children} <= {"", "em", "strong"}
            assert not any("html" in child.type for child in token.children)
            yield "".join(child.content for child in token.children).split()


@settings(derandomize=True, max_examples=250, deadline=None)
@given(texts(), texts())
@example("1. x", "- y")
@example("（a）", "中")
@example("a\\", "|")
def test_text_stays_text(name, words):
    name, words = (text if clean(text).strip() else "x" for text in (name, words))
    mixed = (Span(words), Span(name, True), Span(words))
    content = document(
        Heading(2, name), prose(name), Paragraph(mixed), Bullets((mixed,)), table([name], columns=1)
    )
    tokens = PARSER.parse(source(content))
    sentence = "".join(clean(span.text) for span in mixed)
    expected = [
        name,
        name,
        sentence,
        sentence,
        "Table 1. Weights.",
        "Column",
        "PC1",
        name,
        "−0.123",
    ]
    assert list(shown(tokens)) == [clean(text).split() for text in expected]
    blocks = [token.tag for token in tokens if token.level == 0 and token.nesting >= 0]
    assert blocks == ["h2", "p", "p", "ul", "p", "table"]


def test_ordinary_names_are_italic_and_the_source_is_readable():
    content = document(Paragraph((Span("Keep "), Span("gdp_pc", True), Span(" (84%).")), "Route."))
    assert source(content) == "**Route.** Keep *gdp_pc* (84%).\n"


def test_the_author_follows_the_title():
    assert source(page()).split("\n\n")[1] == "A. N_Other"


def test_links_name_the_files_that_are_written():
    path = Path("out/my (final) report.md")
    files = markdown.write(document(figure("scree", 3)), path, Options())
    (image,) = PARSER.parse(files.pop(path).decode())[1].children
    assert files.keys() == {path.with_name(image.attrs["src"])}
    assert all(data.startswith(b"\x89PNG") for data in files.values())
    assert "".join(part.content for part in image.children) == 'A "scree" <plot>'


def test_the_repeat_line_is_unchanged_in_the_source():
    assert Recipe.find(source(page())) == RECIPE
