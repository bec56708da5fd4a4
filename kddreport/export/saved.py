"""`model.json`: how a table is cleaned, and all that was learnt from it, as plain data."""

import json
import os
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd

from kddreport.core.arrays import Indices
from kddreport.core.decision import Decision
from kddreport.core.keywords import naming_keywords
from kddreport.core.options import Names, Options
from kddreport.core.plain import as_plain
from kddreport.core.recipe import Recipe
from kddreport.errors import InputError
from kddreport.export.decoding import DamageError, from_plain
from kddreport.export.migration import from_format_1
from kddreport.export.reduced import ReducedTable, Reduction
from kddreport.results import Analysis, Counts
from kddreport.steps.measures import Measures
from kddreport.steps.model import Model
from kddreport.steps.transform import Transform
from kddreport.tables.names import quoted, values_by_column
from kddreport.tables.numbers import read_number
from kddreport.tables.schema import Schema
from kddreport.tables.source import Data, open_source
from kddreport.tables.styles import Styles

FORMAT = 2
_FROM_EVERY_ROW = ("id", "code", "calendar", "subject", "series")


@dataclass
class Mended:
    """What new rows held that the model had to stand in for, by column."""

    rows: int = 0
    filled: Counter[str] = field(default_factory=Counter)
    unreadable: Counter[str] = field(default_factory=Counter)
    """These are also counted in `filled`."""
    unseen: Counter[str] = field(default_factory=Counter)


@dataclass(frozen=True)
class Losses:
    """What reading the table left out or mended, which `table.csv` no longer shows."""

    rows_without_target: int = 0
    unreadable: Counts = field(default_factory=dict)
    repairs: Counts = field(default_factory=dict)
    evidence: dict[str, dict[str, float]] = field(default_factory=dict)
    """These are the figures of the decisions that also counted the rows without a target."""
    skipped: tuple[int, ...] = ()
    """The places of those rows, where a split by runs counted them."""

    @classmethod
    def of(cls, analysis: Analysis, places: Indices | None) -> Self:
        """`places` are those of the other rows, if the split follows them."""
        data = analysis.data
        evidence = {
            _key(one): {name: x for name, x in one.evidence.items() if not isinstance(x, str)}
            for one in analysis.decisions
            if data.rows_without_target and one.topic in _FROM_EVERY_ROW
        }
        skipped = [] if places is None else np.setdiff1d(np.arange(places.max()), places).tolist()
        return cls(data.rows_without_target, data.unreadable, data.repairs, evidence, (*skipped,))

    def restored(self, decision: Decision) -> Decision:
        """Give a decision that was taken again from `table.csv` its first figures."""
        first, now = self.evidence.get(_key(decision), {}), decision.evidence
        figures = {name: type(now[name])(first[name]) for name in first.keys() & now.keys()}
        return replace(decision, evidence={**now, **figures})


def _key(decision: Decision) -> str:
    return " ".join((decision.topic, decision.sign, *decision.columns))


@dataclass(frozen=True)
class SavedModel:
    """What `load_model` opens. `apply` projects new rows with it."""

    styles: Styles
    schema: Schema
    model: Model
    losses: Losses = field(default_factory=Losses)

    def to_json(self, recipe: Recipe) -> bytes:
        about = {"format": FORMAT, "version": recipe.version, "table": recipe.table}
        plain = about | {"options": as_plain(recipe.options.numeric())} | as_plain(self)
        lines = (
            f"{json.dumps(key)}: {json.dumps(value, ensure_ascii=False, allow_nan=False)}"
            for key, value in plain.items()
        )
        return ("{\n" + ",\n".join(lines) + "\n}\n").encode(errors="replace")

    @property
    def needed(self) -> Names:
        """The columns that the projection is made from."""
        return self.model.preparation.inputs

    @naming_keywords()
    def apply(self, data: Data, **options: Any) -> pd.DataFrame:
        """A row of scores for each row of a file or a DataFrame, with its ids and its target.

        Options are those of `build` for reading a file. A DataFrame's index is kept.
        """
        table = pd.concat(self.projected(data, Options.of(options), Mended()), ignore_index=True)
        return table.set_axis(data.index) if isinstance(data, pd.DataFrame) else table

    def projected(self, data: Data, options: Options, mended: Mended) -> Iterator[pd.DataFrame]:
        """Block by block, counting into `mended`."""
        reduction = Reduction(self.model, "components")
        for frame in self.cleaned(data, options, self.needed, mended):
            yield ReducedTable.of(reduction, self.schema, frame.columns).table(frame)

    def cleaned(
        self, data: Data, options: Options, needed: Names, mended: Mended
    ) -> Iterator[pd.DataFrame]:
        styles, schema = self._with_missing(options.missing)
        source = open_source(data, options, styles)
        present = set(source.columns)
        if missing := [name for name in needed if name not in present]:
            raise InputError(
                f"The model needs {quoted(missing)}, which {source.name} lacks. Columns are "
                f"matched by name, and its own are {quoted(source.columns)}."
            )
        for block in source.blocks():
            frame = schema.conform(block.frame)
            self._count(frame, block.unreadable, mended)
            yield frame

    def _count(self, frame: pd.DataFrame, unreadable: Counter[str], mended: Mended) -> None:
        steps = self.model.preparation
        filled = [*steps.measures.columns, *(one.column for one in steps.encodings)]
        filled = [name for name in filled if name not in steps.gap_levels]
        gaps = Counter(dict(zip(filled, frame[filled].isna().sum().tolist(), strict=True)))
        mended.rows += len(frame)
        mended.filled += gaps
        mended.unreadable += unreadable & gaps
        for one in steps.encodings:
            is_new = ~frame[one.column].dropna().isin([*one.levels, *one.others])
            mended.unseen += Counter({one.column: int(is_new.sum())})

    def _with_missing(self, entries: Names) -> tuple[Styles, Schema]:
        """New rows may have missing-value codes that the training table had not."""
        names = list(self.styles.columns)
        texts, codes = dict(self.styles.missing), dict(self.schema.declared_missing)
        for column, values in values_by_column(entries, names, "--missing").items():
            texts[column] = [*texts.get(column, ()), *values]
            numbers = [one.value(self.styles.decimal) for one in map(read_number, values) if one]
            for name in [column] if column else names:
                codes[name] = (*codes.get(name, ()), *numbers)
        return replace(self.styles, missing=texts), replace(self.schema, declared_missing=codes)


