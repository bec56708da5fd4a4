"""Every option, declared once for the command line, `kddreport.toml` and the library."""

import difflib
import os
import pkgutil
import re
from collections.abc import Iterable, Mapping
from dataclasses import MISSING, Field, dataclass, field, fields
from importlib.util import find_spec
from types import NoneType, UnionType
from typing import Any, Literal, Self, Union, get_args, get_origin

from kddreport.core import languages
from kddreport.errors import InputError

Task = Literal["classification", "regression"]
Criterion = Literal["cumulative", "kaiser", "elbow", "parallel"]
Track = Literal["python", "spark", "spss"]
Names = tuple[str, ...]
Pairs = Mapping[str, str]

CHOOSABLE = ("measure", "flag", "category", "id", "date", "text")
"""The roles that a user may give a column."""

ESSENTIALS = "Start here"
READING = "Reading the file"
COLUMNS = "Columns"
SPLIT = "Training and test rows"
REDUCTION = "Reduction"
PREPARATION = "Preparation"
PAGE = "The page"
VOICE = "Your own words"
RUNNING = "Running"

# The groups whose options can change a number, and so belong on the repeat line.
NUMERIC_GROUPS = frozenset({ESSENTIALS, READING, COLUMNS, SPLIT, REDUCTION, PREPARATION})


def option(default: Any, group: str, about: str, metavar: str | None = None) -> Any:
    metadata = {"group": group, "about": about, "metavar": metavar}
    if isinstance(default, dict):
        return field(default_factory=dict, metadata=metadata)
    return field(default=default, metadata=metadata)


def method_option(default: str | None, group: str, about: str) -> Any:
    """An option whose values are the names of the modules in its folder of `steps/`."""
    metadata = {"group": group, "about": about, "metavar": None, "is_method": True}
    return field(default=default, metadata=metadata)


