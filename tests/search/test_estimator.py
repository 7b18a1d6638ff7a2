import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.datasets import make_classification
from sklearn.impute import SimpleImputer
from sklearn.metrics import balanced_accuracy_score, f1_score
from sklearn.model_selection import GroupKFold, cross_val_score
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC
from sklearn.utils.estimator_checks import parametrize_with_checks

from ensdiv_core import InputError, MCSBFSClassifier

PRESETS = ["recommended", "published"]


def quick(preset="recommended", **changes):
    budget = {"n_members": 3, "n_iterations": 2, "n_ants": 3, "random_state": 0}
    return MCSBFSClassifier(preset=preset, **budget | changes)


def subsets(model):
    return [subset.tolist() for subset in model.subsets_]


@parametrize_with_checks([quick(preset, n_members=1, n_iterations=1) for preset in PRESETS])
def test_scikit_learns_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize("preset", PRESETS)
@pytest.mark.parametrize("method", ["pareto", "weighted"])
def test_one_core_or_two_give_the_same_team(sonar, preset, method):
    one, two = (quick(preset, method=method, n_jobs=n).fit(sonar.X, sonar.y) for n in (1, 2))
    assert subsets(one) == subsets(two)
    assert np.array_equal(one.predict_proba(sonar.X), two.predict_proba(sonar.X))
    assert subsets(one) != subsets(clone(one).set_params(random_state=1).fit(sonar.X, sonar.y))


@pytest.mark.parametrize("preset", PRESETS)
def test_a_smaller_team_is_the_start_of_a_larger_one(wine, preset):
    small, large = (quick(preset, n_members=n).fit(wine.X, wine.y) for n in (3, 5))
    assert subsets(small) == subsets(large)[:3]


@pytest.mark.parametrize("preset", PRESETS)
def test_categories_gaps_and_text_labels(messy_frame, preset):
    X, y = messy_frame.iloc[:, :-1], messy_frame["grade"]
    model = quick(preset).fit(X[:80], y[:80])
    assert model.score(X[80:].replace("灰", "never seen"), y[80:]) > 0.65
    assert max(map(max, subsets(model))) < X.shape[1]


def test_it_works_in_a_pipeline_with_any_base(wine):
    model = make_pipeline(SimpleImputer(), quick(estimator=GaussianNB(), max_subset_size=5))
    assert cross_val_score(model, wine.X, wine.y, cv=2).mean() > 0.9


def test_the_published_budget_is_counted_in_full(sonar):
    assert quick("published").fit(sonar.X, sonar.y).n_candidates_ == 3 * 20 * 2 * 3


def test_a_published_team_is_smaller_where_subsets_run_out(wine):
    model = quick("published", n_members=21).fit(wine.X.iloc[:, :3], wine.y)
    assert len({tuple(subset) for subset in subsets(model)}) == len(model.subsets_) == 5


def test_a_published_member_is_scikit_learns_svm_on_scaled_columns(sonar):
    model = quick("published", n_members=1).fit(sonar.X[::2], sonar.y[::2])
    X = sonar.X.iloc[:, model.subsets_[0]]
    X = (X - X[::2].min()) / (X[::2].max() - X[::2].min())
    expected = SVC(C=100, gamma=3.125).fit(X[::2], sonar.y[::2]).predict(X[1::2])
    assert np.array_equal(model.predict(sonar.X[1::2]), expected)


def test_features_that_matter_only_together_are_found():
    X = np.random.default_rng(0).normal(size=(900, 20))
    y = X[:, 4] * X[:, 19] > 0
    model = quick(n_iterations=6, n_ants=6).fit(X[:600], y[:600])
    assert {4, 19} <= set(model.subsets_[0])
    assert model.score(X[600:], y[600:]) > 0.85


@pytest.mark.slow
def test_an_aim_helps_a_rare_class():
    X, y = make_classification(
        6000, 8, weights=[0.96], class_sep=0.5, n_clusters_per_class=1, random_state=3
    )
    labels = {
        aim: quick(aim=aim).fit(X[:2000], y[:2000]).predict(X[2000:])
        for aim in ("accuracy", "balanced_accuracy", "f1")
    }
    assert (
        max(labels, key=lambda aim: balanced_accuracy_score(y[2000:], labels[aim]))
        == "balanced_accuracy"
    )
    assert f1_score(y[2000:], labels["f1"]) > f1_score(y[2000:], labels["balanced_accuracy"])
    assert labels["accuracy"].sum() < labels["f1"].sum() < labels["balanced_accuracy"].sum()


@pytest.mark.parametrize("cv", [None, 4, GroupKFold(4)])
def test_groups_stop_a_feature_that_only_names_the_patient_from_winning(cv):
    rng = np.random.default_rng(0)
    patient = np.repeat(np.arange(40), 5)
    y = patient % 2
    X = pd.DataFrame({"tag": [f"P{n}" for n in patient], "sign": y + rng.normal(0, 0.6, 200)})
    model = quick("published", n_members=1, n_ants=200, beta=0, cv=cv)
    assert subsets(model.fit(X, y, groups=patient)) == [[1]]
    assert subsets(model.set_params(cv=None, guards=False).fit(X, y)) == [[0]]


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"n_members": 4}, "must be odd"),
        ({"method": "best"}, "pareto, weighted; got 'best'"),
        ({"preset": "fast"}, "recommended or published"),
        ({"rho": 2}, "rho must be a number from 0.0 to 1.0"),
    ],
)
def test_a_bad_parameter_is_named(wine, changes, cause):
    with pytest.raises(InputError, match=cause):
        quick(**changes).fit(wine.X, wine.y)
