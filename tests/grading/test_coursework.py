"""Whole reports that are not on the nine-step template, and what misleads the marking of them."""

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
