"""Bounded searches for columns that matter only in pairs, as in XOR. One variable a row."""

from dataclasses import dataclass

import numpy as np

from kddreport.stats.association import table_test, trend_test
from kddreport.stats.correlation import unit_rows
from kddreport.stats.target import Target

MAX_TABLES = 12_000  # pairs of columns whose terciles are crossed
MAX_FACTORS = 1000  # columns whose products are tried


@dataclass(frozen=True)
class JointPair:
    column: int
    partner: int
    p: float  # multiplied by the number of partners tried
    share: float


def crossed_terciles(
    terciles: np.ndarray, pending: np.ndarray, partners: np.ndarray, classes: np.ndarray
) -> list[JointPair]:
    """Each pending column's terciles within those of its best partner; likelier partners first."""
    if len(pending) == 0 or len(partners) < 2:
        return []
    partners = partners[: max(2, MAX_TABLES // len(pending))]

    def indicators(which: np.ndarray, members: np.ndarray) -> np.ndarray:
        flags = terciles[which][:, None, members] == np.arange(3, dtype=np.int8)[:, None]
        return np.asarray(flags.reshape(3 * len(which), -1), dtype=np.float32)

    members = [np.flatnonzero(classes == code) for code in np.unique(classes)]
    counts = np.stack([indicators(pending, m) @ indicators(partners, m).T for m in members], -1)
    counts = counts.astype(np.intp).reshape(len(pending), 3, len(partners), 3, -1)
    found = table_test(counts.transpose(0, 2, 3, 1, 4))
    p = found.p * len(partners)
    return [
        JointPair(int(pending[i]), int(partners[j]), float(p[i, j]), float(found.share[i, j]))
        for i, j in enumerate(p.argmin(axis=1))
    ]


def products(
    ranks: np.ndarray, pending: np.ndarray, classes: np.ndarray, target: Target
) -> list[JointPair]:
    """The best product of two pending columns' centred ranks.

    With one degree of freedom it sees an XOR in a rare class, which nine cells spread too thin.
    A partner that is related by itself would widen the product's spread, so none takes part.
    """
    pending = pending[:MAX_FACTORS]
    if len(pending) < 2:
        return []
    centred = unit_rows(ranks[pending])
    # The root lies midway between a sign, as in XOR, and a size, as in an interaction.
    unit = unit_rows(np.sign(centred) * np.sqrt(np.abs(centred)))
    # Each product's sum of squares between the classes, to find the partner worth testing.
    members = [unit[:, classes == code] for code in np.unique(classes)]
    between = sum(np.square(part @ part.T) / part.shape[1] for part in members)
    between = between - np.square(unit @ unit.T) / len(classes)
    np.fill_diagonal(between, -1.0)
    best = between.argmax(axis=1)
    found = trend_test(unit * unit[best], target)
    p = found.p * (len(pending) - 1)
    return [
        JointPair(int(pending[i]), int(pending[j]), float(p[i]), float(found.share[i]))
        for i, j in enumerate(best)
    ]
