"""Each kind of figure on seeded random data, measured from its marks and its pixels."""

import io
from collections import Counter
from dataclasses import replace
from itertools import combinations
from string import ascii_uppercase

import matplotlib
import numpy as np
import pytest
from drawing import assert_legible, ink, texts
from matplotlib.path import Path
from PIL import Image

from kddreport.report.figures.canvas import ACCENT, DARK, INK, WHITE, Label, along, trimmed_names
from kddreport.report.figures.legend import COLOURS, ByClass, ByNumber, rgb
from kddreport.report.figures.loadings import GREY, LoadingsChart
from kddreport.report.figures.outlines import lettering
from kddreport.report.figures.painting import DPI, paint
from kddreport.report.figures.projection import MarkNotes, Plane, Scatter
from kddreport.report.figures.scree import Level, Scree, components_shown
from kddreport.report.figures.selection import Entry, SelectionChart
from kddreport.report.illustrations import PROJECTION_MM, REDUCTION_MM
from kddreport.report.one_page import MOST_GROWTH_MM

GROWTH = (0, 0, 9, MOST_GROWTH_MM)
SEEDS = range(25)
TITLES = ("PC1 (55.8%)", "PC2 (19.8%)")
NOTES = MarkNotes("group centre", "80% of a group", "{} far rows".format, "equal rows spread")
STEMS = ("x", "age", "家庭年收入", "flipper_length_mm", "How often do you feel that work is " * 3)


def write(value, decimals):
    return f"{value:,.{decimals}f}".replace("-", "−")


def more(count):
    return f"… {count} more"


def names(random, count):
    stems = STEMS[: random.integers(1, len(STEMS) + 1)]
    return [f"{random.choice(stems)}{at}" for at in range(count)]


def by_class(codes, classes=None):
    places = np.random.default_rng(0).normal(size=(len(codes), 2))
    return ByClass("kind", codes, classes.__getitem__ if classes else "c{}".format, more, places)


def form(canvas):
    marks = texts(canvas)
    return "circle" if TITLES[0] in marks else "curves" if "−0.5" in marks else "bars"


def scatter(scores, colouring, row_name=lambda row: ""):
    return Scatter([Plane(scores, TITLES, ("PC1", "PC2"))], colouring, write, NOTES, row_name)


def loadings(columns, values, is_category=False):
    kinds = np.broadcast_to(is_category, len(columns))
    values = np.where(kinds, np.abs(values), values)
    axes = [f"PC{at + 1}" for at in range(len(values))]
    return LoadingsChart(
        columns.__getitem__, values, kinds, axes, TITLES, "Correlation", more, write
    )


def pixels(canvas):
    return np.asarray(Image.open(io.BytesIO(paint(canvas, "png"))).convert("RGB")) / 255


@pytest.mark.parametrize("seed", range(60))
def test_the_first_share_is_clear_of_the_line_and_the_bars(seed):
    random = np.random.default_rng(seed)
    shares = np.arange(1.0, random.choice([2, 3, 6, 12, 25, 60, 400])) ** -random.uniform(0, 4)
    shares *= 100 / shares.sum()
    kept = int(np.searchsorted(shares.cumsum(), random.choice([50, 80, 95, 99.9]))) + 1
    shown = shares[: components_shown(len(shares), kept)]
    level = Level(80, "80%", True) if seed % 2 else Level(shares.mean(), "λ = 1", False)
    plot = Scree(shown, kept, level, f"K = {kept}", "Component", "Share (%)", "Total (%)", write)
    canvas = plot.draw(85, REDUCTION_MM + random.choice(GROWTH))
    assert_legible(canvas)
    label = next(one for one in canvas.labels if one.text == write(shares[0], 1))
    lines = [line for one in canvas.shapes if not one.fill for line in one.outlines]
    assert not any(ink(label).holds(along(line)).any() for line in lines)
    bars = next(one for one in canvas.shapes if one.fill == DARK).outlines
    on_a_bar = [Path(bar).contains_points(ink(label).corners) for bar in bars]
    assert not np.any(on_a_bar) if label.colour == INK else on_a_bar[0].all()


