"""What the page says that an axis means, and what it leaves to the next page."""

import numpy as np
import pandas as pd
import pytest

import kddreport
from kddreport.core import languages
from kddreport.core.document import Paragraph, plain
from kddreport.tables.themes import THEMES, theme_of


def paragraphs(report):
    blocks = (one for one in report.document.blocks if isinstance(one, Paragraph))
    return {one.lead: plain(one.text).replace("\xa0", " ") for one in blocks}


def table(first, second=("p", "q"), rows=300):
    """Two independent factors. A name that starts with a minus falls with its factor."""
    random = np.random.default_rng(0)
    factors, columns = random.normal(size=(2, rows)), {}
    for factor, names in zip(factors, (first, second), strict=True):
        for name in names:
            sign = -1 if name[0] == "-" else 1
            columns[name.lstrip("-")] = sign * factor + 0.5 * random.normal(size=rows)
    return pd.DataFrame(columns).assign(y=factors[0] + random.normal(size=rows) > 0)


def reading(frame, **options):
    return paragraphs(kddreport.build(frame, "y", **options))["Reading."]


@pytest.mark.parametrize(
    ("names", "meaning"),
    [
        (["wing_length", "BodyMass", "tail width"], "PC1 mainly reflects size: it rises with"),
        (["体重", "身高", "翅膀长度"], "PC1 mainly reflects size"),
        (["sysBP", "diaBP", "bmi", "waist"], "PC1 combines b"),
        (["hp", "cylinders", "-city_mpg", "-highway_mpg"], "PC1 contrasts "),
        (["hours_spent_reading", "hours_spent_online", "days spent away"], "reflects time spent"),
        (["length", "a", "b"], "PC1 rises"),
        (["length", "-width", "a"], "PC1 rises"),
        (["account length", "length of stay", "history length"], "PC1 rises"),
    ],
)
def test_an_axis_is_named_only_if_its_columns_share_a_theme(names, meaning):
    assert meaning in reading(table(names))


def test_a_theme_names_one_axis_and_gives_way_to_the_students_own_name():
    frame = table(["length", "width", "height"], ["mass", "area"])
    assert reading(frame).count("reflects size") == 1
    assert "PC1, read here as “bulk”, rises" in reading(frame, axis={"PC1": "bulk"})


@pytest.mark.parametrize("lang", languages.available())
def test_every_theme_has_its_words(lang):
    sentences = languages.read_toml(languages.SHIPPED / lang / "axes.toml")
    assert {key[6:] for key in sentences if key.startswith("theme.")} == THEMES.keys()


@pytest.mark.parametrize("name", ["page", "mileage", "shear_stress", "wind dir", "latency"])
def test_a_word_inside_another_or_in_another_sense_is_no_theme(name):
    assert theme_of(name) is None


def test_clouds_are_put_down_to_the_flag_that_makes_them():
    frame = table(["a", "b"])
    assert "separate clouds" not in reading(frame)
    is_male = frame.index % 2 == 0
    frame = frame.assign(sex=np.where(is_male, "m", "f"), p=frame["p"] + 9 * is_male)
    frame["q"] += 9 * is_male
    assert "The separate clouds come from sex." in reading(frame, encode="famd")


def test_many_classes_along_one_axis_are_not_called_unproven():
    random = np.random.default_rng(0)
    level = random.normal(size=4000)
    frame = pd.DataFrame(level[:, None] + random.normal(size=(4000, 4)) / 2).add_prefix("x")
    frame["y"] = pd.qcut(level + random.normal(size=4000), 9, labels=list("abcdefghi"))
    text = reading(frame)
    assert "overlap heavily" in text
    assert "PC1 separates most" in text


def test_a_long_tailed_target_is_scored_by_its_ranks():
    frame = table(["a", "b", "c"], rows=5000)
    analysis = kddreport.build(frame.assign(y=np.exp(0.7 * frame.pop("a"))), "y").analysis
    assert analysis.selection.search.on_ranks
    assert analysis.projection.on_ranks


def test_the_next_page_gives_every_reason_that_a_wide_page_leaves_out():
    frame = table([f"a{at}" for at in range(30)])
    frame = frame.assign(**{f"twice{at}": 2 * frame[f"a{at}"] for at in range(6)})
    said = paragraphs(kddreport.build(frame, "y"))
    assert "twice5" not in said["Preparation."]
    assert "twice5 (computed from a5)" in said["Preparation in full."]


def test_an_axis_of_a_few_far_rows_brings_a_second_plane():
    frame = table(["a", "b", "c"], rows=1000)
    is_odd = frame.index % 100 == 0
    frame = frame.assign(u=-50.0 * is_odd + frame.pop("p"), v=-50.0 * is_odd + frame.pop("q"))
    frame["w"] = np.random.default_rng(1).normal(size=1000) + frame["a"] / 3
    assert "As PC2 rests on a few rows, PC1–PC3 is added" in reading(frame)


def test_an_unreadable_target_is_counted_once():
    frame = table(["a", "b"]).assign(y=lambda one: one["a"].round(2).astype(str))
    frame.loc[:4, "y"] = "on request"
    procedure = paragraphs(kddreport.build(frame, "y"))["Procedure."]
    assert "5 rows had no usable target" in procedure
    assert "unreadable" not in procedure


def test_the_class_that_lies_farthest_out_is_named():
    frame = table(["a", "b", "c"])
    frame["y"] = np.where(frame[["a", "b", "c"]].mean(axis=1) < -1, "faulty", "sound")
    assert "PC1 separates most, with class faulty lowest" in reading(frame)


def test_a_fit_that_is_too_good_states_what_it_assumes():
    frame = table(["a", "b"])
    noise = np.random.default_rng(1).normal(size=300)
    for size, is_said in ((0.2, True), (1, False)):
        report = kddreport.build(frame.assign(y=frame["a"] + frame["p"] + size * noise), "y")
        assert ("only if known beforehand" in paragraphs(report)["Selection."]) == is_said
