"""What the user wants of the decisions."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ensdiv_core.errors import InputError
from ensdiv_core.messages import Message
from ensdiv_core.tables.task import Task

GOALS = {
    "aim": Message("The aim"),
    "costs": Message("Least cost"),
    "recall": Message("A recall"),
    "precision": Message("A precision"),
    "capacity": Message("Rows to act on"),
}
AIMS_OF_GOALS = {"costs": "log_loss", "recall": "auc", "precision": "auc", "capacity": "auc"}
"""Costs need probabilities that are true. The other goals need only the rows in the right order."""
MAX_COST = 1e12
_CUT_OFFS = Message("Cut-offs")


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
                "The costs must be {n_classes} rows of {n_classes} numbers: a row for each "
                "true class, and a column for each decision, in the order {classes}.",
                n_classes=n_classes,
                classes=task.classes,
            )
        if not (np.abs(matrix) <= MAX_COST).all():
            raise InputError(
                "Every cost must be a number no larger than {max_cost:,.0f}.", max_cost=MAX_COST
            )
        extra = matrix - matrix.diagonal()[:, None]
        if (extra < 0).any() or not extra.any():
            raise InputError(
                "No mistake may cost less than the right decision, and some must cost more. "
                "Change the costs."
            )
        return cls("costs", tuple(map(tuple, matrix.tolist())))

    @classmethod
    def of_two_costs(cls, miss: float, false_alarm: float, task: Task) -> "Goal":
        positive = positive_of(task, Message("A miss and a false alarm"))
        costs = [[0, false_alarm], [miss, 0]] if positive == 1 else [[0, miss], [false_alarm, 0]]
        return cls.of_matrix(costs, task)

    @classmethod
    def of_target(cls, kind: str, target: float, task: Task) -> "Goal":
        positive_of(task, Message("A recall, a precision and a number of rows to act on"))
        if not 0 < target <= 1:
            refusals = {
                "recall": Message(
                    "The recall must be above 0 and at most 1; got {target:g}.", target=target
                ),
                "precision": Message(
                    "The precision must be above 0 and at most 1; got {target:g}.", target=target
                ),
                "capacity": Message(
                    "The share of the rows to act on must be above 0 and at most 1; got "
                    "{target:g}.",
                    target=target,
                ),
            }
            raise InputError(refusals[kind])
        return cls(kind, target=target)

    def by_hand(self, cut_off: float | None, task: Task) -> "Goal":
        if cut_off is not None:
            positive_of(task)
            if not 0 <= cut_off <= 1:
                raise InputError(
                    "The cut-off is a probability, from 0 to 1; got {cut_off:g}.", cut_off=cut_off
                )
        return Goal(self.kind, self.costs, self.target, cut_off)

    @property
    def is_the_aim(self) -> bool:
        return self == Goal()

    def extra_costs(self, positive: int) -> tuple[float, float]:
        """Give how much more than the right decision a miss and a false alarm cost."""
        costs, negative = self.costs, 1 - positive
        miss = costs[positive][negative] - costs[positive][positive]
        return miss, costs[negative][positive] - costs[negative][negative]


def positive_of(task: Task, what: str = _CUT_OFFS) -> int:
    """Give the positive class, or refuse more than two. `what` names the things that need two."""
    if len(task.classes) > 2:
        raise InputError(
            "{what} need two classes, and “{label}” has {n_classes}. Give a cost for each "
            "pair of classes instead.",
            what=what,
            label=task.label,
            n_classes=len(task.classes),
        )
    return 1 if task.positive is None else task.positive
