import numpy as np
import pytest

from kddreport.stats.separability import better_plane, grade, separability
from kddreport.stats.target import Target


def classes(codes):
    return Target(codes.astype(int), tuple("abcdefgh"[: int(codes.max()) + 1]))


def cloud(rows=600, width=2, seed=0):
    return np.random.default_rng(seed).normal(size=(rows, width))


@pytest.mark.parametrize(
    ("gap", "minority", "expected"),
    [
        (0, 0.5, "little"),
        (1.2, 0.5, "partial"),
        (4, 0.5, "clear"),
        (0, 0.03, "little"),
        (2.2, 0.03, "partial"),  # the rare class is found, but outnumbered where it lies
        (6, 0.03, "clear"),
    ],
)
def test_the_grade_follows_the_gap_whatever_the_balance(gap, minority, expected):
    codes = np.arange(2000) < 2000 * minority
    plane = cloud(2000) + np.outer(codes, [gap, 0])
    assert grade(separability(plane, classes(codes), 0)) == expected


def test_curved_shapes_count():
    plane = cloud()
    ring, xor = np.hypot(*plane.T) > 1.2, plane.prod(axis=1) > 0
    for target in (classes(ring), classes(xor), Target(plane[:, 0] ** 2, None)):
        assert grade(separability(plane * [1000, 1], target, 0)) == "clear"


def test_a_few_lucky_rows_earn_no_grade():
    target = classes(np.arange(200) < 8)
    grades = [grade(separability(cloud(200, seed=seed), target, 0)) for seed in range(100)]
    assert grades.count("little") >= 95


def test_two_classes_that_mix_are_named_and_a_lone_row_is_not_scored():
    codes = np.append(np.arange(599) % 3, 3)
    score = separability(cloud() + np.outer(codes == 0, [9, 0]), classes(codes), 0)
    assert (score.classes, score.chance, score.overlap) == (3, 1 / 3, ("b", "c"))


def test_groups_stay_in_one_fold():
    groups = np.repeat(np.arange(60), 10)
    plane, target = cloud(60)[groups] + 0.01 * cloud(), classes(groups % 2)
    assert separability(plane, target, 0).value > 0.5
    assert separability(plane, target, 0, groups).value < 0.25


def test_too_few_rows_give_no_score():
    assert separability(cloud(6), classes(np.arange(6) % 2), 0) is None
    assert separability(cloud(50), classes(np.arange(50) == 0), 0) is None


@pytest.mark.parametrize(("axis", "expected"), [(0, False), (4, True)])
def test_a_better_plane_is_offered_only_when_the_signal_lies_elsewhere(axis, expected):
    scores = cloud(width=6)
    target = classes(scores[:, axis] + 0.5 * cloud(seed=1)[:, 0] > 0)
    better = better_plane(scores, target, separability(scores[:, :2], target, 0), 0)
    assert axis in better[:2] if expected else better is None


def test_rows_that_coincide_vote_together():
    rng = np.random.default_rng(0)
    spot = rng.integers(0, 6, 3000)
    is_event = rng.random(3000) < np.where(spot % 2, 0.56, 0.44)
    plane, target = rng.normal(size=(6, 2))[spot], Target(is_event * 1, ("no", "yes"))
    by_rule = np.mean([(spot % 2 == one)[is_event == one].mean() for one in (0, 1)])
    assert separability(plane, target, 0).raw == pytest.approx(by_rule)
