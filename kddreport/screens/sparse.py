"""Columns with too little in them: mostly empty, or all but constant."""

from kddreport.core.arrays import medians
from kddreport.core.decision import Decision
from kddreport.training import Training

MOSTLY = 0.5
ROWS_FOR_ONE = 500
FEW_ROWS = 7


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
    """Once standardised, the few rows that differ would make a component of their own."""
    tally = training.tally
    most = min(tally.rows // ROWS_FOR_ONE, FEW_ROWS)
    odd = {name: one.total() - max(one.values()) for name, one in tally.labels.items() if one}
    if most and not training.stream:
        values = training.frame[list(training.measures)]
        # Only a column that starts out flat need be counted.
        first = values[: 2 * FEW_ROWS + 1].to_numpy(float)
        for name in values.columns[(first == medians(first)).sum(axis=0) > FEW_ROWS]:
            odd[name] = int(values[name].count() - values[name].value_counts().max())
    return [
        Decision("constant", "few-rows", (name,), {"rows": count}, True, {"keep_column": (name,)})
        for name, count in odd.items()
        if 0 < count <= most and not _marks_a_class(training, name, count)
    ]


def _marks_a_class(training: Training, name: str, count: int) -> bool:
    """Three rows that all lie in a rare class are no accident."""
    if count < 3 or not training.classes:
        return False
    cells = training.frame[name].dropna()
    classes = training.frame[training.schema.target][cells.index[cells != cells.mode()[0]]]
    share = training.classes[classes.iloc[0]] / training.tally.rows if len(classes) else 1
    return classes.nunique() == 1 and share ** len(classes) < 0.001
