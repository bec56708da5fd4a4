"""The new columns."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np
import pandas as pd

from kddreport.core.arrays import Floats
from kddreport.core.options import Criterion, Names
from kddreport.results.selection import Pair
from kddreport.stats.axes import LEADING, Collinearity, Overlap
from kddreport.stats.factors import Factors

AssociationKind = Literal["measures", "flag", "category", "categories"]


@dataclass(frozen=True)
class Association:
    column: str
    other: str
    strength: float
    """By kind: r, |r|, the correlation ratio, or Cramér's V."""
    kind: AssociationKind


@dataclass(frozen=True)
class Link:
    column: str
    r: float
    """For a category, its correlation ratio."""
    levels: tuple[str, ...] = ()
    """A flag's one level, or those of a category that pull the axis down and up the most."""

    @property
    def is_category(self) -> bool:
        return len(self.levels) == 2


@dataclass(frozen=True)
class Components:
    method: str
    columns: Names
    eigenvalues: Floats
    shares: Floats
    weights: Floats
    retained: int
    by_criterion: Mapping[Criterion, int]
    collinearity: Collinearity | None
    """`None` where the shares also reflect units, or indicators that exclude each other."""
    overlap: Overlap | None
    """The figures behind `collinearity`."""
    strongest_pair: Pair | None
    """Of measures."""
    closest: Association | None
    """Of any two candidates in the components."""
    factors: Factors | None
    squeezed: Names
    """Under robust scaling, the columns whose repeated values left too narrow a range to use."""
    standardised: bool
    centred: bool
    """If not, the shares are of the sum of squares."""
    sources: Names
    """For each of `columns`, the candidate that it stands for."""
    variances: Floats
    """Of `columns`, once scaled."""
    level_shares: Floats
    """For each of `columns` that is an indicator, the share of rows that have its level; else 0."""

    @property
    def cumulative(self) -> Floats:
        return np.cumsum(self.shares)

    @property
    def axis_shares(self) -> Floats:
        return self.factors.shares if self.factors else self.shares

    @property
    def axis_weights(self) -> Floats:
        """What the axes are named from: loadings for factors, weights otherwise."""
        return self.factors.loadings if self.factors else self.weights

    @cached_property
    def loadings(self) -> Floats:
        """Each column's correlation with each axis, one axis a row."""
        if self.factors:
            return self.factors.loadings
        raw = self.weights * np.sqrt(self.eigenvalues[:, None])
        return np.asarray(
            np.clip(raw / np.sqrt(np.where(self.variances > 0, self.variances, 1)), -1, 1)
        )

    def by_candidate(self, axis: int) -> dict[str, float]:
        """How closely each candidate follows an axis, numbered from 1.

        That is a measure's or a flag's r, and a category's correlation ratio η, which has no sign.
        """
        owners, names = pd.factorize(np.array(self.sources, object))
        r = self.loadings[axis - 1]
        eta = np.sqrt(np.minimum(np.bincount(owners, r**2 * (1 - self.level_shares)), 1))
        links = np.where(np.bincount(owners) == 1, np.bincount(owners, r), eta)
        return dict(zip(names, links.tolist(), strict=True))

    def leaders(self, axis: int) -> list[Link]:
        """What makes an axis what it is, the closest first. A category counts as one."""
        if axis not in self._leaders:  # A page is worded several times, until it fits.
            links = sorted(self._contenders(axis), key=lambda link: -round(abs(link.r), 9))
            self._leaders[axis] = [one for one in links if abs(one.r) >= LEADING * abs(links[0].r)]
        return self._leaders[axis]

    @cached_property
    def _leaders(self) -> dict[int, list[Link]]:
        return {}

    def _contenders(self, axis: int) -> Iterator[Link]:
        loadings, is_level = self.loadings[axis - 1], self.level_shares > 0
        sizes = np.abs(loadings) * ~is_level
        for at in np.flatnonzero(~is_level & (sizes >= LEADING * sizes.max())):
            yield Link(self.columns[at], float(loadings[at]))
        levels = dict[str, list[int]]()
        for at in np.flatnonzero(is_level):
            levels.setdefault(self.sources[at], []).append(int(at))
        ratios = self.by_candidate(axis) if levels else {}
        for source, places in levels.items():
            # By correlation, since the most extreme mean is often that of a handful of rows.
            own = loadings[places]
            ends = dict.fromkeys(places[at] for at in (own.argmin(), own.argmax()))
            texts = tuple(self.columns[at].removeprefix(f"{source}=") for at in ends)
            yield Link(source, ratios[source], texts)
