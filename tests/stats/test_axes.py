import numpy as np
import pytest

from kddreport.stats.axes import Overlap, leading_columns, shape_of


@pytest.mark.parametrize(
    ("weights", "columns", "shape"),
    [
        ([0.1, 0.99, -0.1], [1], "single"),
        ([0.5, 0.5, 0.5, 0.5], [0, 1, 2, 3], "level"),
        ([0.72, 0.05, -0.69], [0, 2], "contrast"),
        ([0.1] * 99 + [-0.06], list(range(99)), "level"),
    ],
)
def test_an_axis_is_named_from_its_heaviest_weights(weights, columns, shape):
    weights = np.array(weights)
    assert leading_columns(weights).tolist() == columns
    assert shape_of(weights[columns]) == shape


@pytest.mark.parametrize(
    ("columns", "r", "level"),
    [
        (2, 0.9, "strong"),
        (2, 0.2, "little"),
        (8, 0.35, "moderate"),
        (8, 0.8, "strong"),
        (300, 0.1, "moderate"),
    ],
)
def test_collinearity_of_equally_correlated_columns(columns, r, level):
    eigenvalues = np.array([1 + (columns - 1) * r] + [1 - r] * (columns - 1))
    assert Overlap.of(eigenvalues, columns, 5000).collinearity == level


def test_the_chance_correlations_of_few_rows_are_not_collinearity():
    noise = np.random.default_rng(0).normal(size=(40, 30))
    assert Overlap.of(np.linalg.eigvalsh(np.corrcoef(noise))[::-1], 40, 30).collinearity == "little"
