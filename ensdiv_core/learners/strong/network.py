"""A neural network with weight decay and averaged weights, stored as an MLPClassifier.

scikit-learn's own training has neither, and stops by accuracy instead of by log loss.
"""

from collections.abc import Iterator, Sequence
from itertools import islice, pairwise

import numpy as np
from numba import njit
from scipy.special import log_softmax
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import LabelBinarizer
from sklearn.utils import gen_batches

from ensdiv_core.learners.preparation import preparation
from ensdiv_core.learners.strong.rows import TrainingRows, with_early_stopping
from ensdiv_core.time_limit import stop_if_late

_MAX_FEATURES = 500
_HIDDEN_UNITS = (192, 128)
_LEARNING_RATE, _WEIGHT_DECAY = 0.01, 0.12
_WARM_UP_STEPS, _STEPS_TO_HALF_THE_RATE = 30, 1500
_MAX_ROUNDS, _MAX_STEPS_A_ROUND, _PATIENCE = 70, 100, 10


def fit(rows: TrainingRows) -> Pipeline:
    rows = rows.with_best_features(_MAX_FEATURES)
    prepare = preparation(rows.X, "smooth")
    matrix, y = prepare.fit_transform(rows.X).astype(np.float32), rows.y
    sizes = [matrix.shape[1], *_HIDDEN_UNITS, rows.n_classes]

    def grow(
        train: np.ndarray, watched: np.ndarray | None, rounds: int
    ) -> tuple[MLPClassifier, int]:
        networks = islice(_after_each_round(matrix, y, train, sizes, rows.seed), rounds)
        if watched is None:
            *_, last = networks
            return last.as_stock(), rounds
        least_loss, best_round = np.inf, 0
        for round_, network in enumerate(networks, start=1):
            loss = network.log_loss(matrix[watched], y[watched])
            if round_ == 1 or loss < least_loss:
                best, least_loss, best_round = network, loss, round_
            elif round_ - best_round >= _PATIENCE:
                break
        return best.as_stock(), best_round

    return make_pipeline(prepare, with_early_stopping(rows, grow, _MAX_ROUNDS))


class Network:
    """ReLU layers of the given sizes. `weights` and `biases` are views of one array, `values`."""

    def __init__(self, sizes: Sequence[int], values: np.ndarray | None = None) -> None:
        shapes = [(n_inputs + 1, n_units) for n_inputs, n_units in pairwise(sizes)]
        ends = np.cumsum([np.prod(shape) for shape in shapes])
        self.values = np.zeros(ends[-1], np.float32) if values is None else values
        parts = np.split(self.values, ends[:-1])
        layers = [part.reshape(shape) for part, shape in zip(parts, shapes, strict=True)]
        self.weights = [layer[:-1] for layer in layers]
        self.biases = [layer[-1] for layer in layers]

    def _forward(self, X: np.ndarray) -> tuple[list[np.ndarray], np.ndarray]:
        """Give each layer's inputs, and the log-probabilities."""
        inputs = [X]
        for weights, biases in zip(self.weights[:-1], self.biases[:-1], strict=True):
            hidden = inputs[-1] @ weights
            hidden += biases
            inputs.append(np.maximum(hidden, 0, out=hidden))
        return inputs, log_softmax(inputs[-1] @ self.weights[-1] + self.biases[-1], axis=1)

    def log_loss(self, X: np.ndarray, y: np.ndarray) -> float:
        return float(-self._forward(X)[1][np.arange(len(y)), y].mean())

    def write_gradient(self, X: np.ndarray, y: np.ndarray, into: "Network") -> None:
        """Write the gradient of the rows' summed log loss, by backpropagation."""
        inputs, logs = self._forward(X)
        errors = np.exp(np.maximum(logs, -20))  # Tiny floats would slow every product down.
        errors[np.arange(len(y)), y] -= 1
        for layer in reversed(range(len(inputs))):
            np.matmul(inputs[layer].T, errors, out=into.weights[layer])
            errors.sum(axis=0, out=into.biases[layer])
            if layer:
                errors = errors @ self.weights[layer].T
                errors *= inputs[layer] > 0

    def as_stock(self) -> MLPClassifier:
        weights, biases = [w.copy() for w in self.weights], [b.copy() for b in self.biases]
        n_classes = len(biases[-1])
        if n_classes == 2:  # scikit-learn keeps only the second class's lead over the first.
            weights[-1], biases[-1] = np.diff(weights[-1]), np.diff(biases[-1])
        model = MLPClassifier(tuple(map(len, biases[:-1])))
        model.coefs_, model.intercepts_ = weights, biases
        model.n_layers_, model.n_outputs_ = len(weights) + 1, len(biases[-1])
        model.n_features_in_, model.classes_ = len(weights[0]), np.arange(n_classes)
        model.out_activation_ = "logistic" if n_classes == 2 else "softmax"
        model._label_binarizer = LabelBinarizer().fit(model.classes_)
        return model


def _after_each_round(
    X: np.ndarray, y: np.ndarray, train: np.ndarray, sizes: Sequence[int], seed: int
) -> Iterator[Network]:
    """Train by AdamW without end, and yield the moving average of the weights."""
    rng = np.random.default_rng(seed)
    network, gradient = Network(sizes), Network(sizes)
    for weights in network.weights:
        weights[:] = rng.normal(0, len(weights) ** -0.5, weights.shape)
    average, moments = network.values.copy(), np.zeros((2, len(network.values)), np.float32)
    # The steps are limited, so a large table gets large batches.
    batch_size = int(np.clip(len(train) // 8, 16, np.clip(len(train) // 400, 128, 1024)))
    steps_a_round = np.clip(len(train) // batch_size, 4, _MAX_STEPS_A_ROUND)
    for step, batch in enumerate(_batches(train, batch_size, rng), start=1):
        network.write_gradient(X[batch], y[batch], gradient)
        _adamw_step(network.values, gradient.values, moments, _learning_rate(step))
        average += np.float32(max(8 / (8 + step), 0.002)) * (network.values - average)
        if step % steps_a_round == 0:
            stop_if_late()
            yield Network(sizes, average.copy())


def _learning_rate(step: int) -> np.float32:
    schedule = min(1, step / _WARM_UP_STEPS) / (1 + step / _STEPS_TO_HALF_THE_RATE)
    bias_correction = (1 - 0.99**step) ** 0.5  # Adam's mean of the squares starts at 0.
    return np.float32(_LEARNING_RATE * schedule * bias_correction)


def _batches(rows: np.ndarray, size: int, rng: np.random.Generator) -> Iterator[np.ndarray]:
    while True:
        shuffled = rng.permutation(rows)
        yield from (shuffled[part] for part in gen_batches(len(rows), size, min_batch_size=size))


@njit(nogil=True, fastmath=True, cache=True, error_model="numpy")
def _adamw_step(
    values: np.ndarray, gradient: np.ndarray, moments: np.ndarray, rate: np.float32
) -> None:
    """Update `values` in place.

    `moments` holds the running means of the gradient and of its square.
    """
    means, squares, decay = moments[0], moments[1], rate * np.float32(_WEIGHT_DECAY)
    for at in range(len(values)):
        slope = gradient[at] + np.float32(1e-10)  # So that the means never become tiny floats.
        means[at] += np.float32(0.1) * (slope - means[at])
        squares[at] += np.float32(0.01) * (slope * slope - squares[at])
        step = rate * means[at] / (np.sqrt(squares[at]) + np.float32(1e-6))
        values[at] -= step + decay * values[at]
