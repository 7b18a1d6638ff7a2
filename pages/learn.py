"""Why does diversity matter, and how does the colony work?"""

import streamlit as st

from pages.parts.common import text, widgets
from pages.parts.learn import lessons

LESSONS = {
    "good-and-different": ("Good and different", lessons.good_and_different),
    "boundaries": ("Decision boundaries", lessons.decision_boundaries),
    "sc-and-q": ("What Sc cannot see", lessons.what_sc_cannot_see),
    "colony": ("The colony", lessons.the_colony),
    "selection-bias": ("Selection bias", lessons.selection_bias),
}
titles = {
    key: f"{number}\\. {title}" for number, (key, (title, _)) in enumerate(LESSONS.items(), 1)
}


def open_lesson(key: str) -> None:
    st.query_params["lesson"] = st.session_state.last_lesson = key


asked = st.query_params.get("lesson", st.session_state.get("last_lesson"))
lesson = asked if asked in LESSONS else next(iter(LESSONS))
with st.container(horizontal=True, vertical_alignment="bottom"):
    text.heading("Why does diversity matter, and how does the colony work?")
    link = st.container(width="content")
with st.container():
    if asked not in (None, lesson):
        text.warn([f"There is no lesson “{asked}”, so this is the first. Was the link cut short?"])
with widgets.tied("lesson", lesson, open_lesson) as tie:
    st.segmented_control(
        "Lesson",
        LESSONS,
        default=lesson,
        format_func=titles.__getitem__,
        required=True,
        label_visibility="collapsed",
        **tie,
    )
if st.query_params.get("lesson") != lesson:
    open_lesson(lesson)
# The address bar also holds the visitor's token, and this link does not.
link.caption(f"[Link to this lesson](learn?lesson={lesson})", width="content")
LESSONS[lesson][1]()
