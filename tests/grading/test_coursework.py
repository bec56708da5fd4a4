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
