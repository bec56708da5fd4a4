"""Step 4.2: the reading of the plane, and its cross-check."""

import math

from kddreport.core.options import Names
from kddreport.report.statement import (
    Amount,
    Level,
    Name,
    Run,
    Share,
    Statement,
    Statements,
    listing,
    passages_of,
    say,
)
from kddreport.results import Projection, SecondPlane, Tree
from kddreport.stats.axes import CLOSE, LOOSE
from kddreport.stats.separability import CLEAR_CLASSES, CLEAR_NUMBER, PARTIAL, PURE, Score

passage = passages_of("projection")
OVERSTATED = 0.1
"""An axis whose R² exceeds the plane's cross-validated one by this much needs a word."""
CURVED = 0.15
"""So does a plane whose R² exceeds the sum of its axes' by this much."""
VISIBLE = 0.1
"""From this R² a gradient can be seen in the plot."""
HIGHER = {"agree": 0.03, "both-weak": 0.1}
"""By verdict, the lead of the tree's score over the plane's that is worth a word."""
CLOSER = 0.15
"""In |r|, by which the tree's column must prefer the second plane's axis to be tied to it."""
MINOR = 0.75
"""Of the largest loading, below which a column does not speak for its axis."""
MOST_OVERLAPPING = 3
"""Among more classes, one list would not tell which overlaps which."""


def named_overlap(score: Score | None) -> Names:
    found = (score and score.overlap) or ()
    return found if len(found) <= MOST_OVERLAPPING else ()


@passage
def reading(run: Run) -> Statements:
    plane, figure = run.analysis.projection, run.figure("projection")
    if (score := plane.score) is None:
        yield say(".unmeasured", figure=figure, units=_units(run))
    elif run.has_classes:
        overlapping = named_overlap(score)
        yield say(
            f".classes.{plane.picture}",
            by="named" if overlapping else "several" if score.overlap else None,
            figure=figure,
            score=Share(score.raw),
            chance=Share(score.chance),
            classes=listing(map(Level, overlapping)),
        )
        if score.classes < len(run.analysis.preparation.classes or ()):
            yield say(".some_classes", count=score.classes)
    else:
        by = "gradient" if round(score.raw, 2) >= VISIBLE else None
        yield say(f".number.{plane.picture}", by=by, figure=figure, score=score.raw)
    if plane.shuffled:
        shuffled = say("terms.score", plane.shuffled)
        yield say(".not_carried", by=run.analysis.split.method, score=shuffled)
    if plane.is_patchy:
        yield say(".patchy")
    if score and plane.on_ranks:
        search = run.analysis.search
        yield say(".ranked", by="again" if search and search.on_ranks else None)
    yield from _reserve(run, plane)
    main, other = sorted(plane.axes, key=lambda axis: axis.number != plane.main_axis)
    task, leader = None if run.has_classes else "number", say("terms.axis", main.number)
    shares = say(
        ".shares_led" if plane.carried_by in ("one", "faint") else ".shares",
        by="ranks" if plane.on_ranks else task if main.balanced is None else "balanced",
        main=leader,
        other=say("terms.axis", other.number),
        most=Share(main.carries),
        less=Share(other.carries),
    )
    is_apart = plane.picture in ("apart", "mostly-apart", "partly-apart")
    end = "highest" if main.highest else main.lowest and "lowest"
    direction = end or (main.r and ("rising" if main.r > 0 else "falling"))
    yield say(
        f".carrier.{plane.carried_by}",
        by=("jointly",) * is_apart + ((direction,) if direction else ()),
        main=leader,
        label=Level(main.highest or main.lowest or ""),
        shares=shares,
    )
    if score and not (run.has_classes or plane.shuffled):
        if main.explained - max(score.raw, 0) > OVERSTATED:
            yield say(".in_sample", by=run.analysis.split.method)
        elif (
            plane.separability != "little" and score.raw - main.explained - other.explained > CURVED
        ):
            yield say(".curved")
    yield say("axes.meanings")
    if second_plane := run.analysis.second_plane:
        across, up = (say("terms.axis", number) for number in second_plane.axes)
        top = run.analysis.pca.leaders(second_plane.new_axis)[0]
        is_minor = abs(second_plane.r) < MINOR * abs(top.r)
        is_faint = round(abs(second_plane.r), 2) < LOOSE
        yield say(
            f".second.{second_plane.reason}",
            by=task,
            link=say(
                ".link",
                by="faint" if is_faint else "minor" if is_minor else None,
                leader=Name(top.column),
                axis=say("terms.axis", second_plane.new_axis),
                column=Name(second_plane.column),
                r=second_plane.r,
            ),
            across=across,
            up=up,
            noisy=say("terms.axis", max({*plane.numbers} - {*second_plane.axes}, default=0)),
            score=say("terms.score", second_plane.score),
            meaning=say("axes.meaning", second_plane.new_axis),
        )


