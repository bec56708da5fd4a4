"""Fit the steps that turn training rows into a matrix."""

from dataclasses import replace
from itertools import chain

import numpy as np

from kddreport.core.arrays import Floats, side_by_side
from kddreport.errors import InputError
from kddreport.steps import chosen_steps
from kddreport.steps.encode import Encoder
from kddreport.steps.measures import Measures
from kddreport.steps.method import Decomposition
from kddreport.steps.model import Preparation
from kddreport.steps.topics import Topics
from kddreport.tables.names import find_column
from kddreport.training import Training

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
    for step in chosen_steps(options):
        step.refuse_rows(training)
    size = np.maximum(training.tally.highest, -training.tally.lowest)
    extreme = size > LARGEST_VALUE ** (1 / (options.polynomial or 1))
    if extreme.any():
        name = training.schema.named("measure")[int(np.argmax(extreme))]
        raise InputError(
            f"'{name}' holds numbers too large to square. Rescale it, or add --exclude for it."
        )


def prepare(training: Training, encoder: Encoder) -> tuple[Preparation, Floats]:
    """The fitted steps, and the matrix of the training rows."""
    frame, options = training.frame, training.options
    numeric = Preparation(Measures.fit(frame, training.measures, options), _topics(training), ())
    numeric.measures.refuse_size(training.tally.rows, options)
    encodings, encoded = encoder.fit_transform(training)
    preparation = replace(numeric, encodings=encodings)
    # Where screening leaves one column, the page can still say so, and why.
    was_screened = training.schema.named("id", "date", "leak", "sparse")
    if len(preparation.names) < (1 if was_screened else 2):
        raise _too_few_columns(preparation, training)
    Decomposition.chosen(options).refuse_size(training.tally.rows, len(preparation.names))
    matrix = numeric.transform(frame)
    if encodings:
        matrix = side_by_side(chain([matrix], encoded), len(frame), len(preparation.names))
    return preparation, matrix


def _topics(training: Training) -> Topics | None:
    if training.options.text is None:
        return None
    column = find_column(training.options.text, list(training.frame.columns), "--text")
    if column in training.schema.named("target", "measure"):
        raise InputError(f"--text needs a column of words, and '{column}' is not one.")
    return Topics.fit(training.frame, column, training.options.seed)


def _too_few_columns(preparation: Preparation, training: Training) -> InputError:
    cause = "No usable column varies in the training rows, so there is no variance to reduce."
    if preparation.sources:
        cause = (
            f"Only '{preparation.sources[0]}' varies among the usable columns, and a projection "
            "needs two."
        )
    usable = ("measure", "flag", "category", "target")
    unused = [
        f"'{one.name}' ({one.role})" for one in training.schema.columns if one.role not in usable
    ]
    aside = f" Set aside: {', '.join(unused[:5])}{', …' * (len(unused) > 5)}." if unused else ""
    remedy = "Run 'kddreport inspect' to see the roles; --role changes one."
    if training.schema.named("leak"):
        remedy = (
            "A leak gives the target away, so choose another --target, or name a column that "
            "is known before the target with --keep-column."
        )
    return InputError(f"{cause}{aside} {remedy}")
