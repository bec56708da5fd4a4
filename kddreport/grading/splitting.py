"""Split a section into statements, each tagged with what it is and where it stands."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain

from kddreport.grading.cues import Cues, of_all_languages
from kddreport.grading.figures import figures
from kddreport.grading.passages import BULLET, Passage, count_words
from kddreport.grading.section import Section
from kddreport.grading.statements import Stance, Statement, sentences

LONGEST_ITEM = 15
"""Of a list, in words."""
LONGEST_TITLE = 8
"""In words. Notebooks often set whole sentences as headings."""
FEWEST_LABELS = 4
MOST_LINES = 600
SHORTEST_REMARK = 5
"""In words, of a comment in a listing."""
_LONG_QUOTE = re.compile(r"""(?<!\S)["“](?=[A-Z])(?:[^\s"“”]+ ){5,120}[^\s"“”]+["”]""")
_CALL = re.compile(r"[a-zA-Z]\([\w.$]+[\[,)=]|<-|\w\(\)|^## ")
_SPACED_CALL = re.compile(r"\w \. (?:\w{1,2} ){3,12}\(")
"""LaTeX spaces out the letters of a listing that it sets in the font of the text."""
_ROW_OF_FIGURES = re.compile(
    r"(?:\d{1,3}[.,]\d+%?[ ,|]+(?:\S{1,12} ){0,2}){2}\d{1,3}[.,]\d|(?:\d{1,3} ){4}"
)
_SECOND_HALF = re.compile(r"(?:\w+ )?4\. ?2(?!\d)")


def split(section: Section, cues: Cues) -> list[Statement]:
    passages = section.passages
    labels = [bool(_label(passage)) for passage in passages if passage.kind == "text"]
    common = {"step" if section.is_step else "part"} | ({"on_pca"} if section.is_on_pca else set())
    common |= {"labelled"} if sum(labels) >= max(FEWEST_LABELS, len(labels) / 2) else set()
    parts = [(one, common) for one in sorted(section.stretches, key=lambda one: one != passages)]
    if not section.is_on_pca and (at := _second_half(passages)):
        parts = [(passages[:at], common | {"reducing"}), (passages[at:], common | {"projecting"})]
    found = (of(one, cues, frozenset(tags)) for one, tags in parts for of in (_statements, figures))
    before = [one for one in section.before if one.kind == "code" or not section.is_step]
    where = frozenset({"earlier_step" if section.is_step else "earlier"})
    after = section.after if section.is_on_pca else ()
    outside = _statements(before, cues, where), _statements(after, cues, frozenset({"later"}))
    return list(chain(*found, *outside))


def _second_half(passages: Sequence[Passage]) -> int:
    """Where Step 4.2 starts, or 0."""
    headings = [n for n, one in enumerate(passages) if n and one.kind == "heading"]
    named = (n for n in headings if of_all_languages().find("project_title", passages[n].text))
    numbered = (n for n in headings if _SECOND_HALF.match(passages[n].text))
    return next(chain(named, numbered), 0)


def _label(passage: Passage) -> str:
    """Such as "Route." before a paragraph, which is then its heading."""
    said = list(sentences(passage.text[:200])) if passage.kind == "text" else []
    return said[0] if len(said) > 1 and said[0][0].isalpha() and count_words(said[0]) <= 3 else ""


def _statements(
    passages: Sequence[Passage], cues: Cues, around: frozenset[str]
) -> Iterator[Statement]:
    heading = ""
    aside: Stance | None = None
    for n, passage in enumerate(passages):
        following = " ".join(" ".join(one.text[:400] for one in passages[n : n + 5]).split())
        is_run = passage.kind == "code" and any(p.kind == "output" for p in passages[n : n + 2])
        tags = around | {"tabulated"} if is_run or _ROW_OF_FIGURES.search(following) else around
        words = count_words(passage.text[:500])
        above = " ".join(one.text[-400:] for one in passages[max(n - 2, 0) : n])
        # Only a list goes on from one paragraph to the next.
        is_item = aside == "planned" and passage.kind == "text" and words <= LONGEST_ITEM
        aside = aside if is_item or BULLET.match(passage.text) else None
        if passage.kind == "heading":
            heading = passage.text
        if passage.kind in ("code", "output"):
            yield from _lines(passage, cues, tags)
        elif _SPACED_CALL.search(passage.text):
            yield Statement(passage.text[:2000].replace(" ", ""), passage, cues, tags | {"code"})
        elif passage.kind != "picture" and not cues.find("instructions", passage.text):
            is_title = passage.kind == "heading" and words <= LONGEST_TITLE
            kind = "caption" if passage.kind == "caption" else "text"
            tags |= {"heading"} if is_title else {"sentence", kind}
            title = ("labelled" in tags and _label(passage)) or heading
            for text in sentences(_LONG_QUOTE.sub("", passage.text)):
                # A listing that is not set in a monospace font is read as text.
                its_tags = tags | {"code"} if _CALL.search(text) else tags
                if text[-1].isalpha() and count_words(text) <= LONGEST_ITEM:
                    its_tags |= {"fragment"}
                at = _placed(text, passage)
                said = Statement(text, at, cues, its_tags, title, above, aside)
                is_list = aside == "planned" or text.endswith((":", "："))
                aside = said.aside if said.aside != "planned" or is_list else None
                if not said.mentions("prompt") or said.mentions("first_person"):
                    yield said


def _placed(sentence: str, passage: Passage) -> Passage:
    if passage.page and passage.overleaf and sentence in passage.overleaf:
        return replace(passage, place=f"page {passage.page + 1}")
    return passage


def _lines(passage: Passage, cues: Cues, tags: frozenset[str]) -> Iterator[Statement]:
    """What the code does and its comments say. R sets its output as comments."""
    unit, _, first = passage.place.partition(" ")
    for n, line in enumerate(passage.text.splitlines()[:MOST_LINES]):
        at = replace(passage, place=f"line {int(first) + n}") if unit == "line" else passage
        is_output = passage.kind == "output" or line.startswith("## ")
        text, _, remark = (line[:400], "", "") if is_output else line[:400].partition("#")
        if text.strip() and not text.lstrip().startswith(("import ", "from ")):
            yield Statement(text.strip(), at, cues, tags | {"output" if is_output else "code"})
        if count_words(remark) >= SHORTEST_REMARK and not _CALL.search(remark):
            yield Statement(remark.strip("# "), at, cues, tags | {"sentence", "text", "fragment"})
