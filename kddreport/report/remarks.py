"""Findings and decisions as the library gives them, and as a notebook shows them."""

from collections.abc import Sequence
from dataclasses import dataclass
from html import escape

from kddreport.core.decision import Decision
from kddreport.core.keywords import with_keywords
from kddreport.core.options import Names
from kddreport.report.wording import Wording
from kddreport.results import Finding

MOST_SHOWN = 20


@dataclass(frozen=True)
class Remark:
    """A finding or a decision in words. Its remedy names arguments of `build`."""

    code: str
    """A finding's code, or a decision's topic."""
    columns: Names
    message: str
    remedy: str

    @classmethod
    def of(cls, about: Finding | Decision, words: Wording) -> "Remark":
        message, remedy = words.note(about)
        code = about.topic if isinstance(about, Decision) else about.code
        return cls(code, about.columns, message, with_keywords(remedy))


def listed(heading: str, remarks: Sequence[Remark]) -> str:
    """As HTML. The classes keep a notebook from reading a `$` in a name as mathematics."""
    items = [f"{escape(one.message)} <i>{escape(one.remedy)}</i>" for one in remarks if one.message]
    items = items[:MOST_SHOWN] + ["…"] * (len(items) > MOST_SHOWN)
    bullets = "".join(f"<li>{item}</li>" for item in items)
    return f'<h4>{heading}</h4><ul class="tex2jax_ignore mathjax_ignore">{bullets}</ul>' * bool(
        items
    )
