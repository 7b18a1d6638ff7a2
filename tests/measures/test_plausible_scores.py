import numpy as np
import pytest
from scipy.special import softmax
from scipy.stats import beta

from ensdiv_core.measures.five_scores import five_scores
from ensdiv_core.measures.plausible_scores import interval, plausible_scores
from ensdiv_core.measures.rates import confusion


def test_of_two_classes_the_intervals_are_those_of_jeffreys():
    draws = plausible_scores(np.array([[50, 6], [10, 30]]), np.nan, 1)
    for name, right, wrong in (("recall", 30, 10), ("precision", 30, 6)):
        expected = beta(right + 0.5, wrong + 0.5).ppf([0.025, 0.975])
        assert interval(right / (right + wrong), draws[name]) == pytest.approx(expected, abs=0.012)
    assert "auc" not in draws


def test_a_perfect_score_on_few_rows_is_not_sure():
    draws = plausible_scores(np.diag([5, 5]), 1.0, 1)
    assert all(interval(1.0, each)[0] < 0.9 for each in draws.values())


@pytest.mark.slow
@pytest.mark.parametrize(("shares", "positive"), [([0.8, 0.2], 1), ([0.4, 0.3, 0.2, 0.1], None)])
def test_the_intervals_hold_the_true_scores(shares, positive):
    rng, n_classes = np.random.default_rng(0), len(shares)

    def sample(n_rows):
        y = rng.choice(n_classes, n_rows, p=shares)
        signal = 1.2 * np.eye(n_classes)[y] + rng.normal(size=(n_rows, n_classes))
        probabilities = softmax(1.2 * signal + np.log(shares), axis=1)
        labels = probabilities.argmax(axis=1)
        return five_scores(y, labels, probabilities, positive), confusion(y, labels, n_classes)

    true, held = sample(400_000)[0], []
    for _ in range(300):
        scores, counts = sample(200)
        draws = plausible_scores(counts, scores["auc"], positive)
        bounds = {name: interval(scores[name], draws[name]) for name in true}
        held.append([low <= true[name] <= high for name, (low, high) in bounds.items()])
    print(np.mean(held, axis=0))
    assert np.mean(held, axis=0) == pytest.approx(0.955, abs=0.04)
