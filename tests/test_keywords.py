import html
import re

import pandas as pd
import pytest
from exporting import panel
from samples import REGIONS

import kddreport
from kddreport.core.keywords import with_keywords


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        ("Add --sample 100000, or not.", "Add sample=100000, or not."),
        ("Use --balance over instead.", "Use balance='over' instead."),
        ("Leave out --split and --test-size.", "Leave out split= and test_size=."),
        ("Give --role 'a b=category'.", "Give role={'a b': 'category'}."),
        ("Add --missing COLUMN=0.", "Add missing=['COLUMN=0']."),
        ("Use --split group:shop.", "Use split='group:shop'."),
        ("Add --keep-column 'my age'.", "Add keep_column=['my age']."),
        ("See --appendix for more.", "See appendix=True for more."),
        ("请加上 --scale standard，或 --seed。", "请加上 scale='standard'，或 seed=。"),
        (
            "The table's '--seed' is empty; it isn't --target.",
            "The table's '--seed' is empty; it isn't target=.",
        ),
        ("See --exclude Sepal.Length.", "See exclude=['Sepal.Length']."),
        ("Try --exclude whatever is late.", "Try exclude= whatever is late."),
        ("Or: --exclude a --exclude 'b'\"'\"'s'", """Or: exclude=['a', "b's"]"""),
        ("--role a=id --role b=id --split plain", "role={'a': 'id', 'b': 'id'}, split='plain'"),
        ("Use --plane 1,3 or --seed or --keep.", "Use plane='1,3' or seed= or keep=."),
        ("--target: there is no column 'x'.", "target: there is no column 'x'."),
        ("Use --figures FOLDER.", "Use save_figures(FOLDER)."),
        ("Run pip --upgrade now.", "Run pip --upgrade now."),
    ],
)
def test_flags_become_keywords(message, expected):
    assert with_keywords(message) == expected


@pytest.mark.parametrize(
    "call",
    [
        lambda: kddreport.build(REGIONS, "health_goal", test_size=2),
        lambda: kddreport.build(REGIONS, "health_goal").with_options(first_figure=0),
        lambda: kddreport.build(REGIONS, "health_goal").split(balanced=True),
        lambda: kddreport.Reducer(components=0).fit([[1, 2]] * 9),
    ],
)
def test_the_library_names_no_flag(call):
    with pytest.raises(kddreport.InputError, match=r"\w=") as caught:
        call()
    assert "--" not in str(caught.value)
    assert "--" in caught.value.with_flags


def test_a_remedy_can_be_pasted_into_build():
    table = pd.read_csv(REGIONS).rename(columns={"spend": "<b>it's"})
    report = kddreport.build(table, "health_goal")
    (noise,) = [one for one in report.findings if one.code == "noise-column"]
    assert "<b>it's" in noise.message
    arguments = eval(f"dict({re.search(r'exclude=.*]', noise.remedy)[0]})")
    assert "<b>it's" not in kddreport.build(table, "health_goal", **arguments).analysis.pca.columns


@pytest.mark.parametrize("lang", ["en", "zh", "es", "ca"])
def test_a_notebook_shows_the_decisions_and_the_findings_under_the_page(lang):
    table = panel().rename(columns={"income": "<b>income"})
    report = kddreport.build(table, "churn", lang=lang)
    assert {"subject", "log"} <= {one.code for one in report.decisions}
    below = report._repr_html_().partition("</iframe>")[2]
    for one in [*report.decisions, *report.findings]:
        assert html.escape(one.message) in below
        assert html.escape(one.remedy) in below
    assert html.escape("split='plain'") in below
    assert "--" not in below
    assert "<b>" not in below


def test_a_target_given_as_values_is_told_to_be_a_name():
    table = pd.read_csv(REGIONS)
    with pytest.raises(kddreport.InputError, match="Give the column's name"):
        kddreport.build(table, table["health_goal"])


def test_check_asks_for_a_report_to_be_saved_first():
    with pytest.raises(kddreport.InputError, match="Save the report"):
        kddreport.check(kddreport.build(REGIONS, "health_goal"))
