"""The diversity of a set of classifiers, from their predictions."""

from collections.abc import Collection, Hashable, Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import cast

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ensdiv_core.errors import InputError
from ensdiv_core.measures.chance import check_above_chance
from ensdiv_core.measures.inputs import GivenPredictions, by_model, read_model, read_truth
from ensdiv_core.measures.pairwise import PAIRWISE, Counts, count_pairs
from ensdiv_core.measures.whole_team import WHOLE_TEAM, measure_whole_team
from ensdiv_core.messages import tr
from ensdiv_core.tables.limits import MAX_CLASSES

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
        """Give a pairwise measure for every two classifiers. The diagonal is NaN."""
        _check_measure(measure, PAIRWISE)
        values = PAIRWISE[measure].compute(self.counts)
        np.fill_diagonal(values, np.nan)
        return pd.DataFrame(values, index=self.names, columns=self.names)

    def averages(self, measure: str) -> pd.Series:
        """Give each classifier's mean over its pairs with the others."""
        return self.matrix(measure).mean(axis=1).rename(measure)

    def overall(self, measure: str) -> float:
        """Give a pairwise measure's mean over all pairs, or a whole-team measure."""
        _check_measure(measure, MEASURES)
        if measure in WHOLE_TEAM:
            return self._whole_team[measure]
        return float(pair_values(self.matrix(measure)).mean())

    def _repr_html_(self) -> str:
        """Show each classifier's accuracy and averages, and the overall values, in a notebook."""
        averages = {str(PAIRWISE[key].title): self.averages(key) for key in PAIRWISE}
        table = pd.DataFrame({tr("Accuracy"): self.accuracy} | averages)
        means = [np.nan, *map(self.overall, PAIRWISE)]
        overall = pd.DataFrame([means], [tr("Overall")], table.columns)
        return pd.concat([table, overall]).to_html(float_format="{:.3f}".format, na_rep="")

    @cached_property
    def _whole_team(self) -> dict[str, float]:
        return measure_whole_team(self.right)


def _check_measure(measure: str, known: Collection[str]) -> None:
    if measure not in known:
        raise InputError(
            "measure must be one of {measures}; got {measure}.",
            measures=known,
            measure=repr(measure),
        )


def pair_values(matrix: pd.DataFrame) -> pd.Series:
    """Give a symmetric matrix's upper triangle, indexed by the two names."""
    first, second = np.triu_indices(len(matrix), k=1)
    pairs = pd.MultiIndex.from_arrays([matrix.index[first], matrix.index[second]])
    return pd.Series(matrix.to_numpy()[first, second], index=pairs)


def measure_diversity(y_true: ArrayLike, predictions: GivenPredictions) -> DiversityReport:
    """Measure which classifiers fail on the same rows.

    `y_true` has shape (rows,). `predictions` is a DataFrame with one classifier's labels in each
    column, or a dict from each one's name to its labels or to its probabilities, of shape (rows,
    classes in sorted order). Rows are matched by position, not by index. Raises `InputError` for a
    classifier that is far below chance, since its classes are then probably in another order.
    """
    truth, models = read_truth(y_true), by_model(predictions, y_true)
    if len(models) < 2:
        raise InputError("Diversity needs at least two classifiers, one in each column.")
    classes = pd.Series(truth).drop_duplicates().sort_values(key=_sortable).to_numpy()
    positions, right = pd.Index(classes).get_indexer(pd.Index(truth)), []
    for name, given in models.items():
        values = read_model(name, given, classes, len(truth))
        labels = classes[values.argmax(axis=1)] if values.ndim == 2 else values
        right.append(_is_right(truth, labels, name))
        if len(classes) <= MAX_CLASSES:
            probabilities = values if values.ndim == 2 else labels[:, None] == classes
            check_above_chance([name], [probabilities], positions, classes)
    return DiversityReport(tuple(cast(Iterable[str], models)), np.array(right).T)


def _sortable(labels: pd.Series) -> pd.Series:
    return labels.astype(str) if pd.api.types.infer_dtype(labels).startswith("mixed") else labels


def _is_right(truth: np.ndarray, predicted: np.ndarray, name: Hashable) -> np.ndarray:
    right = predicted == truth
    if not right.any() and set(predicted).isdisjoint(truth):
        raise InputError(
            "“{model}” predicts labels such as {predicted_label}, which y_true never holds: "
            "it has labels such as {true_label}. Give both the same labels.",
            model=str(name),
            predicted_label=repr(predicted[:1].tolist()[0]),
            true_label=repr(truth[:1].tolist()[0]),
        )
    return right
