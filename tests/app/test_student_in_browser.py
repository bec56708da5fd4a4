"""The student's side in Chromium, against the real command."""

import signal
import sys

import numpy as np
import pandas as pd
import psutil
import pypdfium2
import pytest
from samples import ROOT

pytestmark = pytest.mark.slow
PENGUINS = ROOT / "examples" / "penguins.csv"


def settle(page):
    page.wait_for_selector("#work[aria-busy=false]")


def shown(page):
    settle(page)
    return page.frame_locator("#sheet iframe").locator("main").inner_text()


def pages_of(pdf):
    return [
        " ".join(one.get_textpage().get_text_range().split()) for one in pypdfium2.PdfDocument(pdf)
    ]


def tab_to(page, name):
    for _ in range(120):
        page.keyboard.press("Tab")
        label = page.evaluate(
            "document.activeElement.ariaLabel ?? document.activeElement.innerText"
        )
        if label.startswith(name):
            return
    pytest.fail(f"The keyboard never reaches '{name}'")


def test_from_a_dropped_file_to_a_checked_report(serve, page, tmp_path):
    page.goto(serve().link)
    files = page.evaluate_handle(
        "text => { const files = new DataTransfer(); "
        "files.items.add(new File([text], 'penguins.csv')); return files }",
        PENGUINS.read_text("utf-8"),
    )
    page.dispatch_event("h1", "drop", {"dataTransfer": files})
    page.locator(".suggestions").get_by_role("button", name="species").click()
    assert "344 rows" in shown(page)
    page.get_by_role("button", name="Read it as a measure").click()
    assert "role=year=measure" in shown(page)
    page.get_by_label("Kaiser's rule").check()
    assert "criterion=kaiser" in shown(page)

    page.get_by_label("Name the axes and classes").click()
    page.keyboard.type("body size", delay=90)  # Answers arrive between the keys.
    page.keyboard.press("Enter")
    page.get_by_label("Rename flipper_length_mm").first.click()
    page.keyboard.type("flipper length\n")
    assert "body size" in shown(page) and "flipper_length_mm" not in shown(page)
    page.get_by_label("Rewrite the reading of the plot").click()
    page.keyboard.type("\n\nGentoos are <b>large</b>.")
    page.reload()
    assert "Gentoos are <b>large</b>." in shown(page)
    page.get_by_label("Rewrite the reading of the plot").click()
    page.get_by_role("button", name="Restore the original").click()
    assert "Gentoos are" not in shown(page)

    with page.expect_download() as download:
        page.get_by_role("button", name="Download Word").click()
    download.value.save_as(report := tmp_path / download.value.suggested_filename)
    assert report.name == "step4.docx"
    page.get_by_role("tab", name="Check").click()
    page.set_input_files("[name=report]", report)
    assert page.locator("#grade h2").inner_text().split() == ["step4.docx", "100%"]


def test_the_keyboard_alone_is_enough_on_a_small_laptop(serve, page):
    page.set_viewport_size({"width": 1024, "height": 640})
    page.goto(serve().link)
    tab_to(page, "Penguins")
    page.keyboard.press("Enter")
    settle(page)
    tab_to(page, "Read it as a measure")
    page.keyboard.press("Enter")
    assert "role=year=measure" in shown(page)
    page.keyboard.press("ArrowRight")
    page.keyboard.press("Tab")
    page.keyboard.type("Three penguins", delay=90)
    assert "Three penguins" in shown(page)
    tab_to(page, "Add to the paragraph on the route")
    page.keyboard.press("Enter")
    page.keyboard.type("I chose this.")
    page.keyboard.press("Escape")
    assert "I chose this." in shown(page)
    assert page.evaluate("document.activeElement.ariaLabel") == "Add to the paragraph on the route"
    for part in ("html", "#scroller", "#canvas", "#tools"):
        assert page.eval_on_selector(part, "one => one.scrollWidth - one.clientWidth") == 0
    tab_to(page, "More downloads")
    page.keyboard.press("Enter")
    tab_to(page, "kddreport.toml")
    with page.expect_download() as download:
        page.keyboard.press("Enter")
    assert 'route_note = "I chose this."' in download.value.path().read_text("utf-8")


def test_without_pango_the_browser_prints_the_same_one_page(serve, page, tmp_path):
    (tmp_path / "broken").mkdir()
    (tmp_path / "broken" / "weasyprint.py").write_text("raise OSError('no Pango')")
    page.goto(serve(PENGUINS, PYTHONPATH=str(tmp_path / "broken")).link)
    page.locator(".suggestions").get_by_role("button", name="species").click()
    letters = "".join(shown(page).split())
    frame = page.frames[1]
    frame.evaluate("window.print = () => parent.document.body.classList.add('printed'); null")
    page.get_by_role("button", name="PDF", exact=True).click()
    page.wait_for_selector("body.printed")
    assert "Save as PDF" in page.inner_text("#notes")
    by_menu = page.pdf(format="A4", display_header_footer=False)
    page.goto(frame.url)
    for pdf in (by_menu, page.pdf(prefer_css_page_size=True, display_header_footer=True)):
        (text,) = pages_of(pdf)
        assert sorted(filter(str.isalpha, text)) == sorted(filter(str.isalpha, letters))


@pytest.mark.skipif(sys.platform == "win32", reason="Ctrl-C cannot be sent to one process")
def test_long_work_shows_progress_and_stops_when_told(serve, page, tmp_path):
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(5000, 6))).add_prefix("x")
    table.assign(outcome=table.x0 > table.x1).to_csv(tmp_path / "long.csv", index=False)
    app = serve("long.csv")
    page.goto(app.link)
    page.locator(".suggestions").get_by_role("button", name="outcome").click()
    before = shown(page)
    page.get_by_role("tab", name="Options").click()
    page.get_by_text("Reduction", exact=True).click()

    def begin():
        page.get_by_label("Non-linear picture").select_option("tsne")
        page.locator("#busy progress").wait_for()
        return psutil.Process(app.process.pid).children()

    workers = begin()
    page.locator("#busy").get_by_role("button", name="Cancel").click()
    assert shown(page) == before and page.get_by_label("Non-linear picture").input_value() == ""
    assert workers and not any(worker.is_running() for worker in workers)
    workers = begin()
    app.process.send_signal(signal.SIGINT)
    assert app.process.wait(10) == 0 and not any(worker.is_running() for worker in workers)
    assert "your work is kept" in page.locator("#trouble:visible").inner_text()
