"""Why a row gets its answer: how far each of its values moves the probability.

A value's contribution is the row's probability, minus its mean probability with typical values in
that one column. Contributions do not add up to the probability, since columns act together.

Unlike Shapley values, they cost only a few predictions for each column, and work for any team.
Copies of a column share its contribution.
"""

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from ensdiv_core.errors import InputError
from ensdiv_core.tables.date_parts import with_parts
from ensdiv_core.team.reasons.columns import with_value
from ensdiv_core.team.reasons.importance import Predict, predict_each
from ensdiv_core.team_model.card import Typical

if TYPE_CHECKING:  # skops is slow to import.
    from ensdiv_core.team_model.file import SavedModel

N_REASONS = 3
MIN_CONTRIBUTION = 0.005


def contributions_of(model: "SavedModel", X: pd.DataFrame, towards: np.ndarray) -> pd.DataFrame:
    if not model.card.typical:
        raise InputError(
            "An earlier ensdiv saved this model, without the typical values that reasons "
            "need. Save it again, or predict without reasons."
        )
    X = with_parts(X, list(model.card.date_parts.values()))
    return contributions(model.probabilities, X, model.card.typical, towards)


def contributions(
    predict: Predict, X: pd.DataFrame, typical: Typical, towards: np.ndarray
) -> pd.DataFrame:
    """Give each cell's contribution towards the row's class in `towards`.

    `predict` gives probabilities of shape (rows, K).
    """
    swaps = [(name, *pair) for name, values in typical.items() for pair in values]
    variants = [with_value(X, name, value) for name, value, _ in swaps]
    own, *swapped = (
        probabilities[np.arange(len(X)), towards]
        for probabilities in predict_each(predict, [X, *variants])
    )
    by_column = {name: np.zeros(len(X)) for name in typical}
    for (name, _, weight), probability in zip(swaps, swapped, strict=True):
        by_column[name] += weight * (own - probability)
    return pd.DataFrame(by_column, X.index)
