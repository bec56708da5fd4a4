import numpy as np
import pandas as pd
import pytest
from exporting import (
    HOSTILE,
    KINDS,
    assert_printed,
    assert_reproduced,
    customers,
    hostile,
    run_in_kernel,
)

import kddreport

pytestmark = pytest.mark.filterwarnings("error::kddreport.errors.ExportWarning")


@pytest.fixture(scope="module")
def spark(program):
    program("java")
    from kddreport.core.options import Options
    from kddreport.engines.spark_session import session_for

    session = session_for(Options(engine="spark", master="local[2]"))
    session.conf.set("spark.sql.shuffle.partitions", 2)
    yield session
    session.stop()


def check(frame, folder, target="churn", **options):
    report = kddreport.build(frame, target, export=folder, track="spark", **options)
    assert "sklearn" not in (folder / "reproduce.py").read_text("utf-8")
    return report, assert_reproduced(report, folder)


@pytest.mark.parametrize("options", [{"method": "fa"}, {"text": "review"}], ids=str)
def test_what_spark_cannot_do_is_said_and_done_in_scikit_learn(options, tmp_path):
    with pytest.warns(kddreport.ExportWarning, match=r"pyspark\.ml cannot repeat"):
        report = kddreport.build(customers(), "churn", export=tmp_path, track="spark", **options)
    assert "pyspark.ml cannot repeat" in (tmp_path / "step4.ipynb").read_text("utf-8")
    assert_reproduced(report, tmp_path)


@pytest.mark.slow
@pytest.mark.parametrize("kind", KINDS)
def test_each_kind_of_table(kind, spark, tmp_path):
    table, target = KINDS[kind]
    report, found = check(table(), tmp_path, target)
    assert found["test_selected"].columns == [*report.analysis.selection.kept, target]
    scores, expected = found["test_scores"].toPandas(), pd.read_csv(tmp_path / "test_pca.csv")
    assert abs(np.corrcoef(scores["PC1"], expected["PC1"])[0, 1]) == pytest.approx(1)
    assert scores[target].tolist() == pytest.approx(expected[target].tolist())


@pytest.mark.slow
@pytest.mark.parametrize(
    "options",
    [
        {"polynomial": 2, "encode": "onehot", "scale": "robust", "selector": "kbest"},
        {"target": "savings", "selector": "kbest", "scale": "none", "sample": 60},
        {"target": None, "segments": 3, "selector": "variance", "criterion": "parallel"},
        {"include": ["day", "region", "member"], "role": {"day": "category"}, "route": "pca"},
    ],
    ids=str,
)
def test_other_methods(options, spark, tmp_path):
    check(customers(), tmp_path, **options)


@pytest.mark.slow
def test_names_and_labels_stay_text(spark, tmp_path):
    check(hostile(), tmp_path, HOSTILE[3], transform="log", encode="famd", selector="kbest")


@pytest.mark.slow
def test_a_large_table_on_the_spark_engine(spark, tmp_path, small_is_large):
    options = {"engine": "spark", "selector": "kbest", "export": tmp_path}
    report = kddreport.build(customers(600), "churn", **options)
    assert report.to_dict()["engine"] == "spark"
    assert "pyspark.ml" in (tmp_path / "reproduce.py").read_text("utf-8")
    assert_reproduced(report, tmp_path)


@pytest.mark.slow
def test_the_notebook_runs_in_a_kernel(program, tmp_path, monkeypatch):
    program("java")
    monkeypatch.setenv("SPARK_LOCAL_IP", "127.0.0.1")
    monkeypatch.setenv("PYSPARK_SUBMIT_ARGS", "--conf spark.ui.enabled=false pyspark-shell")
    report = kddreport.build(customers(), "churn", export=tmp_path, track="spark")
    printed, pictures = run_in_kernel(tmp_path)
    assert_printed(report, printed)
    assert pictures == 4
