"""A team under a time limit. The clock is a made-up one, which only the classifiers move."""

import re
import warnings
from types import SimpleNamespace

import numpy as np
import pytest
from sklearn.datasets import make_classification
from sklearn.model_selection import TimeSeriesSplit
from sklearn.naive_bayes import GaussianNB

from ensdiv_core import InputError, TeamClassifier, load_model, time_limit
from ensdiv_core.candidates.learner import LearnerCandidate
from ensdiv_core.candidates.trainer import Trainer
from ensdiv_core.runs.kinds import timed_trainings
from ensdiv_core.runs.kinds.timed_trainings import TimedTraining
from ensdiv_core.runs.kinds.trainings import Training
from ensdiv_core.time_limit import Deadline
from tests.helpers import candidates

CLOCK = SimpleNamespace(now=0.0, fits=[])


@pytest.fixture(autouse=True)
def clock(monkeypatch):
    CLOCK.now, CLOCK.fits = 0.0, []
    monkeypatch.setattr(time_limit, "time", SimpleNamespace(monotonic=lambda: CLOCK.now))
    return CLOCK


@pytest.fixture
def a_second_a_fit(monkeypatch):
    """Each of our learners takes a second for a fit, in one thread."""
    train = LearnerCandidate._train

    def slowly(*args, **kwargs):
        CLOCK.now += 1
        return train(*args, **kwargs)

    monkeypatch.setattr(LearnerCandidate, "_train", slowly)
    monkeypatch.setattr("ensdiv_core.runs.queue.cores_per_run", lambda: 1)
    monkeypatch.setattr("ensdiv_core.cli.options._IMPORT_SECONDS", 0)


class Slow(GaussianNB):
    """It takes `seconds` for 1,000 rows. Its first column holds the rows' numbers."""

    def __init__(self, seconds=1.0, power=1.0, column=1):
        super().__init__()
        self.seconds, self.power, self.column = seconds, power, column

    def fit(self, X, y):
        CLOCK.now += self.seconds * (len(y) / 1000) ** self.power
        CLOCK.fits.append(len(y))
        self.seen_ = X[:, 0]
        return super().fit(X[:, self.column :], y)

    def predict_proba(self, X):
        assert not np.isin(X[:, 0], self.seen_).any()
        return super().predict_proba(X[:, self.column :])


def table(n_rows):
    X, y = make_classification(
        n_rows + 500, 8, n_informative=4, class_sep=2, n_clusters_per_class=1, random_state=0
    )
    X = np.column_stack([np.arange(len(y)), X])
    return X[:n_rows], y[:n_rows], X[n_rows:], y[n_rows:]


def fitted(given, X, y, limit, **more):
    model = TeamClassifier(given, time_limit=limit, random_state=0, guards=False, **more)
    with warnings.catch_warnings(record=True) as notices:
        warnings.simplefilter("always")
        model.fit(X, y)
    return model, " ".join(str(notice.message) for notice in notices)


def slow_ones(*seconds, power=1.0):
    return {f"m{at}": Slow(each, power, 1 + at % 2) for at, each in enumerate(seconds)}


@pytest.mark.parametrize("power", [0, 0.5, 1, 1.5, 2])
@pytest.mark.parametrize(("n_rows", "limit"), [(400, 2.5), (3000, 12), (30_000, 10), (30_000, 25)])
def test_it_ends_in_time_with_a_good_model_whatever_a_fit_costs(clock, n_rows, limit, power):
    X, y, new_X, new_y = table(n_rows)
    model, said = fitted(slow_ones(1, 0.3, 2, 4, power=power), X, y, limit)
    assert 0.2 * limit < clock.now <= 1.1 * limit
    assert f"The time limit of {limit} s cut the training short." in said
    assert "took" not in said and "is left out:" not in said
    assert model.score(new_X, new_y) > 0.9


def test_the_notice_tells_what_was_really_trained(clock):
    X, y, *_ = table(30_000)
    model, said = fitted(slow_ones(2, 2, 2, 2, 2, 2), X, y, 10)
    assert "These classifiers are left out: m3, m4 and m5." in said
    assert "Of the 5 folds, 1 is used. The scores come from 6,000 rows instead of 30,000." in said
    assert list(model.weights_[["m3", "m4", "m5"]]) == [0, 0, 0]
    for member in model._team.members:
        assert f"{member.name} on {len(member.trained.model.seen_):,}" in said
    assert model.result_._chosen.review.predictions.task.X.columns.empty


def test_members_with_no_time_for_all_rows_keep_a_folds_model(clock):
    X, y, *_ = table(400)
    _, said = fitted(slow_ones(1, 1, power=0), X, y, 10.4)
    assert clock.fits == [320] * 10
    assert "these members are not trained on all rows: m" in said and "cut the" not in said


