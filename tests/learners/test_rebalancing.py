import numpy as np
import pandas as pd
import pytest
from imblearn.over_sampling import SMOTE
from scipy.special import expit
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import StandardScaler

from ensdiv_core import InputError, TeamClassifier
from ensdiv_core.candidates.learner import LearnerCandidate
from ensdiv_core.candidates.stored import TeamRecipe
from ensdiv_core.candidates.trainer import Trainer
from ensdiv_core.learners.rebalancing import with_rows_repeated, with_smote
from ensdiv_core.learners.recipe import Classifier
from ensdiv_core.learners.registry import CLASSIFIERS, LEARNERS
from ensdiv_core.measures.five_scores import auc
from ensdiv_core.tables.layout import Layout
from ensdiv_core.tables.task import Task
from ensdiv_core.team_model.combiner import Combiner
from ensdiv_core.team_model.file import SavedModel
from ensdiv_core.workflows.model import train_model


def rare(n_rows, slope=1.5, seed=0):
    """About a tenth of the rows are positive. The true probabilities come second."""
    rng = np.random.default_rng(seed)
    X = pd.DataFrame(rng.normal(size=(n_rows, 6))).add_prefix("x")
    truth = expit(slope * X["x0"].to_numpy() - 2.7)
    return Task(X, (rng.random(n_rows) < truth).astype(int), "y", ("no", "yes"), 1), truth


def candidate(key, way, **settings):
    return LearnerCandidate.of(Classifier(key, settings), rebalancing=way)


@pytest.mark.parametrize("way", ["weights", "smote"])
def test_the_fit_is_the_one_made_by_hand(way):
    task, _ = rare(400)
    X, y = StandardScaler().fit_transform(task.X), task.y
    if way == "smote":
        theirs = LogisticRegression().fit(*SMOTE(random_state=0).fit_resample(X, y))
    else:
        theirs = LogisticRegression(class_weight="balanced").fit(X, y)
    calibrated = candidate("logistic", way).fit(task, Trainer()).model
    np.testing.assert_allclose(calibrated.model.model[-1].coef_, theirs.coef_, atol=1e-6)


@pytest.mark.parametrize("way", ["weights", "smote"])
@pytest.mark.parametrize("key", ["logistic", "lda", "svm", "knn"])
def test_the_probabilities_come_back_to_the_true_share(key, way):
    (task, _), (new, truth) = rare(1200), rare(3000, seed=1)
    probabilities = candidate(key, way).fit(task, Trainer()).probabilities(new.X)[:, 1]
    assert probabilities.mean() == pytest.approx(truth.mean(), abs=0.025)
    assert np.corrcoef(probabilities, truth)[0, 1] > 0.4


def test_smote_finds_nothing_in_noise():
    """With SMOTE before the folds, the neighbours would have an AUC above 0.9 here."""
    task, _ = rare(1500, slope=0)
    cv, knn = Trainer().cross_validation(task), candidate("knn", "smote")
    probabilities = np.concatenate([knn.predict_fold(cv, number) for number in range(5)])
    truth = np.concatenate([task.y[fold.test] for fold in cv.folds])
    assert auc(probabilities.T[None], truth, 1)[0] == pytest.approx(0.5, abs=0.08)


def test_tiny_classes_are_filled_as_far_as_they_can_be():
    y = np.repeat([0, 1, 2], [20, 2, 1])
    assert np.bincount(with_smote(np.arange(23.0)[:, None], y, 0)[1]).tolist() == [20, 20, 1]
    assert np.bincount(y[with_rows_repeated(y, 0)]).tolist() == [20, 20, 20]


@pytest.mark.slow
@pytest.mark.parametrize("way", ["weights", "smote"])
def test_every_classifier_is_rebalanced_and_saved(messy, way):
    task = messy.take(np.flatnonzero((messy.y > 0) | (np.arange(120) % 3 == 0)))
    few_trees = {
        key: {s.name: 8 for s in LEARNERS[key].settings if s.name == "n_estimators"}
        for key in CLASSIFIERS
    }
    members = [candidate(key, way, **few_trees[key]) for key in CLASSIFIERS]
    recipe = TeamRecipe(Trainer(), members, Combiner.equal("soft", len(members)))
    model = train_model(task, recipe, Layout())
    loaded = SavedModel.from_bytes(model.to_bytes())
    expected = model.team.predict_proba(messy.X)
    np.testing.assert_allclose(loaded.estimator.predict_proba(messy.X), expected, atol=1e-5)


def test_the_strong_set_alone_is_not_silently_left_as_it_is(wine):
    with pytest.raises(InputError, match="classifiers that have settings"):
        TeamClassifier(rare_classes="smote").fit(wine.X, wine.y)
    with pytest.raises(InputError, match="one of weights, smote"):
        TeamClassifier(["tree", "knn"], rare_classes="SMOTE").fit(wine.X, wine.y)
