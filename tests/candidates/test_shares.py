"""A model with little skill gives the classes' shares as its probabilities."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.special import softmax

from ensdiv_core.candidates.learner import KeepingFolds
from ensdiv_core.candidates.searched import SearchCandidate
from ensdiv_core.candidates.trainer import Trainer
from ensdiv_core.learners.dataset import Dataset
from ensdiv_core.learners.registry import STRONG_SET
from ensdiv_core.learners.temperature import factor_and_offsets, inverse_temperature
from ensdiv_core.search.held_out import Round, SearchDesign, advance
from ensdiv_core.search.nested_calibration import nested_calibration
from ensdiv_core.search.result import SearchResult
from ensdiv_core.search.settings import settings_for
from ensdiv_core.tables.task import Task
from ensdiv_core.team_model.file import SavedModel
from ensdiv_core.time_limit import Deadline
from tests.helpers import candidates, saved_search

QUICK = {"n_members": 3, "n_iterations": 2, "n_ants": 3, "max_subset_size": 6}


@pytest.fixture(scope="module")
def noise():
    """A task with 10% positives, and new rows."""
    rng = np.random.default_rng(1)
    X, new = (pd.DataFrame(rows).add_prefix("x") for rows in rng.normal(size=(2, 300, 12)))
    return Task(X, (np.arange(300) % 10 == 0).astype(int), "y", ("a", "b"), 1), new


def searched(task, preset, **changes):
    design = SearchDesign(replace(settings_for(preset, **QUICK), **changes))
    folds = design.folds(task)
    rounds = [event for event in advance(task, design, folds, [], 2) if isinstance(event, Round)]
    return SearchResult(task, design, folds, tuple(rounds))


@pytest.mark.parametrize("shares", [(0.9, 0.1), (0.02, 0.98), (0.8, 0.15, 0.05)])
@pytest.mark.parametrize("lean", [0, 1])
def test_sure_but_random_scores_become_the_shares(shares, lean):
    rng = np.random.default_rng(0)
    truth = np.repeat(np.arange(len(shares)), np.rint(1000 * np.array(shares)).astype(int))
    scores = rng.normal(0, 4, (1000, len(shares))) + lean * np.log(shares)
    factor, offsets = factor_and_offsets(scores, truth)
    assert np.abs(softmax(factor * scores + offsets, axis=1) - shares).mean() < 0.01


def test_a_known_factor_and_shares_are_found_again():
    rng, log_shares = np.random.default_rng(0), np.log([0.85, 0.1, 0.05])
    evidence = rng.normal(size=(8000, 3))
    truth = (evidence + log_shares + rng.gumbel(size=evidence.shape)).argmax(axis=1)
    factor, offsets = factor_and_offsets(4 * evidence, truth)
    assert factor == pytest.approx(1 / 4, rel=0.1)
    assert offsets == pytest.approx(log_shares - log_shares[0], abs=0.2)


def test_equal_classes_get_only_a_temperature():
    truth = np.arange(200) % 2
    scores = np.eye(2)[truth] + np.random.default_rng(0).normal(size=(200, 2))
    factor, offsets = factor_and_offsets(scores, truth)
    assert (factor, offsets.tolist()) == (inverse_temperature(scores, truth), [0, 0])


@pytest.mark.parametrize(
    "key",
    [
        pytest.param(key, marks=[] if key in ("svm", "tuned-forest") else [pytest.mark.slow])
        for key in ("svm", *STRONG_SET)
    ],
)
def test_a_candidate_keeps_the_shares_in_its_folds_and_its_model(noise, key):
    (task, new), [candidate] = noise, candidates(key)
    cv = Trainer().cross_validation(task)
    if candidate.tunes_itself:
        candidate = KeepingFolds(candidate, cv)
    held_out = candidate.probabilities(cv, [candidate.predict_fold(cv, at) for at in range(5)])
    for probabilities in (held_out, candidate.fit(task, Trainer()).probabilities(new)):
        assert probabilities[:, 1].mean() == pytest.approx(0.1, abs=0.02)


@pytest.mark.parametrize("preset", ["recommended", "published"])
def test_a_search_keeps_the_shares_in_its_folds_and_its_file(noise, preset):
    task, new = noise
    result = searched(task, preset)
    candidate, cv = SearchCandidate.of(result), Trainer().cross_validation(task)
    held_out = candidate.probabilities(cv, [candidate.predict_fold(cv, at) for at in range(5)])
    saved = SavedModel.from_bytes(saved_search(result).to_bytes())
    as_member = candidate.fit(task, Trainer()).probabilities(new)
    for probabilities in (held_out, saved.probabilities(new), as_member):
        assert probabilities[:, 1].mean() == pytest.approx(0.1, abs=0.02)
    if preset == "published":
        search = result.design.search(task)
        votes = sum(search.class_scores(member, new) for member in result.team)
        assert saved.estimator.predict(new).tolist() == task.labels[votes.argmax(axis=1)].tolist()


def test_a_search_of_an_earlier_version_keeps_its_temperature(noise):
    task, new = noise
    result = searched(task, "published")
    # The store reads such a run with this method.
    rounds = tuple(replace(each, calibration_method="temperature") for each in result.rounds)
    saved = saved_search(result := replace(result, rounds=rounds))
    expected = softmax(result.inverse_temperature * saved.shares(new), axis=1)
    assert saved.probabilities(new) == pytest.approx(expected)


def test_a_search_with_no_folds_of_its_own_keeps_the_shares(noise):
    task, _ = noise
    found = nested_calibration(
        Dataset.of(task), settings_for("recommended", **QUICK), None, 0, 1, Deadline.after(None)
    )
    assert found.probabilities(np.log([0.9, 0.1]))[1] == pytest.approx(0.1, abs=0.03)
