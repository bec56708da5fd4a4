"""The `length` criterion: how many pages Step 4 takes."""

from collections.abc import Sequence

from kddreport.core.document import MARGIN_MM, PAPER_MM, POINTS_PER_MM, STYLES
from kddreport.grading.passages import Passage
from kddreport.grading.readers.typesetting import Setting
from kddreport.grading.statements import REPEAT_LINE
from kddreport.grading.verdict import Verdict


def length(passages: Sequence[Passage], most_pages: float) -> Verdict:
    taken, is_measured = pages(passages)
    near, far = (0.25, 0.5) if is_measured else (0.4, 0.8)
    reason = f"Step 4 takes {'' if is_measured else 'roughly '}{max(taken, 0.1):.1f} pages"
    # Our page is written to fit, and grows only with the type of what it is pasted into.
    is_ours = any(REPEAT_LINE.search(passage.text) for passage in passages)
    if is_ours and taken > most_pages + near and (ours := _as_we_set_it(passages)) < taken:
        reason += f", or {ours:.1f} in kddreport's own layout"
        # A measured length is what the grader sees, so it is theirs to excuse.
        taken = max(ours, min(taken, most_pages + far)) if is_measured else ours
    over = taken - most_pages
    reason += f". The limit is {most_pages:g}." if over > near else "."
    place = passages[0].place if passages else ""
    return Verdict("met" if over <= near else "unsure" if over <= far else "missed", reason, place)


def pages(passages: Sequence[Passage]) -> tuple[float, bool]:
    """The length, and whether it was measured on a layout or only estimated."""
    if spans := [passage.span for passage in passages if passage.span]:
        return max(span[1] for span in spans) - min(span[0] for span in spans), True
    kinds = [passage.kind for passage in passages]
    unseen = 0 if "picture" in kinds else kinds.count("caption")
    return sum(map(_room, passages)) + unseen * Setting().picture(), False


def _room(passage: Passage) -> float:
    if passage.height is not None:
        return passage.height
    return (Setting().for_heading() if passage.kind == "heading" else Setting()).room(passage.text)


def _as_we_set_it(passages: Sequence[Passage]) -> float:
    width, height = ((side - 2 * MARGIN_MM) * POINTS_PER_MM for side in PAPER_MM["a4"])
    body = STYLES["body"]
    ours = Setting(width, height, size=body.size, leading=body.leading / body.size, gap=body.after)
    # The text flows beside the pictures.
    return sum(_room(p) / 2 if p.kind == "picture" else ours.room(p.text) for p in passages)
