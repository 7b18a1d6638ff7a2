"""A decision, what it costs, and whether the probabilities can be trusted, in words."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from ensdiv_core.messages import Message, paragraph
from ensdiv_core.present.scores import SCORE_NAMES, by_class
from ensdiv_core.tables.task import Task
from ensdiv_core.team.decision.goals import Goal, positive_of
from ensdiv_core.team.decision.outcome import Outcome
from ensdiv_core.team.held_out import HeldOut
from ensdiv_core.team_model.decisions import CutOff, Decision, LeastCost

_SET_BY_HAND = Message(
    "You set the cut-off by hand, while you could see these rows, so the figures may be a little "
    "too good."
)
_HOW_TESTED = {
    "rule": Message(
        "The team, its weights and the decision were cross-validated: they were chosen on some "
        "rows and tested on the others."
    ),
    "eye": Message(
        "The decision was cross-validated: it was chosen on some rows and tested on the others."
    ),
    "search": Message(
        "Neither the search nor the decision rule had seen a row before it was predicted."
    ),
}


def amount(cost: float) -> str:
    return (f"{cost:,.0f}" if abs(cost) >= 100 else f"{cost:.3g}").replace("-", "−")


def rule(decision: Decision, classes: Sequence[str]) -> Message:
    if isinstance(decision, LeastCost):
        return Message("Each row gets the class with the lowest expected cost.")
    if not isinstance(decision, CutOff):
        return Message("Each row gets its most likely class.")
    name = classes[decision.positive]
    if decision.value > 1:
        return Message("No row is flagged as “{name}”.", name=name)
    if decision.value == 0:
        return Message("Every row is flagged as “{name}”.", name=name)
    return Message(
        "A row is flagged as “{name}” if its probability is {percent:.3g}% or more.",
        name=name,
        percent=100 * decision.value,
    )


def decided(outcome: Outcome) -> Message:
    """Say how a row's class is decided on."""
    held_out, is_the_aim = outcome.held_out, outcome.goal.is_the_aim
    if is_the_aim and (held_out.is_hard_vote or not held_out.has_probabilities):
        return Message("Each row gets the class that wins the vote.")
    if is_the_aim and isinstance(outcome.decision, LeastCost):
        return Message(
            "Each row gets its most likely class, once rare classes are given more weight."
        )
    return rule(outcome.decision, held_out.task.classes)


def result(outcome: Outcome) -> Message:
    """Say what the decision costs or, without costs, how well it scores."""
    counts, rates = outcome.counts, outcome.rates
    if outcome.goal.cut_off is None:
        rows = Message("{n:# row|# rows} held out", n=counts.sum())
    else:
        rows = Message("the {n:# row|# rows} in view", n=counts.sum())
    if outcome.cost is not None:
        return _cost(outcome, outcome.cost, rows)
    if len(counts) > 2:
        return Message(
            "On {rows}, the accuracy is {accuracy:.1%}, and the balanced accuracy {balanced:.1%}.",
            rows=rows,
            accuracy=rates.accuracy,
            balanced=rates.balanced_accuracy,
        )
    n_flagged = counts[:, positive_of(outcome.held_out.task)].sum()
    if not n_flagged:
        return Message("On {rows}, that flags no row.", rows=rows)
    return Message(
        "On {rows}, that flags {n:,}, with a recall of {recall:.1%} and a precision of "
        "{precision:.1%}.",
        rows=rows,
        n=n_flagged,
        recall=rates.recall,
        precision=rates.precision,
    )


def _cost(outcome: Outcome, cost: float, rows: Message) -> Message:
    """Set the decision's cost against that of giving every row the same class."""
    task, counts, of_one_answer = outcome.held_out.task, outcome.counts, outcome.costs_of_one_answer
    if len(counts) == 2:
        positive = positive_of(task)
        comparison = Message(
            "On {rows}, that costs {cost}, against {cost_of_all} for flagging everyone and "
            "{cost_of_none} for doing nothing.",
            rows=rows,
            cost=amount(cost),
            cost_of_all=amount(of_one_answer[positive]),
            cost_of_none=amount(of_one_answer[1 - positive]),
        )
    else:
        comparison = Message(
            "On {rows}, that costs {cost}, against {other_cost} for always predicting “{name}”.",
            rows=rows,
            cost=amount(cost),
            other_cost=amount(of_one_answer.min()),
            name=task.classes[of_one_answer.argmin()],
        )
    sentences = [comparison]
    if cost >= of_one_answer.min():
        sentences.append(
            Message("At these costs, the model saves nothing.")
            if outcome.goal.cut_off is None
            else Message("At these costs, this cut-off saves nothing.")
        )
    if (counts.sum(axis=0) == counts.sum()).any():
        sentences.append(Message("It gives every row the same class."))
    return paragraph(*sentences)


def headline(outcome: Outcome) -> Message:
    return paragraph(decided(outcome), result(outcome))


def mistakes(task: Task) -> Message:
    """Say which class a miss and a false alarm are of, so that no costs are swapped unseen."""
    positive = positive_of(task)
    return Message(
        "A miss is a row of “{positive}” that is not flagged. A false alarm is a row of "
        "“{negative}” that is flagged.",
        positive=task.classes[positive],
        negative=task.classes[1 - positive],
    )


