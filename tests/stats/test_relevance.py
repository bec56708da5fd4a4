import numpy as np
import pytest
from scipy import stats

from kddreport.stats.relevance import assess
from kddreport.stats.target import Target


def two(flags):
    return Target(flags.astype(int), ("no", "yes"))


def measured(columns, target):
    return assess(columns, np.zeros(columns.shape[1], dtype=bool), target)


@pytest.mark.parametrize("width", [4, 300])
def test_an_xor_pair_name_each_other(width):
    columns = np.random.default_rng(0).normal(size=(800, width))
    relevance = measured(columns, two(columns[:, -1] * columns[:, -2] > 0))
    assert relevance.partner[-2:].tolist() == [width - 1, width - 2]
    assert relevance.related[:-2].mean() < 0.02


def test_a_measure_whose_effect_flips_with_a_category_is_related():
    rng = np.random.default_rng(1)
    measure, category = rng.normal(size=600), np.arange(600) % 4 % 3
    number = measure * np.where(category == 0, 1, -1) + rng.normal(size=600)
    relevance = assess(np.c_[measure, category], np.array([False, True]), two(number > 0))
    assert relevance.related.all()
    assert relevance.partner.tolist() == [1, 0]


def test_strength_is_on_the_scale_of_r_for_every_kind_of_column():
    rng = np.random.default_rng(2)
    measure, levels, idle = rng.normal(size=5000), *rng.integers(300, size=(2, 5000))
    flag = np.arange(5000) % 2
    number = 0.5 * (measure + (2 * flag - 1) + (2 * (levels % 2) - 1) + rng.normal(size=5000))
    nominal = np.array([False, True, True, True])
    relevance = assess(np.c_[measure, flag, levels, idle], nominal, Target(number, None))
    assert relevance.related.tolist() == [True, True, True, False]
    assert relevance.strength[:3] == pytest.approx([0.5] * 3, abs=0.04)
    assert relevance.strength[3] < 0.15


def test_a_category_that_gives_the_class_away_has_full_strength():
    levels = np.arange(300) % 6
    relevance = assess(levels[:, None], np.array([True]), two(levels % 2))
    assert relevance.strength == pytest.approx([1])


def test_a_large_r_counts_even_if_one_row_makes_it(monkeypatch):
    values = np.random.default_rng(3).normal(size=(200, 2))
    values[0] = 60
    column, target = values[:, :1], Target(values[:, 1], None)
    assert measured(column, target).related.all()
    monkeypatch.setattr("kddreport.stats.relevance.EVIDENT_R", 1.0)
    assert not measured(column, target).related.any()


def textbook_p(column, is_nominal, target):
    if is_nominal and target.classes:
        return stats.chi2_contingency(stats.contingency.crosstab(column, target.values).count)[1]
    if not (is_nominal or target.classes):
        return stats.spearmanr(column, target.values)[1]
    groups, values = (column, target.values) if is_nominal else (target.values, column)
    return stats.kruskal(*(values[groups == one] for one in np.unique(groups)))[1]


@pytest.mark.parametrize("is_nominal", [False, True])
@pytest.mark.parametrize("classes", [None, ("common", "rare", "rarer")])
def test_what_a_textbook_test_finds_is_never_called_unrelated(is_nominal, classes):
    rng = np.random.default_rng(7)
    latent = rng.normal(size=3000)
    target = Target(np.searchsorted([1.5, 2.2], latent) if classes else np.exp(latent), classes)
    borderline = 0
    for effect in np.linspace(0.02, 0.2, 120):
        column = np.exp(effect * latent + rng.normal(size=3000)).round().clip(0, 7)
        p = textbook_p(column, is_nominal, target)
        borderline += 0.0005 < p < 0.0024
        assert p > 0.0024 or assess(column[:, None], np.array([is_nominal]), target).related.all()
    assert borderline >= 2


def test_the_detectable_r_is_shown_about_four_times_in_five():
    rng = np.random.default_rng(4)
    number = rng.normal(size=300)
    target = Target((number - number.mean()) / number.std(), None)
    r = measured(rng.normal(size=(300, 1)), target).detectable
    columns = r * target.values[:, None] + np.sqrt(1 - r**2) * rng.normal(size=(300, 200))
    assert 0.72 < np.mean([measured(c[:, None], target).related for c in columns.T]) < 0.9


def test_many_weak_relations_lower_the_bar():
    rng = np.random.default_rng(5)
    basis, _ = np.linalg.qr(np.c_[np.ones(2000), rng.normal(size=(2000, 5))])
    target = Target(basis[:, 1], None)
    weak = 0.0645 * basis[:, 1:2] + basis[:, 2:]  # each at p ≈ 0.004
    assert not measured(weak[:, :1], target).related.any()
    assert measured(weak, target).related.all()


@pytest.mark.parametrize(
    ("rows", "width", "minority", "can_tell"),
    [(100, 5, 50, True), (30, 5, 15, False), (100, 150, 50, False), (100, 5, 3, False)],
)
def test_it_knows_when_it_cannot_tell(rows, width, minority, can_tell):
    columns = np.random.default_rng(6).normal(size=(rows, width))
    assert measured(columns, two(np.arange(rows) < minority)).can_tell is can_tell
