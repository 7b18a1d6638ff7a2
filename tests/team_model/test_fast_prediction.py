"""The stock models are the slow twins of all that is fast here."""

import numpy as np
import pandas as pd
import pytest
from sklearn import config_context
from sklearn.datasets import make_classification
from sklearn.ensemble import StackingClassifier, VotingClassifier
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC

from ensdiv_core.learners.registry import CLASSIFIERS
from ensdiv_core.learners.trained import Trained
from ensdiv_core.tables.task import make_task
from ensdiv_core.team_model.combiner import Combiner
from ensdiv_core.team_model.fast.prediction import fast_shares
from ensdiv_core.team_model.fast.svm import FastSVM, tally_with_error
from ensdiv_core.team_model.importer import from_stock
from ensdiv_core.team_model.model import TeamModel, TrainedMember
from tests.helpers import stock_of
from tests.learners.global_settings import OTHER_SETTINGS
from tests.team_model.saved_models import catalogue_team, searched_team, stock_shares

pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")

TEAMS = {
    "recommended": lambda task: searched_team(task, "recommended"),
    "recommended svm": lambda task: searched_team(task, "recommended", "svm"),
    "published": lambda task: searched_team(task, "published"),
    "hard": lambda task: catalogue_team(task, "hard", ["svm", "tree"]),
    "soft": lambda task: catalogue_team(task, "soft", ["svm", "tree"]),
}


def table(n_classes, n_rows=400, n_columns=6):
    informative = {"n_informative": n_columns, "n_redundant": 0, "n_clusters_per_class": 1}
    return make_classification(
        n_rows, n_columns, n_classes=n_classes, flip_y=0.3, random_state=0, **informative
    )


def boundary(predict, X):
    """Rows ever nearer to where the label changes, down to the last bit, from both sides."""
    labels = predict(X)
    inside, outside = X[labels == labels[0]][:4], X[labels != labels[0]][:4]
    rows = []
    for _ in range(14):
        steps = np.linspace(inside, outside, 17)
        is_inside = predict(steps.reshape(-1, X.shape[1])).reshape(17, -1) == labels[0]
        first_outside, lines = is_inside.argmin(axis=0), np.arange(len(inside))
        inside, outside = steps[first_outside - 1, lines], steps[first_outside, lines]
        rows += [inside, outside]
    return np.concatenate(rows)


@pytest.fixture(scope="module", params=[2, 3])
def task(request, messy_frame, as_table):
    grades = ["Mild", "None", "Severe"][: request.param]
    return make_task(as_table(messy_frame[messy_frame["grade"].isin(grades)]))


@pytest.mark.parametrize("kind", TEAMS)
def test_a_team_gives_its_own_shares_without_asking_libsvm(task, kind, monkeypatch):
    team = TEAMS[kind](task)
    stock, own = stock_of(team, task), team.shares(task.X)
    labels, expected = stock.predict(task.X), stock_shares(stock, task.X)
    with monkeypatch.context() as patch:
        patch.setattr(SVC, "predict", None)
        patch.setattr(SVC, "decision_function", None)
        shares = fast_shares(team, task.X)
    np.testing.assert_allclose(shares, expected, atol=1e-5, rtol=0)
    assert stock.classes_[shares.argmax(axis=1)].tolist() == labels.tolist()
    assert np.array_equal(team.shares(task.X), own), "The team itself was changed."
    assert np.array_equal(stock_shares(stock, task.X), expected)


@pytest.mark.parametrize("kind", ["recommended svm", "soft"])
def test_rows_on_a_teams_boundary_get_its_own_label(kind, as_table):
    X, y = table(2, n_rows=150, n_columns=3)
    task = make_task(as_table(pd.DataFrame(X).add_prefix("x").assign(y=y)))
    team = catalogue_team(task, "soft", ["svm", "lda"]) if kind == "soft" else TEAMS[kind](task)
    stock = stock_of(team, task)

    def predict(rows):
        return stock.predict_proba(pd.DataFrame(rows, columns=task.X.columns)).argmax(axis=1)

    rows = boundary(predict, X)
    shares = fast_shares(team, pd.DataFrame(rows, columns=task.X.columns))
    # The last steps are so small that the stock model's own label depends on the batch.
    assert shares.argmax(axis=1)[:-16].tolist() == predict(rows)[:-16].tolist()


