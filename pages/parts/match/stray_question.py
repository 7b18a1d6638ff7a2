"""The question, before the start, whether to leave out columns that may hide matches."""

from collections.abc import Callable

import streamlit as st

from ensdiv_core.messages import tr
from ensdiv_core.present.matching import inputs
from ensdiv_core.present.matching.differences import side_by_side
from ensdiv_core.records.linkage import Linkage
from ensdiv_core.records.stray_fields import StrayFields
from pages.parts.common import text, workspace

_KEPT = "match-input-fields-kept"


def unanswered(linkage: Linkage) -> StrayFields | None:
    strays = linkage.undecided_fields
    return strays if strays and strays.names != workspace.get(_KEPT) else None


def ask(linkage: Linkage, strays: StrayFields, leave_out: Callable[[list[str]], None]) -> None:
    names = strays.names
    with st.container(key="stray-question", border=True):
        st.markdown(f"**{text.plain(inputs.stray_question(strays))}**")
        with st.container(horizontal=True):
            yes = tr("Yes: leave {n:that column|those columns} out", n=len(names))
            no = tr("No: compare {n:it|them}", n=len(names))
            st.button(yes, "stray-yes", on_click=leave_out, args=[names])
            st.button(no, "stray-no", on_click=workspace.keep, args=[_KEPT, names])
        st.html(side_by_side(linkage, *strays.examples[0]))
