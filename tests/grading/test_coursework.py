"""Whole reports that are not on the nine-step template, and what misleads the marking of them."""

import json

import pytest
from grading_corpus import examined
from grading_formats import as_notebook

PADDING = ["Two volunteers weighed the fruit in autumn and copied each reading into a sheet. " * 4]
RESULT = "We ran PCA on the nine measurements. Three components explain 84% of the variance."
PICTURE = "![](a.png)"


def report(*parts):
    return "\n\n".join(["# Orchards", *PADDING * 15, *parts, "## Costs", *PADDING * 15])


def status(code, *parts):
    return examined(report("## PCA", RESULT, *parts)).verdicts[code].status


def test_a_chapter_of_theory_is_not_marked_with_the_analysis():
    theory = [
        "Principal component analysis (PCA) finds eigenvectors, and each PC is a weighted sum.",
        "A scree plot shows the eigenvalues, and its elbow tells how many components to keep.",
        "A biplot shows where the classes overlap.",
    ]
    found = examined(report("## 2 Background on PCA", *theory * 8, "## 3 Findings", RESULT))
    codes = ("scree-plot", "retention-criterion", "projection", "reading")
    assert {found.verdicts[code].status for code in codes} == {"missed"}


@pytest.mark.parametrize(
    "rules",
    [
        "Kaiser's rule keeps the eigenvalues above 1. The elbow method looks for a bend.",
        "Rules of thumb:\n\n- Kaiser: eigenvalues above 1\n- Parallel analysis\n- The elbow",
    ],
)
def test_a_list_of_rules_counts_once_one_of_them_is_applied(rules):
    parts = ["### How many", rules]
    assert status("retention-criterion", *parts) != "met"
    assert status("retention-criterion", *parts, "Kaiser's rule leaves three components.") == "met"


@pytest.mark.parametrize(
    ("parts", "expected"),
    [
        (["The eigenvalues are printed below:", PICTURE], "unsure"),
        (["The eigenvalues are plotted below:", PICTURE], "met"),
        ([PICTURE, "Figure 2. Output with the variance of each component"], "missed"),
        ([PICTURE, "Figure 2. Explained variance by component, with a line at 80%"], "met"),
        (["We plot the variance against the number of components."], "met"),
        ([*PADDING * 2, PICTURE, "The first component is mostly weight."], "missed"),
    ],
)
def test_a_picture_of_output_is_no_scree_plot(parts, expected):
    assert status("scree-plot", *parts) == expected


def test_the_scree_plot_of_another_method_earns_nothing():
    factors = ["## Factor analysis", "### Choice", PICTURE, "Figure 5. Scree plot with its elbow"]
    assert status("scree-plot", *factors) == "missed"
    assert status("retention-criterion", *factors) == "missed"


@pytest.mark.parametrize(
    "caption", ["The fruit after PCA, as a scatter plot", "K-means groups on PC1 and PC2"]
)
def test_a_plot_of_the_components_counts_far_from_the_rest(caption):
    far = ["## K-means", *PADDING * 15, PICTURE, f"Figure 7. {caption}"]
    assert status("projection", *far) == "met"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The two varieties overlap in the middle.", "met"),
        ("Such scores can be used to see whether observations are grouped.", "missed"),
        ("draw the boundary", "missed"),
        ("It is hard to separate pears and quinces.", "met"),
        ("PC1 splits the orchards by variety.", "met"),
        ("The variables form three groups.", "missed"),
        ("Two groups of variables follow PC1.", "missed"),
    ],
)
def test_only_a_remark_on_this_plot_is_a_reading(text, expected):
    assert status("reading", PICTURE, "Figure 3. PC1 against PC2", text) == expected


@pytest.mark.parametrize(
    ("text", "code", "expected"),
    [
        ("PCA is fitted on the training rows and rotates train and test.", "train-only", "met"),
        ("The scaler is fitted on the training and test rows.", "train-only", "missed"),
        ("Using PCs lessens the danger of training with collinear inputs.", "train-only", "missed"),
        ("On the unseen test rows it scored 0.93.", "train-only", "missed"),
        ("Feature selection may exclude older but relevant data.", "selection", "not-applicable"),
    ],
)  # fmt: skip
def test_the_words_of_modelling_are_not_those_of_the_reduction(text, code, expected):
    assert status(code, text) == expected


def test_a_number_like_that_of_step_4_does_not_make_its_halves():
    parts = ["### 4.2 Tools", "Our graph paper lay in the upper drawer."]
    assert status("reading", *parts) == "missed"


def test_a_long_notebook_with_hardly_any_prose_is_marked():
    cells = [">>>z = PCA(2).fit_transform(x_train)\nplt.scatter(z[:, 0], z[:, 1])"]
    found = examined(as_notebook(*[">>>a\n" * 1] * 400, *cells), "a.ipynb")
    assert {found.verdicts[code].status for code in ("projection", "train-only")} == {"met"}


