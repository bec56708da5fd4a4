"""`--sample`: fewer training rows."""

import numpy as np
import pandas as pd

from kddreport.errors import InputError
from kddreport.results import Resampling
from kddreport.steps.balance import Balancing
from kddreport.tables.names import find_column
from kddreport.tables.timeline import times_of
from kddreport.training import Training


def sampled(training: Training) -> tuple[Training, Resampling | None]:
    options, frame = training.options, training.frame
    if options.sample is None:
        return training, None
    if options.sample >= training.tally.rows:
        raise InputError(
            f"--sample {options.sample} would keep all {training.tally.rows:,} training rows. "
            "Ask for fewer, or leave it out."
        )
    method, _, column = options.sample_by.partition(":")
    if method == "time":
        column = find_column(column, list(frame.columns), "--sample-by")
        rows = _latest(training, column, options.sample)
    else:
        from sklearn.utils import resample

        strata = training.target.values if training.target and training.classes else None
        method = "random" if strata is None else method
        chosen = resample(
            np.arange(len(frame)),
            n_samples=min(options.sample, len(frame)),
            replace=False,
            stratify=strata if method == "stratified" else None,
            random_state=options.seed,
        )
        rows = frame.take(np.sort(chosen))
    sample = Training.in_memory(training.placed(rows), training.schema, options)
    lost = sorted(training.tally.classes.keys() - sample.tally.classes.keys())
    if lost and (len(sample.tally.classes) < 2 or Balancing.chosen(options).needs_target):
        raise InputError(
            f"--sample {options.sample} keeps no row of the class '{lost[0]}'. "
            "Ask for more rows, or leave it out."
        )
    before = training.classes
    after = before and {name: sample.tally.classes[name] for name in before}
    sizes = training.tally.rows, sample.tally.rows
    return sample, Resampling(method, *sizes, before, after, column or None)


def _latest(training: Training, column: str, count: int) -> pd.DataFrame:
    def latest(*frames: pd.DataFrame) -> pd.DataFrame:
        frame = pd.concat(frames, ignore_index=True)
        times = pd.Series(times_of(frame, [column])).dropna().sort_values(kind="stable")
        return frame.loc[times.index[-count:].sort_values()]

    return training.stream.fold(latest, latest) if training.stream else latest(training.frame)
