"""The logarithm of measures with a long right tail: log(max(x, floor) + shift)."""

import numpy as np

from kddreport.core.arrays import Floats, Mask, medians
from kddreport.core.options import Options
from kddreport.stats.axes import skewness
from kddreport.steps.notebook import Code, FittedRun, literal
from kddreport.steps.transform import Parameters, Transform

SKEWED = 0.5
MENDED = 2 / 3
"""The most of its skewness that a mended column may keep."""
SHORTENED = 1 / 3
RATING = range(11)
"""The steps of a rating or small count. However few reach its top, that is no long tail."""
SMALL = 0.1
"""The quantile of the positive values that sets the constant to add, as a power of ten."""
SLIGHTLY = 0.05
"""Of its largest value. A column that dips no further below zero may have a tail, twice as long."""


class Logarithm(Transform):
    title = "log"
    takes_long_tail = skips_gaps = True

    def fit(self, values: Floats, options: Options) -> dict[int, Parameters]:
        if options.long_tail is not None:
            return mended_tails(values, options.long_tail)
        skew, floors = skewness(values), np.fmin.reduce(values, initial=0.0).tolist()
        return {at: (floors[at], 1 - floors[at]) for at in np.flatnonzero(skew > SKEWED).tolist()}

    def apply(self, column: Floats, *parameters: float) -> Floats:
        """The floor gives a logarithm to new values below those that training showed."""
        floor, shift = parameters
        return np.asarray(np.log(np.maximum(column - floor, 0) + (floor + shift)))

    def shifts(self, *parameters: float) -> bool:
        return parameters[0] < 0

    def added(self, *parameters: float) -> float:
        return parameters[1]

    def renamed(self, column: str, *parameters: float) -> str:
        return f"log({literal(parameters[1])} + {column})" if parameters[1] else f"log({column})"

    def formula(self, variable: str, ln: str, *parameters: float) -> str:
        floor, shift = map(literal, parameters)
        return f"{ln}(max({variable}, {floor}){f' + {shift}' * (shift != '0')})"

    def scikit_learn(self, run: FittedRun) -> Code:
        lines = """
from sklearn.preprocessing import FunctionTransformer

def log_tails(X):
    return X.assign(**{
        name: np.log(X[name].clip(lower=floor) + shift) for name, (floor, shift) in TAILS.items()
    })
"""
        return _with_tails(
            run, lines, 'FunctionTransformer(log_tails, feature_names_out="one-to-one")'
        )

    def spark(self, run: FittedRun) -> Code:
        lines = """
for name, (floor, shift) in TAILS.items():
    features[name] = F.log(F.greatest(features[name], F.lit(floor)) + shift)
"""
        return _with_tails(run, lines)


def _with_tails(run: FittedRun, lines: str, *stages: str) -> Code:
    if not (tails := run.model.preparation.measures.parameters):
        return Code()
    text = (
        "The measures in `TAILS` have a long right tail in the training rows, so they become "
        "log(x + shift). A new value below the floor is raised to it, so that it has a logarithm."
    )
    return Code(text, f"TAILS = {run.by_column(tails)}  # floor, shift\n{lines}", stages)


def mended_tails(values: Floats, limit: float) -> dict[int, Parameters]:
    """log(x), which no unit changes, or log(1 + x) where there are zeros.

    Where that fails, a constant about as large as the small values is added instead.
    """
    lowest = np.fmin.reduce(values)
    places = np.flatnonzero(lowest >= -SLIGHTLY * np.fmax.reduce(values))
    places = places[skewness(values[:, places]) > limit * (1 + (lowest[places] < 0))]
    tails = values[:, places]
    is_rating = (np.isin(tails, RATING) | np.isnan(tails)).all(axis=0)
    places, tails = places[~is_rating], tails[:, ~is_rating]
    shifts = (lowest[places] == 0).astype(float)
    left = np.full(len(places), np.inf)
    has_log = lowest[places] >= 0
    left[has_log] = np.abs(skewness(np.log(tails[:, has_log] + shifts[has_log])))
    if (hard := np.flatnonzero(left > limit)).size:
        constants = np.array([_constant_for(tails[:, at]) for at in hard])
        is_better = np.abs(skewness(np.log(tails[:, hard] + constants))) < left[hard]
        shifts[hard[is_better]] = constants[is_better]
    mended = _are_mended(tails, shifts, limit)
    return {
        int(at): (float(lowest[at]), float(shift))
        for at, shift in zip(places[mended], shifts[mended], strict=True)
    }


def _constant_for(tail: Floats) -> float:
    positive, lowest = np.sort(tail[tail > 0]), np.fmin.reduce(tail)
    power = np.round(np.log10(positive[int(SMALL * len(positive))]))
    return float(10.0 ** (max(power, np.floor(np.log10(-lowest)) + 1) if lowest < 0 else power))


def _are_mended(tails: Floats, shifts: Floats, limit: float) -> Mask:
    before, after = skewness(tails), skewness(np.log(tails + shifts))
    # Where most rows share one value, as zeros may, it must do more to be worth while.
    is_usual = tails == medians(tails)
    is_tied = is_usual.sum(axis=0) > np.isfinite(tails).sum(axis=0) / 2
    allowed = np.minimum(
        np.where(is_tied, np.maximum(SHORTENED * before, limit), np.inf), MENDED * before
    )
    # Zeros beside an even spread are no tail, and a logarithm would make a flag of them.
    others = np.where(is_usual, np.nan, tails)[:, is_tied]
    allowed[np.flatnonzero(is_tied)[skewness(others) < limit / 2]] = -1
    return np.asarray((np.abs(after) <= allowed) & (after >= -limit))


STEP = Logarithm()
