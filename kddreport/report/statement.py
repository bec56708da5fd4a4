"""What the report says, in no language: the key of a sentence, and its values."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, TypeVar

from kddreport.core.options import Options
from kddreport.results import Analysis


@dataclass(frozen=True)
class Brevity:
    """How much a page may say. `one_page.LEVELS` orders the steps."""

    detail: int = 2
    """From 2, where every aside is said, to 0, where none is."""
    names: int = 8
    """In a list that need not be whole."""
    name_length: int = 48
    findings: int = 3
    columns: int = 30
    """With more than these, a table on the next page names them."""
    reasons: int = 2
    """More decisions of one kind share a sentence, and lose their own reasons."""


@dataclass(frozen=True)
class Run:
    """What statements are chosen from."""

    analysis: Analysis
    options: Options
    figures: Mapping[str, int] = field(default_factory=dict)
    axis_names: Mapping[int, str] = field(default_factory=dict)
    """The student's own, by the axis's number."""
    brevity: Brevity = field(default_factory=Brevity)

    @property
    def has_classes(self) -> bool:
        return self.analysis.data.task != "regression"

    def figure(self, name: str) -> str:
        return str(self.figures[name])


@dataclass(frozen=True)
class Statement:
    key: str
    arguments: tuple[object, ...]
    values: Mapping[str, object]
    by: tuple[str, ...]


def say(
    key: str, /, *arguments: object, by: str | tuple[str, ...] | None = None, **values: object
) -> Statement:
    """A passage with its arguments, or a sentence with its values.

    A key that starts with a dot lies in the section of the passage that says it. A sentence
    `KEY_BY` is preferred to `KEY`, and either with `_METHOD` added to itself without. A whole
    number is written as a count, and any other to two decimals.
    """
    return Statement(key, arguments, values, by if isinstance(by, tuple) else (by,) if by else ())


@dataclass(frozen=True)
class Name:
    """A column, which is shown by its label if it has one."""

    column: str


@dataclass(frozen=True)
class Level:
    """A class, which is shown by its label if it has one, or a level of a category."""

    text: str
    is_class: bool = True


@dataclass(frozen=True)
class Verbatim:
    """Text that no rule of spelling may touch."""

    text: str


@dataclass(frozen=True)
class Number:
    value: float
    decimals: int


@dataclass(frozen=True)
class Share:
    value: float
    decimals: int | None = 1


@dataclass(frozen=True)
class Amount:
    """A value in the data's own units."""

    value: float
    digits: int = 4


@dataclass(frozen=True)
class Listing:
    items: tuple[object, ...]
    most: int | None
    gives_way: bool
    """It is shortened further when the page is full."""


def listing(items: Iterable[object], most: int | None = None, gives_way: bool = False) -> Listing:
    return Listing(tuple(items), most, gives_way)


def names(columns: Iterable[str], most: int | None = None) -> Listing:
    return listing(map(Name, columns), most, gives_way=True)


Statements = Iterator[Statement]
Chooser = TypeVar("Chooser", bound=Callable[..., object])
PASSAGES: dict[str, Callable[..., Any]] = {}


def passages_of(file: str) -> Callable[[Chooser], Chooser]:
    """A decorator for functions that choose the sentences of `LANG/FILE.toml`.

    Each takes a `Run`, and returns or yields what is said. A course's macro of the same name in
    `LANG/FILE.j2` takes its place, so its name and further arguments are public.
    """

    def passage(chooser: Chooser) -> Chooser:
        PASSAGES[f"{file}.{chooser.__name__}"] = chooser
        return chooser

    return passage
