"""The rows in one plane or two, with each class's centre and ellipse, and far rows at the edge."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from statistics import NormalDist

import numpy as np

from kddreport.core.arrays import Floats, Indices, Mask
from kddreport.report.figures import axes
from kddreport.report.figures.axes import X_AXIS_MM, Format, Scale
from kddreport.report.figures.canvas import (
    DISC,
    INK,
    LINE_MM,
    MUTED,
    PALE,
    RING,
    WHITE,
    Box,
    Canvas,
    Dots,
    Label,
    around,
    arrowhead,
    polygon,
    text_width,
    trimmed,
)
from kddreport.report.figures.legend import (
    ByClass,
    Colouring,
    as_hex,
    colour_of,
    in_lines,
    marker_of,
    rgb,
)

ELLIPSE_SHARE = 0.8
FEWEST_FOR_ELLIPSE, MOST_ELLIPSES = 6, 6
FEWEST_FOR_CENTRE = 3
FAR_SHARE, FAR_DEVIATIONS = 0.02, 4
"""Far rows lie so many deviations out, judged from the range without this share at each end."""
SQUASHED = 0.7
"""They are moved to the edge if the rest would get less than this share of an axis."""
MOST_NAMED = 4
RING_ROOM = 0.75
"""An ellipse is drawn if it stretches no axis by more than this share of the rows' span."""
EDGE_ROOM = 0.1
"""Of the rows' span, kept clear for the arrowheads of far rows."""
RARE, MINORITY = 0.25, 0.5
"""Of a class's even share of the rows."""
MOST_ON_TOP = 250
"""A larger class would hide the others if it were painted last, unless it is rare."""
HEAD_MM, NOTE_KEY_MM = 1.9, 4
LEAST_JITTER, MOST_JITTER = 0.009, 0.03


@dataclass(frozen=True)
class Plane:
    scores: Floats
    titles: Sequence[str]
    axis_names: Sequence[str] = ("", "")


@dataclass(frozen=True)
class MarkNotes:
    """What the further marks mean."""

    centre: str
    ellipse: str
    far: Callable[[int], str]
    jittered: str


@dataclass(frozen=True)
class Scatter:
    planes: Sequence[Plane]
    colouring: Colouring
    write: Format
    notes: MarkNotes
    row_name: Callable[[int], str] = lambda row: ""
    is_map: bool = False
    """A non-linear map, whose coordinates, centres and distances mean nothing."""

    @cached_property
    def _views(self) -> list["_View"]:
        return [_View(self, plane) for plane in self.planes]

    @property
    def far_rows(self) -> int:
        return int(np.logical_or.reduce([view.is_far for view in self._views]).sum())

    @property
    def is_jittered(self) -> bool:
        return any(view.coincide for view in self._views)

    @property
    def names_centres(self) -> bool:
        """So many colours are hard to match with the key."""
        return len(self.classes) > MOST_ELLIPSES

    @property
    def has_ellipses(self) -> bool:
        return any(view.ellipses for view in self._views)

    @cached_property
    def classes(self) -> dict[int, Indices]:
        """The rows of each class that gets a centre, by its look."""
        if self.is_map or not isinstance(self.colouring, ByClass):
            return {}
        looks = self.colouring.looks
        rows = {look: np.flatnonzero(looks == look) for look in range(looks.max() + 1)}
        return {look: own for look, own in rows.items() if len(own) >= FEWEST_FOR_CENTRE}

    def draw(self, width: float, height: float) -> Canvas:
        canvas = Canvas(width, height)
        self._draw_notes(canvas)
        room = self.colouring.draw_key(canvas)
        edges = np.linspace(room.left, room.right + 1.5, len(self.planes) + 1)
        for view, left, right in zip(self._views, edges, edges[1:], strict=False):
            view.draw(canvas, replace(room, left=left, right=right - 1.5))
        canvas.height = height
        return canvas

    def _draw_notes(self, canvas: Canvas) -> None:
        """At the foot, for the marks that are drawn. The canvas is cut short by their height."""
        way = np.array([1.0, 0])
        marks = [
            (self.classes, self.notes.centre, [(1.15 * RING, WHITE), (0.6 * RING, MUTED)]),
            (self.has_ellipses, self.notes.ellipse, [(RING * (1.6, 0.9), WHITE)]),
            (self.far_rows, self.notes.far(self.far_rows), [(arrowhead(way, way, HEAD_MM), PALE)]),
            (
                self.is_jittered,
                self.notes.jittered,
                [(0.3 * RING + spot, MUTED) for spot in 0.8 * polygon(3)],
            ),
        ]
        notes = [(text, symbol) for is_drawn, text, symbol in marks if is_drawn]
        places = in_lines([NOTE_KEY_MM + text_width([text]) for text, _ in notes], canvas.width)
        canvas.height -= (places[-1][0] + 1) * LINE_MM + 0.6 if places else 0
        for (text, symbol), (line, x) in zip(notes, places, strict=True):
            y = canvas.height + 0.6 + (line + 0.5) * LINE_MM
            canvas.write(Label(text, x + NOTE_KEY_MM, y, colour=MUTED))
            for outline, colour in symbol:
                canvas.fill([outline + np.array([x + 1.7, y])], colour, MUTED)


