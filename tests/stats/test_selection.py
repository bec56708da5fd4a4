import numpy as np
import pytest

from kddreport.stats.forward import forward_selection
from kddreport.stats.relevance import assess
from kddreport.stats.selection import select
from kddreport.stats.target import Target

A, B, C, D = np.random.default_rng(0).normal(size=(4, 1000))


def chosen(columns, number, nominal=(), correlation=None):
    columns = np.column_stack(columns).astype(float)
    nominal = np.isin(np.arange(columns.shape[1]), nominal)
    return select(columns, nominal, assess(columns, nominal, Target(number, None)), correlation)


def test_it_drops_noise_and_the_weaker_of_two_near_copies():
    result = chosen([-A + 0.3 * B, A, C], A + 0.2 * D)
    r = np.corrcoef(-A + 0.3 * B, A)[0, 1]
    assert (result.kept, result.unrelated, result.fallback) == ((1,), (2,), False)
    assert result.redundant == ((0, 1, pytest.approx(r)),)


def test_a_column_is_dropped_only_for_one_that_is_kept():
    assert chosen([A, A + 0.4 * B, A + 0.8 * B], A).kept == (0, 2)


def test_flags_repeat_each_other_but_level_codes_do_not():
    levels = np.digitize(A, [-1, 0, 1])
    result = chosen([B > 0, B <= 0, levels, levels], A + B, nominal=range(4))
    assert (result.kept, result.redundant) == ((0, 2, 3), ((1, 0, pytest.approx(-1)),))


def test_a_given_matrix_decides_and_skips_nominal_columns():
    matrix = np.array([[1, 0.9], [0.9, 1]])
    result = chosen([C > 0, A, B], 2 * A + B + C, nominal=[0], correlation=matrix)
    assert result.redundant == ((2, 1, 0.9),)


def test_a_joint_pair_stays_together_and_loses_its_copy():
    result = chosen([A, B, A], np.sign(A * B))
    assert (result.kept, len(result.redundant)) == ((0, 1), 1)


def test_with_no_relation_anywhere_nothing_is_dropped_for_it():
    result = chosen([A, B, C], D)
    assert (result.kept, result.unrelated, result.fallback) == ((0, 1, 2), (), True)


def test_a_wide_table_is_searched_across_blocks():
    base = np.random.default_rng(1).normal(size=(1100, 60))
    result = chosen([*base, *(2 * base)], base[0])
    assert result.kept == tuple(range(1100))
    assert all(dropped == twin + 1100 for dropped, twin, _ in result.redundant)


def test_a_close_fit_has_a_small_error_though_its_folds_differ_in_spread():
    rng = np.random.default_rng(0)
    fold = np.arange(200) % 5
    x = rng.normal(size=(200, 2)) * np.where(fold == 0, 2, 0.6)[:, None]
    target = Target(x[:, 0] + 0.1 * rng.normal(size=200), None)
    path = forward_selection(x, np.zeros(2, bool), target, fold)
    assert path.scores.max() > 0.9 and path.error < 0.05
