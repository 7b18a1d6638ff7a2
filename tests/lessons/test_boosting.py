import numpy as np
import pytest
from sklearn.ensemble import AdaBoostClassifier
from sklearn.tree import DecisionTreeClassifier

from ensdiv_core.errors import InputError
from ensdiv_core.lessons import boosting, datasets
from ensdiv_core.lessons.boosting import FirstRounds
from ensdiv_core.lessons.datasets import Split
from ensdiv_core.lessons.trees import MAX_TREES


class SameSeed(DecisionTreeClassifier):
    """AdaBoost gives each tree a new seed, which would settle ties between splits otherwise."""

    def fit(self, X, y, sample_weight=None):
        self.random_state = 0
        return super().fit(X, y, sample_weight)


def small(X, y):
    X, y = np.array(X, np.float32), np.array(y)
    return Split(X, y, X, y, y.max() + 1, "")


@pytest.mark.parametrize("n_classes", [2, 3])
def test_it_is_scikit_learns_adaboost(n_classes):
    rng = np.random.default_rng(0)
    y = rng.integers(n_classes, size=300)
    X = (rng.normal(size=(300, 3)) + np.eye(3)[y]).astype(np.float32)
    team = boosting.grow(Split(X[:200], y[:200], X[200:], y[200:], n_classes, ""), depth=1)
    twin = AdaBoostClassifier(SameSeed(max_depth=1), n_estimators=MAX_TREES).fit(X[:200], y[:200])
    assert [step.error for step in team.rounds] == pytest.approx(twin.estimator_errors_)
    assert [step.vote_weight for step in team.rounds] == pytest.approx(twin.estimator_weights_)
    assert team.accuracy["vote"].tolist() == pytest.approx([*twin.staged_score(X[200:], y[200:])])


@pytest.mark.parametrize("depth", boosting.DEPTHS)
def test_the_sentence_is_true_at_every_setting(split, depth, numbers_in, standing):
    team = boosting.grow(split, depth)
    assert len(team.rounds) == MAX_TREES
    tally, votes = np.zeros((len(split.y_test), split.n_classes)), []
    raised = 100 * (1 - 1 / split.n_classes)
    for count, step in enumerate(team.rounds, 1):
        tally[np.arange(len(tally)), step.tree.predict(split.X_test)] += step.vote_weight
        votes.append(100 * (tally.argmax(axis=1) == split.y_test).mean())
        missed = step.tree.predict(split.X_train) != split.y_train
        error = 100 * np.average(missed, weights=step.row_weights)
        if count < MAX_TREES:
            assert 100 * team.rounds[count].row_weights[missed].sum() == pytest.approx(raised)

        sentence = FirstRounds(team, count).sentence()
        scores = votes if count == 1 else [count, votes[-1], votes[0]]
        said = numbers_in(sentence)
        assert said == pytest.approx([count, missed.sum(), error, raised, *scores], abs=0.051)
        assert count == 1 or standing(*said[-2:]) in sentence

    weights, *_, curve = FirstRounds(team, MAX_TREES).charts().values()
    assert weights.numbers["weight"].tolist() == step.row_weights.tolist()
    assert (100 * curve.numbers["Vote"]).tolist() == pytest.approx(votes)


def test_a_tree_without_errors_ends_the_boosting():
    rounds = FirstRounds(boosting.grow(small([[0], [1], [2], [3]], [0, 0, 1, 1]), 1), 10)
    assert rounds.sentence().startswith("Tree 1 misses no training row, so boosting stops there.")
    assert len(rounds.charts()["test-accuracy"].numbers) == 1


def test_so_does_a_tree_that_can_only_guess():
    rounds = FirstRounds(boosting.grow(small([[0]] * 4, [0, 0, 0, 1]), 1), 10)
    assert rounds.count == 1
    assert "boosting stops because the next tree can only guess" in rounds.sentence()
    with pytest.raises(InputError, match="no better than guessing"):
        boosting.grow(small([[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0]), 1)


def test_the_start_and_the_answer(numbers_in):
    split, start = datasets.simulated(), boosting.START_ROUND
    team = boosting.grow(split, boosting.START_DEPTH)
    votes = 100 * team.accuracy["vote"]
    assert votes[start] > votes[1] + 5
    assert votes[MAX_TREES] < votes[start]
    expected = [votes[MAX_TREES], MAX_TREES, start]
    assert numbers_in(boosting.LESSON.answer) == pytest.approx(expected, abs=0.051)

    heaviest = np.argsort(-team.rounds[-1].row_weights)[:10]
    chances = datasets.true_probabilities(split.X_train)[heaviest, split.y_train[heaviest]]
    assert chances.max() < 0.8
    assert (chances < 0.5).sum() >= 3
    on_sonar = boosting.grow(datasets.sonar(), boosting.START_DEPTH).accuracy["vote"]
    assert on_sonar[MAX_TREES] > on_sonar[start]
