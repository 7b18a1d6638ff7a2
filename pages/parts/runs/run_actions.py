"""Renaming, repeating and deleting. Each widget's key holds the id of the run that it acts on."""

from functools import partial

import streamlit as st

from ensdiv_core.errors import InputError
from ensdiv_core.messages import tr
from ensdiv_core.runs import housekeeping, queue
from ensdiv_core.runs.overview import title
from ensdiv_core.runs.store import Run
from pages.parts.common import text, widgets, workspace


def rename(run: Run) -> None:
    # The field reports what it shows, and anything else would count as a new name.
    shown, keep = str(run.name), partial(workspace.store().rename, run)
    with (
        st.popover(tr("Rename"), icon=":material/edit:", key=f"rename-{run.id}"),
        widgets.tied(f"name-{run.id}", shown, keep, width=320) as tie,
    ):
        st.text_input(tr("Name"), shown, **tie)


def repeat(run: Run) -> None:
    repeated = queue.repeat(workspace.store(), run)
    if repeated.id == run.id:
        raise InputError(
            "“{name}” is still under way, and a second run would do the very same work. "
            "Wait for its end, or stop it first.",
            name=run.name,
        )
    workspace.keep("runs-open", repeated.id)
    st.rerun()


def delete(run: Run) -> None:
    def for_good() -> None:
        housekeeping.delete(workspace.store(), run)
        st.session_state.deleted = title(run)

    with st.popover(tr("Delete"), icon=":material/delete:", key=f"delete-{run.id}"):
        text.say(tr("Delete “{title}” and its results?", title=title(run)))
        if run.kind == "matching":
            text.say(tr("If it is the last matching of its tables, your answers go with it."))
        st.button(tr("Delete it for good"), f"for-good-{run.id}", on_click=for_good, type="primary")


def confirm_deletion() -> None:
    if deleted := st.session_state.pop("deleted", None):
        st.toast(text.plain(tr("“{title}” is deleted.", title=deleted)), icon=":material/delete:")
