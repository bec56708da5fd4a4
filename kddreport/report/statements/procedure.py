"""Step 4.2: the procedure, the caveat, and the lines that close the page."""

from collections import Counter
from collections.abc import Sequence

from kddreport.core.decision import Decision
from kddreport.findings.usefulness import NoiseColumn
from kddreport.report.statement import (
    Amount,
    Level,
    Name,
    Number,
    Run,
    Statement,
    Statements,
    Verbatim,
    listing,
    names,
    passages_of,
    say,
)
from kddreport.report.statements import decisions
from kddreport.report.statements.findings import leaves_out_labels
from kddreport.report.statements.reduction import too_few
from kddreport.report.statements.terms import (
    left_out,
    split_columns,
    title_of,
    weighting,
)
from kddreport.results import Finding, Selection

passage = passages_of("projection")
MANY_COPIES, MANY_EQUAL = 0.01, 0.05
"""Fewer copies, or rows that are equal by chance, change nothing, and are only an aside."""
MANY_GAPS = 0.05
"""Of the rows. So many missing labels can sway a score that takes them as a level."""


@passage
def discipline(run: Run) -> Statements:
    analysis, prepared, scale = run.analysis, run.analysis.preparation, run.options.scale
    yield from _split(run)
    yield from _cleaning(run)
    cells, labels = prepared.filled_cells, prepared.filled_labels
    if cells or labels:
        kind = "both" if cells and labels else "labels" if labels else None
        yield say(".filled", by=kind, count=cells + labels)
    if prepared.gap_levels:
        yield say(".own_level", columns=names(prepared.gap_levels, 3))
    elif labels >= MANY_GAPS * prepared.rows and analysis.projection.tree:
        yield say(".gap_level", by="selection" if analysis.selection else None)
    yield say(".scaled", by=weighting(analysis) or scale, title=title_of("scale", scale))
    if prepared.text:
        yield say(".topics", by=scale)
    if analysis.pca.squeezed:
        yield say(".squeezed", columns=names(analysis.pca.squeezed, 3))
    yield say(".indicators", by=f"{prepared.encoding}_{scale}")
    ran = {
        "imputation": prepared.filled_cells or prepared.filled_labels,
        "preparation": _has_own_preparation(run),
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
        yield say(".checked", rows=prepared.checked_rows)
    yield say(".engine", by=analysis.engine)
    yield say(".trees")


def _has_own_preparation(run: Run) -> bool:
    """FAMD includes its indicators, and the logarithm of a long tail has nothing to fit."""
    prepared = run.analysis.preparation
    is_encoded = prepared.encoded_columns and not weighting(run.analysis)
    is_reshaped = prepared.reshaped and (prepared.shifted or run.options.long_tail is None)
    return bool(is_encoded or is_reshaped or prepared.products or prepared.text)


def _split(run: Run) -> Statements:
    split = run.analysis.split
    kind: str = split.method
    if kind in ("plain", "distinct"):
        unstratified = "unstratified" if run.analysis.data.task == "classification" else "random"
        kind = "stratified" if split.stratified else unstratified
    columns = listing(map(Name, split_columns(run.analysis)))
    taken = (one for one in run.analysis.decisions if one.taken and kind in ("group", "time"))
    by: tuple[str, ...] | None = next(
        ((one.sign, "decided") for one in taken if one.topic in ("subject", "series")), None
    )
    if not by:
        yield from decisions.about_rows(run, "subject", "series")
    if kind in ("group", "time") and not split.column:
        kind = "runs" if kind == "group" else "order"
    copies = next((one for one in run.analysis.decisions if one.topic == "copies"), None)
    if (
        copies
        and split.method == "distinct"
        and not (split.twins or _are_worth_a_word(run, copies))
    ):
        by = ("distinct",)
    sizes = {"train": split.train, "test": split.test, "rows": run.options.run_length}
    yield say(f".split.{kind}", by=by, column=columns, **sizes)
    if split.undated:
        yield say(".undated", count=split.undated)
    if split.lone_classes:
        yield say(".lone_classes", count=split.lone_classes)
    if split.test_only:
        yield say(".test_only", classes=listing(map(Level, split.test_only), 2))
    are_copies = copies is None or copies.sign == "beyond-chance"
    if split.twins and are_copies:
        yield say(".few_distinct" if split.few_distinct else ".twins", count=split.twins)
    elif copies and _are_worth_a_word(run, copies):
        yield from decisions.about_rows(run, "copies")


def _are_worth_a_word(run: Run, copies: Decision) -> bool:
    repeats, many = float(copies.evidence["repeats"]), MANY_COPIES if copies.taken else MANY_EQUAL
    return repeats > 1 and (bool(run.brevity.detail) or repeats >= many * run.analysis.data.rows)


def _cleaning(run: Run) -> Statements:
    data, aside = run.analysis.data, left_out(run.analysis)
    # The reason for setting a column aside as empty has named what counted as missing.
    told = set(aside.get("sparse", ()))
    if coded := {name: codes for name, codes in data.missing_codes.items() if name not in told}:
        ((usual, count),) = Counter(coded.values()).most_common(1)
        yield say(
            ".codes" if count == len(coded) else ".several_codes",
            codes=listing((Amount(code, 12) for code in usual), 3),
            columns=names((name for name in coded if coded[name] == usual), 2),
            count=len(coded),
        )
    # An unreadable target is counted among the rows that lack one.
    unused = {data.target, *(name for columns in aside.values() for name in columns)}
    if unreadable := {name: n for name, n in data.unreadable.items() if name not in unused}:
        yield say(".unreadable", count=sum(unreadable.values()), columns=names(unreadable, 2))
    used = {data.target, *run.analysis.preparation.measures}
    if timed := [name for name in data.durations if name in used]:
        yield say(".seconds", columns=names(timed, 3))
    if bounded := [name for name in data.bounds if name in used]:
        yield say(".bounds", columns=names(bounded, 3), cell=Verbatim(data.bounds[bounded[0]]))
    if count := data.rows_without_target:
        yield say(".no_target" if count > 1 else ".one_without_target", count=count)


@passage
def caveat(run: Run) -> Statements:
    analysis, prepared, chosen = run.analysis, run.analysis.preparation, run.analysis.selection
    noise = analysis.finding(NoiseColumn.code)
    if not isinstance(noise, NoiseColumn):
        if analysis.data.target is None:
            yield say(".untargeted")
        elif prepared.too_few:
            yield too_few(".too_few")
        else:
            yield say(".none", by="numeric" if leaves_out_labels(run) else None)
        plane = analysis.projection
        is_shown = plane.carried_by == "one" and plane.numbers[0] == 1 != plane.main_axis
        shown = ("shown",) * (is_shown and not analysis.pca.factors)
        yield say(".lesson", by=(prepared.encoding, *shown), axis=say("terms.axis", 1))
        return
    yield say("findings.noise_column", noise)
    is_dropped = chosen is not None and noise.columns[0] not in chosen.kept
    by = (prepared.encoding, "dropped") if is_dropped else prepared.encoding
    yield say(".lesson", by=by, column=Name(noise.columns[0]))
    if chosen and chosen.dropped and noise.columns[0] in set(chosen.kept) - set(chosen.forced):
        yield _why_kept(noise.columns[0], chosen)
    if prepared.detectable_r is not None and run.brevity.detail > 1:
        yield say(".missed", r=prepared.detectable_r)


def _why_kept(column: str, chosen: Selection) -> Statement:
    """Its step in the selection's figure must not go against the words."""
    search = chosen.search
    if not search or (gain := search.gain(column)) is None:
        return say(".kept", column=Name(column))
    at, gain = search.order.index(column), round(gain, 3)
    by = "gaining" if gain > 0 else "early" if at + 1 < search.chosen and chosen.cut else None
    return say(".kept", by=by, column=Name(column), gain=Number(gain, 3))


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
