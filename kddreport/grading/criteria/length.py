"""The `length` criterion: how many pages Step 4 takes."""

import re
from collections.abc import Sequence

from kddreport.grading import cues
from kddreport.grading.passages import Passage
from kddreport.grading.readers.typesetting import UNSTATED
from kddreport.grading.verdict import Verdict

_SENTENCE = re.compile(r"(?:\w+ ){5}\w+[.!?](?: |$)|。")


def length(passages: Sequence[Passage], most_pages: float) -> Verdict:
    taken, is_measured = pages(_without_list_of_columns(passages))
    near, far = (0.25, 0.5) if is_measured else (0.4, 0.8)
    reason = f"Step 4 takes {'' if is_measured else 'roughly '}{max(taken, 0.1):.1f} pages"
    over = taken - most_pages
    reason += f". The limit is {most_pages:g}." if over > near else "."
    place = passages[0].place if passages else ""
    return Verdict("met" if over <= near else "unsure" if over <= far else "missed", reason, place)


def pages(passages: Sequence[Passage]) -> tuple[float, bool]:
    """The length, and whether it was measured on a layout or only estimated."""
    if spans := [passage.span for passage in passages if passage.span]:
        return max(span[1] for span in spans) - min(span[0] for span in spans), True
    rooms = (UNSTATED.room(one.text) if one.height is None else one.height for one in passages)
    return sum(rooms), False


def _without_list_of_columns(passages: Sequence[Passage]) -> Sequence[Passage]:
    """The rubric asks for every column's name, so a closing table of them costs no room."""
    known = cues.of_all_languages()
    for at in reversed(range(1, len(passages))):
        last = passages[at]
        text = cues.fold(last.text[:300])
        label = known.pattern("numbered_label").match(text)
        if label and known.find("count_kept", text) and known.find("dropped", text):
            return passages[:at]
        if last.kind in ("picture", "code") or _SENTENCE.search(last.text):
            break
    return passages
