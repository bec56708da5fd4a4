"""What each number in the student's own words stands for: a share, K, the dropped columns."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from kddreport.grading.cues import Cues
from kddreport.grading.numbers.tokens import Tokenizer

FARTHEST_NAME = 100
"""Of a component, in characters before its share."""
_UNITS = ("components", "columns", "rows", "classes")
_ROLES = {
    "kept": "count_kept",
    "dropped": "dropped",
    "enough": "count_enough",
    "training": "count_training",
    "test": "test_rows",
}
_NUMBER = re.compile(r"(?<![a-z_\d.,])((?<![\w%)])-)?\d+(?:[.,]\d+)*(?!\d|st\b|nd\b|rd\b|th\b|_)")
_WHOLE = re.compile(r"\d+|[1-9]\d{0,2}(?:[.,]\d{3})+")
_FROM_THE_FIRST = r"\D{1,6}(?:pc|cp) ?1(?:\D{1,10}(?:pc|cp) ?(?P<last>\d+))+"


@dataclass(frozen=True)
class Claim:
    text: str
    start: int
    unit: str = ""
    """Either "percent" or what it counts, if that is known."""
    role: str = ""
    """Of a count, such as "kept". Of a percentage: "share", "total", "threshold" or "score"."""
    component: int = 0
    """Whose share it is, or how many a total or threshold covers; 0 stands for those kept."""
    is_hedged: bool = False
    is_whole_set: bool = False
    """As the 30 is in "12 of the 30 columns"."""
    clause: str = ""
    place: str = ""
    quote: str = ""

    @property
    def value(self) -> float:
        marks = r"[.,](?=.*[.,])" if self.unit in ("percent", "") else "[.,]"
        return float(re.sub(marks, "", self.text).replace(",", "."))

    @property
    def rounding(self) -> float:
        return 0.5 * 0.1 ** len(self.text.replace(",", ".").partition(".")[2])

    def percent_of(self, shares: Sequence[float]) -> float:
        """What it would be, given each component's share."""
        return 100 * sum(shares[(self.component - 1) * (self.role == "share") : self.component])

    def gap(self, shares: Sequence[float]) -> float:
        """How far, in points, it lies from these shares."""
        return max(abs(self.percent_of(shares) - self.value) - self.rounding, 0)


def read_claims(sentence: str, place: str, tokenizer: Tokenizer) -> list[Claim]:
    """Every number but for the likes of PC 2, in order."""
    text, cues = tokenizer.plain(sentence), tokenizer.cues
    claims = list(_counts(text, cues))
    shares = {one.start: one for one in _shares(text, claims, cues)}
    return [replace(shares.get(one.start, one), place=place, quote=sentence) for one in claims]


def components_in(claims: Sequence[Claim]) -> int:
    """The K of the last "K components"."""
    counts = [one for one in claims if one.unit == "components" and not one.is_whole_set]
    return int(counts[-1].value) if counts else 0


def _counts(text: str, cues: Cues) -> Iterator[Claim]:
    def after(term: str, number: re.Match[str]) -> re.Match[str] | None:
        return cues.pattern(term).match(f"{text[number.end() : number.endpos].strip()}.")

    def follows(terms: str, number: re.Match[str]) -> bool:
        lead = text[number.pos : number.start()].rstrip()
        return any(one.end() == len(lead) for one in cues.pattern(terms).finditer(lead))

    listed = re.search(cues.pattern("count_kept").pattern + _FROM_THE_FIRST, text)
    if listed and not cues.find("count_plane", text):
        # They may have been chosen for another purpose, so this is never firm.
        yield Claim(listed["last"], listed.start("last"), "components", "kept", is_hedged=True)
    for start, end in _clauses(text, cues):
        found = [
            one
            for one in _NUMBER.finditer(text, start, end)
            # The 1 of "components 1 to 5" is no count either.
            if not follows("count_index" + " count_components" * (one[0] == "1"), one)
        ]
        whole = [n for n in found if _WHOLE.fullmatch(n[0]) and not after("percent_sign", n)]
        roles = _roles([one for one in whole if not follows("count_total", one)], cues)
        for one in found:
            before, unit = text[start : one.start()], "percent" * bool(after("percent_sign", one))
            role, is_whole_set = roles.get(one.start(), ""), follows("count_total", one)
            if follows("count_k count_to", one) and role not in ("training", "test"):
                role = "kept"
            if one in whole and (noun := after("count_lead", one)):
                unit = _unit(noun[0], cues)
            elif one in whole and follows("count_k", one):
                unit = "components"
            elif one in whole and (is_whole_set or after("count_elision explains", one)):
                # In "of the 30 columns, 12 were dropped", the unit was named earlier.
                unit = "rows" * (role in ("training", "test")) or _unit(before, cues)
                unit = unit or _unit(text, cues)
            is_hedged = bool(cues.find("count_supposed", text) or cues.find("count_hedge", before))
            if cues.find("count_except", text[: one.start()].rstrip()):
                role = {"kept": "dropped", "dropped": "kept"}.get(role, role)
            is_result = unit == "columns" and cues.find("count_result", text[start:end])
            if is_result and not (role or is_whole_set):
                role, is_hedged = "kept", True
            role *= unit == "rows" if role in ("training", "test") else unit in _UNITS
            yield Claim(
                one[0], one.start(), unit, role, 0, is_hedged, is_whole_set, text[start:end]
            )


