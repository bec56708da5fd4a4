"""Measures on their way into the components: gaps filled, tails transformed, products added."""

import math
import operator
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import reduce
from itertools import chain, combinations_with_replacement

import numpy as np
import pandas as pd

from kddreport.core.arrays import Floats, medians, side_by_side
from kddreport.core.options import Names, Options
from kddreport.errors import InputError
from kddreport.steps.notebook import Code, FittedRun
from kddreport.steps.transform import Parameters, Transform

MOST_WORK = 2e10
MOST_TERMS = 1_000
_FILLED = "A gap gets the median of the training rows."
_MULTIPLIED = "Products of the measures are added, except any that are constant."
_IMPORTS = """
from sklearn.feature_selection import VarianceThreshold
from sklearn.impute import SimpleImputer
from sklearn.preprocessing import PolynomialFeatures
"""


@dataclass(frozen=True)
class Measures:
    columns: Names
    medians: Floats
    method: str = "none"
    """The name of the transform."""
    parameters: dict[str, Parameters] = field(default_factory=dict)
    """Only a column that the transform changes has any."""
    products: tuple[tuple[int, ...], ...] = ()
    """The positions of the columns that each added term multiplies."""

    @classmethod
    def fit(cls, training: pd.DataFrame, columns: Names, options: Options) -> "Measures":
        values = training[list(columns)].to_numpy(float)
        measures = cls(columns, medians(values))
        if columns:
            transform = Transform.chosen(options)
            values = values if transform.skips_gaps else measures.filled(training)
            fitted = transform.fit(values, options)
            by_name = {columns[at]: parameters for at, parameters in fitted.items()}
            measures = replace(measures, method=transform.name, parameters=by_name)
        if options.polynomial:
            terms = _products(measures.transform(training), options.polynomial)
            measures = replace(measures, products=terms)
        return measures

    @property
    def names(self) -> Names:
        return self.columns + tuple(map(self._term_name, self.products))

    def refuse_size(self, rows: int, options: Options) -> None:
        """The components' cost grows with the rows, and with the square of the columns."""
        most = int(MOST_WORK / max(len(self.columns) + len(self.products), 1) ** 2) // 1000 * 1000
        if self.products and rows > most and options.engine != "spark":
            raise InputError(
                f"--polynomial {options.polynomial} makes {len(self.names):,} columns, for which "
                f"it takes up to {most:,} training rows, not {rows:,}. Add --sample {most}, or "
                "choose measures with --include."
            )

    def filled(self, frame: pd.DataFrame) -> Floats:
        values = frame[list(self.columns)].to_numpy(float)
        gaps = np.isnan(values)
        return np.where(gaps, self.medians, values) if gaps.any() else values

    def transform(self, frame: pd.DataFrame) -> Floats:
        values = self.filled(frame)
        if self.parameters:
            transform, values = Transform.named(self.method), values.copy(order="F")
            for name, column in zip(self.columns, values.T, strict=True):
                if name in self.parameters:
                    column[:] = transform.apply(column, *self.parameters[name])
        if not self.products:
            return values
        values = np.asfortranarray(values)
        terms = (_product(values, term)[:, None] for term in self.products)
        width = values.shape[1] + len(self.products)
        return side_by_side(chain([values], terms), len(values), width)

    def transformed_name(self, column: str) -> str:
        if column not in self.parameters:
            return column
        return Transform.named(self.method).renamed(column, *self.parameters[column])

    def scikit_learn(self, run: FittedRun) -> list[Code]:
        fill = Code(_FILLED, _IMPORTS, ('SimpleImputer(strategy="median")',))
        degree = run.options.polynomial or 1
        stages = [f"PolynomialFeatures({degree}, include_bias=False)"]
        if len(self.names) < math.comb(len(self.columns) + degree, degree) - 1:
            stages.append("VarianceThreshold()")
        return self._that_ran(
            run,
            fill,
            Transform.named(self.method).scikit_learn,
            Code(_MULTIPLIED, _IMPORTS, (*stages,)),
        )

    def spark(self, run: FittedRun) -> list[Code]:
        rows = "sample.filter(F.col('Partition') == 'train')" if run.training.stream else "train"
        fill = f"""
medians = {rows}.agg(*[F.median(name).alias(name) for name in MEASURES]).first().asDict()
train, test = train.fillna(medians), test.fillna(medians)
{"sample = sample.fillna(medians)" if run.training.stream else ""}
"""
        products = [
            f"features[{run.column(self._term_name(term))}] = "
            + " * ".join(f"features[{run.column(self.columns[at])}]" for at in term)
            for term in self.products
        ]
        multiply = Code(_MULTIPLIED, "\n".join(products))
        return self._that_ran(
            run, Code(_FILLED, fill), Transform.named(self.method).spark, multiply
        )

    def _that_ran(
        self, run: FittedRun, fill: Code, transform: Callable[[FittedRun], Code], multiply: Code
    ) -> list[Code]:
        filled = [fill] * bool(run.gaps.intersection(self.columns))
        return [*filled, transform(run), *[multiply] * bool(self.products)]

    def _term_name(self, term: tuple[int, ...]) -> str:
        exponents = {1: "", 2: "²", 3: "³"}
        factors = Counter(self.transformed_name(self.columns[at]) for at in term)
        return " × ".join(name + exponents[n] for name, n in factors.items())


def _products(values: Floats, degree: int) -> tuple[tuple[int, ...], ...]:
    columns = values.shape[1]
    count = math.comb(columns + degree, degree) - 1
    if not 0 < count <= MOST_TERMS:
        raise InputError(
            f"--polynomial {degree} would make {count:,} columns from {columns:,} measures; it "
            f"can make 1 to {MOST_TERMS:,}. Choose measures with --include, or leave it out."
        )
    # The order is that of `PolynomialFeatures`.
    sizes = range(2, degree + 1)
    terms = chain(*(combinations_with_replacement(range(columns), size) for size in sizes))
    tried = values[:100], values  # The first rows nearly always show that a product varies.
    return tuple(term for term in terms if any(np.ptp(_product(rows, term)) for rows in tried))


def _product(values: Floats, term: tuple[int, ...]) -> Floats:
    return reduce(operator.mul, (values[:, at] for at in term))
