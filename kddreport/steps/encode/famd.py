"""Factor analysis of mixed data (Pagès, 2004), which is MCA where there is no measure.

It is PCA of the standardised measures beside every level's indicator, centred and divided by the
root of the level's share. A category then weighs on an axis by its η², as a measure does by its r².
"""

import math
from collections import Counter

import numpy as np

from kddreport.core.arrays import Floats
from kddreport.core.options import Options
from kddreport.errors import InputError
from kddreport.stats.indicators import MOST_LEVELS
from kddreport.steps.encode import (
    GAP,
    Encoder,
    Encoding,
    commonest,
    filled,
    one_hot_encoder,
    spark_labels,
)
from kddreport.steps.method import Decomposition
from kddreport.steps.notebook import Code, FittedRun
from kddreport.steps.scale import Scaling
from kddreport.training import Training

MOST_COLUMNS = 600
"""Many categories share these, each keeping its commonest levels."""
FEWEST_LEVELS = 4
FEWEST_ROWS = 5
POOL = "…"
MANY_GAPS = 0.1
"""Of the rows. Given to the commonest level, so many would change what it stands for."""
_TEXT = (
    "Factor analysis of mixed data (FAMD) is PCA with a 0/1 column for each level, divided by the "
    "root of the level's share of the rows. A category then weighs on an axis as a measure does."
)


class Famd(Encoder):
    title = "FAMD"
    weighs_levels = True

    def suits(self, options: Options) -> bool:
        return Scaling.chosen(options).standardises and Decomposition.chosen(options).takes_levels

    def refuse_options(self, options: Options) -> None:
        if not self.suits(options):
            raise InputError(
                "FAMD is a PCA of standardised columns. Leave out --scale and --method, or use "
                "--encode onehot."
            )

    def fit(self, training: Training) -> tuple[Encoding, ...]:
        most = self.most_levels(training)
        fitted = (_indicators(name, *_counts(training, name), most) for name in training.labels)
        return tuple(one for one in fitted if one is not None)

    def most_levels(self, training: Training) -> int:
        """How many indicators a category may have, its pool included."""
        categories = sum(len(counts) > 2 for counts in training.tally.labels.values())
        return int(np.clip(MOST_COLUMNS // max(categories, 1), FEWEST_LEVELS, MOST_LEVELS))

    def divisors(self, mean: Floats, usual: Floats) -> Floats:
        """One standardised indicator gives the same axes as two levels' weighted ones."""
        return usual if len(mean) == 1 else np.sqrt(mean)

    def scikit_learn(self, run: FittedRun) -> Code:
        preparation = run.model.preparation
        encodings, settings = preparation.encodings, ['handle_unknown="infrequent_if_exist"']
        if any(one.has_pool for one in encodings):
            settings += [
                f"min_frequency={_least_rows(run.training.tally.rows)}",
                f"max_categories={self.most_levels(run.training)}",
            ]
        flags = tuple(one.column for one in encodings if len(one.names) == 1)
        others = tuple(one.column for one in encodings if len(one.names) > 1)
        stages = tuple(f"(levels, {run.columns(names)})" for names in (flags, others) if names)
        divisors = f"""
start = {len(preparation.numeric_names) + len(flags)}  # Numbers and flags come before this.
self.scale_[start:] = np.sqrt(self.mean_[start:])
"""
        lines = f"levels = {filled(run, one_hot_encoder(*settings))}"
        return Code(_TEXT, lines, stages, divisors * bool(others))

    def spark(self, run: FittedRun) -> Code:
        encodings = run.model.preparation.encodings
        pools = f"""
for name in {run.columns(tuple(one.column for one in encodings if one.has_pool))}:
    indicators[f"{{name}}={POOL}"] = (~labels[name].isin(LEVELS[name])).cast("double")"""
        lines = f"""
{spark_labels(run, {one.column: one.levels for one in encodings})}
indicators = {{
    f"{{name}}={{level}}": (labels[name] == level).cast("double")
    for name, levels in LEVELS.items()
    for level in levels
}}{pools * any(one.has_pool for one in encodings)}

# Standardising divides by √(p(1 − p)), where p is the level's share. This weight leaves √p.
level_shares = train.agg(*map(F.mean, indicators.values())).first()
weights = [1.0] * len(features) + [(1 - p) ** 0.5 for p in level_shares]
features |= indicators
"""
        return Code(_TEXT, lines, ("ElementwiseProduct(scalingVec=weights)",))


def _least_rows(rows: int) -> int:
    """A rarer level is pooled, since it would get an axis to itself: 5, within 1% to 5% of them."""
    return math.ceil(min(max(FEWEST_ROWS, rows / 100), rows / 20))


def _counts(training: Training, column: str) -> tuple[Counter[str], str]:
    """Once the gaps are filled, and the label that fills them."""
    counts, rows = training.tally.labels[column], training.tally.rows
    gaps = rows - counts.total()
    fill = GAP if gaps >= MANY_GAPS * rows else commonest(counts)
    return counts + Counter({fill: gaps}), fill


def _indicators(column: str, counts: Counter[str], fill: str, most: int) -> Encoding | None:
    """The groups of `OneHotEncoder(min_frequency, max_categories)`; `None` if there is only one."""
    least = _least_rows(counts.total())
    common = sorted((count, level) for level, count in counts.items() if count >= least)
    levels = sorted(level for _, level in common[1 - most :])
    rest = sorted(counts.keys() - levels)
    is_tiny = fill in levels and sum(counts[level] for level in rest) < min(least, FEWEST_ROWS)
    merged, pooled = (rest, []) if is_tiny else ([], rest)
    groups = levels + (pooled if len(pooled) < 2 else [POOL])  # A pool of one needs no other name.
    if not levels or len(groups) < 2:
        return None
    first = 1 if len(groups) == 2 else 0
    names = tuple(f"{column}={group}" for group in groups[first:])
    values = np.eye(len(levels) + 1)[:, first : len(groups)]
    return Encoding(column, names, tuple(levels), values, fill, tuple(rest), tuple(merged))


STEP = Famd()
