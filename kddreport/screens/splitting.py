"""The split that a table's subjects or series call for, if it can be made."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from kddreport.core.arrays import Indices, Mask
from kddreport.core.decision import Decision
from kddreport.core.options import Options
from kddreport.errors import InputError
from kddreport.screens.fields import Field, Fields
from kddreport.screens.series import FEWEST_PERIODS, Clock, clocks
from kddreport.screens.subjects import FEWEST_SUBJECTS, Subject
from kddreport.tables.schema import Schema
from kddreport.tables.split import (
    COMMON_CLASS,
    FEWEST_FOLDS,
    fold_groups,
    groups_of,
    held_out,
    is_near_share,
    split_columns,
)
from kddreport.tables.styles import Styles
from kddreport.tables.timeline import order_is_in_doubt

FEW_UNITS = 20
MOST_GAPS = 0.1
MOST_SUBJECTS_TRIED = 3


@dataclass(frozen=True)
class Trial:
    """Makes each split that is proposed, to see what stands in its way."""

    rows: pd.DataFrame
    """Conformed, and with a target."""
    schema: Schema
    styles: Styles
    options: Options
    is_sample: bool

    def obstacle(self, proposal: Decision) -> str | None:
        columns = list(proposal.columns)
        if self.rows[columns].isna().any(axis=1).mean() > MOST_GAPS:
            return "gaps"
        times = columns[:1] if proposal.topic == "series" else []
        if any(is_ambiguous(self.rows[name], self.styles) for name in times):
            return "ambiguous-dates"
        options = replace(self.options, split=split_for(proposal))
        try:
            is_test = held_out(self.rows, self.schema, options, self.is_sample)
        except InputError:
            return "too-few"
        if not is_near_share(is_test, options):
            return "too-few"
        folds = fold_groups(self.rows.loc[~is_test, columns], self.schema, options)
        assert folds is not None
        if len(np.unique(folds)) < FEWEST_FOLDS:
            return "too-few"
        if self.schema.task != "classification":
            return None
        classes = pd.factorize(self.rows[self.schema.target])[0]
        sound = _keeps_classes(classes, is_test, folds, needs_all=proposal.topic == "series")
        return None if sound else "classes"


def _keeps_classes(classes: Indices, is_test: Mask, folds: Indices, needs_all: bool) -> bool:
    """The few subjects that are held out cannot show every one of many classes, but time can."""
    common = np.bincount(classes) >= COMMON_CLASS * len(classes)
    tested = np.bincount(classes[is_test], minlength=len(common))
    if np.count_nonzero(tested) < 2 or (needs_all and not tested[common].all()):
        return False
    # A class must be learnt from one fold while another is scored.
    homes = np.unique(folds * len(common) + classes[~is_test]) % len(common)
    unlearnt = np.bincount(homes, minlength=len(common)) < 2
    return not unlearnt[common].any() and tested[unlearnt].sum() <= COMMON_CLASS * tested.sum()


def is_ambiguous(dates: "pd.Series[str]", styles: Styles) -> bool:
    style = styles.columns[str(dates.name)]
    return style.kind == "date" and bool(style.doubt) and order_is_in_doubt(dates)


def split_for(decision: Decision) -> str:
    if not decision.columns:
        return "order" if decision.topic == "series" else f"runs:{decision.evidence['rows_each']}"
    method = "group" if decision.topic == "subject" else "time"
    return f"{method}:{'+'.join(decision.columns)}"


def proposals(
    subjects: list[Subject], series: tuple[Clock, str] | None, fields: Fields, test_size: float
) -> Iterator[Decision]:
    """The best first. Subjects come before time, since a panel's rows depend most on them."""
    many = [one for one in subjects if one.field.levels >= FEWEST_SUBJECTS]
    by_subject = [_by_subject(one) for one in many[:MOST_SUBJECTS_TRIED]]
    # In one row a period, a mere kind of period, such as a holiday, is no subject.
    units = (one for one in many if one.field.role != "category" or one.field.said.is_thing)
    if series and series[1] == "one-row-a-period" and not any(one.other for one in units):
        yield _by_time(*series, test_size)
    followed = next(_followed(subjects, fields), None)
    if followed:
        unit, clock = followed
        by_time = _by_time(clock, "few-subjects", test_size, other=unit.name)
        is_first = unit is subjects[0].field and _are_long_series(unit, clock)
        by_subject.insert(0 if is_first else len(by_subject), by_time)
    yield from by_subject
    if series:
        yield _by_time(*series, test_size)
    for one in subjects:
        if one not in many and one.field.said.is_person and one.field.role == "id":
            yield _by_subject(one)


