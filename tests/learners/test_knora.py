from dataclasses import replace

import numpy as np
import pytest

from ensdiv_core.models.knora import KnoraUnion, union_shares
from tests.helpers import trained_on


@pytest.mark.parametrize(
    ("labels", "neighbours", "shares"),
    [
        # The first member is right on three neighbours, and outvotes two that are right on one.
        ([0, 1, 1], ["110", "101", "100"], [3 / 5, 2 / 5, 0]),
        # A member that is right on no neighbour has no say.
        ([0, 1, 2], ["011", "010", "010"], [0, 3 / 4, 1 / 4]),
        # Nobody is right on any, so all vote alike.
        ([2, 1, 2], ["000", "000", "000"], [0, 1 / 3, 2 / 3]),
        ([0, 0, 2], ["111", "101", "001"], [1 / 2, 0, 1 / 2]),
    ],
)
def test_votes_that_are_counted_on_paper(labels, neighbours, shares):
    is_right = np.array([[[mark == "1" for mark in row] for row in neighbours]])
    assert union_shares(np.array([labels]), is_right, 3)[0] == pytest.approx(shares)


def test_it_agrees_with_a_loop_also_if_the_trees_never_saw_a_class():
    rng = np.random.default_rng(0)
    X, new = rng.normal(size=(60, 3)), rng.normal(size=(20, 3))
    y = np.where(X[:, 0] + rng.normal(size=60) > 0, "b", "c")
    y[55:] = "a"
    training, selection = np.arange(40), np.arange(40, 60)
    model = KnoraUnion(9, 5, [(training, selection)], 0).fit(X, y)

    def says(tree, columns, row):
        return ["b", "c"][int(tree.predict(row[None, columns])[0])]

    trees = list(zip(model.pool_.estimators_, model.pool_.estimators_features_, strict=True))
    for row, found in zip(new, model.predict_proba(new), strict=True):
        nearest = selection[np.argsort(((X[selection] - row) ** 2).sum(axis=1))[:5]]
        votes = dict.fromkeys("abc", 0)
        for tree in trees:
            votes[says(*tree, row)] += sum(says(*tree, X[at]) == y[at] for at in nearest)
        assert found * sum(votes.values()) == pytest.approx(list(votes.values()))


@pytest.mark.parametrize("key", ["knora-u", "stacking"])
def test_inner_splits_keep_groups_together(wine, key):
    task = replace(wine, groups=np.arange(178) % 11)
    splits = trained_on(task, key).model[-1].cv
    assert sorted(np.concatenate([test for _, test in splits])) == list(range(178))
    assert not any(set(task.groups[train]) & set(task.groups[test]) for train, test in splits)


def test_stacking_trains_if_one_group_holds_the_whole_rare_class(wine):
    y = (np.arange(178) < 4).astype(int)
    task = replace(wine, y=y, classes=("a", "b"), groups=np.arange(178) // 20)
    trained = trained_on(task, "stacking")
    assert [set(y[train]) for train, _ in trained.model[-1].cv] == [{0, 1}] * 5
