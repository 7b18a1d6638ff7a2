"""What a search claims: its probabilities, its archive and its aim."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.special import softmax
from sklearn.datasets import make_classification
from sklearn.metrics import balanced_accuracy_score, brier_score_loss, f1_score

from ensdiv_core import InputError, MCSBFSClassifier
from ensdiv_core.candidates.searched import SearchCandidate
from ensdiv_core.learners.dataset import Dataset
from ensdiv_core.learners.folds import scored_rows
from ensdiv_core.present.search import sentences as wording
from ensdiv_core.present.search.archive_figure import archive_chart
from ensdiv_core.search.events import Joined
from ensdiv_core.search.held_out import Round, SearchDesign, advance
from ensdiv_core.search.member import train_members
from ensdiv_core.search.member_search import MemberSearch
from ensdiv_core.search.result import SearchResult
from ensdiv_core.search.settings import settings_for
from ensdiv_core.tables.task import Task

QUICK = {"n_members": 3, "n_iterations": 2, "n_ants": 3}


def result_of(task, preset="recommended", n_folds=3, **changes):
    design = SearchDesign(settings_for(preset, **QUICK | changes), n_folds=n_folds)
    folds = design.folds(task)
    rounds = [e for e in advance(task, design, folds, [], 2) if isinstance(e, Round)]
    return SearchResult(task, design, folds, tuple(rounds))


def noise(seed):
    rng = np.random.default_rng(seed)
    X = pd.DataFrame(rng.normal(size=(580, 300))).add_prefix("x")
    return Task(X[:80], rng.permutation(80) % 2, "y", ("a", "b"), 1), X[80:]


@pytest.mark.parametrize("seed", range(3))
def test_on_noise_the_estimator_is_unsure(seed):
    task, new_rows = noise(seed)
    model = MCSBFSClassifier(n_members=5, random_state=0, n_jobs=2).fit(task.X, task.y)
    assert model.predict_proba(new_rows).max(axis=1).mean() < 0.6


def test_on_noise_a_runs_model_is_unsure_and_predicts_as_before():
    task, new_rows = noise(0)
    result = result_of(task, max_features=10)
    model = SearchCandidate.of(result).team(task)
    flattered = train_members(result.team, Dataset.of(task))
    assert flattered.predict_proba(new_rows).max(axis=1).mean() > 0.7
    assert model.predict_proba(new_rows).max(axis=1).mean() < 0.6
    assert np.array_equal(model.predict(new_rows), flattered.predict(new_rows))


def test_where_there_is_signal_it_is_as_sure_as_it_is_right():
    X, y = make_classification(3300, 12, n_informative=5, flip_y=0.1, random_state=0)
    model = MCSBFSClassifier(random_state=0, **QUICK).fit(X[:300], y[:300])
    confidence = model.predict_proba(X[300:]).max(axis=1).mean()
    assert confidence == pytest.approx(model.score(X[300:], y[300:]), abs=0.05)
    assert confidence > 0.7


def beaten(points, by, columns):
    """The slow way: for each point, whether another is as good in both and better in one."""
    a, b = (np.column_stack([p[column] for column in columns]) for p in (points, by))
    return ((b >= a[:, None]).all(axis=2) & (b > a[:, None]).any(axis=2)).any(axis=1)


@pytest.mark.parametrize(
    ("changes", "columns"),
    [
        ({}, ["team_score", "fewness"]),
        ({"archive_size": 1}, ["team_score", "fewness"]),
        ({"preset": "published", "archive_size": 2}, ["accuracy", "dissimilarity"]),
    ],
    ids=str,
)
def test_the_drawn_archive_is_the_front_of_all_that_is_drawn(sonar, changes, columns):
    settings = settings_for(**{"preset": "recommended"} | QUICK | changes)
    for step in SearchDesign(settings).search(sonar).grow([]):
        if isinstance(step, MemberSearch) and (event := step.state()).member:
            numbers = archive_chart(event, settings, True, sonar.features).numbers
            numbers["fewness"] = -numbers["size"]
            front = numbers[numbers["point"] == "Pareto archive"]
            on_front = numbers[~beaten(numbers, numbers, columns)]
            assert set(front[columns].itertuples(False)) == set(on_front[columns].itertuples(False))
            assert event.archive[0][columns[0]] == numbers[columns[0]].max()


def test_a_points_height_is_the_teams_score_with_it(sonar):
    result = result_of(sonar)
    iteration = result.rounds[2].last_iteration
    objective = result.design.search(sonar).objective(result.team[:2])
    probabilities = softmax(objective.scores_of(result.team), axis=1)
    expected = 1 - brier_score_loss(objective.truth, probabilities[:, 1])
    chosen = archive_chart(iteration, result.design.settings, True, sonar.features).figure.data[-1]
    assert chosen.y == pytest.approx([expected], abs=1e-5)
    assert "Sc with the nearest earlier member: " in chosen.customdata[0]


def test_close_scores_get_an_axis_of_one_percentage_point(sonar):
    result = result_of(sonar)
    iteration = result.rounds[2].last_iteration
    alone = replace(iteration, archive=iteration.archive[:1], tried=iteration.tried[:0])
    figure = archive_chart(alone, result.design.settings, True, sonar.features).figure
    (score,) = figure.data[-1].y
    included = figure.layout.yaxis.autorangeoptions.include
    assert included == pytest.approx((score - 0.005, score + 0.005))


def test_no_scout_beats_the_first_member(sonar):
    settings = settings_for("recommended", n_members=1, n_iterations=1, n_ants=1)
    for seed in range(4):
        _, joined = SearchDesign(settings, seed=seed).search(sonar).grow([])
        iteration = joined.last_iteration
        assert iteration.archive[0]["accuracy"] == iteration.tried["accuracy"].max()


@pytest.mark.parametrize("positive", [0, 1])
def test_the_published_search_seeks_the_positive_classs_f1(sonar, positive):
    settings = settings_for("published", **QUICK | {"n_members": 1}, aim="f1")
    *_, joined = SearchDesign(settings).search(replace(sonar, positive=positive)).grow([])
    assert isinstance(joined, Joined)
    expected = f1_score(joined.own.truth, joined.own.vote, pos_label=positive)
    assert joined.last_iteration.archive[0]["accuracy"] == pytest.approx(expected)


def test_the_recommended_search_leans_towards_the_class_whose_f1_it_seeks():
    X, y = make_classification(2600, 6, weights=[0.8], flip_y=0.3, random_state=0)
    models = [
        MCSBFSClassifier(aim="f1", pos_label=k, random_state=0, **QUICK) for k in (0, 1, None)
    ]
    common, rare, default = (model.fit(X[:600], y[:600]).predict(X[600:]) for model in models)
    assert common.sum() < rare.sum()
    assert np.array_equal(rare, default)
    with pytest.raises(InputError, match="pos_label must be one of"):
        MCSBFSClassifier(pos_label="yes").fit(X, y)


def test_the_headline_is_the_score_that_was_sought(sonar):
    task = sonar.take(np.arange(70, 208))
    result = result_of(task, aim="balanced_accuracy")
    expected = balanced_accuracy_score(task.y[scored_rows(result.folds)], result.rounds[-1].vote)
    assert f"{expected:.1%}" != f"{result.held_out.accuracy:.1%}"
    assert f"{expected:.1%} balanced accuracy" in wording.headline(result)
    assert wording.in_brief(result).endswith(f"{expected:.1%} held-out balanced accuracy")
    assert result.curve.loc[3, "balanced_accuracy"] == pytest.approx(expected)


@pytest.mark.parametrize("preset", ["recommended", "published"])
@pytest.mark.parametrize(("key", "count"), [("times", 2), ("times", 7), ("groups", 2)])
def test_a_search_runs_on_few_periods_or_groups(wine, preset, key, count):
    task = replace(wine, **{key: np.arange(178) % count})
    assert result_of(task, preset, 5, n_members=1).held_out.accuracy > 0.7