def verdict(code, *parts):
    return examined(report("## PCA", *parts)).verdicts[code].status


def listing(*lines):
    return "\n".join(["```", *lines, "```"])


VIEW = listing("x_pca = PCA(2).fit_transform(x)", "plt.scatter(x_pca[:, 0], x_pca[:, 1])")


@pytest.mark.parametrize(
    ("later", "expected"),
    [
        ([], "not-applicable"),
        (["## Clustering", listing("KMeans(3).fit(x)")], "not-applicable"),
        ([listing("tsne.fit(x_pca)")], "not-applicable"),
        (["The orchards are plotted using the two components."], "not-applicable"),
        (["## Clustering", *PADDING * 15, listing("KMeans(3).fit(x_pca)")], "missed"),
        (["A mixture was then fitted on the principal components."], "missed"),
    ],
)
def test_components_that_feed_a_model_owe_a_scree_plot(later, expected):
    assert verdict("scree-plot", VIEW, *later) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("We use PCA to compress the measurements.", "met"),
        ("PCA suits us, since the measurements are correlated.", "met"),
        ("To better visualise the orchards, we turn to PCA.", "met"),
        ("The sheet was sorted, so the PCA came next.", "missed"),
        ("In order to grasp how the sheet hangs together, we ran PCA.", "met"),
        ("With so many variables, PCA was the obvious step.", "met"),
        ("We chose PCA.", "missed"),
        ("PCA has its purpose, as ever.", "unsure"),
    ],
)
def test_the_route_of_other_coursework_needs_a_purpose(text, expected):
    assert status("route", text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("We standardised the columns.", "met"),
        ("We normalised the data by subtracting the mean and dividing by the spread.", "met"),
        ("We normalised the data by subtracting the mean.", "missed"),
        ("The eigenvectors are normalised.", "missed"),
    ],
)
def test_only_scaled_columns_are_standardised(text, expected):
    assert status("standardised", text) == expected


@pytest.mark.parametrize(
    ("caption", "expected"),
    [
        ("Map of the individuals, by variety", "met"),
        ("Correlation circle on PC1 and PC2", "missed"),
        ("Correlations of the columns with PC1 and PC2", "missed"),
        ("A schematic of how PCA turns the axes", "missed"),
    ],
)
def test_a_projection_shows_the_rows(caption, expected):
    assert status("projection", PICTURE, f"Figure 2. {caption}") == expected


def test_a_scree_plot_that_is_only_listed_among_rules_was_not_drawn():
    rules = "When PCA is applied, one may go by a threshold, the scree plot or Kaiser's rule."
    assert status("scree-plot", PICTURE, "Figure 1. Histograms of the weights", rules) == "missed"


@pytest.mark.parametrize(
    ("code", "lines"),
    [
        ("scree-plot", ["fviz_screeplot(pca)", "autoplot(pca)"]),
        ("projection", ["fviz_screeplot(pca)", "autoplot(pca)"]),
        ("projection", ["plot_ly(scores, x = ~PC1, y = ~PC2)"]),
        ("retention-criterion", ["threshold = 0.9", "plt.plot(np.cumsum(shares))"]),
        ("retention-criterion", ["k = 3  # the scree plot has its elbow here"]),
    ],
)
def test_what_a_listing_shows(code, lines):
    assert status(code, listing(*lines)) == "met"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("We found three eigenvalues greater than or equal to 1.", "met"),
        ("Only three eigenvalues are larger than one.", "met"),
        ("The variance drops sharply after the second component.", "met"),
        ("Since two components explain most of the variance, we use only these.", "unsure"),
    ],
)
def test_reasons_for_the_number_of_components(text, expected):
    assert status("retention-criterion", text) == expected


def test_the_caveat_counts_outside_step_4():
    text = "A direction of large variance is not necessarily useful for prediction."
    assert status("noise-caveat", text) == "met"


def test_printed_sentences_count():
    source = "pca = PCA(4).fit(x)\nprint(summary)"
    said = ["4 components explain 0.91 of the variance\n", "Number of components for 0.9: 4"]
    cell = {"cell_type": "code", "source": source, "outputs": [{"text": said}]}
    found = examined(json.dumps({"cells": [cell]}), "a.ipynb").verdicts
    assert found["cumulative-variance"].status == found["retention-criterion"].status == "met"


def test_a_title_that_names_another_method_heads_no_part():
    eigenvalues = ["The eigenvalues fall fast.", "Three eigenvalues hold 84% of the variance."]
    parts = ["Clustering of orchards", "1 Data", *PADDING * 15, "2 Findings", *eigenvalues]
    assert examined("\n\n".join(parts)).report.endswith("(found by its content)")


