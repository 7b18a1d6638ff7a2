import logging
import warnings
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from ensdiv_core import TeamClassifier, time_limit
from ensdiv_core.candidates.learner import LearnerCandidate
from ensdiv_core.candidates.trainer import Trainer
from ensdiv_core.learners import tuning
from ensdiv_core.learners.prepared import Prepared
from ensdiv_core.learners.recipe import Classifier
from ensdiv_core.learners.registry import CLASSIFIERS, LEARNERS
from ensdiv_core.present.comparison.references import Bibliography
from ensdiv_core.present.files.commands import candidate_flags
from ensdiv_core.present.team.training import how_they_were_trained, tuned_settings, tuned_table
from ensdiv_core.runs.kinds.trainings import Training
from ensdiv_core.tables.task import Task


@pytest.fixture(scope="module")
def noisy():
    """A third of the labels are drawn at random, so few neighbours and deep trees do badly."""
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.normal(size=(300, 3))).add_prefix("x")
    y = np.where(rng.random(300) < 0.35, rng.integers(2, size=300), X["x0"] > 0)
    return Trainer().cross_validation(Task(X, y, "y", ("a", "b"), 1))


@pytest.fixture
def few_trials(monkeypatch):
    monkeypatch.setattr(tuning, "N_TRIALS", 5)


def to_tune(key, **settings):
    return LearnerCandidate.of(Classifier(key, settings), tune=True)


@pytest.mark.parametrize("key", CLASSIFIERS)
def test_every_space_holds_real_parameters(key):
    learner = LEARNERS[key]
    for n_columns in (1, 5000):
        space = learner.space(n_columns)
        assert all(0 < low <= high and type(low) is type(high) for low, high in space.values())
    lowest = {name: low for name, (low, _) in space.items()}
    parameters = learner.build(lowest, 0).get_params()
    # Under some versions of scikit-learn, a logistic regression is given C's inverse.
    assert all(parameters[name] == low for name, low in lowest.items() if name != "C")


def test_tuning_mends_a_tree_that_overfits_and_says_nothing(noisy, capfd, caplog):
    caplog.set_level(logging.INFO)
    plain = LearnerCandidate.of(Classifier("tree"))

    def accuracy(candidate):
        by_fold = [candidate.predict_fold(noisy, number).argmax(axis=1) for number in range(5)]
        return np.mean(
            [p == noisy.task.y[f.test] for p, f in zip(by_fold, noisy.folds, strict=True)]
        )

    assert accuracy(to_tune("tree")) > accuracy(plain) + 0.05
    assert capfd.readouterr() == ("", "")


def test_a_folds_test_rows_have_no_say_in_its_settings(noisy):
    task, test = noisy.task, noisy.folds[2].test
    X, y = task.X.copy(), task.y.copy()
    X.iloc[test], y[test] = 1e9, 1 - y[test]
    spoilt = replace(noisy, task=replace(task, X=X, y=y))
    _, found = to_tune("knn").tuned_for(noisy, 2)
    assert found.values and to_tune("knn").tuned_for(spoilt, 2)[1] == found
    assert to_tune("knn").tuned_for(spoilt, 1) != to_tune("knn").tuned_for(noisy, 1)


def test_the_table_gives_the_settings_of_the_final_model(noisy, few_trials):
    X, y = noisy.task.X, noisy.task.y
    tuned = to_tune("knn").tuned_in_full(noisy, map)
    [line] = tuned_table([tuned]).cells.to_dict("records")
    assert (line["Setting"], line["Range"]) == ("n_neighbors", "1 to 50")
    assert len(line["In the folds"].split(", ")) == 5
    theirs = make_pipeline(StandardScaler(), KNeighborsClassifier(int(line["Chosen"]))).fit(X, y)
    ours = tuned.fit(noisy.task, noisy.trainer)
    np.testing.assert_allclose(ours.probabilities(X), theirs.predict_proba(X))
    assert "kNN were tuned" in how_they_were_trained([tuned], Bibliography())


def test_a_setting_that_the_user_changed_is_kept(noisy, few_trials):
    tuned = to_tune("tree", max_depth=17).tuned_in_full(noisy, map)
    assert list(tuned_settings([tuned])["Tree"]) == ["min_samples_leaf"]
    assert tuned.fit(noisy.task, noisy.trainer).model[-1].max_depth == 17
    assert (
        "hidden_layer_sizes"
        not in to_tune("network", units=2, epochs=1).tuned_for(noisy, 0)[1].space
    )


def test_a_stored_training_keeps_the_settings_and_tunes_once(
    noisy, store, runs_in_this_process, few_trials
):
    wanted = [to_tune("knn"), to_tune("tree")]
    training = Training(store, "", noisy, wanted)
    assert training.start("noisy.csv")
    finished = training.finished()
    assert finished == [each.tuned_in_full(noisy, map) for each in wanted]
    assert training.start("noisy.csv") is None
    assert replace(training, candidates=finished).start("noisy.csv") is None
    np.testing.assert_array_equal(training.scores(finished[0])[3], wanted[0].predict_fold(noisy, 3))
    assert candidate_flags(finished, noisy.trainer)["tune"] is True


@pytest.mark.parametrize(
    ("limit", "notice"), [(14, "are not tuned"), (200, "fewer trials"), (10_000, None)]
)
def test_tuning_keeps_a_time_limit(noisy, monkeypatch, limit, notice):
    """The clock is a made-up one, on which each fit takes a second."""
    clock, fit = SimpleNamespace(now=0.0), Prepared.fit

    def slowly(*args):
        clock.now += 1
        return fit(*args)

    def fitted(seconds):
        team = TeamClassifier(["tree", "knn"], tune=True, time_limit=seconds, random_state=0)
        return team.fit(noisy.task.X, noisy.task.y)

    monkeypatch.setattr(time_limit, "time", SimpleNamespace(monotonic=lambda: clock.now))
    monkeypatch.setattr(Prepared, "fit", slowly)
    monkeypatch.setattr(tuning, "N_TRIALS", 8)
    with warnings.catch_warnings(record=True) as notices:
        warnings.simplefilter("always")
        team = fitted(limit)
    assert clock.now <= limit
    if notice:
        assert notice in str(notices[-1].message)
    else:
        assert not notices and len(team.tuned_) == 2 and team.tuned_ == fitted(None).tuned_
