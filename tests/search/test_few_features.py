"""A team within a budget of columns, the choice of features, and the archive's points."""

import html
import re
import shlex
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from ensdiv_core import InputError, MCSBFSClassifier, load_model
from ensdiv_core.candidates.searched import SearchCandidate
from ensdiv_core.candidates.stored import TeamRecipe
from ensdiv_core.candidates.trainer import CrossValidation, Trainer
from ensdiv_core.present.search import features as wording
from ensdiv_core.present.search.archive_figure import archive_chart
from ensdiv_core.runs import formats
from ensdiv_core.search import selection
from ensdiv_core.search.by_eye import Change, searched_again, team_by_eye
from ensdiv_core.search.colony.ants import Quota, draw
from ensdiv_core.search.member import features_of
from ensdiv_core.tables.layout import Layout
from ensdiv_core.tables.task import Task
from ensdiv_core.workflows.model import train_model
from tests.helpers import saved_search
from tests.search.test_claims import result_of

PLANTED = {"x3", "x11", "x17"}


@pytest.fixture(scope="module")
def task():
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.normal(size=(300, 25)).round(3)).add_prefix("x")
    y = (X["x3"] + X["x11"] - X["x17"] + rng.normal(0, 0.3, 300) > 0).to_numpy(int)
    return Task(X, y, "y", ("a", "b"), 1)


@pytest.fixture(scope="module")
def result(task):
    return result_of(task, n_members=9, max_features=5, n_growing=9)


def test_ants_keep_to_a_quota_and_still_follow_their_weights():
    weights = np.log(np.tile([1.0, 1, 1, 8, 1, 1], (2000, 1)))
    subsets = draw(weights, 3, np.random.default_rng(0), Quota(np.array([3, 4, 5]), 1))
    assert np.isin(subsets, [3, 4, 5]).sum(axis=1).max() == 1
    assert (subsets == 3).sum() / (subsets == 4).sum() == pytest.approx(8, rel=0.25)


def test_every_fit_keeps_to_the_budget_and_finds_the_planted_features(result):
    assert all(len(features_of(result.team_of_fit(fit))) <= 5 for fit in range(4))
    assert set(result.features) >= PLANTED
    assert set(selection.ranking(result).index[:3]) == PLANTED
    curve = selection.by_column_count(result)
    assert curve.index.tolist() == [1, 2, 3, 4, 5]
    assert curve["score"][3] > curve["score"][1] + 0.1
    assert "levels off at 3 columns" in wording.plateau(result)
    smaller = replace(result, rounds=result.rounds[: curve["members"][3]])
    assert (set(smaller.features), smaller.score) == (PLANTED, curve["score"][3])


def test_the_saved_team_and_the_folds_teams_weigh_their_members_alike(result, task):
    search, fit = SearchCandidate.of(result), result.design.search(task)
    total = sum(fit.class_scores(member, task.X) for member in result.team)
    lead = (total[:, 1] - total[:, 0]) / sum(member.weight for member in result.team)
    saved = saved_search(result).estimator.decision_function(task.X[result.features])
    assert saved == pytest.approx(result.inverse_temperature * lead, abs=1e-4)
    cv = CrossValidation(task, Trainer(), result.folds)
    by_fold = np.concatenate([search.predict_fold(cv, number) for number in range(3)])
    assert by_fold.argmax(axis=1).tolist() == result.held_out_labels.tolist()


def test_members_can_be_limited_too(task):
    model = MCSBFSClassifier(max_features=6, max_subset_size=2, n_members=5, random_state=0)
    model.fit(task.X, task.y)
    used = set(task.X.columns[np.concatenate(model.subsets_)])
    assert max(map(len, model.subsets_)) == 2
    assert used >= PLANTED
    assert len(used) <= 6
    with pytest.raises(InputError, match="no budget of columns"):
        model.set_params(preset="published").fit(task.X, task.y)


