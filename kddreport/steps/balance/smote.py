"""SMOTE: new rows of the smaller classes, each between two neighbours."""

from typing import Any

import numpy as np
import pandas as pd

from kddreport.core.arrays import CELLS_IN_PRODUCT, Floats
from kddreport.core.options import Options
from kddreport.errors import InputError
from kddreport.steps import chosen_steps
from kddreport.steps.balance import Balancing, resampling_code
from kddreport.steps.encode import Encoder
from kddreport.steps.model import Preparation
from kddreport.steps.notebook import Code, FittedRun
from kddreport.training import Training

NEIGHBOURS = 5
LARGEST_CLASS = {"SMOTENC": 20_000, "SMOTEN": 5_000}
"""With categories, every pair of a class's rows is compared, and slowly."""
MOST_LABELS = 1_500_000
"""Made-up rows times flags and categories. Each such cell is voted on and set by itself."""
DISTANCES_MB = 32


class Smote(Balancing):
    title = "SMOTE"

    def refuse_options(self, options: Options) -> None:
        encoders = (one for one in chosen_steps(options) if isinstance(one, Encoder))
        if options.text is not None or any(one.needs_target for one in encoders):
            raise InputError(
                "SMOTE cannot make up text or cross-fitted encodings. Use --balance over instead."
            )

    def refuse_rows(self, training: Training) -> None:
        super().refuse_rows(training)
        name, rarest = min(training.tally.classes.items(), key=lambda item: item[1])
        if rarest < 2:
            raise InputError(
                f"SMOTE needs two training rows of each class, and '{name}' has one. "
                "Use --balance over."
            )

    def neighbours(self, training: Training) -> int:
        return min(NEIGHBOURS, min(training.tally.classes.values()) - 1)

    def resample(
        self, training: Training, preparation: Preparation, matrix: Floats
    ) -> tuple[pd.DataFrame, Floats]:
        """The real rows, then made-up ones, which have no ids."""
        _refuse_large_classes(training)
        from imblearn.over_sampling import SMOTE, SMOTEN, SMOTENC
        from sklearn import config_context

        real, target = training.frame, training.schema.target
        values, coded = preparation.measures.filled(real), training.levels_of(real)
        # Neighbours are found on standardised measures, so that no unit decides who is near.
        mean, deviation, measures = values.mean(axis=0), values.std(axis=0), values.shape[1]
        codes = [codes for codes, _ in coded.values()]
        features = np.column_stack([(values - mean) / deviation, *codes])
        settings: dict[str, Any]
        settings = {"k_neighbors": self.neighbours(training), "random_state": training.options.seed}
        if not codes:
            sampler = SMOTE(**settings)
        elif measures:
            settings["k_neighbors"] = _dense_search(self.neighbours(training))
            settings["categorical_encoder"] = _dense_decoder()
            sampler = SMOTENC(list(range(measures, features.shape[1])), **settings)
        else:
            sampler = SMOTEN(**settings)
        # Labels would be sorted again at every step, and far more slowly than their codes.
        classes, names = pd.factorize(real[target], sort=True)
        with config_context(working_memory=DISTANCES_MB):
            features, classes = sampler.fit_resample(features, classes)
        new = features[len(real) :]
        made_up = pd.DataFrame(new[:, :measures] * deviation + mean, columns=[*training.measures])
        for at, (column, (_, levels)) in enumerate(coded.items(), measures):
            labels = np.array(levels, object)[new[:, at].astype(int)]
            made_up[column] = pd.array(labels, real[column].dtype)
        made_up[target] = names.array.take(classes[len(real) :])
        frame = pd.concat([real, made_up], ignore_index=True)
        return frame, preparation.transform(frame)

    def scikit_learn(self, run: FittedRun) -> Code:
        text = (
            "SMOTE makes up rows between neighbours of one class. These are not the rows of the "
            "balanced files, whose neighbours were found on all the standardised measures."
        )
        settings = f"k_neighbors={self.neighbours(run.training)}, "
        return resampling_code(text, "over_sampling", "SMOTE", settings)


def _dense_search(neighbours: int) -> Any:
    """SMOTENC hands over a sparse matrix with few zeros, which is slow to search."""
    from sklearn.neighbors import NearestNeighbors

    class DenseSearch(NearestNeighbors):  # type: ignore[misc]
        def fit(self, rows: Any, y: None = None) -> Any:
            return super().fit(rows.toarray())

        def kneighbors(self, rows: Any, **settings: Any) -> Any:
            return super().kneighbors(rows.toarray(), **settings)

    return DenseSearch(n_neighbors=neighbours + 1, algorithm="brute")


def _dense_decoder() -> Any:
    """scikit-learn decodes sparse indicators row by row."""
    from sklearn.preprocessing import OneHotEncoder

    class DenseDecoder(OneHotEncoder):  # type: ignore[misc]
        def inverse_transform(self, rows: Any) -> Any:
            decode, step = super().inverse_transform, CELLS_IN_PRODUCT // rows.shape[1] + 1
            parts = (rows[at : at + step].toarray() for at in range(0, rows.shape[0], step))
            return np.vstack([*map(decode, parts)])

    return DenseDecoder(handle_unknown="ignore")


def _refuse_large_classes(training: Training) -> None:
    """Not before a row is wanted, since the page needs none."""
    if not training.labels:
        return
    sizes = training.tally.classes
    enlarged = max((size for size in sizes.values() if size < max(sizes.values())), default=0)
    if enlarged > (most := LARGEST_CLASS["SMOTENC" if training.measures else "SMOTEN"]):
        raise InputError(
            f"With these flags and categories, SMOTE can add to a class of at most {most:,} rows, "
            f"and one has {enlarged:,}. Use --balance over, or add --sample."
        )
    labels = (max(sizes.values()) * len(sizes) - sizes.total()) * len(training.labels)
    if labels > MOST_LABELS:
        raise InputError(
            f"SMOTE can make up at most {MOST_LABELS:,} cells of flags and categories, and these "
            f"classes need {labels:,}. Use --balance over, or add --sample."
        )


STEP = Smote()
