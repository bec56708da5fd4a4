import pytest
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
