"""The notation of topics and rules: "a b|c -d" holds if a does, and b or c, and d does not."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

Groups = tuple[tuple[str, ...], ...]


@dataclass(frozen=True)
class Condition:
    needed: Groups
    """Groups of names, of each of which one must hold."""
    barred: tuple[str, ...]

    def holds(self, test: Callable[[str], object]) -> bool:
        return all(any(map(test, one)) for one in self.needed) and not any(map(test, self.barred))

    @property
    def names(self) -> list[str]:
        return [*(name for group in self.needed for name in group), *self.barred]


@cache
def condition(text: str) -> Condition:
    words = text.split()
    needed = (tuple(word.split("|")) for word in words if not word.startswith("-"))
    barred = (name for word in words if word.startswith("-") for name in word[1:].split("|"))
    return Condition(tuple(needed), tuple(barred))
