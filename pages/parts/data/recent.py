"""The tables and models that the visitor last worked on."""

from typing import Any

import streamlit as st

from ensdiv_core.messages import tr
from ensdiv_core.runs import overview, recent_tables
from ensdiv_core.runs.kinds import offers_model
from pages.parts.common import table, text, workspace

_MAX_MODELS = 5
_AS_A_LINK: dict[str, Any] = {"type": "tertiary", "wrap": True}


def show() -> None:
    """List them, if there are any. The open table is not among them."""
    store, owner = workspace.store(), workspace.owner()
    tables = [t for t in recent_tables.of(store, owner) if t.file != workspace.get("table-file")]
    stored = list(filter(offers_model, store.runs(owner=owner)))
    if not tables and not stored:
        return
    with st.container(border=True, key="recent", gap="xsmall"):
        st.markdown(tr("**Recent work**"))
        left, right = st.columns(2, gap="medium") if tables and stored else [st.container()] * 2
        for recent in tables:
            with left, st.container(horizontal=True, vertical_alignment="center", wrap=False):
                _table(recent)
        with right.container(gap="xsmall"):
            for run in stored[:_MAX_MODELS]:
                label = text.plain(overview.dated(run.name, run.created))
                if st.button(
                    label, f"recent-model-{run.id}", icon=":material/deployed_code:", **_AS_A_LINK
                ):
                    workspace.keep("runs-open", run.id)
                    st.switch_page("pages/runs.py")
            if len(stored) > _MAX_MODELS:
                st.page_link("pages/runs.py", label=tr("Older models are on the Runs page"))


def _table(recent: recent_tables.RecentTable) -> None:
    label = text.plain(overview.dated(recent.choices["table-name"], recent.used))
    if st.button(label, f"recent-table-{recent.file}", icon=":material/table:", **_AS_A_LINK):
        table.reopen(recent.choices)
        st.rerun()
    st.button(
        tr("Forget"),
        f"forget-table-{recent.file}",
        tr("Take this table off the list. Its runs and models are kept."),
        recent_tables.forget,
        [workspace.store(), workspace.owner(), recent.file],
        type="tertiary",
        icon=":material/close:",
    )