@dataclass(frozen=True)
class Options:
    """What the user asked for. Make one with `Options.of`, which checks the values."""

    target: str | None = option(None, ESSENTIALS, "The column to predict.", "COLUMN")

    sheet: str | None = option(None, READING, "The workbook sheet, by name.", "NAME")
    encoding: str | None = option(None, READING, "The text encoding, such as cp1251.", "NAME")
    delimiter: str | None = option(
        None, READING, "What separates cells: one character, 'tab' or 'space'.", "CHAR"
    )
    decimal: Literal["point", "comma"] | None = option(None, READING, "The decimal mark.")
    header: int | None = option(
        None, READING, "The row that names the columns, from 1; 0 if there is none.", "ROW"
    )
    last_row: int | None = option(None, READING, "The last row of the file to read.", "ROW")
    missing: Names = option(
        (), READING, "A value that means missing, in one column or all.", "[COLUMN=]VALUE"
    )
    not_missing: Names = option(
        (), READING, "A value that only looks like a missing-value code.", "[COLUMN=]VALUE"
    )

    task: Task | None = option(None, COLUMNS, "Treat the target as classes or as a number.")
    include: Names = option((), COLUMNS, "Use only these columns. Repeatable.", "COLUMN")
    exclude: Names = option((), COLUMNS, "Leave a column out. Repeatable.", "COLUMN")
    keep_column: Names = option(
        (), COLUMNS, "Keep a column through every screen and the selection. Repeatable.", "COLUMN"
    )
    role: Pairs = option(
        {}, COLUMNS, "Make a column a measure, flag, category, id, date or text.", "COLUMN=ROLE"
    )

    split: str = option(
        "auto", SPLIT, "auto, distinct, plain, group:COLUMN, time:COLUMN, runs:N, order.", "METHOD"
    )
    test_size: float = option(0.2, SPLIT, "The share of rows held out.", "SHARE")
    seed: int = option(42, SPLIT, "The seed of everything random.", "N")

    route: Literal["both", "pca", "select"] = option(
        "both", REDUCTION, "Select columns or build components."
    )
    criterion: Criterion = option("cumulative", REDUCTION, "How many components to keep.")
    threshold: float = option(0.8, REDUCTION, "The cumulative share to reach.", "SHARE")
    components: int | None = option(None, REDUCTION, "Keep exactly this many components.", "K")
    scale: str = method_option("standard", REDUCTION, "How columns are scaled.")
    method: str = method_option("pca", REDUCTION, "How new columns are built.")
    selector: str = method_option("stepwise", REDUCTION, "How columns are selected.")
    keep: int | None = option(None, REDUCTION, "How many columns the selector keeps.", "N")
    sample: int | None = option(None, REDUCTION, "Keep only this many training rows.", "ROWS")
    sample_by: str = option(
        "stratified", REDUCTION, "stratified, random, or time:COLUMN for the latest.", "METHOD"
    )
    plane: str = option("1,2", REDUCTION, "The two axes to plot and read.", "N,N")
    segments: int | None = option(None, REDUCTION, "Find K-means segments. Needs no target.", "K")
    embed: str | None = method_option(None, REDUCTION, "Add a non-linear picture.")

    transform: str = method_option("auto", PREPARATION, "Make skewed measures more even.")
    long_tail: float | None = option(
        None, PREPARATION, "Log only the measures above this skewness that it mends.", "SKEW"
    )
    encode: str = method_option("auto", PREPARATION, "How categories enter the components.")
    polynomial: int | None = option(None, PREPARATION, "Add products up to this degree.", "2|3")
    text: str | None = option(None, PREPARATION, "Turn a text column into TF-IDF topics.", "COLUMN")
    balance: str = method_option("none", PREPARATION, "Even out the classes of the training rows.")

    lang: str = option("en", PAGE, f"The language: {', '.join(languages.available())}.", "CODE")
    appendix: bool = option(False, PAGE, "Add diagnostics, tables and every finding.")
    title: str | None = option(None, PAGE, "A title in place of the step's name.", "TEXT")
    author: str | None = option(None, PAGE, "Your name.", "TEXT")
    step: int = option(4, PAGE, "The number of this step in your report.", "N")
    first_figure: int = option(1, PAGE, "The number of the first figure.", "N")
    paper: Literal["a4", "letter"] = option("a4", PAGE, "The paper size.")
    standalone: bool = option(False, PAGE, "Write LaTeX as a whole document, not a fragment.")
    templates: str | None = option(None, PAGE, "A folder of templates that override ours.", "DIR")

    label: Pairs = option({}, VOICE, "A readable name for a column.", "COLUMN=TEXT")
    class_label: Pairs = option({}, VOICE, "A readable name for a class.", "VALUE=TEXT")
    axis: Pairs = option({}, VOICE, "Your name for an axis, as in PC1=wealth.", "AXIS=TEXT")
    route_text: str | None = option(None, VOICE, "Replace the paragraph on the route.", "TEXT")
    route_note: str | None = option(None, VOICE, "Add a paragraph on the route.", "TEXT")
    reading_text: str | None = option(None, VOICE, "Replace the reading of the plot.", "TEXT")
    reading_note: str | None = option(None, VOICE, "Add a paragraph on the plot.", "TEXT")
    tool_statement: bool = option(False, VOICE, "State that this tool was used.")

    track: Track | None = option(
        None, RUNNING, "The code that an export holds: python, or spark on the Spark engine."
    )
    engine: Literal["local", "spark"] = option("local", RUNNING, "Where the rows are processed.")
    master: str | None = option(None, RUNNING, "A Spark master URL.", "URL")

    @classmethod
    def of(cls, values: Mapping[str, object]) -> Self:
        """Check and convert values as a user gives them: typed, or as text."""
        known = {spec.name: spec for spec in fields(cls)}
        converted = {}
        for key, value in values.items():
            name = key.replace("-", "_")
            if name not in known:
                raise InputError(f"There is no option '{key}'.{did_you_mean(name, known)}")
            if value is not None:
                converted[name] = _convert(name, value, value_type(known[name]))
        return cls(**converted)

    def __post_init__(self) -> None:
        for broken, message in self._rules():
            if broken:
                raise InputError(message)

    def _rules(self) -> Iterable[tuple[bool, str]]:
        yield not 0 < self.test_size < 1, "--test-size is a share between 0 and 1, such as 0.2."
        yield not 0 < self.threshold <= 1, "--threshold is a share between 0 and 1, such as 0.8."
        yield not 0 <= self.seed < 2**32, "--seed is a whole number from 0 to 4294967295."
        for name in ("components", "keep", "step", "first_figure", "last_row"):
            value = getattr(self, name)
            yield value is not None and value < 1, f"{flag(name)} must be 1 or more."
        yield (self.header or 0) < 0, "--header is a row number from 1, or 0 if there is none."
        yield (
            self.split not in ("auto", "distinct", "plain", "order")
            and not self.run_length
            and not (self.split_method in ("group", "time") and self.split_column),
            f"--split cannot be '{self.split}'. Use auto, distinct, plain, group:COLUMN, "
            "time:COLUMN, order, or runs:N with N rows to a run.",
        )
        yield (
            self.components is not None and self.criterion != "cumulative",
            "--components fixes how many components are kept, so --criterion has nothing to "
            "decide. Give one of them.",
        )
        for name, texts in (
            ("label", self.label),
            ("class_label", self.class_label),
            ("axis", self.axis),
        ):
            distinct = {text.strip() for text in texts.values()} - {""}
            yield len(distinct) < len(texts), f"Each {flag(name)} needs a text of its own."
        known = languages.available(self.templates)
        yield (
            self.lang not in known,
            f"--lang cannot be '{self.lang}'. Choose from: {', '.join(known)}.",
        )
        yield from self._method_rules()
        yield (
            self.master is not None and self.engine != "spark",
            "--master names a Spark cluster. Add --engine spark.",
        )

    def _method_rules(self) -> Iterable[tuple[bool, str]]:
        how, _, column = self.sample_by.partition(":")
        yield (
            (how, bool(column)) not in {("stratified", False), ("random", False), ("time", True)},
            f"--sample-by cannot be '{self.sample_by}'. Use stratified, random or time:COLUMN.",
        )
        yield (
            self.sample is None and how != "stratified",
            "--sample-by says how to sample. Add --sample with the number of rows.",
        )
        yield self.sample is not None and self.sample < 10, "--sample must be 10 rows or more."
        yield self.segments not in (None, *range(2, 13)), "--segments must be from 2 to 12."
        yield self.polynomial not in (None, 2, 3), "--polynomial must be 2 or 3."
        builds = self.numeric().keys() & {"method", "criterion", "components", "segments"}
        yield (
            self.route == "select" and bool(builds),
            "--route select keeps no components, so --method, --criterion, --components and "
            "--segments have nothing to work on. Use --route both.",
        )
        yield (
            self.long_tail is not None and not 0 < self.long_tail < 100,
            "--long-tail is a skewness above 0, such as 2.",
        )

    @property
    def split_method(self) -> str:
        """Runs of rows are groups, and the rows' order is a time, that no column names."""
        method = self.split.partition(":")[0]
        return {"runs": "group", "order": "time"}.get(method, method)

    @property
    def split_column(self) -> str:
        method, _, column = self.split.partition(":")
        return column if method in ("group", "time") else ""

    @property
    def run_length(self) -> int:
        """The N of `--split runs:N`, or 0."""
        method, _, rows = self.split.partition(":")
        return int(rows) if method == "runs" and rows.isdecimal() and len(rows) < 10 else 0

    @property
    def plane_axes(self) -> tuple[int, int]:
        first, second = map(int, self.plane.split(","))
        return first, second

    def numeric(self) -> dict[str, Any]:
        """The options that can change a number and differ from their defaults."""
        return {
            spec.name: getattr(self, spec.name)
            for spec in fields(self)
            if spec.metadata["group"] in NUMERIC_GROUPS
            and getattr(self, spec.name) != default_of(spec)
        }


