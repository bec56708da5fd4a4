"""The shares that PCA could give on a table, when the report does not say how it was run."""

from collections.abc import Iterator
from typing import Self

import numpy as np
import pandas as pd

from kddreport.core.options import Options
from kddreport.engines.local import LocalTable
from kddreport.engines.rows import Rows
from kddreport.engines.sample import survey
from kddreport.errors import InputError
from kddreport.tables.schema import infer_schema
from kddreport.tables.source import Data, open_source

MOST_TARGETS = 12


class Spectra:
    def __init__(self, numbers: pd.DataFrame, measures: list[str]) -> None:
        self._numbers = numbers.fillna(numbers.median())
        self._measures = [name for name in measures if name in numbers]
        self._shares: dict[tuple[str, ...], list[list[float]]] = {}

    @classmethod
    def of(cls, data: Data) -> Self | None:
        try:
            source = open_source(data, Options())
            frame = survey(Rows(LocalTable(source.blocks()))).frame
            schema = infer_schema(frame, source, Options())
        except InputError:
            return None
        usable = [name for name in frame.select_dtypes("number") if name not in schema.named("id")]
        numbers = frame[usable].replace([np.inf, -np.inf], np.nan)
        return cls(numbers.loc[:, numbers.std() > 0], list(schema.named("measure")))

    def plausible_shares(self, report: str) -> Iterator[list[float]]:
        """With or without the two-valued columns, scaled or not, and less a likely target."""
        everything: list[str] = list(self._numbers.columns)
        named = [name for name in everything if name.lower() in report.lower()]
        for target in (None, *everything[-1:], *named[:MOST_TARGETS]):
            for columns in (self._measures, everything):
                yield from self._of_columns(tuple(name for name in columns if name != target))

    def _of_columns(self, columns: tuple[str, ...]) -> list[list[float]]:
        if len(columns) < 2:
            return []
        if columns not in self._shares:
            values = self._numbers[list(columns)].to_numpy(float)
            centred = values - values.mean(axis=0)
            scales = (centred.std(axis=0), np.ptp(centred, axis=0), 1)
            spectra = (np.linalg.svd(centred / scale, compute_uv=False) ** 2 for scale in scales)
            self._shares[columns] = [(one / one.sum()).tolist() for one in spectra]
        return self._shares[columns]
