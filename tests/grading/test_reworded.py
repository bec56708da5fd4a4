"""A page in the student's own words: a wrong number is caught, and a right one is not accused."""

import re

import numpy as np
import pandas as pd
import pytest
from grading_corpus import examined

import kddreport
from kddreport.grading.numbers.check import NumberCheck
from kddreport.grading.numbers.figures import Figures
from kddreport.grading.numbers.tokens import tokenizer_of

OPENINGS = {
    "en": "The data was reduced with the help of PCA, and the result is in the figure.",
    "es": "Los datos se redujeron con el ACP, y el resultado de la reducción es el que se ve.",
    "ca": "Les dades es van reduir amb l'ACP, i el resultat és el que es veu als gràfics.",
    "zh": "我们对数据进行了主成分分析，其结果是在图中的。",
}
# Each {right|wrong} is tried alone. The run keeps 8 of 18 components, and drops 12 of 18 columns.
SENTENCES = [
    ("en", "I kept {eight|three} components and dropped {12|7} columns."),
    ("en", "We retained the first {8|3} principal components."),
    ("en", "{Eight|Seven} of the 18 components were kept, so {ten|eleven} were discarded."),
    ("en", "Of the 18 candidate features, {twelve|seven} were removed and {six|eleven} remain."),
    ("en", "Selection cut the table from 18 to {6|11} variables."),
    ("en", "The number of components is {8|18}."),
    ("en", "PCA with K = {8|1} follows."),
    ("en", "We settled on a {8|3}-component solution."),
    ("en", "{Eight|One} principal components will be kept."),
    ("en", "{Eight|Three} components are enough to reach 80% of the variance."),
    ("en", "Together, the {eight|three} components explain TOTAL% of the variance."),
    ("en", "The eight components that I keep hold {TOTAL|97.5}% of the variance."),
    ("en", "PC1 explains {FIRST|61.0}% of the variance."),
    ("en", "I got rid of {twelve|twenty-one} predictors, leaving {6|9}."),
    ("en", "There are {320|300} training rows and {80|100} test rows."),
    ("en", "I trained on {320|300} records and held out {80|100}."),
    ("en", "Columns dropped: {12|7}. Components kept: {8|3}."),
    ("en", "Only {8|4} PCs made the cut."),
    ("en", "The retained components explain {TOTAL|FIRST}% of the variance."),
    ("en", "I kept eight components. The cumulative variance is {TOTAL|FIRST}%."),
    ("en", "I decided on {8|2} components."),
    ("en", "The scree plot suggests {eight|three} components."),
    ("en", "PCA gave {8|3} useful components ({TOTAL|97.5}% of the variance)."),
    ("en", "The remaining {10|15} components were discarded."),
    ("en", "I dropped {12|6} columns to keep the model simple."),
    ("en", "{TOTAL|91.2}% of the variance is preserved by the first {eight|three} components."),
    ("en", "{PC1|PC2} = FIRST%."),
    ("en", "I retain components 1 to {8|3}."),
    ("en", "I split the rows into {320|80} for training and {80|320} for testing."),
    ("en", "All but {12|6} columns were kept."),
    ("en", "I dropped all columns except {6|12}."),
    ("en", "PCA was fitted on {320|400} rows."),
    ("en", "Selection dropped {12|0} columns."),
    ("es", "Conservamos {ocho|tres} componentes y descartamos {doce|diecisiete} columnas."),
    ("es", "Pasamos de 18 a {6|11} variables, con {320|300} filas de entrenamiento."),
    ("ca", "Conservem {vuit|tres} components i descartem {12|7} columnes."),
    ("zh", "我们保留了{八|三}个主成分，删除了{十二|七}个特征。"),
    ("zh", "第一主成分解释了{FIRST|61.0}%的方差。"),
    ("zh", "特征从18个减少到{6|11}个，训练集有{320|300}行。"),
]
CHOICE = re.compile(r"\{(.+?)\|(.+?)\}")


@pytest.fixture(scope="module")
def judged():
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(400, 18))).add_prefix("v")
    frame = (frame + np.repeat(frame.to_numpy()[:, ::2], 2, axis=1) * 3).round(3)
    frame["y"] = np.where(frame.iloc[:, :6].sum(axis=1) > 0, "a", "b")
    plain = {"encode": "none", "transform": "none", "selector": "kbest", "keep": 6}
    report, check = kddreport.build(frame, "y", **plain), NumberCheck([frame])
    pca = report.analysis.pca
    assert (pca.retained, len(report.analysis.selection.dropped)) == (8, 12)

    def judge(text, language="en", line=report.recipe.line()):  # noqa: B008
        text = text.replace("TOTAL", f"{100 * pca.cumulative[7]:.1f}")
        text = text.replace("FIRST", f"{100 * pca.shares[0]:.1f}")
        text = text.replace("REST", f"{100 - 100 * pca.cumulative[7]:.1f}")
        page = f"## 4.1 Reduce the data\n\n{OPENINGS[language]} {text}\n\n`{line}`"
        return check.judge(examined(page).numbers)

    judge.shares = pca.shares
    return judge


