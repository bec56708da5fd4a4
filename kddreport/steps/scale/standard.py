"""Mean 0 and standard deviation 1."""

from kddreport.steps.notebook import Code, FittedRun
from kddreport.steps.scale import Scaler, Scaling, Unscaled

_TEXT = "Standardising puts the columns on one footing, whatever their units."


class Standard(Scaling):
    title = "z-scores"
    standardises = True

    def fit(self, columns: Unscaled) -> Scaler:
        return Scaler(columns.mean, columns.deviation)

    def scikit_learn(self, run: FittedRun) -> Code:
        return Code(
            _TEXT, "from sklearn.preprocessing import StandardScaler", ("StandardScaler()",)
        )

    def spark(self, run: FittedRun) -> Code:
        return Code(_TEXT, "", ("StandardScaler(withMean=True, withStd=True)",))


STEP = Standard()
