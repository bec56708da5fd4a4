import numpy as np
import pandas as pd
import pytest
from exporting import customers, saved, with_copies
from sklearn.decomposition import PCA
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import kddreport
from kddreport.export import csv


@pytest.fixture
def exported(tmp_path):
    def export(frame, target="churn", **options):
        data = saved(frame, tmp_path / "data.csv")
        report = kddreport.build(data, target, export=tmp_path / "out", **options)
        files = (tmp_path / "out").glob("*_*.csv")
        return report, {path.stem: pd.read_csv(path) for path in files}

    return export


def test_scores_are_those_of_scikit_learn_for_the_same_ids(exported, monkeypatch):
    monkeypatch.setattr(csv, "BLOCK_CELLS", 100)
    report, files = exported(customers(), components=2, transform="none", encode="none")
    measures = customers().set_index("customer_id")[list(report.analysis.pca.columns)]
    pipeline = make_pipeline(SimpleImputer(strategy="median"), StandardScaler(), PCA(2))
    pipeline.fit(measures.loc[files["train_pca"]["customer_id"]])
    for table, rows in ((files["train_pca"], 128), (files["test_pca"], 32)):
        assert list(table) == ["customer_id", "PC1", "PC2", "churn"]
        assert len(table) == rows
        expected = pipeline.transform(measures.loc[table["customer_id"]])
        np.testing.assert_allclose(table[["PC1", "PC2"]], expected, atol=1e-9)


def test_selected_columns_are_filled_and_keep_their_units(exported):
    report, files = exported(
        customers(), transform="log", encode="famd", keep_column=["income", "member"]
    )
    test, income = files["test_selected"], customers().set_index("customer_id")["income"]
    assert list(test) == ["customer_id", *report.analysis.selection.kept, "churn"]
    median = income[files["train_selected"]["customer_id"]].median()
    np.testing.assert_allclose(test["income"], income[test["customer_id"]].fillna(median))
    assert set(test["member"]) == {"yes", "no"}


def test_training_rows_get_cross_fitted_encodings(exported):
    _, files = exported(customers(), encode="target", keep_column="member")
    assert files["train_selected"]["member (stayed)"].nunique() > 2
    assert files["test_selected"]["member (stayed)"].nunique() == 2


@pytest.mark.parametrize("balance", ["under", "over", "smote"])
def test_balanced_rows_have_files_of_their_own(exported, balance):
    report, files = exported(customers(), balance=balance, sample=100)
    for kind in ("pca", "selected"):
        counts = files[f"train_{kind}_balanced"]["churn"].value_counts().to_dict()
        assert counts == report.analysis.preparation.balancing.classes_after
        assert files[f"train_{kind}"]["customer_id"].nunique() == len(files[f"train_{kind}"]) == 100
        assert files[f"test_{kind}"]["customer_id"].nunique() == len(files[f"test_{kind}"]) == 32


def test_a_large_table_is_exported_whole(exported, small_is_large):
    frame = with_copies(customers(600))
    report, files = exported(frame)
    assert len(files["train_pca"]) == len(files["train_selected"]) == report.analysis.split.train
    ids = pd.concat([files["train_pca"], files["test_pca"]])["customer_id"]
    assert sorted(ids) == sorted(frame["customer_id"])


@pytest.mark.parametrize("first", [0, 10**12, 2**62])
def test_ids_come_out_as_they_were_read(exported, first, tmp_path):
    ids = [f"{first + number:04}" for number in range(160)]
    exported(customers().assign(customer_id=ids), role={"customer_id": "id"})
    files = [tmp_path / "out" / name for name in ("train_pca.csv", "test_pca.csv")]
    rows = [line for file in files for line in file.read_text().splitlines()[1:]]
    assert sorted(row.partition(",")[0] for row in rows) == ids


def test_clashing_names_give_way(exported):
    frame = customers().rename(columns={"customer_id": "PC1", "churn": "segment"})
    report, files = exported(frame, "segment", segments=3, components=1, role={"PC1": "id"})
    train = files["train_pca"]
    assert list(train) == ["PC1.1", "PC1", "PC2", "segment", "segment.1"]
    assert tuple(train["segment"].value_counts().sort_index()) == report.analysis.segments.sizes


def test_a_route_with_no_selection_clears_the_earlier_one_away(exported):
    assert len(exported(customers())[1]) == 4
    assert set(exported(customers(), route="pca")[1]) == {"train_pca", "test_pca"}


def test_a_product_of_transformed_measures_is_named_so(exported):
    frame = customers()[["income", "savings", "churn"]]
    _, files = exported(frame, transform="log", polynomial=2, selector="kbest", keep=5)
    table = files["test_selected"]
    expected = np.log1p(table["income"]) * table["savings"]
    np.testing.assert_allclose(table["log(1 + income) × savings"], expected)


@pytest.mark.parametrize("output", ["selected", "components"])
@pytest.mark.parametrize("large", [False, True])
def test_a_split_fits_a_model_as_it_is(output, large, request):
    if large:
        request.getfixturevalue("small_is_large")
    frame = customers(400).assign(churn=lambda rows: (rows["churn"] == "left").astype(int))
    report = kddreport.build(frame, "churn", keep_column=["region", "income"])
    X_train, X_test, y_train, y_test = report.split(output)
    assert (len(X_train), len(X_test)) == (report.analysis.split.train, report.analysis.split.test)
    assert f1_score(y_test, LogisticRegression().fit(X_train, y_train).predict(X_test)) > 0.6
    assert list(X_train) == list(report.transformer(output).get_feature_names_out())


@pytest.mark.parametrize("kind", ["filtered", "named", "file"])
def test_a_split_leads_back_to_the_rows_of_the_table(kind, tmp_path):
    frame = customers()
    frame.loc[[2, 40], "churn"] = None
    if kind != "file":
        frame.loc[7] = None
        frame = frame[::-1][5:] if kind == "filtered" else frame.set_index("customer_id")
    data = saved(frame, tmp_path / "data.csv") if kind == "file" else frame
    X_train, X_test, y_train, y_test = kddreport.build(data, "churn", keep_column="calls").split()
    for X, y in ((X_train, y_train), (X_test, y_test)):
        assert frame.loc[X.index, "calls"].tolist() == X["calls"].tolist()
        assert frame.loc[y.index, "churn"].tolist() == y.tolist()


def test_a_split_is_balanced_only_on_request():
    report = kddreport.build(customers(), "churn", balance="smote")
    assert len(report.split()[0]) == report.analysis.split.train
    assert report.split(balanced=True)[2].value_counts().nunique() == 1


def test_test_rows_without_a_target_have_no_y():
    report = kddreport.build(customers(), "churn", test=customers(40, 1).drop(columns="churn"))
    _, X_test, _, y_test = report.split()
    assert (len(X_test), y_test) == (40, None)
