"""How a script reads a table in plain pandas.

Our reader's judgement does not fit into a short script, but its results do. So pandas reads the
file too, and only where it gets something else does the script get an argument or a line more.
"""

import warnings
from collections import defaultdict
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from kddreport.core.arrays import Mask
from kddreport.core.options import Names
from kddreport.export import cleaners
from kddreport.export.opening import (
    Call,
    MismatchError,
    align,
    as_csv,
    first_guess,
    with_its_own_header,
)
from kddreport.export.plan import Plan
from kddreport.tables.numbers import BLANKS, number_text
from kddreport.tables.source import Source

Cleaner = Callable[[pd.Series], pd.Series]

CELLS_CHECKED = 500_000
"""Of a file that is too large to read twice."""
MOST_MISSING_WORDS = 12
_CLEANERS: Mapping[str, tuple[Cleaner | None, ...]] = {
    "number": (cleaners.as_number, cleaners.as_amount, cleaners.as_comma_amount),
    "date": (None, cleaners.trimmed, cleaners.as_date, cleaners.as_day_first_date),
    "text": (None, cleaners.trimmed),
}


@dataclass(frozen=True)
class Reading:
    call: Call
    checked: bool
    """Whether every row was seen to come out as it did for the report."""
    names: Names = ()
    """For a format whose own names were tidied."""
    as_text: Names = ()
    """The columns that are cleaned as text, in a format that has types."""
    respellings: Mapping[str, Mapping[str, str | float]] = field(default_factory=dict)
    cleaning: Mapping[Cleaner, list[str]] = field(default_factory=dict)
    mended: Mapping[int, Mapping[str, Any]] = field(default_factory=dict)
    codes: Mapping[tuple[float, ...], list[str]] = field(default_factory=dict)
    drops_rows: bool = False
    """Those with no target."""

    @property
    def suits_spark(self) -> bool:
        """Whether Spark's CSV reader would find the same cells."""
        given = dict(self.call.arguments)
        usual = {"sep", "decimal", "na_values", "keep_default_na", "dtype", "header", "names"}
        given.pop("float_precision", None)
        header_only = given.pop("skiprows", None) in (None, 1 if "names" in given else None)
        every_column = isinstance(given.pop("usecols", range(0)), range)
        is_plain = given.keys() <= usual and len(given.get("sep", ",")) == 1 and not self.mended
        return self.call.function == "read_csv" and header_only and every_column and is_plain


def reading_of(source: Source, path: Path | None, plan: Plan, all_as_text: bool = False) -> Reading:
    """`path` is `None` for a table that cannot be read again."""
    comparison = _Comparison(source, path, plan, all_as_text)
    with suppress(MismatchError):
        return comparison.direct()
    with suppress(MismatchError):
        return comparison.cell_by_cell()
    return comparison.reading(comparison.call, checked=False)


