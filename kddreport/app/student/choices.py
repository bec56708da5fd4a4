"""The options that the browser may set, as controls, and what setting one does to the others."""

from collections.abc import Iterable, Mapping
from dataclasses import Field, dataclass, fields
from typing import Any, Literal, NamedTuple, get_args, get_origin

from babel import Locale

from kddreport.core import languages
from kddreport.core.options import (
    NUMERIC_GROUPS,
    READING,
    RUNNING,
    Names,
    Options,
    Pairs,
    as_pairs,
    default_of,
    value_type,
)
from kddreport.errors import InputError

Choices = dict[str, Any]
"""Options by name, as the student gave them. They may be wrong, and are kept until mended."""
Kind = Literal["choice", "switch", "line", "entries", "pairs"]

_LABELS = {
    "header": "Header row",
    "decimal": "Decimal mark",
    "missing": "Missing values",
    "include": "Use only",
    "exclude": "Leave out",
    "keep_column": "Always keep",
    "keep": "Columns to keep",
    "components": "Fixed K",
    "plane": "Axes to plot",
    "embed": "Non-linear picture",
    "encode": "Categories",
    "text": "Text column",
    "lang": "Language",
    "step": "Step number",
    "standalone": "Whole LaTeX document",
    "label": "Column names",
    "class_label": "Class names",
    "axis": "Axis names",
    "route_text": "Paragraph on the route",
    "route_note": "Addition on the route",
    "reading_text": "Reading of the plot",
    "reading_note": "Addition on the plot",
}
_TITLES = {
    "a4": "A4", "pca": "PCA", "svd": "SVD", "fa": "factor analysis", "famd": "FAMD",
    "onehot": "one-hot", "kbest": "k best", "tree": "random forest", "power": "Yeo–Johnson",
    "smote": "SMOTE", "tsne": "t-SNE", "umap": "UMAP",
}  # fmt: skip
_KINDS: dict[object, Kind] = {bool: "switch", Names: "entries", Pairs: "pairs"}
# Each of these has no meaning once the other is changed.
_DISPLACED = {
    "components": ("criterion",),
    "criterion": ("components",),
    "target": ("task", "class_label"),
}


class Edit(NamedTuple):
    """Sets an option or adds to it. An empty value clears it, or only its entry `key`."""

    option: str
    value: str = ""
    key: str | None = None


@dataclass(frozen=True)
class Control:
    spec: Field[Any]

    @property
    def name(self) -> str:
        return self.spec.name

    @property
    def group(self) -> str:
        return str(self.spec.metadata["group"])

    @property
    def label(self) -> str:
        return _LABELS.get(self.name, self.name.replace("_", " ").capitalize())

    @property
    def about(self) -> str:
        return str(self.spec.metadata["about"]).removesuffix(" Repeatable.")

    @property
    def default(self) -> Any:
        return default_of(self.spec)

    @property
    def changes_numbers(self) -> bool:
        return self.group in NUMERIC_GROUPS

    @property
    def names_column(self) -> bool:
        return bool(self.spec.metadata["metavar"] == "COLUMN")

    @property
    def kind(self) -> Kind:
        return "choice" if self.values else _KINDS.get(value_type(self.spec), "line")

    @property
    def values(self) -> dict[str, str]:
        """What can be chosen, with its title."""
        if self.name == "lang":
            locales = {code: languages.load(code).locale for code in languages.available()}
            return {code: Locale.parse(one).language_name or code for code, one in locales.items()}
        kind = value_type(self.spec)
        names = get_args(kind) if get_origin(kind) is Literal else ()
        return {one: _TITLES.get(one, one) for one in names}


# No request may name a folder or a host, or start Spark.
CONTROLS = {
    spec.name: Control(spec)
    for spec in fields(Options)
    if spec.metadata["group"] != RUNNING and spec.name != "templates"
}


def numeric(choices: Choices) -> Choices:
    return {name: value for name, value in choices.items() if CONTROLS[name].changes_numbers}


def wording(choices: Choices) -> Choices:
    return {name: value for name, value in choices.items() if not CONTROLS[name].changes_numbers}


def reading(choices: Choices) -> Choices:
    return {name: value for name, value in choices.items() if CONTROLS[name].group == READING}


def edits_for(options: Mapping[str, str | Iterable[str]]) -> list[Edit]:
    return [
        Edit(option, value)
        for option, values in options.items()
        for value in ([values] if isinstance(values, str) else values)
    ]


def edited(choices: Choices, edits: Iterable[Edit]) -> Choices:
    choices = dict(choices)
    for edit in edits:
        if edit.option not in CONTROLS:
            raise InputError(f"The app has no option '{edit.option}'.")
        for one in _with_consequences(edit):
            value = _value(choices.get(one.option), one)
            if not value or value == str(CONTROLS[one.option].default):
                choices.pop(one.option, None)
            else:
                choices[one.option] = value
    return choices


def _with_consequences(edit: Edit) -> list[Edit]:
    """The latest word on a column is the one that counts."""
    if CONTROLS[edit.option].kind == "pairs" and edit.key is None and edit.value:
        ((key, value),) = as_pairs(edit.option, edit.value).items()
        edit = Edit(edit.option, value, key)
    displaced = [Edit(name) for name in _DISPLACED.get(edit.option, ()) if edit.value]
    match edit:
        case Edit("role", "excluded", str(column)):
            return _with_consequences(Edit("exclude", column))
        case Edit("role" | "keep_column") if edit.key or edit.value:
            displaced.append(Edit("exclude", "", edit.key or edit.value))
        case Edit("exclude" | "target", value) if value:
            displaced += [Edit(name, "", value) for name in ("exclude", "role", "keep_column")]
    return [*displaced, edit]


def _value(old: Any, edit: Edit) -> Any:
    kind, (_, value, key) = CONTROLS[edit.option].kind, edit
    value = value if value.strip() else ""
    if kind not in ("entries", "pairs") or (key is None and not value):
        return value
    if kind == "entries":
        return [one for one in old or () if one not in (key, value)] + [value] * bool(value)
    return {name: text for name, text in {**(old or {}), key: value}.items() if text}
