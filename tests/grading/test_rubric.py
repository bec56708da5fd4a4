from pathlib import Path

import pytest
from grading_corpus import examined

import kddreport
from kddreport.errors import InputError
from kddreport.grading.rubric import read_rubric

PCA = "## 4.1 Reduce the data\nWe ran PCA because the columns are correlated.\n\n"
OUTLIERS = (
    'outliers = {points = 1, phrases = ["checked for outliers", "valores atípicos", "离群点"]}'
)


@pytest.fixture
def rubric(tmp_path):
    def read(criteria):
        (tmp_path / "r.toml").write_text(f"[criteria]\n{criteria}", "utf-8")
        return read_rubric(tmp_path / "r.toml")

    return read


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("We checked for outliers.", "met"),
        ("Checking the scores for any outlier, I found two.", "met"),
        ("Quitamos un valor atípico.", "met"),
        ("我们删除了两个离群点。", "met"),
        ("We did not check for outliers.", "missed"),
        ("No hay valores atípicos.", "unsure"),
        ("In future work we will check for outliers.", "missed"),
        ("Did you check for outliers?", "missed"),
        ("We checked the table. Outliers are for later.", "missed"),
        ("Next I will check for outliers.", "unsure"),
    ],
)
def test_a_course_adds_a_criterion_with_plain_phrases(rubric, sentence, expected):
    verdict = examined(PCA + sentence, rubric=rubric(OUTLIERS)).verdicts["outliers"]
    assert verdict.status == expected
    assert expected == "missed" or (verdict.quote, verdict.place) == (sentence, "line 4")


@pytest.mark.parametrize(
    "sentence",
    ["The Bartlett test passed.", "We assume a linear link.", "Most columns are well correlated."],
)
def test_a_phrase_need_not_be_repeated_word_for_word(rubric, sentence):
    phrases = """["Bartlett's test", "assumes linearity", "correlated columns"]"""
    own = rubric(f"fit = {{points = 1, phrases = {phrases}}}")
    assert examined(sentence, rubric=own).verdicts["fit"].status == "met"


def test_a_phrase_is_text_and_no_pattern(rubric):
    own = rubric('"my own|one" = {points = 1, phrases = ["(a+)+ <pca> .*"]}')
    assert examined(PCA, rubric=own).verdicts["my own|one"].status == "missed"


def test_phrases_add_to_a_shipped_criterion(rubric):
    taught = rubric('scree-plot = {points = 1, phrases = ["rubble chart"]}')
    for sentence in ("See the rubble chart.", "See the scree plot."):
        assert examined(PCA + sentence, rubric=taught).verdicts["scree-plot"].status == "met"
    assert examined(PCA + "See the rubble chart.").verdicts["scree-plot"].status == "missed"


def test_a_course_writes_a_rule_over_topics(rubric):
    own = rubric('both = {points = 1, met = ["kaiser scree"], applies = ["pca"]}')
    texts = (PCA + "Kaiser's rule and the scree plot agree.", PCA + "See the scree plot.", "Hello.")
    statuses = [examined(text, rubric=own).verdicts["both"].status for text in texts]
    assert statuses == ["met", "missed", "not-applicable"]


@pytest.mark.parametrize(
    ("criterion", "message"),
    [
        ("a = {points = 1}", "Give it phrases"),
        ("a = {points = 1, phrases = []}", "Give it phrases"),
        ('a = {points = 1, phrases = "x"}', "needs a list"),
        ("a = {points = 1, phrases = [3]}", "1 to 12 words"),
        ('a = {points = 1, phrases = ["?"]}', "1 to 12 words"),
        ('a = {points = 1, met = ["skree"]}', "scree"),
        ('a = {points = 1, met = ["-scree"]}', "without a minus"),
        ('a = {points = 1, manual = true, phrases = ["x"]}', "Delete 'phrases'"),
        ('length = {points = 1, phrases = ["x"]}', "Delete 'phrases'"),
    ],
)
def test_a_criterion_that_cannot_work_is_refused(rubric, criterion, message):
    with pytest.raises(InputError, match=message):
        rubric(criterion)


def test_a_rubric_of_0_2_0_is_the_kdd_rubric():
    assert read_rubric(Path(__file__).parents[1] / "fixtures/rubric-0.2.0.toml") == read_rubric(
        "kdd"
    )


def test_the_pca_rubric_is_left_in_the_folder_for_later_runs(tmp_path):
    report = tmp_path / "a.md"
    report.write_text(PCA + "PC1 loads mainly on height and weight.")
    for given in ("pca", None):
        grades = kddreport.check(report, output=tmp_path / "grades", rubric=given)
        statuses = {m.criterion.code: m.verdict.status for m in grades.submissions[0].marks}
        assert statuses["loadings"] == "met"
        assert "trees-raw" not in statuses
    assert "line 1 to line 4" in (tmp_path / "grades/class.html").read_text("utf-8")
