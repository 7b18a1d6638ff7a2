import warnings

import numpy as np
import pytest
from sklearn.model_selection import StratifiedGroupKFold, StratifiedKFold

from ensdiv_core import InputError
from ensdiv_core.learners.folds import by_group, scored_rows, stratified, stratified_sample
from ensdiv_core.learners.trained import ignore_training_limits
from ensdiv_core.learners.validation import Validation


@pytest.mark.parametrize("n_groups", [2, 5, 20, 400])
@pytest.mark.parametrize("count", [1, 5])
def test_no_group_is_on_both_sides(n_groups, count):
    groups = np.repeat(np.arange(n_groups), 5)
    folds = Validation(groups).folds(np.arange(len(groups)) % 2, count, 0)
    assert len(folds) == min(count, n_groups)
    assert all(set(groups[train]).isdisjoint(groups[test]) for train, test in folds)
    assert count == 1 or sorted(scored_rows(folds)) == list(range(len(groups)))


@pytest.mark.parametrize("count", [1, 5])
def test_training_uses_only_earlier_times(count):
    months = np.random.default_rng(0).permutation(120) // 10
    folds = Validation(times=months).folds(np.arange(120) % 2, count, 0)
    assert len(folds) == count
    assert all(months[train].max() < months[test].min() for train, test in folds)


@pytest.mark.parametrize("rule", [Validation(np.zeros(10)), Validation(times=np.zeros(10))])
def test_one_group_or_one_time_is_refused(rule):
    with pytest.raises(InputError, match="several different groups or times"):
        rule.folds(np.arange(10) % 2, 5, 0)


def test_a_sample_keeps_the_proportions_or_favours_a_rare_class():
    y, rng = np.repeat([0, 1], [9900, 100]), np.random.default_rng(0)
    assert np.bincount(y[stratified_sample(y, 500, rng)]).tolist() == [495, 5]
    assert np.bincount(y[stratified_sample(y, 500, rng, favour_rare=True)]).tolist() == [444, 56]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("seed", range(40))
def test_folds_are_scikit_learns_without_its_warning_of_a_small_class(seed):
    rng = np.random.default_rng(seed)
    count, n_classes, n_groups = rng.integers(2, 7), rng.integers(2, 6), rng.integers(8, 25)
    # The last class has one row, and the class before it has none.
    y = np.append(rng.choice(n_classes, 60, p=rng.dirichlet(np.ones(n_classes))), n_classes + 1)
    groups = rng.integers(n_groups, size=len(y)) * 3
    with warnings.catch_warnings():
        ignore_training_limits()
        ours = stratified(y, count, seed), by_group(groups, y, count, seed)
    for folds, splitter in zip(ours, (StratifiedKFold, StratifiedGroupKFold), strict=True):
        used_groups = groups if splitter is StratifiedGroupKFold else None
        with pytest.warns(UserWarning, match="least populated class"):
            splits = list(splitter(count, shuffle=True, random_state=seed).split(y, y, used_groups))
        np.testing.assert_equal([tuple(fold) for fold in folds], splits)


@pytest.mark.parametrize("sizes", [[1] * 419 + [2] * 16, [4] * 400], ids=["copies", "patients"])
@pytest.mark.parametrize("shares", [[0.87, 0.13], [0.02, 0.9, 0.03, 0.05]])
def test_many_groups_are_stratified_and_shuffled(sizes, shares):
    groups = np.repeat(np.arange(len(sizes)), sizes)
    y = np.random.default_rng(0).choice(len(shares), len(sizes), p=shares)[groups]
    repeats = [Validation(groups).folds(y, 5, seed) for seed in range(5)]
    for folds in repeats:
        counts = [np.bincount(y[fold.test], minlength=len(shares)) for fold in folds]
        assert np.ptp(counts, axis=0).max() <= max(sizes)
    assert len({tuple(fold.test) for folds in repeats for fold in folds}) == 25


def test_a_rare_class_is_spread_evenly_from_groups_of_mixed_classes():
    groups = np.repeat(np.arange(400), 6)
    y = (np.random.default_rng(0).random(len(groups)) < 0.05).astype(int)
    for seed in range(5):
        assert np.ptp([y[fold.test].sum() for fold in by_group(groups, y, 5, seed)]) <= 3
