"""Measuring figures."""

from itertools import combinations

import numpy as np

from kddreport.report.figures.canvas import Box
from kddreport.report.figures.outlines import lettering


def ink(label):
    """The box round a label's real outlines, which owes nothing to the layout's own estimate."""
    points = np.vstack([np.add(one.outline.points, (one.x, one.y)) for one in lettering(label)])
    return Box(*points.min(axis=0), *points.max(axis=0))


def assert_legible(canvas):
    """No label over another, and nothing clipped."""
    boxes = [(label.text, ink(label)) for label in canvas.labels]
    page = canvas.box.grown(0.15, 0.15)
    clipped = [text for text, box in boxes if not page.holds(box.corners).all()]
    assert not clipped, clipped
    pairs = combinations(boxes, 2)
    overlapping = [(one, two) for (one, a), (two, b) in pairs if a.grown(-0.1, -0.1).overlaps(b)]
    assert not overlapping, overlapping
    for shapes in canvas.shapes:
        assert canvas.box.grown(0.3, 0.3).holds(np.vstack(shapes.outlines)).all()


def texts(canvas):
    return [label.text for label in canvas.labels]


def canvas_of(figure):
    return figure.paint.draw(figure.width_mm, figure.height_mm)
