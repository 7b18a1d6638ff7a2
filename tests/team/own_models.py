"""Simulated predictions of a user's own models."""

import numpy as np
import pandas as pd
from scipy.special import softmax

ANIMALS = ["cat", "dog", "wild cat"]


def simulated(n_rows, classes=ANIMALS, seed=0):
    rng = np.random.default_rng(seed)
    truth = rng.permutation(n_rows) % len(classes)
    noise = rng.normal(size=(3, n_rows, len(classes)))
    probabilities = softmax(1.5 * np.eye(len(classes))[truth] + noise, axis=2)
    return np.array(classes)[truth], dict(zip(["rf", "svm", "net_1"], probabilities, strict=True))


def files_for_each(folder, part, truth, models, seed=0):
    """Each with its rows in another order."""
    ids, paths = [f"{number:05}" for number in range(len(truth))], []
    for at, (name, probabilities) in enumerate(models.items()):
        table = pd.DataFrame(probabilities, columns=ANIMALS).assign(id=ids)
        table = table.assign(y_true=truth) if part == "oof" else table
        paths.append(folder / f"{name}_{part}.csv")
        table.sample(frac=1, random_state=at).to_csv(paths[-1], index=False)
    return paths


def calibrated(probabilities, inverse_temperature):
    """As the manual has it. One probability is that of the second of two classes."""
    given = np.array(probabilities)
    if given.ndim == 1:
        return calibrated(np.column_stack([1 - given, given]), inverse_temperature)[:, 1]
    if inverse_temperature == 1:
        return given
    powers = (0.0001 + 0.9998 * given) ** inverse_temperature
    return powers / powers.sum(axis=1, keepdims=True)


def blended(weights, inverse_temperatures, models):
    return sum(
        weights[n] * calibrated(models[n], factor) for n, factor in inverse_temperatures.items()
    )


def blended_as_printed(printed, models):
    return blended(printed["weights"], printed["inverse_temperatures"], models)
