import numpy as np
import pandas as pd
import pytest
from structures import decision, structure

import kddreport
from kddreport.tables.ratings import worded_ratings

AGREEMENT = ["Strongly disagree", "Disagree", "Neutral", "Agree", "Strongly agree"]


@pytest.mark.parametrize(
    "scale",
    [
        "|".join(AGREEMENT),
        "Disagree strongly|Disagree|Somewhat disagree|Neither agree nor disagree|Somewhat agree",
        "Very dissatisfied|Dissatisfied|Neutral|Satisfied|Very satisfied",
        "Not at all anxious|A little anxious|Somewhat anxious|Very anxious",
        "Not important|Slightly important|Moderately important|Important|Very important",
        "Not at all|Slightly|Moderately|Very|Extremely",
        "very_unlikely|unlikely|likely|very_likely",
        "Never|Rarely|Sometimes|Often|Always",
        "no|Sometimes|Frequently|Always",
        "1 - Poor|2 - Fair|3 - Good|4 - Very good|5 - Excellent",
        "No, not rude at all|Yes, somewhat rude|Yes, very rude",
        "Never|Once in a while|About half the time|Usually|Always",
        "Poorest|Poorer|Middle|Richer|Richest",
        "Po|Fa|TA|Gd|Ex",
        "low|med|high|vhigh",
        "Very Low|Low|Moderate|High|VeryHigh",
        "None|Mild|Moderate|Severe",
        "Totalmente en desacuerdo|En desacuerdo|Ni de acuerdo ni en desacuerdo|De acuerdo",
        "Muy insatisfecho|Insatisfecho|Neutral|Satisfecho|Muy satisfecho",
        "Nada|Poco|Bastante|Mucho",
        "Nunca|Casi nunca|A veces|Casi siempre|Siempre",
        "Muy malo|Malo|Regular|Bueno|Muy bueno",
        "Molt en desacord|En desacord|Ni d’acord ni en desacord|D'acord|Molt d'acord",
        "Gens satisfet|Poc satisfet|Bastant satisfet|Molt satisfet",
        "Mai|De vegades|Sovint|Sempre",
        "非常不同意|不同意|一般|同意|非常同意",
        "很不满意|不太满意|一般|比较满意|非常满意",
        "从不|很少|有时|经常|总是",
        "很差|差|一般|好|很好",
        "small|medium|large|extra large",
        "Never|Monthly|Weekly|Daily",
        "18-24|25-29|30-34|80 or older",
        "-10.000)|[10.000-15.000)|[15.000-20.000)|[75.000-",
        "Under 500|500 to 999|1,000 to 1,599|50,000 and over",
        "two|three|four|six|twelve",
        "One|Two|Three|Nine or more",
        "0+|50+|1,000+|10,000,000+",
        "No Income|Below Rs.10000|10001 to 25000|More than 25000",
        "2|3|4|5more",
        "2|4|more",
        "F|D|C+|B-|B|A-|A+",
        "500+|1K+|10K+|1M+",
        "0-35|35-55|55<=",
        "<=20|20-50|>50",
        "'Less than 5 hours'|'5-6 hours'|'7-8 hours'|'More than 8 hours'",
        "do not watch|<1|1|2|3|4|5+",
        "lt $1000|$1000 to 2999|$10000 - 14999|$25000 or more",
        "<12 yrs|12 yrs|13-15 yrs|16 yrs|>16 yrs",
        "Menos de 18|De 18 a 25|Entre 26 y 40|Más de 40",
        "18岁以下|18~25岁|26~40岁|40岁以上",
        "(0.5, 1.5]|(1.5, 2.5]|(2.5, 10.0]",
    ],
)
def test_scales_are_put_in_order(scale):
    labels = scale.split("|")
    steps = worded_ratings({"q": sorted(labels)})["q"]
    assert steps == {label: step for step, label in enumerate(labels, 1)}


