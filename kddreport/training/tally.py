"""Counts over every training row, which merge block by block."""

from collections import Counter
from dataclasses import dataclass

import numpy as np
import pandas as pd

from kddreport.core.arrays import Floats
from kddreport.tables.schema import Schema


@dataclass(frozen=True)
class Tally:
    rows: int
    classes: Counter[str]
    labels: dict[str, Counter[str]]
    gaps: Floats
    lowest: Floats
    highest: Floats

    @classmethod
    def of(cls, frame: pd.DataFrame, schema: Schema) -> "Tally":
        values = frame[schema.named("measure")].to_numpy(float)

        def counted(name: str) -> Counter[str]:
            codes, labels = frame[name].array.factorize()
            sizes, counts = np.bincount(codes + 1, minlength=len(labels) + 1)[1:], Counter[str]()
            for label, size in zip(labels.tolist(), sizes.tolist(), strict=True):
                counts[label] += size
            return Counter(dict((+counts).most_common()))

        return cls(
            len(frame),
            counted(schema.target)
            if schema.target and schema.task == "classification"
            else Counter(),
            {name: counted(name) for name in schema.named("flag", "category")},
            np.isnan(values).sum(axis=0),
            np.fmin.reduce(values, axis=0, initial=np.inf),
            np.fmax.reduce(values, axis=0, initial=-np.inf),
        )

    def without(self, names: set[str], schema: Schema) -> "Tally":
        stays = np.array([name not in names for name in schema.named("measure")], dtype=bool)
        labels = {name: counts for name, counts in self.labels.items() if name not in names}
        measures = self.gaps[stays], self.lowest[stays], self.highest[stays]
        return Tally(self.rows, self.classes, labels, *measures)

    def merge(self, other: "Tally") -> "Tally":
        return Tally(
            self.rows + other.rows,
            self.classes + other.classes,
            {name: counts + other.labels[name] for name, counts in self.labels.items()},
            self.gaps + other.gaps,
            np.minimum(self.lowest, other.lowest),
            np.maximum(self.highest, other.highest),
        )
