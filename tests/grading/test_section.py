import pytest
from grading_corpus import examined
from hypothesis import given, settings
from hypothesis import strategies as st

from kddreport.grading.readers.markup import read_markdown
from kddreport.grading.section import find_section

FILLER = "Earlier and later steps have plenty to say for themselves as well.\n\n"
BODY = "This sentence stands inside the fourth step."
CONTENTS = (
    "4. Data transformation\n\n4.1 Reduce the data\n\n4.2 Project the data\n\n5. Data mining\n\n"
)


def step_text(markdown):
    section = find_section(read_markdown("a.md", markdown.encode()).passages)
    return (
        [one.text for one in section.passages if one.kind == "text"] if section.is_found else None
    )


@pytest.mark.parametrize("mark", ["## {}", "**{}**"])
@pytest.mark.parametrize(
    ("opening", "closing"),
    [
        ("4. Data transformation", "5. Data-mining method(s) selection"),
        ("Step 4: Data Transformation", "Step 5: Choosing the task"),
        ("STEP 4", "STEP 5"),
        ("4.1 Data Reduction", "5.1 Objectives"),
        ("4.1)Reduce the Data", "5.1)Match the objectives"),
        ("4.2 Project the data", "5 Data Mining Methods"),
        ("IV. Data Transformation", "V. Algorithm selection"),
        ("Data Transformation", "Data Mining Method Selection"),
        ("Step 5: Data reduction and projection", "6.1 Models"),
        ("Paso 4: Reducción y proyección de datos", "Paso 5: Elección del método"),
        ("4.1 Reduir les dades", "5. Mètodes de mineria"),
        ("四、数据转换", "五、数据挖掘方法选择"),
        ("第 4 步：数据归约与投影", "5.1 方法"),
    ],
)
def test_headings_that_students_write(mark, opening, closing):
    parts = [
        CONTENTS,
        "# 1. Introduction",
        FILLER,
        mark.format(opening),
        BODY,
        mark.format(closing),
    ]
    assert step_text("\n\n".join([*parts, FILLER])) == [BODY]


def test_lists_and_labels_do_not_end_the_step():
    inside = ["Interpretation", "2. Data transformation", "4. Run it", "5. Select the model"]
    report = "\n\n".join(["4.1 Reduce the data", *(f"**{one}**" for one in inside), BODY])
    assert step_text(report + "\n\n5.1 Methods\n\n" + FILLER)[-1] == BODY


LATER = [f"**{n}.{m} Later work**\n\n{FILLER}" for n in (5, 6, 7, 8) for m in (1, 2)]


@pytest.mark.parametrize(
    "look_alike", ["5.1 Perimeter", "5.1 Method selection will use the columns that are kept here."]
)
def test_a_number_out_of_sequence_does_not_end_the_step(look_alike):
    parts = ["**4.1 Reduce the data**", look_alike, FILLER, "**4.2 Project the data**", BODY]
    assert step_text("\n\n".join([*parts, *LATER]))[-1] == BODY


def test_the_repeat_in_step_8_is_not_the_step():
    repeat = [
        "4 Data transformation",
        "4.1 Reduce the data",
        FILLER,
        "4.2 Project the data",
        FILLER,
    ]
    parts = ["**4.1 Data reduction**", BODY, "**4.2 Logarithms**", BODY, *LATER, *repeat]
    assert step_text("\n\n".join(parts)) == [BODY, BODY]


def test_titles_of_the_students_own_beat_a_stock_title_in_step_3():
    own = ["# 4. Making it smaller", "## 4.1 Principal components", BODY, "## 4.2 A view", BODY]
    assert step_text("\n\n".join(["## 3.6 Feature selection", FILLER, *own])) == [BODY, BODY]
    other = ["# 4. Results", "## 4.1 Accuracy", BODY, "## 4.2 Errors", BODY]
    assert step_text("\n\n".join(other)) is None


def test_step_5_ends_the_step_whatever_its_title():
    parts = ["**4. Data transformation**", BODY, "**5. Choosing an approach**", FILLER]
    assert step_text("\n\n".join(parts)) == [BODY]


