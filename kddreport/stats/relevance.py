"""Which columns have a detectable relation to the target: by trend, by shape, or with others."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from scipy.special import chdtri, chndtrinc

from kddreport.core.arrays import blocks
from kddreport.core.threads import spread
from kddreport.stats.association import (
    Association,
    kruskal_wallis,
    means_test,
    pearson_chi_square,
    table_test,
    tally,
    trend_test,
)
from kddreport.stats.correlation import unit_rows
from kddreport.stats.indicators import Design
from kddreport.stats.joint import JointPair, crossed_terciles, products
from kddreport.stats.ranks import Ranks, commonest
from kddreport.stats.target import Target

TooFew = Literal["rows-for-columns", "rows", "minority"]

MIN_ROWS = 40
MIN_MINORITY = 5  # rows outside the largest class
POWER = 0.8
USUAL_LEVEL = 0.005
WEAK, MANY_WEAK = 0.2, 3  # so many relations below this strength make weak ones the norm
# A reader who runs the textbook test or sees such an r must not be told of no relation, even
# where a few rows make it and the corrected tests are right to doubt it.
TEXTBOOK_LEVEL = 0.0025
EVIDENT_R = 0.45
RESIDUAL_LEVEL = 0.001  # the same, for a regression that holds the related columns too
# Shares of the level, as in a weighted Bonferroni correction: the likelier a kind of relation,
# the more its test gets. They were set on the planted tables of tests/planted.py.
SIDE_TESTS = 0.2  # each test but a column's main one
JOINT_TESTS = 0.15  # each joint test, shared among the partners
EXPLAINERS = 30
JOINT_CLASSES = 6  # the joint test pools the rarer classes, or its cells would be empty
PLACES = 120  # the joint tests see each value as one of so many quantiles
BLOCK_CELLS = 200_000  # columns are tested in blocks that fit the processor's cache


@dataclass(frozen=True)
class Relevance:
    related: np.ndarray  # per column: it passed one of the tests
    p: np.ndarray  # its best p-value alone, weighted by test
    strength: np.ndarray  # 0 to 1, on the scale of |r|; for ranking
    partner: np.ndarray  # for a column related only jointly, the other column; else -1
    detectable: float  # the weakest |r| (or η) that so many rows show four times in five
    too_few: TooFew | None  # why the tests cannot tell, if they cannot
    conditional: tuple[int, ...] = ()  # related only once the other related columns are allowed for
    pairs: tuple[JointPair, ...] = ()  # those that passed a joint test

    @property
    def can_tell(self) -> bool:
        return self.too_few is None


def assess(columns: np.ndarray, nominal: np.ndarray, target: Target) -> Relevance:
    """Test every column against the target. Nominal columns hold level codes."""
    rows, count = columns.shape
    nominal, forms = np.asarray(nominal, dtype=bool), _TargetForms.of(target)
    parts = blocks(columns.T, BLOCK_CELLS)
    tested = spread(lambda at: _test_alone(columns[:, at], nominal[at], forms), parts, len(parts))
    p, p_spread, is_evident, share, places = map(np.concatenate, zip(*tested, strict=True))

    level = _level(rows, np.minimum(p, p_spread), share)
    shifts = (p < level) | is_evident
    related, partner = shifts | (p_spread < level), np.full(count, -1)
    detectable, too_few = _detectable(forms, max(level, TEXTBOOK_LEVEL)), _too_few(count, target)
    if too_few:
        return Relevance(related, p, np.sqrt(share), partner, detectable, too_few)

    pairs = _joint_pairs(places, related, share, forms, level)
    widens_only = related & ~shifts
    for pair in pairs:
        # A pair is of use only whole, so the partner counts as related too.
        for one, two in ((pair.column, pair.partner), (pair.partner, pair.column)):
            if not related[one]:
                related[one], partner[one] = True, two
                share[one] = max(share[one], pair.share)
    if widens_only.any():
        # A factor of a product widens the target's spread, so it passed alone and has no partner.
        tried = products(places, np.flatnonzero(~shifts), forms.coarse, forms.ranked)
        pairs += [pair for pair in tried if pair.p < level * JOINT_TESTS]
    conditional = np.empty(0, int)
    if related.any() and not related.all():
        pending = np.flatnonzero(~related)
        chance = _test_residuals(columns, nominal, forms, np.where(related, share, -1), pending)
        conditional = pending[chance < RESIDUAL_LEVEL]
        related[conditional] = True
    strength = np.sqrt(share)
    return Relevance(
        related, p, strength, partner, detectable, None, tuple(conditional.tolist()), tuple(pairs)
    )


def _too_few(columns: int, target: Target) -> TooFew | None:
    rows = len(target.values)
    if columns >= rows:
        return "rows-for-columns"
    if rows < MIN_ROWS:
        return "rows"
    return "minority" if rows - target.present[1].max() < MIN_MINORITY else None


def _level(rows: int, p: np.ndarray, share: np.ndarray) -> float:
    """The p-value below which a column's main test counts.

    False alarms add up over columns and tests, so power to spare is spent on avoiding them.
    Not so in a table of many weak relations, where one more is likelier real than luck.
    """
    level = float(np.clip(1 / rows, 0.0005, 0.02))
    weak = (p < USUAL_LEVEL) & (share < WEAK**2)
    return max(level, USUAL_LEVEL) if weak.sum() >= MANY_WEAK + len(p) // 50 else level


@dataclass(frozen=True)
class _TargetForms:
    """The target in the forms that the tests need."""

    raw: Target
    ranked: Target  # the classes, or the number's normal scores
    mid_ranks: Target  # the classes, or the number's ranks
    fine: np.ndarray  # classes, or quintiles of the number
    coarse: np.ndarray  # the commonest classes, or terciles of the number

    @classmethod
    def of(cls, target: Target) -> "_TargetForms":
        if target.classes is not None:
            pooled = commonest(target.values, JOINT_CLASSES)
            return cls(target, target, target, target.present[0], pooled)
        ranks = Ranks.of(target.values[None])
        return cls(
            target,
            Target(ranks.normal_scores()[0], None),
            Target(ranks.mid_ranks()[0], None),
            ranks.bins(5, np.array([False]))[0],
            ranks.quantiles(3)[0],
        )

    @property
    def freedom(self) -> int:
        """The degrees of freedom of a trend against it."""
        return 1 if self.raw.classes is None else max(1, int(self.fine.max()))


def _test_alone(
    columns: np.ndarray, nominal: np.ndarray, forms: _TargetForms
) -> tuple[np.ndarray, ...]:
    """Five results a column.

    Its best weighted p-value for the target's level, and that for a number's spread; whether a
    textbook finds its relation evident; its largest share; and its places for the joint tests.
    """
    variables = np.ascontiguousarray(columns.T, dtype=float)
    count, rows = variables.shape
    ranks = Ranks.of(variables)
    bins = ranks.bins(5, nominal)
    widths = bins.max(axis=1) + 1
    unordered = nominal & (widths > 2)
    p, p_spread, p_textbook, share = np.ones(count), np.ones(count), np.ones(count), np.zeros(count)

    def record(
        which: np.ndarray, found: Association, weight: np.ndarray | float, best: np.ndarray = p
    ) -> None:
        best[which] = np.minimum(best[which], found.p / weight)
        share[which] = np.maximum(share[which], found.share)

    ordered = ~unordered
    record(ordered, trend_test(ranks.normal_scores()[ordered], forms.ranked), 1.0)
    # Ranks mute a relation that lives in a long tail, which the r on the page would show.
    record(ordered, trend_test(variables[ordered], forms.raw), SIDE_TESTS)
    # Between classes this is Kruskal and Wallis's test, and with a number Spearman's.
    of_ranks = forms.mid_ranks.explained(ranks.mid_ranks()[ordered].T)
    p_textbook[ordered] = kruskal_wallis(of_ranks, forms.freedom, rows)
    if (r := forms.raw.correlation(variables.T)) is not None:
        # A small table gives such an r by chance, so there it must be five standard errors.
        p[ordered & (np.abs(r) >= max(EVIDENT_R, 5 / np.sqrt(rows)))] = 0.0

    classes = int(forms.fine.max()) + 1
    for width in np.unique(widths[widths > 1]).tolist():
        alike = widths == width
        weight = np.where(unordered[alike], 1.0, SIDE_TESTS)
        counts = tally(bins[alike] * classes + forms.fine, width * classes)
        counts = counts.reshape(-1, width, classes)
        if forms.raw.classes is None:
            record(alike, means_test(bins[alike], width, forms.ranked.values), weight)
            record(alike, table_test(counts[:, None]), SIDE_TESTS / 2, p_spread)
        else:
            record(alike, table_test(counts[:, None]), weight)
            p_textbook[alike & unordered] = pearson_chi_square(counts[unordered[alike]])

    places = ranks.quantiles(PLACES).astype(np.int8)
    for at in np.flatnonzero(unordered):
        places[at] = commonest(bins[at], 3) * (PLACES // 3)
        if forms.raw.classes is None:
            sums = np.bincount(bins[at], unit_rows(forms.mid_ranks.values))
            between = (sums**2 / np.bincount(bins[at])).sum()
            p_textbook[at] = kruskal_wallis(between, widths[at] - 1, rows)
    return p, p_spread, p_textbook < TEXTBOOK_LEVEL, share, places


def _test_residuals(
    columns: np.ndarray,
    nominal: np.ndarray,
    forms: _TargetForms,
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
    if forms.raw.classes is None:
        wanted = forms.raw.values[:, None]
    else:
        indicators = np.eye(forms.coarse.max() + 1)[forms.coarse]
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
    places: np.ndarray, related: np.ndarray, share: np.ndarray, forms: _TargetForms, level: float
) -> list[JointPair]:
    """The best partners of the columns that passed no test alone, the surest pair first."""
    pending, strongest = np.flatnonzero(~related), np.argsort(-share, kind="stable")
    pairs = crossed_terciles(places // (PLACES // 3), pending, strongest, forms.coarse)
    pairs += products(places, pending, forms.coarse, forms.ranked)
    passed = (pair for pair in pairs if pair.p < level * JOINT_TESTS)
    return sorted(passed, key=lambda pair: pair.p)


def _detectable(forms: _TargetForms, level: float) -> float:
    needed = chndtrinc(chdtri(forms.freedom, level), forms.freedom, 1 - POWER)
    return float(min(1.0, np.sqrt(needed / len(forms.fine))))
