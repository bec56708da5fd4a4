import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kddreport.app.student.choices import CONTROLS, Edit, edited
from kddreport.app.student.messages import in_app_terms
from kddreport.app.student.project import Project
from kddreport.core.options import flag


@pytest.mark.parametrize(
    "before, edit, after",
    [
        ({"criterion": "kaiser"}, Edit("components", "2"), {"components": "2"}),
        ({"components": "2"}, Edit("criterion", "cumulative"), {}),
        ({"exclude": ["a"]}, Edit("keep_column", "a"), {"keep_column": ["a"]}),
        ({"role": {"a": "id"}}, Edit("role", "excluded", "a"), {"exclude": ["a"]}),
        ({"exclude": ["a"]}, Edit("role", "", "a"), {}),
        ({"exclude": ["a=b"]}, Edit("role", "a=b=flag"), {"role": {"a=b": "flag"}}),
        ({"role": {"a": "id"}, "task": "regression"}, Edit("target", "a"), {"target": "a"}),
        ({"missing": ["0", "9"]}, Edit("missing", "", "0"), {"missing": ["9"]}),
        ({"missing": ["0", "9"]}, Edit("missing"), {}),
    ],
)  # fmt: skip
def test_the_latest_choice_displaces_those_that_it_contradicts(before, edit, after):
    assert edited(before, [edit]) == after


@pytest.mark.parametrize(
    "message, text, offers",
    [
        ("Give --last-row 9 to stop.", "Set Last row to 9 to stop.", [("last_row", "9")]),
        ("Try --encoding cp1252.", "Set Encoding to cp1252.", [("encoding", "cp1252")]),
        ("Give --role 'a b=flag' now.", "Set Role to a b=flag now.", [("role", "a b=flag")]),
        ("--keep 7 is too many.", "Columns to keep: 7 is too many.", []),
        ("Leave out --keep, or not.", "Clear Columns to keep, or not.", [("keep", "")]),
        ("--text needs words.", "Text column needs words.", []),
        ("Or --exclude year.", "Or Leave out: year.", [("exclude", "year")]),
        ("Add --target COLUMN.", "Set Target.", []),
        ("Of --appendix.", "Of Appendix.", [("appendix", "true")]),
        ("The column '--seed' and a--seed.", "The column '--seed' and a--seed.", []),
    ],
)
def test_flags_become_controls_and_their_values_buttons(message, text, offers):
    said = in_app_terms(message, {"keep": "7"}, ["year"])
    assert "".join(span.text for span in said.text) == text
    assert [edit[:2] for edit in said.offers] == offers


@given(st.sampled_from(list(CONTROLS)), st.text(" '\"=a1,."))
def test_no_flag_is_left_whatever_follows_it(name, rest):
    said = in_app_terms(f"Give {flag(name)} {rest}", {})
    assert said.controls == (name,) and not any(re.search("--", one.text) for one in said.text)


def test_typing_in_one_field_is_undone_at_once(tmp_path):
    project = Project.create(tmp_path, tmp_path / "table.csv", {})
    for edit in (("seed", "1"), ("seed", "2"), ("title", "M"), ("title", "Mine"), ("title", "")):
        project.edit([Edit(*edit)])
    assert [state.choices for state in Project.load(tmp_path).states] == [
        {}, {"seed": "1"}, {"seed": "2"}, {"seed": "2", "title": "Mine"}, {"seed": "2"}
    ]  # fmt: skip