@pytest.mark.parametrize("seed", SEEDS)
def test_the_selection_accounts_for_every_column_on_its_side_of_the_cut(seed):
    random = np.random.default_rng(seed)
    kept, dropped = random.choice([1, 3, 9, 40]), random.choice([0, 1, 4, 300])
    values = np.sort(random.uniform(-0.1, 1, kept + dropped))
    entries = list(map(Entry, names(random, kept + dropped), values))
    chart = SelectionChart(
        entries[:kept], entries[kept:], bool(seed % 2), "R²", "cut", str, more, write,
        lambda value: write(value, 3),
    )  # fmt: skip
    canvas = chart.draw(85, REDUCTION_MM + random.choice(GROWTH))
    assert_legible(canvas)
    edge = canvas.labels[0].x
    cut = next((one.outlines[0][0, 1] for one in canvas.shapes if one.dashes), canvas.height)
    counts = [0, 0]
    for label in (one for one in canvas.labels if one.x == edge):
        is_gap = label.text.endswith(" more")
        counts[int(label.y > cut)] += int(label.text.split()[1]) if is_gap else 1
    assert counts == [kept, dropped]


@pytest.mark.parametrize("seed", range(50))
def test_loadings_never_overlap_and_a_circle_names_every_column(seed):
    random = np.random.default_rng(seed)
    count, axes = random.choice([1, 2, 5, 9, 16, 40]), random.choice([2, 2, 2, 3, 4])
    values = random.normal(random.normal(size=(axes, 1)), random.choice([0.01, 1]), (axes, count))
    values /= np.maximum(np.linalg.norm(values, axis=0), 1)
    chart = loadings(names(random, count), values, random.random(count) < 0.5 * (seed % 4 == 0))
    width = 80 if axes == 2 else 64
    canvas = chart.draw(width, PROJECTION_MM + random.choice(GROWTH))
    assert_legible(canvas)
    if form(canvas) == "circle":
        assert set(map(chart.name, range(count))) < set(texts(canvas))
    else:  # Each name has a value for each axis on its own line.
        lines = Counter(round(label.y, 6) for label in canvas.labels)
        assert {lines[y] for y in sorted(lines)[1:-1]} == {axes + 1}


def test_the_form_of_the_loadings_suits_the_table():
    random, many = np.random.default_rng(0), [f"w{at}" for at in range(200)]
    few = random.uniform(-0.7, 0.7, (2, 6))
    spectrum = loadings(many, np.sin(np.arange(200) / np.array([[30], [9]])) * 0.7)
    assert form(loadings(many[:6], few).draw(80, 55)) == "circle"
    assert form(loadings(many[:6], few, is_category=True).draw(80, 55)) == "bars"
    assert form(loadings([STEMS[-1] + name for name in many[:6]], few).draw(80, 55)) == "bars"
    assert form(loadings(many, random.uniform(-0.7, 0.7, (2, 200))).draw(80, 55)) == "bars"
    assert form(spectrum.draw(80, 55)) == "curves"
    canvas = replace(spectrum, named=[198, 77, 78, 79, 1]).draw(56, PROJECTION_MM)
    assert_legible(canvas)
    assert {"w0", "w1", "w77", "w78", "w79", "w198", "w199"} < set(texts(canvas))


@pytest.mark.parametrize("seed", SEEDS)
def test_a_projection_is_legible_and_loses_no_row(seed):
    random = np.random.default_rng(seed)
    rows, classes = random.choice([8, 60, 700]), random.choice([0, 2, 5, 12, 40])
    size, count = 10.0 ** random.integers(-2, 5), random.integers(1, 3)
    planes = [Plane(random.standard_t(1.5, (rows, 2)) * size, TITLES) for _ in range(count)]
    colouring = ByNumber("price", random.lognormal(size=rows) * size, write)
    if classes:
        colouring = by_class(random.integers(0, classes, rows), names(random, classes))
    plot = Scatter(planes, colouring, write, NOTES, names(random, rows).__getitem__)
    canvas = plot.draw(88 if count == 1 else 108, PROJECTION_MM + random.choice(GROWTH))
    assert_legible(canvas)
    assert colouring.title in texts(canvas)
    heads = [one for one in canvas.shapes if one.stroke == INK and one.fill not in (None, WHITE)]
    assert sum(len(dots.centres) for dots in canvas.dots) + len(heads) == rows * count


def test_a_far_row_is_named_at_the_edge_and_squashes_nothing():
    scores = np.random.default_rng(0).normal(size=(200, 2))
    scores[7, 0] = 300
    plot = scatter(scores, by_class(np.arange(200) % 2), "row {}".format)
    canvas = plot.draw(88, 55)
    assert plot.far_rows == 1
    assert "row 7" in texts(canvas)
    assert "PC1 = 300" in texts(replace(plot, row_name=lambda row: "").draw(88, 55))
    assert np.ptp(canvas.dots[0].centres[:, 0]) > 60


