"""What the user wants of the decisions."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ensdiv_core.errors import InputError
from ensdiv_core.tables.task import Task

GOALS = {
    "aim": "The aim",
    "costs": "Least cost",
    "recall": "A recall",
    "precision": "A precision",
    "capacity": "Rows to act on",
}
MAX_COST = 1e12


@dataclass(frozen=True)
class Goal:
    kind: str = "aim"
    """One of `GOALS`."""
    costs: tuple[tuple[float, ...], ...] = ()
    """By true class, and then by decided class."""
    target: float = 0.0
    """The recall or precision to reach, or the share of the rows that can be acted on."""
    cut_off: float | None = None
    """Set by hand, in place of the one that the goal would give."""

    @classmethod
    def of_matrix(cls, costs: Any, task: Task) -> "Goal":
        n_classes = len(task.classes)
        try:
            matrix = np.array(costs, dtype=float)
        except (TypeError, ValueError):
            matrix = np.empty(0)
        if matrix.shape != (n_classes, n_classes):
            raise InputError(
                f"The costs must be {n_classes} rows of {n_classes} numbers: a row for each true "
                f"class, and a column for each decision, in the order {', '.join(task.classes)}."
            )
        if not (np.abs(matrix) <= MAX_COST).all():
            raise InputError(f"Every cost must be a number no larger than {MAX_COST:,.0f}.")
        extra = matrix - matrix.diagonal()[:, None]
        if (extra < 0).any() or not extra.any():
            raise InputError(
                "No mistake may cost less than the right decision, and some must cost more. "
                "Change the costs."
            )
        return cls("costs", tuple(map(tuple, matrix.tolist())))

    @classmethod
    def of_two_costs(cls, miss: float, false_alarm: float, task: Task) -> "Goal":
        positive = positive_of(task, "A miss and a false alarm")
        costs = [[0, false_alarm], [miss, 0]] if positive == 1 else [[0, miss], [false_alarm, 0]]
        return cls.of_matrix(costs, task)

    @classmethod
    def of_target(cls, kind: str, target: float, task: Task) -> "Goal":
        positive_of(task, "A recall, a precision and a number of rows to act on")
        if not 0 < target <= 1:
            what = "share of the rows to act on" if kind == "capacity" else kind
            raise InputError(f"The {what} must be above 0 and at most 1; got {target:g}.")
        return cls(kind, target=target)

    def by_hand(self, cut_off: float | None, task: Task) -> "Goal":
        if cut_off is not None:
            positive_of(task, "Cut-offs")
            if not 0 <= cut_off <= 1:
                raise InputError(f"The cut-off is a probability, from 0 to 1; got {cut_off:g}.")
        return Goal(self.kind, self.costs, self.target, cut_off)

    @property
    def is_the_aim(self) -> bool:
        return self == Goal()

    def extra_costs(self, positive: int) -> tuple[float, float]:
        """Of two classes: what a miss and a false alarm cost more than the right decision."""
        costs, negative = self.costs, 1 - positive
        miss = costs[positive][negative] - costs[positive][positive]
        return miss, costs[negative][positive] - costs[negative][negative]


def positive_of(task: Task, what: str = "Cut-offs") -> int:
    if len(task.classes) > 2:
        raise InputError(
            f"{what} need two classes, and “{task.label}” has {len(task.classes)}. "
            "Give a cost for each pair of classes instead."
        )
    return 1 if task.positive is None else task.positive
