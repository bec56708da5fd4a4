"""The columns among which a selector chooses."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from kddreport.core.arrays import Floats, Indices, Mask
from kddreport.core.options import Names
from kddreport.stats.relevance import Relevance, assess
from kddreport.stats.target import Target
from kddreport.training.rows import Levels


@dataclass(frozen=True)
class Candidates:
    """Numeric columns, then flags and categories as codes, for some training rows."""

    names: Names
    values: Floats
    nominal: Mask
    target: Target | None = None
    groups: Indices | None = None
    """Which rows share a fold."""
    correlation: Floats | None = None
    """Among the numeric columns, over every training row."""
    forced: Names = ()
    """Those that the user wants kept."""

    @classmethod
    def of(cls, levels: Levels, names: Names, numeric: Floats) -> "Candidates":
        coded = [codes for codes, _ in levels.values()]
        values = np.column_stack([numeric, *coded]) if coded else numeric
        nominal = np.arange(values.shape[1]) >= len(names)
        return cls(names + tuple(levels), values, nominal)

    @cached_property
    def relevance(self) -> Relevance:
        assert self.target is not None
        return assess(self.values, self.nominal, self.target)
