"""What was decided for the student, each with its reason, and what is left to check."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace

from kddreport.core.decision import Decision
from kddreport.report.statement import (
    Amount,
    Level,
    Listing,
    Name,
    Number,
    Run,
    Share,
    Statement,
    Statements,
    listing,
    names,
    passages_of,
    say,
)
from kddreport.report.statements.column_lists import every, is_listed_after, set_aside
from kddreport.report.statements.terms import left_out
from kddreport.tables.names import is_unnamed
from kddreport.tables.vocabulary import is_postcode

passage = passages_of("decisions")
FEW_NAMED, MOST_NAMED, MOST_LISTED = 4, 12, 200
SELF_EVIDENT = {
    ("calendar", "lone-year"), ("calendar", "date-part"),
    ("id", "named"), ("id", "numbers-rows"), ("id", "numbers-subjects"),
}  # fmt: skip
PLAINLY_LABELS = ("named", "year", "cycle")
KNOWN_LATER = ("follow-up", "ending", "afterwards", "margin")
SET_ASIDE = ("id", "leak", "sparse", "constant", "repeat")
ABOUT_ROWS = ("subject", "series", "copies")


@passage
def message(run: Run, decision: Decision) -> Statements:
    """One decision, in the words that the page has for it."""
    if decision.topic in ABOUT_ROWS:
        yield from _about_rows(run, decision)
    elif decision.topic == "log":
        yield from logged(run)
    elif decision.topic == "encoding":
        yield from weighted(run)
    else:
        yield from _about_columns(run, [decision], {}, is_alone=True)


def about_columns(run: Run) -> Statements:
    """Also names the columns that were left out with no decision to make, such as constants."""
    unused = left_out(run.analysis)
    # A doubt about a column that is not used, such as the one behind the split, is moot.
    moot = {name for columns in unused.values() for name in columns}
    decisions = [
        one
        for one in run.analysis.decisions
        if one.topic not in ABOUT_ROWS and (_sets_aside(one) or not moot.issuperset(one.columns))
    ]
    # A year that predicts is used as any number is, and most ids need no more said than that.
    decisions = [one for one in decisions if (one.topic, one.sign) not in SELF_EVIDENT]
    explained = {name for one in decisions if _sets_aside(one) for name in one.columns}
    plain: dict[str, list[str]] = {}
    for role, columns in set_aside(run.analysis).items():
        for name in columns:
            if name not in explained:
                plain.setdefault(_kind(name, role), []).append(name)
    return _about_columns(run, decisions, plain)


def _kind(name: str, role: str) -> str:
    if role == "id" and is_postcode(name):
        return "postcode"
    return "note" if role == "text" and is_unnamed(name) else role


def about_rows(run: Run, *topics: str) -> Statements:
    """Those that were taken come last, next to the split that they explain."""
    for decision in sorted(run.analysis.decisions, key=lambda one: one.taken):
        if decision.topic in topics:
            yield from _about_rows(run, decision)


def _most(run: Run, columns: Iterable[str]) -> Listing:
    """Shortened further only to hold the page, not for the word count."""
    return listing(map(Name, columns), _most_named(run), gives_way=run.brevity.names < 3)


def _most_named(run: Run) -> int:
    """Few, if the next page has the whole paragraph."""
    if is_listed_after(run):
        return min(FEW_NAMED, run.brevity.names)
    return max(MOST_NAMED, run.brevity.names)


def _sets_aside(decision: Decision) -> bool:
    is_date = decision.sign in ("date-part", "idle-year")
    return decision.taken and (is_date or decision.topic in SET_ASIDE)


def _about_columns(
    run: Run, decisions: Sequence[Decision], plain: dict[str, list[str]], is_alone: bool = False
) -> Statements:
    def listed(columns: Iterable[str]) -> Listing:
        return every(columns, _most_named(run) if is_listed_after(run) else MOST_LISTED)

    merged = _merged(decisions)
    aside = [
        say("decisions.item", columns=listed(columns), reason=say("terms.role", role, len(columns)))
        for role, columns in plain.items()
    ]
    leaks = [one for one in merged if one.topic == "leak" and one.taken]
    others = [one for one in merged if _sets_aside(one) and one not in leaks]
    if len(repeats := [one for one in others if one.topic == "repeat"]) > run.brevity.reasons:
        repeated = tuple(name for one in repeats for name in one.columns)
        others = [one for one in others if one not in repeats]
        others.append(Decision("repeat", "several", repeated))
    aside += [_item(run, one, listed(one.columns)) for one in others]
    if len(aside) > run.brevity.reasons and is_listed_after(run) and run.brevity.names < FEW_NAMED:
        count = sum(map(len, plain.values())) + sum(len(one.columns) for one in others)
        yield say("decisions.aside_listed", count=count)
    elif aside:
        yield say("decisions.aside", items=listing(aside))
    leaked = [name for one in leaks for name in one.columns]
    if len(leaks) > run.brevity.reasons:
        by_time = "afterwards" if any(one.sign in KNOWN_LATER for one in leaks) else None
        yield say("decisions.many_leaks", by=by_time, columns=listed(leaked))
    elif leaks:
        items = [_item(run, one, listed(one.columns)) for one in leaks]
        yield say("decisions.leaks", items=listing(items), count=len(leaked))
    codes = [one for one in merged if one.topic in ("code", "calendar") and not _sets_aside(one)]
    codes = [one for one in codes if one.taken]
    labels = [name for one in codes for name in one.columns]
    if labels and not is_alone and all(one.sign in PLAINLY_LABELS for one in codes):
        yield say("decisions.labels", columns=listed(labels))
    elif items := [_item(run, one, listed(one.columns)) for one in codes]:
        yield say("decisions.categories", items=listing(items))
    yield from _ratings(run, [one for one in merged if one.topic == "ordered"])
    for one in merged:
        if one.topic == "blank":
            yield say("decisions.blank", by=one.sign, columns=names(one.columns, _most_named(run)))
        if not one.taken:
            key, columns = f"decisions.doubt.{one.topic}", _most(run, one.columns)
            by = (f"{one.sign}_{run.analysis.data.task}", one.sign)
            # A row on the wrong side of a cut may push another over it.
            sorted_right = math.floor(200 * float(one.evidence.get("agreement", 1)) - 100)
            least = Share(min(sorted_right, 99) / 100, 0)
            yield say(key, by=by, columns=columns, reason=_reason(run, one), least=least)


def _ratings(run: Run, scales: Sequence[Decision]) -> Statements:
    columns = names((name for one in scales for name in one.columns), _most_named(run))
    if len(scales) > 1:
        yield say("decisions.several_scales", columns=columns)
    elif scales:
        ends = {end: Level(str(scales[0].evidence[end]), False) for end in ("lowest", "highest")}
        yield say(
            "decisions.ordered", columns=columns, lowest=ends["lowest"], highest=ends["highest"]
        )


def _merged(decisions: Sequence[Decision]) -> list[Decision]:
    """Those that would read alike but for their columns, as one."""
    merged: dict[tuple[object, ...], Decision] = {}
    for one in decisions:
        said = () if one.sign == "sum" else one.evidence.values()  # Its terms are not named.
        words = (value for value in said if isinstance(value, str))
        # Two formulas are two leaks.
        key = (one.topic, one.sign, one.taken, *words, *one.columns[1:])
        if earlier := merged.get(key):
            least = {
                name: min(value, one.evidence[name])
                for name, value in earlier.evidence.items()
                if name in one.evidence
            }
            one = replace(one, columns=earlier.columns + one.columns, evidence=least)
        merged[key] = one
    return list(merged.values())


def _item(run: Run, decision: Decision, columns: Listing) -> Statement:
    return say("decisions.item", columns=columns, reason=_reason(run, decision))


def _reason(run: Run, decision: Decision) -> Statement:
    evidence, data = decision.evidence, run.analysis.data
    # A reader who opens the file would not find these cells empty.
    codes = sorted({code for name in decision.columns for code in data.missing_codes.get(name, ())})
    is_unreadable = any(name in data.unreadable for name in decision.columns)
    return say(
        f"decisions.reason.{decision.topic}",
        by=("coded",) * bool(codes) + ("unreadable",) * is_unreadable + (decision.sign,),
        codes=listing((Amount(code, 12) for code in codes), 3),
        count=len(decision.columns),
        other=Name(str(evidence.get("other", ""))),
        empty=Share(math.floor(100 * float(evidence.get("empty", 0))) / 100, 0),
    )


def _about_rows(run: Run, decision: Decision) -> Statements:
    evidence, columns = decision.evidence, every(decision.columns)
    obstacle = evidence.get("obstacle")
    if decision.topic == "copies":
        # A streamed table's repeats were counted in a sample.
        is_counted = not run.analysis.preparation.streamed_sample
        count = int(evidence["repeats"]) if is_counted else 2
        rows = say(f"decisions.copies.{'counted' if is_counted else 'some'}", count=count)
        key = "overruled" if obstacle else decision.sign
        yield say(f"decisions.copies.{key}", by=run.analysis.split.method, rows=rows, count=count)
        return
    yield say(
        f"decisions.{decision.topic}.found",
        by=(decision.sign,) + ("counted",) * ("subjects" in evidence),
        columns=columns,
        subjects=int(evidence.get("subjects", 0)),
        rows=Number(float(evidence.get("rows_each", 0)), 0),
        other=Name(str(evidence.get("other", ""))),
    )
    if obstacle:
        yield say("decisions.unfollowed", reason=say(f"decisions.obstacle.{obstacle}"))
    elif run.analysis.split.method == "given":
        yield say(f"decisions.{decision.topic}.folds")


def logged(run: Run) -> Statements:
    yield _skewness(run)
    shifted = [one for one in run.analysis.preparation.reshaped if one.added]
    are_ones = all(one.added == 1 for one in shifted) and not run.analysis.preparation.shifted
    if len(shifted) > 1 and are_ones:
        yield say("decisions.log.plus_one")
    elif shifted:
        sums = (
            say("decisions.log.sum", column=Name(one.column), added=Amount(one.added))
            for one in sorted(shifted, key=lambda one: one.added == 1)
        )
        yield say("decisions.log.shifted", sums=listing(sums, run.brevity.reasons + 1))


def _skewness(run: Run) -> Statement:
    """Two come each with its figures; more, with the range of theirs."""
    reshaped = run.analysis.preparation.reshaped
    if len(reshaped) > run.brevity.reasons:
        return say(
            "decisions.log.many" if len(reshaped) > _most_named(run) else "decisions.log.several",
            count=len(reshaped),
            columns=_most(run, (one.column for one in reshaped)),
            before=Number(reshaped[0].skew_before, 1),
            after=Number(max(abs(one.skew_after) for one in reshaped), 1),
        )
    changes = (
        say(
            "decisions.log.change" if at else "decisions.log.first",
            column=Name(one.column),
            before=Number(one.skew_before, 1),
            after=Number(one.skew_after, 1),
        )
        for at, one in enumerate(reshaped)
    )
    return say("decisions.log.tails", count=len(reshaped), changes=listing(changes))


def weighted(run: Run) -> Statements:
    prepared, pca = run.analysis.preparation, run.analysis.pca
    labels = len(prepared.flags + prepared.categories)
    key = "all" if labels == prepared.candidates else "some"
    by = "pooled" if prepared.pooled else None
    yield say(
        f"decisions.encoding.{key}", by=by, categorical=labels, candidates=prepared.candidates
    )
    if thin := [name for name in prepared.flags + prepared.categories if name not in pca.sources]:
        yield say("decisions.encoding.too_rare", columns=names(thin, 3))
