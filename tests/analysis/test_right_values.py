"""Values that are known from R, from scikit-learn or by hand."""

import numpy as np
import pandas as pd
import pytest
from samples import PENGUINS, REGIONS, factor_table, findings, prose, regions_report, whole
from sklearn.decomposition import PCA
from sklearn.impute import SimpleImputer
from sklearn.model_selection import train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import RobustScaler, StandardScaler

import kddreport


def test_worked_example():
    results = regions_report().to_dict()
    pca = results["pca"]
    assert (results["format"], results["data"]["rows"]) == (1, 240)
    assert (results["split"]["train"], results["split"]["test"]) == (192, 48)
    assert pca["columns"] == list(pd.read_csv(REGIONS).columns[1:-1])
    expected = [4.8969, 0.9960, 0.3150, 0.2275, 0.2150, 0.1931, 0.1564]
    assert pca["eigenvalues"] == pytest.approx(expected, abs=5e-5)
    assert np.cumsum(pca["shares"])[:3] == pytest.approx([0.700, 0.842, 0.887], abs=5e-4)
    assert pca["retained"] == 2
    assert pca["by_criterion"] == {"cumulative": 2, "kaiser": 1, "elbow": 1, "parallel": 1}
    third = dict(zip(pca["columns"], pca["weights"][2], strict=True))
    assert (third["literacy"], third["vaccine"]) == pytest.approx((-0.686, 0.723), abs=5e-4)
    assert "spend" in results["selection"]["dropped"]
    assert (results["projection"]["main_axis"], results["projection"]["separability"]) == (
        1,
        "clear",
    )


def test_worked_example_in_words():
    text = prose(regions_report())
    assert findings(regions_report())["noise-column"]["columns"] == ["spend"]
    for sentence in (
        "2 of 7 components explain 84.2% of the variance (PC1 70.0%, PC2 14.2%)",
        "a cumulative 80%, keeps K = 2",
        "PC2’s eigenvalue, 0.996, is borderline",
        "PC1 is an overall level",
        "class met (r = −0.096)",
        "weight 0.999 on PC2",
        "fitted on training rows only",
    ):
        assert sentence in text


def test_penguins_year_is_set_aside_or_else_is_the_second_axis_and_noise():
    assert "year (only dates the rows)" in prose(kddreport.build(PENGUINS, "species"))
    report = kddreport.build(PENGUINS, "species", role=["year=measure"])
    noise = findings(report)["noise-column"]
    assert (noise["columns"], noise["component"]) == (["year"], 2)
    assert noise["share"] == pytest.approx(0.2, abs=0.01)
    assert "PC2 is essentially year" in prose(report)


@pytest.mark.parametrize("classes", [0, 2, 4])
@pytest.mark.parametrize(
    ("scale", "scaler"),
    [("standard", StandardScaler()), ("robust", RobustScaler()), ("none", None)],
)
def test_agrees_with_a_scikit_learn_pipeline(scale, scaler, classes):
    table = factor_table(classes=classes)
    table.iloc[::11, 1] = np.nan
    features = table.drop(columns="y")
    strata = table["y"] if classes else None
    train, test = train_test_split(features, test_size=0.2, random_state=42, stratify=strata)
    pipeline = make_pipeline(SimpleImputer(strategy="median"), scaler, PCA(svd_solver="full")).fit(
        train
    )

    report = kddreport.build(table, "y", scale=scale)
    pca = report.analysis.pca
    correction = (len(train) - 1) / len(train) if scale == "standard" else 1
    assert pca.eigenvalues == pytest.approx(pipeline[-1].explained_variance_ * correction)
    assert pca.weights == pytest.approx(pipeline[-1].components_, abs=1e-9)
    scores = report.outcome.fit.model.transform(test)
    assert scores == pytest.approx(pipeline.transform(test)[:, : scores.shape[1]])


def points(rows, labels=None):
    table = pd.DataFrame(rows, columns=["a", "b"], dtype=float)
    return table.assign(y=labels or ["p", "q"] * (len(rows) // 2))


MEASURES = {"role": {"a": "measure", "b": "measure"}}


def test_exactly_eighty_percent_meets_the_threshold():
    pca = whole(points([(2, 2), (-2, -2), (1, -1), (-1, 1)]), scale="none", **MEASURES).analysis.pca
    assert pca.shares == pytest.approx([0.8, 0.2])
    assert pca.retained == 1


def test_units_choose_the_first_axis_until_standardised():
    cross = points([(2, 0), (-2, 0), (0, 1), (0, -1)])
    stretched = cross.assign(b=cross["b"] * 10)
    assert whole(cross, scale="none", **MEASURES).analysis.pca.weights[0] == pytest.approx([1, 0])
    unscaled = whole(stretched, scale="none", **MEASURES)
    assert unscaled.analysis.pca.weights[0] == pytest.approx([0, 1])
    assert findings(unscaled)["unit-dominance"]["columns"] == ["b"]
    assert "tied-components" in findings(whole(stretched, **MEASURES))


def test_the_largest_component_can_hold_nothing_of_the_label():
    corners = points([(100, 1), (100, -1), (-100, 1), (-100, -1)])
    analysis = whole(corners, scale="none", **MEASURES).analysis
    assert analysis.pca.shares[0] == pytest.approx(10000 / 10001)
    assert analysis.projection.main_axis == 2
    assert analysis.projection.axes[0].explained == pytest.approx(0)


@pytest.mark.parametrize("sign", [1, -1])
def test_two_standardised_columns(sign):
    table = factor_table(measures=2)
    table["x1"] *= sign
    pca = whole(table).analysis.pca
    assert pca.shares[0] == pytest.approx((1 + abs(table["x0"].corr(table["x1"]))) / 2)
    assert pca.weights[0] == pytest.approx(np.array([1, sign]) / np.sqrt(2))


def test_a_circle_has_no_axes_to_interpret():
    angles = np.linspace(0, 2 * np.pi, 60, endpoint=False)
    report = whole(points(list(zip(np.cos(angles), np.sin(angles), strict=True))))
    assert findings(report)["tied-components"]["components"] == [1, 2]
    assert "their directions are unstable" in prose(report)
    assert "By its weights" not in prose(report)


def test_a_wide_table_has_one_component_fewer_than_rows():
    report = whole(factor_table(rows=20, measures=60))
    assert len(report.analysis.pca.eigenvalues) == 19
    assert report.analysis.pca.eigenvalues.sum() == pytest.approx(60)
    assert report.outcome.fit.moments is None
    assert "cannot tell" in prose(report)


def test_a_very_wide_table_agrees_with_scikit_learn():
    table = factor_table(rows=15, measures=400)
    expected = PCA(14, svd_solver="full").fit(StandardScaler().fit_transform(table.iloc[:, :-1]))
    pca = whole(table).analysis.pca
    assert pca.shares == pytest.approx(expected.explained_variance_ratio_)
    assert pca.weights == pytest.approx(expected.components_, abs=1e-8)


def test_perfectly_collinear_columns_leave_the_second_axis_empty():
    table = factor_table(measures=1)
    report = kddreport.build(table.assign(twice=2 * table["x0"]), "y")
    assert report.analysis.pca.shares == pytest.approx([1, 0])
    assert "PC2 holds no variance at all" in prose(report)
