"""A stack whose last step is any learner."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from ensdiv_core import InputError, TeamClassifier, choose_team
from ensdiv_core.learners.registry import META_LEARNERS
from ensdiv_core.runs.kinds import refits
from ensdiv_core.tables.layout import Layout
from ensdiv_core.team.held_out import of_team
from ensdiv_core.team.review import Review
from ensdiv_core.team.weights import fit_meta_learner
from ensdiv_core.team_model.decisions import CutOff
from ensdiv_core.team_model.file import SavedModel
from ensdiv_core.team_model.meta_learner import meta_features
from ensdiv_core.workflows.model import train_model
from ensdiv_core.workflows.team import TeamSpec
from tests.helpers import candidates, out_of_fold, predictions_of


def two_classes(of_the_second):
    return np.stack([1 - of_the_second, of_the_second], axis=-1)


def test_it_is_scikit_learns_model_on_the_members_probabilities():
    rng = np.random.default_rng(0)
    truth = rng.integers(2, size=400)
    members = expit(2 * truth - 1 + rng.normal(size=(3, 400)))
    stack = fit_meta_learner(predictions_of(truth, two_classes(members)), (0, 1, 2), "logistic")
    theirs = make_pipeline(StandardScaler(), LogisticRegression()).fit(members.T, truth)
    before_calibration = stack.model.model.model.predict_proba(meta_features(two_classes(members)))
    np.testing.assert_allclose(before_calibration, theirs.predict_proba(members.T), atol=1e-6)


def test_it_learns_what_weights_cannot():
    """The first model is right where the second is sure, and is else the wrong way round."""
    rng = np.random.default_rng(0)
    first, second = rng.random((2, 500))
    truth = (first > 0.5) == (second > 0.25)
    given = {"first": first, "second": second}
    how = {"aim": "accuracy", "rule": "everyone"}
    assert choose_team(truth, given, vote="stacked", **how).verdict.team_score < 0.85
    team = choose_team(truth, given, meta_learner="tree", **how)
    assert team.verdict.team_score > 0.95 and team.verdict.advice == "team"
    assert team.predict({"first": [0.9, 0.9], "second": [0.9, 0.1]}).tolist() == [True, False]
    assert "The meta-learner is Decision tree" in repr(team)


def test_rows_that_it_knows_by_heart_flatter_no_figure():
    rng = np.random.default_rng(0)
    truth, members = rng.integers(2, size=600), two_classes(rng.random((3, 600)))
    review = Review(predictions_of(truth, members), "stacked", "auc", meta_learner="tree")
    chosen = review.choose("everyone")
    by_heart = chosen.combiner.model.model.predict(meta_features(members))
    assert (by_heart == truth).all()
    held_out = of_team(chosen)
    accuracies = [np.mean(each.labels == truth) for _, each in held_out.splits]
    accuracies.append(np.mean(held_out.answers.labels == truth))
    assert max(chosen.verdict.team_score, chosen.score, *accuracies) < 0.58
    assert chosen.verdict.advice == "none"
    without = chosen.combiner.without(np.arange(300)).model.model
    assert np.mean(without.predict(meta_features(members[:, :300])) == truth[:300]) < 0.6


@pytest.fixture(scope="module")
def three_members(messy):
    return out_of_fold(messy, ["svm", "logistic", "knn"])


def recipe_with(key, predictions):
    stack = fit_meta_learner(predictions, (0, 1, 2), key)
    chosen = TeamSpec(rule="everyone").pick(Review(predictions, "soft", "accuracy"))
    return replace(chosen.recipe(candidates("svm", "logistic", "knn")), combiner=stack)


@pytest.mark.parametrize(
    "key",
    [k if k in ("tree", "svm") else pytest.param(k, marks=pytest.mark.slow) for k in META_LEARNERS],
)
def test_any_meta_learner_is_saved_in_stock_parts(messy, three_members, key):
    model = train_model(messy, recipe_with(key, three_members), Layout())
    loaded, expected = SavedModel.from_bytes(model.to_bytes()), model.team.predict_proba(messy.X)
    assert (expected.argmax(axis=1) == messy.y).mean() > 0.7
    np.testing.assert_allclose(loaded.estimator.predict_proba(messy.X), expected, atol=1e-5)
    np.testing.assert_allclose(loaded.probabilities(messy.X), expected, atol=1e-5)
    assert ("lightgbm" in loaded.card.versions) == (key == "lightgbm")
    assert loaded.needs_ensdiv == (key == "knora-u")


def test_a_stored_stack_is_trained_again_alike_and_takes_a_cut_off(
    sonar, store, runs_in_this_process
):
    recipe = recipe_with("xgboost", out_of_fold(sonar, ["svm", "logistic", "knn"]))
    run = refits.Refit("sonar.csv", Layout(), sonar, recipe).start(store, "")
    saved = SavedModel.from_bytes(refits.load(store, run)).deciding(CutOff(1, 0.9), "")
    expected = recipe.fit(sonar).predict_proba(sonar.X)
    again = SavedModel.from_bytes(saved.to_bytes())
    np.testing.assert_allclose(again.probabilities(sonar.X), expected, atol=1e-6)
    assert (again.estimator.predict(sonar.X) == sonar.labels[1 * (expected[:, 1] >= 0.9)]).all()
    other = replace(recipe, combiner=replace(recipe.combiner, learner="tree"))
    assert refits.Refit("sonar.csv", Layout(), sonar, other).start(store, "").id != run.id


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"meta_learner": "forest"}, "no classifier “forest”"),
        ({"meta_learner": "tree", "vote": "soft"}, "Only a stacked vote"),
    ],
)
def test_a_wrong_meta_learner_is_refused(settings, cause):
    with pytest.raises(InputError, match=cause):
        TeamClassifier(**settings).fit(pd.DataFrame({"x": range(20)}), [0, 1] * 10)
