"""A decision, what it costs, and whether the probabilities can be trusted, in words."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from ensdiv_core.present.scores import by_class, in_a_sentence
from ensdiv_core.tables.task import Task
from ensdiv_core.team.aims import TEAM_AIMS
from ensdiv_core.team.decision.goals import positive_of
from ensdiv_core.team.decision.outcome import Outcome
from ensdiv_core.team.held_out import HeldOut
from ensdiv_core.team_model.decisions import CutOff, Decision, LeastCost
from ensdiv_core.words import counted


def amount(cost: float) -> str:
    return (f"{cost:,.0f}" if abs(cost) >= 100 else f"{cost:.3g}").replace("-", "−")


def rule(decision: Decision, classes: Sequence[str]) -> str:
    if isinstance(decision, LeastCost):
        return "Each row gets the class with the lowest expected cost."
    if not isinstance(decision, CutOff):
        return "Each row gets its most likely class."
    name = classes[decision.positive]
    if decision.value > 1 or decision.value == 0:
        return f"{'No' if decision.value else 'Every'} row is flagged as “{name}”."
    return (
        f"A row is flagged as “{name}” if its probability is {100 * decision.value:.3g}% or more."
    )


def decided(outcome: Outcome) -> str:
    """How a row's class is decided on."""
    held_out, is_the_aim = outcome.held_out, outcome.goal.is_the_aim
    if is_the_aim and (held_out.is_hard_vote or not held_out.has_probabilities):
        return "Each row gets the class that wins the vote."
    if is_the_aim and isinstance(outcome.decision, LeastCost):
        return "Each row gets its most likely class, once rare classes are given more weight."
    return rule(outcome.decision, held_out.task.classes)


def result(outcome: Outcome) -> str:
    task, counts, rates = outcome.held_out.task, outcome.counts, outcome.rates
    rows = counted(counts.sum(), "row")
    scope = f"On {rows} held out," if outcome.goal.cut_off is None else f"On the {rows} in view,"
    if outcome.cost is not None:
        alone = outcome.costs_of_one_answer
        if len(counts) == 2:
            positive = positive_of(task)
            others = (
                f"{amount(alone[positive])} for flagging everyone and "
                f"{amount(alone[1 - positive])} for doing nothing"
            )
        else:
            others = f"{amount(alone.min())} for always predicting “{task.classes[alone.argmin()]}”"
        what = "the model" if outcome.goal.cut_off is None else "this cut-off"
        advice = "" if outcome.cost < alone.min() else f" At these costs, {what} saves nothing."
        if (counts.sum(axis=0) == counts.sum()).any():
            advice += " It gives every row the same class."
        return f"{scope} that costs {amount(outcome.cost)}, against {others}.{advice}"
    if len(counts) > 2:
        return (
            f"{scope} the accuracy is {rates.accuracy:.1%}, and the balanced accuracy "
            f"{rates.balanced_accuracy:.1%}."
        )
    flagged = counts[:, positive_of(task)].sum()
    if not flagged:
        return f"{scope} that flags no row."
    return (
        f"{scope} that flags {flagged:,}, with a recall of {rates.recall:.1%} and a precision of "
        f"{rates.precision:.1%}."
    )


def headline(outcome: Outcome) -> str:
    return f"{decided(outcome)} {result(outcome)}"


def mistakes(task: Task) -> str:
    """Say which class a miss and a false alarm are of, so that no costs are swapped unseen."""
    positive = positive_of(task)
    return (
        f"A miss is a row of “{task.classes[positive]}” that is not flagged. A false alarm is a "
        f"row of “{task.classes[1 - positive]}” that is flagged."
    )


def costs_in_words(outcome: Outcome) -> list[str]:
    """Give back the costs with their classes' names, in one sentence for each true class."""
    task, matrix = outcome.held_out.task, outcome.goal.costs
    if not matrix:
        return []
    if len(task.classes) == 2 and not np.diagonal(matrix).any():
        positive = positive_of(task)
        miss, false_alarm = outcome.goal.extra_costs(positive)
        return [
            f"Missing a row of “{task.classes[positive]}” costs {miss:,.10g}, and a false alarm "
            f"on a row of “{task.classes[1 - positive]}” costs {false_alarm:,.10g}."
        ]
    sentences = []
    for true_class, row in zip(task.classes, matrix, strict=True):
        each = [f"“{name}” {cost:,.10g}" for name, cost in zip(task.classes, row, strict=True)]
        sentences.append(f"For a row of “{true_class}”, each decision costs: {', '.join(each)}.")
    return sentences


