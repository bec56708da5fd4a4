"""Columns with too little in them: mostly empty, or all but constant."""

from kddreport.core.decision import Decision
from kddreport.training import Training

MOSTLY = 0.5
ROWS_FOR_ONE = 500


def find_sparse(training: Training) -> list[Decision]:
    """Filling their gaps would make up most values."""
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


def find_constant(training: Training) -> list[Decision]:
    """Once standardised, the one row that differs would make a component of its own."""
    return [
        Decision("constant", "one-row", (name,), overrule={"keep_column": (name,)})
        for name, counts in training.tally.labels.items()
        if len(counts) == 2 and min(counts.values()) == 1 and counts.total() > ROWS_FOR_ONE
    ]
