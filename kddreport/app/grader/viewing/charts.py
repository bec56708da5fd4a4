"""Word keeps a chart as numbers, with no picture, so it is drawn again from them."""

import io
from contextlib import suppress
from typing import Any

from kddreport.grading.readers.word_styles import Element, whole

MOST_SERIES = 20
MOST_LABELS = 20


def redrawn(chart: Element) -> bytes | None:
    """As PNG. `None` unless it is made of bars, lines and points alone."""
    from matplotlib.figure import Figure

    series = list(chart.iterfind(".//{*}plotArea/*/{*}ser"))[:MOST_SERIES]
    kinds = [next(one.iterancestors()).tag.rpartition("}")[2] for one in series]
    if not series or not set(kinds) <= {"barChart", "lineChart", "scatterChart"}:
        return None
    figure = Figure(figsize=(6.4, 3.8), layout="constrained")
    axes, bars = figure.subplots(), kinds.count("barChart")
    for n, (one, kind) in enumerate(zip(series, kinds, strict=True)):
        values, across = _numbers(one, "val") or _numbers(one, "yVal"), _numbers(one, "xVal")
        x, y = [across.get(at, at + 1) for at in values], list(values.values())
        look: dict[str, Any] = {"color": f"C{n}", "label": " ".join(_cached(one, "tx").values())}
        if kind == "barChart":
            shift = 0.8 * ((kinds[:n].count(kind) + 0.5) / bars - 0.5)
            axes.bar([at + shift for at in x], y, 0.8 / bars, **look)
        else:
            is_joined = one.find("{*}spPr/{*}ln/{*}noFill") is None
            axes.plot(x, y, "o-" if is_joined else "o", markersize=4, **look)
    if 0 < len(labels := _cached(series[0], "cat")) <= MOST_LABELS:
        axes.set_xticks([at + 1 for at in labels], list(labels.values()), parse_math=False)
    titles = ("".join(t.text or "" for t in one.iter("{*}t")) for one in chart.iter("{*}title"))
    axes.set_title(" · ".join(filter(None, titles))[:90], parse_math=False)
    if axes.get_legend_handles_labels()[0]:
        for text in axes.legend().get_texts():
            text.set_parse_math(False)
    figure.savefig(saved := io.BytesIO(), format="png", dpi=150)
    return saved.getvalue()


def _cached(series: Element, part: str) -> dict[int, str]:
    points = series.iterfind(f"{{*}}{part}//{{*}}pt")
    return {whole(one.get("idx", "")): (one.findtext("{*}v") or "")[:30] for one in points}


def _numbers(series: Element, part: str) -> dict[int, float]:
    numbers = {}
    for at, text in _cached(series, part).items():
        with suppress(ValueError):
            numbers[at] = float(text)
    return numbers