def costs_in_words(outcome: Outcome) -> list[Message]:
    """Give back the costs with their classes' names, in one sentence for each true class."""
    task, matrix = outcome.held_out.task, outcome.goal.costs
    if not matrix:
        return []
    if len(task.classes) == 2 and not np.diagonal(matrix).any():
        positive = positive_of(task)
        miss, false_alarm = outcome.goal.extra_costs(positive)
        sentence = Message(
            "Missing a row of “{positive}” costs {miss:,.10g}, and a false alarm on a row of "
            "“{negative}” costs {false_alarm:,.10g}.",
            positive=task.classes[positive],
            miss=miss,
            negative=task.classes[1 - positive],
            false_alarm=false_alarm,
        )
        return [sentence]
    sentences = []
    for true_class, row in zip(task.classes, matrix, strict=True):
        each = [
            Message("“{name}” {cost:,.10g}", name=name, cost=cost)
            for name, cost in zip(task.classes, row, strict=True)
        ]
        sentences.append(
            Message(
                "For a row of “{name}”, each decision costs: {costs}.", name=true_class, costs=each
            )
        )
    return sentences


def goal(outcome: Outcome) -> Message:
    wanted = goal_in_words(outcome.goal, outcome.held_out.task, outcome.held_out.aim)
    if outcome.goal.cut_off is None:
        return wanted
    return Message("{goal}; but the cut-off is set by hand", goal=wanted)


def goal_in_words(wanted: Goal, task: Task, aim: str) -> Message:
    """Name a goal, without any cut-off that is set by hand."""
    if wanted.kind == "costs" and len(task.classes) == 2:
        positive = positive_of(task)
        miss, false_alarm = wanted.extra_costs(positive)
        return Message(
            "The least cost, where a miss of “{name}” costs {miss:,.10g} and a false alarm "
            "{false_alarm:,.10g}",
            name=task.classes[positive],
            miss=miss,
            false_alarm=false_alarm,
        )
    return {
        "aim": Message("The aim, which is {aim}", aim=SCORE_NAMES[aim]),
        "costs": Message("The least cost, by a matrix of costs"),
        "recall": Message("A recall of {share:.1%}", share=wanted.target),
        "precision": Message("A precision of {share:.1%}", share=wanted.target),
        "capacity": Message("To act on {percent:.3g}% of the rows", percent=100 * wanted.target),
    }[wanted.kind]


def grounds(outcome: Outcome) -> Message:
    """Say which rows the figures come from."""
    held_out, wanted = outcome.held_out, outcome.goal
    notes = [_HOW_TESTED[held_out.picked_by] if wanted.cut_off is None else _SET_BY_HAND]
    if held_out.picked_by == "eye":
        notes.append(
            Message(
                "You picked the members on these rows, so the figures may be a little too good."
            )
        )
    if held_out.is_hard_vote and not wanted.is_the_aim:
        notes += [
            _source_of_probabilities(held_out),
            Message("The model then decides by these probabilities, and not by majority vote."),
        ]
    return paragraph(*notes)


def _source_of_probabilities(held_out: HeldOut) -> Message:
    if held_out.picked_by == "search":
        return Message(
            "A hard vote has no probabilities, so they are estimated from each class's share of "
            "the votes."
        )
    return Message(
        "A hard vote has no probabilities, so the mean of its members' probabilities is used."
    )


def confusion(outcome: Outcome) -> pd.DataFrame:
    return by_class(outcome.counts, outcome.held_out.task.classes)


def costs(outcome: Outcome) -> pd.DataFrame:
    return by_class(np.array(outcome.goal.costs), outcome.held_out.task.classes)


def trust(held_out: HeldOut) -> Message:
    """Say whether the probabilities are well calibrated."""
    reliability = held_out.reliability
    gap = 100 * reliability.error
    if reliability.outcome == "reliable":
        return Message(
            "The probabilities are well calibrated. On average, they differ from the observed "
            "frequencies by {gap:.1f} points.",
            gap=gap,
        )
    if reliability.outcome == "too few rows":  # untranslated
        return Message(
            "There are too few rows to tell whether the probabilities are well calibrated. They "
            "differ from the observed frequencies by {gap:.1f} points, and chance alone could "
            "cause up to {gap_by_chance:.1f}.",
            gap=gap,
            gap_by_chance=100 * reliability.error_by_chance,
        )
    return Message(
        "The probabilities are poorly calibrated, so do not read them as true chances. On average, "
        "they differ from the observed frequencies by {gap:.1f} points. They can still rank the "
        "rows. To improve them, try a stacked vote on the Team page, with log loss as the aim.",
        gap=gap,
    )


def probability_grounds(held_out: HeldOut) -> Message:
    notes = [
        Message(
            "That difference is the expected calibration error, measured on {n:# row|# rows} that "
            "the members were not trained on.",
            n=len(held_out.truth),
        )
    ]
    if held_out.picked_by != "search":
        notes.append(Message("The same rows guided the choice of the members and their weights."))
    if held_out.is_hard_vote:
        notes.append(_source_of_probabilities(held_out))
    return paragraph(*notes)
