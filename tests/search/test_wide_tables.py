"""Tables with more columns than rows: the learners, the selection and what a search finds."""

import numpy as np
import pandas as pd
import pytest
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.preprocessing import scale

from ensdiv_core import MCSBFSClassifier
from ensdiv_core.candidates.searched import SearchCandidate
from ensdiv_core.errors import Notice
from ensdiv_core.learners import shrunken
from ensdiv_core.learners.folds import Fold
from ensdiv_core.learners.preparation import fitted_preparation, preparation
from ensdiv_core.learners.registry import LEARNERS
from ensdiv_core.learners.strong.rows import TrainingRows
from ensdiv_core.learners.trained import scores_of
from ensdiv_core.learners.validation import Validation
from ensdiv_core.present.search.archive_figure import archive_chart
from ensdiv_core.search import selection
from ensdiv_core.search.by_eye import Change, team_by_eye
from ensdiv_core.search.forward_selection import ForwardSelection
from ensdiv_core.search.member import features_of
from ensdiv_core.search.scoring.scorers import SOLVERS
from ensdiv_core.tables.task import Task
from ensdiv_core.team_model.estimator_file import dump_estimator, load_estimator
from tests.helpers import stock_of
from tests.search.test_claims import result_of


def simulated(counts, n_features, n_planted, shift, seed=0):
    """Each planted feature is higher in one class. They are the first ones."""
    rng = np.random.default_rng(seed)
    y = np.repeat(np.arange(len(counts)), counts)
    X = rng.normal(size=(len(y), n_features))
    X[:, :n_planted] += shift * (y[:, None] == np.arange(n_planted) % len(counts))
    classes = tuple("abcdef"[: len(counts)])
    return Task(pd.DataFrame(X).add_prefix("g"), y, "y", classes, 1 if len(counts) == 2 else None)


def penalised_error(X, targets, columns, penalty):
    ridge = Ridge(penalty).fit(X[:, columns], targets)
    return ((targets - ridge.predict(X[:, columns])) ** 2).sum() + penalty * (ridge.coef_**2).sum()


def test_a_columns_gain_is_what_scikit_learns_ridge_gains_also_after_one_has_left():
    rng = np.random.default_rng(0)
    X, targets = rng.normal(2, 1, (30, 50)), np.eye(3)[rng.integers(3, size=30)]
    forward = ForwardSelection(X, targets, penalty=4)
    forward.remove(forward.add_best(4)[1])
    chosen = forward.chosen
    before = penalised_error(X, targets, chosen, 4)
    for column in set(range(50)) - set(chosen):
        after = penalised_error(X, targets, [*chosen, column], 4)
        assert forward.gains()[column] == pytest.approx(before - after)
    assert penalised_error(X, targets, forward.improve(chosen), 4) <= before


@pytest.mark.parametrize("learner", SOLVERS)
@pytest.mark.parametrize("counts", [(20, 25), (15, 20, 1, 9)])
@pytest.mark.parametrize("n_features", [6, 80])
def test_a_shrunken_learners_scorer_gives_its_decision_values(learner, counts, n_features):
    known, new = simulated(counts, n_features, 4, 1.5), simulated(counts, n_features, 4, 1.5, 1)
    model = LEARNERS[learner].fit(TrainingRows(known.X, known.y, Validation(), 0))
    both = (pd.concat([known.X, new.X]) - known.X.mean()) / known.X.std(ddof=0)
    fold = Fold(*np.split(np.arange(len(both)), 2))
    ours = SOLVERS[learner](both.to_numpy(), np.tile(known.y, 2), len(counts), [fold])
    assert ours == pytest.approx(scores_of(model, new.X), abs=1e-4)


def test_giving_each_row_twice_leaves_the_discriminant_as_it_is():
    task = simulated((10, 12, 8), 5, 3, 1)
    ours = shrunken.discriminant(TrainingRows(task.X, task.y, Validation(), 0))
    plain = LinearDiscriminantAnalysis("lsqr", shrunken.SHRINKAGE).fit(scale(task.X), task.y)
    assert ours.model.predict_proba(task.X) == pytest.approx(
        plain.predict_proba(scale(task.X)), abs=1e-3
    )


def test_a_preparation_that_was_fitted_by_position_picks_by_name(messy):
    step, matrix = fitted_preparation(messy.X, "standard")
    assert np.array_equal(matrix, preparation(messy.X, "standard").fit_transform(messy.X))
    assert np.array_equal(step.transform(messy.X.assign(more=1).iloc[:, ::-1]), matrix)


