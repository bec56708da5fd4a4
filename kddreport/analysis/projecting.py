"""Read the plotted plane, and check that reading against a depth-1 tree."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from kddreport.analysis.fit import Fit
from kddreport.core.arrays import Floats
from kddreport.results import Axis, Carriers, Components, Grade, Picture, Projection, Tree, Verdict
from kddreport.stats.axes import CLOSE, NO_SHARE, leading_columns, shape_of, tied_with
from kddreport.stats.separability import (
    PARTIAL,
    Score,
    Stump,
    best_stump,
    grade,
    is_patchy,
    separability,
)
from kddreport.stats.target import Target
from kddreport.stats.validation import FOLDS
from kddreport.training.candidates import Candidates
from kddreport.training.validation import ValidationRows

LEAST_EXPLAINED = 0.04
FAINT = 0.1
APART, WELL_APART = 0.45, 0.8
MAKES_AXIS, SAME_AS_AXIS = 0.7, 0.9
CLEAR_LEAD = 0.12
FARTHER = 1.5  # than the highest class, for the lowest to be named instead
NEARLY = 0.7  # of what two leaves allow
NOT_CARRIED = 0.25
RARE, FEWEST_TO_WEIGH = 3, 20  # the largest class over the smallest; the rows of the smallest


def original_columns(fit: Fit, validation: ValidationRows) -> Candidates:
    """The candidates in their own units, before any transform."""
    preparation = fit.model.preparation
    numeric, names = preparation.measures.filled(validation.frame), preparation.measures.columns
    if preparation.topics:
        topics = preparation.topic_places
        numeric, names = (
            np.hstack([numeric, validation.matrix[:, topics]]),
            names + preparation.topics.names,
        )
    return Candidates.of(validation.levels, names, numeric)


def read_plane(
    fit: Fit, target: Target, validation: ValidationRows, originals: Candidates
) -> Projection:
    seed, scored = fit.training.options.seed, validation.scored_target
    axes = _axes(fit, validation.as_scored(target))
    plane = fit.validation_scores[:, [axis.number - 1 for axis in axes]]
    axes = _with_directions(_with_rare_classes(axes, plane, scored), plane, scored)
    if (score := separability(plane, scored, seed, validation.groups)) is None:
        read = _projection(axes, "unmeasured", "unproven", None, None)
        return replace(read, on_ranks=validation.on_ranks)
    picture = _picture(score, max(axis.carries for axis in axes))
    tree = _tree(fit, validation, originals, axes, score)
    return replace(
        _projection(axes, grade(score), picture, score, tree),
        is_patchy=is_patchy(plane, scored, score, seed, validation.groups),
        on_ranks=validation.on_ranks,
        shuffled=None if validation.groups is None else _if_shuffled(plane, scored, score, seed),
    )


def _if_shuffled(plane: Floats, target: Target, shown: Score, seed: int) -> Score | None:
    """The eye sees every row beside those of its own subject or period."""
    score = separability(plane, target, seed)
    is_better = score and grade(score) != grade(shown) and score.value - shown.value > NOT_CARRIED
    return score if is_better else None


def read_segmented_plane(fit: Fit, members: Target, separation: Grade) -> Projection:
    """K-means always draws separable segments, so only their silhouette says if they are apart."""
    pictures: dict[Grade, Picture] = {
        "clear": "apart",
        "partial": "partly-apart",
        "little": "mixed",
    }
    return _projection(_axes(fit, members), separation, pictures[separation], None, None)


def _picture(score: Score, best_axis: float) -> Picture:
    match grade(score):
        case "clear":
            return "mostly-apart" if score.overlap or score.value < WELL_APART else "apart"
        case "partial":
            return "partly-apart" if score.value >= APART else "overlapping"
    # With few rows, a poor score is a failure to show separation rather than proof of overlap.
    is_sure = score.value <= PARTIAL and score.error < 0.12 and best_axis < 0.25
    return "mixed" if is_sure or score.value > 3 * score.error else "unproven"


def _projection(
    axes: tuple[Axis, Axis], apart: Grade, picture: Picture, score: Score | None, tree: Tree | None
) -> Projection:
    main, carriers = max(axes, key=lambda axis: axis.carries), len(_carriers(axes))
    carried_by: Carriers = "both" if carriers == 2 else "one"
    if not carriers:
        carried_by = "neither"
    elif _is_faint(main, apart, picture, score):
        is_shared = min(axis.carries for axis in axes) >= main.carries / 2
        carried_by = "both-faint" if is_shared else "faint"
    return Projection(axes, main.number, carried_by, apart, picture, score, tree)


def _is_faint(main: Axis, apart: Grade, picture: Picture, score: Score | None) -> bool:
    if apart == "little":  # Many classes overlap heavily even where one axis lines them up.
        return not (picture == "mixed" and score and score.classes and main.carries >= 2 * FAINT)
    # A rare class explains little of any axis, however far it lies from the rest.
    return main.carries < FAINT and not (score and score.value >= APART)


def _carriers(axes: tuple[Axis, Axis]) -> list[Axis]:
    least = max(LEAST_EXPLAINED, max(axis.carries for axis in axes) / 2)
    return [axis for axis in axes if axis.carries >= least]


def _axes(fit: Fit, target: Target) -> tuple[Axis, Axis]:
    places = [number - 1 for number in fit.training.options.plane_axes]
    explained = zip(places, target.explained(fit.scores[:, places]), strict=True)
    rows = fit.training.independent_rows
    first, second = (_axis(at, fit.components, float(share), rows) for at, share in explained)
    return first, second


def _with_rare_classes(axes: tuple[Axis, Axis], plane: Floats, target: Target) -> tuple[Axis, Axis]:
    """A rare class explains little of any axis, however far it lies from the rest."""
    if target.classes is None or max(axis.explained for axis in axes) >= FAINT:
        return axes
    across, up = target.balanced_explained(plane).tolist()
    sizes = target.present[1]
    if sizes.min() < FEWEST_TO_WEIGH or sizes.max() < RARE * sizes.min() or max(across, up) < FAINT:
        return axes
    return replace(axes[0], balanced=across), replace(axes[1], balanced=up)


def _with_directions(axes: tuple[Axis, Axis], plane: Floats, target: Target) -> tuple[Axis, Axis]:
    if target.classes is None:
        across, up = np.asarray(target.correlation(plane)).tolist()
        return replace(axes[0], r=across), replace(axes[1], r=up)
    codes, sizes = np.unique(target.values, return_counts=True)
    classes, centres = target.classes, target.class_sums(plane.T) / sizes

    def with_end(axis: Axis, centre: Floats, middle: float) -> Axis:
        at = int(np.maximum(centre - middle, (middle - centre) / FARTHER).round(9).argmax())
        label = classes[codes[at]] if sizes[at] >= FOLDS else None
        return replace(axis, highest=label) if centre[at] > middle else replace(axis, lowest=label)

    first, second = map(with_end, axes, centres, plane.mean(axis=0))
    return first, second


def _axis(at: int, components: Components, explained: float, rows: int) -> Axis:
    share, weights = float(components.axis_shares[at]), components.axis_weights[at]
    if share < NO_SHARE:
        return Axis(at + 1, share, "empty", {}, 0.0, None)
    # A rotation fixes the factors' directions, whatever their eigenvalues.
    twin = None if components.factors else tied_with(at, components.eigenvalues, rows)
    if twin is not None:
        return Axis(at + 1, share, "tied", {}, explained, twin + 1)
    leading = leading_columns(weights)
    named = {components.columns[column]: float(weights[column]) for column in leading}
    return Axis(at + 1, share, shape_of(weights[leading]), named, explained, None)


def _tree(
    fit: Fit,
    validation: ValidationRows,
    originals: Candidates,
    axes: tuple[Axis, Axis],
    plane: Score,
) -> Tree | None:
    seed = fit.training.options.seed
    stump = best_stump(
        originals.values, originals.nominal, validation.scored_target, seed, validation.groups
    )
    if stump is None:
        return None
    name, values = originals.names[stump.column], originals.values[:, stump.column]
    level = None
    if stump.level is not None:
        level, values = validation.levels[name][1][stump.level] or "", values == stump.level

    links: dict[int, float] = {}
    if name in fit.model.preparation.sources:
        scores = fit.validation_scores
        links = {
            one.number: float(np.corrcoef(values, scores[:, one.number - 1])[0, 1])
            for one in axes
            if np.ptp(scores[:, one.number - 1]) > 0 and np.ptp(values.astype(float)) > 0
        }
        drawn = name if level is None else f"{name}={level}"
        if drawn in fit.components.columns and fit.components.centred:
            # The page also quotes and draws the column's loadings, which must not differ from this.
            loadings = fit.components.loadings[:, fit.components.columns.index(drawn)]
            links = {number: float(loadings[number - 1]) for number in links}

    def closest(among: Iterable[Axis]) -> tuple[int | None, float]:
        sizes = {one.number: abs(links[one.number]) for one in among if one.number in links}
        return max(sizes, key=sizes.__getitem__, default=None), round(max([0, *sizes.values()]), 2)

    axis, closeness = closest(_carriers(axes) or axes)
    verdict = _verdict(stump, plane, closeness, bool(_carriers(axes)))
    if verdict == "other-column" and closest(axes)[1] >= CLOSE:
        verdict, axis = "other-axis", closest(axes)[0]
    r = links.get(axis or 0)
    digits = _digits(stump.threshold, originals.values[:, stump.column])
    steps = fit.training.schema.ratings.get(name, {})
    below = [label for label, number in steps.items() if number <= stump.threshold]
    up_to = max(below, key=steps.__getitem__, default=None)
    return Tree(name, float(stump.threshold), digits, level, stump.score, verdict, axis, r, up_to)


def _digits(threshold: float, values: Floats) -> int:
    below = values[values <= threshold].max(initial=-np.inf)
    above = values[values > threshold].min(initial=np.inf)
    return next((n for n in range(4, 16) if below < float(f"{threshold:.{n}g}") < above), 4)


def _verdict(stump: Stump, plane: Score, closeness: float, axis_carries: bool) -> Verdict:
    """`closeness` is the |r| of the tree's column with its axis."""
    tree = stump.score
    margin = max(CLEAR_LEAD, tree.error + plane.error)
    # A column that makes the separating axis confirms the plane, even if it scores more alone.
    confirms = axis_carries and closeness >= (
        SAME_AS_AXIS if grade(plane) == "little" else MAKES_AXIS
    )
    if tree.value - plane.value > margin and not confirms:
        return "tree-better"
    # Two leaves cannot tell many classes apart, so the tree is judged against what it could reach.
    is_weak = grade(plane) == "little" or (not axis_carries and plane.value < APART)
    if is_weak and tree.value < PARTIAL + CLEAR_LEAD:
        nears_ceiling = tree.value > max(plane.value, PARTIAL, stump.ceiling / 2)
        if axis_carries and closeness >= MAKES_AXIS and tree.value > NEARLY * stump.ceiling:
            return "agree"
        return "both-weak" if not nears_ceiling else "agree" if confirms else "tree-better"
    lags = tree.value / stump.ceiling < plane.value / 2 and plane.value - tree.value > margin
    if tree.value <= 0 or (lags and not (axis_carries and closeness >= SAME_AS_AXIS)):
        return "plane-better"
    return "agree" if closeness >= CLOSE else "other-column"