METHOD_OPTIONS = tuple(spec.name for spec in fields(Options) if "is_method" in spec.metadata)


def default_of(spec: Field[Any]) -> Any:
    return {} if spec.default is MISSING else spec.default


def flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def did_you_mean(word: str, choices: Iterable[str]) -> str:
    close = difflib.get_close_matches(word, list(choices), n=1)
    return f" Did you mean '{close[0]}'?" if close else ""


def value_type(spec: Field[Any]) -> Any:
    """The type of a value that is given: `X` for `X | None`, and for a method its choices."""
    if spec.name in METHOD_OPTIONS:
        return Literal[_method_names(spec)]
    if get_origin(spec.type) in (Union, UnionType):
        return next(kind for kind in get_args(spec.type) if kind is not NoneType)
    return spec.type


def _method_names(spec: Field[Any]) -> tuple[str, ...]:
    """The default first. The folder is only listed: importing it would slow `--help`."""
    folder = find_spec(f"kddreport.steps.{spec.name}")
    assert folder is not None
    modules = pkgutil.iter_modules(folder.submodule_search_locations)
    names = [default_of(spec), *(module.name for module in modules)]
    return tuple(dict.fromkeys(filter(None, names)))


def _convert(name: str, value: Any, kind: Any) -> Any:
    if name == "plane":
        return _plane(",".join(_names(value)))
    if kind == Pairs:
        return as_pairs(name, value)
    if kind == Names:
        return _names(value)
    if get_origin(kind) is Literal:
        if value not in get_args(kind):
            choices = ", ".join(get_args(kind))
            raise InputError(f"{flag(name)} cannot be '{value}'. Choose from: {choices}.")
        return value
    if kind is bool:
        if str(value).lower() not in ("true", "false"):
            raise InputError(f"{flag(name)} is true or false, not '{value}'.")
        return str(value).lower() == "true"
    if isinstance(value, list | dict) or getattr(value, "ndim", None):
        advice = "Give the column's name." if name == "target" else "Write it as one text."
        raise InputError(f"{flag(name)} takes one value, not a list. {advice}")
    try:
        return kind(os.fspath(value) if isinstance(value, os.PathLike) else str(value))
    except ValueError:
        wanted = "a whole number" if kind is int else "a number"
        raise InputError(f"{flag(name)} needs {wanted}, not '{value}'.") from None


def _plane(text: str) -> str:
    """Two axes, however they are written, in one form: the lower first."""
    axis = r"\s*[a-z]{0,2}([1-9]\d{0,5})\s*"
    match = re.fullmatch(f"{axis}[-–, ]{axis}", text, re.IGNORECASE | re.ASCII)
    if not match or match[1] == match[2]:
        raise InputError(f"--plane needs two different axes, as in 1,4, not '{text}'.")
    return ",".join(sorted(match.groups(), key=int))


def _names(value: Any) -> Names:
    if isinstance(value, Mapping):
        return tuple(f"{key}={one}" for key, many in value.items() for one in _names(many))
    if isinstance(value, str) or not isinstance(value, Iterable):
        return (str(value),)
    return tuple(str(one) for one in value)


def as_pairs(name: str, value: Any) -> Pairs:
    if isinstance(value, Mapping):
        return {str(key): str(text) for key, text in value.items()}
    pairs = {}
    for item in _names(value):
        # A role never holds "=", but a column's name may; for labels it is the other way round.
        key, sign, text = item.rpartition("=") if name == "role" else item.partition("=")
        if not sign:
            raise InputError(f"{flag(name)} needs the form NAME=VALUE, not '{item}'.")
        pairs[key] = text
    return pairs