@pytest.mark.parametrize("rows", [12, 100, 5000])
def test_normal_rows_and_a_small_distant_class_stay_in_view(rows):
    scores, codes = np.random.default_rng(1).normal(size=(rows + 9, 2)), np.arange(rows + 9) < 9
    scores[:9, 0] += 40
    assert scatter(scores, by_class(codes.astype(int))).far_rows == 0


def test_no_class_hides_another():
    scores = np.random.default_rng(0).normal(size=(5000, 2))
    scores[:4500] *= 0.3
    canvas = scatter(scores, by_class((np.arange(5000) % 100 < 47).astype(int))).draw(88, 55)
    canvas.shapes.clear()
    x, y = (np.median(canvas.dots[0].centres, axis=0) * DPI / 25.4).astype(int)
    dense = pixels(canvas)[y - 30 : y + 30, x - 50 : x + 50].reshape(-1, 1, 3)
    nearest = np.linalg.norm(dense - rgb(COLOURS[:2]), axis=2).argmin(axis=1)
    assert 0.35 < nearest.mean() < 0.65


def test_an_ellipse_holds_the_share_that_its_caption_states():
    scores = np.random.default_rng(0).gamma(4, size=(600, 2)) @ [[1, 0.6], [0, 1]]
    canvas = scatter(scores, by_class(np.zeros(600, int))).draw(88, 55)
    (ring,) = next(one for one in canvas.shapes if one.stroke == COLOURS[0]).outlines
    assert Path(ring).contains_points(canvas.dots[0].centres).mean() == pytest.approx(0.8, abs=0.01)


def test_the_first_classes_differ_in_grey():
    greys = np.sort(rgb(COLOURS[:3]) @ [0.299, 0.587, 0.114])
    assert np.diff(greys).min() > 0.15


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("format", ["png", "svg", "pdf"])
def test_the_bytes_owe_nothing_to_a_theme_and_names_stay_text(format):
    scores = np.random.default_rng(0).normal(size=(40, 2))
    colouring = by_class(np.arange(40) % 4, ["$a^$", "_b", "<是&", "한"])
    canvas = scatter(scores, colouring).draw(88, 55)
    with matplotlib.rc_context({"savefig.bbox": "tight", "figure.facecolor": "black"}):
        themed = paint(canvas, format)
    assert themed == paint(canvas, format)
    assert set(map(colouring.name, range(4))) < set(texts(canvas))


def test_a_categorys_bar_starts_at_zero_like_any_other():
    chart = loadings(["kind", "age"], np.array([[0.8, 0.5], [0.3, 0.4]]), np.array([True, False]))
    canvas = chart.bars(80, PROJECTION_MM)
    grey, dark = (next(one for one in canvas.shapes if one.fill == c) for c in (GREY, DARK))
    assert grey.outlines[0][:, 0].min() == pytest.approx(dark.outlines[0][:, 0].min())


def test_four_axes_leave_the_names_whole_and_a_named_column_is_shown():
    columns = [f"a rather long name {at}" for at in range(30)]
    chart = loadings(columns, np.tile(np.linspace(0.5, 0.1, 30), (4, 1)))
    shown = texts(replace(chart, named=[29]).bars(64, PROJECTION_MM))
    assert {columns[0], columns[29], "0.50", "0.10"} < set(shown)
    assert more(30 - len(set(shown) & set(columns))) in shown


def test_the_running_total_passes_over_no_bar_and_no_label():
    shares = np.linspace(11, 4, 12)
    canvas = Scree(shares, 10, None, "K = 10", "Component", "%", "total", write).draw(85, 45)
    curve = along(next(one for one in canvas.shapes if one.weight_pt == 0.8).outlines[0])
    bars = next(one for one in canvas.shapes if one.fill == DARK).outlines
    assert curve[:, 1].max() < np.vstack(bars)[:, 1].min()
    assert {write(share, 1) for share in shares} < set(texts(canvas))
    assert not any(ink(label).holds(curve).any() for label in canvas.labels)


def test_the_criterions_line_passes_through_no_label():
    for second in np.linspace(11, 14, 30):
        shares = np.array([15.5, second, 10, 9, 8])
        plot = Scree(shares, 4, Level(80, "80%", True), "K = 4", "Component", "%", "%", write)
        canvas = plot.draw(85, REDUCTION_MM + 15)
        pieces = next(one for one in canvas.shapes if one.stroke == ACCENT).outlines
        line = np.vstack([along(np.array(piece)) for piece in pieces])
        assert not any(one.box.holds(line).any() for one in canvas.labels if "." in one.text)


