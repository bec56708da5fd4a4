"""Tables with planted answers, and the checks that the statistics must pass on them."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from kddreport.core.options import Options
from kddreport.stats.noise import noise_columns
from kddreport.stats.relevance import assess
from kddreport.stats.signal import hidden_signal
from kddreport.stats.target import Target
from kddreport.steps.selector import Selector
from kddreport.training.candidates import Candidates

SIZES = (250, 400, 800, 2000, 6000)
TRAINING = 0.8  # the statistics see only the training rows
TASKS = ("two classes", "rare class", "many classes", "regression")

Rng = np.random.Generator
SHAPES: dict[str, Callable[[Rng, int], np.ndarray]] = {
    "normal": lambda rng, n: rng.normal(size=n),
    "uniform": lambda rng, n: rng.uniform(size=n),
    "heavy-tailed": lambda rng, n: rng.standard_t(3, n),
    "skewed": lambda rng, n: rng.lognormal(0, rng.uniform(0.7, 1.5), n),
    "mostly zero": lambda rng, n: (
        rng.exponential(size=n) * (rng.random(n) < rng.uniform(0.08, 0.25))
    ),
    "rating": lambda rng, n: rng.choice(5, n, p=rng.dirichlet([2, 2, 4, 8, 6])) + 1.0,
}


@dataclass(frozen=True)
class Planted:
    columns: np.ndarray
    target: Target
    noise: frozenset[int] = frozenset()
    useful: frozenset[int] = frozenset()  # related to the target, but to no other column

    @property
    def nominal(self) -> np.ndarray:
        return np.zeros(self.columns.shape[1], dtype=bool)


def standard(values: np.ndarray) -> np.ndarray:
    return (values - values.mean(axis=0)) / values.std(axis=0)


def cut(rng: Rng, latent: np.ndarray, task: str) -> Target:
    """A target of the given kind that rises with `latent`."""
    if task == "regression":
        return Target(np.exp(standard(latent) / 2) if rng.random() < 0.3 else latent, None)
    if task == "many classes":
        shares = rng.dirichlet(np.full(rng.integers(3, 9), 8))
    else:
        minority = rng.uniform(0.05, 0.1) if task == "rare class" else rng.uniform(0.35, 0.5)
        shares = np.array([1 - minority, minority])
    codes = np.searchsorted(np.quantile(latent, np.cumsum(shares)[:-1]), latent)
    return Target(codes, tuple(f"class {code}" for code in range(len(shares))))


def block(rng: Rng, factor: np.ndarray, count: int) -> np.ndarray:
    """Columns that all measure one factor."""
    loadings = rng.uniform(0.65, 0.92, count)
    errors = rng.normal(size=(len(factor), count)) * np.sqrt(1 - loadings**2)
    return factor[:, None] * loadings + errors


def noise(rng: Rng, rows: int, count: int) -> list[np.ndarray]:
    return [SHAPES[shape](rng, rows) for shape in rng.choice(list(SHAPES), count)]


def table(rng: Rng, rows: int, task: str, predictor: str | None, noises: int) -> Planted:
    """A correlated block, perhaps a lone predictor (or a joint pair), and noise columns."""
    factor, x, z, error = rng.normal(size=(4, rows))
    if predictor is None:
        useful, latent = [], factor + 0.6 * error
    elif predictor == "joint":
        useful = [x, z]
        latent = np.sign(x * z) + 0.4 * error if rng.random() < 0.5 else x * z + 0.3 * error
    elif predictor == "U-shaped":
        useful, latent = [x], standard(x**2) + 0.5 * factor + 0.4 * error
    else:
        useful = [SHAPES[predictor](rng, rows)]
        latent = standard(useful[0]) + 0.5 * factor + 0.4 * error
    target = cut(rng, latent, task)
    if predictor == "rating" and task == "rare class":
        # The top rating is common, so the rare class must sit at the bottom to stand out.
        target = cut(rng, -latent, task)
    return _assemble(rng, factor, target, useful, noises)


def modest(rng: Rng, rows: int, task: str, noises: int) -> Planted:
    """A lone predictor whose correlation with the target is 0.3 in the population."""
    factor, error = rng.normal(size=(2, rows))
    target = cut(rng, factor + 0.6 * error, task)
    useful = 0.3 * standard(target.values) + np.sqrt(0.91) * rng.normal(size=rows)
    # The block would share the target with it, so the block measures something else.
    return _assemble(rng, rng.normal(size=rows), target, [useful], noises)


def _assemble(
    rng: Rng, factor: np.ndarray, target: Target, useful: list[np.ndarray], noises: int
) -> Planted:
    rows = len(factor)
    parts = [*useful, *noise(rng, rows, noises), block(rng, factor, rng.integers(3, 9))]
    if rng.random() < 0.3:  # related to each other, not to the target: no noise
        parts.append(block(rng, rng.normal(size=rows), 4))
    lone = len(useful)
    return Planted(
        np.column_stack(parts),
        target,
        frozenset(range(lone, lone + noises)),
        frozenset(range(lone)),
    )


def components(columns: np.ndarray) -> tuple[np.ndarray, int]:
    """Standardised PCA scores, and how many components reach 80% of the variance."""
    left, singular, _ = np.linalg.svd(standard(columns), full_matrices=False)
    return left * singular, int(np.searchsorted(np.cumsum(singular**2) / columns.size, 0.8)) + 1


def noise_is_exact(rng: Rng, rows: int, task: str) -> bool:
    predictor = rng.choice([None, None, "normal", "U-shaped", "joint"])
    planted = table(rng, rows, task, predictor, rng.choice([0, 1, 1, 2, 3, 4]))
    related = assess(planted.columns, planted.nominal, planted.target).related
    return set(np.flatnonzero(noise_columns(planted.columns, related))) == planted.noise


def keeps(predictor: str, selector: str = Options.selector) -> Callable[[Rng, int, str], bool]:
    def check(rng: Rng, rows: int, task: str) -> bool:
        noises = rng.integers(4)
        if predictor == "modest":
            planted = modest(rng, rows, task, noises)
        else:
            planted = table(rng, rows, task, predictor, noises)
        names = tuple(map(str, range(len(planted.nominal))))
        candidates = Candidates(names, planted.columns, planted.nominal, planted.target)
        options = Options(selector=selector)
        chosen = Selector.chosen(options).select(candidates, options)
        return not chosen.nothing_related and planted.useful <= set(map(int, chosen.kept))

    return check


def hidden_is_found(rng: Rng, rows: int, task: str) -> bool:
    """The target follows the small difference between two near copies."""
    factor, common, difference, error = rng.normal(size=(4, rows))
    gap = rng.uniform(0.1, 0.3) * difference
    others = [block(rng, factor, rng.integers(3, 7)), *noise(rng, rows, rng.integers(3))]
    scores, kept = components(np.column_stack([common + gap, common - gap, *others]))
    found = hidden_signal(scores, kept, cut(rng, difference + rng.uniform(0.2, 0.6) * error, task))
    carrier = int(Target(difference, None).explained(scores).argmax())
    return found == carrier


def plain_signal_is_not_hidden(rng: Rng, rows: int, task: str) -> bool:
    planted = table(rng, rows, task, None, rng.integers(4))
    return hidden_signal(*components(planted.columns), planted.target) is None


def shuffled_raises_nothing(rng: Rng, rows: int, task: str) -> bool:
    planted = table(rng, rows, task, "skewed", rng.integers(6))
    shuffled = planted.target.take(rng.permutation(rows))
    return hidden_signal(*components(planted.columns), shuffled) is None


Check = Callable[[Rng, int, str], bool]
# Each check, with the share of tables that it must get right.
CHECKS: dict[str, tuple[Check, float]] = {
    "noise columns named exactly": (noise_is_exact, 0.98),
    "hidden signal found": (hidden_is_found, 0.98),
    "signal on PC1 not called hidden": (plain_signal_is_not_hidden, 0.98),
    "shuffled target raises no hidden signal": (shuffled_raises_nothing, 0.95),
    "joint pair kept": (keeps("joint"), 0.95),
    "U-shaped predictor kept": (keeps("U-shaped"), 0.95),
    "mostly-zero predictor kept": (keeps("mostly zero"), 0.95),
    "rating-like predictor kept": (keeps("rating"), 0.95),
    "predictor with r = 0.3 kept": (keeps("modest"), 0.95),
}


def outcomes(check: Check, repeats: int, seed: int = 0) -> np.ndarray:
    """Whether the check held, by size, task and repeat."""
    held = np.empty((len(SIZES), len(TASKS), repeats), dtype=bool)
    for size, task, repeat in np.ndindex(held.shape):
        rng = np.random.default_rng([seed, size, task, repeat])
        held[size, task, repeat] = check(rng, round(TRAINING * SIZES[size]), TASKS[task])
    return held
