"""Was my file read correctly? What is the label?"""

import streamlit as st

from ensdiv_core.errors import InputError
from ensdiv_core.figures.classes import class_balance
from ensdiv_core.tables.task import usable_features
from pages.parts import charts, classifiers, reading, runs, table, text, workspace

PREVIEW_ROWS, PREVIEW_COLUMNS = 200, 100
FOLDS = {
    "random": "At random",
    "split": "At random, also for copies of a row",
    "group": "By group",
    "time": "By time",
}

if not table.is_open():
    st.title("Which classifiers should you combine?", anchor=False)
    st.write(
        "ensdiv trains classifiers on your table and shows which of them fail on the same rows. "
        "Then pick a team by eye, or watch an ant colony build one, and learn whether it helps."
    )
    table.uploader()
    st.write("Or click a sample to go straight to its heatmaps.")
    table.samples(then="pages/diversity.py")
    runs.reminder()
    st.stop()

with st.container(horizontal=True, vertical_alignment="center"):
    text.heading(table.name())
    another = f"another-{workspace.get('table-file')}"  # A new table closes it.
    with st.popover("Open another table", icon=":material/folder_open:", key=another):
        table.uploader()
        table.samples()
try:
    read = table.current()
except InputError as error:
    text.refuse(error)
    reading.overrule(None)
    st.stop()
text.aside(read.describe(), *read.left_out())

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
    left, right = st.columns(2)
    left.multiselect(
        "Features to leave out",
        features,
        placeholder=f"None of the {len(features):,}",
        help="Every other column of numbers or categories is a feature.",
        **workspace.widget("table-left-out", [], set(features)),
    )
    with right, st.container(horizontal=True, wrap=False):
        help_ = "By group keeps rows that belong together, such as one patient's, on one side. "
        help_ += "By time trains on earlier rows only."
        if workspace.select("Folds", "table-folds", FOLDS, help=help_) in ("group", "time"):
            keys = table.fold_keys()
            choice = workspace.widget("table-folds-column", None, keys)
            st.selectbox("Column", keys, index=None, placeholder="Pick one", **choice)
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
        with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
            if st.button("See which classifiers fail together", "to-diversity", type="primary"):
                st.switch_page("pages/diversity.py")
            classifiers.predictions_toggle(task)
        with balance:
            charts.show(class_balance(task), "Class balance", "class-balance")
        text.warn(task.notices)
text.warn([*read.notices, *read.oddities(but=label)])

preview, kinds, how = st.tabs(
    ["Preview", "Columns", "How it was read"], key="data-tabs", on_change="rerun"
)
with preview:
    columns = list(dict.fromkeys([label, *names]))[:PREVIEW_COLUMNS]
    shown = read.frame[:PREVIEW_ROWS][columns]
    st.dataframe(shown.set_axis(shown.index + 1), height=320)
    if shown.shape != read.frame.shape:
        st.caption(f"The first {len(shown):,} rows and {shown.shape[1]:,} columns, label first.")
if kinds.open:
    with kinds:
        reading.kinds(read)
with how:
    reading.overrule(read)
