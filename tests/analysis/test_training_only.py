"""Nothing that is learnt depends on a test row."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from samples import factor_table

import kddreport
from kddreport.core.plain import as_plain

METHODS = [
    {},
    {"route": "pca", "scale": "robust"},
    {"route": "select", "scale": "none"},
    *({"selector": name} for name in ("variance", "kbest", "tree", "stepwise")),
    *({"method": name} for name in ("fa", "svd")),
    *({"transform": name} for name in ("log", "power")),
    *({"encode": name} for name in ("famd", "onehot", "target")),
    *({"balance": name} for name in ("under", "over", "smote")),
    {"polynomial": 2},
    {"text": "note"},
    {"sample": 60},
    {"sample": 60, "sample_by": "time:x0"},
    {"segments": 3},
    {"embed": "tsne"},
    pytest.param({"embed": "umap"}, marks=pytest.mark.slow),
]


def learnt(report):
    results, embedding = report.to_dict(), report.outcome.embedding
    return (
        {key: results[key] for key in results.keys() - {"data", "split"}},
        as_plain(report.outcome.fit.model),
        embedding and (embedding.plane.scores.tolist(), embedding.plane.colour.values.tolist()),
    )


def table_with_everything(seed):
    table = factor_table(rows=150, measures=4, classes=3, seed=seed, labels=True)
    rng = np.random.default_rng(seed)
    table["x1"] = np.exp(table["x1"] / 3).mask(rng.random(150) < 0.1)
    table["note"] = [
        " ".join(rng.choice(["red", "green", "slow", "fast", "old"], 6)) for _ in range(150)
    ]
    return table


def vandalised(rows, seed):
    rng = np.random.default_rng(seed)
    changed = rows.copy()
    for column in ("x0", "x1", "x2", "x3"):
        values = rng.normal(rng.normal(0, 50), rng.uniform(0.1, 100), len(rows))
        changed[column] = np.where(rng.random(len(rows)) < 0.2, np.nan, values)
    changed["size"] = rng.choice(["s", "unseen"], len(rows))
    changed["note"] = [f"wholly other words number {at}" for at in range(len(rows))]
    return changed


@pytest.mark.parametrize("options", METHODS, ids=str)
def test_a_given_test_table_changes_nothing_learnt(options):
    table = table_with_everything(1)
    train, test = table[:110], table[110:]
    other = vandalised(test, 2).assign(y="c0")
    first, second = (kddreport.build(train, "y", test=rows, **options) for rows in (test, other))
    assert learnt(first) == learnt(second)
    assert first.analysis.projected_test_rows == 40


@settings(max_examples=10)
@given(st.integers(0, 1000), st.sampled_from(["distinct", "plain"]))
def test_held_out_rows_change_nothing_learnt(seed, split):
    table = table_with_everything(seed)
    table.insert(0, "row_id", [f"r{at}" for at in range(len(table))])
    options = {"seed": seed, "split": split, "role": {"size": "category", "note": "text"}}
    before = kddreport.build(table, "y", **options)
    held_out = table["row_id"].isin(before.outcome.loaded.test.collect()["row_id"])
    changed = pd.concat([table[~held_out], vandalised(table[held_out], seed)]).sort_index()
    after = kddreport.build(changed, "y", **options)
    assert after.analysis.data.hash != before.analysis.data.hash
    assert learnt(after) == learnt(before)


def test_the_comparison_notices_one_changed_training_cell():
    table = table_with_everything(1)
    changed = table.copy()
    changed.loc[0, "x0"] += 1
    first, second = (kddreport.build(rows, "y", test=table) for rows in (table, changed))
    assert learnt(first) != learnt(second)
