"""How a class is decided on from true probabilities."""

import numpy as np
from msgspec import Struct

POWERS_OF_SHARES = {
    "accuracy": [1],
    "balanced_accuracy": [0],
    "f1": np.linspace(1, 0, 11).tolist(),
}
"""An aim decides as if each class's share of the rows were raised to the best of these powers.

1 keeps the real shares, and 0 makes them equal.
"""


class Likeliest(Struct, frozen=True, tag="likeliest"):
    """A tie goes to the first class."""

    def decide(self, probabilities: np.ndarray) -> np.ndarray:
        """Give each row's class, from probabilities of shape (rows, K)."""
        return probabilities.argmax(axis=1)

    def margin(self, probabilities: np.ndarray) -> np.ndarray:
        """Give how far two of a row's probabilities can part before its decision changes."""
        second, first = np.sort(probabilities, axis=1)[:, -2:].T
        return first - second


class CutOff(Struct, frozen=True, tag="cut-off"):
    """Of two classes, the positive one wherever its probability is `value` or more."""

    positive: int
    value: float

    def decide(self, probabilities: np.ndarray) -> np.ndarray:
        is_flagged = probabilities[:, self.positive] >= self.value
        return np.where(is_flagged, self.positive, 1 - self.positive)

    def margin(self, probabilities: np.ndarray) -> np.ndarray:
        return 2 * np.abs(probabilities[:, self.positive] - self.value)


class LeastCost(Struct, frozen=True, tag="least cost"):
    """Of more than two classes, the one whose expected cost is least."""

    costs: list[list[float]]
    """By true class, and then by decided class."""

    def decide(self, probabilities: np.ndarray) -> np.ndarray:
        return (probabilities @ self.costs).argmin(axis=1)

    def margin(self, probabilities: np.ndarray) -> np.ndarray:
        least, next_least = np.sort(probabilities @ self.costs, axis=1)[:, :2].T
        return (next_least - least) / (len(self.costs) * np.ptp(self.costs))


Decision = Likeliest | CutOff | LeastCost


def by_class_weights(weights: np.ndarray, positive: int | None) -> Decision:
    """Decide on the class whose probability, times the class's weight, is highest."""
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
