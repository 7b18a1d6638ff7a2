"""The strong set, from its learners to a saved team."""

import warnings
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import approx_fprime
from sklearn.kernel_ridge import KernelRidge
from sklearn.model_selection import LeaveOneOut, cross_val_predict

from ensdiv_core import TeamClassifier, load_model, read_table
from ensdiv_core.candidates.out_of_fold import try_fold
from ensdiv_core.candidates.trainer import Trainer
from ensdiv_core.learners.registry import STRONG_SET
from ensdiv_core.learners.strong import kernel
from ensdiv_core.learners.strong.network import Network
from ensdiv_core.learners.strong.rows import TrainingRows, with_early_stopping
from ensdiv_core.learners.validation import Validation
from ensdiv_core.tables.task import Task
from tests.helpers import candidates, trained_on

each_learner = pytest.mark.parametrize("key", STRONG_SET)


@pytest.mark.parametrize("n_classes", [2, 3])
def test_the_networks_gradient_and_stock_twin(n_classes):
    rng, sizes = np.random.default_rng(0), [4, 5, 3, n_classes]
    X, y = rng.normal(size=(20, 4)), rng.integers(n_classes, size=20)
    values = rng.normal(0, 0.5, len(Network(sizes).values))
    network, gradient = Network(sizes, values), Network(sizes, np.zeros_like(values))
    network.write_gradient(X, y, gradient)
    expected = approx_fprime(values, lambda moved: 20 * Network(sizes, moved).log_loss(X, y))
    assert gradient.values == pytest.approx(expected, abs=1e-4)
    stock = network.as_stock().predict_proba(X)
    assert -np.log(stock[np.arange(20), y]).mean() == pytest.approx(network.log_loss(X, y))


def test_the_kernel_model_is_scikit_learns_kernel_ridge():
    X = np.random.default_rng(0).normal(size=(30, 3))
    targets = np.eye(2)[(X[:, 0] * X[:, 1] > 0).astype(int)] - 0.5
    tuned = kernel._tune(X, targets)
    twin = KernelRidge(tuned.penalty, kernel="rbf", gamma=tuned.gamma)
    left_out = cross_val_predict(twin, X, targets, cv=LeaveOneOut())
    assert tuned.left_out == pytest.approx(left_out, abs=1e-3)
    expected = twin.fit(X, targets).dual_coef_
    assert kernel._coefficients(X, targets, X, tuned) == pytest.approx(expected, rel=0.02, abs=0.01)


@each_learner
def test_a_folds_test_rows_shape_nothing_of_its_model(messy, key):
    cv = Trainer().cross_validation(messy)
    test, X, y = cv.folds[0].test, messy.X.copy(), messy.y.copy()
    y[test], X.iloc[test[1:], 0] = (y[test] + 1) % 3, 1e6
    changed = replace(cv, task=replace(messy, X=X, y=y))
    [candidate] = candidates(key)
    before, after = (candidate.predict_fold(each, 0) for each in (cv, changed))
    assert after[0] == pytest.approx(before[0], abs=1e-5)
    assert np.mean(before.argmax(axis=1) == messy.y[test]) > 0.6


@each_learner
def test_tiny_classes_empty_columns_and_new_categories_are_borne(key):
    y = np.array([0] * 6 + [1] * 5 + [2])
    X = pd.DataFrame({"x": y * 1.0, "gaps": np.nan, "same": 1.0, "kind": list("aabbccddeeff")})
    task, [candidate] = Task(X, y, "y", ("a", "b", "c"), None), candidates(key)
    with warnings.catch_warnings(action="error"):
        warnings.filterwarnings("ignore", "The least populated class")
        cv = Trainer().cross_validation(task)
        assert [r for n in range(5) if isinstance(r := try_fold(cv, candidate, n), str)] == []
        found = candidate.fit(task, Trainer()).probabilities(X.assign(kind="new", x=1e30))
    assert found.sum(axis=1) == pytest.approx(np.ones(12))


def test_by_time_the_last_period_is_trained_on_too():
    y = np.arange(120) % 2
    X = pd.DataFrame({"early": y * (np.arange(120) < 100), "late": y * (np.arange(120) >= 100)})
    task = Task(X.astype(float), y, "y", ("a", "b"), 1, times=np.arange(120.0))
    model = trained_on(task, "tuned-forest")
    assert model.predict(task.X[100:]).tolist() == y[100:].tolist()


@pytest.mark.slow
@each_learner
def test_by_time_each_learner_learns_from_the_newest_of_many_rows(key):
    """Only the newest 1,500 rows show what the second column means."""
    y, is_new = np.arange(20_000) % 2, np.arange(20_000) >= 18_500
    signal = 2 * y - 1 + np.random.default_rng(0).normal(0, 0.1, 20_000)
    X = pd.DataFrame({"early": signal * ~is_new, "late": signal * is_new})
    task = Task(X, y, "y", ("a", "b"), 1, times=np.arange(20_000.0))
    model = trained_on(task, key)
    assert np.mean(model.predict(X[is_new]) == y[is_new]) > 0.95


@pytest.mark.parametrize(("times", "n_trained"), [(np.arange(11_000), 11_000), (None, 9900)])
def test_of_many_rows_only_the_newest_are_worth_a_second_fit(times, n_trained):
    X, y = pd.DataFrame(index=range(11_000)), np.arange(11_000) % 2
    rows = TrainingRows(X, y, Validation(times=times), 0)
    assert with_early_stopping(rows, lambda train, *_: (len(train), 7), 100) == n_trained


@pytest.mark.slow
def test_on_noise_the_team_is_unsure():
    rng = np.random.default_rng(0)
    X, new = rng.normal(size=(2, 150, 30))
    model = TeamClassifier(random_state=0, n_jobs=2).fit(X, np.arange(150) % 2)
    assert model.predict_proba(new).max(axis=1).mean() < 0.6


@pytest.mark.slow
def test_python_and_the_command_give_one_team(messy_file, ensdiv_json, tmp_path):
    flags = ["--classifiers", "strong", "--vote", "weighted", "--rule", "everyone"]
    found = ensdiv_json("team", messy_file, *flags, "--save", tmp_path / "team.skops")
    X = read_table(messy_file).frame.copy()
    y = X.pop("grade")
    model = TeamClassifier(rule="everyone", random_state=0, n_jobs=2).fit(X, y)
    assert found["weights"] == pytest.approx(model.weights_.to_dict())
    saved = load_model(tmp_path / "team.skops")
    assert saved.estimator.predict_proba(X) == pytest.approx(model.predict_proba(X), abs=1e-5)
    with pytest.warns(UserWarning):
        assert saved.predict(messy_file)["prediction"].tolist() == model.predict(X).tolist()