def load_model(path: str | os.PathLike[str]) -> SavedModel:
    """Open a `model.json`. Nothing in the file is ever run."""
    remedy = "Name the model.json of an exported folder."
    try:
        plain = json.loads(Path(path).read_bytes())
    except OSError as error:
        raise InputError(f"Cannot open the model {path}: {error.strerror}. {remedy}") from None
    except (ValueError, RecursionError):
        raise InputError(f"{path} is not a saved model, or is cut short. {remedy}") from None
    version = plain.get("format") if isinstance(plain, dict) else None
    if type(version) is int and version > FORMAT:
        raise InputError(
            f"{path} has format {version}, and this release reads format {FORMAT}. "
            "Upgrade kddreport."
        )
    if version not in (1, FORMAT) or "model" not in plain:
        raise InputError(f"{path} is not a saved model. {remedy}")
    try:
        saved = from_plain(SavedModel, from_format_1(plain) if version == 1 else plain)
        _check(saved)
    except DamageError as error:
        raise InputError(f"{path} is damaged at '{error}'. Export it again.") from None
    return saved


def _check(saved: SavedModel) -> None:
    """That the parts, each of the right type, fit one another."""
    model, kinds = saved.model, {name: one.kind for name, one in saved.styles.columns.items()}
    steps, projector = model.preparation, model.projector
    numbers, topics, centres = steps.measures, steps.topics, model.segment_centres
    places = range(len(numbers.columns))
    if not all(0 < len(term) <= 3 and set(term) <= set(places) for term in numbers.products):
        raise DamageError("model.preparation.measures.products")
    width, labels = len(steps.names), set(saved.schema.named("flag", "category"))
    kinds |= dict.fromkeys(saved.schema.ratings.keys() & kinds.keys(), "number")
    measures = set(saved.schema.named("measure"))
    sound: Mapping[str, bool] = {
        "preparation.measures": numbers.medians.shape == (len(places),)
        and all(kinds.get(name) == "number" and name in measures for name in numbers.columns),
        "preparation.measures.parameters": _can_transform(numbers),
        "preparation.topics": topics is None
        or (
            topics.weights.shape == (len(topics.names), len(set(topics.terms)))
            and topics.idf.shape == (len(topics.terms),)
        ),
        "preparation.encodings": all(
            one.values.shape == (len(one.levels) + 1, len(one.names))
            and len(set(one.levels)) == len(one.levels)
            and one.column in labels
            for one in steps.encodings
        ),
        "projector": projector.centre.shape == projector.scale.shape == (width,)
        and projector.weights.shape[1:] == (width,)
        and bool((projector.scale > 0).all()),
        "retained": projector.weights.ndim == 2 and 1 <= model.retained <= len(projector.weights),
        "segment_centres": centres is None or centres.shape[1:] == (model.retained,),
    }
    if broken := [place for place, holds in sound.items() if not holds]:
        raise DamageError(f"model.{broken[0]}")


def _can_transform(measures: Measures) -> bool:
    try:
        transform = Transform.chosen(Options.of({"transform": measures.method}))
        return all(
            np.isfinite(transform.apply(np.zeros(1), *parameters)).all()
            for parameters in measures.parameters.values()
        )
    except (ValueError, ModuleNotFoundError):  # No such method, or not its parameters.
        return False
