"""The Spark engine against the local one and against `pyspark.ml`."""

import builtins
import json
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from samples import REGIONS, prose, regions_report
from streaming import large_table, small_limits, training_rows

import kddreport
from kddreport.core.options import Options
from kddreport.engines import read_table, spark_session


def as_on_spark(report):
    """A local report's words, had Spark found its numbers: the page names its engine."""
    outcome = replace(report.outcome, analysis=replace(report.analysis, engine="spark"))
    return prose(replace(report, outcome=outcome, options=replace(report.options, engine="spark")))


def assert_same(found, expected):
    found, expected = (json.loads(json.dumps(results)) for results in (found, expected))
    assert found["data"]["hash"] == expected["data"]["hash"]
    assert found["split"] == expected["split"]
    assert found["selection"]["kept"] == expected["selection"]["kept"]
    assert found["pca"]["eigenvalues"] == pytest.approx(expected["pca"]["eigenvalues"], abs=1e-7)
    assert [one["code"] for one in found["findings"]] == [
        one["code"] for one in expected["findings"]
    ]


@pytest.mark.slow
def test_a_usual_table_gives_the_same_report(spark):
    expected = as_on_spark(regions_report())
    assert "Apache Spark" in expected and "Spark" not in prose(regions_report())
    assert prose(kddreport.build(REGIONS, "health_goal", engine="spark")) == expected
    frame = spark.read.csv(str(REGIONS), header=True, inferSchema=True)
    assert prose(kddreport.build(frame, "health_goal")) == expected
    assert "defeats the purpose of Spark" in prose(kddreport.build(frame, "health_goal", sample=99))


@pytest.mark.slow
@pytest.mark.parametrize(
    "form", ["csv", "csv.gz", "parquet", "frame", "parquet folder", "csv folder"]
)
def test_a_large_table_splits_and_decomposes_alike(form, spark, tmp_path, monkeypatch):
    small_limits(monkeypatch)
    table, data = large_table(), tmp_path / f"large.{form}"
    # Executors keep the usual size of a slice, so the head must be cut by the same one.
    monkeypatch.setattr("kddreport.tables.delimited.SLICE", 2**24)
    if form in ("csv", "csv.gz"):
        table.to_csv(data, index=False)
    elif form == "parquet":
        table.to_parquet(data)
    else:
        data = frame = spark.createDataFrame(table).repartition(5)
        if form.endswith("folder"):
            data = tmp_path / "parts"
            frame.write.format(form.split()[0]).options(header=True, escape='"').save(str(data))
    assert_same(
        kddreport.build(data, "y", engine="spark").to_dict(), kddreport.build(table, "y").to_dict()
    )


@pytest.mark.slow
@pytest.mark.parametrize(
    "options",
    [
        {"method": "fa", "selector": "kbest", "transform": "power"},
        {"method": "svd", "scale": "robust", "encode": "onehot", "selector": "tree"},
        {"sample": 400, "encode": "target", "balance": "over", "selector": "stepwise"},
        {"target": None, "segments": 3, "selector": "variance", "transform": "log"},
        {"polynomial": 2, "text": "note", "exclude": "far"},
    ],
    ids=lambda options: "-".join(options),
)
def test_other_methods_give_the_local_engines_results(options, spark, monkeypatch):
    small_limits(monkeypatch)
    words = np.random.default_rng(0).choice(["red", "green", "slow", "fast", "old"], (6000, 8))
    table, options = (
        large_table().assign(note=list(map(" ".join, words))),
        {"target": "y"} | options,
    )
    found = kddreport.build(spark.createDataFrame(table).repartition(3), **options)
    local = kddreport.build(table, **options)
    assert found.outcome.loaded.training.stream is not None
    assert_same(found.to_dict(), local.to_dict())
    assert prose(found) == as_on_spark(local)
    rows = local.outcome.fit.training.frame
    scores, expected = (report.outcome.fit.model.transform(rows) for report in (found, local))
    assert scores == pytest.approx(expected, abs=1e-4)


