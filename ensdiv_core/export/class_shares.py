"""Each class's share of a saved team's vote."""

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator


def class_shares(team: BaseEstimator, X: pd.DataFrame) -> np.ndarray:
    """Probabilities or, for a hard vote, shares of the votes. Shape (rows, classes)."""
    if hasattr(team, "predict_proba"):
        return team.predict_proba(X)
    return (team.transform(X)[:, :, None] == np.arange(len(team.classes_))).mean(axis=1)
