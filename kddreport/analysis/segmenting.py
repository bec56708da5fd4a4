"""K-means on the kept components."""

from dataclasses import replace

import numpy as np

from kddreport.analysis.fit import Fit
from kddreport.core.sklearn_config import plain_arrays
from kddreport.core.threads import one_thread
from kddreport.errors import InputError
from kddreport.results import Segments
from kddreport.stats.sampling import thinned
from kddreport.stats.target import Target

SILHOUETTE_ROWS = 4_000


@plain_arrays()
def segment(fit: Fit, count: int) -> tuple[Fit, Segments, Target]:
    """Segments are numbered from the largest."""
    from sklearn.cluster import KMeans
    from sklearn.metrics import silhouette_score

    seed, preparation = fit.training.options.seed, fit.model.preparation
    scores = fit.scores[:, : fit.model.retained]
    if len(np.unique(scores[fit.training.observations].round(9), axis=0)) <= count:
        raise InputError(f"There are too few distinct rows for {count} segments. Ask for fewer.")
    with one_thread():
        clustering = KMeans(count, n_init=10, random_state=seed).fit(scores)
    by_size = np.argsort(-np.bincount(clustering.labels_), kind="stable")
    centres = np.array([scores[clustering.labels_ == at].mean(axis=0) for at in by_size])
    numbers = np.argsort(by_size)[clustering.labels_]
    members = Target(numbers, tuple(str(number + 1) for number in range(count)))

    names, values = preparation.measures.columns, preparation.measures.filled(fit.training.frame)
    if len(names) < 2:
        names, values = preparation.names, fit.matrix
    means = np.array([values[numbers == at].mean(axis=0) for at in range(count)])
    telling = np.argsort(-members.explained(values), kind="stable")
    one_of_each = np.unique(numbers, return_index=True)[1]
    rows = np.union1d(thinned(np.arange(len(scores)), SILHOUETTE_ROWS, seed), one_of_each)
    silhouette = float(silhouette_score(scores[rows], numbers[rows]))
    segments = Segments(
        sizes=tuple(np.bincount(numbers).tolist()),
        silhouette=silhouette,
        separation="clear" if silhouette > 0.5 else "partial" if silhouette > 0.25 else "little",
        centres={names[at]: tuple(means[:, at].tolist()) for at in telling},
    )
    return replace(fit, model=replace(fit.model, segment_centres=centres)), segments, members
