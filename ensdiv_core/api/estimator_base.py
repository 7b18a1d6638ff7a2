"""What both scikit-learn classifiers do with `X`, `y`, `cv` and the seed."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, is_classifier
from sklearn.frozen import FrozenEstimator
from sklearn.model_selection import check_cv
from sklearn.utils import _safe_indexing, check_consistent_length, check_random_state, indexable
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import validate_data

from ensdiv_core.api.tasks import table_and_task
from ensdiv_core.candidates.own import splits_by_groups
from ensdiv_core.errors import InputError, first_line, warn
from ensdiv_core.learners.folds import Fold
from ensdiv_core.messages import Message, paragraph
from ensdiv_core.tables.cells import is_missing_number
from ensdiv_core.tables.classes import say_missing
from ensdiv_core.tables.features import of_kind
from ensdiv_core.tables.frames import (
    FrameTable,
    Notations,
    as_pandas,
    notation_of,
    with_kinds,
    with_known_spellings,
    with_usual_spellings,
)
from ensdiv_core.tables.guards import LATER_ROWS
from ensdiv_core.tables.quantities import LARGEST
from ensdiv_core.tables.task import Task

_NO_WEIGHTS = Message(
    "fit takes no sample_weight, because ensdiv scores every row alike. To favour a class, set "
    "aim='balanced_accuracy' or, for a TeamClassifier, costs."
)


class TakesTables(BaseEstimator):
    """An estimator that takes an array, a sparse matrix, or a DataFrame of any library."""

    random_state: int | np.random.RandomState | None
    cv: Any
    pos_label: Any
    guards: bool
    _notations: Notations
    _categories: dict[str, list[str]]

    def _labelled_rows(
        self, X: Any, y: Any, groups: Any, more: Mapping[str, Any]
    ) -> tuple[Any, np.ndarray, ArrayLike | None]:
        """Check the arguments of `fit`, and leave out the rows with no label, as in a file."""
        _refuse_other_arguments(more)
        if np.asarray(groups).dtype.kind == "f" and (np.asarray(groups) % 1 > 0).any():
            raise InputError(
                paragraph(
                    Message("The third argument of fit is groups, and holds fractions."),
                    _NO_WEIGHTS,
                )
            )
        if hasattr(type(X), "collect"):
            raise InputError("X is a lazy frame, which holds no rows yet. Give X.collect().")
        with as_input_error():
            has_label = np.ones(0, bool) if y is None else ~pd.isna(np.asarray(y))
            if self.guards and has_label.ndim == 1 and y is not None:
                has_label &= ~say_missing(pd.Series(np.asarray(y))).to_numpy()
            # The user's own splits speak of the rows as they were given.
            may_leave_out = has_label.ndim == 1 and isinstance(self.cv, int | None)
            if may_leave_out and has_label.any() and not has_label.all():
                n_rows = (~has_label).sum()
                notice = Message("Rows left out because they have no label: {n:,}.", n=n_rows)
                warn([notice])
                X, y, groups = (
                    None if part is None else _safe_indexing(part, np.flatnonzero(has_label))
                    for part in indexable(X, y, groups)
                )
            labels = validate_data(self, y=y)
            check_classification_targets(labels)
            check_consistent_length(X, labels)
        self.classes_ = np.unique(labels)
        return X, labels, groups

    def _as_frame(self, X: Any, reset: bool) -> pd.DataFrame:
        """Give floats, dates, and all else as text. `fit` settles which column is which."""
        X = as_pandas(X)
        with as_input_error():
            if isinstance(X, pd.DataFrame) or holds_text(X):
                given = validate_data(self, X, reset=reset, skip_check_array=True)
            else:
                given = validate_data(self, X, reset=reset, ensure_all_finite="allow-nan")
        frame = pd.DataFrame(given).infer_objects()
        names = getattr(self, "feature_names_in_", [f"x{n}" for n in range(frame.shape[1])])
        frame = frame.set_axis(names, axis=1).reset_index(drop=True)
        if reset:
            self._notations = {name: notation_of(column) for name, column in frame.items()}
        read = with_kinds(frame, self._notations)
        _check_numbers(frame, read)
        if reset:
            return with_usual_spellings(read)
        read, notices = with_known_spellings(read, self._categories)
        warn(notices)
        return read

    def _table_and_task(
        self, features: pd.DataFrame, X: Any, labels: np.ndarray, groups: ArrayLike | None
    ) -> tuple[FrameTable, Task]:
        """Give the table and its task.

        `X` is as the user gave it, since its index may name the groups.
        """
        index = getattr(X, "index", None)
        table, task = table_and_task(
            features, labels, self.classes_, groups, self.pos_label, self.guards, index
        )
        if task.date_for_folds and isinstance(self.cv, int | None):
            way_on = Message(
                "If the model will predict later rows, sort them by “{column}”, and pass "
                "cv=TimeSeriesSplit().",
                column=task.date_for_folds,
            )
            warn([paragraph(LATER_ROWS, way_on)])
        words = task.X[of_kind(task.X, "category")]
        self._categories = {name: words[name].dropna().unique().tolist() for name in words}
        return table, task

    def _seed(self) -> int:
        given = self.random_state
        try:
            rng = check_random_state(given)
        except ValueError as error:
            raise InputError(
                "random_state must be a whole number from 0 to 2**32 - 1, a RandomState or "
                "None; got {value}.",
                value=repr(given),
            ) from error
        return int(given if isinstance(given, int | np.integer) else rng.randint(2**31 - 1))

    def _given_folds(self, task: Task, X: Any, groups: ArrayLike | None) -> list[Fold] | None:
        """Give the folds of the user's `cv`, or None if that is only a number or is not set."""
        if self.cv is None or (isinstance(self.cv, int) and self.cv >= 2):
            return None
        try:
            splitter = check_cv(self.cv, task.y, classifier=True)
        except ValueError as error:
            raise InputError(
                "cv must be a whole number of folds from 2, a splitter, or pairs of training "
                "and test rows' positions; got {cv}.",
                cv=repr(self.cv),
            ) from error
        rows = np.arange(len(task.y))
        if groups is None and splits_by_groups(splitter):
            groups = task.groups
        try:
            splits = splitter.split(X, task.y, groups)
            folds = [Fold(rows[train], rows[test]) for train, test in splits]
        except (ValueError, TypeError, IndexError) as error:
            if groups is None and splits_by_groups(splitter):
                raise InputError(
                    "{splitter} needs each row's group. Call fit(X, y, groups=...).",
                    splitter=type(splitter).__name__,
                ) from error
            raise InputError(
                "cv cannot split these rows: {cause}. It must be a whole number of folds from "
                "2, a splitter, or pairs of training and test rows' positions.",
                cause=first_line(error).rstrip("."),
            ) from error
        keys = task.groups
        if keys is not None and any(
            np.isin(keys[test], keys[train]).any() for train, test in folds
        ):
            warning = Message(
                "Your cv puts rows that belong together on both sides, so the scores will be too "
                "good. Give a number of folds, or a splitter such as GroupKFold."
            )
            warn([warning])
        return folds


