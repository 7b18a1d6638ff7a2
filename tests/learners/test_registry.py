import numpy as np
import pytest
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

from ensdiv_core.candidates.trainer import TUTORIAL
from ensdiv_core.learners.registry import LEARNERS
from tests.helpers import candidates


@pytest.mark.parametrize("C", [0.01, 1.0, 5.0])
def test_logistic_regressions_c_means_the_same_under_every_scikit_learn(sonar, C):
    X, y = sonar.X.to_numpy(), sonar.y
    model = LEARNERS["logistic"].build({"C": C}, 0).set_params(tol=1e-10).fit(X, y)
    # At the optimum, the weights are C times the features' products with the residuals.
    residuals = y - expit(model.decision_function(X))
    np.testing.assert_allclose(model.coef_[0], C * residuals @ X, atol=1e-3 * C)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
def test_the_tutorials_logistic_regression_has_3000_iterations(wine):
    cv, [logistic] = TUTORIAL.cross_validation(wine), candidates("logistic")
    [(train, test)] = cv.folds
    X = wine.X.to_numpy()
    theirs = LogisticRegression(max_iter=3000).fit(X[train], wine.y[train])
    ours = logistic.fit_fold(cv, 0)
    assert ours.model[-1].max_iter == 3000
    assert ours.predict(wine.X.iloc[test]).tolist() == theirs.predict(X[test]).tolist()