def test_a_small_class_shows_in_stacks_of_equal_rows_and_the_ellipses_are_whole():
    random = np.random.default_rng(0)
    scores = np.array([(-2, -1), (-0.5, 2), (1, -1.3), (1.7, 0)])[random.integers(0, 4, 200)]
    canvas = scatter(scores, by_class((random.random(200) < 0.18).astype(int))).draw(90, 60)
    assert np.allclose(canvas.dots[0].colours[-20:, :3], rgb(COLOURS)[1])
    for colour in COLOURS[:2]:
        (ring,) = next(one for one in canvas.shapes if one.stroke == colour).outlines
        assert np.allclose(ring[0], ring[-1])


def test_of_many_classes_the_key_has_the_named_and_those_that_lie_apart():
    codes = np.repeat(np.arange(40), np.arange(40) + 3)
    places = np.where(codes[:, None] == 1, [50.0, 50], codes[:, None] % 2)
    colouring = replace(by_class(codes), scores=places)
    assert 1 in colouring.listed and 0 not in colouring.listed
    assert 0 in replace(colouring, named=[0]).listed


def test_many_short_names_are_all_in_the_key_and_beside_their_centres():
    codes = np.repeat(np.arange(26), 30)
    scores = np.column_stack(np.divmod(codes, 6)) + np.random.default_rng(0).normal(
        0, 0.2, (780, 2)
    )
    canvas = scatter(scores, by_class(codes, ascii_uppercase)).draw(92, 60)
    assert_legible(canvas)
    assert {texts(canvas).count(letter) for letter in ascii_uppercase} == {2}
    (dots,) = canvas.dots
    assert len(np.unique(np.column_stack([dots.markers, dots.colours]), axis=0)) == 26


def test_far_rows_in_one_direction_get_an_arrowhead_each():
    scores = np.random.default_rng(0).normal(size=(400, 2))
    scores[:4] = np.outer([30, 40, 50, 60], [1, 0.9])
    canvas = scatter(scores, ByNumber("y", scores[:, 0], write)).draw(88, 55)
    heads = [one.outlines[0] for one in canvas.shapes if one.fill and one.stroke == INK]
    assert len(heads) == 4
    assert min(np.hypot(*(one[0] - two[0])) for one, two in combinations(heads, 2)) > 1.5


def test_a_large_minority_is_mixed_with_the_rest_and_not_painted_over_it():
    codes = (np.arange(4000) % 5 == 0).astype(int)
    canvas = scatter(np.random.default_rng(0).normal(size=(4000, 2)), by_class(codes)).draw(88, 55)
    is_minor = np.isclose(canvas.dots[0].colours[-800:, :3], rgb(COLOURS)[1]).all(axis=1)
    assert 0.15 < is_minor.mean() < 0.25


def test_a_name_that_is_part_of_another_is_still_told_apart_by_words():
    whole = "Course record {}and the third victory in a row"
    short = trimmed_names([whole.format(""), whole.format("(too short) ")], 30)
    assert short[0].startswith("Course") and short[1] == "Course…(too short)…"


def test_a_skewed_target_uses_the_middle_colours():
    prices = np.random.default_rng(0).lognormal(size=1000)
    greens = ByNumber("price", prices, write).colours[:, 1]
    assert np.median(greens) > 0.35
    assert (np.diff(greens[np.argsort(prices)]) >= 0).all()


def test_a_name_that_opens_in_hebrew_is_lettered_from_the_right():
    def outlines(text):
        return [mark.outline for mark in lettering(Label(text, 0, 0))]

    assert outlines("אב גד 12") == outlines("12") + outlines("גד") + outlines("אב")
    assert outlines("kg אב") == outlines("kg") + outlines("ב") + outlines("א")


def test_a_long_tail_is_coloured_by_its_logarithm():
    values = np.random.default_rng(0).lognormal(3, 3, 2000)
    colouring = ByNumber("price", values, write)
    low, middle = (colouring.colours[np.argsort(values)[at]] for at in (200, 1000))
    assert np.abs(low - middle).sum() > 0.3
    canvas = scatter(np.random.default_rng(1).normal(size=(2000, 2)), colouring).draw(88, 55)
    assert {"10", "100"} <= {label.text for label in canvas.labels}
