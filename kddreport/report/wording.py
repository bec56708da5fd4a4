"""Sentences from the templates of one language."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from babel.lists import format_list
from jinja2.environment import TemplateModule

from kddreport.core.document import Span, Text, plain
from kddreport.core.options import Options
from kddreport.core.templating import environment, located_errors
from kddreport.core.text import CHINESE, abbreviations, visible
from kddreport.errors import InputError
from kddreport.report import spanish
from kddreport.report.numbers import NumberStyle, locale_of
from kddreport.results import Analysis
from kddreport.tables.names import find_column

# Names pass through a macro between two private characters, which `visible` keeps out of them.
_OPEN, _CLOSE = "\ue000", "\ue001"
_NAME = re.compile(f"{_OPEN}(.*?){_CLOSE}")
_LINE_BREAK = re.compile(r"[ \t]*\n\s*")
_BEFORE_STOP = re.compile(r"[ \t]*\n\s*(?=[.,;:)])")
# "r = 0.8" must not break across lines. Names are passed over.
_EQUATION = re.compile(f"({_OPEN}.*?{_CLOSE})| ([=≥]) ")
_BEFORE_NAME = re.compile(f"{_OPEN}.*?{_CLOSE}|(?<= )([yo])(?= {_OPEN}(.*?){_CLOSE})")


@dataclass(frozen=True)
class Brevity:
    """How much a page may say. See `fitting`."""

    names: int = 8
    name_length: int = 48
    findings: int = 3
    figure_scale: float = 1.0


@dataclass(frozen=True)
class Wording:
    analysis: Analysis
    options: Options
    brevity: Brevity = field(default_factory=Brevity)
    figures: Mapping[str, int] = field(default_factory=dict)
    _modules: dict[tuple[str | None, str], TemplateModule] = field(default_factory=dict, init=False)
    _labels: dict[str, str] = field(default_factory=dict, init=False)
    _axis_names: dict[int, str] = field(default_factory=dict, init=False)

    def __post_init__(self) -> None:
        columns = [column.name for column in self.analysis.data.columns]
        if self.analysis.data.is_headless:  # A bare "3" would read as a number.
            self._labels.update({name: f"#{name}" for name in columns})
        for column, label in self.options.label.items():
            self._labels[find_column(column, columns, "--label")] = label
        for axis, text in self.options.axis.items():
            if not (match := re.fullmatch(r"(?:PC|F|SV)? ?([12])", axis.strip(), re.IGNORECASE)):
                raise InputError(f"--axis names a plotted axis, PC1 or PC2, not '{axis}'.")
            self._axis_names[int(match[1])] = visible(text)

    @property
    def numbers(self) -> NumberStyle:
        return NumberStyle(locale_of(self.options.lang))

    def text(self, key: str, *values: object) -> Text:
        """The paragraph of the macro `file.macro`; empty if it has nothing to say."""
        pieces = _NAME.split(self._marked(key, *values))
        return tuple(Span(piece, bool(at % 2)) for at, piece in enumerate(pieces) if piece)

    def plain(self, key: str, *values: object) -> str:
        return plain(self.text(key, *values))

    def label(self, column: str) -> str:
        return self._shown(self._labels.get(column, column))

    def _shown(self, text: str) -> str:
        return visible(self._short_forms.get(text, text))

    @cached_property
    def _short_forms(self) -> dict[str, str]:
        analysis = self.analysis
        tree = analysis.projection.tree
        names = [column.name for column in analysis.data.columns]
        names += [
            *analysis.pca.columns,
            *self._labels.values(),
            *(analysis.preparation.classes or ()),
        ]
        names += [tree.level] if tree and tree.level else []
        return abbreviations([*names, *analysis.split.test_only], self.brevity.name_length)

    def _marked(self, key: str, *values: object) -> str:
        with located_errors(self.options.templates):
            rendered = str(self._macro(key)(*values)).strip()
        joined = _BEFORE_STOP.sub("", rendered)
        joined = _LINE_BREAK.sub("" if self.options.lang == "zh" else " ", joined)
        if self.options.lang == "es":
            joined = _BEFORE_NAME.sub(
                lambda match: spanish.conjunction(match[1], match[2]) if match[1] else match[0],
                joined,
            )
        return _EQUATION.sub(lambda match: match[0] if match[1] else f"\xa0{match[2]}\xa0", joined)

    def _macro(self, key: str) -> Callable[..., str]:
        """A course's file need only hold the macros that it changes."""
        file, _, name = key.partition(".")
        for folder in (self.options.templates, None):
            if (folder, file) not in self._modules:
                template = environment(folder).get_template(f"{self.options.lang}/{file}.j2")
                self._modules[folder, file] = template.make_module(self._context())
            if macro := getattr(self._modules[folder, file], name, None):
                return macro  # type: ignore[no-any-return]
        raise KeyError(f"{self.options.lang}/{file}.j2 has no macro '{name}'")

    def _context(self) -> dict[str, Any]:
        """Everything that a macro can use; `docs/templates.md` describes it."""
        numbers = self.numbers
        return {
            "a": self.analysis,
            "o": self.options,
            "figures": self.figures,
            "axis_names": self._axis_names,
            "left_out": left_out(self.analysis),
            "rivals": _rivals(self.analysis, self.options),
            "missing_codes": sorted(set().union(*self.analysis.data.missing_codes.values())),
            "most": self.brevity.names,
            "say": self._marked,
            "name": self._name,
            "value": self._value,
            "names": self._names,
            "each": self._each,
            "num": numbers.num,
            "pct": numbers.pct,
            "amount": numbers.amount,
        }

    def _name(self, column: str) -> str:
        return _OPEN + self.label(column) + _CLOSE

    def _value(self, label: str) -> str:
        return _OPEN + self._shown(label) + _CLOSE

    def _names(self, columns: Iterable[str], most: int | None = None) -> str:
        most = min(most or self.brevity.names, self.brevity.names)
        return self._each(columns, most, self._name)

    def _each(
        self, items: Iterable[Any], most: int | None = None, caller: Callable[..., str] = str
    ) -> str:
        """A list such as "a, b and 12 more", each item worded by the body of a `call` block."""
        items = list(items)
        # Saying "and 1 more" would save nothing.
        shown = items if most is None or len(items) <= most + 1 else items[:most]
        parts = [caller(*item) if isinstance(item, tuple) else caller(item) for item in shown]
        if len(shown) < len(items):
            parts.append(self._marked("terms.more", len(items) - len(shown)))
        parts = [part.strip() for part in parts]
        if self.options.lang == "zh" and len(parts) > 1:  # Babel sets no space round 和.
            parts[-2] += _gap(parts[-2][-1:])
            parts[-1] = _gap(parts[-1][:1]) + parts[-1]
        if self.options.lang == "es" and len(parts) > 1:  # Babel always writes "y".
            word = spanish.conjunction("y", parts[-1].lstrip(_OPEN))
            return f"{', '.join(parts[:-1])} {word} {parts[-1]}"
        return format_list(parts, locale=self.numbers.locale)


def _gap(char: str) -> str:
    return "" if re.match(f"[{CHINESE}]", char) else " "


def left_out(analysis: Analysis) -> dict[str, list[str]]:
    """The columns that were never candidates, by role."""
    text = analysis.preparation.text
    by_role: dict[str, list[str]] = {}
    for column in analysis.data.columns:
        is_used = column.role in ("measure", "flag", "category", "target")
        if not is_used and not (text and column.name == text.column):
            role = "split" if column.name == analysis.split.column else column.role
            by_role.setdefault(role, []).append(column.name)
    if analysis.preparation.constant:
        by_role["constant-in-training"] = list(analysis.preparation.constant)
    return by_role


def _rivals(analysis: Analysis, options: Options) -> dict[int, list[str]]:
    """The criteria that would keep another number than the chosen one, by that number."""
    counts = analysis.pca.by_criterion
    chosen = options.components or counts[options.criterion]
    by_count: dict[int, list[str]] = {}
    for criterion, count in counts.items():
        if count != chosen:
            by_count.setdefault(count, []).append(criterion)
    return by_count
