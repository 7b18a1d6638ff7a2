"""Why a candidate could not be trained, in words that speak of the user's table."""

import re

import numpy as np
import pandas as pd

from ensdiv_core.errors import InputError, first_line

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
        return "It needs more memory than is free. Use fewer rows or columns."
    if counts := _TOO_FEW_NEIGHBOURS.search(str(error)):
        return (
            f"It asks for {counts[1]} neighbours, but the number of training rows is only "
            f"{counts[2]}. Ask for fewer neighbours, or add rows."
        )
    if cause := _cause_in_the_rows(X, y):
        return cause
    if error is None:
        return "Some of its probabilities are not numbers. Try other settings."
    return (
        "Its training stopped for a cause that ensdiv does not know. The error from its library "
        f"was “{first_line(error)}”."
    )


def _cause_in_the_rows(X: pd.DataFrame, y: np.ndarray) -> str | None:
    if X.columns.empty:
        return None
    sizes = X.select_dtypes("number").abs().max()
    if (sizes > _LARGEST_NUMBER).any():
        return (
            f"“{sizes.idxmax()}” holds numbers as large as {sizes.max():.0e}, which it cannot "
            "compute with. Correct or rescale that column."
        )
    if len(y) == len(np.unique(y)):
        return "A fold has only one training row of each class, and it needs more. Add rows."
    if (X.nunique() <= 1).all():
        return "No feature varies in the training rows of a fold. Add features or rows."
    if (X.groupby(y).nunique() <= 1).all(axis=None):
        return (
            "No feature varies within a class, and it needs some spread to learn from. Check "
            "whether the features only repeat the label."
        )
    return None
