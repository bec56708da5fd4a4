"""The sample that stands in for training rows that are too many to hold."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from kddreport.core.options import Options
from kddreport.engines.rows import Rows
from kddreport.engines.sample import SAMPLE_ROWS, Sample, Sampler, sample_size
from kddreport.tables.hashing import reseeded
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
    sampler = Sampler(
        size.distinct, lambda frame: reseeded(content_keys(frame, schema), options.seed + 1)
    )
    sample, tally = rows.fold(
        lambda frame: (sampler.summarise(frame), Tally.of(frame, schema)),
        lambda one, other: (sampler.merge(one[0], other[0]), one[1].merge(other[1])),
    )
    rare = None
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
    samplers = {
        label: Sampler(enough, sampler.keys_of)
        for label, count in sorted(tally.classes.items())
        if seen.get(label, 0) < min(count, enough)
    }
    if not samplers:
        return None
    found: list[Sample] = rows.fold(
        lambda frame: [
            one.summarise(frame[frame[target] == label]) for label, one in samplers.items()
        ],
        lambda some, others: list(map(Sampler.merge, samplers.values(), some, others)),
    )
    return pd.concat(
        [one.frame[~np.isin(one.keys, sample.keys)] for one in found], ignore_index=True
    )
