"""Which columns are candidates, and as what, on the evidence of the training rows alone."""

from dataclasses import replace
from itertools import pairwise

import numpy as np
import pandas as pd

from kddreport.core.arrays import Floats
from kddreport.core.decision import Decision
from kddreport.core.options import Names
from kddreport.errors import InputError
from kddreport.screens.codes import codes_by_target, lone_years
from kddreport.screens.fields import Fields
from kddreport.screens.leaks import Context, find_leaks
from kddreport.screens.repeats import find_repeats
from kddreport.screens.roles import chosen_by_user
from kddreport.screens.sparse import find_constant, find_sparse
from kddreport.stats.sampling import thinned
from kddreport.tables.blanks import UNTICKED
from kddreport.tables.schema import Column
from kddreport.tables.split import groups_of
from kddreport.training import Training
from kddreport.training.stream import enough_of_each

LAGS = 1, 4, 12
"""The row before, and the same quarter or month of the year before."""
JUDGED_ROWS = 3000
FEWEST_COLUMNS = 2  # that a plane needs


def screened(training: Training) -> tuple[Training, tuple[Decision, ...]]:
    """The same rows in their final roles, and the reasons."""
    _refuse_to_keep(training)
    rows = _judged_rows(training)
    context, target = _context(training, rows), training.schema.target
    candidates = (*training.measures, *training.labels)
    leaks = find_leaks(_with_blanks(rows, training), candidates, target, context) if target else []
    decisions = [_overruled(one, training.kept_by_user) for one in leaks]
    training = training.without(_set_aside(decisions))

    # A column that is both gets one reason, its gaps.
    thin = {one.columns: one for one in (*find_constant(training), *find_sparse(training))}
    sparse = [_overruled(one, training.kept_by_user) for one in thin.values()]
    if not _leaves_enough(training, sparse):
        # Filled gaps are better than no table. A leak is not, so that ends in a refusal.
        sparse = [_overruled(one, one.columns) for one in sparse]
    training = training.without(_set_aside(sparse))

    codes = _codes(training, rows)
    dates = [column for column in codes if column.role == "date"]
    training = training.without(dates).relabelled([one for one in codes if one not in dates])

    rows = training.schema.conform(rows) if codes else rows
    repeats = list(find_repeats(training, rows, context))
    repeats = repeats[: max(len(training.measures + training.labels) - FEWEST_COLUMNS, 0)]
    training = training.without(_set_aside(repeats))
    return training, (*decisions, *sparse, *codes.values(), *repeats)


def _with_blanks(rows: pd.DataFrame, training: Training) -> pd.DataFrame:
    """A box that only one class can tick gives itself away by its gaps."""
    boxes = set(training.schema.blank_is_zero).intersection(training.labels)
    return rows.assign(**{name: rows[name].mask(rows[name] == UNTICKED) for name in boxes})


def _leaves_enough(training: Training, decisions: list[Decision]) -> bool:
    gone = {column.name for column in _set_aside(decisions)}
    return len({*training.measures, *training.labels} - gone) >= FEWEST_COLUMNS


def _codes(training: Training, rows: pd.DataFrame) -> dict[Column, Decision]:
    schema, options = training.schema, training.options
    fields = Fields.of(rows, schema, 1.0)
    found = list(lone_years(fields, schema.target))
    if len(training.measures + training.labels) - len(found) < FEWEST_COLUMNS:
        found = []
    # The rows of a subject or a season differ from others in any column, so they show nothing.
    if schema.target and not schema.subject and options.split_method not in ("group", "time"):
        found += codes_by_target(fields, schema.target)
    chosen = chosen_by_user(schema, options)
    return {column: decision for column, decision in found if column.name not in chosen}


def _refuse_to_keep(training: Training) -> None:
    """Asking to keep what is no candidate must not pass in silence."""
    for column in training.schema.columns:
        is_candidate = column.role in ("measure", "flag", "category")
        is_used = is_candidate or (column.role == "text" and training.options.text is not None)
        if column.name in training.kept_by_user and not is_used:
            raise InputError(
                f"--keep-column names '{column.name}', whose role is {column.role} "
                f"({column.reason}). Only a measure, flag or category can be kept; "
                "--role changes a role."
            )


def _context(training: Training, rows: pd.DataFrame) -> Context:
    target, options = training.schema.target, training.options
    subjects = len(rows)
    if options.split_method == "group":
        subjects = groups_of(training.placed(rows), training.schema, options).nunique()
    neighbours: tuple[Floats, ...] = ()
    if target and not training.classes and not training.stream:
        values = training.frame[target]
        neighbours = tuple(
            values.shift(by)[rows.index].to_numpy() for by in (*LAGS, *(-lag for lag in LAGS))
        )
    pairs = pairwise(column.name for column in training.schema.columns)
    beside = tuple(name for pair in pairs if target in pair for name in pair)
    return Context(subjects, options.split_method == "time", neighbours, beside)


def _judged_rows(training: Training) -> pd.DataFrame:
    """Distinct rows in the table's order, bounded in number, with enough of every class."""
    observed = training.observations
    rows = thinned(observed, JUDGED_ROWS, training.options.seed)
    if training.classes and training.target and len(rows) < len(observed):
        enough, classes = enough_of_each(len(training.classes)), training.target.values
        short = np.bincount(classes[rows], minlength=len(training.classes)) < enough
        more = pd.Series(observed).groupby(classes[observed]).head(enough).to_numpy()
        rows = np.union1d(rows, more[short[classes[more]]])
    frame = training.frame if len(rows) == len(training.frame) else training.frame.take(rows)
    return frame if training.rare is None else pd.concat([frame, training.rare])


def _overruled(decision: Decision, kept: Names) -> Decision:
    """The decision as it stands if the `kept` columns must stay."""
    staying = [name for name in decision.columns if name in kept]
    going = tuple(name for name in decision.columns if name not in kept)
    if not staying:
        return decision
    if not going:
        return replace(decision, taken=False, overrule={"exclude": decision.columns})
    sign = "total" if decision.sign == "formula" else decision.sign
    return replace(decision, sign=sign, columns=going, overrule={"keep_column": going})


def _set_aside(decisions: list[Decision]) -> list[Column]:
    return [_column(name, one) for one in decisions if one.taken for name in one.columns]


def _column(name: str, decision: Decision) -> Column:
    evidence = decision.evidence
    if decision.topic == "sparse":
        return Column(name, "sparse", f"{evidence['empty']:.0%} missing in the training rows")
    if decision.topic == "constant":
        return Column(name, "constant", f"one value in all training rows but {evidence['rows']}")
    if decision.sign == "sum":
        return Column(name, "repeat", f"determined by {evidence['other']}")
    if decision.topic == "repeat":
        return Column(name, "repeat", f"it repeats '{evidence['other']}'")
    return Column(name, "leak", f"it gives the target away ({decision.sign})")
