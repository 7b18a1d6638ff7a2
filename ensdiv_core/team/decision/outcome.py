"""The decision that meets a goal, and how it does on rows that did not choose it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from ensdiv_core.errors import InputError
from ensdiv_core.measures.rates import Rates, confusion, rates
from ensdiv_core.team.decision.cut_offs import CutOffs, cut_off_for
from ensdiv_core.team.decision.goals import Goal, positive_of
from ensdiv_core.team.held_out import HeldOut
from ensdiv_core.team.scorer import Answers
from ensdiv_core.team_model.decisions import CutOff, Decision, LeastCost

_CURVE_POINTS = 101


@dataclass(frozen=True, eq=False)
class Outcome:
    held_out: HeldOut
    goal: Goal
    decision: Decision
    """It is fitted on all the held-out rows. It goes into the model."""
    counts: np.ndarray
    """The confusion matrix. No row had a part in its own decision, unless that is by hand."""

    @property
    def rates(self) -> Rates:
        return rates(self.counts, self.held_out.task.positive)

    @property
    def own_decision(self) -> Decision | None:
        """The goal's decision, or None where that is left to the aim."""
        return None if self.goal.is_the_aim else self.decision

    @property
    def cut_off(self) -> float | None:
        """The cut-off.

        More than two classes have none, nor has a hard vote that is left to decide.
        """
        if isinstance(self.decision, CutOff):
            return self.decision.value
        is_binary = len(self.counts) == 2
        return 0.5 if is_binary and not self.held_out.is_hard_vote else None

    @property
    def cost(self) -> float | None:
        return float((self.counts * self.goal.costs).sum()) if self.goal.costs else None

    @property
    def costs_of_one_answer(self) -> np.ndarray:
        """For each class, the cost of giving it to all of the same rows."""
        return self.counts.sum(axis=1) @ np.array(self.goal.costs)

    @cached_property
    def curve(self) -> pd.DataFrame:
        """What the team gives at each cut-off, on the rows that are counted.

        It needs two classes.
        """
        positive, rows = positive_of(self.held_out.task), self.held_out.counted
        truth, probability = self.held_out.truth[rows], self.held_out.probabilities[rows, positive]
        values = _cut_offs_to_show(probability, 0.5 if self.cut_off is None else self.cut_off)
        is_positive = truth == positive
        cut_offs = CutOffs.at(values, probability, is_positive)
        columns = {
            "hits": cut_offs.hits,
            "false_alarms": cut_offs.false_alarms,
            "misses": is_positive.sum() - cut_offs.hits,
            "recall": cut_offs.recall,
            "precision": cut_offs.precision,
            "share_flagged": cut_offs.share_flagged,
        }
        table = pd.DataFrame(columns, pd.Index(cut_offs.values, name="cut_off")).sort_index()
        if self.goal.costs:
            miss, false_alarm = self.goal.extra_costs(positive)
            if_all_right = np.diagonal(self.goal.costs)[truth].sum()
            table["cost"] = if_all_right + miss * table.misses + false_alarm * table.false_alarms
        return table


def _cut_offs_to_show(probability: np.ndarray, chosen: float) -> np.ndarray:
    even = np.linspace(0, 1, _CURVE_POINTS)
    # A rare class has nearly all of its probabilities below the first even step.
    low = [float(f"{value:.2g}") for value in np.quantile(probability, even) if value < 0.05]
    return np.unique([*even.round(2), *low, chosen])


def check_goal(goal: Goal, has_probabilities: bool) -> None:
    if not (goal.is_the_aim or has_probabilities):
        raise InputError(
            "Costs and cut-offs need probabilities, and some models give only labels. Give "
            "the probabilities of every model."
        )


def decide(held_out: HeldOut, goal: Goal) -> Outcome:
    """Fit the decision that meets the goal, and count its results.

    The whole choice is repeated without each split's test rows, and counted on those.
    """
    check_goal(goal, held_out.has_probabilities)
    if goal.kind == "precision" and goal.cut_off is None:
        _check_precision(held_out, goal.target)
    truth, n_classes = held_out.truth[held_out.counted], len(held_out.task.classes)
    counts = confusion(truth, fair_labels(held_out, goal), n_classes)
    return Outcome(held_out, goal, decision_for(held_out, goal), counts)


def decision_for(held_out: HeldOut, goal: Goal) -> Decision:
    """Give the decision for new rows. It is fitted on all the held-out rows."""
    if goal.cut_off is not None:
        return CutOff(positive_of(held_out.task), goal.cut_off)
    if goal.is_the_aim:
        return held_out.decision
    return _fit(goal, held_out, held_out.answers, np.arange(len(held_out.truth)))


def fair_labels(held_out: HeldOut, goal: Goal) -> np.ndarray:
    """Give the class of each counted row, by a decision that was chosen without that row."""
    if goal.is_the_aim:
        return held_out.fair_answers.labels
    if goal.cut_off is not None:  # Nothing is left to choose, so this very team is counted.
        return decision_for(held_out, goal).decide(held_out.probabilities[held_out.counted])
    labels = np.empty(len(held_out.truth), int)
    for (train, test), answers in held_out.splits:
        labels[test] = _fit(goal, held_out, answers, train).decide(answers.probabilities[test])
    return labels[held_out.counted]


def _fit(goal: Goal, held_out: HeldOut, answers: Answers, rows: np.ndarray) -> Decision:
    if len(held_out.task.classes) > 2:
        return LeastCost([list(row) for row in goal.costs])
    positive = positive_of(held_out.task)
    probability = answers.probabilities[rows, positive]
    return CutOff(positive, cut_off_for(goal, probability, held_out.truth[rows], positive))


def _check_precision(held_out: HeldOut, target: float) -> None:
    positive = positive_of(held_out.task)
    options = CutOffs.of(held_out.probabilities[:, positive], held_out.truth == positive)
    if (highest := np.nanmax(options.precision)) < target:
        raise InputError(
            "No cut-off reaches a precision of {target:.1%}: the highest is {highest:.1%}. "
            "Ask for a lower precision.",
            target=target,
            highest=highest,
        )
