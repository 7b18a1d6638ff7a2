from itertools import combinations, product

import numpy as np
import pytest
from sklearn.tree import DecisionTreeClassifier

from ensdiv_core.lessons import bias_variance, datasets
from ensdiv_core.lessons.bias_variance import DEPTHS, SIZES, Axis, Decomposition
from ensdiv_core.lessons.trees import probabilities_by_depth


def distance(a, b):
    return ((a - b) ** 2).sum(axis=-1)


def test_each_part_is_what_its_definition_gives_over_every_team():
    rng = np.random.default_rng(0)
    forests = rng.dirichlet(np.ones(3), size=(4, 5, 2, 7))  # Sets, trees, depths and rows.
    truth = rng.dirichlet(np.ones(3), size=7)
    parts = bias_variance.decompose(forests, truth)

    def expected_loss(q):
        return sum(truth[:, k] * distance(q, np.eye(3)[k]) for k in range(3)).mean()

    for depth, size in product([1, 2], range(1, 6)):
        trees = forests[:, :, depth - 1]
        teams = np.array([team for forest in trees for team in combinations(forest, size)])
        centre, votes = teams.mean(axis=(0, 1)), teams.mean(axis=1)
        assert parts.loc[(depth, size)].to_dict() == pytest.approx(
            {
                "noise": expected_loss(truth),
                "bias": distance(centre, truth).mean(),
                "variance": distance(teams, centre).mean(),
                "diversity": distance(teams, votes[:, None]).mean(),
                "loss": expected_loss(votes),
            }
        )


def test_a_deep_tree_read_at_a_depth_is_the_tree_that_stops_there():
    # With one feature and unequal weights, no two splits tie.
    rng = np.random.default_rng(0)
    X, weights = rng.normal(size=(200, 1)).astype(np.float32), rng.random(200)
    y = rng.choice([0, 2], 200)
    deep = DecisionTreeClassifier().fit(X, y, weights)
    for depth, found in enumerate(probabilities_by_depth(deep, X, 6, n_classes=3), 1):
        shallow = DecisionTreeClassifier(max_depth=depth).fit(X, y, weights)
        assert found[:, [0, 2]] == pytest.approx(shallow.predict_proba(X))
        assert not found[:, 1].any()


def test_the_identity_and_the_sentence_hold_at_every_setting(split, numbers_in):
    parts = bias_variance.parts_of(split)
    assert ("noise" in parts) == split.is_simulated
    for depth, size in product(DEPTHS, SIZES):
        *added, diversity, loss = now = parts.loc[(depth, size)]
        assert sum(added) - diversity == pytest.approx(loss, abs=1e-9)
        assert now["bias"] == parts["bias"][depth, 1]

        sentence = Decomposition(parts, depth, size, Axis.DEPTH).sentence()
        said = numbers_in(sentence)
        assert said[: len(now)] == pytest.approx(now.tolist(), abs=0.00051)
        if size == 1:
            assert (diversity, "no diversity" in sentence) == (0, True)
        else:
            removed = 100 * (parts["loss"][depth, 1] - loss) / now["variance"]
            assert said[len(now) :] == pytest.approx([size, removed], abs=0.51)

    for axis, at in [(Axis.DEPTH, 3), (Axis.SIZE, 7)]:
        bars, curves = Decomposition(parts, 3, 7, axis).charts().values()
        assert list(bars.figure.data[0].x) == parts.loc[(3, 7)].tolist()
        assert curves.numbers.loc[at].tolist() == parts.loc[(3, 7)].tolist()


def test_trees_that_all_agree_have_no_variance_to_remove():
    parts = bias_variance.decompose(np.full((2, 3, 1, 4, 2), 0.5), np.eye(2)[[0, 1, 0, 1]])
    assert "almost no variance" in Decomposition(parts, 1, 3, Axis.DEPTH).sentence()


def test_the_start_and_the_answer():
    parts = bias_variance.parts_of(datasets.simulated())
    start = parts.loc[(bias_variance.START_DEPTH, bias_variance.START_SIZE)]
    assert start["diversity"] > start["variance"] / 2

    one, team = (parts.xs(size, level="size") for size in (1, 15))
    assert "best at a depth of 3 or 4, and 15 trees at 5 or 6" in bias_variance.LESSON.answer
    assert set(one["loss"].nsmallest(2).index) == {3, 4}
    assert set(team["loss"].nsmallest(2).index) == {5, 6}
    assert one["bias"].is_monotonic_decreasing
    assert one["variance"].loc[2:].is_monotonic_increasing
    assert (team["diversity"] > 0.75 * team["variance"]).all()
