import numpy as np
import pytest
from sklearn import metrics

from ensdiv_core.measures.five_scores import five_scores


def test_rounding_noise_breaks_no_tie():
    of_the_second = np.array([0.3, 0.1 + 0.2, 1e-30, 2e-30])
    probabilities, truth = (
        np.column_stack([1 - of_the_second, of_the_second]),
        np.array([0, 1, 0, 1]),
    )
    assert five_scores(truth, truth, probabilities, 1)["auc"] == 2.5 / 4


@pytest.mark.parametrize(("n_classes", "positive"), [(2, 0), (2, 1), (4, 2), (4, None)])
def test_the_five_scores_are_those_of_scikit_learn(n_classes, positive):
    rng = np.random.default_rng(n_classes)
    truth = rng.integers(n_classes, size=300)
    counts = 1 + rng.integers(4, size=(300, n_classes)) + np.eye(n_classes)[truth]  # With ties.
    probabilities = counts / counts.sum(axis=1, keepdims=True)
    labels = probabilities.argmax(axis=1)
    of = {"average": "macro", "labels": None if positive is None else [positive]}
    if positive is None:
        auc = metrics.roc_auc_score(truth, probabilities, multi_class="ovr")
    else:
        auc = metrics.roc_auc_score(truth == positive, probabilities[:, positive])
    assert five_scores(truth, labels, probabilities, positive) == pytest.approx(
        {
            "accuracy": metrics.accuracy_score(truth, labels),
            "precision": metrics.precision_score(truth, labels, **of),
            "recall": metrics.recall_score(truth, labels, **of),
            "f1": metrics.f1_score(truth, labels, **of),
            "auc": auc,
        }
    )
