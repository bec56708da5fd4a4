import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from samples import factor_table

import kddreport
from kddreport import InputError
from kddreport.core.options import Options
from kddreport.core.recipe import Recipe


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"treshold": 0.9}, "Did you mean 'threshold'"),
        ({"threshold": 80}, "between 0 and 1"),
        ({"threshold": "nan"}, "between 0 and 1"),
        ({"seed": 1.5}, "whole number"),
        ({"route": "all"}, "Choose from: both, pca, select"),
        ({"split": "group"}, "group:COLUMN"),
        ({"role": "age"}, "NAME=VALUE"),
        ({"components": 2, "criterion": "kaiser"}, "Give one of them"),
        ({"route": "pca", "selector": "tree"}, "selects no columns"),
        ({"route": "select", "method": "fa"}, "keeps no components"),
        ({"method": "fa", "scale": "none"}, "standardised"),
        ({"keep": 3, "selector": "filter"}, "--selector"),
        ({"segments": 3, "balance": "over"}, "--balance over needs a target"),
        ({"segments": 3, "selector": "kbest"}, "--selector kbest needs a target"),
        ({"balance": "smote", "encode": "target"}, "--balance over"),
        ({"master": "local[2]"}, "--engine spark"),
    ],
)
def test_nonsense_is_refused_in_a_sentence(values, message):
    with pytest.raises(InputError) as caught:
        kddreport.build("never read.csv", **values)
    assert re.search(message, caught.value.with_flags)


def test_values_may_be_given_as_text_lists_or_tables():
    options = Options.of(
        {"test-size": "0.3", "exclude": "a", "missing": {"b": [0, -1]}, "role": ["x=y=id"]}
    )
    assert options == Options(
        test_size=0.3, exclude=("a",), missing=("b=0", "b=-1"), role={"x=y": "id"}
    )


names = st.text(st.characters(exclude_categories=["Cs"]), min_size=1, max_size=12)


@given(names, st.lists(names, max_size=30), st.sampled_from([None, ";", "\t", " "]))
def test_the_repeat_line_reads_back_after_being_wrapped(target, excluded, delimiter):
    values = {"target": target, "exclude": excluded, "delimiter": delimiter, "seed": 7}
    recipe = Recipe("0.1.0", "0123abcd", None, Options.of(values))
    page = f"Some text.\nTo repeat this run: {recipe.line()}".replace(" ", "\n ")
    assert Recipe.find(page, filter(None, [recipe.settings_file()])) == recipe


def test_the_repeat_line_cannot_name_a_file():
    with pytest.raises(InputError, match="altered"):
        Recipe.find("[kddreport 0.1.0; table=0123abcd; target=y; templates=elsewhere]")


def test_a_long_line_needs_its_own_settings_file():
    recipe = Recipe("0.1.0", "0123abcd", None, Options(target="y", exclude=("long name",) * 20))
    with pytest.raises(InputError, match="settings file"):
        Recipe.find(recipe.line(), [recipe.settings_file().replace("seed=42", "seed=1")])


@pytest.mark.parametrize("selector", ["filter", "stepwise"])
@pytest.mark.parametrize("values", [{"target": "y", "route": "pca"}, {"segments": 2}])
def test_a_general_selector_gives_way_where_nothing_can_be_selected(selector, values):
    assert kddreport.build(factor_table(), selector=selector, **values).analysis.selection is None
