"""A whole table, prepared once, from which any subset of its features can be cut."""

import numpy as np

from ensdiv_core.learners.dataset import Dataset
from ensdiv_core.learners.encoders.date_numbers import DateNumbers
from ensdiv_core.learners.preparation import MAX_CATEGORIES, Scaling, by_kind, fitted_preparation


class Encoded:
    """A category, a text or a date is one feature that owns several columns.

    A gap between two dates belongs to the second, and is there only `with_gaps`.
    """

    def __init__(self, dataset: Dataset, with_gaps: bool = False) -> None:
        encoders, encoded = dataset.encoded()
        X = encoded.X
        for dates in (encoder for encoder in encoders if isinstance(encoder, DateNumbers)):
            X = X if with_gaps else X.drop(columns=dates.gaps)
        sources = {name: column for each in encoders for name, column in each.sources.items()}
        # A date that is the same in all of these rows must still own a column.
        owning = {sources.get(name, name) for name in X.columns.tolist()}
        X = X.assign(**{name: 0.0 for name in dataset.X.columns.tolist() if name not in owning})
        numbers, categories = by_kind(X)
        widths = [1] * len(numbers) + [min(X[c].nunique(False), MAX_CATEGORIES) for c in categories]
        features = [sources.get(name, name) for name in numbers + categories]
        owners = np.repeat(dataset.X.columns.get_indexer(features), widths)
        order = np.argsort(owners, kind="stable")
        self.matrix = fitted_preparation(X, "range")[1][:, order]
        """Shape (rows, columns), from 0 to 1, feature after feature."""
        self.owners = owners[order]
        """For each column, its feature's position."""
        variables = np.repeat(np.arange(len(widths)), widths)[order]
        self.variables = np.append(0, np.cumsum(np.diff(variables) != 0))
        """For each column, the position of its number or category. A text has several numbers."""
        self._is_number = order < len(numbers)
        self._scaled: dict[Scaling, np.ndarray] = {}

    def best_of_each_feature(self, by_column: np.ndarray) -> np.ndarray:
        best = np.full(self.owners.max() + 1, -np.inf)
        np.maximum.at(best, self.owners, by_column)
        return best

    def scaled(self, scaling: Scaling) -> np.ndarray:
        """Give the matrix in float32, as `preparation` would scale it."""
        if scaling not in self._scaled:
            matrix = self.matrix
            if scaling in ("standard", "root"):
                spread = matrix.std(axis=0)
                matrix = matrix / np.where(self._is_number & (spread > 1e-12), spread, 1)
            if scaling == "standard":
                matrix -= matrix.mean(axis=0) * self._is_number
            matrix = np.sqrt(matrix.clip(0)) if scaling == "root" else matrix
            self._scaled[scaling] = np.ascontiguousarray(matrix, np.float32)
        return self._scaled[scaling]
