"""From probabilities to decisions."""

from functools import partial

import streamlit as st

from ensdiv_core.messages import Message, paragraph, tr
from ensdiv_core.present.decision import sentences as wording
from ensdiv_core.present.decision.figures import cut_off_chart
from ensdiv_core.present.glossary import explain
from ensdiv_core.present.result_table import ResultTable, with_row_names
from ensdiv_core.team.decision.outcome import Outcome, decide
from pages.parts.common import charts, results, text, widgets
from pages.parts.last_steps import probabilities
from pages.parts.last_steps.goal import GoalForm
from pages.parts.last_steps.subject import Subject

_ABOUT_THE_CURVE = Message(
    "It is the orange line. The curve comes from the rows that guided the choice of this team, so "
    "it can differ a little from the figures above."
)


def outcome_of(subject: Subject) -> Outcome | None:
    """Decide for the goal, and tell of a cut-off by hand that no longer holds."""
    if (held_out := subject.held_out()) is None:
        return None
    form = GoalForm(subject)
    with st.container():  # It keeps the places of what follows.
        form.offer_earlier_cut_off()
    return decide(held_out, form.goal())


def show(subject: Subject) -> None:
    form = GoalForm(subject)
    form.draw()
    with text.explained():
        if outcome := outcome_of(subject):
            _show(outcome, form)


def with_probabilities(subject: Subject) -> None:
    show(subject)
    title = tr("Can the probabilities be trusted?")
    text.folded("fold-probabilities", title, partial(probabilities.show, subject))


def _show(outcome: Outcome, form: GoalForm) -> None:
    held_out = outcome.held_out
    with st.container(key="decision", gap=None):
        st.markdown(f"**{text.plain(wording.headline(outcome))}**")
        text.aside(wording.grounds(outcome))
    if len(held_out.task.classes) > 2 or not held_out.has_probabilities:
        _counts(outcome)
        return
    if outcome.goal.costs:
        title = tr("Cost by cut-off: click to move it")
    else:
        title = tr("Rates by cut-off: click to move it")
    left, right = st.columns([3, 2], gap="large")
    with left:
        charts.show(
            cut_off_chart(outcome),
            title,
            "cut-offs",
            paragraph(explain("cut_off"), _ABOUT_THE_CURVE),
            lambda click: form.set_by_hand(float(click.x)),
            form.by_hand.name,
        )
    with right:
        _counts(outcome)
        _slider(outcome, form)


def _counts(outcome: Outcome) -> None:
    counts = with_row_names(wording.confusion(outcome))
    note = paragraph(wording.headline(outcome), wording.grounds(outcome))
    results.show(ResultTable(Message("The decisions"), counts, note=note), "decision-counts")


def _slider(outcome: Outcome, form: GoalForm) -> None:
    by_hand = form.by_hand
    # A browser reports a value between two steps as a change.
    percent = round(100 * min(1, 0.5 if outcome.cut_off is None else outcome.cut_off))
    with widgets.tied(
        "cut-off", percent, lambda moved: form.set_by_hand(moved / 100), by_hand.name
    ) as tie:
        st.slider(tr("Move the cut-off by hand"), 0, 100, percent, format="%d%%", **tie)
    if by_hand.value is not None:
        st.button(
            tr("Back to the goal's own cut-off"),
            "cut-off-back",
            on_click=form.set_by_hand,
            args=[None],
            icon=":material/undo:",
        )
