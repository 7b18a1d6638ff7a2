"""Why a candidate could not be trained, in words that speak of the user's table."""

import re

import numpy as np
import pandas as pd

from ensdiv_core.errors import InputError, first_line
from ensdiv_core.messages import Message

# XGBoost and scikit-learn's trees work in float32.
_LARGEST_NUMBER = float(np.finfo(np.float32).max)
_TOO_FEW_NEIGHBOURS = re.compile(r"n_neighbors = (\d+), n_samples_fit = (\d+)")


def reason_for_failure(error: Exception | None, X: pd.DataFrame, y: np.ndarray) -> str:
    """Name the cause of a failure on these training rows.

    With no `error`, the candidate was trained, but gave probabilities that are not numbers.
    """
    if isinstance(error, InputError):
        return first_line(error)
    if isinstance(error, MemoryError):
        return Message("It needs more memory than is free. Use fewer rows or columns.")
    if counts := _TOO_FEW_NEIGHBOURS.search(str(error)):
        return Message(
            "It asks for {n_neighbours} neighbours, but the number of training rows is only "
            "{n_rows}. Ask for fewer neighbours, or add rows.",
            n_neighbours=counts[1],
            n_rows=counts[2],
        )
    if cause := _cause_in_the_rows(X, y):
        return cause
    if error is None:
        return Message("Some of its probabilities are not numbers. Try other settings.")
    return Message(
        "Its training stopped for a cause that ensdiv does not know. The error from its library "
        "was “{error}”.",
        error=first_line(error),
    )


def _cause_in_the_rows(X: pd.DataFrame, y: np.ndarray) -> str | None:
    if X.columns.empty:
        return None
    sizes = X.select_dtypes("number").abs().max()
    if (sizes > _LARGEST_NUMBER).any():
        return Message(
            "“{column}” holds numbers as large as {size:.0e}, which it cannot compute with. "
            "Correct or rescale that column.",
            column=sizes.idxmax(),
            size=sizes.max(),
        )
    if len(y) == len(np.unique(y)):
        return Message(
            "A fold has only one training row of each class, and it needs more. Add rows."
        )
    if (X.nunique() <= 1).all():
        return Message("No feature varies in the training rows of a fold. Add features or rows.")
    if (X.groupby(y).nunique() <= 1).all(axis=None):
        return Message(
            "No feature varies within a class, and it needs some spread to learn from. Check "
            "whether the features only repeat the label."
        )
    return None
