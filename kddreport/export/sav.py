"""An SPSS data file. Users' text is kept in its labels, so that none need enter any syntax."""

import re
import tempfile
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

import pandas as pd

from kddreport.core.dtypes import TEXT
from kddreport.training.classes import in_reading_order

# The first are reserved by SPSS, and the others by Modeler's expressions.
_RESERVED = "all and by eq ge gt le lt ne not or to with div else elseif endif if mod pi rem then"
# In bytes.
LONGEST_NAME, LONGEST_LABEL, LONGEST_VALUE_LABEL, LONGEST_TEXT = 56, 255, 120, 32_767


@dataclass
class SavFile:
    columns: dict[str, pd.Series] = field(default_factory=dict)
    labels: dict[str, str] = field(default_factory=dict)
    levels: dict[str, str] = field(default_factory=dict)
    """Each variable's measurement level: nominal, ordinal or scale."""
    codes: dict[str, Mapping[str, float]] = field(default_factory=dict)
    taken: set[str] = field(default_factory=lambda: set(_RESERVED.split()))

    def new_name(self, label: str) -> str:
        """A valid name that is not yet in use, in any case of letters."""
        words = re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", label))
        stem = "_".join(words)
        name = stem = _cut(stem if stem[:1].isalpha() else f"v{stem}", LONGEST_NAME).rstrip("_")
        number = 1
        while name.casefold() in self.taken:
            name = f"{stem}_{(number := number + 1)}"
        self.taken.add(name.casefold())
        return name

    def add(
        self, name: str, label: str, cells: pd.Series, level: str, codes: Mapping[str, float] = {}
    ) -> None:
        if cells.dtype == TEXT:
            is_long = cells.str.len() > LONGEST_TEXT // 4  # A character takes at most four bytes.
            cells = cells.fillna("").astype(object)
            cells[is_long] = [_cut(cell, LONGEST_TEXT) for cell in cells[is_long]]
        self.columns[name], self.levels[name], self.codes[name] = cells, level, codes
        self.labels[name] = _cut(label, LONGEST_LABEL)

    def add_coded(self, name: str, label: str, cells: pd.Series) -> None:
        """Labels as numbers with value labels. Labels that are small whole numbers keep them."""
        found = in_reading_order(cells.dropna().unique())
        is_own = all(re.fullmatch("0|-?[1-9][0-9]{0,7}", one) for one in found)
        codes = {one: int(one) if is_own else at for at, one in enumerate(found, 1)}
        self.add(name, label, cells.map(codes).astype(float), "nominal", codes)

    def to_bytes(self) -> bytes:
        import pyreadstat

        frame = pd.DataFrame(self.columns)
        numbers = frame.select_dtypes("number").fillna(0)
        with tempfile.TemporaryDirectory() as folder:
            pyreadstat.write_sav(
                frame,
                str(path := Path(folder, "table.sav")),
                column_labels=self.labels,
                variable_measure=self.levels,
                variable_format=dict.fromkeys(numbers.columns[(numbers % 1 == 0).all()], "F16.0"),
                variable_value_labels={
                    name: {code: _cut(text, LONGEST_VALUE_LABEL) for text, code in codes.items()}
                    for name, codes in self.codes.items()
                    if codes
                },
            )
            written = path.read_bytes()
        # The header's date and time, fixed so that the same table gives the same bytes.
        return written[:92] + b"01 Jan 0000:00:00" + written[109:]


def _cut(text: str, most_bytes: int) -> str:
    return text.encode(errors="replace")[:most_bytes].decode(errors="ignore")
