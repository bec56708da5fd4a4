"""No result may depend on how rounding falls, which the number of threads changes."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import numpy as np
import pandas as pd
import pytest
from threadpoolctl import threadpool_info, threadpool_limits

import kddreport
from kddreport.core.threads import one_thread
from kddreport.stats.decomposition import Spectrum


def table_with_free_axes():
    """Sums leave components with no variance, and a category's levels leave tied ones."""
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.normal(size=(3000, 6))).add_prefix("x")
    sums = {f"sum{at}": table.to_numpy() @ rng.normal(size=6) for at in range(100)}
    label = np.where(table.x0 + rng.normal(size=len(table)) > 0, "yes", "no")
    return table.join(pd.DataFrame(sums)).assign(
        town=rng.choice(list("abcdefghijklmnopqrst"), len(table)), y=label
    )


def test_the_number_of_threads_changes_no_result():
    table, results = table_with_free_axes(), []
    for threads in (1, 2):
        with threadpool_limits(threads):
            results.append(kddreport.build(table, "y", encode="famd").analysis)
    one, many = results
    assert (one.pca.eigenvalues == 0).sum() == 100
    assert np.isclose(one.pca.eigenvalues, 1, atol=1e-9, rtol=0).sum() > 10
    np.testing.assert_allclose(many.pca.weights, one.pca.weights, atol=1e-7)
    assert many.selection.kept == one.selection.kept
    assert [(f.code, f.columns) for f in many.findings] == [
        (f.code, f.columns) for f in one.findings
    ]


@pytest.mark.parametrize("seed", range(5))
def test_tied_and_empty_axes_are_the_same_under_any_rounding(seed):
    rng = np.random.default_rng(seed)
    axes = np.linalg.qr(rng.normal(size=(8, 8)))[0]
    products = axes * [3, 1, 1, 1, 0.5, 0.5, 0, 0] @ axes.T
    errors = rng.normal(0, 1e-16, (2, 8, 8))
    one, other = (Spectrum.of_products(products + error + error.T, 1) for error in errors)
    np.testing.assert_allclose(other.weights, one.weights, atol=1e-9)
    np.testing.assert_allclose(one.weights.T * one.eigenvalues @ one.weights, products, atol=1e-12)
    np.testing.assert_allclose(one.weights @ one.weights.T, np.diag([1] * 6 + [0] * 2), atol=1e-12)


def test_overlapping_runs_give_back_the_threads_that_they_found(request):
    request.addfinalizer(threadpool_limits(2).restore_original_limits)
    before, second = threadpool_info(), ExitStack()
    with ThreadPoolExecutor(1) as other:
        with one_thread():
            other.submit(lambda: second.enter_context(one_thread())).result()
        other.submit(second.close).result()
    assert threadpool_info() == before