def _reserve(run: Run, plane: Projection) -> Statements:
    """Why the verdict is weaker than the score alone would make it."""
    if (score := plane.score) is None or plane.separability == "clear":
        return
    clear = CLEAR_CLASSES if run.has_classes else CLEAR_NUMBER
    if score.value <= (clear if plane.separability == "partial" else PARTIAL):
        return
    if plane.separability == "partial" and score.purity < PURE and score.outnumbered:
        label, precision = score.outnumbered
        yield say(".outnumbered", label=Level(label), share=Share(precision, 0))
    else:
        error = score.error * (1 - score.chance)
        yield say(".uncertain", error=Share(error) if run.has_classes else error)


def _units(run: Run) -> Statement:
    """What there are too few of, when no folds can be made."""
    return say("terms.units", by=run.analysis.split.method)


@passage
def cross_check(run: Run) -> Statements:
    plane = run.analysis.projection
    if plane.tree:
        yield from _tree(run, plane.tree)
    else:
        yield say(".unmeasured", units=_units(run))


def _tree(run: Run, tree: Tree) -> Statements:
    kind = ".at" if tree.level is None else ".level" if tree.level else ".gap"
    column, level = Name(tree.column), Level(tree.level or tree.up_to or "", is_class=False)
    threshold = Amount(tree.threshold, tree.digits)
    classes = tree.score.classes
    number = ".ranks" if run.analysis.projection.on_ranks else ".number"
    # Folds that each favour other classes can pass the ceiling of any one tree.
    is_capped = classes > 2 and round(tree.score.raw, 3) <= round(2 / classes, 3)
    yield say(
        number if not run.has_classes else ".many_classes" if is_capped else ".two_classes",
        by="useless" if round(tree.score.raw, 2) <= 0 else None,
        split=say(
            ".up_to" if tree.up_to else kind, column=column, threshold=threshold, level=level
        ),
        score=say("terms.score", tree.score),
        ceiling=Share(2 / max(classes, 2)),
    )
    second = run.analysis.second_plane
    r = _link_to(second, tree, run) if second else None
    if second and r and (tree.verdict != "agree" or abs(r) > abs(tree.r or 0) + CLOSER):
        by = "said" if second.column == tree.column else None
        yield say(".second", by=by, axis=say("terms.axis", second.new_axis), r=r)
        return
    if tree.verdict == "agree" and run.analysis.projection.carried_by == "neither":
        yield say(".agree_axisless")
        return
    plane = run.analysis.projection.score
    link = "unused" if tree.r is None else "loose" if round(abs(tree.r), 2) >= LOOSE else None
    is_higher = plane and tree.score.raw > max(plane.raw, 0) + HIGHER.get(tree.verdict, math.inf)
    yield say(
        f".{tree.verdict}",
        by="higher" if is_higher else link,
        subject=say(".column" if tree.level is None else ".split"),
        axis=say("terms.axis", tree.axis),
        r=tree.r,
    )


def _link_to(second: SecondPlane, tree: Tree, run: Run) -> float | None:
    """How closely a tree that finds something follows the axis that makes a plane better."""
    if second.reason != "better" or tree.score.value <= max(2 * tree.score.error, VISIBLE):
        return None
    r = run.analysis.pca.by_candidate(second.new_axis).get(tree.column, 0.0)
    return r if round(abs(r), 2) >= (LOOSE if second.column == tree.column else CLOSE) else None