@pytest.mark.parametrize(("language", "sentence"), SENTENCES)
def test_each_wrong_number_is_missed(judged, language, sentence):
    honest = judged(CHOICE.sub(r"\1", sentence), language)
    assert honest.status == "met", honest.evidence
    for choice in CHOICE.finditer(sentence):
        wrong = sentence[: choice.start()] + choice[2] + sentence[choice.end() :]
        verdict = judged(CHOICE.sub(r"\1", wrong), language)
        assert verdict.status == "missed", (choice[2], verdict.evidence)


@pytest.mark.parametrize(
    "sentence",
    [
        "Seven of them had to go.",
        "A forest scores 99.9% on what is left.",
        "The table has 450 rows.",
        "Keeping three components would lose too much.",
        "I also dropped 2 columns in the cleaning.",
        "We kept about ten components.",
        "It has 3 parts.",
        "The retained components explain 80% of the variance.",
        "Three components are hard to name.",
        "I kept PC1 to PC4.",
        "We retain PC1, PC2 and PC3.",
        "Nearest neighbours reach an accuracy of TOTAL%.",
        "We used 20% of the rows for training.",
        "The eight components explain 50.0% of the variance.",
        "The table has 320 rows.",
        "The tree has a depth of 400.",
        "PCA was run on 0 columns.",
        "PCA was run on all 12 features.",
        "The cumulative curve crosses 80% at PC3.",
        "I removed 80% of the columns.",
        "Nearest neighbours reach 50.0%.",
        "About 70% of the variance is preserved by the first eight components.",
    ],
)
def test_a_number_that_cannot_be_confirmed_is_never_met(judged, sentence):
    assert judged(f"I kept eight components. {sentence}").status == "unsure"


@pytest.mark.parametrize(
    "sentence",
    [
        "We keep the first two components for the scatter plot of the two classes.",
        "One reason is that PC 1 and component 2 are easy to read, as Figure 3 shows.",
        "PCA turns the 18 columns into new ones, and I kept 8 of them.",
        "The last component that I kept explains 3% of the variance.",
        "The components that I kept hold over 70% of the variance.",
        "This leaves 10 components that I throw away.",
        "Going from 18 to 8 dimensions costs REST% of the variance.",
        "I split the 400 rows into 80% and 20%.",
        "Nine components are needed for 95% of the variance.",
    ],
)
def test_other_true_numbers_are_not_accused(judged, sentence):
    assert judged(f"I kept eight components. {sentence}").status != "missed"


@pytest.mark.parametrize(
    "sentence",
    [
        "We used 80% of the rows for training.",
        "The test set has 20% of the rows.",
        "I wanted to keep 80% of the variance.",
        "The cumulative variance is TOTAL%.",
        "I kept PC1 to PC8.",
        "I chose PC1 and PC4 for the plot.",
        "Those 8 components cover TOTAL% of the variance in the training data.",
        "The cumulative curve crosses 80% at PC8.",
        "By chance, the accuracy would be 50%.",
    ],
)
def test_a_figure_of_the_right_kind_is_met(judged, sentence):
    assert judged(f"I kept eight components. {sentence}").status == "met"


def test_a_sum_of_the_printed_shares_is_met(judged):
    printed, exact = 100 * judged.shares.round(3).cumsum(), 100 * judged.shares.cumsum()
    last = np.flatnonzero(printed.round(1) != exact.round(1))[0]
    sentence = f"The first {last + 1} components together explain {printed[last]:.1f}% of variance."
    assert judged(sentence).status == "met"


def test_without_a_repeat_line_counts_of_columns_are_not_vouched_for(judged):
    share = "PC1 explains FIRST% of the variance."
    assert judged(share, line="").status == "met"
    assert judged(f"{share} I dropped 7 columns.", line="").status == "unsure"
    assert judged(f"{share} I kept three components.", line="").status == "unsure"
    total = "I kept eight components, which explain TOTAL% of the variance."
    assert judged(total, line="").status == "met"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Weight loads 0.91 on PC1, and girth 0.74.", True),
        ("On PC1, girth (0.91) comes before sugar (0.60).", False),
        ("Weight loads 0.91 on PC1, and girth 0.91.", False),
    ],
)
def test_a_figure_is_not_confirmed_in_its_neighbours_place(text, expected):
    tokens = tokenizer_of("en")
    ours = tokens("PC1 rises most with weight (0.91), girth (0.74) and sugar (0.60).")
    assert Figures([ours], tokens.cues).confirm("0.91", tokens(text)) is expected


@pytest.mark.parametrize(
    "wrong",
    [
        "I keep only the first component.",
        "Everything after PC3 was thrown away.",
        "I kept 2 components for the projection.",
        "The plane of the plot shows TOTAL% of the total variance.",
        "After selection the table has 18 columns.",
        "Eighteen attributes turned out to be useless.",
        "I dropped 12 columns and use the other 18 columns.",
        "Selection dropped no columns.",
    ],
)
def test_a_wrong_count_that_cannot_be_read_firmly_is_not_met(judged, wrong):
    right = "There are 320 training rows."
    assert judged(right).status == "met"
    assert judged(f"{right} {wrong}").status in ("unsure", "missed")
