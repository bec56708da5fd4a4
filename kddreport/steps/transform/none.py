"""Measures as they are."""

from kddreport.core.arrays import Floats
from kddreport.core.options import Options
from kddreport.steps.transform import Parameters, Transform


class Untransformed(Transform):
    title = "none"

    def fit(self, values: Floats, options: Options) -> dict[int, Parameters]:
        return {}

    def apply(self, column: Floats, *parameters: float) -> Floats:
        return column


STEP = Untransformed()