@pytest.mark.parametrize(
    "labels",
    [
        "red|green|blue",
        "Yes|No|No internet service",
        "Employed|Unemployed|Not employed",
        "Normal|Abnormal|None",
        "Good|High|Often",
        "Fair|Good|Very Good|Premium|Ideal",
        "1|2|3+",
        "One year|Two years|Three months|Six months",
        "1-2 times a week|3-4 times a month|5-6 times a year",
        "1-2万|3-5千|6-9千",
        "A|B|C|D",
        "A+|A-|B+|O+|AB-",
        "1-1|1-2|1-3|2-3",
        "2019-2020|2020-2021|2021-2022",
        "126/83|125/80|140/90",
        "1-4|14-Oct|15-19",
        "Tier 1|Tier 2|Tier 3",
        "2-Wheel Drive|4-Wheel Drive|6-Wheel Drive",
        "1. White|2. Black|3. Other",
        "married|unmarried|unknown|NA",
    ],
)
def test_other_labels_have_no_order(labels):
    assert not worded_ratings({"q": labels.split("|")})


def test_items_of_one_scale_share_their_steps_and_no_answer_is_missing():
    steps = worded_ratings({"a": AGREEMENT, "b": ["Agree", "Don't know", "Neutral", "Disagree"]})
    assert steps["b"] == {"Disagree": 2, "Neutral": 3, "Agree": 4}


def survey(rows=150):
    random = np.random.default_rng(0)
    mood = random.normal(size=(rows, 1))
    steps = np.clip((mood + random.normal(size=(rows, 6)) + 2).round(), 0, 4).astype(int)
    numbers = pd.DataFrame(steps + 1).add_prefix("Q").assign(y=np.where(mood[:, 0] > 0, "p", "q"))
    words = pd.DataFrame(np.array(AGREEMENT)[steps]).add_prefix("Q").assign(y=numbers["y"])
    return numbers, words


def test_words_give_what_their_numbers_give_in_the_report_and_the_saved_model(tmp_path):
    numbers, words = survey()
    expected = kddreport.build(numbers, "y", export=tmp_path / "numbers")
    report = kddreport.build(words, "y", export=tmp_path / "words")
    np.testing.assert_allclose(report.analysis.pca.eigenvalues, expected.analysis.pca.eigenvalues)

    shouted = words.assign(Q0=words["Q0"].str.upper())
    scores = kddreport.load_model(tmp_path / "words" / "model.json").apply(shouted)
    right = kddreport.load_model(tmp_path / "numbers" / "model.json").apply(numbers)
    pd.testing.assert_frame_equal(scores, right)
    reduced = [kddreport.Reducer().fit_transform(one.drop(columns="y")) for one in (words, numbers)]
    np.testing.assert_allclose(*reduced)


def test_one_option_makes_a_rating_a_category_again():
    words = survey()[1]
    made = decision(structure(words), "ordered")
    assert made.evidence == {"lowest": AGREEMENT[0], "highest": AGREEMENT[-1], "levels": 5}
    assert structure(words, **made.overrule).schema.named("category") == ["Q0"]


@pytest.mark.parametrize(("unknown", "role"), [(10, "measure"), (60, "category")])
def test_a_common_unknown_keeps_the_labels_as_kinds(unknown, role):
    words = survey()[1]
    words.loc[:unknown, "Q0"] = "unknown"
    assert "Q0" in structure(words).schema.named(role)


@pytest.mark.parametrize("silence", ["No response", "Did not answer", "Do not wish to say"])
def test_no_answer_is_not_the_lowest_band(silence):
    assert list(worded_ratings({"q": [silence, "18-24", "25-34", "35+"]})["q"]) == [
        "18-24", "25-34", "35+",
    ]  # fmt: skip


def test_bare_degrees_beside_another_word_are_no_scale():
    assert not worded_ratings({"q": ["no_accessibility", "partially", "completely"]})