def test_time_that_is_left_goes_to_candidates_that_were_left_out(clock):
    X, y, *_ = table(400)
    model, _ = fitted(slow_ones(2, 0.1, 0.1, 0.1, power=0), X, y, 18)
    assert len(model.diversity_.names) == 4 and clock.now <= 18


def test_a_limit_too_short_for_anything_gives_a_model_and_says_so():
    X, y, new_X, new_y = table(400)
    model, said = fitted(slow_ones(1, 1, 1, power=0), X, y, 0.5)
    assert "The work took 2.0 s, which is over the time limit of 0.5 s." in said
    assert model.score(new_X, new_y) > 0.9


def test_a_candidate_that_fails_does_not_count_among_the_two_that_are_needed():
    X, y, *_ = table(400)
    model, said = fitted({"broken": Slow(1, 0, column=99)} | slow_ones(1, 1, 1, power=0), X, y, 1)
    assert list(model.diversity_.names) == ["m0", "m1"] and "broken is left out" in said


def test_by_time_the_last_fold_is_the_one_that_is_kept():
    X, y, *_ = table(600)
    model, _ = fitted(slow_ones(1, 1, power=0), X, y, 2.5, cv=TimeSeriesSplit(5))
    assert list(model._team.members[0].trained.model.seen_) == list(range(500))


@pytest.mark.parametrize("cv", [None, TimeSeriesSplit(3)])
def test_ample_time_gives_what_no_limit_gives(cv):
    X, y, new_X, _ = table(1500)
    given = {"own": Slow(), "tree": "tree", "ridge": "kernel-ridge"}
    (free, _), (limited, said) = (fitted(given, X, y, limit, cv=cv) for limit in (None, 1000))
    assert "time limit" not in said
    assert np.array_equal(free.predict_proba(new_X), limited.predict_proba(new_X))


@pytest.mark.parametrize("key", ["leaf-boosting", "wide-network", "kernel-ridge", "tuned-linear"])
def test_a_deadline_stops_a_strong_learner_in_the_middle(clock, wine, key):
    [candidate], deadline, models = candidates(key), Deadline.after(1), []
    clock.now = 2
    with deadline.enforced():
        models.append(candidate.fit_fold(Trainer().cross_validation(wine), 0))
    assert not models


def test_bad_values_are_refused():
    X, y, *_ = table(100)
    with pytest.raises(InputError, match="seconds above 0; got 'soon'"):
        fitted(None, X, y, "soon")
    with pytest.raises(InputError, match="leaves out MCSBFS"):
        fitted(["lda", "mcsbfs"], X, y, 5)


def test_the_command_says_what_it_left_out_and_stores_nothing(
    a_second_a_fit, clock, ensdiv, ensdiv_json, sample_path, store, tmp_path
):
    words = ["team", sample_path["wine"], "--classifiers", "lda,tree,knn,logistic,mcsbfs"]
    files = ["--save", tmp_path / "m.skops", "--report", tmp_path / "r.html"]
    status, _, said = ensdiv(*words, "--time-limit", 16, *files)
    assert status == 0 and clock.now <= 16
    notice = re.search("These classifiers are left out: .* and MCSBFS.", said)[0]
    assert notice in (tmp_path / "r.html").read_text(encoding="utf-8")
    assert len(load_model(tmp_path / "m.skops").predict(sample_path["wine"])) == 178
    picked = ensdiv_json(*words, "--time-limit", 12, "--member", "lda")
    assert picked["members"] == ["LDA"] and len(picked["time_limit"]["left_out"]) == 3
    assert not store.runs()
    assert ensdiv(*words, "--time-limit", 0)[0] == 2


def test_a_stored_run_is_never_taken_for_a_whole_training(
    a_second_a_fit, runs_in_this_process, store, wine
):
    cv, wanted = Trainer().cross_validation(wine), candidates("kernel-ridge", "tuned-forest")
    timed = TimedTraining(store, "", cv, wanted, [], 8)
    run = timed.start("wine.csv")
    training, notices = timed_trainings.load(store, run)
    assert "Of the 5 folds, 3 are used." in notices[0] and timed.start("wine.csv").id == run.id
    assert Training(store, "", cv, wanted).finished() == []
    for candidate in training.candidates:  # Later runs must be able to train the same models.
        assert candidate not in wanted
        again = [candidate.predict_fold(training.cv, fold) for fold in range(3)]
        assert np.allclose(np.vstack(again), np.vstack(training.scores(candidate)), atol=1e-4)
        assert len(candidate.fit(wine, cv.trainer).model.members) == 3
