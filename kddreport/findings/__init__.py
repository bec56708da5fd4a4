"""Small checks, each with a stable code. Their sentences are in `report/statements/findings.py`."""

from collections.abc import Callable

from kddreport.findings import columns, components, rows, usefulness
from kddreport.findings.evidence import Evidence, Supervised
from kddreport.results import Finding

__all__ = ["Evidence", "Supervised", "find_all"]

# In the order in which they matter to a reader.
CHECKS: tuple[Callable[[Evidence], Finding | None], ...] = (
    usefulness.noise_column,
    usefulness.target_proxy,
    usefulness.hidden_signal,
    columns.unit_dominance,
    rows.outliers,
    columns.sentinel_values,
    rows.class_imbalance,
    usefulness.weak_plane,
    columns.skewed_columns,
    rows.duplicate_rows,
    components.little_correlation,
    components.tied_components,
    components.kaiser_borderline,
    components.criteria_disagree,
)


def find_all(evidence: Evidence) -> tuple[Finding, ...]:
    return tuple(finding for check in CHECKS if (finding := check(evidence)) is not None)
