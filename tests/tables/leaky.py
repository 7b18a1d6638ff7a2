"""Simulated tables on which a careless score is too good."""

import numpy as np
import pandas as pd


def noise(n_rows, seed=0, classes=("ill", "well")):
    rng = np.random.default_rng(seed)
    features = pd.DataFrame(rng.normal(size=(n_rows, 4)).round(3), columns=list("abcd"))
    return features.assign(y=rng.permutation(np.resize(classes, n_rows)))


def visits(n_patients=40, n_visits=6, seed=0, name="subject", code=lambda number: number):
    """A patient's rows look alike and share a label, which nothing predicts."""
    rng = np.random.default_rng(seed)
    rows = noise(n_patients, seed).loc[np.repeat(range(n_patients), n_visits)]
    rows.insert(0, name, [code(number) for number in rows.index])
    rows[list("abcd")] += rng.normal(0, 0.1, (len(rows), 4))
    return rows.round(3).sample(frac=1, random_state=seed).reset_index(drop=True)


def with_ids_by_class(frame, name="id"):
    ids = frame["y"].rank(method="first").astype(int) + 1000
    return pd.concat([ids.rename(name), frame], axis=1)


def with_copies(frame, seed=0):
    return pd.concat([frame] * 3).sample(frac=1, random_state=seed).reset_index(drop=True)
