from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from scipy.special import softmax
from sklearn.calibration import CalibratedClassifierCV
from sklearn.model_selection import LeaveOneOut, RepeatedKFold, ShuffleSplit, TimeSeriesSplit
from sklearn.svm import SVC

from ensdiv_core.candidates.trainer import Trainer
from ensdiv_core.learners.folds import Fold, disjoint, scored_rows
from ensdiv_core.learners.recipe import Classifier
from ensdiv_core.learners.temperature import inverse_temperature
from ensdiv_core.learners.validation import Validation
from ensdiv_core.measures.significance import Difference
from ensdiv_core.present.diversity.predictions import notices
from ensdiv_core.present.scores import difference
from ensdiv_core.tables.task import Task
from tests.helpers import out_of_fold, trained_on


def resampled(validation, y, count=5):
    return validation.resampling(validation.outer(y, count, s) for s in validation.seeds(0))


@pytest.mark.parametrize("sizes", [[10] * n for n in range(2, 12)] + [[95, 5], [90, 5, 5]])
def test_every_fold_by_time_has_inner_folds_that_never_look_ahead(sizes):
    times = np.repeat(np.arange(len(sizes)), sizes)
    y, validation = np.arange(len(times)) % 2, Validation(times=times)
    for known, new in validation.outer(y, 5, 0):
        assert times[known].max() < times[new].min()
        for train, test in validation.take(known).inner(y[known], 5, 0):
            assert times[known][train].max() <= times[known][test].min()


@pytest.mark.parametrize("key", ["groups", "times"])
def test_parts_hold_every_row_once_and_cut_no_group_or_period(key):
    keys = np.random.default_rng(0).integers(12, size=200)
    parts = [fold.test for fold in Validation(**{key: keys}).partition(np.arange(200) % 2, 5)]
    assert len(parts) == 5
    assert sorted(np.concatenate(parts)) == list(range(200))
    assert sum(len(set(keys[part])) for part in parts) == 12


@pytest.mark.parametrize(
    ("validation", "repeats", "test_to_train"),
    [
        (Validation(repeats=20), 20, 1 / 4),
        (Validation(groups=np.arange(120) % 3, repeats=20), 1, 1 / 2),
        (Validation(groups=np.arange(120) % 4, repeats=20), 1, 1 / 3),
        (Validation(times=np.arange(120) // 20, repeats=20), 1, 100 / (20 + 40 + 60 + 80 + 100)),
    ],
)
def test_the_test_uses_the_splits_that_were_made(validation, repeats, test_to_train):
    resampling = resampled(validation, np.arange(120) // 7 % 2)
    assert resampling.n_repeats == repeats
    gaps = np.random.default_rng(0).normal(0.1, 0.3, len(resampling.places))
    t = gaps.mean() / np.sqrt(gaps.var(ddof=1) * (1 / len(gaps) + test_to_train))
    found = resampling.test(dict(zip(resampling.places, gaps, strict=True)))
    assert found.p == pytest.approx(2 * stats.t(len(gaps) - 1).sf(abs(t)))


@pytest.mark.parametrize("n_groups", [3, 4, 6, 8])
def test_twenty_repeats_over_few_groups_give_few_false_leads(n_groups):
    """Each group favours one of two methods by chance, and neither is better."""
    rng, groups = np.random.default_rng(0), np.arange(240) % n_groups
    y, validation = rng.integers(2, size=240), Validation(groups=groups, repeats=20)
    folds = [validation.outer(y, 5, seed) for seed in validation.seeds(0)]
    resampling, leads = validation.resampling(folds), []
    for gap in rng.normal(0, 0.2, (400, n_groups)):
        gaps = {(r, f): gap[groups[folds[r][f].test]].mean() for r, f in resampling.sizes}
        leads.append(resampling.test(gaps).verdict != "unclear")
    assert np.mean(leads) <= 0.05


@pytest.mark.parametrize(
    "splitter",
    [
        LeaveOneOut(),
        RepeatedKFold(n_repeats=3, random_state=0),
        TimeSeriesSplit(7),
        ShuffleSplit(9, random_state=0),
    ],
)
def test_a_users_folds_are_merged_into_three_to_calibrate_on(splitter):
    y = np.arange(40) % 2
    validation = Validation(given=[Fold(*split) for split in splitter.split(y)])
    folds = disjoint(validation.inner(y, 3, 0), 3)
    scored = scored_rows(folds)
    assert 1 <= len(folds) <= 3
    assert len(set(scored)) == len(scored) >= 4
    assert all(set(train).isdisjoint(test) for train, test in folds)
    if isinstance(splitter, TimeSeriesSplit):
        assert all(train.max() < test.min() for train, test in folds)


def test_calibration_within_one_period_is_named(wine):
    task, classifiers = (
        replace(wine, times=np.arange(178) % 2),
        [Classifier("svm"), Classifier("lda")],
    )
    assert "may be too sure" in notices(out_of_fold(task, classifiers))[0]


def test_a_bound_is_never_rounded_onto_zero():
    assert difference("accuracy", Difference(0.0035, -0.0004, 0.0074, 0.07)) == (
        "+0.35 points (95% interval −0.04 to +0.74)"
    )
    assert (
        difference("accuracy", Difference(0.02, 0.01, 0.03, 0.01))
        == "+2.0 points (95% interval +1.0 to +3.0)"
    )


@pytest.mark.parametrize("n_classes", [2, 4])
def test_a_known_temperature_is_found_again(n_classes):
    rng = np.random.default_rng(0)
    log_odds = rng.normal(0, 1.5, (8000, n_classes))
    truth = (log_odds + rng.gumbel(size=log_odds.shape)).argmax(axis=1)
    assert inverse_temperature(4 * log_odds, truth) == pytest.approx(1 / 4, rel=0.05)
    assert softmax(inverse_temperature(log_odds, truth[::-1]) * log_odds, axis=1).max() < 0.55


@pytest.mark.parametrize("name", ["sonar", "wine"])
def test_the_svms_probabilities_are_close_to_scikit_learns(request, name):
    task = request.getfixturevalue(name)
    model = trained_on(task, "svm").model
    X, folds = model.model[0].transform(task.X), Validation().inner(task.y, 3, 0)
    theirs = CalibratedClassifierCV(SVC(), method="temperature", cv=folds, ensemble=False)
    expected = theirs.fit(X, task.y).predict_proba(X)
    assert np.abs(model.predict_proba(task.X) - expected).mean() < 0.015
    assert np.array_equal(model.predict(task.X), SVC().fit(X, task.y).predict(X))


@pytest.mark.parametrize("key", ["groups", "times"])
def test_the_svm_is_unsure_of_noise_whose_rows_come_in_clusters(key):
    rng, cluster = np.random.default_rng(1), np.repeat(np.arange(60), 5)
    X = pd.DataFrame(rng.normal(size=(60, 20))[cluster] + rng.normal(0, 0.05, (300, 20)))
    task = Task(X.add_prefix("x"), rng.integers(2, size=60)[cluster], "y", ("a", "b"), 1)
    task = replace(task, **{key: cluster})
    predicted = out_of_fold(task, [Classifier("svm"), Classifier("lda")], Trainer())
    assert predicted.probabilities[0].max(axis=1).mean() < 0.6


def test_the_rows_set_aside_do_not_follow_the_classifiers_seed(wine):
    classifiers = [Classifier("lda"), Classifier("tree")]
    one, other = (out_of_fold(wine, classifiers, Trainer(seed=s)).set_aside()[1] for s in (0, 1))
    assert sorted(one.rows) == sorted(other.rows)
    assert len(one.rows) == 54