def _clauses(text: str, cues: Cues) -> Iterator[tuple[int, int]]:
    divider = rf"[;()]|,(?!\d)|:(?! ?\d)|{cues.pattern('count_break').pattern}|$"
    start = 0
    for found in re.finditer(divider, text):
        yield start, found.start()
        start = found.end()


def _roles(numbers: list[re.Match[str]], cues: Cues) -> dict[int, str]:
    """A word for a role speaks of the number nearest to it, and of two such the nearer wins."""
    nearest = [
        min((max(n.start() - word.end(), word.start() - n.end()), n.start(), role) for n in numbers)
        for first in numbers[:1]
        for role, term in _ROLES.items()
        for word in cues.pattern(term).finditer(first.string, first.pos, first.endpos)
    ]
    return {start: role for _, start, role in sorted(nearest, reverse=True)}


def _unit(text: str, cues: Cues) -> str:
    """The first that the text names."""
    found = ((cues.pattern(f"count_{unit}").search(text), unit) for unit in _UNITS)
    return min(((one.start(), unit) for one, unit in found if one), default=(0, ""))[1]


def _shares(text: str, claims: Sequence[Claim], cues: Cues) -> Iterator[Claim]:
    """Each percentage belongs to what was named since the one before it.

    If the first has a name only after it, they all do, as in "46% lies on PC1".
    """

    def subject(start: int, end: int) -> tuple[int, list[int]]:
        count = components_in([claim for claim in claims if start <= claim.start < end])
        return count, [] if count > 1 else _components(text[start:end][-FARTHEST_NAME:], cues)

    percents = [one for one in claims if one.unit == "percent"]
    first, second, *_ = *(one.start for one in percents), len(text), len(text)
    names_follow = any(subject(first, second)) and not any(subject(0, first))
    is_of_variance = cues.find("variance explains cumulative threshold", text)
    waiting: list[int] = []
    named: list[int] = []
    is_score, start = False, 0
    for one, following in zip(percents, [*percents[1:], None], strict=False):
        end = one.start + len(one.text)
        lead, trail = text[start : one.start], " ".join(text[end:].split(",")[0].split()[:2])
        opening, closing = next(clause for clause in _clauses(text, cues) if clause[1] >= end)
        scope = (end, min(closing, following.start) if following else closing)
        count, fresh = subject(*scope) if names_follow else subject(start, one.start)
        waiting, named, start = fresh or waiting, named + fresh, end
        is_listed = following and following.start - end < 9 and not names_follow
        # In "an accuracy of 70% (chance: 50%)", the second figure is a score too.
        is_score = bool(cues.find("score", lead)) or (is_score and not (fresh or count))
        if cues.find("target", one.clause):
            return  # "Class explains 60% of PC1's variance, and 1% of PC2's."
        is_round = not one.value % 5
        said_of_it = lead if is_round and not (count or fresh) else lead[-28:]
        is_running = cues.find("cumulative", text if names_follow else f"{lead} {trail}")
        is_total = count > 1 or len(fresh) > 1 or is_running
        # In "for 80% I need five components", the round figure is what was asked for.
        is_asked = names_follow and is_round and (count or fresh)
        is_bound = is_asked or cues.find("bound", f"{said_of_it} {trail}")
        if (is_score or cues.find("score", one.clause)) and not cues.find("variance", one.clause):
            yield replace(one, role="score")
        elif is_bound and one.text.isdigit():
            count, fresh = subject(opening, closing)
            yield replace(one, role="threshold", component=count or max(fresh, default=0))
        elif cues.find("remainder", f"{lead} {trail}") or not (count or waiting or is_of_variance):
            continue
        elif is_listed and (count > 1 or len(fresh) > 1):
            waiting = named = fresh or list(range(1, min(count, 99) + 1))
            yield replace(one, role="share", component=waiting[0])
            waiting = waiting[1:]
        elif is_listed and is_total:
            return
        elif waiting and not is_total:
            yield replace(one, role="share", component=waiting.pop(0))
        elif is_total or (cues.find("count_kept", lead) and _unit(lead, cues) == "components"):
            is_leading = set(named) == set(range(1, len(set(named)) + 1))
            if count or is_leading or (names_follow and is_running):
                yield replace(one, role="total", component=count or max(named, default=0))


def _components(text: str, cues: Cues) -> list[int]:
    """Those that it names by their numbers."""
    index = rf"{cues.pattern('count_index').pattern} ?(?P<number>\d{{1,2}})(?![.,]?\d)"
    numbered = [int(one["number"]) for one in re.finditer(index, text)]
    ordinals = (cues.rank("ordinal", one[0]) for one in cues.pattern("ordinal").finditer(text))
    return list(dict.fromkeys(numbered or ordinals))
