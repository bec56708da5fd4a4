"""Fit the steps that turn training rows into a matrix."""

from typing import Literal

import numpy as np

from kddreport.analysis.training import Training
from kddreport.core.arrays import Floats
from kddreport.errors import InputError
from kddreport.model.encodings import one_hot, target_means
from kddreport.model.model import Preparation
from kddreport.model.numbers import Numbers
from kddreport.model.topics import Topics
from kddreport.tables.names import find_column

FEWEST_TRAINING_ROWS = 4
LARGEST_VALUE = 1e140
"""Sums of squares of anything larger overflow."""


def refuse_unusable(training: Training) -> None:
    rows, target, classes = training.tally.rows, training.schema.target, training.classes
    options = training.options
    if rows < FEWEST_TRAINING_ROWS:
        raise InputError(
            f"Too few rows: {rows} are left for training, and at least {FEWEST_TRAINING_ROWS} are "
            "needed. Use a larger table, or a smaller --test-size."
        )
    if classes is not None and len(classes) == 1:
        raise InputError(
            f"The target '{target}' has only one class, '{next(iter(classes))}', in the training "
            "rows, so there is nothing to tell apart. Choose another --target, or add rows."
        )
    if classes is not None and len(classes) > max(rows / 2, 2):
        raise InputError(
            f"The target '{target}' has {len(classes):,} classes in {rows:,} training rows, so it "
            "names rows more than it groups them. Choose another --target."
        )
    if training.target is not None and classes is None and np.ptp(training.target.values) == 0:
        raise InputError(
            f"The target '{target}' has no variance in the training rows. Choose another --target."
        )
    if training.stream and (options.balance != "none" or options.encode == "target"):
        raise InputError(
            f"--balance and --encode target need the training rows in memory, and there are "
            f"{rows:,}. Add --sample 100000, or leave the option out."
        )
    size = np.maximum(training.tally.highest, -training.tally.lowest)
    extreme = size > LARGEST_VALUE ** (1 / (options.polynomial or 1))
    if extreme.any():
        name = training.schema.named("measure")[int(np.argmax(extreme))]
        raise InputError(
            f"'{name}' holds numbers too large to square. Rescale it, or add --exclude for it."
        )


def encoding_of(training: Training) -> Literal["none", "onehot", "target"]:
    options = training.options
    if not training.labels:
        return "none"
    too_few_measures = len(training.measures) < 2 and options.text is None
    return "onehot" if options.encode == "none" and too_few_measures else options.encode


def prepare(training: Training) -> tuple[Preparation, Floats]:
    """The fitted steps, and the matrix of the training rows."""
    frame, options = training.frame, training.options
    numbers = Numbers.fit(frame, training.measures, options)
    topics = None
    if options.text is not None:
        column = find_column(options.text, list(frame.columns), "--text")
        if column in training.schema.named("target", "measure"):
            raise InputError(f"--text needs a column of words, and '{column}' is not one.")
        topics = Topics.fit(frame, column, options.seed)

    if encoding_of(training) == "target":
        assert training.target is not None
        fitted = [
            target_means(frame, name, training.target, training.observation_numbers, options.seed)
            for name in training.labels
        ]
        preparation = Preparation(numbers, topics, tuple(encoding for encoding, _ in fitted))
        numeric = Preparation(numbers, topics, ()).transform(frame)
        matrix = np.hstack([numeric, *(values for _, values in fitted)])
    else:
        encoded = training.labels if encoding_of(training) == "onehot" else ()
        preparation = Preparation(
            numbers, topics, tuple(one_hot(name, training.tally.labels[name]) for name in encoded)
        )
        matrix = preparation.transform(frame)

    if not preparation.names:
        raise InputError(
            "No column varies in the training rows, ids, dates and free text aside, so there is no "
            "variance to reduce. Run 'kddreport inspect' to see the roles; --role changes one."
        )
    if len(preparation.names) == 1:
        raise InputError(
            f"Only '{preparation.sources[0]}' varies among the usable columns, and a projection "
            "needs two. Run 'kddreport inspect' to see the roles; --role changes one."
        )
    return preparation, matrix
