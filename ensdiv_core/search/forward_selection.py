"""Forward selection for a ridge regression of the classes, in which a column can leave again."""

from collections.abc import Sequence

import numpy as np


class ForwardSelection:
    """Holds what the chosen columns leave unexplained, so that each step is one matrix update.

    With the chosen columns S, let A be the inverse of (penalty · I + X_S X_Sᵀ). Adding a column x
    lowers the penalised squared error by penalty · |xᵀ A targets|² / (1 + xᵀ A x).
    """

    def __init__(self, X: np.ndarray, targets: np.ndarray, penalty: float) -> None:
        self._X = X - X.mean(axis=0, dtype=np.float64)
        self._unexplained = self._X / penalty
        self._with_targets = self._unexplained.T @ targets
        self._with_itself = np.einsum("ij,ij->j", self._unexplained, self._X)
        self._penalty = penalty
        self.chosen: list[int] = []

    def gains(self) -> np.ndarray:
        """Give what each column would add. It is −1 for a column that is chosen already."""
        gains = self._penalty * (self._with_targets**2).sum(axis=1) / (1 + self._with_itself)
        gains[self.chosen] = -1
        return gains

    def add(self, column: int) -> None:
        self._update(column, 1)
        self.chosen.append(column)

    def remove(self, column: int) -> None:
        self._update(column, -1)
        self.chosen.remove(column)

    def add_best(self, count: int) -> list[int]:
        for _ in range(count):
            self.add(int(self.gains().argmax()))
        return self.chosen[len(self.chosen) - count :]

    def improve(self, columns: Sequence[int]) -> list[int]:
        """Put the best column in the place of each of these in turn, and give the new ones."""
        for column in list(columns):
            self.remove(column)
            self.add_best(1)
        return self.chosen[len(self.chosen) - len(columns) :]

    def _update(self, column: int, sign: int) -> None:
        """Apply the Sherman-Morrison formula."""
        with_column = self._X[:, column] @ self._unexplained
        step = with_column / (sign + with_column[column])
        self._unexplained -= np.outer(self._unexplained[:, column], step)
        self._with_targets -= np.outer(step, self._with_targets[column])
        self._with_itself -= step * with_column
