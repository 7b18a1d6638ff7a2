"""Where is my earlier work, and what does its model predict for new rows?"""

import pandas as pd
import streamlit as st

from ensdiv_core.figures.comparison import methods_chart
from ensdiv_core.figures.curve import member_count_curve
from ensdiv_core.figures.threshold import threshold_chart
from ensdiv_core.runs import comparisons, hosting, housekeeping, matchings, queue, searches
from ensdiv_core.runs.overview import overview, side_by_side
from ensdiv_core.runs.store import Run
from pages.parts import charts, comparison_run, matching_run, runs, search_run, text, workspace

VIEWS = {
    "search": search_run.draw,
    "comparison": comparison_run.draw,
    "matching": matching_run.draw,
}
LIST_SECONDS = 3

store, found = workspace.store(), {run.id: run for run in runs.own()}
text.heading("Where is my earlier work?")
if limits := hosting.limits():
    text.aside(
        limits.describe(), "Keep this page's address to come back: whoever has it sees your work."
    )
if not found:
    st.write("Your searches, comparisons and record matchings are kept here.")
    st.page_link("pages/search.py", label="Start a search", icon=":material/travel_explore:")
    st.stop()


@st.fragment(run_every=LIST_SECONDS if any(run.is_active for run in found.values()) else None)
def listing() -> None:
    now = runs.own()
    if [(run.id, run.state) for run in now] != [(run.id, run.state) for run in found.values()]:
        st.rerun()
    rows = pd.DataFrame(map(overview, now)).rename(columns=str.capitalize)
    st.dataframe(rows, hide_index=True, height=min(213, 38 + 35 * len(rows)))


def chart_of(run: Run, key: str) -> None:
    if run.kind == "search" and (result := searches.look(store, run.id).result):
        charts.show(member_count_curve(result.curve, result.size), f"{run.name} ({run.id})", key)
    elif run.kind == "comparison":
        compared = comparisons.look(store, run)
        chart = methods_chart(compared, compared.tables[0], compared.design.settings.aim)
        charts.show(chart, f"On {compared.tables[0]} ({run.id})", key)
    elif run.kind == "matching" and (matches := matchings.look(store, run).matches):
        charts.show(
            threshold_chart(matches.by_threshold(), matches.threshold),
            f"{run.name} ({run.id})",
            key,
        )
    else:
        text.say(f"{run.name} has no results yet.")


listing()
titles = {run.id: f"{run.name} ({run.id})" for run in found.values()}
with st.container(horizontal=True, vertical_alignment="bottom"):
    run = found[workspace.select("Open", "runs-open", titles)]
    others = {"": "Nothing"} | {key: title for key, title in titles.items() if key != run.id}
    beside = found.get(workspace.select("Set beside it", "runs-beside", others))
    with st.popover("Rename", icon=":material/edit:", key=f"rename-{run.id}-{run.name}"):
        name = st.text_input("Name", run.name, max_chars=100, key=f"name-{run.id}", width=320)
        if name.strip() not in ("", run.name):
            store.rename(run, name)
            st.rerun()
    if st.button(
        "Repeat", "repeat", "Do the same work again, as a new run.", icon=":material/replay:"
    ):
        workspace.keep("runs-open", queue.repeat(store, run).id)
        st.rerun()
    with st.popover("Delete", icon=":material/delete:", key=f"delete-{run.id}"):
        st.button(
            "Delete it for good",
            "delete",
            on_click=housekeeping.delete,
            args=(store, run),
            type="primary",
        )

if beside:
    for column, one, key in zip(
        st.columns(2, gap="medium"), (run, beside), ("first-run", "second-run"), strict=True
    ):
        with column:
            chart_of(one, key)
    st.dataframe(side_by_side([run, beside]), height="content")
else:
    runs.follow(run, VIEWS[run.kind])
    with st.expander("All its settings"):
        st.dataframe(side_by_side([run]), height="content")
