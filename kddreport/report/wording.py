"""Statements put into the words of one language."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from numbers import Integral, Real
from pathlib import Path
from typing import Any, NamedTuple

from jinja2.environment import TemplateModule

from kddreport.core import languages
from kddreport.core.decision import Decision
from kddreport.core.document import Span, Text, plain
from kddreport.core.options import Options, did_you_mean
from kddreport.core.templating import environment, located_errors
from kddreport.core.text import abbreviations, shortened, visible
from kddreport.errors import InputError
from kddreport.report import flags
from kddreport.report.catalogue import Catalogue, Phrase
from kddreport.report.numbers import NumberStyle
from kddreport.report.statement import (
    PASSAGES,
    Amount,
    Brevity,
    Level,
    Listing,
    Name,
    Number,
    Run,
    Share,
    Statement,
    Verbatim,
    listing,
    names,
    say,
)
from kddreport.report.statements import findings, terms
from kddreport.results import Analysis, Finding
from kddreport.steps.encode import GAP
from kddreport.steps.encode.famd import POOL
from kddreport.steps.method import Decomposition
from kddreport.tables.names import find_column, quoted

# Users' text passes through a sentence between private characters, which `visible` keeps out of it.
_NAME, _VERBATIM, _END = "\ue000", "\ue002", "\ue001"
_MARKED = f"([{_NAME}{_VERBATIM}])(.*?){_END}"
_LINE_BREAK = re.compile(r"[ \t]*\n\s*")
_BEFORE_STOP = re.compile(r"[ \t]*\n\s*(?=[.,;:)])")
_UNBROKEN_EQUATIONS = [(f" {sign} ", f"\xa0{sign}\xa0") for sign in "=≥≤→"]


class Note(NamedTuple):
    """A finding or a decision in words."""

    message: str
    remedy: str


WHOLE_TARGET = Brevity(name_length=70)
"""The page is about it, so its name keeps this length however full the page is."""


@dataclass(frozen=True)
class Wording:
    analysis: Analysis
    options: Options
    brevity: Brevity = field(default_factory=Brevity)
    figures: Mapping[str, int] = field(default_factory=dict)
    _modules: dict[str, TemplateModule | None] = field(default_factory=dict, init=False)

    @cached_property
    def language(self) -> languages.Language:
        return languages.load(self.options.lang, self.options.templates)

    @cached_property
    def numbers(self) -> NumberStyle:
        return NumberStyle.of(self.language.locale)

    def text(self, key: str, /, *arguments: object, **values: Any) -> Text:
        """The words for `say(key, …)`; empty if there is nothing to say."""
        marked = self._spelt(self._statement(say(key, *arguments, **values), ""))
        pieces = re.split(f"{_NAME}(.*?){_END}", re.sub(f"{_VERBATIM}(.*?){_END}", r"\1", marked))
        return tuple(Span(piece, bool(at % 2)) for at, piece in enumerate(pieces) if piece)

    def plain(self, key: str, /, *arguments: object, **values: Any) -> str:
        return plain(self.text(key, *arguments, **values))

    def label(self, column: str) -> str:
        return self._shown(self._labels.get(column, column))

    def level(self, text: str) -> str:
        key = {POOL: "figures.rare_levels", GAP: "figures.gaps"}.get(text)
        return self.plain(key) if key else self._shown(text)

    def note(self, about: Finding | Decision) -> Note:
        """For the terminal, a notebook and the JSON: unlike the page, it may name an option."""
        if isinstance(about, Decision):
            option = flags.overruling(about)
            remedy = self.plain("decisions.overrule", option=Verbatim(option)) if option else ""
            return Note(self.plain("decisions.message", about), remedy)
        message, advice = (
            self.plain(findings.finding_key(about, end), about) for end in ("", "_remedy")
        )
        if option := flags.remedying(self.run, about):
            advice = self.plain(
                "findings.with_option", advice=Verbatim(advice), option=Verbatim(option)
            )
        return Note(message, advice)

    def is_overridden(self, key: str) -> bool:
        return self._macro(key) is not None

    def _statement(self, statement: Statement, section: str) -> str:
        key = section + statement.key if statement.key[0] == "." else statement.key
        if macro := self._macro(key):
            with located_errors(self.options.templates):
                rendered = str(macro(*statement.arguments)).strip()
            return _LINE_BREAK.sub(self.language.space, _BEFORE_STOP.sub("", rendered))
        if choose := PASSAGES.get(key):
            said = choose(self.run, *statement.arguments)
            parts = (
                self._value(one, key) for one in (said if isinstance(said, Iterator) else [said])
            )
            return self.language.space.join(filter(None, parts))
        stems = [*(f"{key}_{variant}" for variant in statement.by), key]
        keys = [stem + end for stem in stems for end in (f"_{self.options.method}", "")]
        values = {name: self._value(one, section) for name, one in statement.values.items()}
        return self._catalogue.sentence(keys, self._shared_values | values)

    def _value(self, value: object, section: str = "") -> str:
        match value:
            case Statement():
                return self._statement(value, section)
            case Listing():
                return self._listing(value, section)
            case Name(column):
                return _NAME + self.label(column) + _END
            case Level(text, is_class):
                shown = (
                    self._shown(self._class_labels.get(text, text))
                    if is_class
                    else self.level(text)
                )
                return _NAME + shown + _END
            case Verbatim(text):
                return _VERBATIM + text + _END
            case Number(number, decimals):
                return self.numbers.num(number, decimals)
            case Share(share, decimals):
                return self.numbers.pct(share, decimals)
            case Amount(amount, digits):
                return self.numbers.amount(amount, digits)
            case Integral():
                return Phrase(self.numbers.num(int(value)), self._plural_form(int(value)))
            case Real():
                return self.numbers.num(float(value), 2)
        return str(value)

    def _listing(self, listed: Listing, section: str) -> Phrase:
        """A list such as "a, b and 12 more"."""
        items, most = listed.items, listed.most or len(listed.items)
        most = min(most, self.brevity.names) if listed.gives_way else most
        # Saying "and 1 more" would save nothing.
        if len(items) > most + 1:
            items = (*items[:most], say("terms.more", len(items) - most))
        parts = [self._value(item, section).strip() for item in items]
        head = [self.language.list_comma.join(parts[:-1])] if parts[:-1] else []
        text = self.language.list_and.join(head + parts[-1:])
        return Phrase(text, self._plural_form(len(listed.items)), parts)

    def _plural_form(self, count: int) -> int:
        category, plurals = self.numbers.locale.plural_form(count), self.language.plurals
        return plurals.index(category) if category in plurals else -1

    def _spelt(self, marked: str) -> str:
        """The language's rewrites, which pass over the users' own text."""
        for pattern, replacement in (*self.language.rewrites, *_UNBROKEN_EQUATIONS):
            marked = _rewritten(marked, pattern, replacement)
        return marked

    @cached_property
    def _catalogue(self) -> Catalogue:
        return Catalogue(self.options.lang, self.options.templates)

    @cached_property
    def run(self) -> Run:
        numbers, axis_names = self.analysis.plotted_axes, {}
        prefix = Decomposition.chosen(self.options).axis
        for axis, text in self.options.axis.items():
            match = re.fullmatch(r"[A-Za-z]* ?(\d+)", axis.strip())
            if not match or int(match[1]) not in numbers:
                plotted = " or ".join(f"{prefix}{number}" for number in numbers)
                raise InputError(f"--axis names a plotted axis, {plotted}, not '{axis}'.")
            axis_names[int(match[1])] = visible(text)
        return Run(self.analysis, self.options, self.figures, axis_names, self.brevity)

    @cached_property
    def _shared_values(self) -> dict[str, object]:
        across, up = (terms.axis(self.run, axis.number) for axis in self.analysis.projection.axes)
        return {
            "terms": _Terms(lambda term: self._value(say(f"terms.{term}"))),
            "target": replace(self, brevity=WHOLE_TARGET)._value(
                Name(self.analysis.data.target or "")
            ),
            "step": str(self.options.step),
            "method_title": terms.title_of("method", self.options.method),
            "x_axis": across,
            "y_axis": up,
        }

    @cached_property
    def _labels(self) -> dict[str, str]:
        columns = [column.name for column in self.analysis.data.columns]
        # A bare "3" would read as a number.
        labels = {name: f"#{name}" for name in columns if self.analysis.data.is_headless}
        for column, label in self.options.label.items():
            labels[find_column(column, columns, "--label")] = label
        return labels

    @cached_property
    def _class_labels(self) -> Mapping[str, str]:
        classes = [*(self.analysis.preparation.classes or ()), *self.analysis.split.test_only]
        for value in self.options.class_label:
            if value not in classes:
                known = f"Its classes are {quoted(classes)}." if classes else "It has no classes."
                hint = did_you_mean(value, classes) or f" {known}"
                raise InputError(f"--class-label names '{value}', which the target lacks.{hint}")
        return self.options.class_label

    def _shown(self, text: str) -> str:
        is_long = len(text) > self.brevity.name_length
        return visible(self._short_forms.get(text, text) if is_long else text)

    @cached_property
    def _short_forms(self) -> dict[str, str]:
        analysis = self.analysis
        tree = analysis.projection.tree
        shown = [column.name for column in analysis.data.columns]
        shown += [*analysis.pca.columns, *self._labels.values(), *self._class_labels.values()]
        shown += [*(analysis.preparation.classes or ()), *analysis.split.test_only]
        shown += [tree.level] if tree and tree.level else []
        most = self.brevity.name_length
        long = (name for name in shown if len(name) > most)
        short = abbreviations(long, lambda name: shortened(name, most))
        uses = Counter(short.values())
        return {name: form for name, form in short.items() if uses[form] == 1}

    def _macro(self, key: str) -> Callable[..., str] | None:
        """A course's own version of a passage or a sentence."""
        if (folder := self.options.templates) is None:
            return None
        file, _, name = key.partition(".")
        if file not in self._modules:
            self._modules[file], path = None, f"{self.options.lang}/{file}.j2"
            if Path(folder, path).is_file():
                with located_errors(folder):
                    template = environment(folder).get_template(path)
                    self._modules[file] = template.make_module(self._helpers())
        return getattr(self._modules[file], name, None)

    def _helpers(self) -> dict[str, Any]:
        """Everything that a course's macro can use; `docs/templates.md` describes it."""

        def each(items: Iterable[Any], most: int | None = None, caller: Any = str) -> str:
            said = (caller(*item) if isinstance(item, tuple) else caller(item) for item in items)
            return self._value(listing(said, most))

        return {
            "a": self.analysis,
            "o": self.options,
            "figures": self.figures,
            "axis_names": self.run.axis_names,
            "left_out": terms.left_out(self.analysis),
            "rivals": terms.rivals(self.run),
            "missing_codes": terms.missing_codes(self.analysis),
            "most": self.brevity.names,
            "say": lambda key, *arguments: self._value(say(key, *arguments)),
            "name": lambda column: self._value(Name(column)),
            "value": lambda label: self._value(Level(label)),
            "names": lambda columns, most=None: self._value(names(columns, most)),
            "each": each,
            "num": self.numbers.num,
            "pct": self.numbers.pct,
            "amount": self.numbers.amount,
        }


@dataclass(frozen=True)
class _Terms:
    """`terms.NAME` in a sentence."""

    _word: Callable[[str], str]

    def __getitem__(self, term: str) -> str:
        return self._word(term)


def _rewritten(marked: str, pattern: str, replacement: str) -> str:
    return re.sub(f"{_MARKED}|{pattern}", lambda m: m[0] if m[1] else replacement, marked)
