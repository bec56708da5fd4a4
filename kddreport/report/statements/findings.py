"""What each finding says, and its remedy. A remedy that never varies needs no function."""

from kddreport.findings import columns, components, rows, usefulness
from kddreport.report.statement import (
    Level,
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
from kddreport.report.statements.terms import axes, listed_codes
from kddreport.results import Finding
from kddreport.steps.encode.famd import POOL

passage = passages_of("findings")
TINY_CLASS = 0.005
MOST_NOISE = 5
"""So many noise columns are named, unless the page is long."""


def finding_key(finding: Finding, part: str = "") -> str:
    return f"findings.{finding.code.replace('-', '_')}{part}"


def power_may_help(run: Run, finding: columns.SkewedColumns | rows.Outliers) -> bool:
    has_no_tail = (
        finding.is_rare_value if isinstance(finding, rows.Outliers) else finding.is_mostly_one_value
    )
    was_tried = run.analysis.preparation.reshaped and run.options.long_tail is None
    return not has_no_tail and not was_tried


def leaves_out_labels(run: Run) -> bool:
    columns, prepared = run.analysis.pca.columns, run.analysis.preparation
    return columns == prepared.measures and prepared.candidates > len(columns)


@passage
def noise_column(run: Run, noise: usefulness.NoiseColumn) -> Statements:
    pca, prepared, column = run.analysis.pca, run.analysis.preparation, Name(noise.columns[0])
    is_whole, chosen = pca.sources.count(noise.columns[0]) == 1, run.analysis.selection
    # A column that the selection finds useful is named only as the example.
    useful = set(chosen.kept if chosen and chosen.dropped else ()) - {noise.columns[0]}
    named = [name for name in noise.columns if name not in useful]
    clear = [name for name in named if name not in noise.faint]
    faint = [name for name in named if name in noise.faint and clear and run.brevity.detail]
    is_alone = is_whole and not pca.factors and not faint and len(clear or named) == 1
    relation = "classes" if noise.r is None else "class" if run.has_classes else "r"
    link = {
        "r": Number(noise.r or 0, 3),
        "label": Level([*(prepared.classes or [""])][-1]),
        "explained": Share(noise.explained),
    }
    # The test that found something was not of r, if that is within a standard error of 0.
    is_bent = is_alone and noise.r is not None and noise.r**2 * prepared.checked_rows < 1
    yield say(
        ".faint" if not clear else ".tentative" if noise.is_tentative else ".clear",
        by="bent" if is_bent else None,
        columns=listing(map(Name, clear or named), MOST_NOISE, gives_way=True),
        goal=say(".target", by=relation if is_alone else None, **link),
        others=say(".numeric" if leaves_out_labels(run) else ".others", r=max(noise.closest, 0.01)),
    )
    if faint:
        yield say(".also_faint", columns=names(faint, 3))
    if noise.level is not None and not is_whole:
        level, by = Level(noise.level, is_class=False), "pool" if noise.level == POOL else None
        subject = say(".level", by=by, column=column, level=level)
    else:
        subject = say(".column", by=relation if is_whole else None, column=column, **link)
    leaders = {one.column for axis in run.analysis.plotted_axes for one in pca.leaders(axis)}
    is_seen = noise.is_prominent or noise.columns[0] in leaders
    is_harmless = not is_seen and noise.component > pca.retained
    yield say(
        ".loading" if pca.factors else ".alone" if is_alone else ".weighs",
        by="unkept" if is_harmless and run.options.route != "select" else None,
        subject=subject,
        weight=Number(noise.weight, 3),
        axis=say("terms.axis", noise.component),
        share=Share(noise.share),
    )


@passage
def noise_column_remedy(run: Run, noise: Finding) -> Statement:
    return say(".exclude", columns=names(noise.columns))


@passage
def target_proxy(run: Run, proxy: Finding) -> Statement:
    return say(".one" if len(proxy.columns) == 1 else ".several", columns=names(proxy.columns, 3))


@passage
def hidden_signal(run: Run, hidden: usefulness.HiddenSignal) -> Statement:
    return say(
        ".linear" if hidden.explained > hidden.best_kept else ".curved",
        by=run.options.route,
        axis=say("terms.axis", hidden.component),
        share=Share(hidden.share),
        explained=say("terms.explained", hidden.explained),
        best=Share(hidden.best_kept),
    )


@passage
def unit_dominance(run: Run, found: columns.UnitDominance) -> Statement:
    return say(".column", column=Name(found.columns[0]), share=Share(found.share))


@passage
def sentinel_values(run: Run, found: columns.SentinelValues) -> Statements:
    if found.codes:
        yield say(".codes", columns=names(found.codes, 3), codes=listed_codes(run.analysis))
    if found.zeros:
        yield say("findings.suspicious_zeros", found)


@passage
def suspicious_zeros(run: Run, found: columns.SentinelValues) -> Statement:
    return say(".columns", columns=names(found.zeros, 5))


@passage
def sentinel_values_remedy(run: Run, found: columns.SentinelValues) -> Statements:
    if found.codes:
        yield say(".codes")
    if found.zeros:
        yield say(".zeros")


@passage
def weak_plane(run: Run, weak: usefulness.WeakPlane) -> Statement:
    if weak.better_axes is None:
        return say(".small", share=Share(weak.share))
    first, second = (say("terms.axis", number) for number in weak.better_axes)
    score = say("terms.score", weak.better_score)
    return say(
        ".classes" if run.has_classes else ".number", first=first, second=second, score=score
    )


@passage
def outliers(run: Run, far: rows.Outliers) -> Statement:
    key, axis = ".several" if far.rows > 1 else ".one", say("terms.axis", far.component)
    leader = run.analysis.pca.leaders(far.component)[0].column
    return say(key, rows=far.rows, share=Share(far.share), axis=axis, column=Name(leader))


@passage
def outliers_remedy(run: Run, far: rows.Outliers) -> Statement:
    return say(".rare" if far.is_rare_value else ".check", column=Name(far.columns[0]))


@passage
def skewed_columns(run: Run, skewed: columns.SkewedColumns) -> Statement:
    key = ".one" if len(skewed.columns) == 1 else ".several"
    column, count = Name(skewed.columns[0]), len(skewed.columns)
    return say(key, column=column, count=count, skew=Number(skewed.skew, 1))


@passage
def skewed_columns_remedy(run: Run, skewed: columns.SkewedColumns) -> Statement:
    key = (
        ".tied"
        if skewed.is_mostly_one_value
        else ".power"
        if power_may_help(run, skewed)
        else ".remains"
    )
    return say(key, column=Name(skewed.columns[0]))


@passage
def class_imbalance(run: Run, found: rows.ClassImbalance) -> Statement:
    count = (run.analysis.preparation.classes or {})[found.rarest]
    by = "counted" if found.rarest_share < TINY_CLASS else None
    return say(
        ".rarest", by=by, label=Level(found.rarest), share=Share(found.rarest_share), count=count
    )


@passage
def duplicate_rows(run: Run, found: rows.DuplicateRows) -> Statements:
    key = ".sampled" if run.analysis.preparation.streamed_sample else ".all"
    yield say(key, rows=found.rows, count=found.repeats)
    yield say(".by_chance" if found.by_chance else ".once")


@passage
def duplicate_rows_remedy(run: Run, found: rows.DuplicateRows) -> Statement:
    return say(".none" if found.by_chance else ".remove")


@passage
def little_correlation(run: Run, found: components.LittleCorrelation) -> Statement:
    threshold = Share(run.options.threshold, None)
    return say(".needed", needed=found.needed, count=found.total, threshold=threshold)


@passage
def tied_components(run: Run, found: components.TiedComponents) -> Statement:
    return say(".axes", axes=axes(found.components))


@passage
def kaiser_borderline(run: Run, near: components.KaiserBorderline) -> Statement:
    return say(".near", number=near.component, eigenvalue=Number(near.eigenvalue, 3))


@passage
def criteria_disagree(run: Run, found: components.CriteriaDisagree) -> Statement:
    counts = (
        say(".keeps" if count else ".none", criterion=say("terms.criterion", code), count=count)
        for code, count in found.by_criterion.items()
    )
    return say(".differ", counts=listing(counts))
