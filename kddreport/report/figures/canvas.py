"""A figure as marks at known places, in millimetres from its top left corner.

Every label has its box before anything is painted, so a layout can keep labels apart, and a test
can measure that it did.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from kddreport.core import fonts
from kddreport.core.arrays import Floats, Indices
from kddreport.core.document import POINTS_PER_MM
from kddreport.core.text import abbreviations, shortened

TYPE_PT = 8
LINE_MM = 3.0
"""The height of a label's box, and so the closest that two rows of labels may stand."""

INK, MUTED, GUIDE, WHITE = "#222222", "#666666", "#e3e6ea", "#ffffff"
DARK, PALE, WASH, ACCENT = "#1f4e79", "#b9c6d3", "#f0f3f7", "#b4450e"
DASHED, DOTTED = (3.0, 1.8), (0.8, 1.2)

Align = Literal["left", "centre", "right"]
SHARE_BEFORE: dict[Align, float] = {"left": 0, "centre": 0.5, "right": 1}


@dataclass(frozen=True)
class Box:
    left: float
    top: float
    right: float
    bottom: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def corners(self) -> Floats:
        xs, ys = (self.left, self.right), (self.top, self.bottom)
        return np.array([(xs[x], ys[y]) for x, y in ((0, 0), (1, 0), (1, 1), (0, 1))])

    def grown(self, x: float, y: float) -> "Box":
        return Box(self.left - x, self.top - y, self.right + x, self.bottom + y)

    def overlaps(self, other: "Box") -> bool:
        across = min(self.right, other.right) - max(self.left, other.left)
        down = min(self.bottom, other.bottom) - max(self.top, other.top)
        return min(across, down) > 1e-6

    def holds(self, points: Floats) -> np.ndarray:
        low, high = self.grown(1e-6, 1e-6).corners[::2]
        return np.asarray(((points >= low) & (points <= high)).all(axis=1))


@dataclass(frozen=True)
class Label:
    """One line of text, aligned on `x` and centred on `y`; the other way round if turned."""

    text: str
    x: float
    y: float
    align: Align = "left"
    colour: str = INK
    style: fonts.FontStyle = "regular"
    is_turned: bool = False
    has_plate: bool = False
    """A white ground, which keeps it legible on top of other marks."""

    @property
    def box(self) -> Box:
        length = text_width([self.text], self.style)
        before, half = length * SHARE_BEFORE[self.align], LINE_MM / 2
        if self.is_turned:
            return Box(self.x - half, self.y + before - length, self.x + half, self.y + before)
        return Box(self.x - before, self.y - half, self.x - before + length, self.y + half)


@dataclass(frozen=True)
class Shapes:
    """Outlines that are painted alike. Only filled ones are closed."""

    outlines: Sequence[Floats]
    fill: str | None = None
    stroke: str | None = None
    weight_pt: float = 0.5
    dashes: tuple[float, float] | None = None


@dataclass(frozen=True)
class Dots:
    """Many small markers, painted in this order."""

    centres: Floats
    markers: Indices
    radii: Floats
    colours: Floats
    """Red, green, blue and opacity."""


@dataclass
class Canvas:
    """Dots are painted first, then shapes in their order, then labels."""

    width: float
    height: float
    dots: list[Dots] = field(default_factory=list)
    shapes: list[Shapes] = field(default_factory=list)
    labels: list[Label] = field(default_factory=list)

    @property
    def box(self) -> Box:
        return Box(0, 0, self.width, self.height)

    def write(self, *labels: Label) -> None:
        self.labels += [label for label in labels if label.text.strip()]

    def write_where_free(
        self, choices: Iterable[Label], avoid: Floats | None = None, within: Box | None = None
    ) -> Label | None:
        """Write the first choice that covers no label and none of the points to `avoid`."""
        taken = [label.box for label in self.labels]
        for label in choices:
            room = label.box.grown(0.3, 0)
            if (
                (within or self.box).holds(label.box.corners).all()
                and not any(map(room.overlaps, taken))
                and (avoid is None or not room.holds(avoid).any())
            ):
                self.write(label)
                return label
        return None

    def stroke(
        self,
        lines: Iterable[ArrayLike],
        colour: str = INK,
        weight_pt: float = 0.5,
        dashes: tuple[float, float] | None = None,
    ) -> None:
        if outlines := [np.asarray(line, float) for line in lines]:
            self.shapes.append(Shapes(outlines, None, colour, weight_pt, dashes))

    def fill(self, areas: Iterable[Box | Floats], colour: str, edge: str | None = None) -> None:
        if outlines := [area.corners if isinstance(area, Box) else area for area in areas]:
            self.shapes.append(Shapes(outlines, colour, edge))