def _refuse_other_arguments(arguments: Mapping[str, Any]) -> None:
    if arguments.get("sample_weight") is not None:
        raise InputError(_NO_WEIGHTS)
    if unknown := [name for name in arguments if name != "sample_weight"]:
        raise InputError("fit takes X, y and groups; got {argument}.", argument=unknown[0])


def _check_numbers(given: pd.DataFrame, read: pd.DataFrame) -> None:
    numbers = read.select_dtypes("number")
    if (is_too_large := ((numbers > LARGEST) | (numbers < -LARGEST)).any()).any():
        raise InputError(
            "The column “{column}” holds infinity, or a number too large to compute with. "
            "Replace it with a smaller number, or with NaN to mark it as missing.",
            column=is_too_large.idxmax(),
        )
    not_typed_as_numbers = given.select_dtypes(exclude=["number", "bool"]).columns
    for name in not_typed_as_numbers.intersection(numbers.columns):
        unread = given[name][numbers[name].isna()].astype("str")
        if not (words := unread[~is_missing_number(unread)]).empty:
            notice = Message(
                "“{name}” holds numbers, so “{cell}” is read as missing.",
                name=name,
                cell=words.iloc[0][:40],
            )
            warn([notice])


def refuse_if_frozen(name: str, estimator: Any) -> None:
    """Refuse a frozen classifier.

    It may stand at any depth, as inside CalibratedClassifierCV. A frozen transformer is fine.
    """
    inner = estimator.get_params().values() if isinstance(estimator, BaseEstimator) else ()
    if any(isinstance(p, FrozenEstimator) and is_classifier(p) for p in (estimator, *inner)):
        raise InputError(
            "“{name}” holds a FrozenEstimator, so it cannot be trained on each fold, and may "
            "have seen the rows that would score it. Give it unfrozen, or give choose_team "
            "its predictions for rows that it has not seen.",
            name=name,
        )


def holds_text(X: Any) -> bool:
    """Say whether an array or a list of rows has two dimensions, and text in some cell."""
    if isinstance(X, list):
        X = np.array(X, object)
    if not isinstance(X, np.ndarray) or X.ndim != 2 or X.dtype.kind not in "OU":
        return False
    return any(isinstance(cell, str) for cell in X.flat)


@contextmanager
def as_input_error() -> Iterator[None]:
    """Raise a ValueError as an InputError. scikit-learn's checks already say what they expect."""
    try:
        yield
    except ValueError as error:
        raise InputError("{reason}", reason=str(error)) from error
