"""The desk in Chromium, served by the real command."""

import shutil
import tomllib
import zipfile
from pathlib import Path

import pytest
from grading_formats import as_pdf, as_word, pdf_lines, pdf_picture

# Only the developers' install has it, and the quick tests must collect without it.
expect = pytest.importorskip("playwright.sync_api").expect
pytestmark = pytest.mark.slow

EXAMPLES = Path(__file__).parents[2] / "examples/class"
DOUBTFUL = (EXAMPLES / "student-05.html").read_text("utf-8")
ACTIVE = """<script>document.body.append("It ran")</script>
<img src="none.png" onerror="document.body.append('It ran')">"""
BOOK = "Student,ID,Section,Step 4 (7)\nPoints Possible,,,10\nAna,101,A,\nBo,102,A,\n"
SHARE = "We keep three components, which hold 85% of the variance."


def overrides(folder):
    (path,) = folder.glob("kddreport-app/grader/*/grades/overrides.toml")
    return path


def decided(folder):
    return tomllib.loads(overrides(folder).read_text("utf-8"))


def at(page, student, criterion):
    expect(page.locator("#student")).to_have_value(student)
    expect(page.locator(".current .title")).to_have_text(criterion)
    return page.frame_locator("iframe.shown")


def test_a_class_is_marked_by_keyboard_from_its_zip_to_its_gradebook(page, serve, tmp_path):
    with zipfile.ZipFile(tmp_path / "submissions.zip", "w") as archive:
        archive.writestr("ana_101_9001_step4.html", ACTIVE + DOUBTFUL)
        archive.writestr("bo_102_9002_step4.html", DOUBTFUL)
    (tmp_path / "export.csv").write_text(BOOK)
    page.goto((first := serve()).link)
    page.get_by_role("link", name="Grader").click()
    page.set_input_files("[name=submissions]", tmp_path / "submissions.zip")
    page.set_input_files("[name=gradebook]", tmp_path / "export.csv")
    page.get_by_role("button", name="Mark the class").click()
    expect(page.locator(".call h2")).to_have_text("4 doubtful verdicts")
    page.get_by_role("link", name="Decide by student").press("Enter")

    frame = at(page, "ana_101", "Scree plot")
    expect(frame.locator("kdd-picture")).to_be_in_viewport()
    expect(frame.locator("body")).not_to_contain_text("It ran")
    page.keyboard.type("123")  # Faster than the answers come.
    at(page, "bo_102", "Numbers")
    page.keyboard.press("u")
    at(page, "bo_102", "Scree plot")
    assert decided(tmp_path) == {"ana_101": {"scree-plot": "met", "numbers": "missed"}}
    page.keyboard.type("nLabel 1 axis.\n41.5\n", delay=30)
    at(page, "bo_102", "Numbers")
    assert decided(tmp_path)["bo_102"] == {"scree-plot": {"points": 1.5, "note": "Label 1 axis."}}

    other = page.context.new_page()
    other.goto(page.url)
    other.locator("#comment").fill("Typed as the tab closed.")
    other.close(run_before_unload=True)
    expect(page.locator("#comment")).to_have_value("Typed as the tab closed.")

    first.process.kill()
    page.keyboard.press("1")
    expect(page.locator("#trouble")).to_contain_text("has stopped")
    page.goto(serve().link)
    page.get_by_role("link", name="Grader").click()
    page.get_by_role("link", name="submissions").click()
    page.get_by_role("link", name="Decide by criterion").click()
    at(page, "bo_102", "Numbers")
    page.keyboard.press("1")
    expect(page.locator("#hand-back")).to_be_focused()
    page.keyboard.press("Enter")
    with page.expect_download() as download:
        page.get_by_role("button", name="Gradebook", exact=True).and_(
            page.locator("button")
        ).click()
    marks = [line.split(",")[3] for line in download.value.path().read_text().splitlines()[2:]]
    percents = page.locator(".grid td.number").all_inner_texts()
    assert [f"{10 * float(mark):.0f}%" for mark in marks] == percents


def test_pages_and_evidence_show_in_a_narrow_window_and_follow_corrections(page, serve, tmp_path):
    (folder := tmp_path / "class").mkdir()
    step = f"4.1 Reduce the data\n\nWe ran PCA on the scaled columns.\n{SHARE}"
    pages = [[pdf_lines(text, 70, 500), pdf_picture(70, 90, 300, 200)] for text in ("Cover", step)]
    (folder / "a.pdf").write_bytes(as_pdf(*pages))
    (folder / "b.docx").write_bytes(as_word(f"# {step}"))
    shutil.copytree(EXAMPLES / "student-03", folder / "c")
    page.set_viewport_size({"width": 1024, "height": 680})
    page.goto(serve(folder).link)
    page.keyboard.press("Enter")
    expect(page.locator("[data-name]")).to_have_count(3)
    page.get_by_role("link", name="Cumulative variance").click()

    frame = at(page, "a.pdf", "Cumulative variance")
    expect(frame.locator("kdd-mark")).to_be_in_viewport()
    mark, line = (
        one.bounding_box() for one in (frame.locator("kdd-mark"), frame.get_by_text(SHARE))
    )
    assert mark == pytest.approx(line, abs=8)
    expect(frame.locator("[data-page='2']")).to_have_js_property("naturalWidth", 1500)
    expect(page.get_by_role("button", name="Missed", exact=True)).to_be_in_viewport()
    assert page.evaluate("document.documentElement.scrollWidth") == 1024
    for student in ("b.docx", "c", "a.pdf"):
        page.keyboard.press("ArrowRight")
        shown = at(page, student, "Cumulative variance")
        expect(shown.locator("kdd-mark").first).to_be_in_viewport()

    page.keyboard.type("p9\n", delay=30)
    expect(page.locator("#trouble")).to_contain_text("runs from page 1 to page 2")
    page.locator("#pages").fill("1")
    page.keyboard.press("Enter")
    expect(page.locator(".current .sign")).not_to_have_accessible_name("met")
    overrides(tmp_path).write_text('"a.pdf".pages = "2"  # By hand.\n')
    expect(page.locator(".current .sign")).to_have_accessible_name("met")

    page.get_by_role("link", name="Rubric").click()
    page.locator("#cumulative-variance [name=points]").fill("7")
    page.keyboard.press("Tab")
    expect(page.locator("#saved")).to_be_visible()
    page.go_back()
    expect(page.locator(".current .number")).to_have_text("7 / 7")
