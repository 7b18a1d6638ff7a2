"""Renaming, repeating and deleting. Each widget's key holds the id of the run that it acts on."""

from functools import partial

import streamlit as st

from ensdiv_core.errors import InputError
from ensdiv_core.runs import housekeeping, queue
from ensdiv_core.runs.overview import title
from ensdiv_core.runs.store import Run
from pages.parts.common import text, widgets, workspace


def rename(run: Run) -> None:
    keep = partial(workspace.store().rename, run)
    with (
        st.popover("Rename", icon=":material/edit:", key=f"rename-{run.id}"),
        widgets.tied(f"name-{run.id}", run.name, keep, width=320) as tie,
    ):
        st.text_input("Name", run.name, **tie)


def repeat(run: Run) -> None:
    repeated = queue.repeat(workspace.store(), run)
    if repeated.id == run.id:
        raise InputError(
            f"“{run.name}” is still under way, and a second run would do the very same work. "
            "Wait for its end, or stop it first."
        )
    workspace.keep("runs-open", repeated.id)
    st.rerun()


def delete(run: Run) -> None:
    def for_good() -> None:
        housekeeping.delete(workspace.store(), run)
        st.session_state.deleted = title(run)

    with st.popover("Delete", icon=":material/delete:", key=f"delete-{run.id}"):
        text.say(f"Delete “{title(run)}” and its results?")
        st.button("Delete it for good", f"for-good-{run.id}", on_click=for_good, type="primary")


def confirm_deletion() -> None:
    if deleted := st.session_state.pop("deleted", None):
        st.toast(text.plain(f"“{deleted}” is deleted."), icon=":material/delete:")
