"""Which steps ran, and with what settings: all that a script must know to repeat them."""

import math
import operator
from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from kddreport.analysis.run import Outcome
from kddreport.core.options import Names, Options
from kddreport.results import Resampling
from kddreport.stats.factors import most_factors
from kddreport.stats.retention import chance_eigenvalues
from kddreport.steps.balance.smote import STEP as SMOTE
from kddreport.steps.encode.target import CrossFitting
from kddreport.steps.model import Preparation
from kddreport.tables.split import sortable_times
from kddreport.training import Training
from kddreport.training.stream import SampleSize

MOST_LISTED = 40


@dataclass(frozen=True)
class LearningSample:
    """The part of a large table that medians, quartiles and the like came from."""

    distinct: int
    thinned_to: int | None


@dataclass(frozen=True)
class Plan:
    outcome: Outcome
    options: Options

    @property
    def training(self) -> Training:
        return self.outcome.fit.training

    @property
    def preparation(self) -> Preparation:
        return self.outcome.fit.model.preparation

    @property
    def is_large(self) -> bool:
        return self.outcome.loaded.training.stream is not None

    @property
    def sampling(self) -> Resampling | None:
        return self.outcome.analysis.preparation.sampling

    @property
    def splits_by_row(self) -> bool:
        method = self.outcome.analysis.split.method
        return method == "time" or (self.is_large and method != "given")

    @property
    def hashes(self) -> bool:
        by_hash = self.splits_by_row and self.outcome.analysis.split.method != "time"
        return by_hash or self.learning_sample is not None

    @cached_property
    def first_test_time(self) -> float | str:
        column, schema = self.outcome.analysis.split.column, self.training.schema

        def earliest(frame: pd.DataFrame) -> list[float | str]:
            return sorted(sortable_times(frame[column], schema).tolist())[:1]

        first: list[float | str] = self.outcome.loaded.test.fold(earliest, operator.add)
        return min(first)

    @cached_property
    def learning_sample(self) -> LearningSample | None:
        """`None` where every step that ran saw every training row."""
        options = self.options
        if self.sampling:
            matters = self.sampling.method != "time"
        else:
            asked = options.transform != "none" or options.scale == "robust" or options.segments
            matters = bool(asked or self.fills or self.encoded or self.preparation.topics)
        if not (self.is_large and matters):
            return None
        size = SampleSize.of(self.training.schema, options)
        rows = len(self.outcome.loaded.training.frame)
        return LearningSample(size.distinct, rows if rows == size.with_copies else None)

    @cached_property
    def fills(self) -> bool:
        """Whether any measure has a gap, in a training or a test row."""
        measures = list(self.training.measures)
        return bool(self.outcome.analysis.preparation.filled_cells) or any(
            self.outcome.loaded.test.map(lambda frame: bool(frame[measures].isna().any(axis=None)))
        )

    @cached_property
    def compared(self) -> set[str]:
        """The columns that tell whether two rows are equal, if any step asks that."""
        schema, by_rows = self.training.schema, self.folds and self.by_distinct_rows
        if not (self.outcome.analysis.split.method == "distinct" or self.hashes or by_rows):
            return set()
        return {column.name for column in schema.columns} - set(schema.row_labels)

    @cached_property
    def exact(self) -> set[str]:
        """The columns whose very values a script must get."""
        names = [
            *self.training.schema.named("measure", "flag", "category", "target"),
            self.outcome.analysis.split.column,
            self.sampling.column if self.sampling else None,
            self.preparation.topics.column if self.preparation.topics else None,
            *(self.compared if self.hashes else ()),
        ]
        return {name for name in names if name is not None}

    @cached_property
    def as_labels(self) -> set[str]:
        """Labels that stay text even if they are numbers, since a step would tell the two apart."""
        training, options = self.training, self.options
        classes = training.schema.named("target") if training.classes else []
        if self.hashes:
            return {*training.schema.named("flag", "category"), *classes}
        if self.cuts_levels or (self.encoded and options.engine == "spark"):
            return {*training.labels, *classes}
        labels = training.labels if self.encoded or options.balance == "smote" else ()
        frame = self.outcome.loaded.training.frame
        return {name for name in (*labels, *classes) if not _sort_alike(frame[name])}

    def needs_numbers(self, column: str) -> bool:
        """Whether a script holds as text what must be put in the order of numbers."""
        cells = self.outcome.loaded.training.frame[column].dropna()
        is_text = self.outcome.loaded.source.styles.columns[column].kind == "text"
        are_numbers = pd.to_numeric(cells.drop_duplicates(), errors="coerce").notna().all()
        return bool((is_text or column in self.as_labels) and are_numbers)

    @property
    def has_line_breaks(self) -> bool:
        """Within cells or names. Spark reads such a file on one executor only."""

        def any_in(frame: pd.DataFrame) -> bool:
            texts = (frame[name] for name in frame if frame[name].dtype == "str")
            return any(column.str.contains("\n", regex=False).any() for column in texts)

        names = "".join(self.outcome.loaded.source.raw.names)
        return "\n" in names or self.outcome.loaded.test.table.fold(any_in, max)

    @property
    def all_but(self) -> list[str] | None:
        """The columns that are no measures, where listing those is much shorter."""
        measures = set(self.training.measures)
        others = [name for name in self.outcome.loaded.source.columns if name not in measures]
        return others if len(measures) > MOST_LISTED + len(others) else None

    @property
    def encoded(self) -> Names:
        return tuple(one.column for one in self.preparation.encodings)

    @property
    def cuts_levels(self) -> bool:
        """Whether the levels with a 0/1 column are not just those that the script would find."""
        frame = self.training.frame
        return any(
            frame[one.column].nunique() != len(one.levels) for one in self.preparation.encodings
        )

    @property
    def has_constant_products(self) -> bool:
        numbers, degree = self.preparation.measures, self.options.polynomial or 1
        return len(numbers.names) < math.comb(len(numbers.columns) + degree, degree) - 1

    @cached_property
    def folds(self) -> CrossFitting | None:
        training, target = self.training, self.training.target
        if self.outcome.analysis.preparation.encoding != "target" or target is None:
            return None
        return CrossFitting.of(training)

    @property
    def by_distinct_rows(self) -> bool:
        return len(self.training.observations) < len(self.training.frame)

    @property
    def class_order(self) -> Names | None:
        """The order in which a stratified sample takes the classes, if not the alphabet's."""
        classes = tuple(self.outcome.loaded.training.classes or ())
        return None if list(classes) == sorted(classes) else classes

    @property
    def smote_neighbours(self) -> int:
        return SMOTE.neighbours(self.training)

    @property
    def shape(self) -> tuple[int, int]:
        """Of the matrix that was decomposed."""
        return self.training.tally.rows, self.outcome.fit.matrix.shape[1]

    @property
    def is_wide(self) -> bool:
        return self.shape[0] <= self.shape[1]

    @property
    def is_uncentred(self) -> bool:
        return not self.outcome.analysis.pca.centred

    @property
    def chance_shares(self) -> list[float]:
        """What parallel analysis held each share against, up to the first that fell short."""
        scree, passed = self.outcome.fit.scree, self.outcome.fit.components.by_criterion["parallel"]
        chance = chance_eigenvalues(scree)[: passed + 1] / scree.variances.sum()
        return [float(f"{share:.6g}") for share in chance]

    @property
    def most_factors(self) -> int:
        return most_factors(self.shape[1])

    @property
    def factor_tolerance(self) -> float:
        """The report fits two stand-in rows a column, and the likelihood grows with the rows."""
        rows, columns = self.shape
        return 1e-5 * rows / (2 * columns)

    @property
    def not_in_spark(self) -> str | None:
        """What pyspark.ml lacks to give the same numbers, as the end of a sentence."""
        options, sample = self.options, self.learning_sample
        obstacles = {
            "has no factor analysis": options.method == "fa",
            "has no SVD of uncentred columns": self.is_uncentred,
            "scales by approximate quartiles": options.scale == "robust",
            "has no Yeo-Johnson transform": options.transform == "power",
            "does not cross-fit a target encoding": self.folds,
            "weighs and reduces words differently": self.preparation.topics,
            "keeps products that are constant": self.has_constant_products,
            "cannot balance classes": options.balance != "none",
            "starts K-means from other centres": options.segments,
            "would draw another sample": self.is_large and self.sampling,
            "would learn from another sample": sample and sample.thinned_to,
            "needs more rows than columns to be of use": self.is_wide,
        }
        return next((reason for reason, applies in obstacles.items() if applies), None)


def _sort_alike(labels: pd.Series) -> bool:
    """Whether labels are whole numbers that are in one order as text and as numbers."""
    texts = sorted(labels.dropna().unique())
    whole = all(text.removeprefix("-").isdecimal() for text in texts)
    return whole and texts == sorted(texts, key=int)
