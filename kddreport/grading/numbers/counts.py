"""What each number in the student's own words counts: kept components, dropped columns, rows."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from kddreport.grading.cues import Cues

_UNITS = ("count_components", "count_columns", "count_rows", "count_classes")
_ROLES = ("count_dropped", "count_kept", "count_enough", "count_training", "count_test")
_NUMBER = re.compile(r"(?<![a-z_\d.,])((?<![\w%)])-)?\d+(?:[.,]\d+)*(?!\d|st\b|nd\b|rd\b|th\b|_)")
_FROM_THE_FIRST = r"\D{1,6}(?:pc|cp) ?1(?:\D{1,10}(?:pc|cp) ?(?P<last>\d+))+"


@dataclass(frozen=True)
class Count:
    text: str
    is_percent: bool
    is_hedged: bool
    unit: str = ""
    role: str = ""
    """Such as "kept"; none for a total."""


def counts(sentence: str, cues: Cues) -> Iterator[Count]:
    """Every number of a sentence as `Tokenizer.plain` writes it, but for the likes of PC 2."""
    clauses = re.split(rf"[;()]|,(?!\d)|:(?! ?\d)|{cues.pattern('count_break').pattern}", sentence)
    unit, is_supposed = _unit(sentence, cues), bool(cues.find("count_supposed", sentence))
    listed = re.search(cues.pattern("count_kept").pattern + _FROM_THE_FIRST, sentence)
    if listed and not cues.find("count_plane", sentence):
        # They may have been chosen for another purpose, so this is never firm.
        yield Count(listed["last"], False, True, "components", "kept")
    for clause in filter(None, clauses):
        found = [one for one in _NUMBER.finditer(clause) if not _ends("count_index", one, cues)]
        whole = [one for one in found if _is_whole(one, cues)]
        parts = [one for one in whole if not _ends("count_total", one, cues)]
        roles = dict(_roles(clause, parts, cues))
        for one in found:
            before, after = clause[: one.start()], clause[one.end() :].strip()
            is_percent = bool(cues.pattern("percent_sign").match(after))
            count = Count(one[0], is_percent, is_supposed or bool(cues.find("count_hedge", before)))
            noun = cues.pattern("count_lead").match(after)
            own = _unit(noun[0], cues) if noun else "components" * _ends("count_k", one, cues)
            role = "kept" if _ends("count_k count_to", one, cues) else roles.get(one.start(), "")
            # In "of the 30 columns, 12 were dropped", the unit was named earlier.
            unit = own or ("rows" if role in ("training", "test") else _unit(before, cues) or unit)
            is_elided = role and cues.pattern("count_elision").match(f"{after}.")
            is_known = one in whole and (own or is_elided)
            yield replace(count, unit=unit, role=role) if is_known else count


def _roles(clause: str, numbers: list[re.Match[str]], cues: Cues) -> Iterator[tuple[int, str]]:
    """Each word for a role speaks of the number nearest to it."""
    for role in _ROLES if numbers else ():
        for word in cues.pattern(role).finditer(clause):
            gaps = [max(one.start() - word.end(), word.start() - one.end()) for one in numbers]
            yield numbers[gaps.index(min(gaps))].start(), role.removeprefix("count_")


def _is_whole(number: re.Match[str], cues: Cues) -> bool:
    is_percent = cues.pattern("percent_sign").match(number.string[number.end() :].lstrip())
    return not is_percent and bool(re.fullmatch(r"\d+|[1-9]\d{0,2}(?:[.,]\d{3})+", number[0]))


def _unit(text: str, cues: Cues) -> str:
    """The first that the text names."""
    found = [(one.start(), unit) for unit in _UNITS if (one := cues.pattern(unit).search(text))]
    return min(found)[1].removeprefix("count_") if found else ""


def _ends(terms: str, number: re.Match[str], cues: Cues) -> bool:
    """Whether the text before the number ends in one of these terms."""
    lead = number.string[: number.start()].rstrip()
    return any(one.end() == len(lead) for one in cues.pattern(terms).finditer(lead))