def polygon(sides: int, turn: float = 0, radii: Sequence[float] = (1,)) -> Floats:
    """A regular polygon about the origin, with a corner on top until it is turned."""
    angles = 2 * np.pi * (np.arange(sides) + turn) / sides
    lengths = np.resize(radii, sides)
    return np.column_stack([lengths * np.sin(angles), -lengths * np.cos(angles)])


# Of about equal weight: a disc, a triangle, a square, a diamond, a wedge, a cross and a star.
MARKERS = (
    polygon(12),
    polygon(3) * 1.45,
    polygon(4, 0.5) * 1.2,
    polygon(4) * (1.05, 1.4),
    polygon(3, 0.5) * 1.45,
    polygon(8, 1, (1.6, 0.62)),
    polygon(10, 0, (1.6, 0.7)),
)
DISC = MARKERS[0]
RING = np.vstack([polygon(72), polygon(72)[:1]])


def arrowhead(tip: Floats, direction: Floats, length: float) -> Floats:
    back = -direction / np.hypot(*direction) * length
    side = back[::-1] * (0.38, -0.38)
    return np.array([tip, tip + back + side, tip + back - side])


def around(label: Label) -> list[Label]:
    """The places for the label of the point on which it stands, the best first."""
    rise = LINE_MM / 2 + 1.4
    offsets: list[tuple[float, float, Align]] = [
        *((-1.9, down, "right") for down in (0, 1.2, -1.2)),
        *((1.9, down, "left") for down in (0, 1.2, -1.2)),
        *((0, down, align) for down in (rise, -rise) for align in SHARE_BEFORE),
    ]
    return [replace(label, x=label.x + x, y=label.y + y, align=align) for x, y, align in offsets]


def spread(wanted: Floats, low: float, high: float) -> Floats:
    """The places nearest to the ascending `wanted` that are a line apart and within the limits."""
    steps = LINE_MM * np.arange(len(wanted))
    # Less the steps, the places need only ascend: pool neighbours until they do.
    pools: list[list[float]] = []
    for place in wanted - steps:
        pools.append([place])
        while len(pools) > 1 and np.mean(pools[-2]) > np.mean(pools[-1]):
            pools[-2:] = [pools[-2] + pools[-1]]
    pooled = [np.mean(pool) for pool in pools for _ in pool]
    return np.asarray(np.clip(pooled, low, high - steps.max(initial=0)) + steps)


def along(line: Floats) -> Floats:
    """Points close together on a line, for labels to avoid."""
    travelled = np.append(0, np.hypot(*np.diff(line, axis=0).T).cumsum())
    steps = np.append(np.arange(0, travelled[-1], 0.4), travelled[-1])
    return np.column_stack([np.interp(steps, travelled, values) for values in line.T])


def text_width(texts: Iterable[str], style: fonts.FontStyle = "regular") -> float:
    """The width of the widest text."""
    return max((fonts.width(text, style) for text in texts), default=0) * TYPE_PT / POINTS_PER_MM


def trimmed(text: str, room: float, style: fonts.FontStyle = "regular") -> str:
    length = min(len(text), int(room * 2))
    while length > 3 and text_width([shortened(text, length)], style) > room:
        length -= 1
    return shortened(text, length)


def trimmed_names(names: Sequence[str], room: float) -> list[str]:
    """Names cut to fit, in such a way that those which differ can still be told apart."""
    short = abbreviations(names, lambda name: trimmed(name, room))
    return [short[name] for name in names]
