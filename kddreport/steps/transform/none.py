"""Measures as they are."""

from kddreport.core.arrays import Floats
from kddreport.core.options import Options
from kddreport.steps.notebook import Code, FittedRun
from kddreport.steps.transform import Parameters, Transform


class Untransformed(Transform):
    title = "none"

    def fit(self, values: Floats, options: Options) -> dict[int, Parameters]:
        return {}

    def apply(self, column: Floats, *parameters: float) -> Floats:
        return column

    def scikit_learn(self, run: FittedRun) -> Code:
        return Code()

    spark = scikit_learn


STEP = Untransformed()
