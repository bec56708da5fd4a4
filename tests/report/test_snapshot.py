"""The words of the worked example in every language. `UPDATE_SNAPSHOTS=1` renews them."""

import os
from pathlib import Path

import pytest
from samples import regions_report

from kddreport.core import languages
from kddreport.core.document import Paragraph, plain


@pytest.mark.parametrize("lang", languages.available())
def test_the_worked_example_reads_as_it_did(lang):
    blocks = next(regions_report().with_options(lang=lang).documents()).blocks
    paragraphs = [one for one in blocks if isinstance(one, Paragraph) and one.style == "body"]
    text = "".join(f"{one.lead} {plain(one.text)}\n" for one in paragraphs)
    path = Path(__file__).with_name("snapshots") / f"regions.{lang}.txt"
    if os.environ.get("UPDATE_SNAPSHOTS"):
        path.write_text(text, "utf-8")
    assert text == path.read_text("utf-8")
