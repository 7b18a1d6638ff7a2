"""The choices that say what the decisions are for."""

import hashlib
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import streamlit as st

from ensdiv_core.messages import Message, tr
from ensdiv_core.present.decision.sentences import mistakes
from ensdiv_core.present.glossary import explain
from ensdiv_core.present.scores import by_class
from ensdiv_core.tables.task import Task
from ensdiv_core.team.decision.goals import GOALS, MAX_COST, Goal, positive_of
from pages.parts.common import table, text, widgets, workspace
from pages.parts.common.choices import Choice, Number, Select
from pages.parts.last_steps.subject import Subject, goal_prefix

_MAX_ROWS = 10**9


def kind_for(task: Task, is_open: bool = True) -> Select:
    options = GOALS if len(task.classes) == 2 else {key: GOALS[key] for key in ("aim", "costs")}
    help_ = Message(
        "The goal decides which class a row gets. On Team it also sets the aim, so that the team "
        "is chosen for this decision."
    )
    name = f"{goal_prefix(task, is_open)}-kind"
    return Select(name, Message("Decide for"), "aim", options, help=help_)


@dataclass(frozen=True, eq=False)
class GoalForm:
    subject: Subject

    @property
    def by_hand(self) -> Choice:
        """Give the cut-off that is set by hand. It belongs to one model and one goal."""
        about = repr((self.subject.key, self._without_cut_off()))
        digest = hashlib.sha256(about.encode()).hexdigest()[:12]
        return Choice(f"{self.subject.prefix}-cut-off-{digest}", Message("Cut-off"), None)

    @property
    def _last_by_hand(self) -> Choice:
        return Choice(f"{self.subject.prefix}-last-cut-off", Message("Cut-off"), None)

    def set_by_hand(self, cut_off: float | None) -> None:
        workspace.change({self.by_hand.name: cut_off, self._last_by_hand.name: cut_off})

    def offer_earlier_cut_off(self) -> None:
        """Say so if a cut-off was set by hand for another model or goal, and is now unused."""
        if (earlier := self._last_by_hand.value) is None or self.by_hand.value is not None:
            return
        notice = Message(
            "The cut-off of {percent:.3g}% that you set by hand was for another model or goal, so "
            "it is not used here.",
            percent=100 * earlier,
        )
        with st.container(horizontal=True, vertical_alignment="center", key="earlier-cut-off"):
            text.warn([notice])
            st.button(tr("Use it here"), on_click=self.set_by_hand, args=[earlier])
            st.button(tr("Forget it"), on_click=self.set_by_hand, args=[None], type="tertiary")

    def goal(self) -> Goal:
        return self._without_cut_off().by_hand(self.by_hand.value, self.subject.task)

    def _without_cut_off(self) -> Goal:
        task, kind = self.subject.task, self._kind.value
        values = [field.value for field in self._fields()]
        if kind == "aim":
            return Goal()
        if kind == "costs" and self._is_binary:
            return Goal.of_two_costs(values[0], values[1], task)
        if kind == "costs":
            return Goal.of_matrix(self._matrix.value, task)
        whole = values[1] if kind == "capacity" else 100
        return Goal.of_target(kind, min(1, values[0] / whole), task)

    def draw(self) -> None:
        with st.container(horizontal=True, vertical_alignment="bottom", gap="medium", key="goal"):
            self._kind.draw_segments()
            for field in self._fields():
                field.draw(190)
        if self._kind.value == "costs" and not self._is_binary:
            self._draw_matrix()
        elif self._kind.value != "aim":
            self._draw_positive_class()

    def _draw_positive_class(self) -> None:
        """Say which class is flagged, with a button that gives the same goal to the other one."""
        task = self.subject.task
        other = replace(task, positive=1 - positive_of(task))
        old, new = self.subject.prefix, replace(self.subject, task=other).prefix

        def swap() -> None:
            goal = {
                new + name.removeprefix(old): workspace.get(name) for name in workspace.names(old)
            }
            workspace.change(goal | {table.positive().name: other.positive_class})

        with st.container(horizontal=True, vertical_alignment="center"):
            text.aside(mistakes(task))
            if self.subject.follows_the_table:
                label = text.plain(tr("Flag “{name}” instead", name=other.positive_class))
                st.button(label, "swap-positive", on_click=swap, icon=":material/swap_horiz:")

    @property
    def _is_binary(self) -> bool:
        return len(self.subject.task.classes) == 2

    @property
    def _kind(self) -> Select:
        return kind_for(self.subject.task, is_open=self.subject.table is not None)

    def _fields(self) -> list[Number]:
        task, prefix = self.subject.task, self.subject.prefix
        if not self._is_binary:
            return []
        name, n_rows = text.plain(str(task.positive_class)), len(task.y)

        def field(key: str, label: str, *limits: Any, help: str | None = None) -> Number:
            return Number(f"{prefix}-{key}", label, *limits, help=help)

        a_miss = Message("A miss is a row of “{name}” that is not flagged.", name=name)
        cost, percent = (0.0, MAX_COST, 1.0), (0.1, 100.0, 5.0)
        return {
            "aim": [],
            "costs": [
                field("miss", Message("Cost of a miss"), 1.0, *cost, help=a_miss),
                field("false-alarm", Message("Cost of a false alarm"), 1.0, *cost),
            ],
            "recall": [
                field("recall", Message("Recall, %"), 80.0, *percent, help=explain("recall"))
            ],
            "precision": [
                field(
                    "precision", Message("Precision, %"), 80.0, *percent, help=explain("precision")
                )
            ],
            "capacity": [
                field("rows", Message("Rows you can act on"), max(1, n_rows // 10), 1, _MAX_ROWS),
                field("among", Message("Among how many"), n_rows, 1, _MAX_ROWS),
            ],
        }[self._kind.value]

    @property
    def _matrix(self) -> Choice:
        usual = 1 - np.eye(len(self.subject.task.classes))
        return Choice(f"{self.subject.prefix}-matrix", Message("Costs"), usual.tolist())

    def _draw_matrix(self) -> None:
        matrix = self._matrix
        shown = by_class(np.array(matrix.value), self.subject.task.classes)

        def keep(edits: dict[str, Any]) -> None:
            costs = [list(row) for row in matrix.value]
            for row, cells in edits["edited_rows"].items():
                for heading, cost in cells.items():
                    if heading in shown.columns:
                        costs[int(row)][shown.columns.get_loc(heading)] = float(cost or 0)
            matrix.keep(costs)

        st.caption(tr("The cost of each decision. Click a cell to change it."))
        with widgets.tied(
            "cost-matrix", widgets.NO_EDITS, keep, (matrix.name, matrix.value)
        ) as tie:
            st.data_editor(shown, disabled=["_index"], **tie)
