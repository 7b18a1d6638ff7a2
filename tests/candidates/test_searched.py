"""A whole search as a candidate."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.special import softmax

from ensdiv_core.candidates import stored
from ensdiv_core.candidates.out_of_fold import predict_out_of_fold
from ensdiv_core.candidates.searched import SearchCandidate
from ensdiv_core.candidates.trainer import CrossValidation, Trainer
from ensdiv_core.search.events import points
from ensdiv_core.search.held_out import Round, SearchDesign, advance
from ensdiv_core.search.result import SearchResult
from ensdiv_core.search.settings import settings_for
from ensdiv_core.tables.layout import Layout
from ensdiv_core.team.baseline import against_best_single
from ensdiv_core.team_model.combiner import Combiner
from ensdiv_core.team_model.file import SavedModel
from ensdiv_core.workflows.model import train_model
from tests.helpers import candidates, out_of_fold


def search(task, preset="recommended"):
    design = SearchDesign(settings_for(preset, n_members=3, n_iterations=2, n_ants=3))
    folds = design.folds(task)
    rounds = [event for event in advance(task, design, folds, [], 2) if isinstance(event, Round)]
    return SearchResult(task, design, folds, tuple(rounds))


@pytest.fixture(scope="module", params=["recommended", "published"])
def result(request, messy):
    return search(messy, request.param)


def test_its_out_of_fold_labels_are_the_searchs_held_out_ones(result):
    candidate = stored.from_bytes(stored.to_bytes(SearchCandidate.of(result)))
    found = predict_out_of_fold(
        Trainer().cross_validation(result.task), [candidate, *candidates("lda")]
    )
    assert np.array_equal(found.classes[0], result.held_out_labels)
    assert found.diversity.accuracy["MCSBFS"] == pytest.approx(result.score)


def test_a_folds_probabilities_do_not_depend_on_its_own_labels(result):
    candidate, cv = SearchCandidate.of(result), Trainer().cross_validation(result.task)
    by_fold, first = [candidate.predict_fold(cv, number) for number in range(5)], cv.folds[0].test
    y = result.task.y.copy()
    y[first] = (y[first] + 1) % 3
    changed = replace(cv, task=replace(result.task, y=y))
    before, after = (candidate.probabilities(each, by_fold) for each in (cv, changed))
    assert np.array_equal(before[: len(first)], after[: len(first)])
    assert not np.allclose(before[len(first) :], after[len(first) :])


def test_it_is_saved_as_a_member_of_a_team(result):
    task, members = result.task, [SearchCandidate.of(result), *candidates("lda")]
    recipe = stored.TeamRecipe(Trainer(), members, Combiner("weighted", (3, 1)))
    saved = train_model(task, recipe, Layout())
    fit = result.design.search(task)
    scores = np.mean([fit.class_scores(member, task.X) for member in result.team], axis=0)
    of_search = softmax(result.inverse_temperature * scores.astype(float), axis=1)
    expected = 0.75 * of_search + 0.25 * members[1].fit(task, Trainer()).probabilities(task.X)
    loaded = SavedModel.from_bytes(saved.to_bytes()).estimator
    np.testing.assert_allclose(loaded.predict_proba(task.X), expected, atol=1e-6)


def test_a_search_is_set_against_the_best_of_the_others(result):
    singles = out_of_fold(result.task, ["tree", "lda"])
    baseline = against_best_single(result, singles)
    assert baseline.best == singles.diversity.accuracy.idxmax() == "LDA"
    assert baseline.verdict.team_score == pytest.approx(result.score)
    assert baseline.verdict.single_score == pytest.approx(singles.diversity.accuracy["LDA"])


def test_a_later_learner_keeps_its_whole_name():
    name = "a-learner-with-a-rather-long-id"
    both = np.concatenate([points(np.ones((1, 2)), 1, each) for each in ("unit-ridge", name)])
    assert both["learner"].tolist() == ["unit-ridge", name]


def test_it_is_calibrated_on_the_folds_that_it_was_searched_on(messy):
    """A stored search has the folds of its day, which today's rule need not give again."""
    task = replace(messy, groups=np.arange(len(messy.y)) // 2)
    settings = settings_for("recommended", n_members=1, n_iterations=1, aim="balanced_accuracy")
    design, other = SearchDesign(settings), SearchDesign(settings, seed=7)
    folds = other.folds(task)
    rounds = [event for event in advance(task, design, folds, [], 2) if isinstance(event, Round)]
    result = SearchResult(task, design, folds, tuple(rounds))
    candidate = stored.from_bytes(stored.to_bytes(SearchCandidate.of(result)))
    cv = CrossValidation(task, Trainer(), folds)
    expected = candidate.calibration(cv, [candidate.predict_fold(cv, n) for n in range(5)])
    assert candidate.team(task).calibration == expected
    assert not SearchCandidate.of(replace(result, design=other)).own_folds
