"""Factor analysis with a varimax rotation."""

from kddreport.core.options import Options
from kddreport.errors import InputError
from kddreport.stats.decomposition import Spectrum
from kddreport.stats.factors import extract_factors, most_factors
from kddreport.steps.method import Axes, Decomposition
from kddreport.steps.scale import Scaling


class FactorAnalysis(Decomposition):
    title = "FA"
    axis = "F"
    takes_levels = False

    def refuse_options(self, options: Options) -> None:
        if not Scaling.chosen(options).standardises:
            raise InputError(
                "Factor analysis works on standardised columns. Leave out --scale, or use PCA."
            )

    def axes(self, spectrum: Spectrum, wanted: int, rows: int, options: Options) -> Axes:
        """At least the two that are plotted, and no more than the correlations can support."""
        columns = spectrum.weights.shape[1]
        if columns < 3 or rows <= columns:
            raise InputError(
                "Factor analysis needs three columns or more, and more rows than columns; here "
                f"there are {columns:,} columns and {rows:,} training rows. Use --method pca."
            )
        most = most_factors(columns)
        if options.components and not 2 <= wanted <= most:
            raise InputError(
                f"With {columns} columns, --components must be from 2 to {most} factors."
            )
        factors = extract_factors(spectrum, min(max(wanted, 2), most))
        return Axes(len(factors.shares), factors.coefficients, factors)


STEP = FactorAnalysis()
