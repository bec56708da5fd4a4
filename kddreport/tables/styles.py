"""How each column is written, decided from the head of a table and kept as plain data."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

from kddreport.core.arrays import Mask
from kddreport.core.options import Options
from kddreport.errors import InputError
from kddreport.tables.cells import Cells, holds_numbers, places_of
from kddreport.tables.dates import date_orders
from kddreport.tables.durations import first_duration, read_duration
from kddreport.tables.names import matching, values_by_column
from kddreport.tables.numbers import (
    BLANKS,
    MULTIPLES,
    QUOTED_NA,
    Mark,
    is_currency,
    plain_pattern,
    read_number,
    without_bound,
)
from kddreport.tables.ratings import MOST_UNANSWERED
from kddreport.tables.vocabulary import is_named_as_code, is_named_as_id

Kind = Literal["number", "date", "text"]

MARKS: dict[str | None, Mark] = {"point": ".", "comma": ","}
CELLS_EXAMINED = 2_000
ONES = "ones"
"""The unit of a column that mixes multiples, such as 950, 1.2K and 3M."""
EITHER_MARK = r"[-+]?[1-9][0-9]{0,2}[.,][0-9]{3}"
# Digits that a number would lose: leading zeros, or more than float64 can hold.
SERIAL = r"0[0-9]{2,}|-?[0-9]{16,}"
_ANSWERS = [set(one.split("|")) for one in ("f|m", "female|male", "no|yes", "n|y", "false|true")]


@dataclass(frozen=True)
class ColumnStyle:
    kind: Kind
    decimal: Mark = "."
    unit: str = ""
    day_first: bool = True
    plain: bool = False
    """Every cell seen was a bare number or missing."""
    doubt: str = ""
    """A cell that could be read in two ways, if nothing in its column settles which."""
    duration: str = ""
    """A cell that shows the column to hold durations, if it does."""
    bound: str = ""
    """A cell such as `>20`, which is read as its number."""

    def remark(self) -> str:
        """What was decided about the cells, if it is worth a look."""
        if self.doubt and self.kind == "date":
            return f"{self.doubt} read with the {'day' if self.day_first else 'month'} first"
        if self.duration:
            return f"durations; {self.duration} read as {read_duration(self.duration):g}"
        remarks = [f"in {self.unit}"] if self.unit else []
        remarks += [f"{self.bound} read as {without_bound(self.bound)}"] if self.bound else []
        if self.doubt and (self.decimal not in self.doubt or not self.plain):
            meaning = "a fraction" if self.decimal in self.doubt else "thousands"
            remarks.append(f"{self.doubt} read as {meaning}")
        return "; ".join(remarks)


@dataclass(frozen=True)
class Styles:
    columns: Mapping[str, ColumnStyle]
    decimal: Mark = "."
    na_is_missing: bool = False
    missing: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """What was declared missing, or found `unanswered`, by column; under "" for all columns."""
    not_missing: Mapping[str, Sequence[str]] = field(default_factory=dict)

    @property
    def bounds(self) -> dict[str, str]:
        return {name: style.bound for name, style in self.columns.items() if style.bound}

    def declared(self, name: str) -> frozenset[str]:
        cells = frozenset([*self.missing.get("", ()), *self.missing.get(name, ())])
        return cells | {QUOTED_NA} if "NA" in cells else cells

    def blanks(self, name: str) -> frozenset[str]:
        """The cells that are missing in a column of text."""
        usual = BLANKS | {"NA"} if self.na_is_missing else BLANKS
        kept = {*self.not_missing.get("", ()), *self.not_missing.get(name, ())}
        return (usual - kept) | self.declared(name)


@dataclass(frozen=True)
class FormatDefaults:
    """What the format suggests, where the cells leave it open."""

    decimal: Mark | None = "."
    """The mark of the columns that came as numbers, and of doubtful ones; `None` to ask."""
    na_is_missing: bool = False
    labels: frozenset[str] = frozenset()
    """Columns that the file declares to be categories."""


def decide_styles(
    table: pa.Table,
    names: Sequence[str],
    options: Options,
    defaults: FormatDefaults,
    like: Styles | None,
) -> Styles:
    """Decide how each column is written, from a table whose columns are float64 or text."""
    typed = holds_numbers(table)
    styles = Styles(
        {},
        missing=like.missing if like else values_by_column(options.missing, names, "--missing"),
        not_missing=like.not_missing
        if like
        else values_by_column(options.not_missing, names, "--not-missing"),
    )
    kinds = wanted_kinds(names, options, defaults.labels, like)
    places = places_of(~typed)
    forms = _CellForms(Cells.of(table.select(places).columns, table.num_rows))
    found = dict.fromkeys(names, ColumnStyle("number", defaults.decimal or ".", plain=True))
    found |= {name: ColumnStyle(kind) for name, kind in kinds.items() if kind == "text"}
    votes: dict[str, Mark] = {}
    uses_na = defaults.na_is_missing or bool(like and like.na_is_missing)
    for place, codes in zip(places, forms.cells.codes, strict=True):
        name = names[place]
        filled = forms.filled(codes, styles.declared(name))
        found[name], mark = forms.style(name, filled, kinds.get(name))
        if name not in kinds and forms.has_odd_ids(name, filled, found[name]):
            found[name], mark = ColumnStyle("text"), None
        if mark:
            votes[name] = mark
        if (
            not like
            and found[name].kind == "text"
            and (unanswered := forms.unanswered(codes, filled))
        ):
            is_target = bool(matching(options.target or "", [name]))
            styles = _with_missing(styles, name, unanswered if is_target else unanswered & {"NA"})
        if found[name].kind == "number" and len(filled):
            uses_na = uses_na or bool(forms.na[codes].any())
        elif not len(filled) and name not in kinds and forms.label[codes].any():
            found[name] = ColumnStyle("text")

    ballot = Counter(votes.values())
    ballot[defaults.decimal or "."] += int(typed.sum())
    usual = ballot.most_common(1)[0][0] if ballot.total() else like and like.decimal
    decimal = MARKS.get(options.decimal) or usual or defaults.decimal
    if decimal is None:
        doubtful = [name for name in names if found[name].kind == "number" and found[name].doubt]
        columns = forms.cells.codes[np.isin([names[place] for place in places], doubtful)]
        decimal = forms.likely_mark(columns, "".join(names).isascii())
        # Not plain, so that `inspect` shows the guess.
        found |= {name: replace(found[name], plain=False) for name in doubtful}
    for name in (names[place] for place in places):
        style = found[name]
        if style.kind == "number":
            found[name] = _with_mark(name, style, votes.get(name), decimal, options)
        elif style.doubt and like and name in like.columns:
            found[name] = replace(style, day_first=like.columns[name].day_first)
    return replace(styles, columns=found, decimal=decimal or ".", na_is_missing=uses_na)


def _with_missing(styles: Styles, name: str, labels: set[str]) -> Styles:
    kept = {*styles.not_missing.get("", ()), *styles.not_missing.get(name, ())}
    missing = [*styles.missing.get(name, ()), *sorted(labels - kept)]
    return replace(styles, missing={**styles.missing, name: missing}) if labels - kept else styles


def wanted_kinds(
    names: Sequence[str], options: Options, labels: frozenset[str], like: Styles | None
) -> dict[str, Kind]:
    """The kinds that the training table, the user or the file has laid down."""
    if like:
        return {name: like.columns[name].kind for name in names if name in like.columns}
    kinds: dict[str, Kind] = dict.fromkeys(labels, "text")
    roles = dict(options.role)
    if options.target and options.task == "regression":
        roles[options.target] = "measure"
    for asked, role in roles.items():
        if role != "date":
            kinds |= dict.fromkeys(
                matching(asked, names), "number" if role == "measure" else "text"
            )
    return kinds


def _with_mark(
    name: str, style: ColumnStyle, own: Mark | None, usual: Mark | None, options: Options
) -> ColumnStyle:
    mark = usual if options.decimal else own or usual
    if mark is None and style.doubt:
        if "," in style.doubt:
            return replace(style, decimal=",")
        raise InputError(
            f"In column '{name}', {style.doubt} could be a fraction or thousands, and no other "
            "cell tells which. Give --decimal point for a fraction, --decimal comma for thousands."
        )
    plain = style.plain and own in (None, mark) and (not style.doubt or str(mark) in style.doubt)
    return replace(style, decimal=mark or ".", plain=plain, doubt="" if own else style.doubt)


class _CellForms:
    """What the distinct cells look like, to judge each column by."""

    def __init__(self, cells: Cells) -> None:
        self.cells = cells
        self.missing = cells.no_number()
        self.label = self.missing & ~cells.among(BLANKS | {"NA"})
        self.na = cells.among(["NA"])
        self.plain: dict[Mark, Mask] = {m: cells.matching(plain_pattern(m)) for m in MARKS.values()}
        self.doubtful = cells.matching(EITHER_MARK)
        self.serial = cells.matching(SERIAL)
        self.has_digit = cells.matching(r"(?s).*\p{Nd}.*")

    def filled(self, codes: NDArray[np.int32], declared: frozenset[str]) -> NDArray[np.int32]:
        missing = self.missing | self.cells.among(declared) if declared else self.missing
        return codes[~missing[codes]]

    def style(
        self, name: str, codes: NDArray[np.int32], kind: Kind | None
    ) -> tuple[ColumnStyle, Mark | None]:
        """A column's style, and the decimal mark that its cells prove, if any."""
        if kind == "text" or (kind is None and self.serial[codes].any() and self._serials(codes)):
            return ColumnStyle("text"), None
        if kind != "date":
            for mark, plain in self.plain.items():
                if plain[codes].all():
                    marked = codes[~self.plain["," if mark == "." else "."][codes]]
                    if not self.doubtful[marked].all():
                        return ColumnStyle("number", plain=True), mark
                    return ColumnStyle(
                        "number", plain=True, doubt="".join(self._texts(marked, 1))
                    ), None
        if kind is None and self.has_digit[codes].mean() < 0.3:
            return ColumnStyle("text"), None
        counts = Counter(self._texts(codes, CELLS_EXAMINED))
        if kind != "date" and (cell := first_duration(name, self._texts(codes, 100), bool(kind))):
            return ColumnStyle("number", duration=cell), None
        if kind != "date" and (found := _number_style(counts, insist=kind == "number")):
            return found
        # The last rows matter too: a file in date order may start with days up to 12.
        dates = list(dict.fromkeys(self._texts(np.sort(pd.unique(codes)), 150)))
        if orders := date_orders(dates):
            doubt = dates[0] if len(orders) > 1 else ""
            return ColumnStyle("date", day_first=orders[0], doubt=doubt), None
        return ColumnStyle(kind or "text"), None

    def unanswered(self, codes: NDArray[np.int32], filled: NDArray[np.int32]) -> set[str]:
        """Beside yes and no, `NA` is no third label, nor are a few `Unknown`s."""
        is_word = self.label[codes]
        odd = codes[self.na[codes] | (is_word & (is_word.mean() <= MOST_UNANSWERED))]
        if not len(odd) or {*map(str.lower, self._texts(filled, 200))} not in _ANSWERS:
            return set()
        return set(self.cells.texts(np.unique(odd))) - {QUOTED_NA}

    def has_odd_ids(self, name: str, codes: NDArray[np.int32], style: ColumnStyle) -> bool:
        """An id such as `207a` is no stray cell, and a long one must keep every digit."""
        is_odd = style.kind == "number" and (not style.plain or self.serial[codes].any())
        return bool(is_odd and (is_named_as_id(name) or is_named_as_code(name)))

    def likely_mark(self, columns: NDArray[np.int32], in_english: bool) -> Mark | None:
        """Guess the decimal mark of columns whose only marks are as in `1.234`."""
        pointed = self.doubtful & self.plain["."]
        bare = self.cells.matching("-?[1-9][0-9]{0,2}")
        padded = pointed & self.cells.matching(".*0")
        # Whatever keeps the zero of the fraction 1.230 would also write 987.000.
        if any(
            pointed[codes].sum() >= 20 and padded[codes].any() and bare[codes].any()
            for codes in columns
        ):
            return ","
        # With no other form in the column only its scale is at stake, which standardising removes.
        uniform = (pointed | self.missing | self.cells.among(["0"]))[columns]
        is_english = in_english and self.cells.matching("[[:ascii:]]*").all()
        return "." if is_english and columns.size >= 20 and uniform.all() else None

    def _texts(self, codes: NDArray[np.int32], most: int) -> list[str]:
        places = np.linspace(0, len(codes) - 1, min(most, len(codes))).astype(int)
        return self.cells.texts(codes[places])

    def _serials(self, codes: NDArray[np.int32]) -> bool:
        texts = self._texts(codes, CELLS_EXAMINED)
        if not all(text.removeprefix("-").isdigit() for text in texts):
            return False
        if sum(not text.strip("0") for text in texts) > max(2, len(texts) / 50):
            return False  # Many rows of 00000 are amounts, padded to a fixed width.
        share = self.serial[codes].mean()
        return bool(share > 0.5 or len(set(map(len, texts))) == 1)