def test_a_picture_that_is_too_low_for_a_plot_may_be_a_screenshot():
    caption = "Figure 2. The explained variance of the PCA"
    low, tall = (f'<img src="a.png" width="500" height="{one}">' for one in (40, 300))
    assert status("scree-plot", low, caption) == "unsure"
    assert status("scree-plot", tall, caption) == "met"
    assert status("scree-plot", low, "Figure 2. Scree plot of the PCA") == "met"


@pytest.mark.parametrize(
    ("caption", "expected"),
    [("The explained variance ratios", "unsure"), ("Chart of the explained variance", "met")],
)
def test_in_step_4_a_caption_must_tell_a_plot_from_a_screenshot(caption, expected):
    parts = ["## 4.1 Reduce the data", RESULT, PICTURE, f"Figure 9. {caption}"]
    assert examined("\n\n".join(parts)).verdicts["scree-plot"].status == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The table was transformed for Spark. A VectorAssembler packs its columns.", "unsure"),
        ("I grouped the sales by month into a new column, and drew them.", "unsure"),
        ("I one-hot encoded the region. A VectorAssembler packs the columns.", "met"),
    ],
)
def test_repacking_the_table_is_not_surely_a_projection(text, expected):
    parts = ["## 4.1 Reduce the data", "I dropped the ids.", "## 4.2 Project the data", text]
    assert examined("\n\n".join(parts)).verdicts["projection"].status == expected


@pytest.mark.parametrize(
    ("text", "code", "expected"),
    [
        ("We removed four columns whose correlation with weight was over 0.9.", "selection", "met"),
        ("Dropping correlated columns matters.", "selection", "unsure"),
        ("Our objective is that correlated columns get removed.", "selection", "not-applicable"),
        ("We removed the column of names.", "selection", "not-applicable"),
        ("The scaler was fitted on the training rows.", "train-only", "met"),
        ("The forest was fitted on the training rows.", "train-only", "missed"),
    ],
)  # fmt: skip
def test_the_preparation_may_stand_before_the_part_on_pca(text, code, expected):
    found = examined(report("## Preparation", text, "## PCA", RESULT))
    assert found.verdicts[code].status == expected


def test_the_purpose_may_be_told_in_the_discussion():
    far = ["## Discussion", *PADDING * 15, "PCA let us reduce the dimensionality of the sheet."]
    assert status("route") == "missed"
    assert status("route", *far) == "met"


@pytest.mark.parametrize(
    ("caption", "expected"),
    [
        ("Pair plot of the projected data", "met"),
        ("Scatter plot of the orchards", "unsure"),
        ("Number of observations from each orchard", "missed"),
    ],
)
def test_a_plot_of_rows_need_not_name_the_components(caption, expected):
    assert status("projection", PICTURE, f"Figure 2. {caption}") == expected


@pytest.mark.parametrize("code", ["scree-plot", "retention-criterion"])
def test_pca_that_may_be_only_for_viewing_is_left_to_the_grader(code):
    text = "PCA was used to show the orchards in plots. PC1 holds 61% of the variance."
    assert verdict(code, text) == "unsure"
    assert verdict(code, text, "We kept three components.") == "missed"


@pytest.mark.parametrize(
    "parts",
    [
        ["For the PCA we standard all columns."],
        ["## Appendix", *PADDING * 15, listing("z = (x - x.mean(0)) / x.std(0)")],
        ["## Appendix", "Z = np . di vi d e (Z , Z . s t d ( 0 ) )"],
    ],
)
def test_a_trace_of_scaling_is_not_missed(parts):
    assert status("standardised", *parts) == "unsure"


def test_a_running_total_that_is_only_computed_is_left_to_the_grader():
    code = listing("pca = PCA(4).fit(x)", "plt.plot(np.cumsum(pca.explained_variance_ratio_))")
    assert verdict("cumulative-variance", code) == "unsure"


def test_a_remark_on_a_component_is_not_surely_the_caveat():
    assert status("noise-caveat", "PC3 is unrelated to the class.") == "unsure"


def test_the_biplot_of_another_method_is_not_marked():
    factors = ["## 3 Factor analysis", "### 3.1 Rotation", PICTURE, "Figure 5. Biplot, rotated"]
    assert status("projection", *factors) == "missed"


def test_a_k_of_neighbours_is_no_part_on_pca():
    text = "With k=5 the variance of the error was 12%, and k=7 or k=9 did worse."
    assert "found by its content" not in examined(report("## Tuning", text)).report


def test_a_fenced_listing_is_placed_by_its_own_lines():
    text = "\n".join(["Some words.", "", listing("x = 1", "z = scale(x)", "prcomp(z)")])
    assert examined(text).verdicts["standardised"].place == "line 5"
