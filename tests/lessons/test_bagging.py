import numpy as np
import pytest

from ensdiv_core.lessons import bagging, datasets
from ensdiv_core.lessons.bagging import FirstTrees, Method
from ensdiv_core.lessons.trees import MAX_TREES


@pytest.mark.parametrize("method", Method)
def test_the_sentence_is_true_at_every_setting(split, method, numbers_in, standing):
    team = bagging.grow(split, method)
    n_rows, n_features = split.X_train.shape
    tally, alone = np.zeros((len(split.y_test), split.n_classes)), []
    for count, member in enumerate(team.members, 1):
        labels = member.predict(split.X_test)
        tally[np.arange(len(labels)), labels] += 1
        alone.append(100 * (labels == split.y_test).mean())
        vote = 100 * (tally.argmax(axis=1) == split.y_test).mean()
        # What the fitted tree itself knows of its rows and features.
        rows, features = member.tree.tree_.n_node_samples[0], member.tree.n_features_in_
        assert (rows == n_rows) == (method == Method.SUBSPACES)
        assert features == (n_features if method == Method.BAGGING else n_features // 2)

        sentence = FirstTrees(team, count).sentence()
        scores = [vote] if count == 1 else [count, vote, np.mean(alone)]
        said = numbers_in(sentence)
        expected = [count, rows, n_rows, features, n_features, *scores]
        assert said == pytest.approx(expected, abs=0.051)
        assert count == 1 or standing(*said[-2:]) in sentence

    for count in (1, MAX_TREES):
        shown = FirstTrees(team, count)
        curve = shown.charts()["test-accuracy"].numbers
        assert len(curve) == count
        assert f"{curve['Vote'].iloc[-1]:.1%}" in shown.sentence()


def test_a_bootstrap_sample_holds_about_63_percent_of_the_rows():
    team = bagging.grow(datasets.simulated(), Method.BAGGING)
    counts = np.array([member.row_counts for member in team.members])
    assert (counts.sum(axis=1) == counts.shape[1]).all()
    assert (counts > 0).mean() == pytest.approx(1 - np.exp(-1), abs=0.015)


def test_the_start_and_the_answer(numbers_in):
    def at_start(split):
        """The test accuracy of each method's trees and votes."""
        return [bagging.grow(split, way).accuracy.loc[: bagging.START_TREES] for way in Method]

    simulated, sonar = datasets.simulated(), datasets.sonar()
    teams = at_start(simulated)
    bagged, halved, both = (100 * team["vote"].iloc[-1] for team in teams)
    assert bagged > 100 * teams[0]["each_tree"].mean() + 3

    members = bagging.grow(simulated, Method.SUBSPACES).members
    assert len({member.predict(simulated.X_test).tobytes() for member in members}) == 2
    assert halved in (100 * teams[1]["each_tree"]).tolist()

    sonar_bagged, sonar_halved, _ = (100 * team["vote"].iloc[-1] for team in at_start(sonar))
    expected = [bagged, halved, both, sonar.X_train.shape[1], sonar_halved, sonar_bagged]
    assert numbers_in(bagging.LESSON.answer) == pytest.approx(expected, abs=0.5)
