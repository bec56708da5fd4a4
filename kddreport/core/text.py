"""Making users' text fit to show."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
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
    """Cut from the middle, since long names often differ only at one end; between words if near."""
    if len(text) <= length:
        return text
    tail = (length - 1) * 2 // 5
    start, end = text[: length - tail], text[len(text) - tail - 1 :]
    loss = length // 4 if " " in text and length > 20 else min(length // 5, 5)
    start = re.sub(rf"[ _][^ _]{{0,{loss}}}$|.$", "", start, count=1)
    end = re.sub(rf"^[^ _]{{0,{loss}}}[ _]|^.", "", end, count=1)
    return f"{start.rstrip()}…{end.lstrip()}"


def abbreviations(names: Iterable[str], cut: Callable[[str], str]) -> dict[str, str]:
    """Each name as `cut` leaves it, or the part that tells it from others that would look alike."""
    alike: dict[str, list[str]] = {}
    for name in dict.fromkeys(names):
        # Judged by their ends alone, so that a group is the same whatever the room.
        alike.setdefault(name if cut(name) == name else cut(shortened(name, 30)), []).append(name)
    short = {group[0]: cut(group[0]) for group in alike.values()}
    for group in (group for group in alike.values() if len(group) > 1):
        # Survey questions differ in the middle, so the words that they share give way.
        words = [re.findall(r"[A-Za-zÀ-ÿ]+|\d+|.", name, re.S) for name in group]
        head = _shared(words)
        tail = _shared([one[head:][::-1] for one in words])
        for name, own in zip(group, words, strict=True):
            middle = "".join(own[head : len(own) - tail]).strip()
            ending = "".join(own[len(own) - tail :])
            least = "…" * bool(head) + middle + "…" * bool(tail)
            fuller = f"{own[0]}…" * bool(head) + middle + (ending if tail <= 2 else "…")
            # A name that has only shared words keeps the form that the others give up.
            short[name] = cut(name if not middle else fuller if cut(fuller) == fuller else least)
    return short


def _shared(lists: Sequence[Sequence[str]]) -> int:
    """How many opening items the lists have in common."""
    return len(list(takewhile(lambda items: len(set(items)) == 1, zip(*lists, strict=False))))
