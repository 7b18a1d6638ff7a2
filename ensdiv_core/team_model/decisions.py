"""How a class is decided on from true probabilities, and the same rule in stock parts."""

import numpy as np
import pandas as pd
from msgspec import Struct
from sklearn.base import BaseEstimator
from sklearn.ensemble import StackingClassifier
from sklearn.frozen import FrozenEstimator
from sklearn.model_selection import FixedThresholdClassifier
from sklearn.svm import LinearSVC

POWERS_OF_SHARES = {
    "accuracy": [1],
    "balanced_accuracy": [0],
    "f1": np.linspace(1, 0, 11).tolist(),
}
"""An aim decides as if each class's share of the rows were raised to the best of these powers.

1 keeps the real shares, and 0 makes them equal.
"""
_TEAM = "team with true probabilities"


class Likeliest(Struct, frozen=True, tag="likeliest"):
    """A tie goes to the first class."""

    def decide(self, probabilities: np.ndarray) -> np.ndarray:
        """From probabilities of shape (rows, K), each row's class."""
        return probabilities.argmax(axis=1)

    def margin(self, probabilities: np.ndarray) -> np.ndarray:
        """How far two of a row's probabilities can part without a change in its decision."""
        second, first = np.sort(probabilities, axis=1)[:, -2:].T
        return first - second

    def around(self, team: BaseEstimator, example: pd.DataFrame) -> BaseEstimator:
        """A stock model that predicts these decisions. `example` is any row that `team` takes."""
        return team


class CutOff(Struct, frozen=True, tag="cut-off"):
    """Of two classes, the positive one wherever its probability is `value` or more."""

    positive: int
    value: float

    def decide(self, probabilities: np.ndarray) -> np.ndarray:
        is_flagged = probabilities[:, self.positive] >= self.value
        return np.where(is_flagged, self.positive, 1 - self.positive)

    def margin(self, probabilities: np.ndarray) -> np.ndarray:
        return 2 * np.abs(probabilities[:, self.positive] - self.value)

    def around(self, team: BaseEstimator, example: pd.DataFrame) -> BaseEstimator:
        label = team.classes_.tolist()[self.positive]
        return FixedThresholdClassifier(
            team, threshold=self.value, pos_label=label, response_method="predict_proba"
        )


class LeastCost(Struct, frozen=True, tag="least cost"):
    """Of more than two classes, the one whose expected cost is least."""

    costs: list[list[float]]
    """By true class, and then by decided class."""

    def decide(self, probabilities: np.ndarray) -> np.ndarray:
        return (probabilities @ self.costs).argmin(axis=1)

    def margin(self, probabilities: np.ndarray) -> np.ndarray:
        least, next_least = np.sort(probabilities @ self.costs, axis=1)[:, :2].T
        return (next_least - least) / (len(self.costs) * np.ptp(self.costs))

    def around(self, team: BaseEstimator, example: pd.DataFrame) -> BaseEstimator:
        """Its `transform` gives the probabilities.

        scikit-learn has no model for this rule. A linear last step without probabilities of its
        own does the same, and cannot pass off its scores as such.
        """
        cheapest, n_classes = LinearSVC(), len(self.costs)
        cheapest.coef_, cheapest.intercept_ = -np.array(self.costs).T, np.zeros(n_classes)
        cheapest.classes_, cheapest.n_features_in_ = np.arange(n_classes), n_classes
        model = StackingClassifier(
            [(_TEAM, team)], FrozenEstimator(cheapest), cv="prefit", stack_method="predict_proba"
        )
        labels = np.tile(team.classes_, 2)
        return model.set_output(transform="default").fit(example.iloc[[0] * len(labels)], labels)


Decision = Likeliest | CutOff | LeastCost


def taken_apart(model: BaseEstimator) -> tuple[BaseEstimator, Decision]:
    """The team and the decision that `around` has put together."""
    if type(model) is FixedThresholdClassifier:
        positive = model.estimator.classes_.tolist().index(model.pos_label)
        return model.estimator, CutOff(positive, model.threshold)
    if type(model) is StackingClassifier and model.estimators[0][0] == _TEAM:
        return model.estimators_[0], LeastCost((-model.final_estimator_.coef_.T).tolist())
    return model, Likeliest()


def by_class_weights(weights: np.ndarray, positive: int | None) -> Decision:
    """The class whose probability is highest once it is multiplied by the class's weight."""
    if np.ptp(weights) == 0:
        return Likeliest()
    if len(weights) > 2:
        return LeastCost((weights[:, None] * (1 - np.eye(len(weights)))).tolist())
    positive = 1 if positive is None else positive
    return CutOff(positive, float(weights[1 - positive] / weights.sum()))


def class_weights_to_try(aim: str, truth: np.ndarray, n_classes: int) -> np.ndarray:
    """Shape (options, K). A class that has no rows gets no more weight than the commonest."""
    counts = np.bincount(truth, minlength=n_classes)
    rarity = counts.max() / np.where(counts > 0, counts, counts.max())
    return rarity ** (1 - np.array(POWERS_OF_SHARES.get(aim, [1])))[:, None]
