"""A stock scikit-learn classifier whose coefficients are set, not fitted."""

import numpy as np
from sklearn.linear_model import LogisticRegression


def fixed_softmax(coefficients: np.ndarray, intercepts: np.ndarray) -> LogisticRegression:
    """Its log-odds are `coefficients`, of shape (K, inputs), times a row, plus `intercepts`."""
    model = LogisticRegression()
    model.classes_ = np.arange(len(intercepts))
    if len(intercepts) == 2:  # scikit-learn keeps only the second class's lead over the first.
        coefficients, intercepts = np.diff(coefficients, axis=0), np.diff(intercepts)
    model.coef_, model.intercept_ = coefficients, intercepts
    model.n_features_in_ = coefficients.shape[1]
    return model
