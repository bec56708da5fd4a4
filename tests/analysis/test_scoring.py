import numpy as np
import pandas as pd
import pytest
from noise_tables import noise_table
from samples import factor_table
from sklearn.decomposition import PCA
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import balanced_accuracy_score
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import kddreport
from kddreport.analysis import scoring
from kddreport.analysis.scoring import cross_validate
from kddreport.stats.validation import Folds


def fitted(frame, **options):
    return kddreport.build(frame, "y", **options).outcome.fit


def scored(frame, **options):
    return cross_validate(fitted(frame, **options))


def best(scores):
    return max(one.score for trial in scores.trials.values() for one in trial.results.values())


@pytest.mark.parametrize(
    ("inputs", "steps"), [("all", []), ("projected", [StandardScaler(), PCA(2)])]
)
def test_agrees_with_a_scikit_learn_pipeline(inputs, steps):
    fit = fitted(factor_table(200, 6, classes=3), components=2)
    folds = Folds.stratified(fit.training.target, 42, None)
    model = make_pipeline(*steps, StandardScaler(), LogisticRegression(class_weight="balanced"))
    truth = folds.target.values
    guess = cross_val_predict(model, fit.matrix[folds.rows], truth, cv=PredefinedSplit(folds.fold))
    ours = cross_validate(fit).trials[inputs].results["linear"].score
    assert ours == pytest.approx(balanced_accuracy_score(truth, guess))


def test_selecting_from_noise_earns_nothing():
    """Selected once on all the rows, these columns would score about 90%."""
    scores = scored(noise_table(80, 600), selector="kbest", keep=20)
    assert scores.trials["selected"].columns == (20, 20)
    assert best(scores) < 0.68


@pytest.mark.parametrize("balance", ["over", "smote"])
def test_balancing_does_not_reach_the_scored_rows(balance):
    frame = noise_table(300, 8).assign(y=["rare"] * 45 + ["common"] * 255)
    scores = scored(frame, balance=balance)
    assert scores.rows == 240
    assert best(scores) < 0.62


def test_twins_are_not_scored_against_each_other():
    scores = scored(pd.concat([noise_table(90, 5)] * 4), split="plain")
    assert scores.rows <= 90
    assert best(scores) < 0.66


def test_groups_share_a_fold():
    people = noise_table(150, 5).assign(person=[f"person {at}" for at in range(150)])
    frame = pd.concat([people] * 5)
    frame["x0"] += np.random.default_rng(1).normal(0, 0.01, len(frame))
    assert best(scored(frame, split="plain")) > 0.7
    grouped = scored(frame)
    assert best(grouped) < 0.62
    # 600 rows, but only 120 people's worth of evidence.
    assert grouped.trials["all"].results["linear"].error == pytest.approx(0.5 / 120**0.5, rel=0.15)


def test_a_category_reaches_the_models_but_not_the_components():
    frame = noise_table(200, 3)
    frame["colour"] = np.where(frame.y == "yes", "red", np.resize(["green", "blue"], 200))
    trials = scored(frame, keep_column=["colour"]).trials
    assert trials["all"].columns == (4, 4)
    assert trials["selected"].results["tree"].score == 1
    assert trials["projected"].results["tree"].against_all == "lower"


def test_a_number_is_scored_by_r_squared():
    scores = scored(factor_table(300, 6, classes=0), route="pca")
    assert (list(scores.trials), scores.classes, scores.chance) == (["all", "projected"], 0, 0)
    assert scores.trials["all"].results["linear"].score == pytest.approx(0.85, abs=0.05)


def test_says_why_there_are_no_scores():
    assert scored(factor_table(11, 3, classes=0)) == "few-rows"
    assert scored(factor_table(20, 40, classes=0), components=15) == "cannot-refit"


@pytest.mark.parametrize("for_classes", [True, False])
def test_a_wide_table_gets_the_linear_models_own_answers(for_classes):
    rng = np.random.default_rng(0)
    rows = rng.normal(size=(80, 3)) @ rng.normal(size=(3, 400)) + rng.normal(size=(80, 400))
    learn, held = rows[:60] - rows[:60].mean(axis=0), rows[60:] - rows[:60].mean(axis=0)
    answers = learn[:, 0] > 0 if for_classes else learn[:, 0]
    few, unseen = scoring._within_rows(learn, held)
    model = scoring._learners(for_classes, 1, 0)["linear"]
    expected = model.fit(learn, answers).predict(held).astype(float)
    assert few.shape == (60, 59)
    assert model.fit(few, answers).predict(unseen).astype(float) == pytest.approx(
        expected, abs=1e-6
    )


def test_a_table_too_wide_to_thin_gets_three_folds(monkeypatch):
    monkeypatch.setattr(scoring, "SCORED_CELLS", 100)
    assert kddreport.build(factor_table(), "y").outcome.diagnostics.scores.folds == 3
