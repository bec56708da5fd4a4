"""Fewer training rows, or more even classes."""

import numpy as np
import pandas as pd

from kddreport.analysis.training import Training
from kddreport.core.arrays import Floats
from kddreport.errors import InputError
from kddreport.model.model import Preparation
from kddreport.results import Resampling
from kddreport.tables.names import find_column
from kddreport.tables.split import sortable_times

MOST_BALANCED_ROWS = 1_000_000
SMOTE_NEIGHBOURS = 5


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
    sample = Training.in_memory(rows, training.schema, options)
    lost = sorted(training.tally.classes.keys() - sample.tally.classes.keys())
    if lost and (len(sample.tally.classes) < 2 or options.balance != "none"):
        raise InputError(
            f"--sample {options.sample} keeps no row of the class '{lost[0]}'. "
            "Ask for more rows, or leave it out."
        )
    return sample, _summary(method, training, sample, column or None)


def _latest(training: Training, column: str, count: int) -> pd.DataFrame:
    schema = training.schema

    def latest(*frames: pd.DataFrame) -> pd.DataFrame:
        frame = pd.concat(frames, ignore_index=True)
        times = sortable_times(frame[column], schema).sort_values(kind="stable")
        return frame.loc[times.index[-count:].sort_values()]

    return training.stream.fold(latest, latest) if training.stream else latest(training.frame)


def balanced(
    training: Training, preparation: Preparation, matrix: Floats
) -> tuple[tuple[pd.DataFrame, Floats], Resampling]:
    """The training rows with even classes, and their matrix."""
    from imblearn.over_sampling import RandomOverSampler
    from imblearn.under_sampling import RandomUnderSampler

    options, classes = training.options, training.classes
    if classes is None or training.target is None:
        raise InputError("--balance evens out classes, but the target is a number. Leave it out.")
    if options.balance != "under" and max(classes.values()) * len(classes) > MOST_BALANCED_ROWS:
        raise InputError(
            f"Over-sampling would make more than {MOST_BALANCED_ROWS:,} rows. "
            "Use --balance under, or add --sample."
        )
    labels = training.frame[training.schema.target].to_numpy(object)
    if options.balance == "smote":
        frame = _smote(training, preparation)
        matrix = preparation.transform(frame)
    else:
        kind = RandomUnderSampler if options.balance == "under" else RandomOverSampler
        sampler = kind(random_state=options.seed)
        sampler.fit_resample(np.zeros((len(labels), 1)), labels)
        frame, matrix = (
            training.frame.take(sampler.sample_indices_),
            matrix[sampler.sample_indices_],
        )
    after = Training.in_memory(frame, training.schema, options)
    return (after.frame, matrix), _summary(options.balance, training, after)


def smote_neighbours(training: Training) -> int:
    return min(SMOTE_NEIGHBOURS, min(training.tally.classes.values()) - 1)


def _smote(training: Training, preparation: Preparation) -> pd.DataFrame:
    """The real rows, then made-up ones, which have no ids."""
    from imblearn.over_sampling import SMOTE, SMOTEN, SMOTENC

    name, rarest = min(training.tally.classes.items(), key=lambda item: item[1])
    if rarest < 2:
        raise InputError(
            f"SMOTE needs two training rows of each class, and '{name}' has one. "
            "Use --balance over."
        )
    values = preparation.numbers.filled(training.frame)
    # Neighbours are found on standardised measures, so that no unit decides who is near.
    mean, deviation = values.mean(axis=0), values.std(axis=0)
    coded = training.levels_of(training.frame)
    codes = [codes for codes, _ in coded.values()]
    features = np.column_stack([(values - mean) / deviation, *codes])
    measures = len(training.measures)
    settings = {"k_neighbors": smote_neighbours(training), "random_state": training.options.seed}
    if not codes:
        sampler = SMOTE(**settings)
    elif measures:
        sampler = SMOTENC(list(range(measures, features.shape[1])), **settings)
    else:
        sampler = SMOTEN(**settings)
    target = training.schema.target
    features, labels = sampler.fit_resample(features, training.frame[target].to_numpy(object))
    new, real = features[len(values) :], len(values)
    made_up = pd.DataFrame(new[:, :measures] * deviation + mean, columns=list(training.measures))
    for at, (column, (_, levels)) in enumerate(coded.items(), measures):
        made_up[column] = pd.array(np.array(levels, object)[new[:, at].astype(int)], "str")
    made_up[target] = pd.array(labels[real:], "str")
    return pd.concat([training.frame, made_up], ignore_index=True)


def _summary(
    method: str, before: Training, after: Training, column: str | None = None
) -> Resampling:
    kept = before.classes and {name: after.tally.classes[name] for name in before.classes}
    return Resampling(method, before.tally.rows, after.tally.rows, before.classes, kept, column)
