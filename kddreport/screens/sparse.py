"""Columns that are mostly empty, of which filling the gaps would make up most values."""

from kddreport.core.decision import Decision
from kddreport.training import Training

MOSTLY = 0.5


def find_sparse(training: Training) -> list[Decision]:
    tally = training.tally
    gaps = dict(zip(training.schema.named("measure"), tally.gaps.tolist(), strict=True))
    gaps |= {name: tally.rows - counts.total() for name, counts in tally.labels.items()}
    return [
        Decision(
            "sparse", "mostly-empty", (name,), {"empty": share}, True, {"keep_column": (name,)}
        )
        for name in training.schema.named("measure", "flag", "category")
        if (share := gaps[name] / tally.rows) > MOSTLY
    ]