def _number_style(counts: Counter[str], insist: bool) -> tuple[ColumnStyle, Mark | None] | None:
    read = {cell: number for cell in counts if (number := read_number(cell))}
    units: Counter[str] = Counter()
    for cell, number in read.items():
        units[number.unit] += counts[cell] if number.unit or number.value(".") else 0
    unit = _column_unit(units, len(read), insist)
    numbers = {cell: number for cell, number in read.items() if has_unit(number.unit, unit)}
    strays = Counter({cell: count for cell, count in counts.items() if cell not in numbers})
    are_ranges = all(cell.endswith("-") for cell in numbers)  # As in ages 50-, 55-, 60-.
    if not insist and (are_ranges or not _are_strays(strays, counts)):
        return None
    proofs = Counter(next(iter(n.values)) for n in numbers.values() if len(n.values) == 1)
    doubt = next((cell for cell, n in numbers.items() if n.value(".") != n.value(",")), "")
    mark = max(proofs, key=proofs.__getitem__, default=None)
    bound = next((cell for cell, _ in strays.most_common() if without_bound(cell) != cell), "")
    return ColumnStyle("number", unit=unit, doubt=doubt, bound=bound), mark


def has_unit(found: str, unit: str) -> bool:
    """Whether a number with the unit `found` belongs in a column of `unit`."""
    if unit == ONES:
        return not found or found in MULTIPLES
    if not found:
        return unit not in MULTIPLES
    return bool(unit) and found.lower().removesuffix("s") == unit.lower().removesuffix("s")