@pytest.mark.slow
def test_the_command_saves_a_model_that_asks_only_for_its_columns(
    task, tmp_path, ensdiv_json, runs_in_this_process, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    task.X.assign(y=task.y).to_csv("table.csv", index=False)
    flags = "--max-features", 3, "--members", 3, "--folds", 2, "--set", "n_iterations=2"
    found = ensdiv_json("search", "table.csv", *flags, "--save", "m.skops", "--report", "r.html")
    model = load_model("m.skops")
    assert set(model.features) == set(found["features"]) == PLANTED
    assert len(model.predict(task.X[found["features"]])) == 300
    [command] = re.findall(
        "<pre>(.*)</pre>", (tmp_path / "r.html").read_text().rpartition("</head>")[2]
    )
    assert ensdiv_json(*shlex.split(html.unescape(command))[1:])["subsets"] == found["subsets"]


def test_stability_is_that_of_its_formula():
    assert selection.stability_of(np.tile([True, False, False], (4, 1))) == 1
    by_chance = np.random.default_rng(0).random((20, 2000)) < 0.3
    assert selection.stability_of(by_chance) == pytest.approx(0, abs=0.01)
    # Shares of 1, 1/2, 1/2 and 0 in two runs: 1 − (0 + 1/2 + 1/2 + 0) / 4 / (1/2 · 1/2).
    assert selection.stability_of(np.array([[1, 1, 0, 0], [1, 0, 1, 0]], bool)) == 0
    assert np.isnan(selection.stability_of(np.ones((3, 4), bool)))


@pytest.mark.parametrize("preset", ["recommended", "published"])
def test_each_point_keeps_its_features_and_scores_as_they_do(task, preset):
    result = result_of(task, preset, max_subset_size=3)
    round_ = formats.read_round(formats.write_round(result.rounds[1]))
    iteration, objective = (
        round_.last_iteration,
        result.design.search(task).objective(result.team[:1]),
    )
    assert iteration.subset(0) == result.team[1].subset
    for position, point in enumerate(iteration.points):
        [measured] = objective.measure(point["learner"], np.array([iteration.subset(position)]))
        assert measured == pytest.approx([point["accuracy"], point["dissimilarity"]])
    numbers = archive_chart(iteration, result.design.settings, True, task.features).numbers
    assert numbers["features"].iloc[-1] == ", ".join(result.subsets[1])


def test_the_line_on_a_new_member_counts_what_it_mends(result, task):
    own, objective = result.rounds[3].own, result.design.search(task).objective(result.team[:3])
    before, after = (objective.scores_of(result.team[:n]).argmax(1) == own.truth for n in (3, 4))
    [added] = set(features_of(result.team[:4])) - set(features_of(result.team[:3]))
    line = wording.just_found(result.rounds[:4], task.features)
    assert line.startswith(f"Member 4 adds x{added}.")
    assert f"corrects {(after & ~before).sum()} that the team got wrong" in line


def test_a_team_by_eye_has_its_own_members_and_no_held_out_score(result, task):
    changes = [Change(member) for member in range(1, 9)] + [Change(0, "unit-ridge", (0, 1))]
    team = team_by_eye(result, changes)
    assert team.features == ["x0", "x1"]
    assert team.score < 0.65 < 0.85 < team.automatic_score
    assert team.automatic_score == result.own_score
    assert "no held-out score" in wording.by_eye(team, result)[0]
    search = SearchCandidate.of(result).with_members(team.members.values())
    model = train_model(task, TeamRecipe.of_search(search), Layout()).estimator
    assert len(model.predict(task.X[["x0", "x1"]])) == 300
    assert len(team_by_eye(result, [Change(member) for member in range(9)]).members) == 1


def test_a_budget_above_the_tables_width_still_gives_a_curve(task):
    narrow = replace(task, X=task.X[sorted(PLANTED)])
    result = result_of(narrow, n_members=7, max_features=50, n_growing=7)
    assert selection.by_column_count(result).index.tolist() == [1, 2, 3]
    assert "uses every column" in wording.plateau(result)


def test_the_ants_go_on_from_a_team_by_eye(result):
    changes = [Change(place, "unit-ridge", (3, 11)) for place in range(9)]
    without_x17 = team_by_eye(result, changes)
    mended = team_by_eye(result, [*changes, searched_again(result, without_x17, 8)])
    assert set(mended.features) >= PLANTED
    assert len(mended.features) <= 5
    assert mended.score > without_x17.score


def test_beside_a_team_by_eye_that_is_over_the_budget_no_column_is_added(result):
    team = team_by_eye(result, [Change(0, "unit-ridge", tuple(range(8))), Change(4)])
    assert set(searched_again(result, team, 4).subset) <= set(features_of(team.members.values()))


def test_an_even_team_of_hard_votes_is_told_of_its_ties(task, result):
    published = result_of(task, "published", max_subset_size=3)
    even = team_by_eye(published, [Change(0)])
    assert "can tie" in wording.by_eye(even, published)[-1]
    assert "can tie" not in wording.by_eye(team_by_eye(result, [Change(0)]), result)[-1]
    assert wording.point(published.rounds[0].last_iteration, 0, published).startswith("SVM on")