@dataclass(frozen=True)
class _View:
    scatter: Scatter
    plane: Plane

    @cached_property
    def _is_outlying(self) -> Mask:
        """The few rows that would squash all the others."""
        scores = self.plane.scores
        ends = 0 if self.scatter.is_map else max(FAR_SHARE * len(scores), min(len(scores) / 12, 2))
        core = np.sort(scores, axis=0)[[int(ends), -1 - int(ends)]]
        # A small class that lies apart is the finding itself, so it stays in view.
        for rows in self.scatter.classes.values():
            if len(rows) >= FEWEST_FOR_ELLIPSE:
                quartiles = np.quantile(scores[rows], [0.25, 0.75], axis=0, method="nearest")
                core = np.sort(np.vstack([core, quartiles]), axis=0)[[0, -1]]
        z = max(-NormalDist().inv_cdf((int(ends) + 1) / (len(scores) + 1)), 0.5)
        reach = max((FAR_DEVIATIONS - z) / (2 * z), 0.5) * (core[1] - core[0])
        is_beyond = (scores < core[0] - reach) | (scores > core[1] + reach)
        near = np.where(is_beyond, core[0], scores)
        span, whole = np.ptp(near, axis=0), np.ptp(scores, axis=0)
        is_squashed = (span < SQUASHED * whole) & (span > 1e-9 * whole)
        return np.asarray((is_beyond & is_squashed).any(axis=1))

    @cached_property
    def _extent(self) -> tuple[Floats, Floats, Floats]:
        """The lowest and the highest scores of the rows in view, and their span."""
        near = self.plane.scores[~self._is_outlying]
        low, high = near.min(axis=0), near.max(axis=0)
        return low, high, np.where(high - low > 1e-9 * np.max(high - low), high - low, 1)

    @cached_property
    def ellipses(self) -> dict[int, Floats]:
        classes, (low, high, span) = self.scatter.classes, self._extent
        rings = {
            look: ellipse(self.plane.scores[rows], self._is_outlying[rows])
            for look, rows in classes.items()
            if len(rows) >= FEWEST_FOR_ELLIPSE and len(classes) <= MOST_ELLIPSES
        }
        room = Box(*(low - RING_ROOM * span), *(high + RING_ROOM * span))
        return {look: ring for look, ring in rings.items() if room.holds(ring).all()}

    @cached_property
    def limits(self) -> Floats:
        """The lowest and the highest scores in view."""
        scores, (low, high, span) = self.plane.scores, self._extent
        low = low - np.where(scores.min(axis=0) < low, EDGE_ROOM, 0.05) * span
        high = high + np.where(scores.max(axis=0) > high, EDGE_ROOM, 0.05) * span
        rings = np.vstack([low + span / 2, *self.ellipses.values()])
        ends = rings.min(axis=0) - 0.02 * span, rings.max(axis=0) + 0.02 * span
        return np.array([np.minimum(low, ends[0]), np.maximum(high, ends[1])])

    @cached_property
    def is_far(self) -> Mask:
        scores, (low, high) = self.plane.scores, self.limits
        return np.asarray(((scores < low) | (scores > high)).any(axis=1))

    @cached_property
    def _stacks(self) -> Indices:
        """For each row, how many lie on its spot."""
        spots = np.round(self.plane.scores / np.ptp(self.limits, axis=0) * 1e6) @ np.array([1, 1j])
        _, spot, sizes = np.unique(spots, return_inverse=True, return_counts=True)
        return sizes[spot]

    @property
    def coincide(self) -> bool:
        """So many rows share a spot that a plot would hide a fair part of the table."""
        return bool(np.mean(1 / self._stacks) < 0.8)

    def draw(self, canvas: Canvas, room: Box) -> None:
        (x_low, y_low), (x_high, y_high) = self.limits
        write, is_map = self.scatter.write, self.scatter.is_map
        top, bottom = max(room.top + 0.8, 1.5), room.bottom - X_AXIS_MM
        y_ticks = {} if is_map else axes.ticks_down(y_low, y_high, 0.8 * (bottom - top), write)
        plot = Box(room.left + axes.y_axis_room(y_ticks), top, room.right - 0.5, bottom)
        x_ticks = {} if is_map else axes.ticks_across(x_low, x_high, 0.7 * plot.width, write)
        x, y = Scale(x_low, x_high, plot.left, plot.right), Scale(y_low, y_high, bottom, top)

        def placed(scores: Floats) -> Floats:
            return np.column_stack([x(scores[:, 0]), y(scores[:, 1])])

        points = placed(self.plane.scores)
        zeros = [[(x.at(0), top), (x.at(0), bottom)], [(plot.left, y.at(0)), (plot.right, y.at(0))]]
        if not is_map:
            canvas.stroke((line for line in zeros if plot.holds(np.array(line)).all()), PALE, 0.3)
        canvas.dots.append(self._dots(points, plot))
        rings = {look: placed(ring) for look, ring in self.ellipses.items()}
        canvas.stroke(rings.values(), WHITE, 1.5)
        for look, ring in rings.items():
            canvas.stroke([ring], colour_of(look), 0.8)
        axes.draw_y_axes(canvas, plot, {y: y_ticks}, self.plane.titles[1])
        axes.draw_x_axis(canvas, plot, x, x_ticks, trimmed(self.plane.titles[0], plot.width))
        self._draw_far_rows(canvas, plot, points)
        self._draw_centres(canvas, plot, points)

    def _dots(self, points: Floats, plot: Box) -> Dots:
        """In random order, so that no class hides another; only a small class goes on top."""
        colouring, count, random = self.scatter.colouring, len(points), np.random.default_rng(0)
        radius = float(np.clip(0.05 * np.sqrt(plot.width * plot.height) / count**0.275, 0.24, 0.75))
        if self.coincide:  # A tall stack needs more room to show its mix of classes.
            wanted = radius * np.sqrt(self._stacks) / min(plot.width, plot.height)
            spread = np.clip(0.6 * wanted, LEAST_JITTER, MOST_JITTER) * (self._stacks > 1)
            moves = random.normal(0, spread[:, None], points.shape) * (plot.width, plot.height)
            points = np.where(plot.holds(points + moves)[:, None], points + moves, points - moves)
        radii, opacity = np.full(count, radius), np.full(count, 0.8 if count < 700 else 0.65)
        opacity -= 0.15 * self.scatter.names_centres
        layers = np.zeros(count)
        if isinstance(colouring, ByClass):
            rows = np.bincount(colouring.codes)[colouring.codes]
            sizes = rows * len(colouring.listed) / count
            is_minor = sizes < np.where(rows <= MOST_ON_TOP, MINORITY, RARE)
            is_minor &= colouring.looks >= 0
            is_few = is_minor & (sizes < RARE) & (rows <= MOST_ON_TOP)
            radii[is_few], opacity[is_minor] = max(radius, 0.42), 0.95
            layers = is_minor.astype(float) - (colouring.looks < 0)
        order = np.lexsort((random.random(count), layers))
        order = order[~self.is_far[order]]
        colours = np.column_stack([colouring.colours, opacity])
        return Dots(points[order], colouring.markers[order], radii[order], colours[order])

    def _draw_centres(self, canvas: Canvas, plot: Box, points: Floats) -> None:
        """All the white rims go first, so that centres which coincide still show each other."""
        colouring, classes = self.scatter.colouring, self.scatter.classes
        size = 1 if self.scatter.has_ellipses else 0.8
        centres = {
            look: points[near].mean(axis=0)
            for look, rows in sorted(classes.items(), key=lambda one: -len(one[1]))
            if len(near := rows[~self.is_far[rows]])
        }
        rims = [centre + 1.5 * size * marker_of(look) for look, centre in centres.items()]
        canvas.fill(rims, WHITE, INK)
        for look, centre in centres.items():
            canvas.fill([centre + size * marker_of(look)], colour_of(look))
        if isinstance(colouring, ByClass) and self.scatter.names_centres:
            for look, (x, y) in centres.items():
                name, colour = colouring.name(colouring.listed[look]), rgb([colour_of(look)])[0]
                label = Label(name, x, y, colour=as_hex(0.55 * colour), has_plate=True)
                # Well clear of the other centres, or it could be taken for the name of one.
                others = [at + 1.7 * DISC for one, at in centres.items() if one != look]
                if label.box.width < 0.4 * plot.width:
                    choices = sorted(around(label), key=lambda one: one.box.holds(points).sum())
                    canvas.write_where_free(choices, np.reshape(others, (-1, 2)), plot)

    def _draw_far_rows(self, canvas: Canvas, plot: Box, points: Floats) -> None:
        """Arrowheads on the edge, side by side where there is room. The farthest are named."""
        beyond = points - np.clip(points, *plot.corners[::2])
        far = np.flatnonzero(self.is_far)
        far = far[np.argsort(-np.hypot(*beyond[far].T), kind="stable")]
        outwards, tips = np.abs(beyond).argmax(axis=1), np.empty((0, 2))
        for row in far:
            steps = np.outer([0, 1, -1, 2, -2, 3, -3, 4, -4], np.eye(2)[1 - outwards[row]])
            places = np.clip(points[row] - beyond[row] + HEAD_MM * steps, *plot.corners[::2])
            is_free = (np.abs(places[:, None] - tips).max(axis=2) > 0.8 * HEAD_MM).all(axis=1)
            tips = np.vstack([tips, places[is_free.argmax()]])
        ways = np.sign(beyond[far]) * np.eye(2)[outwards[far]]
        heads = [arrowhead(tip, way, HEAD_MM) for tip, way in zip(tips, ways, strict=True)]
        for head, colour in zip(heads, self.scatter.colouring.colours[far], strict=True):
            canvas.fill([head], as_hex(colour), INK)
        for at, (row, head) in enumerate(zip(far[:MOST_NAMED], heads, strict=False)):
            score = self.plane.scores[row, outwards[row]]
            text = self.scatter.write(score, 0 if abs(score) >= 20 else 1)
            text = f"{self.plane.axis_names[outwards[row]]} = {text}" * (at == 0)
            text = trimmed(self.scatter.row_name(row), 0.6 * plot.width) or text
            x, y = head.mean(axis=0)
            choices = around(Label(text, x, y, has_plate=True))
            hidden = {one: one.box.holds(points).sum() for one in choices}
            choices = sorted((one for one in choices if hidden[one] <= 2), key=hidden.__getitem__)
            canvas.write_where_free(choices, np.vstack(heads), plot.grown(-0.5, 0.8))


def ellipse(points: Floats, is_outlying: Mask) -> Floats:
    """The ellipse of the points' covariance that holds `ELLIPSE_SHARE` of them all."""
    near = points[~is_outlying] if np.sum(~is_outlying) > 2 else points
    centre = near.mean(axis=0)
    variances, directions = np.linalg.eigh(np.cov(near.T))
    spreads = np.sqrt(np.maximum(variances, 1e-12 * variances.max() + 1e-200))
    distances = np.hypot(*((points - centre) @ directions / spreads).T)
    return np.asarray(
        centre + np.quantile(distances, ELLIPSE_SHARE) * RING * spreads @ directions.T
    )
