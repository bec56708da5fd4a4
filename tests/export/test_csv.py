import csv
import io
import re

import numpy as np
import pandas as pd
from hypothesis import given, settings
from hypothesis import strategies as st

from kddreport.core.dtypes import TEXT
from kddreport.export.csv import GUARD, header_line, inert, lines


def parsed(data):
    return list(csv.reader(io.StringIO(data.decode(), newline="")))


def test_formulas_are_disarmed_and_numbers_are_not():
    cells = ["=1+1", "@x", " -a", "-1+2", "-1", "+2.5", "-1e3", "a=b", None]
    expected = ["'=1+1", "'@x", "' -a", "'-1+2", "-1", "+2.5", "-1e3", "a=b", ""]
    frame = pd.DataFrame({"label": pd.array(cells, TEXT), "value": -1.5})
    assert parsed(lines(frame)) == [[cell, "-1.5"] for cell in expected]
    assert parsed(header_line(cells[:-1])) == [expected[:-1]]


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.tuples(st.text('a,"\r\n 好'), st.floats(allow_infinity=False))))
def test_cells_come_back_as_they_were(rows):
    texts, numbers = [f"x{text}" for text, _ in rows], np.array([number for _, number in rows])
    back = parsed(lines(pd.DataFrame({"text": pd.array(texts, TEXT), "number": numbers})))
    assert [text for text, _ in back] == texts
    np.testing.assert_array_equal([float(number or "nan") for _, number in back], numbers)


@given(st.text("'=-@ \t1a", max_size=5))
def test_the_guard_can_be_undone(cell):
    assert re.sub(GUARD, r"\1", inert(cell)) == cell
