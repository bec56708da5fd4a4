"""Which columns have a detectable relation to the target: by trend, by shape, or with others."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from scipy.special import chdtri, chndtrinc

from kddreport.stats.association import Evidence, means_test, table_test, tally, trend_test
from kddreport.stats.correlation import unit_rows
from kddreport.stats.indicators import Design
from kddreport.stats.joint import Pair, crossed_terciles, products
from kddreport.stats.ranks import Ranks, commonest
from kddreport.stats.target import Target

TooFew = Literal["rows-for-columns", "rows", "minority"]

MIN_ROWS = 40
MIN_MINORITY = 5  # rows outside the largest class
POWER = 0.8
USUAL_LEVEL = 0.005
WEAK, MANY_WEAK = 0.2, 3  # so many relations below this strength make weak ones the norm
PLAIN = 0.45  # a Pearson's r this large is a relation, even if a few rows make it
SIDE_TESTS = 0.2  # the share of the level that each test but a column's main one gets
JOINT_TESTS = 0.15  # and that each joint test gets, shared among the partners
RESIDUAL_TESTS = 0.02  # and that the test against what the related columns leave gets
EXPLAINERS = 30
JOINT_CLASSES = 6  # the joint test pools the rarer classes, or its cells would be empty
PLACES = 120  # the joint tests see each value as one of so many quantiles
BLOCK_CELLS = 200_000  # columns are tested in blocks that fit the processor's cache


@dataclass(frozen=True)
class Relevance:
    related: np.ndarray  # per column: it passed one of the tests
    strength: np.ndarray  # 0 to 1, on the scale of |r|; for ranking
    partner: np.ndarray  # for a column related only jointly, the other column; else -1
    detectable: float  # the weakest |r| (or η) that so many rows show four times in five
    too_few: TooFew | None  # why the tests cannot tell, if they cannot
    conditional: tuple[int, ...] = ()  # related only once the other related columns are allowed for
    pairs: tuple[Pair, ...] = ()  # those that passed a joint test, the surest first

    @property
    def can_tell(self) -> bool:
        return self.too_few is None


def assess(columns: np.ndarray, nominal: np.ndarray, target: Target) -> Relevance:
    """Test every column against the target. Nominal columns hold level codes."""
    rows, count = columns.shape
    nominal = np.asarray(nominal, dtype=bool)
    outcome = _Outcome.of(target)
    p, p_spread, share = np.ones(count), np.ones(count), np.zeros(count)
    places = np.empty((count, rows), dtype=np.int8)
    step = max(1, BLOCK_CELLS // rows)
    for block in (slice(start, start + step) for start in range(0, count, step)):
        variables = np.ascontiguousarray(columns[:, block].T, dtype=float)
        found = _test_alone(variables, nominal[block], outcome)
        p[block], p_spread[block], share[block], places[block] = found

    level = _level(rows, np.minimum(p, p_spread), share)
    related, partner = np.minimum(p, p_spread) < level, np.full(count, -1)
    too_few = _too_few(count, target)
    can_tell = too_few is None
    pairs = _joint_pairs(places, related, share, outcome, level) if can_tell else []
    spread_only = related & (p >= level)
    for pair in pairs:
        # A pair is of use only whole, so the partner counts as related too.
        for one, two in ((pair.column, pair.partner), (pair.partner, pair.column)):
            if not related[one]:
                related[one], partner[one] = True, two
                share[one] = max(share[one], pair.share)
    if can_tell and spread_only.any():
        # A factor of a product widens the target's spread, so it passed alone and has no partner.
        tried = products(places, np.flatnonzero(p >= level), outcome.coarse, outcome.ranked)
        pairs += [pair for pair in tried if pair.p < level * JOINT_TESTS]
    conditional = np.empty(0, int)
    if can_tell and related.any() and not related.all():
        pending = np.flatnonzero(~related)
        chance = _test_residuals(columns, nominal, outcome, np.where(related, share, -1), pending)
        conditional = pending[chance < level * RESIDUAL_TESTS]
        related[conditional] = True
    detectable = _detectable(target, level)
    return Relevance(
        related,
        np.sqrt(share),
        partner,
        detectable,
        too_few,
        tuple(conditional.tolist()),
        tuple(pairs),
    )


def _too_few(columns: int, target: Target) -> TooFew | None:
    rows = len(target.values)
    if columns >= rows:
        return "rows-for-columns"
    if rows < MIN_ROWS:
        return "rows"
    return "minority" if rows - target.present()[1].max() < MIN_MINORITY else None


def _level(rows: int, p: np.ndarray, share: np.ndarray) -> float:
    """The p-value below which a column's main test counts.

    False alarms add up over columns and tests, so power to spare is spent on avoiding them.
    Not so in a table of many weak relations, where one more is likelier real than luck.
    """
    level = float(np.clip(1 / rows, 0.0005, 0.02))
    weak = (p < USUAL_LEVEL) & (share < WEAK**2)
    return max(level, USUAL_LEVEL) if weak.sum() >= MANY_WEAK + len(p) // 50 else level


@dataclass(frozen=True)
class _Outcome:
    """The target in the forms that the tests need."""

    raw: Target
    ranked: Target
    fine: np.ndarray  # classes, or quintiles of the number
    coarse: np.ndarray  # the commonest classes, or terciles of the number

    @classmethod
    def of(cls, target: Target) -> "_Outcome":
        if target.classes is not None:
            return cls(target, target, target.present()[0], commonest(target.values, JOINT_CLASSES))
        ranks = Ranks.of(target.values[None])
        ranked = Target(ranks.normal_scores()[0], None)
        return cls(target, ranked, ranks.bins(5, np.array([False]))[0], ranks.quantiles(3)[0])


def _test_alone(
    variables: np.ndarray, nominal: np.ndarray, outcome: _Outcome
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """Per variable: its best p-value, weighted by test, for the target's level and for a
    number's spread; its largest share; and its places.
    """
    ranks = Ranks.of(variables)
    bins = ranks.bins(5, nominal)
    widths = bins.max(axis=1) + 1
    unordered = nominal & (widths > 2)
    p, p_spread, share = np.ones(len(bins)), np.ones(len(bins)), np.zeros(len(bins))

    def record(
        which: np.ndarray, evidence: Evidence, weight: np.ndarray | float, best: np.ndarray = p
    ) -> None:
        best[which] = np.minimum(best[which], evidence.p / weight)
        share[which] = np.maximum(share[which], evidence.share)

    ordered = ~unordered
    record(ordered, trend_test(ranks.normal_scores()[ordered], outcome.ranked), 1.0)
    # Ranks mute a relation that lives in a long tail, which the r on the page would show.
    record(ordered, trend_test(variables[ordered], outcome.raw), SIDE_TESTS)
    r = outcome.raw.correlation(variables.T)
    if r is not None:
        p[ordered & (np.abs(r) >= max(PLAIN, 5 / np.sqrt(bins.shape[1])))] = 0.0

    classes = int(outcome.fine.max()) + 1
    for width in np.unique(widths[widths > 1]).tolist():
        alike = widths == width
        weight = np.where(unordered[alike], 1.0, SIDE_TESTS)
        counts = tally(bins[alike] * classes + outcome.fine, width * classes)
        crossed = table_test(counts.reshape(-1, 1, width, classes))
        if outcome.raw.classes is None:
            record(alike, means_test(bins[alike], width, outcome.ranked.values), weight)
            record(alike, crossed, SIDE_TESTS / 2, p_spread)
        else:
            record(alike, crossed, weight)

    places = ranks.quantiles(PLACES)
    for index in np.flatnonzero(unordered):
        places[index] = commonest(bins[index], 3) * (PLACES // 3)
    return p, p_spread, share, places


def _test_residuals(
    columns: np.ndarray,
    nominal: np.ndarray,
    outcome: _Outcome,
    share: np.ndarray,
    pending: np.ndarray,
) -> np.ndarray:
    """Per pending column, its p-value against what a linear fit of the related ones leaves.

    A rival's price says little about sales until one's own price is known, and then a great deal.
    """
    rows = len(columns)
    strongest = np.argsort(-share, kind="stable")[: min((share >= 0).sum(), EXPLAINERS)]
    known = Design.of(columns[:, strongest], nominal[strongest]).matrix
    known = unit_rows(known.T[: rows // 4]).T
    if outcome.raw.classes is None:
        wanted = outcome.raw.values[:, None]
    else:
        indicators = np.eye(outcome.coarse.max() + 1)[outcome.coarse]
        wanted = indicators[:, 1:] if indicators.shape[1] == 2 else indicators
    wanted = unit_rows(wanted.T).T
    residuals = wanted - known @ np.linalg.lstsq(known.T @ known, known.T @ wanted, rcond=1e-10)[0]

    ranks = Ranks.of(np.ascontiguousarray(columns[:, pending].T, dtype=float))
    scores, bins = ranks.normal_scores(), ranks.bins(5, nominal[pending])
    p = np.ones(len(pending))
    for residual in residuals.T[(residuals**2).sum(axis=0) > 1e-9]:
        found = trend_test(scores, Target(residual, None)).p
        for at in np.flatnonzero(nominal[pending] & (bins.max(axis=1) > 1)):
            found[at] = means_test(bins[[at]], int(bins[at].max()) + 1, residual).p[0]
        p = np.minimum(p, found * residuals.shape[1])
    return p


def _joint_pairs(
    places: np.ndarray, related: np.ndarray, share: np.ndarray, outcome: _Outcome, level: float
) -> list[Pair]:
    """The best partners of the columns that passed no test alone, the surest pair first."""
    pending, strongest = np.flatnonzero(~related), np.argsort(-share, kind="stable")
    pairs = crossed_terciles(places // (PLACES // 3), pending, strongest, outcome.coarse)
    pairs += products(places, pending, outcome.coarse, outcome.ranked)
    passed = (pair for pair in pairs if pair.p < level * JOINT_TESTS)
    return sorted(passed, key=lambda pair: pair.p)


def _detectable(target: Target, level: float) -> float:
    rows = len(target.values)
    terms = 1 if target.classes is None else max(1, len(target.present()[1]) - 1)
    needed = chndtrinc(chdtri(terms, level), terms, 1 - POWER)
    return float(min(1.0, np.sqrt(needed / rows)))