def _column_unit(units: Counter[str], distinct: int, insist: bool) -> str:
    unit = next((unit for unit, _ in units.most_common() if unit), "")
    multiples = [unit for unit in MULTIPLES if units[unit]]
    # Alone, K may be kelvins; beside more plain numbers, it is their thousands.
    is_mixed = len(multiples) > 1 or (unit in ("k", "K") and units[""] > units[unit])
    if is_mixed and distinct > 12 and unit in multiples:
        return ONES
    share = units[unit] / max(units.total(), 1)
    if is_currency(unit) or (share >= 0.5 and (unit == "%" or insist)):
        return unit
    # `1st`, `2nd` and `3A` are labels.
    is_word = unit not in ("st", "nd", "rd", "th", "+") and not unit.startswith(("-", "_", ")"))
    return unit if is_word and share >= 0.7 and distinct > 5 else ""


def _are_strays(strays: Counter[str], counts: Counter[str]) -> bool:
    """Whether the cells that are not numbers are accidents, not labels."""
    share = strays.total() / counts.total()
    if strays.total() <= 1:
        return share <= 0.25
    if len(counts) - len(strays) <= 10:
        # As in 0, 1, 2, 3+: among few values, one that recurs is a value too.
        return share <= 0.01 or (share <= 0.1 and max(strays.values()) <= 2)
    return share <= 0.1 or (len(strays) <= 3 and share <= 0.7)
