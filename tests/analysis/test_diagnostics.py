import csv
import json
import shutil
import subprocess

import numpy as np
import pandas as pd
import pytest
from samples import IRIS, PENGUINS, REGIONS, factor_table
from sklearn.decomposition import PCA
from sklearn.preprocessing import scale

import kddreport
from kddreport.core.plain import as_plain


def run(data, target="y", **options):
    outcome = kddreport.build(data, target, **options).outcome
    return outcome.fit, outcome.diagnostics


def test_the_worked_example():
    _, found = run(REGIONS, "health_goal")
    assert round(found.adequacy.kmo, 4) == 0.9274
    assert (round(found.adequacy.chi_square, 2), found.adequacy.freedom) == (1143.50, 21)
    assert found.relevance.argmax() == 0


@pytest.mark.parametrize("scaling", ["standard", "robust", "none"])
@pytest.mark.parametrize("shape", [(80, 6), (20, 45)])
def test_loadings_are_correlations_with_the_scores(scaling, shape):
    fit, found = run(factor_table(*shape), scale=scaling, components=3)
    correlations = np.corrcoef(fit.scores_on(range(3)).T, fit.matrix.T)[:3, 3:]
    assert found.loadings.values == pytest.approx(correlations)
    assert found.loadings.extraction == pytest.approx((correlations**2).sum(axis=0))
    shown = fit.training.frame[list(found.correlations.columns)]
    assert found.correlations.values == pytest.approx(shown.corr().to_numpy())


def test_uncentred_svd_has_singular_values_and_cosines():
    fit, found = run(factor_table(80, 5), method="svd", scale="none", components=2)
    left, values, _ = np.linalg.svd(fit.matrix, full_matrices=False)
    cosines = left.T[:2] @ fit.matrix / np.linalg.norm(fit.matrix, axis=0)
    assert found.singular_values == pytest.approx(values)
    assert np.abs(found.loadings.values) == pytest.approx(np.abs(cosines))


def test_initial_communalities_of_factors_are_squared_multiple_correlations():
    fit, found = run(factor_table(150, 6), method="fa")
    expected = 1 - 1 / np.diag(np.linalg.inv(np.corrcoef(fit.matrix.T)))
    assert found.loadings.initial == pytest.approx(expected)
    assert [step.axes for step in found.reconstruction] == [2]


def test_reconstruction_agrees_with_scikit_learn():
    fit, found = run(factor_table(100, 6))
    scaled = scale(fit.matrix)
    assert [step.axes for step in found.reconstruction] == [1, 2, 3, 5]
    for step in found.reconstruction:
        pca = PCA(step.axes).fit(scaled)
        error = scaled - pca.inverse_transform(pca.transform(scaled))
        assert step.rmse == pytest.approx(np.sqrt((error**2).mean()))
        assert step.lost == pytest.approx(1 - pca.explained_variance_ratio_.sum())


def test_test_rows_change_nothing():
    train, test = factor_table(80, 4), factor_table(20, 4, seed=1)
    results = [run(train, test=one)[1] for one in (test, test.assign(x0=test.x0 * 1e3, x1=0.5))]
    assert as_plain(results[0]) == as_plain(results[1])


def test_added_rows_are_no_evidence_for_bartletts_test():
    frame = factor_table(120, 4, classes=4).replace({"c1": "c0", "c2": "c0"})
    plain, balanced = (run(frame, balance=balance)[1] for balance in ("none", "over"))
    assert balanced.adequacy.chi_square == pytest.approx(plain.adequacy.chi_square)
    assert balanced.loadings.values[0] == pytest.approx(plain.loadings.values[0])


def test_a_streamed_table_is_tested_on_every_training_row():
    fit, found = run(factor_table(210_000, 3))
    rows = fit.training.tally.rows
    assert len(fit.matrix) < rows
    expected = -(rows - 1 - 11 / 6) * np.log(fit.components.eigenvalues).sum()
    assert found.adequacy.chi_square == pytest.approx(expected)
    assert found.scores.rows <= 3000


def test_says_why_there_is_no_kmo():
    frame = factor_table(60, 3)
    assert run(frame.assign(mix=frame.x0 + 2 * frame.x1))[1].no_adequacy == "singular"
    assert run(factor_table(20, 45))[1].no_adequacy == "wide"


def test_the_json_does_not_grow_with_the_rows():
    reports = (kddreport.build(factor_table(rows, 4), "y", appendix=True) for rows in (100, 1000))
    few, many = (json.dumps(one.to_dict()["appendix"], allow_nan=False) for one in reports)
    assert many.count(",") < 1.2 * few.count(",")


def pspp_tables(matrix, factors, folder):
    rows = pd.DataFrame(matrix).to_csv(sep=" ", header=False, index=False)
    (folder / "factor.sps").write_text(
        f"DATA LIST LIST /v1 TO v{matrix.shape[1]}.\nBEGIN DATA\n{rows}END DATA.\n"
        f"SET FORMAT=F20.8.\nFACTOR VARIABLES=ALL /CRITERIA=FACTORS({factors}) MINEIGEN(0)\n"
        " /ROTATION=NOROTATE /PRINT=INITIAL EXTRACTION KMO AIC.\n"
    )
    command = ["pspp", "-O", "format=csv", "factor.sps"]
    output = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=True).stdout
    blocks = (block.splitlines() for block in output.strip().split("\n\n"))
    return {title.removeprefix("Table: "): list(csv.reader(lines)) for title, *lines in blocks}


def numbers(table, rows, labels=1):
    return np.array([row[labels:] for row in table[-rows:]], float)


def close(values):
    return pytest.approx(values, abs=1e-6)


needs_pspp = pytest.mark.skipif(shutil.which("pspp") is None, reason="needs PSPP")


@pytest.mark.slow
@needs_pspp
@pytest.mark.parametrize(
    ("file", "target"), [(REGIONS, "health_goal"), (IRIS, "species"), (PENGUINS, "species")]
)
def test_agrees_with_pspp(file, target, tmp_path):
    fit, found = run(file, target)
    columns, ours = fit.matrix.shape[1], found.adequacy
    tables = pspp_tables(fit.matrix, columns, tmp_path)
    kmo, chi_square, freedom, _ = (float(row[-1]) for row in tables["KMO and Bartlett's Test"])
    assert (ours.kmo, ours.chi_square, ours.freedom) == close((kmo, chi_square, freedom))
    assert ours.column_kmo == close(np.diag(numbers(tables["Anti-Image Matrices"], columns, 2)))
    eigenvalues = [float(row[1]) for row in tables["Total Variance Explained"][-columns:]]
    assert fit.components.eigenvalues == close(eigenvalues)

    # PSPP 1.6 can give its components out of order, so ask for all of them and sort them here.
    every = numbers(tables["Component Matrix"], columns).T
    theirs = every[np.argsort(-(every**2).sum(axis=1))[: fit.components.retained]]
    signs = np.sign((theirs * found.loadings.values).sum(axis=1, keepdims=True))
    assert found.loadings.values == close(theirs * signs)


@pytest.mark.slow
@needs_pspp
def test_communalities_agree_with_pspp(tmp_path):
    fit, found = run(REGIONS, "health_goal")
    initial, extraction = numbers(pspp_tables(fit.matrix, 2, tmp_path)["Communalities"], 7).T
    assert found.loadings.initial == close(initial)
    assert found.loadings.extraction == close(extraction)
