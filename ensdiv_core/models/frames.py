"""What scikit-learn's estimators are given, as a table of numbers and categories."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator
from sklearn.model_selection import check_cv
from sklearn.utils import check_random_state
from sklearn.utils.metadata_routing import get_routing_for_object
from sklearn.utils.validation import validate_data

from ensdiv_core.errors import InputError, first_line
from ensdiv_core.models.folds import Fold
from ensdiv_core.tables.cells import as_typed

_FORMS_OF_CV = (
    "a whole number of folds from 2, a splitter, or pairs of training and test rows' positions"
)


class TakesTables(BaseEstimator):
    """An estimator that takes a numeric array, or a DataFrame with categories and gaps."""

    random_state: int | np.random.RandomState | None
    cv: Any
    _is_number: list[bool]

    def _as_frame(self, X: ArrayLike, reset: bool) -> pd.DataFrame:
        """Numbers as floats and all else as text, each column of the kind that it had in `fit`."""
        if isinstance(X, pd.DataFrame):
            frame = validate_data(self, X, reset=reset, skip_check_array=True).infer_objects()
        else:
            dtype = "numeric" if reset or all(self._is_number) else object
            array = validate_data(self, X, reset=reset, dtype=dtype, ensure_all_finite="allow-nan")
            frame = pd.DataFrame(array)
        if reset:
            self._is_number = [pd.api.types.is_numeric_dtype(dtype) for dtype in frame.dtypes]
        names = getattr(self, "feature_names_in_", [f"x{n}" for n in range(frame.shape[1])])
        frame = frame.set_axis(names, axis=1)
        if all(self._is_number):
            return frame.astype(np.float64)
        return pd.DataFrame(
            {
                name: column.astype(np.float64) if is_number else as_typed(column)
                for (name, column), is_number in zip(frame.items(), self._is_number, strict=True)
            }
        )

    def _seed(self) -> int:
        given = self.random_state
        try:
            rng = check_random_state(given)
        except ValueError as error:
            raise InputError(
                "random_state must be a whole number from 0 to 2**32 - 1, a RandomState or None; "
                f"got {given!r}."
            ) from error
        return int(given if isinstance(given, int | np.integer) else rng.randint(2**31 - 1))

    def _given_folds(self, X: Any, y: np.ndarray, groups: ArrayLike | None) -> list[Fold] | None:
        """None if `cv` is only a number of folds, or is left to its default."""
        if self.cv is None or (isinstance(self.cv, int) and self.cv >= 2):
            return None
        try:
            splitter = check_cv(self.cv, y, classifier=True)
        except ValueError as error:
            raise InputError(f"cv must be {_FORMS_OF_CV}; got {self.cv!r}.") from error
        rows = np.arange(len(y))
        try:
            return [Fold(rows[train], rows[test]) for train, test in splitter.split(X, y, groups)]
        except (ValueError, TypeError, IndexError) as error:
            if groups is None and splits_by_groups(splitter):
                raise InputError(
                    f"{type(splitter).__name__} needs each row's group. Call fit(X, y, groups=...)."
                ) from error
            raise InputError(
                f"cv cannot split these rows: {first_line(error).rstrip('.')}. It must be "
                f"{_FORMS_OF_CV}."
            ) from error


def splits_by_groups(splitter: object) -> bool:
    return bool(get_routing_for_object(splitter).consumes("split", ["groups"]))
