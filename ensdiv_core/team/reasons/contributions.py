"""Why a row gets its answer: how far each of its values moves the probability.

A value's contribution is the row's probability, minus its mean probability with typical values in
that one column. Contributions do not add up to the probability, since columns act together.
"""

import numpy as np
import pandas as pd

from ensdiv_core.team.reasons.columns import Typical, with_value
from ensdiv_core.team.reasons.importance import Predict, predict_each

N_REASONS = 3
MIN_CONTRIBUTION = 0.005


def contributions(
    predict: Predict, X: pd.DataFrame, typical: Typical, towards: np.ndarray
) -> pd.DataFrame:
    """By row and column, the contribution towards the row's class in `towards`.

    `predict` gives probabilities of shape (rows, K).
    """
    swaps = [(name, *pair) for name, values in typical.items() for pair in values]
    variants = [with_value(X, name, value) for name, value, _ in swaps]
    own, *swapped = (
        probabilities[np.arange(len(X)), towards]
        for probabilities in predict_each(predict, [X, *variants])
    )
    found = {name: np.zeros(len(X)) for name in typical}
    for (name, _, weight), probability in zip(swaps, swapped, strict=True):
        found[name] += weight * (own - probability)
    return pd.DataFrame(found, X.index)
