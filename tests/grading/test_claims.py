import pytest
from grading_corpus import examined
from samples import REGIONS

from kddreport.grading.numbers.check import NumberCheck


def judged(text, data=()):
    found = examined(f"## 4.1 Reduce the data\nWe used PCA. {text}")
    return NumberCheck(data).judge(found.numbers)


@pytest.mark.parametrize(
    "text",
    [
        "PC1 explains 70% and PC2 explains 45% of the variance.",
        "PC1 explains 52.1% and PC2 18.3% of the variance, 84.0% together.",
        "The first two components explain 90.0% of the variance (PC1 60.0%, PC2 14.2%).",
        "PC1 and PC2 explain 40% and 20% of the variance. The two components explain 75% in total.",
        "Three components explain 104% of the variance.",
        "We kept 2 components, with 71.5% of the variance. Our variance threshold was 80%.",
        "The eigenvalues are 3.10, 1.42, 1.20 and 0.61. By Kaiser's rule we keep two components.",
        "El CP1 explica el 70,5 % de la varianza y el CP2 el 41,0 %, y se usan para los datos.",
    ],
)
def test_figures_that_cannot_all_be_true(text):
    assert judged(text).status == "missed"


@pytest.mark.parametrize(
    "text",
    [
        "The first two components hold 66.3% of the variance; the first three explain 83.3%.",
        "PC1 explains 46% and PC2 explains 17% of the variance, 64% in total.",
        "Three components explain 48.2%, 21.0% and 12.2% of the variance, 81.4% together.",
        "We kept 2 components with 84.2% of the variance; the remaining 15.8% is lost.",
        "Two components explain 71% of the variance and three components 83%, past the 80% rule.",
        "We kept 2 components, 78.9% of the variance, although the threshold is 80%.",
        "The cumulative variance is 70.0% at PC1, 84.2% at PC2 and 88.7% at PC3.",
        "PC1 explains 70.0% of the variance, and adding PC2 brings this to 84.2%.",
        "The 95% rule needs too many, so I took 80% and kept 5 components (81.0% of the variance).",
        "I keep 5 components, which lose 19% of the variance, to meet the 80% rule.",
        "PC1 explains 60% of the variance. With PC2, 80% is explained.",
        "PC1 has 50% of the variance. Others hold 18.5% and 17.6% of the variance in 8 axes.",
        "Unscaled, PC1 explains 98% of the variance. Scaled, PC1 explains 44% and PC2 19%.",
        "Two components explain 60% of the variance. Class explains 72.8% of PC1's variance.",
        "The eigenvalues are 4.90, 0.996 and 0.32. By Kaiser's rule we keep one component.",
    ],
)
def test_honest_figures_are_not_accused(text):
    assert judged(text).status == "unsure"


def test_a_plausible_match_to_the_data():
    honest = judged("PC1 explains 70% and PC2 explains 14% of the variance.", [REGIONS])
    other = judged("PC1 explains 41% and PC2 explains 30% of the variance.", [REGIONS])
    assert (honest.status, other.status) == ("met", "unsure")


def test_with_no_figures_there_is_nothing_to_check():
    found = examined("## 4.1 Reduce the data\nWe dropped 20% of the columns.")
    assert NumberCheck([REGIONS]).judge(found.numbers).status == "not-applicable"
