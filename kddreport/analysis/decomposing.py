"""Scale the training matrix and find its components."""

from dataclasses import dataclass
from functools import reduce
from itertools import compress

import numpy as np
import pandas as pd

from kddreport.core.arrays import Floats
from kddreport.core.options import Names
from kddreport.engines.rows import Rows
from kddreport.errors import InputError
from kddreport.results import Components, Pair
from kddreport.results.components import Association, AssociationKind
from kddreport.stats.axes import Overlap
from kddreport.stats.correlation import associations
from kddreport.stats.decomposition import Spectrum
from kddreport.stats.moments import Moments
from kddreport.stats.retention import CRITERIA, Scree
from kddreport.steps.encode import Encoder
from kddreport.steps.method import Decomposition
from kddreport.steps.model import Preparation, Projector
from kddreport.steps.scale import Scaler, Scaling, Unscaled
from kddreport.training import Training

MANY_COLUMNS = 100
"""From here the cross-products, which are at hand, are decomposed much faster than the rows."""


@dataclass(frozen=True)
class Decomposed:
    components: Components
    projector: Projector
    """Onto every axis."""
    scree: Scree


def moments_of(preparation: Preparation, matrix: Floats, stream: Rows | None) -> Moments | None:
    """Of every training row. A wide table has none, as its cross-products outgrow its rows."""
    if stream is not None:
        return stream.fold_coded(
            lambda frame: reduce(Moments.merge, map(Moments.of, preparation.in_blocks(frame))),
            Moments.merge,
        )
    return Moments.of(matrix) if matrix.shape[1] < len(matrix) else None


def decompose(
    training: Training,
    preparation: Preparation,
    encoder: Encoder,
    matrix: Floats,
    moments: Moments | None,
) -> Decomposed:
    """`matrix` holds every training row, unless `moments` cover more."""
    options, rows, independent = training.options, training.tally.rows, training.independent_rows
    scaling, method = Scaling.chosen(options), Decomposition.chosen(options)
    columns = _unscaled(preparation, encoder, matrix, moments)
    scaler = scaling.fit(columns)
    scale = _divisors(scaler, columns, preparation, encoder)
    centre = columns.mean if method.centres else scaler.origin
    offset, divisor = (columns.mean - centre) / scale, scaling.variance_divisor(rows)

    is_quicker = scaling.standardises and len(scale) > MANY_COLUMNS
    if moments and (rows > len(matrix) or is_quicker):
        products = moments.products / np.outer(scale, scale) + rows * np.outer(offset, offset)
        spectrum = Spectrum.of_products(products, divisor)
    else:
        spectrum = Spectrum.of_rows((matrix - centre) / scale, divisor, centred=not offset.any())
    categories = sum(len(one.names) > 1 for one in preparation.encodings)
    constraints = categories * encoder.weighs_levels
    spectrum = spectrum.leading(len(scale) - constraints)

    variances = ((columns.deviation / scale) ** 2 + offset**2) * rows / divisor
    scree = Scree(
        spectrum.eigenvalues, variances, independent, options.threshold, options.seed, constraints
    )
    by_criterion = {name: count(scree) for name, count in CRITERIA.items()}
    wanted = options.components or max(by_criterion[options.criterion], 1)
    if wanted > len(spectrum.eigenvalues):
        raise InputError(
            f"--components {wanted} is more than the {len(spectrum.eigenvalues)} components "
            "that this table has. Ask for fewer."
        )
    axes = method.axes(spectrum, wanted, options)

    # Plain indicators of one category exclude each other, which says nothing about the table.
    is_telling = scaling.standardises and np.allclose(scree.free_variances, 1)
    is_telling = is_telling and constraints == categories and not preparation.topics
    is_telling = is_telling and len(scree.free_variances) > 1
    free = [len(one.names) - 1 for one in preparation.encodings if constraints]
    siblings = sum(count * (count - 1) for count in free)
    overlap = Overlap.of(
        spectrum.eigenvalues, max(len(scree.free_variances), 2), independent, siblings
    )
    pair = _strongest_pair(moments, preparation.measures.columns) if moments else None
    components = Components(
        method=method.name,
        columns=preparation.names,
        eigenvalues=spectrum.eigenvalues,
        shares=spectrum.eigenvalues / spectrum.eigenvalues.sum(),
        weights=spectrum.weights,
        retained=axes.retained,
        by_criterion=by_criterion,
        collinearity=overlap.collinearity if is_telling else None,
        overlap=overlap if is_telling else None,
        strongest_pair=pair,
        closest=_closest(moments, preparation, columns, pair) if moments else None,
        factors=axes.factors,
        squeezed=()
        if scaler.squeezed is None
        else (*compress(preparation.names, scaler.squeezed),),
        standardised=scaling.standardises,
        centred=method.centres or scaling.standardises,
        sources=preparation.sources,
        variances=variances,
        level_shares=columns.mean * columns.indicators,
    )
    return Decomposed(components, Projector(centre, scale, axes.coefficients), scree)


def _unscaled(
    preparation: Preparation, encoder: Encoder, matrix: Floats, moments: Moments | None
) -> Unscaled:
    mean = moments.mean if moments else matrix.mean(axis=0)
    deviation = moments.deviation if moments else matrix.std(axis=0)
    if not deviation.any():
        raise InputError("The training rows have no variance left to reduce. Keep more rows.")
    encoded = np.arange(len(mean)) >= len(preparation.numeric_names)
    return Unscaled(matrix, mean, deviation, encoded, encoded & encoder.gives_indicators)


def _divisors(
    scaler: Scaler, columns: Unscaled, preparation: Preparation, encoder: Encoder
) -> Floats:
    """The scaler's, except where a step has its own rule for the columns that it made."""
    scale, start = scaler.divisors.copy(), len(preparation.numeric_names)
    if preparation.topics:
        places = preparation.topic_places
        scale[places] = preparation.topics.divisor(scale[places])
    for encoding in preparation.encodings:
        places = slice(start, start := start + len(encoding.names))
        scale[places] = encoder.divisors(columns.mean[places], scale[places])
    return np.where(scale > 0, scale, 1.0)


def _strongest_pair(moments: Moments, measures: Names) -> Pair | None:
    if len(measures) < 2:
        return None
    correlation = np.triu(moments.correlation[: len(measures), : len(measures)], 1)
    first, second = np.unravel_index(np.abs(correlation).round(9).argmax(), correlation.shape)
    second = max(second, first + 1)
    return Pair(measures[first], measures[second], float(correlation[first, second]))


def _closest(
    moments: Moments, preparation: Preparation, columns: Unscaled, pair: Pair | None
) -> Association | None:
    """The strongest pair of measures, unless a flag or a category is in a stronger one."""
    found = Association(pair.column, pair.other, pair.r, "measures") if pair else None
    if not columns.indicators.any():
        return found
    at = np.flatnonzero(
        columns.indicators | np.isin(preparation.names, preparation.measures.columns)
    )
    owners, names = pd.factorize(np.array(preparation.sources, object)[at])
    strength = associations(moments.correlation[np.ix_(at, at)], owners, columns.mean[at])
    first, second = np.unravel_index(np.triu(strength, 1).round(9).argmax(), strength.shape)
    if first == second or names[second] in preparation.measures.columns:
        return found
    kinds: tuple[AssociationKind, ...] = ("flag", "category", "categories")
    kind = kinds[int((np.bincount(owners)[[first, second]] > 1).sum())]
    return Association(names[first], names[second], float(strength[first, second]), kind)
