import re
from pathlib import Path

import pytest
from sample_documents import figure, table

from kddreport.core.document import Span
from kddreport.writers.editable import (
    Mention,
    column_widths,
    file_beside,
    pieces,
)


def test_a_plain_stem_names_the_files_beside_it():
    assert file_beside(Path("out/step-4.md"), "scree.png") == Path("out/step-4-scree.png")


def test_odd_stems_give_safe_names_that_differ():
    stems = ["my report", "my-report", "my#report", "报告", "作业", "v1.2 (100%)"]
    names = {file_beside(Path(f"{stem}.tex"), "scree.pdf").name for stem in stems}
    assert len(names) == len(stems)
    assert all(re.fullmatch(r"\w[\w-]+\.pdf", name, re.ASCII) for name in names)


def test_only_our_own_captions_are_cited():
    caption = figure("a", 1).caption
    text = (Span("Figure 1, Figure 12, Figure 1.5, figure\xa01."), Span("Figure 1", True))
    shown = ["#" if isinstance(one, Mention) else one.text for one in pieces(text, [caption])]
    assert "".join(shown) == "Figure #, Figure 12, Figure 1.5, figure\xa0#.Figure 1"


def test_long_names_give_way_and_numbers_do_not():
    short, long = (column_widths(table([name]), 499, fill=False) for name in ("age", "age " * 99))
    assert sum(short) < 499
    assert sum(column_widths(table(["age"]), 499)) == pytest.approx(499)
    assert sum(long) == pytest.approx(499)
    assert long[1:] == short[1:]
