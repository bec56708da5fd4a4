"""Text that was copied from a PDF has a paragraph for each line, which cuts its sentences up."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby, pairwise

from kddreport.grading import cues
from kddreport.grading.passages import BULLET, WIDE, Passage, looks_like_heading, unwrap

NARROWEST, WIDEST = 36, 200
"""Of a line that wrapped, in Latin letters."""
FEWEST_CUT, MANY_CUT = 2, 5
_STOPS_ONLY_INSIDE = re.compile(r"(?:\w\w\. [A-Z]|。).*[^.:!?。：！？]$")
_ENDS = re.compile(r"[.!?\]。！？]$|\d%? [-−]?\d[\d.,]*%?$")
"""A sentence, the repeat line, or a table's row."""


def rejoined(passages: Iterable[Passage]) -> Iterator[Passage]:
    """Passages with a layout have been joined by it already."""
    for is_text, group in groupby(passages, lambda p: p.kind in ("text", "caption") and not p.span):
        run = list(group)
        yield from _joined(run) if is_text and _is_cut_into_lines(run) else run


def _is_cut_into_lines(run: Sequence[Passage]) -> bool:
    """As against headings, labels and the items of a list, which also end without a stop."""
    cut = [a.text for a, b in pairwise(run) if _wrapped(a.text) and not b.text[:1].isupper()]
    in_prose = sum(bool(_STOPS_ONLY_INSIDE.search(line)) for line in cut)
    if any(re.search(r"\[kddreport[^\]]*$", one.text) for one in run[:-1]):
        return True  # Nothing else cuts the repeat line in two.
    return in_prose >= MANY_CUT or min(in_prose, sum(map(_dangles, cut))) >= FEWEST_CUT


def _dangles(line: str) -> bool:
    """No item of a list ends in "the", "of" or a Chinese comma."""
    last = line[-1] if re.match(WIDE, line[-1]) else line.rpartition(" ")[2]
    is_common = cues.of_all_languages().pattern("common_word").fullmatch(cues.fold(last))
    return bool(is_common) or last in "，、"


def _joined(run: Sequence[Passage]) -> Iterator[Passage]:
    whole = run[0]
    for above, line in pairwise(run):
        is_title = whole is above and looks_like_heading(above.text, after_full_stop=True)
        opens = (
            line.kind == "caption"
            or BULLET.match(line.text)
            or looks_like_heading(line.text, after_full_stop=False)
        )
        if _wrapped(above.text) and not (is_title or opens or len(whole.text) > 20 * WIDEST):
            height = whole.height and whole.height + (line.height or 0)
            whole = replace(whole, text=unwrap(f"{whole.text}\n{line.text}"), height=height)
        else:
            yield whole
            whole = line
    yield whole


def _wrapped(line: str) -> bool:
    width = len(line) + len(re.findall(WIDE, line[:WIDEST]))
    return NARROWEST <= width <= WIDEST and not _ENDS.search(line)
