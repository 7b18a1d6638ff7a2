from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import f1_score

from ensdiv_core import MCSBFSClassifier
from ensdiv_core.learners.dataset import Dataset
from ensdiv_core.learners.folds import scored_rows
from ensdiv_core.learners.recipe import Classifier
from ensdiv_core.present.search.tables import member_rows
from ensdiv_core.search import estimate
from ensdiv_core.search.held_out import Round, SearchDesign, advance
from ensdiv_core.search.member import train_members
from ensdiv_core.search.member_search import MemberSearch
from ensdiv_core.search.result import SearchResult
from ensdiv_core.search.settings import settings_for
from ensdiv_core.tables.task import Task
from ensdiv_core.team_model.export import to_stock

presets = pytest.mark.parametrize("preset", ["recommended", "published"])


def design_of(preset, n_folds=3, **changes):
    budget = {"n_members": 3, "n_iterations": 2, "n_ants": 3, "max_subset_size": 8}
    return SearchDesign(settings_for(preset, **budget | changes), n_folds=n_folds)


def result_of(task, design, done=(), cores=2):
    folds = design.folds(task)
    rounds = [e for e in advance(task, design, folds, done, cores) if isinstance(e, Round)]
    return SearchResult(task, design, folds, (*done, *rounds))


@presets
@pytest.mark.parametrize("name", ["sonar", "messy"])
def test_the_held_out_vote_is_that_of_each_folds_stock_model(request, preset, name):
    task, design = request.getfixturevalue(name), design_of(preset, max_subset_size=30)
    result, expected = result_of(task, design), []
    for fit, fold in enumerate(result.folds, start=1):
        team = [round_.members[fit] for round_ in result.rounds]
        trained = train_members(team, Dataset.of(task).take(fold.train))
        model = to_stock(trained, task.X, np.arange(len(task.classes)))
        expected.extend(model.predict(task.X.iloc[fold.test]))
    truth = task.y[scored_rows(result.folds)]
    assert result.rounds[-1].vote.tolist() == expected
    assert result.held_out.accuracy == result.curve.loc[3, "accuracy"] == np.mean(truth == expected)
    average = "macro" if task.positive is None else "binary"
    assert result.held_out.f1 == pytest.approx(f1_score(truth, expected, average=average))


@presets
def test_the_fit_on_all_rows_is_the_estimators(wine, preset):
    result = result_of(wine, design_of(preset, n_folds=1))
    budget = {"n_members": 3, "n_iterations": 2, "n_ants": 3, "max_subset_size": 8}
    model = MCSBFSClassifier(preset=preset, random_state=0, **budget).fit(wine.X, wine.y)
    assert [member.subset for member in result.team] == [tuple(s) for s in model.subsets_]


@presets
def test_a_resumed_run_equals_an_unbroken_one_on_any_number_of_cores(wine, preset):
    whole = result_of(wine, design_of(preset), cores=1)
    resumed = result_of(wine, design_of(preset), whole.rounds[:1], cores=8)
    for a, b in zip(whole.rounds, resumed.rounds, strict=True):
        assert a.members == b.members
        assert np.array_equal(a.vote, b.vote)


@presets
def test_noise_scores_near_chance_whatever_the_search_believes(preset):
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.normal(size=(100, 60))).add_prefix("x")
    task = Task(X, rng.permutation(100) % 2, "label", ("a", "b"), 1)
    result = result_of(task, design_of(preset, n_members=5, n_iterations=4, n_folds=5))
    assert 0.37 < result.held_out.accuracy < 0.63
    assert result.own_accuracy > result.held_out.accuracy + 0.1


@presets
def test_a_wild_held_out_cell_leaves_its_folds_team_alone(wine, preset):
    design = design_of(preset)
    before, X = result_of(wine, design), wine.X.astype(float)
    X.iloc[before.folds[0].test[0], :] = 1e9
    after = result_of(replace(wine, X=X), design)
    assert [r.members[1] for r in before.rounds] == [r.members[1] for r in after.rounds]
    assert [r.members[2] for r in before.rounds] != [r.members[2] for r in after.rounds]


@presets
@pytest.mark.parametrize("counts", [(5, 5, 1), (10, 1, 10), (10, 1)])
def test_tiny_classes_give_no_nan(preset, counts):
    y = np.repeat(np.arange(len(counts)), counts)
    X = pd.DataFrame(np.random.default_rng(0).normal(size=(len(y), 4))).add_prefix("x")
    result = result_of(Task(X, y, "label", tuple("abc"[: len(counts)]), None), design_of(preset, 5))
    assert result.curve.notna().all(axis=None)


def test_any_catalogue_classifier_can_be_the_base(messy):
    design = replace(
        design_of("published", 1, n_members=1, n_iterations=1),
        base=Classifier("xgboost", {"n_estimators": 5}),
    )
    result = result_of(messy, design)
    assert member_rows(result)["Learner"].tolist() == ["XGBoost"]
    assert result.held_out.accuracy > 0.5


@pytest.mark.parametrize("method", ["pareto", "weighted"])
def test_the_published_choice_follows_its_method(sonar, method):
    search = design_of("published", method=method).search(sonar)
    iterations = [event.state() for event in search.grow([]) if isinstance(event, MemberSearch)]
    assert np.isnan(iterations[0].archive["dissimilarity"]).all()
    tried, chosen = iterations[-1].tried, iterations[-1].archive[0]
    weight = 0.4 / 0.6 if method == "weighted" else 0
    best = (tried["accuracy"] + weight * tried["dissimilarity"]).max()
    assert chosen["accuracy"] + weight * chosen["dissimilarity"] == pytest.approx(best)


def test_an_even_number_of_members_votes_with_one_fewer(wine):
    result = result_of(wine, design_of("published"))
    stopped = replace(result, rounds=result.rounds[:2])
    assert stopped.size == 1
    assert stopped.held_out.accuracy == result.curve.loc[1, "accuracy"]


@presets
def test_the_estimate_grows_with_the_work(wine, preset):
    design = design_of(preset)
    pace, larger = estimate.measure_pace(wine, design), design_of(preset, n_members=41)
    assert (
        0
        < estimate.estimate_seconds(pace, 13, design, 2)
        < estimate.estimate_seconds(pace, 13, larger, 2)
    )


@presets
def test_a_replay_ends_as_the_search_did(wine, preset):
    result = result_of(wine, design_of(preset, n_folds=1))
    assert np.array_equal(result.replay(2)[2].archive, result.rounds[2].last_iteration.archive)


@presets
def test_inner_folds_honour_groups_and_times(wine, preset):
    keys = np.arange(len(wine.y)) % 9
    for rule, is_apart in [
        ("groups", lambda a, b: set(a).isdisjoint(b)),
        ("times", lambda a, b: a.max() < b.min()),
    ]:
        data = design_of(preset).search(replace(wine, **{rule: keys})).objective([])._data
        assert all(is_apart(keys[train], keys[test]) for train, test in data.folds)
