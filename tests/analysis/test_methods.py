"""Each method agrees with its library, used directly."""

import numpy as np
import pandas as pd
import pytest
from imblearn.over_sampling import SMOTE, RandomOverSampler
from imblearn.under_sampling import RandomUnderSampler
from samples import all_scores, factor_table, prose, whole
from scipy.stats import skew
from sklearn.cluster import KMeans
from sklearn.decomposition import PCA, FactorAnalysis, TruncatedSVD
from sklearn.ensemble import RandomForestClassifier
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.feature_selection import (
    SelectFromModel,
    SelectKBest,
    VarianceThreshold,
    f_classif,
    f_regression,
)
from sklearn.manifold import TSNE
from sklearn.metrics import adjusted_rand_score
from sklearn.model_selection import KFold, StratifiedKFold
from sklearn.preprocessing import (
    OneHotEncoder,
    PolynomialFeatures,
    PowerTransformer,
    StandardScaler,
    TargetEncoder,
    minmax_scale,
    scale,
)
from sklearn.utils import resample

import kddreport


def features(table):
    return table.filter(regex=r"^x")


def shares_of(matrix):
    return PCA(svd_solver="full").fit(scale(matrix)).explained_variance_ratio_


def kept_by(selector, table, matrix=None):
    selector.fit(features(table) if matrix is None else matrix, table["y"])
    return set(features(table).columns[selector.get_support()])


def test_variance_selector():
    table = factor_table()
    table.loc[0, "x3"] = 400  # squeezes every other value into a corner of the range
    report = whole(table, selector="variance")
    assert report.analysis.selection.dropped == ("x3",)
    expected = kept_by(VarianceThreshold(0.01), table, minmax_scale(features(table)))
    assert set(report.analysis.selection.kept) == expected


@pytest.mark.parametrize("keep", [None, 3])
def test_the_variance_selector_needs_no_target(keep, tmp_path):
    table = factor_table(labels=True)
    table.loc[0, "x3"] = 400
    alone = whole(table.drop(columns="y"), None, segments=2, selector="variance", keep=keep)
    selection = alone.analysis.selection
    assert selection == whole(table, selector="variance", keep=keep).analysis.selection
    assert "x3" in selection.dropped
    assert f"keeps {keep or 7} of 8" in prose(alone)
    assert [figure.name for figure in alone.document.figures] == [
        "ranking",
        "scree",
        "segments",
        "loadings",
    ]
    alone.export(tmp_path)
    assert tuple(pd.read_csv(tmp_path / "train_selected.csv")) == selection.kept


@pytest.mark.parametrize(("classes", "score"), [(3, f_classif), (0, f_regression)])
def test_kbest_selector(classes, score):
    table = factor_table(classes=classes)
    selection = whole(table, selector="kbest", keep=2).analysis.selection
    assert set(selection.kept) == kept_by(SelectKBest(score, k=2), table)
    expected = sorted(score(features(table), table["y"])[0], reverse=True)
    assert list(selection.ranking.values()) == pytest.approx(expected)


def test_tree_selector():
    table = factor_table()
    forest = SelectFromModel(RandomForestClassifier(random_state=42))
    selection = whole(table, selector="tree").analysis.selection
    assert set(selection.kept) == kept_by(forest, table)
    assert selection.ranking["x0"] == pytest.approx(forest.estimator_.feature_importances_[0])


@pytest.mark.parametrize("selector", ["variance", "kbest", "tree", "stepwise"])
def test_selectors_weigh_a_category_as_one_column_and_draw_their_ranking(selector):
    report = whole(factor_table(rows=120, measures=3, labels=True), selector=selector, keep=2)
    selection = report.analysis.selection
    assert {*selection.kept, *selection.dropped} == {"x0", "x1", "x2", "size", "member"}
    assert "keeps 2 of 5" in prose(report)
    assert report.document.figures[0].name == "ranking"


def test_factor_analysis():
    table = factor_table(rows=500)
    report = whole(table, method="fa", components=2)
    analysis = FactorAnalysis(2, rotation="varimax", svd_method="lapack", tol=1e-6)
    scores = analysis.fit_transform(scale(features(table)))
    factors = report.analysis.pca.factors
    assert np.abs(factors.loadings) == pytest.approx(np.abs(analysis.components_), abs=2e-3)
    assert np.abs(all_scores(report)) == pytest.approx(np.abs(scores), abs=0.02)
    assert "PC1" not in prose(report)
    assert "PCA" not in prose(report)


