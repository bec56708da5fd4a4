"""Step 4.2: the reading of the plane, its cross-check, the procedure and the caveat."""

from collections.abc import Sequence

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
    Verbatim,
    listing,
    names,
    passages_of,
    say,
)
from kddreport.report.statements.reduction import too_few
from kddreport.report.statements.terms import listed_codes, title_of
from kddreport.results import Axis, Finding, Tree

passage = passages_of("projection")


@passage
def reading(run: Run) -> Statements:
    plane, figure = run.analysis.projection, run.figure("projection")
    if (score := plane.score) is None:
        yield say(".unmeasured", figure=figure, units=_units(run))
    elif run.has_classes:
        first, second = map(Level, score.overlap or ("", ""))
        yield say(
            f".classes.{plane.picture}",
            figure=figure,
            score=Share(score.raw),
            chance=Share(score.chance),
            first=first,
            second=second,
        )
        if score.classes < len(run.analysis.preparation.classes or ()):
            yield say(".some_classes", count=score.classes)
    else:
        yield say(f".number.{plane.picture}", figure=figure, score=score.raw)
    main, other = sorted(plane.axes, key=lambda axis: axis.number != plane.main_axis)
    yield say(
        f".carrier.{plane.carried_by}",
        by=main.shape,
        main=say("terms.axis", main.number),
        other=say("terms.axis", other.number),
        explained=say("terms.explained", main.explained),
        less=other.explained,
    )
    yield say("projection.axes")


def _units(run: Run) -> Statement:
    """What there are too few of, when no folds can be made."""
    return say("terms.units", by=run.analysis.split.method)


@passage
def axes(run: Run) -> Statements:
    first, second = run.analysis.projection.axes
    if first.shape != "tied":
        yield say(".both", first=_axis(run, first), second=_axis(run, second))
        return
    labels = [
        say(".label", axis=say("terms.axis", number), text=Verbatim(text))
        for number, text in run.axis_names.items()
    ]
    yield say(".both_tied", by="labelled" if labels else None, labels=listing(labels))


def _axis(run: Run, axis: Axis) -> Statement:
    name = say("terms.axis", axis.number)
    if own := run.axis_names.get(axis.number):
        name = say(".named", axis=name, text=Verbatim(own))
    weights = list(axis.weights.values())
    match axis.shape:
        case "single":
            return say(
                ".single", axis=name, column=names(axis.weights), weight=Number(weights[0], 3)
            )
        case "level":
            high, low = round(weights[0], 2), round(weights[-1], 2)
            spread = ".equal" if high == low else ".two" if len(weights) == 2 else ".range"
            return say(
                ".level" if len(weights) > len(run.analysis.pca.columns) / 2 else ".blend",
                axis=name,
                columns=names(axis.weights, 3),
                weights=say(spread, high=high, low=low),
            )
        case "contrast":
            return say(".contrast", axis=name, up=_side(axis, 1), down=_side(axis, -1))
    return say(f".{axis.shape}", axis=name, other=say("terms.axis", axis.tied_with))


def _side(axis: Axis, sign: int) -> Listing:
    items = (
        say(".weight", column=Name(column), weight=weight)
        for column, weight in axis.weights.items()
        if weight * sign > 0
    )
    return listing(items, 2, gives_way=True)


@passage
def cross_check(run: Run) -> Statements:
    plane = run.analysis.projection
    if plane.tree:
        yield from _tree(run, plane.tree)
    else:
        yield say(".unmeasured", units=_units(run))
    if proxy := run.analysis.finding("target-proxy"):
        yield say("findings.target_proxy", proxy)
        yield say(".outlook.proxy")
    elif plane.separability == "clear":
        yield say(".outlook.curved" if plane.carried_by == "neither" else ".outlook.clear")
    elif plane.tree and plane.tree.verdict == "tree-better":
        yield say(".outlook.columns")
    elif plane.separability == "partial":
        yield say(".outlook.partial" if run.has_classes else ".outlook.partial_number")
    else:
        yield say(".outlook.little")


