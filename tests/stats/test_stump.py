import numpy as np
import pytest
from sklearn.metrics import balanced_accuracy_score, r2_score
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from kddreport.stats.stump import best_stump
from kddreport.stats.target import Target
from kddreport.stats.validation import Folds


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("edges", [None, [1.5], [-1, 0, 2]])
def test_split_and_score_are_scikit_learns(seed, edges):
    rng = np.random.default_rng(seed)
    columns = rng.normal(size=(300, 5)).round(2)
    number = columns @ rng.normal(size=5) + rng.normal(size=300)
    if edges is None:
        target, tree, metric = Target(number, None), DecisionTreeRegressor(max_depth=1), r2_score
    else:
        target = Target(np.digitize(number, edges), tuple("abcd"[: len(edges) + 1]))
        tree = DecisionTreeClassifier(max_depth=1, class_weight="balanced")
        metric = balanced_accuracy_score
    stump = best_stump(columns, np.zeros(5, dtype=bool), target, seed)
    fitted = tree.fit(columns, target.values).tree_
    assert (stump.column, stump.level) == (fitted.feature[0], None)
    assert stump.threshold == pytest.approx(fitted.threshold[0], abs=1e-6)

    folds = Folds.stratified(target, seed, None)
    truth, splitter = folds.target.values, PredefinedSplit(folds.fold)
    guess = cross_val_predict(tree, columns[folds.rows], truth, cv=splitter)
    assert stump.score.raw == pytest.approx(metric(truth, guess), abs=0.01)


def test_a_middle_level_is_split_off_and_two_leaves_have_a_ceiling():
    levels = np.arange(300) % 5
    codes = np.where(levels == 2, 0, 1 + np.arange(300) // 5 % 2)
    columns = np.c_[np.random.default_rng(0).normal(size=300), levels]
    stump = best_stump(columns, np.array([False, True]), Target(codes, tuple("abc")), 0)
    assert (stump.column, stump.level, stump.ceiling) == (1, 2, 0.5)
    assert stump.score.value == pytest.approx(0.5)


def test_the_ceiling_for_an_even_spread_of_numbers_is_three_quarters():
    number = np.arange(1000.0)
    stump = best_stump(number[:, None], np.array([False]), Target(number, None), 0)
    assert (stump.ceiling, stump.score.value) == pytest.approx((0.75, 0.75), abs=0.005)


def test_screening_a_wide_table_does_not_flatter_the_score():
    columns = np.random.default_rng(0).normal(size=(200, 6000))
    target = Target(np.arange(200) % 2, ("a", "b"))
    assert best_stump(columns, np.zeros(6000, dtype=bool), target, 0).score.value < 0.15