def test_svd_does_not_centre():
    table = factor_table()
    table[features(table).columns] += 30
    report = whole(table, method="svd", scale="none", components=3)
    svd = TruncatedSVD(3, algorithm="arpack", random_state=0)
    assert all_scores(report)[:, :3] == pytest.approx(svd.fit_transform(features(table)))
    total = (features(table) ** 2).to_numpy().sum()
    assert report.analysis.pca.shares[:3] == pytest.approx(svd.singular_values_**2 / total)
    assert "of the sum of squares" in prose(report)


def test_log_transform_takes_only_right_skewed_columns():
    table = factor_table(measures=3)
    table["x0"] = np.exp(table["x0"])
    report = whole(table, transform="log")
    (reshaped,) = report.analysis.preparation.reshaped
    logged = features(table).assign(x0=np.log1p(table["x0"]))
    assert (reshaped.skew_before, reshaped.skew_after) == pytest.approx(
        (skew(table["x0"]), skew(logged["x0"]))
    )
    assert report.analysis.pca.shares == pytest.approx(shares_of(logged))


def test_power_transform():
    table = factor_table(measures=3)
    table["x0"] = np.exp(table["x0"])
    expected = shares_of(PowerTransformer().fit_transform(features(table)))
    assert whole(table, transform="power").analysis.pca.shares == pytest.approx(expected)


def test_polynomial_features():
    table = factor_table(measures=3)
    pca = whole(table, polynomial=2).analysis.pca
    expanded = PolynomialFeatures(2, include_bias=False).fit_transform(features(table))
    assert pca.shares == pytest.approx(shares_of(expanded))
    assert pca.columns[3:5] == ("x0²", "x0 × x1")


def test_one_hot_encoding():
    table = factor_table(labels=True)
    encoder = OneHotEncoder(drop="if_binary", sparse_output=False)
    matrix = np.hstack([features(table), encoder.fit_transform(table[["size", "member"]])])
    assert whole(table, encode="onehot").outcome.fit.matrix == pytest.approx(matrix)


def test_a_table_without_measures_is_encoded_and_says_so():
    report = kddreport.build(factor_table(labels=True)[["size", "member", "y"]], "y", encode="none")
    assert report.analysis.pca.columns == ("size=l", "size=m", "size=s", "member=yes")
    assert "One-hot encoding turned member and size" in prose(report)


@pytest.mark.parametrize("classes", [0, 2, 3])
def test_target_encoding_is_cross_fitted(classes):
    table = factor_table(labels=True, classes=classes)
    folds = (StratifiedKFold if classes else KFold)(5, shuffle=True, random_state=42)
    labels, y = table[["size", "member"]], table["y"]
    encoder, expected = TargetEncoder(), np.empty((len(table), 2 * (3 if classes == 3 else 1)))
    for rest, held in folds.split(labels, y):
        expected[held] = encoder.fit(labels.iloc[rest], y.iloc[rest]).transform(labels.iloc[held])
    encoder.fit(labels, y)
    fit = whole(table, encode="target").outcome.fit
    assert fit.matrix[:, 6:] == pytest.approx(expected)
    assert fit.model.preparation.transform(table)[:, 6:] == pytest.approx(encoder.transform(labels))


def test_text_becomes_topics():
    table, rng = factor_table(measures=2), np.random.default_rng(0)
    words = [f"word{letter}" for letter in "abcdefghijklmnopqrst"]
    table["review"] = [" ".join(rng.choice(words, 8)) for _ in range(len(table))]
    sparse = TfidfVectorizer(min_df=2).fit_transform(table["review"])
    expected = TruncatedSVD(10, algorithm="arpack", random_state=0).fit_transform(sparse)
    assert whole(table, text="review").outcome.fit.matrix[:, 2:] == pytest.approx(
        expected, abs=1e-8
    )


