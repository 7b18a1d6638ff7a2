import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold, cross_val_predict, train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from ensdiv_core import InputError
from ensdiv_core.models.catalogue import CATALOGUE, Recipe
from ensdiv_core.models.out_of_fold import TUTORIAL, Validation, predict_out_of_fold

pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
TWO = [Recipe("svm"), Recipe("logistic")]


def test_predictions_are_scikit_learns_with_scaling_inside_each_fold(sonar):
    predicted = predict_out_of_fold(sonar, TWO, Validation(seed=3))
    model = make_pipeline(StandardScaler(), LogisticRegression(max_iter=1000))
    folds = StratifiedKFold(5, shuffle=True, random_state=3)
    expected = cross_val_predict(model, sonar.X, sonar.y, cv=folds)
    assert np.array_equal(predicted.predictions["Logistic"], expected[predicted.rows])


def test_the_tutorials_recipe_is_one_unscaled_split(sonar):
    X, X_test, y, _ = train_test_split(sonar.X, sonar.y, test_size=0.3, random_state=1)
    predicted = predict_out_of_fold(sonar, TWO, TUTORIAL)
    assert np.array_equal(predicted.predictions["SVM"], SVC().fit(X, y).predict(X_test))


def test_every_classifier_trains_on_a_messy_table(messy):
    predicted = predict_out_of_fold(messy, [Recipe(key) for key in CATALOGUE], Validation())
    assert not predicted.failures
    assert predicted.diversity().accuracy.min() > 0.6


def test_one_failure_leaves_the_others(messy):
    hopeless = Recipe("knn", {"n_neighbors": 200})
    predicted = predict_out_of_fold(messy, [*TWO, hopeless], Validation())
    assert list(predicted.predictions) == ["SVM", "Logistic"]
    assert "kNN could not be trained: Expected n_neighbors" in predicted.notices[0]
    with pytest.raises(InputError, match="Fewer than two"):
        predict_out_of_fold(messy, [TWO[0], hopeless], Validation())


def test_rows_are_shown_with_their_numbers_in_the_file(messy, messy_frame):
    predicted = predict_out_of_fold(messy, TWO, Validation())
    shown = predicted.show_rows(np.array([5, 50]), ["SVM"])
    assert shown["grade (true)"].tolist() == messy_frame["grade"][shown.index - 1].tolist()
    assert shown["=1+1"].tolist() == messy_frame["=1+1"][shown.index - 1].tolist()