def _followed(subjects: list[Subject], fields: Fields) -> Iterator[tuple[Field, Clock]]:
    for one in subjects:
        clock = next((at for at in clocks(fields) if at.parts == (one.other,)), None)
        if one.sign == "unit-and-occasion" and clock and len(clock.periods[0]) >= FEWEST_PERIODS:
            yield one.field, clock


def _are_long_series(unit: Field, clock: Clock) -> bool:
    """Of a few states or shops one predicts the future, and not another state."""
    time = clock.parts[0]
    is_dated = time.role == "date" or time.said.calendar_part == "year" or unit.said.is_place
    is_long = unit.levels <= min(FEW_UNITS, len(clock.periods[0]) / 2)
    return is_long and is_dated and not unit.said.is_person


def _by_subject(subject: Subject) -> Decision:
    field = subject.field
    evidence: dict[str, float | str] = {"other": subject.other.name} if subject.other else {}
    return Decision("subject", subject.sign, (field.name,), evidence, overrule={"split": "plain"})


def _by_time(clock: Clock, sign: str, test_size: float, **evidence: str) -> Decision:
    """By as few of the clock's columns as can cut off about the right share of the rows."""
    coarser = (Clock(clock.parts[:end], clock.fields) for end in range(1, len(clock.parts)))
    fine_enough = next((one for one in coarser if len(one.periods[0]) >= 4 / test_size), clock)
    return Decision("series", sign, fine_enough.names, evidence, overrule={"split": "plain"})


def settle_split(proposed: Iterator[Decision], trial: Trial) -> tuple[Options, Decision | None]:
    """The options with the split that `auto` takes, if any, and the reason."""
    best, options = _best(proposed, trial), trial.options
    if best is None:
        return options, None
    if best.topic == "subject" and best.columns and not trial.is_sample:
        grouped = replace(options, split=split_for(best))
        sizes = groups_of(trial.rows, trial.schema, grouped).value_counts()
        counted = {"subjects": len(sizes), "rows_each": float(sizes.sum() / max(len(sizes), 1))}
        best = replace(best, evidence={**best.evidence, **counted})
    if options.split == "auto" and best.taken:
        options = replace(options, split=split_for(best))
    return options, _as_asked(best, trial.schema, options)


def _best(proposed: Iterator[Decision], trial: Trial) -> Decision | None:
    """The first that can be made, or else the first with what hinders it."""
    first = None
    for proposal in proposed:
        obstacle = trial.obstacle(proposal)
        if obstacle is None:
            return proposal
        first = first or hindered(proposal, obstacle, split_for(proposal))
    return first


def hindered(decision: Decision, obstacle: str, split: str) -> Decision:
    evidence = {**decision.evidence, "obstacle": obstacle}
    return replace(decision, evidence=evidence, taken=False, overrule={"split": split})


def _as_asked(decision: Decision, schema: Schema, options: Options) -> Decision | None:
    """A repeated run names its split, and must record the same decision as the first."""
    ours = replace(options, split=split_for(decision))
    if options.split_method == ours.split_method:
        is_same = split_columns(schema, options) == decision.columns
        is_same &= options.run_length == ours.run_length
        return decision if is_same and decision.taken else None
    return hindered(decision, "overruled", split_for(decision)) if decision.taken else decision
