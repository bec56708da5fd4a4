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
FEWEST_OPTIONS = 3
_TICK = re.compile(r"1|x|y|yes|s[ií]|true|on|checked|selected|是|有|[✓✔☑✅√]", re.IGNORECASE)
_DENIAL = re.compile(r"n|no|not .*|none|false|unknown|无|否|[^a-z]*\d[^a-z]*", re.IGNORECASE)
_RATE = re.compile(r"([a-z]+?)[ _.]?p[eo]r[ _.]?(day|week|month|year|d[ií]a|mes|a[nñ]o)", re.I)


def checkboxes(rows: pd.DataFrame, constants: Sequence[str]) -> list[str]:
    """Among the columns of one value. A form writes an option's own words in place of a tick."""
    ticked, worded = [], {}
    for name in constants:
        filled = rows[name].dropna()
        label = number_text(filled.iloc[0]) if filled.dtype == "float64" else filled.iloc[0]
        blank = 1 - len(filled) / len(rows) if len(filled) >= FEWEST else 0
        if _TICK.fullmatch(label):
            ticked += [name] * (blank >= LEAST_UNTICKED)
        elif blank >= LEAST_UNCHOSEN and not _DENIAL.fullmatch(label):
            worded[name] = label
    # Alone, such a word may be a unit or a country, unless the header has it too.
    is_form = len(worded) >= FEWEST_OPTIONS
    return ticked + [
        name for name in worded if is_form or Name(worded[name]).words in Name(name).words
    ]


def is_rate_of_nothing(name: str, rows: pd.DataFrame, measures: Sequence[str]) -> bool:
    """As `reviews_per_month` is blank exactly where `number_of_reviews` is 0."""
    if not (rate := _RATE.fullmatch(name)):
        return False
    if (blank := rows[name].isna()).sum() < FEWEST or rows[name].min() <= 0:
        return False
    counts = (one for one in measures if rate[1].lower() in Name(one).words.split())
    return any(np.array_equal(rows[one] == 0, blank) for one in counts)
