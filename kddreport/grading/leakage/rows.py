"""Which rows a table holds, as paths in a tree of subsets: source, part, part of that part."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Literal

from kddreport.grading.leakage.parsing import CodeLine

_DEEPEST = 30
_WIDEST = 16

Side = Literal["train", "test", "fold", "filter", "some"]


@dataclass(frozen=True)
class RowPart:
    """A source of rows or a subset of them. Parts with different keys are taken as disjoint.

    A `fold` is held out by cross-validation and a `filter` is picked by the values in the rows.
    `drawn` is the line where a splitting function drew the part. A filter that is named as a side
    of a split stays `by_value`.
    """

    key: str
    side: Side = field(default="some", compare=False)
    drawn: CodeLine | None = field(default=None, compare=False)
    by_value: bool = field(default=False, compare=False)

    @property
    def set_aside(self) -> bool:
        return self.drawn is not None and self.side in ("test", "fold")


Region = tuple[RowPart, ...]
Rows = tuple[Region, ...]  # several regions, in order, after tables were stacked


def halves(line: CodeLine, held_out: Side = "test") -> tuple[RowPart, RowPart]:
    return RowPart(f"{line} train", "train", line), RowPart(f"{line} {held_out}", held_out, line)


def narrow(rows: Rows, part: RowPart) -> Rows:
    return tuple((*region[: _DEEPEST - 1], part) for region in rows)


def on_side(rows: Rows, side: Side) -> Rows:
    """Rows picked by hand and called `train` are the training side, not one class or group."""
    return tuple(
        (*region[:-1], replace(region[-1], side=side))
        if len(region) > 1 and region[-1].side in ("filter", "some")
        else region
        for region in rows
    )


def stack(tables: Iterable[Rows]) -> Rows:
    return tuple(dict.fromkeys(region for rows in tables for region in rows))[:_WIDEST]


def cut(rows: Rows, *, first: bool) -> Rows:
    """Stacked tables taken apart again: the first of them, or the rest."""
    return rows[:1] if first else rows[1:]


def inside(region: Region, rows: Rows) -> bool:
    return any(region[: len(outer)] == outer for outer in rows)


def covers(outer: Rows, inner: Rows) -> bool:
    return bool(inner) and all(inside(region, outer) for region in inner)


def overlap(one: Rows, other: Rows) -> bool:
    return any(inside(r, other) for r in one) or any(inside(r, one) for r in other)


def set_aside_from(outer: Rows, inner: Rows) -> RowPart | None:
    """The part by which a splitting function held rows of `inner` out of `outer`."""
    parts = (
        part
        for region in inner
        for above in outer
        if inside(region, (above,))
        for part in region[len(above) :]
    )
    return next((part for part in parts if part.set_aside), None)


def drawn_from(outer: Rows, inner: Rows) -> bool:
    """Whether rows of `inner` were taken from `outer` by chance or position, not by value."""
    return any(
        inside(region, (above,)) and not any(part.by_value for part in region[len(above) :])
        for region in inner
        for above in outer
    )


def sources(rows: Rows) -> Rows:
    return tuple(region[:1] for region in rows)


def unfiltered(rows: Rows, within: Rows) -> Rows:
    """Widen groups of `within` to all of it: a mean per class draws on rows all over the table."""

    def widen(region: Region) -> Region:
        while region[-1].side == "filter" and inside(region[:-1], within):
            region = region[:-1]
        return region

    return stack((widen(region),) for region in rows)
