"""Find a few columns that give a number exactly, but for rounding: a sum, mean or product."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from kddreport.core.arrays import Floats, Indices, Mask
from kddreport.stats.correlation import unit_rows

MOST_TERMS = 25
FEW_TERMS = 4
ROWS_A_TERM = 3
FEWEST_ROWS = 15
PROBED_ROWS = 200
LEAST_FIT = 0.8  # R²; a mean that is rounded to a five-point scale comes to little more
CLOSE_FIT = 0.995  # below this, only a plain mean is believed
MOST_REFITS = 8
EVERYWHERE = 0.95  # the agreement that an identity needs
MOSTLY = 0.7  # or this, if it holds to the digit, which no luck gives: the other rows are errors
OFTEN = 0.5  # or this, for a plain sum or difference of two
TO_THE_DIGIT = 0.02  # of the result's median absolute deviation
SLACK = 1.25  # on the error of rounding, for the error of the fitted weights
SINGLE_PRECISION = 1e-6
LOG_PRECISION = 1e-3
_BENDS: tuple[Callable[[Floats], Floats], ...] = (
    np.positive, np.square, lambda x: x * x * x, np.log, np.log1p, np.sqrt, np.reciprocal,
)  # fmt: skip
SURFACE_FIT = 0.997  # R²
ALONE = 0.95  # R² from which one column is the cause of a close fit, and not a formula
INFLATED = 20  # the variance inflation of a mean that is rounded to whole numbers
SURFACE_ROWS = 100, 400
SAME_LINE = 0.9999  # R²; coarse columns come within their rounding of anything


@dataclass(frozen=True)
class Identity:
    columns: Indices
    weights: Floats
    """The coefficients of a sum, or the exponents of a product."""
    agreement: float
    """1 if it holds in every row, and 0 if it fails as often as a blind guess."""


def weighted_sum(columns: Floats, total: Floats) -> Identity | None:
    return next(filter(None, (_as_sum(fit, columns, total) for fit in _fits(columns, total))), None)


def _as_sum(fit: "_Fit", columns: Floats, total: Floats) -> Identity | None:
    terms, total = columns[fit.rows][:, fit.columns], total[fit.rows]
    allowed = resolution(total) / 2 + SINGLE_PRECISION * (np.abs(total) + total.std())
    if fit.r_squared < CLOSE_FIT:
        # Any two columns that part two classes well have a mean that rounds to the class.
        return (
            fit.checked(total, total - terms.mean(axis=1), allowed)
            if len(np.unique(total)) > 2
            else None
        )
    signs = fit.weights.round()
    if len(signs) == 2 and (np.abs(signs) == 1).all():
        # Wins are games less losses, but for ties. Where a term is 0, that says nothing.
        exact = np.isclose(total, terms @ signs)[terms.all(axis=1)]
        if len(exact) >= FEWEST_ROWS and OFTEN <= exact.mean() < MOSTLY:
            return Identity(fit.columns, signs, float(exact.mean()))
    steps, sizes = np.array([resolution(term) for term in terms.T]), np.abs(fit.weights)
    # Whole numbers may be exact counts, so a large weight on them excuses no error.
    allowed += np.where(steps >= 1, np.minimum(sizes, 1), sizes * steps).sum() / 2
    allowed += SINGLE_PRECISION * np.abs(terms) @ sizes
    allowed = np.minimum(SLACK * allowed, total.std() / 4)  # or 0/1 columns would always pass
    return fit.checked(total, fit.residuals, allowed)


def product(columns: Floats, result: Floats, whole: float | None = None) -> Identity | None:
    """Ratios and squares too: a sum of logarithms, with whole weights.

    A share a / (a + b) of a `whole`, such as 100, is found through its odds, which are a / b.
    """
    rest = np.full(len(result), np.inf) if whole is None else whole - result
    logarithm = _logarithm(result) - (0 if whole is None else _logarithm(rest))
    for fit in _fits(_logarithm(columns), logarithm):
        exponents = fit.weights.round()
        is_whole = exponents.all() and np.abs(fit.weights - exponents).max() <= 0.05
        if fit.r_squared < CLOSE_FIT or not is_whole:
            continue
        factors, values = columns[fit.rows][:, fit.columns], result[fit.rows]
        steps = np.array([resolution(factor) for factor in factors.T])
        allowed = resolution(values) * (1 / values + 1 / rest[fit.rows])
        allowed += (steps * (steps < 1) / factors) @ np.abs(exponents)
        allowed = SLACK * allowed / 2 + LOG_PRECISION
        if found := fit.checked(logarithm[fit.rows], fit.residuals, allowed):
            return found
    return None


def surface(columns: Floats, result: Floats) -> Identity | None:
    """Two columns that give it by a smooth formula, for which a cubic stands in."""
    fewest, most = SURFACE_ROWS
    full = np.flatnonzero(np.isnan(columns).mean(axis=0) <= 0.02)
    rows = np.flatnonzero(~np.isnan(columns[:, full]).any(axis=1) & ~np.isnan(result))
    if len(full) < 2 or len(rows) < fewest:
        return None
    rows = rows[:: len(rows) // most + 1]
    units, wanted = unit_rows(columns[rows][:, full].T), unit_rows(result[rows])
    x = units[(first := np.abs(units @ wanted).argmax())] * np.sqrt(len(rows))
    y = units * np.sqrt(len(rows))
    powers = [(1, x, x * x, x * x * x), (np.ones_like(y), y, y * y, y * y * y)]
    terms = np.stack([powers[0][a] * powers[1][b] for a in range(4) for b in range(4 - a)], axis=1)
    gram = terms @ terms.transpose(0, 2, 1) + 1e-6 * np.eye(terms.shape[1])
    weights = np.linalg.solve(gram, (terms @ wanted)[..., None])
    errors = np.abs(wanted - (weights * terms).sum(axis=1))
    explained, typical = 1 - (errors**2).sum(axis=1), np.median(errors, axis=1)
    second = explained.argmax()
    # A few huge values would make any fit look close.
    is_close = typical[second] <= np.median(np.abs(wanted - np.median(wanted))) / 20
    if not is_close or explained[second] < SURFACE_FIT or explained[first] >= ALONE:
        return None
    return Identity(np.sort(full[[first, second]]), np.ones(2), float(explained[second]))


def dependent(columns: Floats) -> Indices:
    """The columns that the others all but give, on the rows without a gap."""
    chosen, rows = _complete(columns, np.zeros(len(columns)))
    if len(chosen) < 3:
        return chosen[:0]
    unit = unit_rows(columns[rows][:, chosen].T)
    inflation = np.linalg.inv(unit @ unit.T + 1e-9 * np.eye(len(chosen))).diagonal()
    return np.asarray(chosen[(inflation >= INFLATED) & unit.any(axis=1)])


def curves(columns: Floats) -> Mask:
    """At [a, b]: column b is a multiple, power or logarithm of column a, but for rounding."""
    found = np.zeros((columns.shape[1],) * 2, bool)
    close = np.flatnonzero(_may_be_curves(columns))
    if len(close):
        columns = columns[:, close]
        steps = np.array([resolution(column) for column in columns.T])
        with np.errstate(all="ignore"):
            plain, *bent = (_Rounded.of(bend(columns), bend(columns + steps)) for bend in _BENDS)
            found[np.ix_(close, close)] = np.any([one.gives(plain) for one in (plain, *bent)], 0)
    return found


def _may_be_curves(columns: Floats) -> Mask:
    """Each curve keeps or reverses the order of values or of sizes, which a few rows can show."""
    probe = columns[:: len(columns) // PROBED_ROWS + 1]
    # Gaps and ties have no order, and a zero's logarithm is often left as zero.
    tied = (probe == 0) | (probe == np.median(probe, axis=0))
    if not np.isfinite(probe).all() or tied.mean(axis=0).max() > 0.1:
        return np.ones(columns.shape[1], bool)
    ranks = unit_rows(np.hstack([probe, np.abs(probe)]).T.argsort(kind="stable").argsort() * 1.0)
    count = columns.shape[1]
    alike = np.abs(ranks @ ranks.T).reshape(2, count, 2, count).max(axis=(0, 2))
    np.fill_diagonal(alike, 0)
    return np.asarray(alike.max(axis=0) > 0.7)


@dataclass(frozen=True)
class _Rounded:
    """Centred columns, each pair of which is compared on the rows where both are known."""

    values: Floats
    known: Floats
    noise: Floats
    """The variance that rounding adds to each."""

    @classmethod
    def of(cls, columns: Floats, a_step_higher: Floats) -> "_Rounded":
        known = np.isfinite(columns) & np.isfinite(a_step_higher)
        low = columns.min(axis=0, where=known, initial=np.inf)
        high = columns.max(axis=0, where=known, initial=-np.inf)
        known &= (known & (low < columns) & (columns < high)).any(axis=0)  # Any curve fits two.
        rows = known.sum(axis=0)
        means = columns.sum(axis=0, where=known) / rows
        noise = ((a_step_higher - columns) ** 2).sum(axis=0, where=known) / rows / 12
        return cls(np.where(known, columns - means, 0), known.astype(float), noise)

    def gives(self, other: "_Rounded") -> Mask:
        rows = self.known.T @ other.known
        ours, theirs = self.values.T @ other.known / rows, self.known.T @ other.values / rows
        our_spread = (self.values**2).T @ other.known / rows - ours**2
        spread = self.known.T @ other.values**2 / rows - theirs**2
        shared = self.values.T @ other.values / rows - ours * theirs
        rest = spread - shared**2 / our_spread
        noise = other.noise + self.noise[:, None] * spread / our_spread
        allowed = np.minimum(2 * noise + SINGLE_PRECISION**1.5 * spread, (1 - SAME_LINE) * spread)
        is_shown = rows >= np.maximum(FEWEST_ROWS, other.known.sum(axis=0) / 2)
        return np.asarray(is_shown & (np.abs(rest) < allowed))


def resolution(values: Floats) -> float:
    """The last decimal place that the values use, such as 0.01; 0 if they were not rounded."""
    values = values[np.isfinite(values)]
    for step in 10.0 ** -np.arange(7):
        units = values / step
        if np.mean(np.abs(units - units.round()) < 0.01) > 0.99 and units.round().any():
            return float(step)
    return 0.0


@dataclass(frozen=True)
class _Fit:
    columns: Indices
    weights: Floats
    rows: Mask
    """Those in which its columns are filled."""
    residuals: Floats
    r_squared: float

    def checked(self, result: Floats, errors: Floats, allowed: Floats) -> Identity | None:
        # Rows at the result's commonest value are no evidence, since they may be nearly all.
        telling = len(result) - np.unique(result, return_counts=True)[1].max()
        if telling < FEWEST_ROWS / 2 or len(self.columns) > MOST_TERMS:
            return None
        agreement = float(1 - np.count_nonzero(np.abs(errors) > allowed) / telling)
        is_tight = np.median(allowed) <= TO_THE_DIGIT * np.median(
            np.abs(result - np.median(result))
        )
        needed = MOSTLY if is_tight and len(self.columns) <= FEW_TERMS else EVERYWHERE
        return Identity(self.columns, self.weights, agreement) if agreement >= needed else None


def _logarithm(values: Floats) -> Floats:
    return np.log(np.where(values > 0, values, np.nan))


def _fits(columns: Floats, result: Floats) -> Iterator[_Fit]:
    """From all columns, and from the best two, since few rows leave no room for all."""
    for start in (_complete, _best_pair):
        if fit := _sparse_fit(columns, result, *start(columns, result)):
            yield fit


def _best_pair(columns: Floats, result: Floats) -> tuple[Indices, Mask]:
    """The two full columns that fit best, if they fit closely."""
    rows = ~np.isnan(result)
    full = np.flatnonzero(~np.isnan(columns[rows]).any(axis=0))
    if len(full) < 2 or rows.sum() < FEWEST_ROWS + 2 * ROWS_A_TERM:
        return full[:0], rows
    unit = unit_rows(columns[rows][:, full].T)
    r, between = unit @ unit_rows(result[rows]), unit @ unit.T
    fits = r**2 + (r[:, None] - between * r) ** 2 / np.maximum(1 - between**2, 1e-9)
    pair = np.unique(np.unravel_index(fits.argmax(), fits.shape))
    return full[pair] if fits.max() >= CLOSE_FIT else full[:0], rows


def _sparse_fit(columns: Floats, result: Floats, chosen: Indices, rows: Mask) -> _Fit | None:
    """Least squares on as few of those chosen as fit about as well as all, if all fit well."""
    # With fewer columns more rows are complete, and errors stand out that a spare column hid.
    while len(chosen) >= 2:
        terms, wanted = columns[:, chosen][rows], result[rows]
        typical, r_squared, weights = _trimmed_fit(terms, wanted)
        if r_squared < LEAST_FIT:
            break
        needed = chosen[_fewest(terms[typical], wanted[typical])]
        filled = ~np.isnan(columns[:, needed]).any(axis=1) & ~np.isnan(result)
        if len(needed) == len(chosen) and (filled == rows).all():
            residuals = wanted - terms @ weights
            return _Fit(chosen, weights, rows, residuals - residuals[typical].mean(), r_squared)
        chosen, rows = needed, filled
    return None


def _complete(columns: Floats, result: Floats) -> tuple[Indices, Mask]:
    """The fullest columns, as many as leave enough rows without a gap, and those rows."""
    empty = np.isnan(columns) | np.isnan(result)[:, None]
    order = np.argsort(empty.sum(axis=0), kind="stable")
    whole = ~np.logical_or.accumulate(empty[:, order], axis=1)
    needed = FEWEST_ROWS + ROWS_A_TERM * np.arange(len(order))
    count = np.count_nonzero(whole.sum(axis=0) >= np.maximum(needed, len(result) / 10))
    return np.sort(order[:count]), whole[:, count - 1]


def _trimmed_fit(columns: Floats, result: Floats) -> tuple[Mask, float, Floats]:
    """The rows that are no outliers from the fit, and the R² and weights on them."""
    typical = np.ones(len(result), dtype=bool)
    for refits in range(MOST_REFITS, -1, -1):
        centred = columns - columns[typical].mean(axis=0)
        wanted = result - result[typical].mean()
        lengths = np.linalg.norm(centred[typical], axis=0)
        lengths[np.ptp(columns[typical], axis=0) == 0] = np.inf
        unit = centred[typical] / lengths
        gram = unit.T @ unit + 1e-12 * np.eye(len(lengths))
        weights = np.linalg.solve(gram, unit.T @ wanted[typical]) / lengths
        errors = np.abs(wanted - centred @ weights)
        spread = np.sum(wanted[typical] ** 2)
        r_squared = float(1 - np.sum(errors[typical] ** 2) / spread) if spread else 0.0
        close = errors <= 2.5 * np.quantile(errors, MOSTLY) + 1e-9 * np.abs(wanted).max()
        if not refits or r_squared < LEAST_FIT / 2 or (close == typical).all():
            break
        typical = close
    return typical, r_squared, weights


def _fewest(columns: Floats, result: Floats) -> list[int]:
    """Add the most useful column until they fit about as well as all, then drop any spare."""
    unit = unit_rows(np.vstack([columns.T, result]))
    gram = unit @ unit.T + 1e-13 * np.eye(len(unit))

    def unexplained(chosen: list[int]) -> float:
        weights = np.linalg.solve(gram[np.ix_(chosen, chosen)], gram[chosen, -1])
        return float(gram[-1, -1] - gram[-1, chosen] @ weights)

    count, rows = columns.shape[1], len(result)
    # Columns that explain nothing still shrink the error a little, which must not keep them in.
    enough = max(unexplained(list(range(count))), 0) * (1.5 + 4 * count / rows) + 1e-11
    chosen: list[int] = []
    swept = gram.copy()
    while swept[-1, -1] > enough and len(chosen) < count:
        gains = swept[-1, :-1] ** 2 / np.maximum(swept.diagonal()[:-1], 1e-11)
        gains[chosen] = -1
        best = int(gains.argmax())
        swept -= np.outer(swept[best], swept[best]) / max(swept[best, best], 1e-13)
        chosen.append(best)
    for spare in chosen[::-1]:
        if unexplained(rest := [at for at in chosen if at != spare]) <= enough:
            chosen = rest
    return sorted(chosen)
