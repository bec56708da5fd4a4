"""Noise columns: no relation detected to the target, and next to none to the other measures."""

import numpy as np
import pandas as pd
from scipy.special import betaincc, chdtrc

from kddreport.stats.correlation import adjusted, unit_rows
from kddreport.stats.ranks import Ranks
from kddreport.stats.target import Target

SHARED = 0.1  # a column is no noise if the others explain this share of its variance
DOUBTFUL = 0.3  # up to this share, the ranks must confirm it
FEW_ROWS = 180  # with fewer, a real relation often goes unconfirmed
LEVEL = 0.001
FEW_VALUES = 10  # a student would also test such a measure as a category
RANKED_ROWS = 4000  # plenty to see a share of 0.1


def noise_columns(
    measures: np.ndarray, related: np.ndarray, owners: np.ndarray | None = None
) -> np.ndarray:
    """Per measure, whether it is noise. `related` says which are related to the target.

    Measures with one number in `owners`, as a category's indicators have, are judged as one.
    """
    rows, count = measures.shape
    owners = np.arange(count) if owners is None else owners
    others = count - np.bincount(owners)[owners]
    suspect = ~np.asarray(related, dtype=bool) & (np.ptp(measures, axis=0) > 0)
    if not others.any() or not suspect.any():
        return np.asarray(suspect)
    shared = adjusted(_multiple_r_squared(measures.T, owners), others, rows)
    suspect &= shared < (DOUBTFUL if rows >= FEW_ROWS else SHARED)
    if suspect.any():
        # One outlier in two skewed columns, or many columns on few rows, can fake a small share.
        sample = measures[:: -(-rows // RANKED_ROWS)]
        ranks = Ranks.of(np.ascontiguousarray(sample.T, dtype=float)).quantiles(len(sample))
        confirmed = _chance(_multiple_r_squared(ranks, owners), others, len(sample)) < LEVEL
        suspect &= (shared < SHARED) | ~confirmed
        suspect[np.flatnonzero(suspect)] = ~_has_companion(ranks, owners, suspect)
    return np.asarray(np.bincount(owners, ~suspect)[owners] == 0)


def textbook_p(
    columns: np.ndarray, owners: np.ndarray, level_shares: np.ndarray, target: Target
) -> np.ndarray:
    """Per column, the p-value that a student's own test of its owner would give, at its lowest.

    n η² is chi-squared without a relation. On values that is ANOVA's or Pearson's test, on ranks
    Kruskal–Wallis's or Spearman's, and summed over a category's indicators the chi-squared test.
    A measure of few values is tested both ways, and so are classes that are numbered, as grades.
    """
    sizes = np.bincount(owners)[owners]
    weights = np.where(sizes > 1, 1 - level_shares, 1)
    freedom = np.maximum(sizes - 1, 1) * (len(target.present[1]) - 1 if target.classes else 1)
    ranked = target if target.classes else Target(_ranks(target.values[:, None])[:, 0], None)
    shares = (target.explained(columns), ranked.explained(_ranks(columns)))
    best = np.max([np.bincount(owners, share * weights)[owners] for share in shares], axis=0)
    p = np.asarray(chdtrc(freedom, len(columns) * best))
    if target.classes and len(target.classes) > 2 and all(map(str.isdecimal, target.classes)):
        grades = Target(np.array(target.classes, float)[target.values], None)
        p = np.minimum(p, textbook_p(columns, owners, level_shares, grades))
    for at in np.flatnonzero(level_shares == 0):
        values, codes = np.unique(columns[:, at], return_inverse=True)
        if 2 < len(values) <= FEW_VALUES:
            levels = np.eye(len(values))[codes]
            as_levels = textbook_p(levels, np.zeros(len(values), int), levels.mean(axis=0), target)
            p[at] = min(p[at], as_levels[0])
    return p


def closest_links(
    columns: np.ndarray, owners: np.ndarray, at: np.ndarray, rows: int
) -> tuple[np.ndarray, np.ndarray]:
    """Each asked column's largest |r| with another owner's, and whether it is beyond chance."""
    unit = unit_rows(columns.T)
    is_other = owners[at, None] != owners
    closest = (np.abs(unit[at] @ unit.T) * is_other).max(axis=1)
    pairs = is_other.sum(axis=1) * np.bincount(owners)[owners[at]]
    return closest, (_chance(closest**2, 1, rows) * pairs < LEVEL) & (pairs > 0)


def _ranks(columns: np.ndarray) -> np.ndarray:
    return pd.DataFrame(columns).rank().to_numpy()


def _multiple_r_squared(variables: np.ndarray, owners: np.ndarray) -> np.ndarray:
    """The share of each variable that those of other owners explain together."""
    if len(variables) - np.bincount(owners).max() >= variables.shape[1]:
        return np.ones(len(variables))  # More terms than rows fit anything.
    unit = unit_rows(variables)
    # The ridge lets exact dependences be inverted; their members come out at 1.
    inverse = np.linalg.inv(unit @ unit.T + 1e-9 * np.eye(len(unit)))
    unexplained = 1 / np.diag(inverse)
    for owner in np.flatnonzero(np.bincount(owners) > 1):
        own = owners == owner
        unexplained[own] = np.diag(np.linalg.inv(inverse[np.ix_(own, own)]))
    return np.asarray(1 - unexplained)


def _has_companion(ranks: np.ndarray, owners: np.ndarray, asked: np.ndarray) -> np.ndarray:
    """Whether a single other column follows each asked one, in a line, a U or a ring."""
    count, rows = ranks.shape
    straight = unit_rows(ranks)
    shapes = np.concatenate([straight, unit_rows(np.abs(straight))])
    shares = np.square(shapes[np.tile(asked, 2)] @ shapes.T)
    shares = shares.reshape(2, asked.sum(), 2, count).max(axis=(0, 2))
    shares[owners[asked, None] == owners] = 0.0
    best = shares.max(axis=1)
    # Mostly-zero columns coincide by luck more often than the p-value says, hence its margin.
    return np.asarray((best >= SHARED) & (_chance(best, 1, rows) < LEVEL / (40 * count)))


def _chance(share: np.ndarray, terms: int | np.ndarray, rows: int) -> np.ndarray:
    """The p-value of an R² with so many terms."""
    return np.asarray(
        betaincc(terms / 2, np.maximum(rows - 1 - terms, 1) / 2, np.clip(share, 0, 1))
    )
