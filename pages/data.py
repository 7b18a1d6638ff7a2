"""Was my file read correctly? What is the label?"""

import streamlit as st

from ensdiv_core.figures.classes import class_balance
from ensdiv_core.tables.task import usable_features
from pages.parts import charts, table, text, workspace

PREVIEW_ROWS, PREVIEW_COLUMNS = 200, 200

if not table.is_open():
    st.title("Which classifiers should you combine?", anchor=False)
    st.write(
        "ensdiv trains classifiers on your table and shows which of them fail on the same rows. "
        "Then pick a team by eye, or watch an ant colony build one, and learn whether it helps."
    )
    table.uploader()
    st.write("Or click a sample to go straight to its heatmaps.")
    table.samples(then="pages/diversity.py")
    st.stop()

read = table.current()
with st.container(horizontal=True, vertical_alignment="center"):
    text.heading(table.name())
    with st.popover("Open another table", icon=":material/folder_open:", key="another"):
        table.uploader()
        table.samples()
text.aside(read.describe())

choices, balance = st.columns([3, 2], gap="large")
with choices:
    first, second = st.columns(2)
    names = list(read.frame.columns)
    label = first.selectbox(
        "Label",
        names,
        help="The column that holds each row's class.",
        **workspace.widget("table-label", table.label(), names),
    )
    features = usable_features(read, label)
    st.multiselect(
        "Features to leave out",
        features,
        placeholder=f"None: all {len(features):,} are used",
        help="Every other column of numbers or categories is a feature.",
        **workspace.widget("table-left-out", [], features),
    )
    with text.explained():
        task = table.task()
        second.selectbox(
            "Positive class",
            task.classes,
            index=None,
            placeholder="Average over the classes",
            help="The class that precision, recall and F1 speak of. Of two, the rarer by default.",
            **workspace.widget("table-positive", task.positive_class, task.classes),
        )
        text.warn(task.notices)
        if st.button("See which classifiers fail together", "to-diversity", type="primary"):
            st.switch_page("pages/diversity.py")
        with balance:
            charts.show(class_balance(task), "Class balance", "class-balance")

preview, kinds = st.tabs(["Preview", "Columns"])
with preview:
    shown = read.frame.iloc[:PREVIEW_ROWS].loc[
        :, list(dict.fromkeys([label, *names]))[:PREVIEW_COLUMNS]
    ]
    st.dataframe(shown.set_axis(shown.index + 1), height=320)
    if shown.shape != read.frame.shape:
        st.caption(f"The first {len(shown):,} rows and {shown.shape[1]:,} columns, label first.")
with kinds:
    st.dataframe(read.overview(), hide_index=True)
