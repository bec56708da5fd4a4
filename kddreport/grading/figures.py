"""The figures of a section, each as the words or the code that say what it shows."""

import re
from collections.abc import Iterator, Sequence

from kddreport.grading.cues import Cues, fold
from kddreport.grading.passages import Passage, count_words
from kddreport.grading.statements import Statement, sentences

MOST_FIGURES = 300
LOWEST_PLOT = 0.1
"""In pages. A lower picture is a formula or a few lines of output."""
FEWEST_NAMING = 4
"""In words, of a caption that says more than "Figure 3: Results"."""


def figures(passages: Sequence[Passage], cues: Cues, tags: frozenset[str]) -> Iterator[Statement]:
    shown = [passage for passage in passages if not _is_stray(passage)]
    has_pictures = any(passage.kind == "picture" for passage in shown)
    captions = [n for n, one in enumerate(shown) if one.kind == "caption"]
    at = [n for n, one in enumerate(shown) if one.kind in ("code", "picture", "caption")]
    tags |= {"figure"}
    for n in at[:MOST_FIGURES]:
        one, row = shown[n], range(_neighbour(shown, n, -1) + 1, _neighbour(shown, n, 1))
        if one.kind == "code":
            yield from (Statement(it, one, cues, tags | {"drawing"}) for it in _drawings(one, cues))
        elif one.kind == "caption":
            # A PDF can hide a drawing from us, and a text export has none; its caption must do.
            if one.span or not has_pictures or any(shown[m].kind == "picture" for m in row):
                yield from _described(shown, n, row, cues, tags)
        elif not (row.start and _draws(shown[row.start - 1], cues)) and not any(
            m in row or _is_beneath(shown[m], one) for m in captions
        ):
            yield from _described(shown, n, row, cues, tags)
        elif one.span:  # Its axes may say more than its caption.
            yield Statement(one.text[-600:], one, cues, tags | {"axes"})


def _draws(above: Passage, cues: Cues) -> bool:
    """A picture under such code is known by the code."""
    return above.kind == "code" and (above.place.startswith("cell") or any(_drawings(above, cues)))


def _is_stray(passage: Passage) -> bool:
    """Output, or a label of the drawing itself, can stand between a picture and its caption."""
    is_label = passage.kind == "text" and count_words(passage.text) <= (2 if passage.span else 1)
    return is_label or passage.kind == "output"


def _neighbour(shown: Sequence[Passage], at: int, step: int) -> int:
    """The nearest passage beyond a row of pictures and their captions."""
    while 0 <= at < len(shown) and shown[at].kind in ("picture", "caption"):
        at += step
    return at


def _is_beneath(caption: Passage, picture: Passage) -> bool:
    """Text that flows beside a picture comes between it and the caption beneath it."""
    return bool(caption.span and picture.span and 0 <= caption.span[0] - picture.span[1] < 0.04)


def _described(
    shown: Sequence[Passage], at: int, row: range, cues: Cues, tags: frozenset[str]
) -> Iterator[Statement]:
    """By its caption or its file's name, and if those say little, by the words that point to it."""
    figure = shown[at]
    own = figure.text.replace("_", " ")[-600:] if figure.kind == "picture" else figure.text[:600]
    pictures = [figure] if figure.kind == "picture" else [shown[n] for n in row]
    heights = [one.height or 1 for one in pictures if one.kind == "picture"]
    is_strip = 0 < sum(heights) < LOWEST_PLOT
    if figure.kind == "caption" and count_words(own) >= FEWEST_NAMING:
        yield Statement(own, figure, cues, tags | {"caption"} | ({"strip"} if is_strip else set()))
        return
    pointers = [] if is_strip else list(_pointers(shown, figure, row, cues))[:3]
    is_named = any(not cues.find("listing", text) for text in pointers) or any(
        cues.find("scree plane variance other_picture", text) for text in (own, *pointers)
    )
    lead = shown[max(row.start - 1, 0)].text[-400:]
    yield Statement(own, figure, cues, tags | {"axes" if is_named else "unnamed"}, above=lead)
    yield from (Statement(text, figure, cues, tags) for text in pointers)


def _pointers(shown: Sequence[Passage], figure: Passage, row: range, cues: Cues) -> Iterator[str]:
    """The sentences that cite its number, lead up to it or look back at it."""
    label = cues.pattern("figure_label").pattern
    if number := figure.kind == "caption" and re.search(r"\d+(?:\.\d+)?", figure.text):
        citing = re.compile(rf"{label}\.? ?{re.escape(number[0])}(?!\.?\d)")
        prose = (one.text for one in shown if one.kind == "text" and citing.search(fold(one.text)))
        yield from (one for text in prose for one in sentences(text) if citing.search(fold(one)))
    for above in shown[: row.start][-1:]:
        if above.kind == "heading" and cues.find("plot scree plane", above.text):
            yield above.text
        leads = [*sentences(above.text[-1000:])][::-1] if above.kind == "text" else ()
        yield from (one for one in leads if one[-1] in ":：" or cues.find("plot below", one))
    for below in (one.text for one in shown[row.stop : row.stop + 1] if one.kind == "text"):
        opening = next(sentences(below), "")
        is_title = opening == below and opening[-1:].isalnum()
        if is_title or (cues.find("plot", opening) and not cues.find("below", opening)):
            yield opening


def _drawings(code: Passage, cues: Cues) -> Iterator[str]:
    """Each call that draws, with the lines around it, which name its axes."""
    lines = [line.partition("#")[0].strip()[:300] for line in code.text.splitlines()[:200]]
    for n, line in enumerate(lines):
        if cues.find("draw_call", line):
            yield " ".join(lines[max(n - 1, 0) : n + 7])
