"""Making users' text fit to show."""

import re
import unicodedata
from collections.abc import Iterable
from itertools import takewhile

CHINESE = "\u2e80-\u9fff\uff00-\uffef"
"""Its characters and punctuation, as ranges for a pattern."""


def visible(text: str) -> str:
    """One line with no control characters: those would steer a terminal or break a document."""
    if text.isprintable():
        return text
    spaced = re.sub(r"\s+", " ", text)
    return "".join(
        char if char.isprintable() else "" if unicodedata.category(char) == "Cf" else "�"
        for char in spaced
    )


def shortened(text: str, length: int) -> str:
    """Cut from the middle, since long names often differ only at one end."""
    if len(text) <= length:
        return text
    tail = (length - 1) * 2 // 5
    return text[: length - 1 - tail].rstrip() + "…" + text[len(text) - tail :].lstrip()


def abbreviations(names: Iterable[str], length: int) -> dict[str, str]:
    """Short forms of the long names, no two of them alike."""
    alike: dict[str, list[str]] = {}
    for name in dict.fromkeys(names):
        if len(name) > length:
            alike.setdefault(shortened(name, length), []).append(name)
    short: dict[str, str] = {}
    for form, group in alike.items():
        # Survey questions differ in the middle, so show from the word where they part.
        letters = zip(min(group), max(group), strict=False)
        shared = "".join(one for one, _ in takewhile(lambda pair: pair[0] == pair[1], letters))
        start = max(shared.rfind(" ") + 1, len(shared) - length // 3)
        forms = [f"…{name[start : start + length - 2].rstrip()}…" for name in group]
        if len(group) == 1 or len(set(forms)) == len(group):
            short |= zip(group, forms if len(group) > 1 else [form], strict=True)
    return short