def goal(outcome: Outcome) -> str:
    wanted, task = outcome.goal, outcome.held_out.task
    if wanted.kind == "costs" and len(task.classes) == 2:
        miss, false_alarm = (f"{cost:,.10g}" for cost in wanted.extra_costs(positive_of(task)))
        name = task.classes[positive_of(task)]
        words = (
            f"The least cost, where a miss of “{name}” costs {miss} and a false alarm {false_alarm}"
        )
    else:
        words = {
            "aim": f"The aim, which is {in_a_sentence(TEAM_AIMS[outcome.held_out.aim])}",
            "costs": "The least cost, by a matrix of costs",
            "recall": f"A recall of {wanted.target:.1%}",
            "precision": f"A precision of {wanted.target:.1%}",
            "capacity": f"To act on {100 * wanted.target:.3g}% of the rows",
        }[wanted.kind]
    return words if wanted.cut_off is None else f"{words}; but the cut-off is set by hand"


def grounds(outcome: Outcome) -> str:
    """Which rows the figures come from."""
    held_out, wanted = outcome.held_out, outcome.goal
    if wanted.cut_off is not None:
        how = (
            "You set the cut-off by hand, while you could see these rows, so the figures may be a "
            "little too good."
        )
    else:
        how = {
            "rule": (
                "The team, its weights and the decision were cross-validated: they were chosen on "
                "some rows and tested on the others."
            ),
            "eye": (
                "The decision was cross-validated: it was chosen on some rows and tested on the "
                "others."
            ),
            "search": (
                "Neither the search nor the decision rule had seen a row before it was predicted."
            ),
        }[held_out.picked_by]
    notes = [how]
    if held_out.picked_by == "eye":
        notes.append(
            "You picked the members on these rows, so the figures may be a little too good."
        )
    if held_out.is_hard_vote and not wanted.is_the_aim:
        notes.append(
            f"{_source(held_out)} The model then decides by these probabilities, and not by "
            "majority vote."
        )
    return " ".join(notes)


def _source(held_out: HeldOut) -> str:
    if held_out.picked_by == "search":
        return (
            "A hard vote has no probabilities, so they are estimated from each class's share of "
            "the votes."
        )
    return "A hard vote has no probabilities, so the mean of its members' probabilities is used."


def confusion(outcome: Outcome) -> pd.DataFrame:
    return by_class(outcome.counts, outcome.held_out.task.classes)


def costs(outcome: Outcome) -> pd.DataFrame:
    return by_class(np.array(outcome.goal.costs), outcome.held_out.task.classes)


def trust(held_out: HeldOut) -> str:
    found = held_out.reliability
    gap = f"{100 * found.error:.1f} points"
    if found.outcome == "reliable":
        return (
            "The probabilities are well calibrated. On average, "
            f"they differ from the observed frequencies by {gap}."
        )
    if found.outcome == "too few rows":
        return (
            "There are too few rows to tell whether the probabilities are well calibrated. "
            f"They differ from the observed frequencies by {gap}, and "
            f"chance alone could cause up to {100 * found.error_by_chance:.1f}."
        )
    return (
        "The probabilities are poorly calibrated, so do not read them as true chances. On average, "
        f"they differ from the observed frequencies by {gap}. They can still rank the rows. To "
        "improve them, try a stacked vote on the Team page, with log loss as the aim."
    )


def probability_grounds(held_out: HeldOut) -> str:
    notes = [
        "That difference is the expected calibration error, measured on "
        f"{counted(len(held_out.truth), 'row')} that the members were not trained on."
    ]
    if held_out.picked_by != "search":
        notes.append("The same rows guided the choice of the members and their weights.")
    return " ".join([*notes, _source(held_out)] if held_out.is_hard_vote else notes)