def _tree(run: Run, tree: Tree) -> Statements:
    kind = ".at" if tree.level is None else ".level" if tree.level else ".gap"
    column, level = Name(tree.column), Level(tree.level or "")
    classes = tree.score.classes
    yield say(
        ".number" if not run.has_classes else ".many_classes" if classes > 2 else ".two_classes",
        split=say(kind, column=column, threshold=Amount(tree.threshold), level=level),
        score=say("terms.score", tree.score),
        ceiling=Share(2 / max(classes, 2)),
    )
    yield say(
        f".{tree.verdict}",
        by="unused" if tree.r is None else None if tree.level is None else "level",
        axis=say("terms.axis", tree.axis),
        r=tree.r,
    )


@passage
def discipline(run: Run) -> Statements:
    analysis, prepared, scale = run.analysis, run.analysis.preparation, run.options.scale
    yield from _split(run)
    yield from _cleaning(run)
    if prepared.filled_cells:
        yield say(".filled", count=prepared.filled_cells)
    yield say(".scaled", by=scale, title=title_of("scale", scale))
    if prepared.text:
        yield say(".topics", by=scale)
    if analysis.pca.squeezed:
        yield say(".squeezed", columns=names(analysis.pca.squeezed, 3))
    yield say(".indicators", by=f"{prepared.encoding}_{scale}")
    if prepared.filled_labels:
        yield say(".filled_labels", count=prepared.filled_labels)
    ran = {
        "imputation": prepared.filled_cells,
        "preparation": analysis.pca.columns != prepared.measures or prepared.reshaped,
        "scaling": scale != "none",
        "selection": analysis.selection,
        "method": True,
        "kmeans": analysis.segments,
    }
    sampled = "sampled" if prepared.sampling else None
    yield say(".fitted", by=sampled, steps=listing(say(f"terms.{one}") for one in ran if ran[one]))
    if prepared.streamed_sample:
        yield say(".streamed", rows=prepared.streamed_sample)
    elif prepared.checks_sampled:
        yield say(".checked", by=sampled, rows=prepared.checked_rows)
    yield say(".trees")


def _split(run: Run) -> Statements:
    split = run.analysis.split
    kind: str = split.method
    if kind in ("plain", "distinct"):
        unstratified = "unstratified" if run.analysis.data.task == "classification" else "random"
        kind = "stratified" if split.stratified else unstratified
    yield say(f".split.{kind}", train=split.train, test=split.test, column=Name(split.column or ""))
    if split.lone_classes:
        yield say(".lone_classes", count=split.lone_classes)
    if split.method == "distinct" and split.repeats:
        yield say(".repeats", count=split.repeats)
    if split.test_only:
        yield say(".test_only", classes=listing(map(Level, split.test_only), 2))
    if split.twins:
        yield say(".few_distinct" if split.few_distinct else ".twins", count=split.twins)


def _cleaning(run: Run) -> Statements:
    data = run.analysis.data
    if data.missing_codes:
        yield say(".codes", codes=listed_codes(run.analysis), columns=names(data.missing_codes, 2))
    if count := sum(data.unreadable.values()):
        yield say(".unreadable", count=count, columns=names(data.unreadable, 2))
    if count := data.rows_without_target:
        yield say(".no_target" if count > 1 else ".one_without_target", count=count)


@passage
def caveat(run: Run) -> Statements:
    analysis, prepared = run.analysis, run.analysis.preparation
    if noise := analysis.finding("noise-column"):
        yield say("findings.noise_column", noise)
        is_said = (chosen := analysis.selection) and (chosen.unrelated or chosen.nothing_related)
        if prepared.detectable_r is not None and not is_said:
            yield say(".missed", r=prepared.detectable_r)
    elif analysis.data.target is None:
        yield say(".untargeted")
    else:
        yield too_few(run, ".too_few") if prepared.too_few else say(".none")
    yield say(".lesson", by=prepared.encoding)


@passage
def cautions(run: Run, findings: Sequence[tuple[str, Finding]]) -> Statements:
    for key, finding in findings:
        # The procedure has named the codes that were read as missing.
        yield say(
            "findings.suspicious_zeros" if finding.code == "sentinel-values" else key, finding
        )


@passage
def further_views(run: Run, numbers: Sequence[int]) -> Statement:
    return say(".figures", figures=listing(map(str, numbers)))


@passage
def tool_statement(run: Run, version: str) -> Statement:
    return say(".used", version=version)


@passage
def repeat(run: Run, line: str, has_settings_file: bool) -> Statement:
    return say(".file" if has_settings_file else ".line", line=Verbatim(line))