@pytest.mark.parametrize(
    ("n_planted", "shift", "lead"), [(400, 0.35, -0.03), (4, 2, 0.1)], ids=["dense", "sparse"]
)
def test_members_are_as_wide_as_helps(n_planted, shift, lead):
    known, new = (simulated([n] * 2, 800, n_planted, shift, seed=n) for n in (35, 300))
    model = MCSBFSClassifier(n_members=3, random_state=0).fit(known.X, known.y)
    peer = LogisticRegression().fit(known.X, known.y)
    assert model.score(new.X, new.y) > peer.score(new.X, new.y) + lead
    assert (len(model.subsets_[0]) > 200) == (n_planted > 200)


@pytest.fixture(scope="module")
def with_budget():
    return result_of(simulated((30, 30, 30), 1000, 3, 2.5), n_members=7, max_features=4)


def test_every_fold_and_resample_finds_the_planted_columns_and_no_other_steadily(with_budget):
    for fit in range(4):
        assert features_of(with_budget.team_of_fit(fit))[:3] == [0, 1, 2]
    shares = selection.resample_shares(with_budget)
    assert shares.sum() == pytest.approx(4)
    assert shares[:3].min() > 0.95
    assert shares[3:].max() < 0.8


def test_while_a_budget_opens_the_archive_shows_how_steadily_a_column_is_chosen(with_budget):
    settings, features = with_budget.design.settings, with_budget.task.features
    chart = archive_chart(with_budget.rounds[1].last_iteration, settings, True, features)
    assert "Pheromone" in chart.figure.layout.xaxis.title.text
    assert 0.9 < chart.figure.data[-1].x[0] == chart.numbers["steadiness"].max() <= 1


def test_a_marker_that_is_constant_within_each_class_is_used():
    task = simulated((20, 20), 60, 0, 0)
    X = task.X.assign(marker=task.y)
    model = MCSBFSClassifier(max_features=1, n_members=3, guards=False, random_state=0)
    assert model.fit(X, task.y).score(X, task.y) == 1
    for learner in SOLVERS:
        trained = LEARNERS[learner].fit(TrainingRows(X[["marker"]], task.y, Validation(), 0))
        assert trained.predict(X).tolist() == task.y.tolist()


def test_copies_of_a_column_do_not_fill_the_panel():
    task = simulated((30, 30), 100, 3, 2)
    X = task.X.assign(g0=task.X["g0"] + 2 * (task.y == 0))
    model = MCSBFSClassifier(max_features=3, n_members=3, guards=False, random_state=0)
    model.fit(X.assign(copy=X["g0"], mirror=-X["g0"]), task.y)
    assert {1, 2} < set(np.concatenate(model.subsets_))


def test_under_a_short_limit_the_first_member_has_the_whole_budget():
    task = simulated((20, 20), 60, 3, 2)
    with pytest.warns(Notice, match="time limit"):
        model = MCSBFSClassifier(max_features=4, time_limit=1e-6).fit(task.X, task.y)
    assert [len(subset) for subset in model.subsets_] == [4]


@pytest.mark.parametrize("budget", [None, 3])
def test_tiny_classes_categories_and_gaps_give_a_model_that_is_saved(budget):
    task = simulated((14, 14, 3, 2), 60, 4, 4)
    task.X["kind"] = pd.Series(np.resize(["u", "v", None], 33), dtype="str")
    task.X["flat"], task.X.loc[::4, "g9"] = 1.0, np.nan
    result = result_of(task, n_folds=5, n_members=5, max_features=budget)
    assert result.held_out.accuracy > 0.7
    team = SearchCandidate.of(result).team(task)
    saved = load_estimator(dump_estimator(stock_of(team, task)), {})
    assert saved.predict_proba(task.X) == pytest.approx(team.predict_proba(task.X), abs=1e-4)
    point = result.rounds[1].last_iteration
    swap = Change(1, str(point.points[-1]["learner"]), point.subset(len(point.points) - 1))
    assert team_by_eye(result, [swap]).members[1].subset == swap.subset


def test_many_classes_get_no_svm():
    y = np.repeat(np.arange(40), 6)
    rng = np.random.default_rng(0)
    X = rng.normal(0, 3, (40, 8))[y] + rng.normal(size=(240, 8))
    model = MCSBFSClassifier(n_members=3, n_iterations=1, random_state=0).fit(X[::2], y[::2])
    assert not any("SVM" in name for name in model.learners_)
    assert model.score(X[1::2], y[1::2]) > 0.85
