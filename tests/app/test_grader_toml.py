import copy
import random
import re
import tomllib

import pytest

from kddreport.app.grader.toml_text import TomlText

BY_HAND = '''\
# c0
"a.pdf".x = "met"   # c1
'b #=' = { x = 1, y = { points = 1, note = "#no" } } # c2
"a.pdf".y.status = "missed" # c3
"a.pdf".y.note = """two
[lines] # inside"""

[c] # c4
x = 1.5
# c5
[c.y] # c6
points = 2

["陈".x]
status = "met" # c7'''
VALUES = None, "met", 0.5, 2.0, 'a "b"\n\\ \x7f\x1b 😀', {"points": 1.5, "note": "# x"}, ["a", "b"]


@pytest.mark.parametrize("seed", range(40))
def test_any_changes_give_those_values_and_keep_every_comment(seed):
    draw, text = random.Random(seed).choice, BY_HAND.replace("\n", "\r\n" if seed % 2 else "\n")
    expected = copy.deepcopy(tomllib.loads(text))
    edited = TomlText(text)
    for _ in range(10):
        name, key, value = draw(["a.pdf", "b #=", "c", "陈", "new"]), draw("xyz"), draw(VALUES)
        expected.setdefault(name, {})[key] = value
        edited = draw([edited, TomlText(text)])
        edited.set((name, key), value)
        text = str(edited)
        assert _filled(tomllib.loads(text)) == _filled(expected)
    assert re.findall(r"# c\d", text) == [f"# c{n}" for n in range(8)]
    assert text.count("\r\n") == text.count("\n") * (seed % 2)


def _filled(tables):
    return {(n, k): v for n, table in tables.items() for k, v in table.items() if v is not None}


def test_a_table_that_is_commented_out_can_be_read_and_added_again():
    text = TomlText('[t.a]\nx = """1\n2"""\n[t.b]\nx = 2\n')
    text.comment_out(("t", "a"))
    text.add_table(("t", "a"))
    text.set(("t", "a", "x"), 3)
    assert str(text) == '# [t.a]\n# x = """1\n# 2"""\n[t.b]\nx = 2\n\n[t.a]\nx = 3\n'