@pytest.mark.slow
def test_agrees_with_sparks_own_scaler_and_pca(spark, monkeypatch):
    from pyspark.ml import Pipeline
    from pyspark.ml.feature import PCA, StandardScaler, VectorAssembler

    small_limits(monkeypatch)
    report = kddreport.build(spark.createDataFrame(large_table()), "y")
    pca = report.analysis.pca
    steps = [
        VectorAssembler(inputCols=list(pca.columns), outputCol="raw"),
        StandardScaler(inputCol="raw", outputCol="scaled", withMean=True),
        PCA(k=len(pca.columns), inputCol="scaled", outputCol="scores"),
    ]
    theirs = Pipeline(stages=steps).fit(spark.createDataFrame(training_rows(report))).stages[-1]
    assert pca.shares == pytest.approx(theirs.explainedVariance.toArray(), abs=1e-7)
    assert np.abs(pca.weights[:2]) == pytest.approx(np.abs(theirs.pc.toArray().T[:2]), abs=1e-6)


@pytest.mark.slow
def test_bad_input_on_an_executor_is_an_input_error(spark, monkeypatch, tmp_path):
    small_limits(monkeypatch)

    def refuse(frame):
        raise kddreport.InputError("Mend this block.")

    _, table = read_table(spark.createDataFrame(large_table()), Options(engine="spark"))
    with pytest.raises(kddreport.InputError, match="Mend this block"):
        table.fold(refuse, max)
    with pytest.raises(kddreport.InputError, match="Spark cannot read"):
        kddreport.build((tmp_path / "nothing.parquet").as_uri(), "y", engine="spark")
    with pytest.raises(kddreport.InputError, match="no rows"):
        kddreport.build(spark.createDataFrame([], "x double, y string"), "y")


@pytest.mark.slow
def test_separate_executors_parse_a_file_of_several_slices(tmp_path, program):
    program("java")
    table = large_table().sample(480_000, replace=True, random_state=0, ignore_index=True)
    table = table.assign(x1=table["x1"] + table.index % 997 / 1000, row_id=table.index)
    table.to_csv(tmp_path / "large.csv", index=False)
    assert (tmp_path / "large.csv").stat().st_size > 2 * 2**24
    command = [
        sys.executable,
        "-m",
        "kddreport",
        "build",
        "large.csv",
        "--target=y",
        "-o",
        "r.json",
    ]
    cluster = ["--engine=spark", "--master=local-cluster[2,1,1024]", "--export=out"]
    subprocess.run([*command, *cluster], cwd=tmp_path, check=True)
    local = kddreport.build(tmp_path / "large.csv", "y", export=tmp_path / "local")
    assert_same(json.loads((tmp_path / "r.json").read_text(encoding="utf-8")), local.to_dict())
    ids = [
        [
            line.partition(",")[0]
            for line in (tmp_path / folder / "test_pca.csv").read_text().splitlines()
        ]
        for folder in ("out", "local")
    ]
    assert ids[0] == ids[1]


def test_missing_pyspark_is_named(monkeypatch):
    def without_pyspark(name, *arguments, real=builtins.__import__, **keywords):
        if name.startswith("pyspark"):
            raise ImportError(name)
        return real(name, *arguments, **keywords)

    monkeypatch.setattr(builtins, "__import__", without_pyspark)
    with pytest.raises(kddreport.InputError, match="pip install pyspark"):
        kddreport.build(REGIONS, "health_goal", engine="spark")


def test_a_serverless_frame_is_refused_with_the_way_out():
    pytest.importorskip("pyspark")
    session = type("SparkSession", (), {"__module__": "pyspark.sql.connect.session"})()
    members = {"__module__": "pyspark.sql.connect.dataframe", "sparkSession": session}
    with pytest.raises(kddreport.InputError, match=r"serverless.*toPandas"):
        kddreport.build(type("DataFrame", (), members)(), "y")


def test_missing_java_is_named(monkeypatch, tmp_path):
    monkeypatch.setenv("JAVA_HOME", str(tmp_path))
    with pytest.raises(kddreport.InputError, match="needs Java 17"):
        spark_session._start(None, None)


@pytest.mark.slow
def test_a_large_series_with_worded_ratings_is_decided_alike(spark, tmp_path, monkeypatch):
    small_limits(monkeypatch)
    table = large_table().assign(time=pd.date_range("2020", periods=6000, freq="h"))
    table["size"] = table["size"].map({"s": "Never", "m": "Sometimes", "l": "Always"})
    table.to_csv(path := tmp_path / "series.csv", index=False)
    found, expected = (
        kddreport.build(path, "y", engine=one).to_dict() for one in ("spark", "local")
    )
    assert_same(found, expected)
    assert found["decisions"] == expected["decisions"]
    assert found["options"]["split"] == "time:time"
    assert "size" in found["preparation"]["measures"]
