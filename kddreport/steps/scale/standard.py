"""Mean 0 and standard deviation 1."""

from kddreport.steps.scale import Scaler, Scaling, Unscaled


class Standard(Scaling):
    title = "z-scores"
    standardises = True

    def fit(self, columns: Unscaled) -> Scaler:
        return Scaler(columns.mean, columns.deviation)


STEP = Standard()
