"""Set leaks and mostly empty columns aside, on the evidence of the training rows alone."""

from dataclasses import replace

import numpy as np
import pandas as pd

from kddreport.core.decision import Decision
from kddreport.core.options import Names
from kddreport.errors import InputError
from kddreport.screens.leaks import Context, find_leaks
from kddreport.screens.sparse import find_sparse
from kddreport.stats.sampling import thinned
from kddreport.tables.schema import Column
from kddreport.tables.split import split_columns
from kddreport.training import Training
from kddreport.training.stream import enough_of_each

JUDGED_ROWS = 3000
FEWEST_COLUMNS = 2  # that a plane needs


def screened(training: Training) -> tuple[Training, tuple[Decision, ...]]:
    """The same rows with the roles `leak` and `sparse` given, and the reasons."""
    kept = training.kept_by_user
    _refuse_to_keep(training)
    leaks = [_overruled(one, kept) for one in _leaks(training)]
    gone = {name for one in leaks if one.taken for name in one.columns}
    sparse = [_overruled(one, kept) for one in find_sparse(training) if one.columns[0] not in gone]
    gone |= {one.columns[0] for one in sparse if one.taken}
    if len({*training.measures, *training.labels} - gone) < FEWEST_COLUMNS:
        # Filled gaps are better than no table. A leak is not, so that ends in a refusal.
        sparse = [_overruled(one, one.columns) for one in sparse]
    decisions = (*leaks, *sparse)
    aside = [_column(name, one) for one in decisions if one.taken for name in one.columns]
    return training.without(aside), decisions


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


def _leaks(training: Training) -> list[Decision]:
    target, options = training.schema.target, training.options
    if target is None:
        return []
    rows = _judged_rows(training)
    subjects = len(rows)
    if options.split_method == "group":
        subjects = rows[split_columns(training.schema, options)[0]].nunique()
    context = Context(subjects, is_series=options.split_method == "time")
    return find_leaks(rows, (*training.measures, *training.labels), target, context)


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
    if decision.sign == "formula":
        decision = replace(
            decision, sign="total", evidence={**decision.evidence, "other": staying[0]}
        )
    return replace(decision, columns=going, overrule={"keep_column": going})


def _column(name: str, decision: Decision) -> Column:
    if decision.topic == "sparse":
        return Column(
            name, "sparse", f"{decision.evidence['empty']:.0%} empty in the training rows"
        )
    return Column(name, "leak", f"it gives the target away ({decision.sign})")
