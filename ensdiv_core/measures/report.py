"""The diversity of a set of classifiers, from their predictions."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ensdiv_core.errors import InputError
from ensdiv_core.measures.pairwise import PAIRWISE, Counts, count_pairs
from ensdiv_core.measures.whole_team import WHOLE_TEAM, measure_whole_team
from ensdiv_core.words import counted

MEASURES = PAIRWISE | WHOLE_TEAM


@dataclass(frozen=True, eq=False)
class DiversityReport:
    """Made by `measure_diversity`. An undefined value is NaN, and means skip it."""

    names: tuple[str, ...]
    right: np.ndarray = field(repr=False)
    """Booleans of shape (rows, classifiers)."""

    @cached_property
    def counts(self) -> Counts:
        return count_pairs(self.right, self.right)

    @property
    def accuracy(self) -> pd.Series:
        return pd.Series(self.right.mean(axis=0), index=self.names, name="accuracy")

    def matrix(self, measure: str) -> pd.DataFrame:
        """A pairwise measure for every two classifiers. The diagonal is NaN."""
        if measure not in PAIRWISE:
            raise InputError(f"measure must be one of {', '.join(PAIRWISE)}; got {measure!r}.")
        values = PAIRWISE[measure].compute(self.counts)
        np.fill_diagonal(values, np.nan)
        return pd.DataFrame(values, index=self.names, columns=self.names)

    def averages(self, measure: str) -> pd.Series:
        """Each classifier's mean over its pairs with the others."""
        return self.matrix(measure).mean(axis=1).rename(measure)

    def overall(self, measure: str) -> float:
        """A pairwise measure's mean over all pairs, or a whole-team measure."""
        if measure not in MEASURES:
            raise InputError(f"measure must be one of {', '.join(MEASURES)}; got {measure!r}.")
        if measure in WHOLE_TEAM:
            return self._whole_team[measure]
        return float(pair_values(self.matrix(measure)).mean())

    @cached_property
    def _whole_team(self) -> dict[str, float]:
        return measure_whole_team(self.right)


def pair_values(matrix: pd.DataFrame) -> pd.Series:
    """A symmetric matrix's upper triangle, indexed by the two names."""
    first, second = np.triu_indices(len(matrix), k=1)
    pairs = pd.MultiIndex.from_arrays([matrix.index[first], matrix.index[second]])
    return pd.Series(matrix.to_numpy()[first, second], index=pairs)


def measure_diversity(y_true: ArrayLike, predictions: pd.DataFrame) -> DiversityReport:
    """Measure which classifiers fail on the same rows.

    `y_true` has shape (rows,). `predictions` has shape (rows, classifiers), with one
    classifier's predicted labels in each column. Rows are matched by position, not by index.
    """
    truth, predictions = np.asarray(pd.DataFrame(y_true)), pd.DataFrame(predictions)
    _check_shapes(truth, predictions)
    right = [_is_right(truth[:, 0], column, name) for name, column in predictions.items()]
    return DiversityReport(tuple(predictions.columns), np.array(right).T)


def _check_shapes(truth: np.ndarray, predictions: pd.DataFrame) -> None:
    if predictions.shape[1] < 2:
        raise InputError("Diversity needs at least two classifiers, one in each column.")
    if not predictions.columns.is_unique:
        raise InputError("Two columns of predictions have the same name. Rename one.")
    if truth.shape != (len(predictions), 1) or not len(truth):
        raise InputError(
            f"y_true must hold one label for each row of predictions; got "
            f"{counted(truth.size, 'label')} and {counted(len(predictions), 'row')}."
        )
    if pd.isna(truth).any():
        raise InputError("y_true has missing labels. Leave those rows out of both arguments.")


def _is_right(truth: np.ndarray, column: pd.Series, name: str) -> np.ndarray:
    if column.isna().any():
        raise InputError(f"“{name}” has no prediction for some rows. Fill them or leave them out.")
    predicted = column.to_numpy()
    right = predicted == truth
    if not right.any() and set(predicted).isdisjoint(truth):
        raise InputError(
            f"“{name}” predicts labels such as {predicted[:1].tolist()[0]!r}, which y_true never "
            f"holds: it has labels such as {truth[:1].tolist()[0]!r}. Give both the same labels."
        )
    return right
