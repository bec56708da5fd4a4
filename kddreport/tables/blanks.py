"""Columns in which a blank means no or none, rather than unknown."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd

from kddreport.tables.numbers import number_text
from kddreport.tables.vocabulary import Name

UNTICKED = "0"
"""It sorts before any tick, which is thus the level that a flag stands for."""
FEWEST, LEAST_UNTICKED, LEAST_UNCHOSEN = 5, 0.05, 0.2
_TICK = re.compile(r"1|x|y|yes|s[ií]|true|on|checked|selected|是|有|[✓✔☑✅√*+]", re.IGNORECASE)
_DENIAL = re.compile(r"n|no|not .*|none|false|unknown|无|否|[^a-z]*\d[^a-z]*", re.IGNORECASE)
_RATE = re.compile(r"(\w+) (per|por) (day|week|month|year|dia|semana|mes|ano)")


def is_checkbox(cells: "pd.Series[str]") -> bool:
    """For a column of one value. A form writes an option's own words in place of a tick."""
    filled = cells.dropna()
    label = number_text(float(filled.iloc[0])) if cells.dtype == "float64" else filled.iloc[0]
    least = LEAST_UNTICKED if _TICK.fullmatch(label) else LEAST_UNCHOSEN
    is_mark = bool(_TICK.fullmatch(label)) or not _DENIAL.fullmatch(label)
    return is_mark and FEWEST <= len(filled) <= (1 - least) * len(cells)


def is_rate_of_nothing(name: str, rows: pd.DataFrame, measures: Sequence[str]) -> bool:
    """As `reviews_per_month` is blank exactly where `number_of_reviews` is 0."""
    if "per" not in name.lower().replace("por", "per"):
        return False
    rate, blank = _RATE.fullmatch(Name(name).words), rows[name].isna()
    if not rate or blank.sum() < FEWEST or rows[name].min() <= 0:
        return False
    counts = (one for one in measures if rate[1] in Name(one).words.split())
    return any(np.array_equal(rows[one] == 0, blank) for one in counts)
