from dataclasses import replace

import numpy as np
import pytest
from exporting import assert_reproduced, customers, saved, with_copies

import kddreport
from kddreport.export import export


def exported_for_spark(frame, tmp_path, **options):
    data = saved(frame, tmp_path / "data.csv")
    report = kddreport.build(data, "churn", **options)
    recipe = replace(report.recipe, options=replace(report.recipe.options, engine="spark"))
    export(report.outcome, recipe, tmp_path / "out", report.inputs)
    return report, (tmp_path / "out" / "reproduce.py").read_text("utf-8")


@pytest.fixture(scope="module")
def spark(program):
    program("java")
    from kddreport.core.options import Options
    from kddreport.engines.spark_session import session_for

    session = session_for(Options(engine="spark", master="local[2]"))
    session.conf.set("spark.sql.shuffle.partitions", 2)
    yield session
    session.stop()


def test_what_spark_cannot_do_falls_back_and_says_why(tmp_path):
    report, script = exported_for_spark(customers(), tmp_path, method="fa")
    assert "because pyspark.ml has no factor analysis" in script
    assert_reproduced(report, tmp_path / "out", tmp_path / "data.csv")


@pytest.mark.slow
def test_a_usual_table(spark, tmp_path):
    frame = with_copies(customers()).rename(columns={"income": "a.`b`", "visits": "Calls"})
    options = {"transform": "log", "polynomial": 2, "encode": "onehot", "criterion": "parallel"}
    report, script = exported_for_spark(frame, tmp_path, **options)
    assert "from pyspark.ml.feature import PCA" in script
    found = assert_reproduced(report, tmp_path / "out", tmp_path / "data.csv")
    first = found["train_scores"].toPandas()["PC1"]
    assert abs(np.corrcoef(first, report.outcome.fit.scores[:, 0])[0, 1]) == pytest.approx(1)


@pytest.mark.slow
def test_a_large_table_is_read_and_split_on_the_executors(spark, tmp_path, small_is_large):
    report, script = exported_for_spark(with_copies(customers(600)), tmp_path, encode="onehot")
    assert "spark.read.csv" in script
    assert_reproduced(report, tmp_path / "out", tmp_path / "data.csv")
