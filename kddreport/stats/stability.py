"""How far the number of components depends on which rows were drawn.

Each resample is a random half of the rows. Halves vary about as much as bootstrap samples do, but
repeat no row: parallel analysis would take such repeats for structure.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from kddreport.core.arrays import Floats
from kddreport.core.options import Criterion
from kddreport.stats.correlation import unit_rows
from kddreport.stats.retention import CRITERIA, Scree

FEWEST_ROWS, MOST_ROWS = 10, 5_000
"""In one resample."""
FEWEST_RESAMPLES, MOST_RESAMPLES = 10, 100
MOST_UNSTANDARDISED = 25
"""Their variances differ, so each needs a parallel analysis of its own."""
BUDGET = 1e10
"""Multiplications."""
CELL_COST = 300
"""Drawing and standardising a cell takes as long as so many."""


@dataclass(frozen=True)
class Spread:
    same: float
    """The share of the resamples in which a criterion keeps as many as on all the rows."""
    lowest: int
    median: int
    highest: int


@dataclass(frozen=True)
class Stability:
    resamples: int
    rows: int
    by_criterion: Mapping[Criterion, Spread]


def stability(
    scaled: Floats,
    whole: Scree,
    kept: Mapping[Criterion, int],
    *,
    standardise: bool,
    centre: bool,
) -> Stability | None:
    """`whole` and `kept` describe all the rows. `None` if they are too few to halve."""
    rows, columns = min(len(scaled) // 2, MOST_ROWS), scaled.shape[1]
    if rows < FEWEST_ROWS:
        return None
    most = MOST_RESAMPLES if standardise else MOST_UNSTANDARDISED
    cost = rows * columns * (min(rows, columns) + CELL_COST)
    wanted = int(np.clip(BUDGET / cost, FEWEST_RESAMPLES, most))
    rng = np.random.default_rng(whole.seed)
    counts = []
    for _ in range(wanted):
        half = scaled[rng.choice(len(scaled), rows, replace=False)].T
        if not np.ptp(half, axis=1).any():
            continue
        if standardise:
            root = unit_rows(half) * np.sqrt(whole.variances)[:, None]
        else:
            root = (half - half.mean(axis=1, keepdims=True) * centre) / np.sqrt(rows - 1)
        scree = _scree(root, whole, min(rows - centre, columns - whole.constraints))
        counts.append({name: count(scree) for name, count in CRITERIA.items()})
    if not counts:
        return None
    spreads = {name: _spread([one[name] for one in counts], kept[name]) for name in CRITERIA}
    return Stability(len(counts), rows, spreads)


def _scree(root: Floats, whole: Scree, rank: int) -> Scree:
    """`root` has a row for each column of the table, and their products are the covariances."""
    columns, rows = root.shape
    products = root @ root.T if columns <= rows else root.T @ root
    eigenvalues = np.maximum(np.linalg.eigvalsh(products)[::-1][:rank], 0)
    return replace(whole, eigenvalues=eigenvalues, variances=(root**2).sum(axis=1), rows=rows)


def _spread(counts: list[int], kept: int) -> Spread:
    ordered = sorted(counts)
    return Spread(
        counts.count(kept) / len(counts), ordered[0], ordered[len(counts) // 2], ordered[-1]
    )
