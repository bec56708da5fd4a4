"""The training rows: all that anything which learns is ever given."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from kddreport.core.arrays import Floats, Indices
from kddreport.core.options import Names, Options
from kddreport.engines.rows import Rows
from kddreport.engines.sample import SAMPLE_ROWS, Sample, Sampler, sample_size
from kddreport.results import Counts
from kddreport.stats.target import Target
from kddreport.tables.hashing import reseeded, row_keys
from kddreport.tables.schema import Schema
from kddreport.tables.split import content_keys

Levels = dict[str, tuple[Indices, list[str | None]]]
"""Each flag and category as codes and their labels. Missing is a level of its own."""

ENOUGH_OF_A_CLASS = 300
_NEGATIVE_LABEL = re.compile(
    r"(no|not|non|neg|false|benign)(\b|_|[a-z]*ative$)|n$|[否不未非无]", re.I
)


@dataclass(frozen=True)
class Tally:
    """Counts over every training row."""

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
            counts = frame[name].value_counts()
            return Counter(dict(zip(counts.index, counts.tolist(), strict=True)))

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

    def merge(self, other: "Tally") -> "Tally":
        return Tally(
            self.rows + other.rows,
            self.classes + other.classes,
            {name: counts + other.labels[name] for name, counts in self.labels.items()},
            self.gaps + other.gaps,
            np.minimum(self.lowest, other.lowest),
            np.maximum(self.highest, other.highest),
        )


@dataclass(frozen=True)
class SampleSize:
    """Of the sample that stands in for a stream."""

    distinct: int
    with_copies: int

    @classmethod
    def of(cls, schema: Schema, options: Options) -> "SampleSize":
        distinct = max(sample_size(len(schema.columns)), 2 * (options.sample or 0))
        return cls(distinct, 3 * distinct)


@dataclass(frozen=True)
class Training:
    schema: Schema
    options: Options
    frame: pd.DataFrame
    """Every training row or, where there is a `stream` of them all, a sample."""
    tally: Tally
    stream: Rows | None = None
    rare: pd.DataFrame | None = None
    """Rows of rare classes beyond the sample. They serve tests and plots, never an estimate."""

    @classmethod
    def in_memory(cls, frame: pd.DataFrame, schema: Schema, options: Options) -> "Training":
        return cls(schema, options, frame.reset_index(drop=True), Tally.of(frame, schema))

    @classmethod
    def streamed(cls, rows: Rows, schema: Schema, options: Options) -> "Training":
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
        return cls(schema, options, frame, tally, rows, rare)

    @cached_property
    def measures(self) -> Names:
        """Those that vary in the training rows."""
        names = self.schema.named("measure")
        varies = self.tally.highest > self.tally.lowest
        if self.stream:  # The median must come from the sample.
            varies &= self.frame[names].notna().any().to_numpy()
        return tuple(names[at] for at in np.flatnonzero(varies))

    @cached_property
    def labels(self) -> Names:
        """The flags and categories that vary in the training rows."""
        return tuple(name for name, counts in self.tally.labels.items() if len(counts) > 1)

    def levels_of(self, frame: pd.DataFrame) -> Levels:
        coded = {}
        for name in self.labels:
            codes, labels = pd.factorize(frame[name], sort=True, use_na_sentinel=False)
            coded[name] = codes, [label if isinstance(label, str) else None for label in labels]
        return coded

    @cached_property
    def classes(self) -> Counts | None:
        """In reading order. Of two, the second is the one that a student would call positive."""
        if self.schema.task != "classification":
            return None
        names = sorted(self.tally.classes, key=_reading_order)
        if len(names) == 2:
            names.sort(key=lambda name: not _NEGATIVE_LABEL.match(name))
        return {name: self.tally.classes[name] for name in names}

    @cached_property
    def target(self) -> Target | None:
        return None if self.schema.target is None else self.target_of(self.frame)

    def target_of(self, frame: pd.DataFrame) -> Target:
        column = frame[self.schema.target]
        if self.classes is None:
            return Target(column.to_numpy(float), None)
        classes = tuple(self.classes)
        return Target(pd.Index(classes).get_indexer(pd.Index(column)), classes)

    @cached_property
    def row_numbers(self) -> Indices:
        """The same for rows that are equal apart from their ids."""
        return pd.factorize(content_keys(self.frame, self.schema))[0]

    @property
    def repeats(self) -> int:
        return int(len(self.frame) - self.row_numbers.max() - 1)

    @cached_property
    def repeats_by_chance(self) -> bool:
        """A few coarse columns make equal rows out of separate observations.

        Shuffling each column tells: it leaves chance repeats as common as before, but not copies.
        """
        if not self.repeats:
            return False
        content = self.frame.drop(columns=self.schema.named("id"))
        numbers = content.select_dtypes("float64")
        labels = content.drop(columns=numbers.columns)
        codes = [pd.factorize(labels[name])[0] for name in labels]
        matrix = np.column_stack([numbers.to_numpy(float), *codes])
        shuffled = np.random.default_rng(self.options.seed).permuted(matrix, axis=0)
        distinct = len(pd.unique(row_keys(pd.DataFrame(shuffled))))
        return len(matrix) - distinct >= self.repeats / 2

    @property
    def observation_numbers(self) -> Indices:
        """The same for a row and its copies."""
        return np.arange(len(self.frame)) if self.repeats_by_chance else self.row_numbers

    @cached_property
    def observations(self) -> Indices:
        """Rows that count as evidence: a copy adds none, and would cross between folds."""
        return np.unique(self.observation_numbers, return_index=True)[1]

    @property
    def independent_rows(self) -> int:
        """The sample size by which chance is judged. For a stream, an estimate."""
        return max(self.tally.rows * len(self.observations) // len(self.frame), 3)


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


def thinned(rows: Indices, most: int, seed: int) -> Indices:
    if len(rows) <= most:
        return rows
    return np.sort(np.random.default_rng(seed).choice(rows, most, replace=False))


def _reading_order(label: str) -> tuple[float, str, str]:
    """Numbers by value, then words, with any digits in them by value too."""
    is_number = re.fullmatch(r"-?\d+(\.\d+)?", label)
    padded = re.sub(r"\d+", lambda digits: digits[0].zfill(20), label.casefold())
    return float(label) if is_number else np.inf, padded, label