def test_a_running_head_does_not_start_the_step_early():
    parts = ["4 DATA TRANSFORMATION", FILLER, "4 Data transformation", BODY, "5 Data mining"]
    assert step_text("\n\n".join(parts)) == [BODY]


def test_the_parts_give_an_unnumbered_step_its_number():
    parts = ["Data transformation", "4.1 Reduce the data", BODY, "5.1 My goals", FILLER]
    assert step_text("\n\n".join(parts)) == [BODY]


def test_a_long_report_with_no_step_4_is_left_to_the_grader():
    verdicts = examined(FILLER * 300).verdicts
    assert {one.status for code, one in verdicts.items() if code != "no-leakage"} == {"unsure"}


def test_a_short_file_with_no_heading_is_step_4():
    assert examined("We took the log of income.").verdicts["projection"].status == "met"


FRAGMENTS = ["# ", "4.", "4.1 ", "5", "Reduce the data", "\n\n", "![](a)", "Figure 1", "PCA ", "%"]
FRAGMENTS += [
    "PC1 ",
    "80",
    " components ",
    "variance",
    "[kddreport ",
    "第",
    "\\",
    "{",
    "}",
    "$",
    "<p",
]


@settings(max_examples=60)
@given(
    st.lists(st.sampled_from(FRAGMENTS) | st.text(max_size=4)), st.sampled_from(["md", "tex", "py"])
)
def test_any_text_gets_verdicts_or_an_error(fragments, suffix):
    found = examined("".join(fragments), f"a.{suffix}")
    assert bool(found.error) != (len(found.verdicts) == 13)


ELSEWHERE = "Two volunteers weighed the fruit in autumn and copied each reading into a sheet. " * 4
RESULTS = [
    "We ran PCA on the nine measurements, since they are correlated.",
    "Figure 3 is the scree plot. Three components explain 84% of the variance.",
    "Figure 4 plots PC1 against PC2.",
    "The two varieties overlap in the middle.",
]
THEORY = ["PCA is a technique that finds eigenvectors. Each principal component is a sum."] * 2
CLUSTERS = ["We ran k-means on PC1 and PC2 of the training set. Its elbow is at 4 clusters."] * 4


def coursework(*parts):
    padding = [ELSEWHERE] * 15
    return "\n\n".join(["# Orchards", *padding, *parts, "## Conclusion", *padding])


@pytest.mark.parametrize("mark", ["## {}", "{}"])
@pytest.mark.parametrize(
    "title", ["Principal Component Analysis", "III. Conducting PCA", "Results", "3 主成分分析"]
)
@pytest.mark.parametrize("following", ["K-means clustering", "IV. Logistic regression"])
def test_pca_is_found_by_its_content_and_ends_where_another_method_begins(mark, title, following):
    parts = ["## Method", *THEORY, "## Data transformation", *[ELSEWHERE] * 9, mark.format(title)]
    text = step_text(coursework(*parts, *RESULTS, mark.format(following), *CLUSTERS))
    assert [one for one in text if one != title] == RESULTS


def test_a_contents_page_is_not_marked():
    contents = [f"{n}. {title} . . . . . {n}" for n, title in enumerate(["PCA", "Scree plot"] * 9)]
    assert step_text("\n\n".join([*contents, coursework("## Results", *RESULTS)])) == RESULTS


def test_a_list_of_figures_holds_no_figure():
    listed = "Figure 2. Scree plot of the PCA ........ 9"
    assert examined(f"We ran PCA.\n\n{listed}").verdicts["scree-plot"].quote != listed


def test_the_whole_part_under_a_heading_on_pca_is_marked():
    findings = [
        "### 3.2 Findings",
        ELSEWHERE.strip(),
        "The two varieties differ most in their size.",
    ]
    report = coursework("## 3 PCA", "### 3.1 Results", *RESULTS, *findings, "## 4 Costs", BODY)
    assert step_text(report) == [*RESULTS, *findings[1:]]


def test_a_later_heading_on_pca_does_not_cut_off_the_result_above_it():
    share = "The first two principal components hold 70% of the variance."
    assert share in step_text(coursework("## Results", share, "## PCA plots", *RESULTS))


