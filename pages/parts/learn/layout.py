"""The shape that every lesson has: question, controls, charts, sentence, terms and exercise."""

from collections.abc import Sequence

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from ensdiv_core.lessons import drawing
from ensdiv_core.lessons.lesson import Experiment, Lesson
from ensdiv_core.messages import tr
from pages.parts.common import charts, text
from pages.parts.learn.navigation import is_projected

_HEIGHT_UNDER_CONTROLS = 250


def opening(lesson: Lesson) -> None:
    with st.container(key="course-question"):
        text.say(lesson.question)


def controls_and_picture() -> tuple[DeltaGenerator, DeltaGenerator]:
    controls, picture = st.columns([1, 3], gap="medium")
    return controls.container(key="course-controls"), picture


def show(
    experiment: Experiment,
    picture: DeltaGenerator | None = None,
    widths: Sequence[float] | None = None,
    source: str = "",
) -> None:
    """Draw the charts and their sentence. Without a `picture` column, they take the whole width.

    If there are fewer charts than `widths`, they take the last widths.
    """
    by_id = experiment.charts()
    height = drawing.HEIGHT if picture else _HEIGHT_UNDER_CONTROLS
    columns = (picture or st.container()).columns(widths[-len(by_id) :] if widths else len(by_id))
    for column, (chart_id, chart) in zip(columns, by_id.items(), strict=True):
        shown = drawing.projected(chart, height) if is_projected() else chart
        with column:
            charts.show(shown, chart.title, f"lesson-{chart_id}")
    with st.container(key="course-sentence"):
        st.info(text.plain(experiment.sentence()))
        if source:
            text.aside(source)


def closing(lesson: Lesson) -> None:
    columns = st.container(key="course-terms").columns(len(lesson.terms))
    for column, definition in zip(columns, lesson.terms, strict=True):
        column.markdown(_with_bold(definition))
    with st.container(key="course-exercise"):
        st.markdown(_with_bold(tr("**Try it.** {exercise}", exercise=lesson.exercise)))
        with st.expander(tr("Show the answer"), key=f"course-answer-{lesson.key}"):
            text.say(lesson.answer)


def _with_bold(sentence: str) -> str:
    """Give Markdown that shows the sentence as it is, with what stands between ** in bold."""
    return text.plain(sentence).replace(text.plain("**"), "**")
