"""Factor analysis with a varimax rotation."""

from kddreport.core.options import Options
from kddreport.errors import InputError
from kddreport.stats.decomposition import Spectrum
from kddreport.stats.factors import MOST_COLUMNS, extract_factors, most_factors, most_iterations
from kddreport.steps.method import Axes, Decomposition
from kddreport.steps.method.pca import STEP as PCA
from kddreport.steps.notebook import Code, FittedRun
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

    def refuse_size(self, rows: int, columns: int) -> None:
        if not 3 <= columns <= MOST_COLUMNS or rows <= columns:
            raise InputError(
                f"Factor analysis needs 3 to {MOST_COLUMNS} columns, and more rows than columns; "
                f"here there are {columns:,} columns and {rows:,} training rows. Use --method pca."
            )

    def axes(self, spectrum: Spectrum, wanted: int, options: Options) -> Axes:
        """Find at least the two that are plotted, and no more than the correlations support."""
        columns = spectrum.weights.shape[1]
        most = most_factors(columns)
        if options.components and not 2 <= wanted <= most:
            raise InputError(
                f"With {columns} columns, --components must be from 2 to {most} factors."
            )
        factors = extract_factors(spectrum, min(max(wanted, 2), most))
        return Axes(len(factors.shares), factors.coefficients, factors)

    def scikit_learn(self, run: FittedRun) -> Code:
        return PCA.scikit_learn(run)

    def rotation(self, run: FittedRun) -> Code:
        pca = run.analysis.pca
        # The likelihood grows with the rows, and the report's was of two rows an eigenvalue.
        tolerance = 1e-5 * run.training.tally.rows / (2 * len(pca.shares))
        stop = f"tol={tolerance:.6g}, max_iter={most_iterations(len(pca.columns))}"
        lines = f"""
from sklearn.decomposition import FactorAnalysis
K = min(max(K, 2), {most_factors(len(pca.columns))})  # Correlations support no more.
factors = FactorAnalysis(K, rotation="varimax", svd_method="lapack", {stop})
projection = make_pipeline(projection[:-1], factors).fit(train, train.get(TARGET))

# Put the largest factor first, and make each one's heaviest loading positive.
pattern = factors.components_[np.argsort(-(factors.components_**2).sum(axis=1))]
factors.components_ = pattern * np.sign(pattern[range(K), np.abs(pattern).argmax(axis=1)])[:, None]
components = projection.transform(train)
print("Factor shares:", ", ".join(f"{{share:.1%}}" for share in (pattern**2).mean(axis=1)))
"""
        text = "Factor analysis finds K factors by maximum likelihood, and varimax rotates them."
        return Code(text, lines)


STEP = FactorAnalysis()