def test_many_pages_with_few_words_are_found_by_their_content():
    found = examined("\f".join(["Orchards", "Our data", "Our aims", *RESULTS]), "a.txt")
    assert found.verdicts["trees-raw"].status == "missed"


def test_a_title_on_reduction_does_not_hide_the_analysis():
    parts = ["# Dimensionality Reduction", "# Part I - Question", BODY, "# Part IV. Analysis"]
    assert step_text("\n\n".join([*parts, *RESULTS]))[-4:] == RESULTS


def test_scaling_counts_before_a_part_on_pca_but_not_in_an_earlier_step():
    scaling = ["## Data preparation", "We standardised every column.", *[ELSEWHERE] * 5]
    for title, expected in (("## PCA", "met"), ("## 4.1 Reduce the data", "missed")):
        report = coursework("## Data understanding", *scaling, title, *RESULTS)
        assert examined(report).verdicts["standardised"].status == expected


def test_an_empty_step_4_is_missed():
    empty = ["## Data transformation", "### Data reduction", "### Data projection", "## Modelling"]
    verdicts = examined("\n\n".join([*[ELSEWHERE] * 70, *empty])).verdicts
    assert {verdicts[code].status for code in ("route", "selection", "projection")} == {"missed"}


def test_a_guess_is_shown_but_decides_nothing():
    told = ["Feature selection by lasso came first, then a log and a square root."] * 3
    found = examined(coursework(*[ELSEWHERE] * 30, "## Work", *told))
    assert found.report == "report.md, line 93 to line 99 (a guess)"
    assert (found.verdicts["projection"].status, found.verdicts["projection"].quote) == (
        "unsure",
        told[0],
    )


PAGES = "\f".join([ELSEWHERE * 9, "\n\n".join(RESULTS), ELSEWHERE * 9, "We took the log of yield."])


def test_the_pages_that_were_marked_are_shown_and_each_quote_has_its_page():
    found = examined(PAGES, "a.txt")
    assert found.report == "a.txt, page 2 (found by its content)"
    assert found.verdicts["scree-plot"].page == 2


@pytest.mark.parametrize("named", ["3-4", "pp. 3-4", "pages 3–4", "page 3 to page 4", " 3 - 9 "])
def test_the_grader_names_other_pages(named):
    found = examined(PAGES, "a.txt", pages=named)
    assert found.report == "a.txt, page 3 to page 4 (named by the grader)"
    assert (found.verdicts["projection"].page, found.verdicts["scree-plot"].page) == (4, None)


def test_named_pages_do_not_excuse_a_report_on_pca_from_its_criteria():
    found = examined(PAGES + "\fThe eigenvalues are in the table.", "a.txt", pages="5")
    assert found.verdicts["scree-plot"].status == "missed"


def test_the_grader_names_a_heading_or_lines():
    report = coursework("## PCA", *RESULTS, "## Second try", "### Logs", "We took the log of age.")
    for named in ("second TRY", "lines 43-47"):
        found = examined(report, pages=named)
        assert found.report == "report.md, line 43 to line 47 (named by the grader)"


@pytest.mark.parametrize("named", ["9-12", "4-2", "cells 1-2", "No such title"])
def test_pages_that_the_report_lacks_are_an_error(named):
    found = examined(PAGES, "a.txt", pages=named)
    assert (named in found.error, found.verdicts) == (True, {})


def test_a_contents_page_alone_is_no_step():
    assert step_text(CONTENTS + "# Introduction\n\n" + FILLER * 5) is None


def test_a_numbered_subheading_does_not_end_the_step():
    parts = ["# 4. Data transformation", "### 5. Select the columns", BODY, "# 5. Data mining"]
    assert step_text("\n\n".join([*parts, FILLER])) == [BODY]


def test_halves_in_the_wrong_order_are_not_surely_step_4():
    pca = "We ran PCA, and three components explain 84% of the variance."
    parts = ["## Data projection", FILLER, "## Feature selection", FILLER * 80]
    found = examined("\n\n".join([*parts, "## Conclusion", FILLER, "## PCA", pca]))
    assert found.report.endswith("(found by its content)")
