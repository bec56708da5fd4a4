"""The Yeo–Johnson transform of every measure."""

import warnings

import numpy as np

from kddreport.core.arrays import Floats
from kddreport.core.options import Options
from kddreport.steps.transform import Parameters, Transform


class YeoJohnson(Transform):
    title = "Yeo–Johnson"

    def fit(self, values: Floats, options: Options) -> dict[int, Parameters]:
        from sklearn.preprocessing import PowerTransformer

        transformer = PowerTransformer(standardize=False)
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", RuntimeWarning)
            result = transformer.fit_transform(values)
        # Far from zero, as years are, an extreme exponent overflows or rounds the values together.
        size = np.abs(result).max(axis=0)
        sound = (size < 1e40) & (np.ptp(result, axis=0) > 1e-7 * size)
        return {int(at): (float(transformer.lambdas_[at]),) for at in np.flatnonzero(sound)}

    def apply(self, column: Floats, *parameters: float) -> Floats:
        from scipy.stats import yeojohnson

        (exponent,) = parameters
        return np.asarray(yeojohnson(column, exponent))


STEP = YeoJohnson()
