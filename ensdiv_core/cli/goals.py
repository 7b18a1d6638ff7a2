"""The flags that say what the decisions are for, and the outcome as text or JSON."""

from dataclasses import asdict, dataclass
from typing import Annotated

from typer import Option

from ensdiv_core.errors import InputError
from ensdiv_core.messages import Message
from ensdiv_core.present.decision import sentences as wording
from ensdiv_core.tables.task import Task
from ensdiv_core.team.decision.goals import Goal
from ensdiv_core.team.decision.outcome import Outcome

Number = float | None


@dataclass(frozen=True)
class GoalFlags:
    miss_cost: Annotated[
        Number,
        Option(
            help=Message(
                "The cost of a positive row that is not flagged. If you give only the other "
                "cost, it is 1."
            )
        ),
    ] = None
    false_alarm_cost: Annotated[
        Number,
        Option(
            help=Message(
                "The cost of a negative row that is flagged. If you give only the other cost, it "
                "is 1."
            )
        ),
    ] = None
    costs: Annotated[
        str | None,
        Option(
            help=Message(
                "A cost matrix, such as 0,1,2/5,0,1/9,3,0. It has a row for each true class, in "
                "sorted order."
            )
        ),
    ] = None
    recall: Annotated[
        Number, Option(help=Message("Flag enough rows to reach this recall, such as 0.8."))
    ] = None
    precision: Annotated[
        Number, Option(help=Message("Flag as many rows as this precision allows."))
    ] = None
    act_on: Annotated[Number, Option(help=Message("Flag this share of the rows, such as 0.1."))] = (
        None
    )
    cut_off: Annotated[
        Number, Option(help=Message("Flag every row whose probability is at least this."))
    ] = None

    @property
    def is_given(self) -> bool:
        return any(value is not None for value in asdict(self).values())

    def goal(self, task: Task) -> Goal:
        goals = []
        if self.miss_cost is not None or self.false_alarm_cost is not None:
            miss, alarm = (1 if c is None else c for c in (self.miss_cost, self.false_alarm_cost))
            goals.append(Goal.of_two_costs(miss, alarm, task))
        if self.costs is not None:
            rows = self.costs.replace("，", ",").split("/")
            goals.append(Goal.of_matrix([row.split(",") for row in rows], task))
        targets = {"recall": self.recall, "precision": self.precision, "capacity": self.act_on}
        goals += [
            Goal.of_target(k, value, task) for k, value in targets.items() if value is not None
        ]
        if len(goals) > 1:
            raise InputError(
                "Give one goal: two costs, --costs, --recall, --precision or --act-on."
            )
        return (goals[0] if goals else Goal()).by_hand(self.cut_off, task)


def as_sentences(outcome: Outcome) -> list[str]:
    sentences: list[str] = [*wording.costs_in_words(outcome)]
    if not outcome.goal.is_the_aim:
        sentences += [wording.headline(outcome), wording.grounds(outcome)]
    if outcome.held_out.has_probabilities:
        sentences.append(wording.trust(outcome.held_out))
    return sentences


def as_json(outcome: Outcome) -> dict[str, object]:
    held_out = outcome.held_out
    alone = outcome.costs_of_one_answer.tolist() if outcome.goal.costs else None
    decision = {
        "goal": outcome.goal.kind,
        "classes": list(held_out.task.classes),
        "positive": held_out.task.positive_class,
        "costs": _costs_by_name(outcome),
        "cut_off": outcome.cut_off,
        "is_held_out": outcome.goal.cut_off is None and held_out.picked_by != "eye",
        "cost": outcome.cost,
        "cost_of_one_answer": alone and dict(zip(held_out.task.classes, alone, strict=True)),
        "confusion": outcome.counts.tolist(),
        "recall": outcome.rates.recall,
        "precision": outcome.rates.precision,
    }
    error = held_out.reliability.error if held_out.has_probabilities else None
    return {"decision": decision, "calibration_error": error}


def _costs_by_name(outcome: Outcome) -> dict[str, dict[str, float]] | None:
    """Give the costs by true class, and then by decided class."""
    classes = outcome.held_out.task.classes
    rows = [dict(zip(classes, row, strict=True)) for row in outcome.goal.costs]
    return dict(zip(classes, rows, strict=True)) if rows else None
