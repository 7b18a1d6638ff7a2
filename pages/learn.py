"""A course on combining classifiers, from the simplest vote to MCSBFS."""

import streamlit as st

from ensdiv_core.errors import InputError
from ensdiv_core.messages import tr
from pages.parts.common import text
from pages.parts.learn import controls, layout, navigation

lesson = navigation.choose_lesson()
# The key gives each lesson its own elements, so that an opened answer does not stay open.
with st.container(key=f"course-{lesson.key}"):
    layout.opening(lesson)
    with st.container(key="course-experiment"):
        try:
            controls.BY_LESSON[lesson.key]()
        except InputError as error:
            # Only the visitor's own table can be at fault.
            text.refuse(error)
            st.page_link("pages/data.py", label=tr("Go to the Data page"), icon=":material/table:")
    layout.closing(lesson)
