from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold, cross_val_predict, train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from ensdiv_core import InputError
from ensdiv_core.candidates.trainer import TUTORIAL, Trainer
from ensdiv_core.learners.recipe import Classifier
from ensdiv_core.learners.registry import CLASSIFIERS, LEARNERS
from ensdiv_core.present.diversity.predictions import notices
from ensdiv_core.tables.task import Task
from tests.helpers import out_of_fold, trained_on

pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
TWO = [Classifier("svm"), Classifier("logistic")]


def test_predictions_are_scikit_learns_with_scaling_inside_each_fold(sonar):
    predicted = out_of_fold(sonar, TWO, Trainer(seed=3))
    model = make_pipeline(StandardScaler(), LogisticRegression(max_iter=1000))
    folds = StratifiedKFold(5, shuffle=True, random_state=3)
    expected = cross_val_predict(model, sonar.X, sonar.y, cv=folds)
    assert np.array_equal(predicted.classes[1], expected[predicted.rows])


def test_the_tutorials_recipe_is_one_unscaled_split(sonar):
    X, X_test, y, _ = train_test_split(sonar.X, sonar.y, test_size=0.3, random_state=1)
    predicted = out_of_fold(sonar, TWO, TUTORIAL)
    assert np.array_equal(predicted.classes[0], SVC().fit(X, y).predict(X_test))


def test_every_classifier_trains_on_a_messy_table(messy):
    def with_few_trees(key):
        return Classifier(
            key, {"n_estimators": 15} if "n_estimators" in Classifier(key).values else {}
        )

    predicted = out_of_fold(messy, list(map(with_few_trees, CLASSIFIERS)), Trainer())
    assert not predicted.failures
    assert predicted.diversity.accuracy.min() > 0.6


def test_a_failure_is_told_by_its_cause_in_the_table(sonar):
    y = np.arange(40) % 2
    flat = replace(sonar, X=pd.DataFrame({"grade": y * 1.0}), y=y)
    predicted = out_of_fold(flat, ["tree", "knn", "lda"])
    assert "LDA is left out: No feature varies within a class" in notices(predicted)[0]


def test_one_failure_leaves_the_others(messy):
    hopeless = Classifier("knn", {"n_neighbors": 200})
    predicted = out_of_fold(messy, [*TWO, hopeless], Trainer())
    assert predicted.names == ("SVM", "Logistic")
    assert "kNN is left out: It asks for 200 neighbours" in notices(predicted)[0]
    with pytest.raises(InputError, match="Fewer than two"):
        out_of_fold(messy, [TWO[0], hopeless], Trainer())


def test_rows_are_shown_with_their_numbers_in_the_file(messy, messy_frame, as_table):
    predicted = out_of_fold(messy, TWO, Trainer())
    shown = predicted.show_rows(np.array([5, 50]), ["SVM"], as_table(messy_frame).typed)
    assert shown["grade (true)"].tolist() == messy_frame["grade"][shown.index - 1].tolist()
    assert shown["=1+1"].tolist() == list(map(str, messy_frame["=1+1"][shown.index - 1]))
    assert list(shown)[2:] == list(messy_frame)


def test_groups_keep_a_patients_rows_from_teaching_each_other():
    rng = np.random.default_rng(0)
    patient = np.repeat(np.arange(40), 5)
    X = pd.DataFrame(rng.normal(size=(40, 6))[patient] + rng.normal(0, 0.01, (200, 6))).add_prefix(
        "x"
    )
    task, knn = Task(X, patient % 2, "y", ("a", "b"), 1), [Classifier("knn"), Classifier("tree")]
    assert out_of_fold(task, knn, Trainer()).diversity.accuracy.min() > 0.9
    grouped = out_of_fold(replace(task, groups=patient), knn, Trainer())
    assert grouped.diversity.accuracy.max() < 0.7


def test_a_slow_classifier_trains_on_a_stated_sample(sonar, monkeypatch):
    monkeypatch.setitem(LEARNERS, "svm", replace(LEARNERS["svm"], max_rows=50))
    assert "SVM on 50" in notices(out_of_fold(sonar, TWO))[0]
    pipeline = trained_on(sonar, TWO[0]).model.model
    assert pipeline[0]["numbers"][1].n_samples_seen_ == 50


@pytest.mark.parametrize("counts", [(5, 5, 1), (10, 1, 10), (95, 5)])
def test_tiny_classes_stop_no_classifier(counts):
    y = np.repeat(np.arange(len(counts)), counts)
    X = pd.DataFrame(np.random.default_rng(0).normal(size=(len(y), 3))).add_prefix("x")
    task = Task(X, y, "y", tuple("abc"[: len(counts)]), None)
    predicted = out_of_fold(task, [*TWO, Classifier("xgboost"), Classifier("lda")], Trainer())
    assert not predicted.failures
    assert np.isfinite(predicted.probabilities).all()
    assert bool(notices(predicted)) == (counts == (95, 5))
