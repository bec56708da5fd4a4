"""`Training`, which holds no test row."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from kddreport.core.arrays import Indices
from kddreport.core.options import Names, Options
from kddreport.engines.rows import Rows
from kddreport.results import Counts
from kddreport.stats.target import Target
from kddreport.tables.names import find_column
from kddreport.tables.schema import Column, Schema
from kddreport.tables.split import content_keys
from kddreport.training.classes import in_reading_order
from kddreport.training.stream import summarise
from kddreport.training.tally import Tally

Levels = dict[str, tuple[Indices, list[str | None]]]
"""Each flag and category as codes and their labels. Missing is a level of its own."""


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
    places: Indices | None = None
    """Where each row of `frame` stood in a table that is in memory."""

    @classmethod
    def in_memory(cls, frame: pd.DataFrame, schema: Schema, options: Options) -> "Training":
        tally, places = Tally.of(frame, schema), frame.index.to_numpy()
        return cls(schema, options, frame.reset_index(drop=True), tally, places=places)

    @classmethod
    def streamed(cls, rows: Rows, schema: Schema, options: Options) -> "Training":
        frame, tally, rare = summarise(rows, schema, options)
        return cls(schema, options, frame, tally, rows, rare)

    def placed(self, rows: pd.DataFrame) -> pd.DataFrame:
        """Some rows of `frame`, indexed by their places, which a split by runs follows."""
        return rows if self.places is None else rows.set_axis(self.places[rows.index])

    def without(self, aside: list[Column]) -> "Training":
        """The same rows, with these columns in roles that take no part."""
        if not aside:
            return self
        tally = self.tally.without({column.name for column in aside}, self.schema)
        return replace(self, schema=self.schema.with_columns(aside), tally=tally)

    def relabelled(self, categories: list[Column]) -> "Training":
        """The same rows, with these measures read as categories."""
        if not categories:
            return self
        schema = self.schema.with_columns(categories)
        if self.stream:
            return Training.streamed(self.stream.then(schema.conform), schema, self.options)
        return Training.in_memory(schema.conform(self.placed(self.frame)), schema, self.options)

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

    @cached_property
    def kept_by_user(self) -> Names:
        """The columns of `--keep-column`, as the table spells them."""
        names = [column.name for column in self.schema.columns]
        found = (find_column(name, names, "--keep-column") for name in self.options.keep_column)
        return tuple(dict.fromkeys(found))

    @property
    def needs_labels(self) -> bool:
        """Whether the flags and categories must enter the components for there to be a plane."""
        return bool(self.labels) and len(self.measures) < 2 and self.options.text is None

    def levels_of(self, frame: pd.DataFrame) -> Levels:
        coded = {}
        for name in self.labels:
            codes, labels = pd.factorize(frame[name], sort=True, use_na_sentinel=False)
            coded[name] = codes, [label if isinstance(label, str) else None for label in labels]
        return coded

    @cached_property
    def classes(self) -> Counts | None:
        if self.schema.task != "classification":
            return None
        return {name: self.tally.classes[name] for name in in_reading_order(self.tally.classes)}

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

    @property
    def observation_numbers(self) -> Indices:
        """The same for a row and its copies."""
        return self.row_numbers if self.schema.has_copies else np.arange(len(self.frame))

    @cached_property
    def observations(self) -> Indices:
        """Rows that count as evidence: a copy adds none, and would cross between folds."""
        return np.unique(self.observation_numbers, return_index=True)[1]

    @property
    def independent_rows(self) -> int:
        """The sample size by which chance is judged. For a stream, an estimate."""
        return max(self.tally.rows * len(self.observations) // len(self.frame), 3)