@pytest.mark.parametrize(
    ("balance", "sampler"),
    [("under", RandomUnderSampler), ("over", RandomOverSampler), ("smote", SMOTE)],
)
def test_balancing_serves_the_models_and_changes_nothing_learnt(balance, sampler):
    table = factor_table(classes=4).replace({"y": {"c1": "c0", "c2": "c0"}})
    scaler = StandardScaler()
    standardised = scaler.fit_transform(features(table))
    matrix, labels = sampler(random_state=42).fit_resample(standardised, table["y"])
    report = whole(table, balance=balance)
    prepared = report.analysis.preparation
    assert report.outcome.fit.balanced[1] == pytest.approx(scaler.inverse_transform(matrix))
    assert report.analysis.projection == whole(table).analysis.projection
    assert prepared.balancing.classes_after == labels.value_counts().to_dict()
    assert prepared.checked_rows == report.analysis.projected_test_rows == len(table)


def test_smote_makes_up_only_levels_that_exist():
    table = factor_table(classes=4, labels=True).replace({"y": {"c1": "c0", "c2": "c0"}})
    rows, _ = whole(table, balance="smote").outcome.fit.balanced
    assert len(rows) == 450
    assert set(rows["size"]) == {"s", "m", "l"}


@pytest.mark.parametrize("method", ["stratified", "random"])
def test_sampling(method):
    table = factor_table()
    strata = table["y"] if method == "stratified" else None
    rows = resample(table, n_samples=80, replace=False, stratify=strata, random_state=42)
    report = whole(table, sample=80, sample_by=method)
    assert report.analysis.pca.shares == pytest.approx(shares_of(features(rows)))
    assert report.analysis.preparation.sampling.classes_after == rows["y"].value_counts().to_dict()


def test_a_time_window_keeps_the_latest_rows():
    table = factor_table().assign(day=pd.date_range("2020-01-01", periods=300)[::-1])
    report = whole(table, sample=50, sample_by="time:day")
    assert report.analysis.pca.shares == pytest.approx(shares_of(features(table[:50])))


def test_segments_need_no_target():
    table = features(factor_table())
    report = whole(table, None, segments=3)
    scores = PCA(report.analysis.pca.retained).fit_transform(scale(table))
    expected = KMeans(3, n_init=10, random_state=42).fit_predict(scores)
    model = report.outcome.fit.model
    found = model.segments(model.transform(table))
    assert adjusted_rand_score(found, expected) > 0.98
    centres = report.analysis.segments.centres["x0"]
    assert centres == pytest.approx(table["x0"].groupby(found).mean().tolist(), abs=0.03)
    assert [figure.name for figure in report.document.figures] == ["scree", "segments", "loadings"]


def test_tsne():
    report = whole(factor_table(rows=60), embed="tsne")
    expected = TSNE(perplexity=19, max_iter=400, angle=0.8, random_state=42).fit_transform(
        all_scores(report)
    )
    assert report.outcome.embedding.plane.scores == pytest.approx(expected)
    assert "their sizes mean little" in prose(report)


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore")
def test_umap():
    from umap import UMAP

    report = whole(factor_table(rows=80), embed="umap")
    expected = UMAP(random_state=42, init="pca").fit_transform(all_scores(report))
    assert report.outcome.embedding.plane.scores == pytest.approx(expected)


def test_a_category_named_by_text_is_used_once():
    table = factor_table()
    phrases = ["quick and kind", "slow and rude", "quick but rude", "kind but slow"]
    table["review"] = np.random.default_rng(0).choice(phrases, len(table))
    analysis = whole(table, text="review", encode="onehot").analysis
    assert analysis.preparation.categories == ()
    assert "review" not in analysis.selection.ranking
    assert len(analysis.pca.columns) == 6 + analysis.preparation.text.topics


def test_too_many_rows_for_so_many_products_name_the_sample_that_fits(monkeypatch):
    monkeypatch.setattr("kddreport.steps.measures.MOST_WORK", 1000 * 27**2)
    table = factor_table(rows=2000)
    with pytest.raises(kddreport.InputError, match="up to 1,000 training rows, not 1,600"):
        kddreport.build(table, "y", polynomial=2)
    assert kddreport.build(table, "y", polynomial=2, sample=1000).analysis.preparation.products
