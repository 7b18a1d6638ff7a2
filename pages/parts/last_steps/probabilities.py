"""Whether the probabilities are true, and how well they rank the rows."""

import streamlit as st

from ensdiv_core.messages import Message, tr
from ensdiv_core.present.charts.style import Chart
from ensdiv_core.present.decision import sentences as wording
from ensdiv_core.present.decision.probability_figures import ranking_charts, reliability_chart
from pages.parts.common import charts, text
from pages.parts.common.choices import Select, as_options
from pages.parts.last_steps.subject import Subject

_ABOUT_CHARTS = {
    "reliability": Message(
        "On the dashed line, things happen as often as the model says. Larger points stand for "
        "more rows."
    ),
    "roc": Message(
        "AUC is the chance that a row of the class gets a higher probability than another row."
    ),
    "precision-recall": Message("The dashed line is what flagging at random gives."),
    "lift": Message(
        "Lift is how many times as common the class is among flagged rows as among all rows."
    ),
}


def class_in_view(subject: Subject) -> int:
    """Give the positive class of two. Of more classes, let the user choose one."""
    classes, positive = subject.task.classes, subject.task.positive or 0
    if len(classes) == 2:
        return positive
    choice = Select(
        f"{subject.prefix}-class", Message("Class"), classes[positive], as_options(classes)
    )
    return classes.index(choice.draw(220))


def show(subject: Subject) -> None:
    if (held_out := subject.held_out()) is None:
        return
    if not held_out.has_probabilities:
        st.write(tr("Some of your models give only labels. Give their probabilities to see these."))
        return
    with st.container(key="trust", gap=None):
        st.markdown(f"**{text.plain(wording.trust(held_out))}**")
        text.aside(wording.probability_grounds(held_out))
    by_title: dict[str, Chart] = {Message("Reliability"): reliability_chart(held_out)}
    by_title |= ranking_charts(held_out, class_in_view(subject))
    places = [*st.columns(2, gap="medium"), *st.columns(2, gap="medium")]
    for place, (title, chart), key in zip(places, by_title.items(), _ABOUT_CHARTS, strict=False):
        with place:
            charts.show(chart, title, key, _ABOUT_CHARTS[key])
