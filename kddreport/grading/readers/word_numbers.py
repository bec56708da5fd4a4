"""Word's automatic numbers, which are not in the text but counted as the document is shown."""

import re
from dataclasses import dataclass
from string import ascii_lowercase

from kddreport.grading.readers.word_styles import Element, Properties, W, value, whole

CHINESE_DIGITS = "一二三四五六七八九"
"""For Word's own number formats."""
LEVELS = 9
_ROMAN_UNITS = ("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix")
_CHINESE_UNITS = ("", *CHINESE_DIGITS)


@dataclass(frozen=True)
class Label:
    text: str
    is_outline: bool
    """It is like "4.1" or "Step 4", or its list has such levels: no mere enumeration."""


@dataclass(frozen=True)
class _Level:
    pattern: str = ""
    format: str = "decimal"
    start: int = 0
    style: str = ""
    restarts: bool = True
    is_legal: bool = False
    """It shows the levels above it in digits, whatever their format."""


@dataclass
class _List:
    levels: list[_Level]
    counts: dict[int, int]
    """Shared by all the lists of one abstract definition, which continue each other."""
    overrides: dict[int, int]
    """The start of a level, until it is first used."""


class Numbering:
    def __init__(self, part: Element) -> None:
        abstract = {one.get(f"{W}abstractNumId"): one for one in part.iter(f"{W}abstractNum")}
        linked = {value(one, "styleLink"): one for one in abstract.values()} | {"": None}
        counts: dict[Element, dict[int, int]] = {}
        self._lists: dict[str | None, _List] = {}
        for instance in part.iter(f"{W}num"):
            definition = abstract.get(value(instance, "abstractNumId"))
            if (shared := linked.get(value(definition, "numStyleLink"))) is not None:
                definition = shared
            if definition is not None:
                its_counts = counts.setdefault(definition, {})
                self._lists[instance.get(f"{W}numId")] = _list(definition, instance, its_counts)

    def count(self, paragraph: Properties) -> Label | None:
        """Call it for every paragraph, in order."""
        if not (found := self._lists.get(paragraph.get("numId.val", ""))):
            return None
        levels, counts = found.levels, found.counts
        styled = (n for n, one in enumerate(levels) if one.style == paragraph.get("numbered-style"))
        depth = min(whole(paragraph.get("ilvl.val", ""), next(styled, 0)), LEVELS - 1)
        for n in range(depth + 1):
            following = counts[n] + (n == depth) if n in counts else levels[n].start
            counts[n] = found.overrides.pop(n, following)
        for n in range(depth + 1, LEVELS):
            if levels[n].restarts:
                counts.pop(n, None)
        level = levels[depth]
        if level.format == "bullet":
            return None

        def shown(placeholder: re.Match[str]) -> str:
            n = int(placeholder[1]) - 1
            format = "decimal" if level.is_legal else levels[n].format
            return _formatted(counts.get(n, levels[n].start), format)

        is_outline = levels[1].pattern.count("%") > 1 or re.search(r"%.*%|[^\W\d]", level.pattern)
        return Label(re.sub("%([1-9])", shown, level.pattern), bool(is_outline))


def _list(definition: Element, instance: Element, counts: dict[int, int]) -> _List:
    stated = {
        whole(one.get(f"{W}ilvl", "")): _level(one)
        for one in (*definition.iter(f"{W}lvl"), *instance.iter(f"{W}lvl"))
    }
    overrides = {
        whole(one.get(f"{W}ilvl", "")): whole(start)
        for one in instance.iter(f"{W}lvlOverride")
        if (start := value(one, "startOverride"))
    }
    return _List([stated.get(n, _Level()) for n in range(LEVELS)], counts, overrides)


def _level(element: Element) -> _Level:
    return _Level(
        pattern=value(element, "lvlText")[:60],
        format=value(element, "numFmt"),
        start=whole(value(element, "start")),
        style=value(element, "pStyle"),
        restarts=value(element, "lvlRestart") != "0",
        is_legal=element.find(f"{W}isLgl") is not None,
    )


def _formatted(number: int, format: str) -> str:
    tens, units = divmod(number, 10)
    if format == "none":
        return ""
    if format.endswith("Letter") and 0 < number <= 26:
        text = ascii_lowercase[number - 1]
    elif format.endswith("Roman") and 0 < number < 40:
        text = "x" * tens + _ROMAN_UNITS[units]
    elif format.startswith(("chinese", "japanese", "taiwanese")) and 0 < number < 20:
        text = "十" * tens + _CHINESE_UNITS[units]
    else:
        text = f"{number:02}" if format == "decimalZero" else str(number)
    return text.upper() if format.startswith("upper") else text
