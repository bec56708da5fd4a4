import pickle

import numpy as np
import pandas as pd
import pytest
from exporting import customers
from sklearn import config_context
from sklearn.base import clone
from sklearn.decomposition import PCA
from sklearn.exceptions import NotFittedError
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

import kddreport
from kddreport.export.transformer import Reducer

X, y = customers().drop(columns="churn"), customers()["churn"]


@pytest.fixture(scope="module")
def report():
    return kddreport.build(customers(), "churn", keep_column=["member"])


def test_a_reports_transformer_stays_fitted_through_clone_fit_and_pickle(report, tmp_path):
    report.export(tmp_path)
    exported = pd.read_csv(tmp_path / "test_pca.csv", index_col="customer_id")
    pipeline = make_pipeline(Reducer.of(report.outcome), LogisticRegression())
    pipeline = pickle.loads(pickle.dumps(clone(pipeline).fit(X[:40], y[:40])))
    rows = X.set_index("customer_id").loc[exported.index]
    np.testing.assert_allclose(pipeline[0].transform(rows), exported.drop(columns="churn"))
    with pytest.raises(kddreport.InputError, match="fitted for good"):
        pipeline.set_params(frozenreducer__components=1)


def test_selected_labels_become_numbers_with_names(report):
    reducer = clone(Reducer.of(report.outcome, "selected").set_output(transform="pandas"))
    table = reducer.transform(X[5:20])
    assert list(table) == list(reducer.get_feature_names_out())
    assert table.index.equals(X.index[5:20])
    assert table["member=yes"].tolist() == (X["member"][5:20] == "yes").tolist()
    assert make_pipeline(reducer, LogisticRegression()).fit(X, y).score(X, y) > 0.7


def test_an_empty_row_keeps_its_place(report):
    rows = X[:4].reindex([0, 1, 999, 2, 3])
    scores = Reducer.of(report.outcome).transform(rows)
    np.testing.assert_allclose(scores[[0, 1, 3, 4]], Reducer.of(report.outcome).transform(X[:4]))


def test_an_unfitted_one_learns_from_what_it_is_given():
    values = X[["savings", "visits", "minutes", "calls"]].to_numpy()
    with pytest.raises(NotFittedError):
        Reducer().transform(values)
    theirs = make_pipeline(StandardScaler(), PCA(2)).fit(values[:100]).transform(values[100:])
    ours = Reducer(components=2).fit(values[:100]).transform(values[100:])
    np.testing.assert_allclose(ours, theirs, atol=1e-9)


def test_its_options_can_be_tuned():
    pipeline = make_pipeline(Reducer(transform="log"), LogisticRegression())
    search = GridSearchCV(pipeline, {"reducer__components": [3]}, cv=2, error_score="raise")
    reducer = search.fit(X, y).best_estimator_[0]
    assert list(reducer.get_feature_names_out()) == ["PC1", "PC2", "PC3"]
    assert reducer.get_params() == {"output": "components", "transform": "log", "components": 3}


def test_fit_transform_cross_fits_target_encodings():
    reducer = Reducer("selected", encode="target", keep_column=["member"]).set_output(
        transform="pandas"
    )
    assert reducer.fit_transform(X, y)["member (stayed)"].nunique() > 2
    assert reducer.transform(X)["member (stayed)"].nunique() == 2


@pytest.mark.parametrize(
    ("reducer", "target", "message"),
    [
        (Reducer("scores"), y, "Choose 'components' or 'selected'"),
        (Reducer("selected"), None, "needs a target"),
        (Reducer(encode="target"), None, "Pass y"),
        (Reducer(test_size=0.5), y, "no use for the option 'test_size'"),
        (Reducer(componets=2), y, "Did you mean 'components'"),
        (Reducer(), y.mask(y.index == 3), "y has missing values"),
    ],
)
def test_mistakes_are_refused(reducer, target, message):
    with pytest.raises(kddreport.InputError, match=message):
        reducer.fit(X, target)


def test_only_the_variance_selector_fits_without_a_target():
    table = customers()[["savings", "visits", "minutes"]]
    assert Reducer("selected", selector="variance", keep=2).fit_transform(table).shape == (160, 2)
    with pytest.raises(kddreport.InputError, match="selector='kbest' needs a target"):
        Reducer("selected", selector="kbest").fit(table)


@parametrize_with_checks([Reducer()])
def test_it_passes_scikit_learns_own_checks(estimator, check):
    check(estimator)


def test_an_array_answers_to_the_names_that_were_fitted():
    table = X[["savings", "visits", "minutes"]]
    reducer = Reducer().fit(table)
    with pytest.warns(UserWarning, match="feature names"):
        np.testing.assert_allclose(reducer.transform(table.to_numpy()), reducer.transform(table))


@pytest.mark.parametrize(
    "options",
    [
        {"method": "fa", "transform": "power", "segments": 2, "selector": "variance"},
        {"balance": "smote", "appendix": True},
        {"encode": "target", "text": "review", "selector": "kbest"},
    ],
    ids=str,
)
def test_a_notebooks_choice_of_pandas_output_changes_nothing(options):
    table = customers()[:90]
    expected = kddreport.build(table, "churn", **options).to_dict()
    with config_context(transform_output="pandas"):
        assert kddreport.build(table, "churn", **options).to_dict() == expected
