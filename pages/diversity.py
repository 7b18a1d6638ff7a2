"""Which classifiers fail on the same rows?"""

import streamlit as st

from ensdiv_core.export.tables import triangle_table
from ensdiv_core.figures.heatmaps import diversity_heatmap
from ensdiv_core.measures import explain
from ensdiv_core.measures.pairwise import PAIRWISE
from pages.parts import charts, classifiers, pair, table, text, workspace

QUESTION = "Which classifiers fail on the same rows?"

task = table.task_or_offer(QUESTION)
table.title(QUESTION, task)
predicted = classifiers.train(task, *classifiers.choose())
report = predicted.diversity()
selected = workspace.chosen("table-pair", [], report.names)
selected = tuple(selected) if len(selected) == 2 else None


def select(click: charts.Click) -> None:
    row, column = round(click.y), round(click.x)
    if row != column and column < len(report.names):
        workspace.keep("table-pair", [report.names[row], report.names[column]])
        st.session_state["diversity-tabs"] = "One pair"


def heatmaps(*keys: str) -> None:
    full_scale = workspace.get("full-scale", False)
    for column, key in zip(st.columns(2, gap="medium"), keys, strict=True):
        measure = PAIRWISE[key]
        with column:
            charts.show(
                diversity_heatmap(report, key, full_scale, selected),
                f"{measure.title}: {explain.shown(report.overall(key))} overall",
                f"heatmap-{key}",
                help=f"{measure.meaning} Darker is more alike. Beside each name is its accuracy.",
                on_click=select,
            )


text.say(explain.summary(report))
heatmaps("q", "df")
with st.container(horizontal=True, vertical_alignment="center"):
    text.aside("Darker is more alike; beside each name is its accuracy.", predicted.scope)
    st.toggle(
        "Full colour scale",
        help="Colour from the least to the most that a measure can be, not from the least to the "
        "most that occurs here.",
        **workspace.widget("full-scale", False),
    )
text.warn([*predicted.notices, *explain.caveats(report)])

detail, others, downloads = st.tabs(
    ["One pair", "Eight more measures", "Triangle tables"], key="diversity-tabs", on_change="rerun"
)
with detail:
    if selected:
        pair.show(explain.pair(report, *selected), predicted, ["q", "df"])
    else:
        st.write("Click a cell to see that pair's four counts, and the rows that both miss.")
if others.open:
    with others:
        st.dataframe(explain.all_measures(report).round(3), hide_index=True, height="content")
        heatmaps("disagreement", "correlation")
if downloads.open:
    for column, key in zip(downloads.columns(2, gap="medium"), ("q", "df"), strict=True):
        with column:
            triangle = triangle_table(report, key)
            charts.download(triangle, f"{key}-triangle", f"{PAIRWISE[key].title}, as CSV")
            st.dataframe(triangle, height="content")
