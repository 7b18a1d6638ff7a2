"""A search that stops by itself, or by a time limit."""

import threading
from dataclasses import replace
from itertools import count

import numpy as np
import pytest
from sklearn.datasets import make_classification

from ensdiv_core import InputError, MCSBFSClassifier
from ensdiv_core.errors import Notice
from ensdiv_core.learners.dataset import Dataset
from ensdiv_core.present.files.commands import search_command
from ensdiv_core.runs import formats, queue
from ensdiv_core.runs.kinds import searches
from ensdiv_core.search.fitted import fit_search
from ensdiv_core.search.held_out import SearchDesign
from ensdiv_core.search.in_time import until
from ensdiv_core.search.member import train_members
from ensdiv_core.search.search import MIN_MEMBERS
from ensdiv_core.search.settings import settings_for
from ensdiv_core.team.decision.goals import Goal
from ensdiv_core.time_limit import Deadline
from ensdiv_core.workflows.search import SearchSpec
from tests.search.test_held_out import result_of
from tests.search.test_large_tables import simulated

LITTLE = {"n_iterations": 1, "n_ants": 2, "n_colonies": 1}


@pytest.fixture(scope="module")
def result(sonar):
    settings = settings_for("recommended", max_subset_size=12, **LITTLE)
    return result_of(sonar, SearchDesign(settings, n_folds=3))


def test_members_that_agree_stop_at_the_fewest_and_a_given_count_is_reached(wine):
    model = MCSBFSClassifier(random_state=0, **LITTLE)
    assert len(model.fit(wine.X, wine.y).subsets_) == MIN_MEMBERS
    assert len(model.set_params(n_members=13).fit(wine.X, wine.y).subsets_) == 13


def test_each_fold_is_scored_at_the_size_that_it_would_stop_at_alone(result, sonar):
    assert len(set(result.sizes)) > 1
    assert result.curve.index[-1] == len(result.rounds) == max(result.sizes)
    expected = []
    for fit, fold in enumerate(result.folds, start=1):
        alone = [each.member for each in result.design.search(sonar, fold.train, fit).joined()]
        assert alone == result.team_of_fit(fit)
        team = train_members(alone, Dataset.of(sonar).take(fold.train))
        expected.extend(team.predict(sonar.X.iloc[fold.test]))
    assert result.held_out_labels.tolist() == expected


def test_a_stored_search_resumes_to_the_same_end_and_extends_to_a_given_count(result, sonar):
    stored = [formats.read_round(formats.write_round(each)) for each in result.rounds]
    assert result_of(sonar, result.design, stored[:-2]).sizes == result.sizes
    assert not replace(result, rounds=result.rounds[:-2]).is_complete
    assert "--members" not in search_command("sonar.csv", {}, result, Goal())
    wanted = len(stored) + 2
    longer = replace(result.design, settings=replace(result.design.settings, n_members=wanted))
    assert result_of(sonar, longer, stored).sizes == [wanted] * 4


def test_a_step_that_is_under_way_at_the_deadline_is_not_waited_for():
    may_end = threading.Event()

    def steps():
        yield "first"
        may_end.wait()
        yield "late"

    try:
        assert list(until(Deadline.after(0.01, clock=lambda: 0), steps())) == ["first"]
    finally:
        may_end.set()


def test_a_deadline_gives_the_start_of_the_whole_team(wine):
    settings, dataset = settings_for("recommended", n_members=21, **LITTLE), Dataset.of(wine)
    ticks = count(step=100)  # Each look at the clock takes 100 s.
    cut = fit_search(dataset, settings, None, 0, deadline=Deadline.after(2000, ticks.__next__))
    size = len(cut.team.members)
    assert 1 < size < 21
    assert not cut.is_complete
    whole = fit_search(dataset, replace(settings, n_members=size), None, 0)
    assert [each.member for each in cut.joined] == [each.member for each in whole.joined]


def test_a_long_limit_changes_nothing_and_a_hopeless_one_still_gives_a_model(wine):
    model = MCSBFSClassifier(n_members=5, random_state=0, **LITTLE)
    unlimited = model.fit(wine.X, wine.y).predict_proba(wine.X)
    limited = model.set_params(time_limit=3600).fit(wine.X, wine.y).predict_proba(wine.X)
    assert np.array_equal(limited, unlimited)
    with pytest.warns(Notice) as notices:
        model.set_params(time_limit=1e-6).fit(wine.X, wine.y)
    words = " ".join(str(notice.message) for notice in notices)
    assert "at 1 of its 5 members" in words
    assert "over the time limit" in words
    assert model.score(wine.X, wine.y) > 0.9
    with pytest.raises(InputError, match="above 0"):
        model.set_params(time_limit=0).fit(*make_classification())


def test_only_a_limit_that_is_short_for_the_table_cuts_the_training_rows():
    task = simulated(2, rows=40_000)

    def rows(seconds, **more):
        return SearchSpec(time_limit=seconds, **more).design_for(task).settings.max_training_rows

    assert rows(None) == rows(600) == 0
    assert 1000 < rows(2) < rows(10) < 40_000
    assert rows(10, parameters={"max_training_rows": 500}) == 500


def test_a_run_says_what_its_limit_left_out_and_is_extended_without_it(
    wine, store, runs_in_this_process
):
    design = SearchDesign(settings_for("recommended", n_members=5, **LITTLE), n_folds=2)
    run = queue.submit(store, searches.request(searches.Source("wine.csv"), wine, design, 1e-6))
    cut = searches.load(store, run.id)
    assert (cut.run.state, cut.result.size) == ("done", 1)
    assert "at 1 of its 5 members" in cut.left_out[0]
    searches.extend(store, cut.run, 5)
    whole = searches.load(store, run.id)
    assert (whole.result.size, whole.left_out) == (5, [])
