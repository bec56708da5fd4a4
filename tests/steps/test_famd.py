"""FAMD and MCA, against prince, which is itself tested against FactoMineR."""

import numpy as np
import pandas as pd
import prince
import pytest
from samples import all_scores, factor_table, whole
from sklearn.preprocessing import OneHotEncoder

import kddreport


def mixed_table(seed, rows=300):
    rng = np.random.default_rng(seed)
    table = factor_table(rows, measures=3, seed=seed, labels=True)
    bands = pd.qcut(table["x2"] + rng.normal(size=rows), [0, 0.1, 0.4, 0.7, 1], labels=False)
    return table.assign(colour=np.array(["red", "teal", "blue", "grey"])[bands])


@pytest.mark.parametrize("seed", range(3))
def test_famd_agrees_with_prince(seed):
    table = mixed_table(seed)
    report = whole(table, encode="famd")
    pca, columns = report.analysis.pca, table.drop(columns="y")
    theirs = prince.FAMD(n_components=len(pca.shares), engine="scipy").fit(columns)
    assert pca.shares == pytest.approx(theirs.percentage_of_variance_ / 100)
    assert pca.eigenvalues.sum() == pytest.approx(len(pca.shares)) == 3 + 1 + 2 + 3
    scores = theirs.row_coordinates(columns).to_numpy()
    assert np.abs(all_scores(report)) == pytest.approx(np.abs(scores), abs=1e-8)


def test_without_measures_it_is_mca():
    table = mixed_table(0)[["size", "member", "colour", "y"]]
    pca = whole(table, encode="famd").analysis.pca
    theirs = prince.MCA(6, engine="scipy").fit(table.drop(columns="y"))
    assert pca.shares == pytest.approx(theirs.percentage_of_variance_ / 100)
    assert pca.eigenvalues / 3 == pytest.approx(theirs.eigenvalues_)


@pytest.mark.parametrize("encode", ["famd", "onehot"])
def test_a_category_follows_an_axis_by_its_correlation_ratio(encode):
    table = mixed_table(1)
    report = whole(table, encode=encode)
    scores = pd.Series(all_scores(report)[:, 1])
    links = report.analysis.pca.by_candidate(2)
    between = scores.groupby(table["colour"]).transform("mean")
    assert links["colour"] == pytest.approx(between.std() / scores.std())
    assert links["x2"] == pytest.approx(scores.corr(table["x2"]))


@pytest.mark.parametrize(("levels", "seed"), [(3, 0), (12, 1), (45, 2), (90, 3)])
def test_rare_levels_are_pooled_as_scikit_learn_pools_them(levels, seed):
    table = factor_table(900, measures=2, seed=seed)
    weights = 1 / np.arange(1, levels + 1) ** 0.6
    codes = np.random.default_rng(seed).choice(levels, 900, p=weights / weights.sum())
    table["town"] = [f"town {code}" for code in codes]
    table.loc[:5, "town"] = ["a hamlet", "another"] * 3
    matrix = whole(table, encode="famd", role={"town": "category"}).outcome.fit.matrix
    encoder = OneHotEncoder(min_frequency=0.01, max_categories=30, sparse_output=False)
    assert matrix[:, 2:] == pytest.approx(encoder.fit_transform(table[["town"]]))


def test_the_criteria_judge_against_the_free_columns():
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.choice(list("abcd"), (500, 7))).add_prefix("q")
    pca = kddreport.build(table, "q0", encode="famd").analysis.pca
    assert len(pca.shares) == 18
    assert pca.by_criterion["kaiser"] == (pca.eigenvalues > 1).sum()
    assert (pca.by_criterion["parallel"], pca.collinearity) == (0, "little")


@pytest.mark.parametrize("options", [{"scale": "robust"}, {"method": "fa"}])
def test_it_is_a_pca_of_standardised_columns(options):
    with pytest.raises(kddreport.InputError, match="onehot"):
        whole(mixed_table(0), encode="famd", **options)


@pytest.mark.parametrize(("gaps", "level"), [(20, None), (45, "(NA)")])
def test_many_gaps_are_a_level_and_few_take_the_commonest(gaps, level):
    table = mixed_table(0)
    table.loc[table["x0"].nlargest(gaps).index, "colour"] = None
    report = whole(table, encode="famd")
    filled = table.fillna({"colour": level or table["colour"].mode()[0]})
    assert report.analysis.pca.shares == pytest.approx(
        whole(filled, encode="famd").analysis.pca.shares
    )
    assert report.analysis.preparation.filled_labels == (0 if level else gaps)


def test_a_level_of_two_rows_counts_as_the_commonest_and_makes_no_axis():
    table = mixed_table(0)
    table.loc[:40, "colour"] = usual = "teal"
    reports = [
        whole(table.assign(colour=[label] * 2 + table["colour"].tolist()[2:]), encode="famd")
        for label in ("mauve", usual)
    ]
    assert all_scores(reports[0]) == pytest.approx(all_scores(reports[1]))


def test_chance_is_removed_only_between_columns():
    def independent(seed):
        rng = np.random.default_rng(seed)
        table = factor_table(300, measures=2, seed=seed)
        table = table.assign(x1=table["x0"] + 0.5 * rng.normal(size=300))
        table["town"] = rng.choice([*"abcdefghijklmnopqrst"], 300)
        return whole(table, encode="famd").analysis.pca

    found = [independent(seed) for seed in range(8)]
    right = [21 / (1 + 2 * one.strongest_pair.r**2 / 21) for one in found]
    assert np.mean([one.overlap.independent for one in found]) == pytest.approx(
        np.mean(right), abs=0.15
    )
