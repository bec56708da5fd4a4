"""Word's automatic numbers, which are not in the text but counted as the document is shown."""

import re
from collections import defaultdict
from string import ascii_lowercase
from typing import NamedTuple

from kddreport.grading.readers.word_styles import Element, Properties, W, stated, value, whole

LEVELS = 9
_ROMAN_UNITS = ("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix")
_CHINESE_UNITS = ("", *"一二三四五六七八九")


class Label(NamedTuple):
    text: str
    is_outline: bool
    """It is like "4.1" or "Step 4", or its list has such levels: no mere enumeration."""


class _List:
    def __init__(self, definition: Element, instance: Element, counts: dict[int, int]) -> None:
        given = (*definition.iter(f"{W}lvl"), *instance.iter(f"{W}lvl"))
        levels = {whole(one.get(f"{W}ilvl", "")): dict(stated(one)) for one in given}
        self.levels = [defaultdict(str, levels.get(n, {})) for n in range(LEVELS)]
        self.counts = counts
        """Shared by all the lists of one abstract definition, which continue each other."""
        self.overrides = {
            whole(one.get(f"{W}ilvl", "")): whole(start)
            for one in instance.iter(f"{W}lvlOverride")
            if (start := value(one, "startOverride"))
        }
        """The start of a level, until it is first used."""


class Numbering:
    def __init__(self, part: Element) -> None:
        abstract = {one.get(f"{W}abstractNumId"): one for one in part.iter(f"{W}abstractNum")}
        linked = {name: one for one in abstract.values() if (name := value(one, "styleLink"))}
        counts: dict[Element, dict[int, int]] = defaultdict(dict)
        self._lists: dict[str | None, _List] = {}
        for instance in part.iter(f"{W}num"):
            own = abstract.get(value(instance, "abstractNumId"))
            if (shared := linked.get(value(own, "numStyleLink"), own)) is not None:
                self._lists[instance.get(f"{W}numId")] = _List(shared, instance, counts[shared])

    def count(self, paragraph: Properties) -> Label | None:
        """Call it for every paragraph, in order."""
        if not (found := self._lists.get(paragraph.get("numId.val", ""))):
            return None
        levels, counts, style = found.levels, found.counts, paragraph.get("numbered-style")
        styled = (n for n, one in enumerate(levels) if one["pStyle.val"] == style)
        depth = min(whole(paragraph.get("ilvl.val", ""), next(styled, 0)), LEVELS - 1)
        for n, level in enumerate(levels):
            if n <= depth:
                following = counts[n] + (n == depth) if n in counts else whole(level["start.val"])
                counts[n] = found.overrides.pop(n, following)
            elif level["lvlRestart.val"] != "0":
                counts.pop(n, None)
        if levels[depth]["numFmt.val"] == "bullet":
            return None

        def shown(placeholder: re.Match[str]) -> str:
            n = int(placeholder[1]) - 1
            # A legal level shows those above it in digits, whatever their format.
            format = "decimal" if "isLgl" in levels[depth] else levels[n]["numFmt.val"]
            return _formatted(counts.get(n, whole(levels[n]["start.val"])), format)

        pattern = levels[depth]["lvlText.val"][:60]
        is_outline = levels[1]["lvlText.val"].count("%") > 1 or re.search(r"%.*%|[^\W\d]", pattern)
        return Label(re.sub("%([1-9])", shown, pattern), bool(is_outline))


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
