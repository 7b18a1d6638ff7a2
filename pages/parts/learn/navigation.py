"""Which lesson is open, and whether it is projected. The address holds both."""

from pathlib import Path
from urllib.parse import urlencode

import streamlit as st

from ensdiv_core.lessons import course
from ensdiv_core.lessons.course import LESSONS
from ensdiv_core.lessons.lesson import Lesson
from ensdiv_core.messages import tr
from pages.parts.common import text, widgets, workspace

_HERE = Path(__file__).parent
_SHARED = ("lesson", "lang")


def is_projected() -> bool:
    return st.query_params.get("view") == "projector"


def choose_lesson() -> Lesson:
    """Draw the top of the page, and give the lesson that is open."""
    asked = st.query_params.get("lesson", st.session_state.get("last_lesson"))
    key = asked if asked in LESSONS else next(iter(LESSONS))
    _open(key)
    styles = ["course.css", "projector.css"] if is_projected() else ["course.css"]
    st.html(f"<style>{''.join(map(_read, styles))}</style>")
    with st.container(key="course-top"):
        if asked not in (None, key):
            notice = tr(
                "There is no lesson “{key}”, so this is the first. Was the link cut short?",
                key=asked,
            )
            text.warn([notice])
        if not is_projected():
            _contents(key)
        _title_row(key)
    return LESSONS[key]


def _read(name: str) -> str:
    return (_HERE / name).read_text(encoding="utf-8")


def _open(key: str) -> None:
    st.session_state.last_lesson = key
    if st.query_params.get("lesson") != key:
        st.query_params["lesson"] = key


def _project(is_on: bool) -> None:
    if is_on:
        st.query_params["view"] = "projector"
    else:
        st.query_params.pop("view", None)


def _numbered(key: str) -> str:
    return tr("{number}. {title}", number=course.number(key), title=LESSONS[key].title)


def _contents(key: str) -> None:
    with widgets.tied("lesson", key, _open) as tie:
        st.segmented_control(
            tr("Lesson"),
            LESSONS,
            default=key,
            format_func=lambda option: text.plain(_numbered(option)),
            required=True,
            label_visibility="collapsed",
            **tie,
        )


def _title_row(key: str) -> None:
    with st.container(horizontal=True, vertical_alignment="center", key="course-title"):
        text.heading(_numbered(key))
        if is_projected():
            place = tr("{number} of {total}", number=course.number(key), total=len(LESSONS))
            st.caption(place, width="content")
        else:
            # The address bar also holds the visitor's token, and this link does not.
            query = {name: st.query_params[name] for name in _SHARED if name in st.query_params}
            link = f"[{tr('Link to this lesson')}](learn?{urlencode(query)})"
            minutes = tr(
                "About {minutes} of {total} minutes",
                minutes=LESSONS[key].minutes,
                total=course.MINUTES,
            )
            st.caption(f"{minutes} · {link}", width="content")
        st.button(
            tr("Reset"),
            "course-reset",
            help=tr("Put the controls of every lesson back to where they start."),
            on_click=_reset,
            type="tertiary",
        )
        earlier, later = course.neighbours(key)
        _move(tr("Previous"), earlier, "course-previous")
        _move(tr("Next"), later, "course-next")
        if is_projected():
            st.button(tr("Exit"), "course-exit", on_click=_project, args=[False])
            script = f"<script>{_read('projector.js')}</script>"
            st.container(key="course-script").html(script, unsafe_allow_javascript=True)
        else:
            icon = ":material/cast:"
            st.button(tr("Project"), "course-project", on_click=_project, args=[True], icon=icon)


def _move(label: str, lesson: str | None, key: str) -> None:
    st.button(label, key, on_click=_open, args=[lesson], disabled=lesson is None)


def _reset() -> None:
    workspace.change({}, forget=workspace.names("lesson-"))
    st.session_state.update({"lesson-frame": 0, "lesson-playing": False})
