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
    at = [n for n, one in enumerate(shown) if one.kind in ("code", "picture", "caption")]
    for n in at[:MOST_FIGURES]:
        passage = shown[n]
        if passage.kind == "code":
            for code in _drawings(passage, cues):
                yield Statement(code, passage, cues, tags | {"figure", "drawing"})
            continue
        above, below = _neighbour(shown, n, -1), _neighbour(shown, n, 1)
        kinds = {shown[m].kind for m in range(max(above, 0), min(below + 1, len(shown)))}
        if passage.kind == "caption":
            # A PDF can hide a drawing from us, and a text export has none; its caption must do.
            is_shown = "picture" in kinds or passage.span or not has_pictures
        else:
            is_drawn = above >= 0 and _draws(shown[above], cues)
            is_shown = not is_drawn and not any(
                _is_caption_of(other, passage, is_beside=above < m < below)
                for m, other in enumerate(shown)
            )
        if is_shown:
            yield from _described(shown, n, cues, tags | {"figure"})
        elif passage.span and passage.kind == "picture":  # Its axes may say more than its caption.
            yield Statement(passage.text[-600:], passage, cues, tags | {"figure", "axes"})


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


def _is_caption_of(caption: Passage, picture: Passage, is_beside: bool) -> bool:
    """Text that flows beside a picture comes between it and the caption beneath it."""
    is_beneath = caption.span and picture.span and 0 <= caption.span[0] - picture.span[1] < 0.04
    return caption.kind == "caption" and bool(is_beside or is_beneath)


def _described(
    shown: Sequence[Passage], at: int, cues: Cues, tags: frozenset[str]
) -> Iterator[Statement]:
    """By its caption or its file's name, and if those say little, by the words that point to it."""
    figure = shown[at]
    own = figure.text.replace("_", " ")[-600:] if figure.kind == "picture" else figure.text[:600]
    if figure.kind == "caption" and count_words(own) >= FEWEST_NAMING:
        yield Statement(own, figure, cues, tags | {"caption"})
        return
    height = figure.span[1] - figure.span[0] if figure.span else figure.height or 1
    is_strip = figure.kind == "picture" and height < LOWEST_PLOT
    pointers = [] if is_strip else list(_pointers(shown, at, cues))[:3]
    is_named = any(not cues.find("listing", text) for text in pointers) or any(
        cues.find("scree plane variance other_picture", text) for text in (own, *pointers)
    )
    lead = shown[max(_neighbour(shown, at, -1), 0)].text[-400:]
    yield Statement(own, figure, cues, tags | {"axes" if is_named else "unnamed"}, above=lead)
    yield from (Statement(text, figure, cues, tags) for text in pointers)


def _pointers(shown: Sequence[Passage], at: int, cues: Cues) -> Iterator[str]:
    """The sentences that cite its number, lead up to it or look back at it."""
    label = cues.pattern("figure_label").pattern
    if number := shown[at].kind == "caption" and re.search(r"\d+(?:\.\d+)?", shown[at].text):
        citing = re.compile(rf"{label}\.? ?{re.escape(number[0])}(?!\.?\d)")
        prose = (one.text for one in shown if one.kind == "text" and citing.search(fold(one.text)))
        yield from (one for text in prose for one in sentences(text) if citing.search(fold(one)))
    above, below = _neighbour(shown, at, -1), _neighbour(shown, at, 1)
    if above >= 0 and shown[above].kind != "code":
        text = shown[above].text[-1000:]
        if shown[above].kind == "heading" and cues.find("plot scree plane", text):
            yield text
        leads = reversed(list(sentences(text))) if shown[above].kind == "text" else ()
        yield from (
            one for one in leads if one.endswith((":", "：")) or cues.find("plot below", one)
        )
    if below < len(shown) and shown[below].kind == "text":
        opening = next(sentences(shown[below].text), "")
        is_title = opening == shown[below].text and opening[-1:].isalnum()
        if is_title or (cues.find("plot", opening) and not cues.find("below", opening)):
            yield opening


def _drawings(code: Passage, cues: Cues) -> Iterator[str]:
    """Each call that draws, with the lines around it, which name its axes."""
    lines = [line.partition("#")[0].strip()[:300] for line in code.text.splitlines()[:200]]
    for n, line in enumerate(lines):
        if cues.find("draw_call", line):
            yield " ".join(lines[max(n - 1, 0) : n + 7])