@dataclass(frozen=True)
class _Comparison:
    source: Source
    path: Path | None
    plan: Plan
    all_as_text: bool

    @cached_property
    def call(self) -> Call:
        call = first_guess(self.source, self.path)
        # A hash needs the last digit, which pandas reads exactly by default only from 3.1 on.
        is_inexact = call.function == "read_csv" and pd.__version__.startswith("3.0.")
        return call.plus(float_precision="round_trip") if is_inexact and self.plan.hashes else call

    @cached_property
    def file(self) -> Path | bytes:
        return self.path or as_csv(self.source, self.call)

    @property
    def whole(self) -> bool:
        return self.source.raw.rest is None

    @cached_property
    def rows(self) -> pd.DataFrame:
        rows = next(self.source.blocks()).frame
        return rows if self.whole else rows[: max(CELLS_CHECKED // rows.shape[1], 20)]

    @cached_property
    def wanted(self) -> dict[str, pd.Series]:
        """The columns that matter. Missing-value codes are taken out of numbers afterwards."""
        conformed, plan = self.plan.training.schema.conform(self.rows), self.plan
        return {
            name: conformed[name] if name in plan.as_labels or column.dtype == "str" else column
            for name, column in ((str(name), column) for name, column in self.rows.items())
            if name in plan.exact or name in plan.compared
        }

    def reading(self, call: Call, checked: bool = True, **steps: Any) -> Reading:
        schema, codes = self.plan.training.schema, defaultdict(list)
        for name, column in self.wanted.items():
            found = schema.missing_codes.get(name, ()) + schema.declared_missing.get(name, ())
            if found and column.dtype == "float64":
                codes[found].append(name)
        lost_rows = self.plan.outcome.analysis.data.rows_without_target
        drops_rows = bool(lost_rows) and schema.target in self.source.columns
        sure = checked and self.whole and (self.path is not None or self.source.size is None)
        return Reading(call, sure, codes=dict(codes), drops_rows=drops_rows, **steps)

    def direct(self) -> Reading:
        """Most files need no help."""
        if self.all_as_text or not self.whole or self._wrong(self._read(self.call)):
            raise MismatchError
        return self.reading(self.call)

    def cell_by_cell(self) -> Reading:
        call, mended = self.call, tuple[int, ...]()
        if call.reads_cells:
            alignment = align(call, self.file, self.source, self.rows, self.whole)
            call, mended = alignment.call, alignment.mended
            texts = self._read(call.plus(dtype=str, na_filter=False)).fillna("")
            call = call.plus(na_values=self._missing_words(texts, mended), keep_default_na=False)
            texts = texts.mask(texts.isin(call.arguments["na_values"]))
            typed = self._read(call)
            call = self._shortened(call, typed)
            wrong = self._wrong(typed, mended)
            as_text = str if self.all_as_text else dict.fromkeys(wrong, str) or None
            steps: dict[str, Any] = {"call": call.plus(dtype=as_text)}
        else:
            typed = self._read(call, any_names=True)
            names = () if tuple(typed.columns) == self.source.columns else self.source.columns
            typed = typed.set_axis(list(self.source.columns), axis=1)
            wrong = self._wrong(typed)
            texts = typed[wrong].astype("str")
            steps = {"call": call, "names": names, "as_text": tuple(wrong)}

        respellings, cleaning, checked = {}, defaultdict(list), True
        for name in wrong:
            kind = self.source.styles.columns[name].kind
            pairs = pd.DataFrame({"cell": texts[name], "wanted": self.wanted[name]})
            cleaner, exceptions, works = _best_cleaner(pairs.drop(index=list(mended)), kind)
            checked &= works
            if exceptions:
                respellings[name] = exceptions
            if cleaner:
                cleaning[cleaner].append(name)
        rows = {at: {name: column[at] for name, column in self.wanted.items()} for at in mended}
        reading = self.reading(checked=checked, **steps)
        return replace(reading, respellings=respellings, cleaning=dict(cleaning), mended=rows)

    def _read(self, call: Call, any_names: bool = False) -> pd.DataFrame:
        table = call.run(self.file, None if self.whole else len(self.rows))
        fits = table.shape == self.rows.shape and table.index.equals(self.rows.index)
        if not (fits and (any_names or tuple(table.columns) == self.source.columns)):
            raise MismatchError
        return table

    def _shortened(self, call: Call, typed: pd.DataFrame) -> Call:
        """Without the arguments that this file turns out not to need."""
        cuts: list[Callable[[Call], Call]] = [lambda call: with_its_own_header(call, self.source)]
        if self.whole and not self.all_as_text and call.function == "read_csv":
            cuts += [
                lambda call: call.plus(nrows=None),
                lambda call: call.plus(usecols=None),
                lambda call: call.plus(na_values=None, keep_default_na=None),
            ]
        for cut in cuts:
            with suppress(MismatchError):
                if (shorter := cut(call)) != call and self._read(shorter).equals(typed):
                    call = shorter
        return call

    def _wrong(self, typed: pd.DataFrame, mended: tuple[int, ...] = ()) -> list[str]:
        """The columns that must be read as text, and cleaned."""
        unreadable = self.plan.outcome.analysis.data.unreadable
        sound = ~typed.index.isin(mended)

        def is_right(name: str, wanted: pd.Series) -> bool:
            found = typed[name]
            if self.all_as_text or (not self.whole and name in unreadable):
                return False
            if name in self.plan.exact or mended:
                return bool(_same(found[sound], wanted[sound]).all())
            return np.array_equal(pd.factorize(found)[0], pd.factorize(wanted)[0])

        return [name for name, wanted in self.wanted.items() if not is_right(name, wanted)]

    def _missing_words(self, texts: pd.DataFrame, mended: tuple[int, ...]) -> list[str]:
        """The cells that mean a gap in every column that they are in."""
        cells = texts[list(self.wanted)].drop(index=list(mended))
        is_gap = pd.DataFrame(self.wanted).drop(index=list(mended)).isna()
        words = pd.Series(cells.to_numpy()[is_gap.to_numpy()]).value_counts().index
        listed = {"", *words[:MOST_MISSING_WORDS], *(() if self.whole else BLANKS)}
        if self.source.styles.na_is_missing and not self.whole:
            listed.add("NA")
        real = cells.to_numpy()[(cells.isin(listed) & ~is_gap).to_numpy()]
        # pandas would also take a listed number out of the columns where it is a value.
        return sorted(word for word in listed.difference(real) if not _is_number(word))


def _best_cleaner(
    pairs: pd.DataFrame, kind: str
) -> tuple[Cleaner | None, dict[str, str | float], bool]:
    """The cleaner that leaves the fewest cells wrong, what to respell those as, and if it works."""
    pairs = pairs.drop_duplicates()
    cells, wanted = pairs["cell"].astype("str"), pairs["wanted"]
    is_number = wanted.dtype == "float64"

    def misses(cleaner: Cleaner | None, texts: pd.Series) -> Mask:
        with warnings.catch_warnings(action="ignore"):
            return ~_same(cleaner(texts) if cleaner else texts, wanted)

    best, wrong = None, np.ones(len(cells) + 1, bool)
    for cleaner in _CLEANERS["text" if kind == "number" and not is_number else kind]:
        if wrong.any() and (missed := misses(cleaner, cells)).sum() < wrong.sum():
            best, wrong = cleaner, missed

    def text(value: Any) -> str | float:
        if pd.isna(value) or not is_number:
            return np.nan if pd.isna(value) else str(value)
        return number_text(value).replace(".", "," if best is cleaners.as_comma_amount else ".")

    pairs = pairs[wrong & cells.notna()]
    exceptions = {cell: text(value) for cell, value in pairs.itertuples(index=False)}
    respelt = cells.mask(cells.isin(exceptions), cells.map(exceptions).astype("str"))
    return best, exceptions, not misses(best, respelt).any()


def _same(found: pd.Series, wanted: pd.Series) -> Mask:
    if wanted.dtype == "float64" and found.dtype.kind in "iuf":
        return np.isclose(found.to_numpy(float), wanted, rtol=1e-13, atol=0, equal_nan=True)
    both_missing = (found.isna() & wanted.isna()).to_numpy()
    if wanted.dtype == found.dtype:
        return np.asarray(both_missing | (found == wanted).to_numpy())
    return both_missing & (wanted.dtype != "float64")


def _is_number(word: str) -> bool:
    return bool(pd.notna(pd.to_numeric(word, errors="coerce")))