@pytest.mark.parametrize("n_classes", [2, 5])
@pytest.mark.parametrize(("C", "gamma"), [(10, 0.01), (3, 1), (1e4, "scale"), (1e-4, 1e4)])
def test_the_fast_svm_has_the_votes_of_the_stock_one(n_classes, C, gamma):
    X, y = table(n_classes, n_rows=1300)
    svm = SVC(C=C, gamma=gamma).fit(X[:200] + 1e6, y[:200])
    rows = np.concatenate([X + 1e6, X[:3] * 1e30, X[:3] * 1e200])
    fast = FastSVM(svm, tolerance=1e-3)
    assert fast.predict(rows).tolist() == svm.predict(rows).tolist()
    np.testing.assert_allclose(
        fast.decision_function(rows), svm.decision_function(rows), atol=1e-3, rtol=0
    )


@pytest.mark.parametrize("n_classes", [2, 5])
def test_rows_on_an_svms_boundary_get_its_own_label(n_classes):
    X, y = table(n_classes)
    svm = SVC(C=10, gamma=0.05).fit(X, y)
    rows = boundary(svm.predict, X)
    assert FastSVM(svm, tolerance=np.inf).predict(rows).tolist() == svm.predict(rows).tolist()


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize("n_columns", [1, 6, 100])
@pytest.mark.parametrize("sharpness", [0.05, 4])
@pytest.mark.parametrize("decimals", [0, 6])
def test_rounding_errors_stay_within_their_estimate(dtype, n_columns, sharpness, decimals):
    X, y = table(2, n_rows=800, n_columns=n_columns)
    X = (X / X.std(axis=0)).round(decimals)
    svm = SVC(C=10, gamma=sharpness / n_columns).fit(X[:600], y[:600])
    tally, estimate = tally_with_error(svm, X[400:], dtype)
    error = np.abs(tally.totals[:, 1] - svm.decision_function(X[400:]))
    assert (error <= estimate).all()
    assert np.median(estimate) < (0.1 if dtype is np.float32 else 1e-8)


@pytest.mark.parametrize(
    "model",
    [
        VotingClassifier(
            [("a", make_pipeline(SVC(kernel="poly"))), ("b", make_pipeline(SVC(break_ties=True)))]
        ),
        StackingClassifier([("a", SVC())], GaussianNB(), cv=2),
        StackingClassifier([("a", SVC(decision_function_shape="ovo"))], cv=2),
        GaussianNB(),
    ],
)
def test_a_model_that_is_not_fully_known_answers_for_itself(model):
    X, y = table(4)
    X = pd.DataFrame(X).add_prefix("x")
    if isinstance(model.fit(X, y), VotingClassifier):
        team = from_stock(model)
    else:
        member = TrainedMember("unknown", Trained.of_all_classes(model, 4))
        team = TeamModel((member,), Combiner.equal("soft", 1))
    assert np.array_equal(fast_shares(team, X), team.shares(X))
    assert np.array_equal(fast_shares(team, X), stock_shares(model, X))


@pytest.mark.filterwarnings("error::UserWarning")
@pytest.mark.parametrize("kind", ["recommended", "published", "catalogue"])
def test_scikit_learns_global_settings_change_nothing(messy, kind):
    make = TEAMS.get(kind, lambda task: catalogue_team(task, "soft", CLASSIFIERS))
    expected = make(messy)
    with config_context(**OTHER_SETTINGS):
        team = make(messy)
        labels, shares = team.predict(messy.X), fast_shares(team, messy.X)
        stock_labels = stock_of(team, messy).predict(messy.X)
    assert labels.tolist() == expected.predict(messy.X).tolist()
    assert stock_labels.tolist() == stock_of(expected, messy).predict(messy.X).tolist()
    assert np.array_equal(shares, fast_shares(expected, messy.X))
