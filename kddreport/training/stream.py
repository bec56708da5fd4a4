"""The sample that stands in for training rows that are too many to hold."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from kddreport.core.options import Options
from kddreport.engines.rows import Rows
from kddreport.engines.sample import SAMPLE_ROWS, Sample, Sampler, sample_size
from kddreport.tables.coded import decoded
from kddreport.tables.hashing import Keys, reseeded
from kddreport.tables.schema import Schema
from kddreport.tables.split import content_keys
from kddreport.training.tally import Tally

ENOUGH_OF_A_CLASS = 300


@dataclass(frozen=True)
class SampleSize:
    """Of the sample that stands in for a stream."""

    distinct: int
    with_copies: int

    @classmethod
    def of(cls, schema: Schema, options: Options) -> "SampleSize":
        distinct = max(sample_size(len(schema.columns)), 2 * (options.sample or 0))
        return cls(distinct, 3 * distinct)


def summarise(
    rows: Rows, schema: Schema, options: Options
) -> tuple[pd.DataFrame, Tally, pd.DataFrame | None]:
    """A uniform sample, the tally of every row, and further rows of any rare classes."""
    size = SampleSize.of(schema, options)
    # Not the split's seed, or the sample would be the rows next to the cut.
    sampler = Sampler.expecting(
        rows.table.census.rows * (1 - options.test_size),
        size.distinct,
        lambda frame: reseeded(content_keys(frame, schema), options.seed + 1),
    )
    sample, tally = rows.fold_coded(
        lambda frame: (sampler.summarise(frame), Tally.of(frame, schema)),
        lambda one, other: (sampler.merge(one[0], other[0]), one[1].merge(other[1])),
    )
    sample, rare = sampler.completed(sample, rows), None
    if tally.classes and schema.target:
        rare = _rare_rows(rows, sample, tally, sampler, schema.target)
    frame = sample.with_repeats(size.with_copies, options.seed)
    return frame, tally, rare


def enough_of_each(classes: int) -> int:
    """How many rows of every class a sample should hold, so that a rare one can be tested."""
    return min(ENOUGH_OF_A_CLASS, SAMPLE_ROWS // classes)


def _rare_rows(
    rows: Rows, sample: Sample, tally: Tally, sampler: Sampler, target: str
) -> pd.DataFrame | None:
    """Further rows of the classes that a uniform sample all but missed."""
    enough = enough_of_each(len(tally.classes))
    seen = pd.Series(sample.copies).groupby(sample.frame[target]).sum()
    rare = {
        label for label, count in tally.classes.items() if seen.get(label, 0) < min(count, enough)
    }
    if not rare:
        return None

    def smallest(frame: pd.DataFrame, keys: Keys) -> tuple[pd.DataFrame, Keys]:
        """Of each class the distinct rows with the smallest keys, by class and then by key."""
        keys, first = np.unique(keys, return_index=True)
        labels = frame[target].take(first).reset_index(drop=True)
        kept = labels.groupby(labels).head(enough).sort_values(kind="stable").index
        return frame.take(first[kept]), keys[kept]

    def of_block(frame: pd.DataFrame) -> tuple[pd.DataFrame, Keys]:
        codes, labels = frame[target].array.factorize()
        frame = decoded(frame[np.array([label in rare for label in labels.tolist()], bool)[codes]])
        return smallest(frame, sampler.keys_of(frame))

    frame, keys = rows.fold_coded(
        of_block,
        lambda one, other: smallest(pd.concat([one[0], other[0]]), np.r_[one[1], other[1]]),
    )
    return frame[~np.isin(keys, sample.keys)].reset_index(drop=True)
