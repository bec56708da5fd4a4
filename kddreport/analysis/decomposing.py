"""Scale the training matrix and find its components."""

from itertools import compress

import numpy as np

from kddreport.analysis.scaling import divisors
from kddreport.analysis.training import Training
from kddreport.core.arrays import Floats
from kddreport.core.options import Names, Options
from kddreport.engines.rows import Rows
from kddreport.errors import InputError
from kddreport.model.model import Preparation, Projector
from kddreport.results import Components, Pair
from kddreport.stats.axes import collinearity
from kddreport.stats.decomposition import Spectrum
from kddreport.stats.factors import extract_factors, most_factors
from kddreport.stats.moments import Moments
from kddreport.stats.retention import CRITERIA, Scree


def moments_of(preparation: Preparation, matrix: Floats, stream: Rows | None) -> Moments | None:
    """Of every training row. A wide table has none, as its cross-products outgrow its rows."""
    if stream is not None:
        return stream.fold(lambda frame: Moments.of(preparation.transform(frame)), Moments.merge)
    return Moments.of(matrix) if matrix.shape[1] < len(matrix) else None


def decompose(
    preparation: Preparation, matrix: Floats, moments: Moments | None, training: Training
) -> tuple[Components, Projector, Scree]:
    """`matrix` holds every training row, unless `moments` cover more."""
    options, independent = training.options, training.independent_rows
    rows, columns = moments.rows if moments else len(matrix), matrix.shape[1]
    mean = moments.mean if moments else matrix.mean(axis=0)
    deviation = moments.deviation if moments else matrix.std(axis=0)
    if not deviation.any():
        raise InputError("The training rows have no variance left to reduce. Keep more rows.")
    scale, squeezed = divisors(preparation, matrix, deviation, training)
    centre = mean
    if options.is_uncentred:
        centre = np.median(matrix, axis=0) if options.scale == "robust" else np.zeros(columns)

    # Dividing by n gives the correlation matrix, since the standard deviation does too.
    divisor = rows if options.scale == "standard" else rows - 1
    offset = (mean - centre) / scale
    if moments and moments.rows > len(matrix):
        products = moments.products / np.outer(scale, scale) + rows * np.outer(offset, offset)
        spectrum = Spectrum.of_products(products, divisor)
    else:
        spectrum = Spectrum.of_rows((matrix - centre) / scale, divisor, centred=not offset.any())

    variances = ((deviation / scale) ** 2 + offset**2) * rows / divisor
    scree = Scree(spectrum.eigenvalues, variances, independent, options.threshold, options.seed)
    by_criterion = {name: count(scree) for name, count in CRITERIA.items()}
    retained = options.components or max(by_criterion[options.criterion], 1)
    if retained > len(spectrum.eigenvalues):
        raise InputError(
            f"--components {retained} is more than the {len(spectrum.eigenvalues)} components "
            "that this table has. Ask for fewer."
        )
    factors = None
    if options.method == "fa":
        retained = _factor_count(retained, rows, columns, options)
        factors = extract_factors(spectrum, retained)

    # The indicators of one category exclude each other, which says nothing about the table.
    is_telling = options.scale == "standard" and np.allclose(variances, 1)
    is_telling = is_telling and all(len(one.names) == 1 for one in preparation.encodings)
    components = Components(
        method=options.method,
        columns=preparation.names,
        eigenvalues=spectrum.eigenvalues,
        shares=spectrum.eigenvalues / spectrum.eigenvalues.sum(),
        weights=spectrum.weights,
        retained=retained,
        by_criterion=by_criterion,
        collinearity=collinearity(spectrum.eigenvalues, columns, independent)
        if is_telling
        else None,
        strongest_pair=_strongest_pair(moments, preparation.numbers.columns) if moments else None,
        factors=factors,
        squeezed=tuple(compress(preparation.names, squeezed)),
    )
    axes = factors.coefficients if factors else spectrum.weights
    return components, Projector(centre, scale, axes), scree


def _factor_count(wanted: int, rows: int, columns: int, options: Options) -> int:
    """At least the two that are plotted, and no more than the correlations can support."""
    if columns < 3 or rows <= columns:
        raise InputError(
            f"Factor analysis needs three columns or more, and more rows than columns; here there "
            f"are {columns:,} columns and {rows:,} training rows. Use --method pca."
        )
    most = most_factors(columns)
    if options.components and not 2 <= wanted <= most:
        raise InputError(f"With {columns} columns, --components must be from 2 to {most} factors.")
    return min(max(wanted, 2), most)


def _strongest_pair(moments: Moments, measures: Names) -> Pair | None:
    if len(measures) < 2:
        return None
    correlation = np.triu(moments.correlation[: len(measures), : len(measures)], 1)
    first, second = np.unravel_index(np.abs(correlation).round(9).argmax(), correlation.shape)
    second = max(second, first + 1)
    return Pair(measures[first], measures[second], float(correlation[first, second]))
