import numpy as np
import pytest
from sklearn import metrics

from ensdiv_core.measures.rates import aim_score, confusion, distribution, rates
from ensdiv_core.measures.similarity import dissimilarity, input_similarity, output_similarity


@pytest.mark.parametrize(("n_classes", "positive"), [(2, 0), (2, 1), (4, None), (4, 2)])
def test_rates_agree_with_scikit_learn(n_classes, positive):
    y, predicted = np.random.default_rng(0).integers(n_classes, size=(2, 90))
    counts = confusion(y, predicted, n_classes)
    found, labels = rates(counts, positive), None if positive is None else [positive]
    expected = metrics.precision_recall_fscore_support(y, predicted, labels=labels, average="macro")
    assert (found.precision, found.recall, found.f1) == pytest.approx(expected[:3])
    assert found.accuracy == aim_score(counts, "accuracy") == metrics.accuracy_score(y, predicted)
    assert found.balanced_accuracy == pytest.approx(metrics.balanced_accuracy_score(y, predicted))
    assert aim_score(counts, "f1", positive) == pytest.approx(expected[2])
    assert distribution(counts) == pytest.approx(
        metrics.confusion_matrix(y, predicted, normalize="true")
    )


def test_the_error_splits_into_false_alarms_and_misses():
    found = rates(np.array([[60, 10], [6, 24]]), positive=1)
    assert (found.false_alarm, found.miss) == pytest.approx((1 / 7, 0.2))
    assert 1 - found.accuracy == pytest.approx(0.7 * found.false_alarm + 0.3 * found.miss)


def test_input_similarity_is_tanimotos():
    assert input_similarity([(0, 1, 2), (1, 2, 3, 4)]).tolist() == [[1, 0.4], [0.4, 1]]


def test_output_similarity_is_half_of_one_plus_pearson():
    a, b = np.random.default_rng(0).dirichlet(np.ones(3), size=(2, 1, 3))
    assert output_similarity(a, b)[0, 0] == pytest.approx(
        (1 + np.corrcoef(a.ravel(), b.ravel())[0, 1]) / 2
    )


def test_output_similarity_cannot_tell_a_poor_classifier_from_a_good_one():
    poor, good, coin = (np.array([[[p, 1 - p], [1 - p, p]]]) for p in (0.6, 0.95, 0.5))
    assert output_similarity(poor, good) == pytest.approx(1)
    assert output_similarity(coin, np.vstack([coin, good])).tolist() == [[1, 0.5]]


@pytest.mark.parametrize(
    ("kind", "expected"), [("sc", 0), ("q", 1), ("df", 1), ("disagreement", 0.5)]
)
def test_only_measures_on_rows_see_different_errors(kind, expected):
    truth = np.array([0, 0, 0, 0, 1, 1, 1, 1])
    first, second = np.array([[1, 0, 0, 0, 0, 1, 1, 1]]), np.array([[0, 1, 0, 0, 1, 0, 1, 1]])
    assert dissimilarity(kind, truth, first, second, 2)[0, 0] == pytest.approx(expected)
