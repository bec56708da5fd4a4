"""Columns that distort the components."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from kddreport.core.options import Names
from kddreport.findings.evidence import Evidence
from kddreport.results import Analysis, Finding
from kddreport.stats.axes import LONG_TAIL, skewness
from kddreport.stats.correlation import unit_rows
from kddreport.tables.vocabulary import Name
from kddreport.tables.zeros import suspicious_zeros

STEERS_AXIS = 0.4
EXTREME_SKEW = 4


@dataclass(frozen=True)
class UnitDominance(Finding):
    code = "unit-dominance"
    share: float

    def changes_reading(self, analysis: Analysis) -> bool:
        return True


def unit_dominance(evidence: Evidence) -> UnitDominance | None:
    if evidence.components.standardised:
        return None
    components = evidence.components
    shares = components.shares @ components.weights**2
    widest = int(shares.argmax())
    if shares[widest] < 0.5 or shares[widest] < 5 * np.median(np.delete(shares, widest)):
        return None
    return UnitDominance((components.columns[widest],), float(shares[widest]))


@dataclass(frozen=True)
class SentinelValues(Finding):
    code = "sentinel-values"
    codes: Mapping[str, tuple[float, ...]]
    """These were read as missing."""
    zeros: Names
    """These zeros were left as they are."""

    def changes_reading(self, analysis: Analysis) -> bool:
        return bool(self.zeros)


def sentinel_values(evidence: Evidence) -> SentinelValues | None:
    measures = evidence.measures
    suspects = measures.columns[suspicious_zeros(measures.to_numpy(float))]
    zeros = tuple(name for name in suspects if not Name(name).may_be_zero)
    if not zeros and not evidence.missing_codes:
        return None
    columns = tuple(dict.fromkeys([*evidence.missing_codes, *zeros]))
    return SentinelValues(columns, evidence.missing_codes, zeros)


@dataclass(frozen=True)
class SkewedColumns(Finding):
    code = "skewed-columns"
    is_aside = True
    skew: float
    """Of the first column, which has the longest tail."""
    plotted: bool
    is_mostly_one_value: bool
    """Then no transform can help the first column."""

    def changes_reading(self, analysis: Analysis) -> bool:
        return self.plotted and abs(self.skew) >= EXTREME_SKEW


def skewed_columns(evidence: Evidence) -> SkewedColumns | None:
    measures = evidence.matrix[:, : evidence.measures.shape[1]]
    skew = skewness(measures)
    # A 0/1 column is skewed whenever one value is rare, but it has no tail.
    between = (measures > measures.min(axis=0)) & (measures < measures.max(axis=0))
    tailed = np.flatnonzero((np.abs(skew) > LONG_TAIL) & between.any(axis=0))
    if not len(tailed):
        return None
    unit = unit_rows(measures.T[tailed])
    loadings = np.transpose([unit @ unit_rows(evidence.scores.T[at]) for at in evidence.shown_axes])
    steers = np.abs(loadings) >= STEERS_AXIS
    order = [at for at in np.argsort(-np.abs(skew[tailed]), kind="stable") if steers[at].any()]
    if not order:
        return None
    columns = tuple(evidence.measures.columns[tailed[order]])
    plotted = steers[:, np.isin(evidence.shown_axes, evidence.plotted_axes)].any()
    first = tailed[order[0]]
    is_tied = np.mean(measures[:, first] == np.median(measures[:, first])) > 0.5
    return SkewedColumns(columns, float(skew[first]), bool(plotted), bool(is_tied))
