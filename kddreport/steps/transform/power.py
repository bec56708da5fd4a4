"""The Yeo–Johnson transform of every measure."""

import warnings

import numpy as np

from kddreport.core.arrays import Floats
from kddreport.core.options import Options
from kddreport.errors import InputError
from kddreport.steps.notebook import Code, FittedRun, call
from kddreport.steps.transform import Parameters, Transform

MOST_MEASURES = 2_000


class YeoJohnson(Transform):
    title = "Yeo–Johnson"

    def fit(self, values: Floats, options: Options) -> dict[int, Parameters]:
        if values.shape[1] > MOST_MEASURES:
            raise InputError(
                f"--transform power searches each measure's exponent, for at most "
                f"{MOST_MEASURES:,}, and there are {values.shape[1]:,}. Use --transform log."
            )
        # Not `PowerTransformer`, whose own search fails on years in scikit-learn 1.6.
        from scipy.stats import yeojohnson

        with warnings.catch_warnings():
            warnings.simplefilter("ignore", RuntimeWarning)
            columns, exponents = zip(*map(yeojohnson, values.T), strict=True)
        result = np.column_stack(columns)
        # Far from zero, as years are, an extreme exponent overflows or rounds the values together.
        size = np.abs(result).max(axis=0)
        sound = (size < 1e40) & (np.ptp(result, axis=0) > 1e-7 * size)
        return {int(at): (float(exponents[at]),) for at in np.flatnonzero(sound)}

    def apply(self, column: Floats, *parameters: float) -> Floats:
        from scipy.stats import yeojohnson

        (exponent,) = parameters
        return np.asarray(yeojohnson(column, exponent))

    def renamed(self, column: str, *parameters: float) -> str:
        return f"yeojohnson({column})"

    def scikit_learn(self, run: FittedRun) -> Code:
        measures = run.model.preparation.measures
        text = "The Yeo–Johnson transform finds the power that makes each measure most even."
        lines = "from sklearn.preprocessing import FunctionTransformer, PowerTransformer\n"
        power = "PowerTransformer(standardize=False)"
        if len(measures.parameters) == len(measures.columns):
            return Code(text, lines, (power,))
        lines += f"POWERED = {run.columns(tuple(measures.parameters))}  # It would spoil the rest."
        some = [f"({power}, POWERED)", 'remainder="passthrough"', "verbose_feature_names_out=False"]
        in_order = (
            "FunctionTransformer(lambda X: X[MEASURES], feature_names_out=lambda *_: MEASURES)"
        )
        return Code(text, lines, (call("make_column_transformer", some), in_order))


STEP = YeoJohnson()
