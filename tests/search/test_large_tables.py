"""The search where a trial on all rows picks each member's learner."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import softmax

from ensdiv_core import InputError, MCSBFSClassifier
from ensdiv_core.candidates.searched import SearchCandidate
from ensdiv_core.present.search import features as wording
from ensdiv_core.search import large_tables
from ensdiv_core.search.by_eye import Change, team_by_eye
from ensdiv_core.search.by_preset import tries_learners
from ensdiv_core.search.held_out import SearchDesign
from ensdiv_core.search.recommended import greedy_order
from ensdiv_core.search.settings import settings_for
from ensdiv_core.tables.task import Task
from ensdiv_core.team_model.estimator_file import dump_estimator, load_estimator
from ensdiv_core.team_model.fast.prediction import fast_shares
from ensdiv_core.team_model.importer import from_stock
from tests.helpers import stock_of
from tests.search.test_claims import QUICK
from tests.search.test_held_out import result_of


def simulated(n_classes, rows=2000, is_round=False):
    """Steps that suit trees, or rings that suit a kernel. There are gaps and a category."""
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.normal(size=(rows, 5))).add_prefix("x")
    steps = (X["x0"] // 0.4 + (X["x1"] > 0)) % n_classes
    rings = pd.qcut((X**2).sum(axis=1), n_classes, labels=False)
    X["kind"] = pd.Series(rng.choice(["a", "b", "c"], rows), dtype="str")
    X.loc[::50, "x4"] = np.nan
    y = (rings if is_round else steps).to_numpy(int)
    return Task(X, y, "y", tuple("abc"[:n_classes]), 1 if n_classes == 2 else None)


def design_of(**changes):
    return SearchDesign(settings_for("recommended", **QUICK | changes), n_folds=2)


def learners_for(task, **changes):
    return [member.learner for member in result_of(task, design_of(**changes)).team]


@pytest.fixture(scope="module", params=[2, 3])
def result(request):
    return result_of(simulated(request.param, is_round=True), design_of())


@pytest.mark.slow
def test_the_trial_gives_the_places_to_the_learner_that_suits_the_table(result):
    assert learners_for(simulated(2)) == ["boosted-trees"] * 3
    first, second, _ = (member.learner for member in result.team)
    assert (first, second[:3]) == ("boosted-trees", "svm")


@pytest.mark.slow
def test_a_mixed_team_in_stock_parts_gives_the_mean_of_its_members(result):
    task, search = result.task, result.design.search(result.task)
    scores = [search.class_scores(member, task.X) for member in result.team]
    expected = softmax(result.inverse_temperature * np.mean(scores, axis=0), axis=1)
    candidate = SearchCandidate.of(result)
    team = candidate.team(task)
    model = load_estimator(dump_estimator(stock_of(team, task)), {})
    assert "xgboost" in candidate.packages
    assert model.predict_proba(task.X) == pytest.approx(expected, abs=1e-4)
    for each in (team, from_stock(model)):
        assert np.array_equal(fast_shares(each, task.X).argmax(axis=1), expected.argmax(axis=1))


@pytest.mark.slow
def test_it_is_resumed_and_replayed_as_it_ran(result):
    resumed = result_of(result.task, result.design, result.rounds[:2], cores=1)
    assert resumed.rounds[2].members == result.rounds[2].members
    assert np.array_equal(resumed.held_out_labels, result.held_out_labels)
    assert result.replay(1)[2].subset(0) == result.team[1].subset


def test_small_tables_and_machines_without_xgboost_get_no_boosting(monkeypatch):
    assert "boosted-trees" not in learners_for(simulated(2, rows=1999), n_members=1)
    assert not tries_learners(design_of().settings, False, (2000, 2001))
    monkeypatch.setattr(large_tables, "can_load", lambda _: False)
    assert "boosted-trees" not in learners_for(simulated(2), n_members=1)


def test_each_learner_trains_on_the_rows_that_it_can_take_unless_told_otherwise():
    task = simulated(2, rows=25_000)

    def rows_of_each(**changes):
        search = design_of(**changes).search(task)
        learners = ("svm-gamma-1", "unit-ridge", "boosted-trees")
        return [len(search._recipe(learner, 0).sample.rows(task.y)) for learner in learners]

    assert rows_of_each() == [6000, 20_000, 25_000]
    assert rows_of_each(max_training_rows=500) == [500] * 3
    with pytest.raises(InputError, match="at least 10, or 0"):
        MCSBFSClassifier(max_training_rows=5).fit(task.X, task.y)


def test_the_order_takes_what_completes_the_team_rather_than_a_copy_of_the_best():
    for_class_1 = np.array([[3, 3, 3, -1], [3, 3, 3, -1.1], [0, 0, -1, 4]])
    log_odds = np.stack([np.zeros((3, 4)), for_class_1], axis=2)
    truth = np.ones(4, int)
    assert greedy_order(log_odds, truth, [], 2) == [0, 2]
    assert greedy_order(log_odds, truth, [2], 2) == [2, 0]


@pytest.mark.slow
def test_a_team_by_eye_says_that_its_score_comes_from_a_stand_in(result):
    words = " ".join(wording.by_eye(team_by_eye(result, [Change(1)]), result))
    assert "On 600 rows" in words
    assert "extra trees in place of" in words
    assert "optimistic" not in words
