"""Was my file read correctly? What is the label?"""

from typing import Literal

import streamlit as st

from ensdiv_core.errors import InputError
from ensdiv_core.messages import Message, tr
from ensdiv_core.present import column_uses
from ensdiv_core.present.classes import class_balance, label_histogram
from ensdiv_core.tables.classes import may_be_cut
from ensdiv_core.tables.orientation import TURN_NOTICE, UnturnedError
from pages.parts.common import charts, label_cut, opening, table, text, workspace
from pages.parts.common.choices import Toggle
from pages.parts.data import guards, kinds, later_rows, own_files, recent, turning, welcome

PREVIEW_ROWS, PREVIEW_COLUMNS = 200, 100

if not table.is_open():
    welcome.show()
    st.stop()

with st.container(horizontal=True, vertical_alignment="center"):
    text.heading(table.name())
    another = f"another-{workspace.get('table-file')}"  # A new table closes it.
    with st.popover(tr("Open another table"), icon=":material/folder_open:", key=another):
        opening.uploader()
        recent.show()
        opening.samples()
        own_files.offer(tr("Or your own models' predictions"))
if table.options().transpose:
    turning.offer_the_way_back()
try:
    read = table.current()
except InputError as error:
    if isinstance(error, UnturnedError):
        turning.offer()
    else:
        text.refuse(error)
    form = table.reading_form(None)
    form.panel.notice()
    kinds.PANEL.notice()
    form.draw()
    st.stop()
if TURN_NOTICE in read.notices:
    turning.offer()
text.aside(read.describe(), *read.left_out())
form = table.reading_form(read.layout)
form.draw_encoding()
form.panel.notice()
kinds.PANEL.notice()

choices, balance = st.columns([3, 2], gap="large")
with choices:
    first, second = st.columns(2)
    with first:
        label = table.label().draw()
    text.aside(*table.label_notices())
    if may_be_cut(values := table.label_values()):
        label_cut.draw(values)
    cuts, is_cut_awaited = label_cut.chosen(values), label_cut.is_awaited(values)
    if cuts or is_cut_awaited:
        with balance:
            charts.show(label_histogram(values, cuts), tr("The label's values"), "label-values")
    left, right = st.columns(2)
    with left:
        table.left_out().draw(placeholder=Message("None", "features"))
    with right, st.container(horizontal=True, wrap=False):
        if table.folds().draw() in ("group", "time"):
            table.folds_column().draw(placeholder=tr("Pick one"))
    task = None
    with text.explained():
        task = None if is_cut_awaited else table.task()
    if task:
        with second:
            table.positive().draw()
        text.aside(*column_uses.text_and_dates(task))
        later_rows.ask(task)
        with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
            look: Literal["primary", "secondary"] = (
                "secondary" if TURN_NOTICE in read.notices else "primary"
            )
            if st.button(tr("See which classifiers fail together"), "to-diversity", type=look):
                st.switch_page("pages/diversity.py")
            table.are_predictions().draw()
        with balance:
            charts.show(class_balance(task), tr("Class balance"), "class-balance")
        guards.show(task)
        text.warn(task.other_notices)
notices = [notice for notice in read.notices if notice != TURN_NOTICE]
text.warn([*form.other_notices(notices), *read.oddities(but=label)])

preview, columns_tab, how = text.empty_tabs(
    "data-tabs", [Message("Preview"), Message("Columns"), Message("How it was read")]
)
with preview:
    columns = list(dict.fromkeys([label, *read.frame.columns]))[:PREVIEW_COLUMNS]
    is_parsed = Toggle("preview-parsed", tr("Show the values as they were read"), False).draw()
    shown = (read.frame[:PREVIEW_ROWS] if is_parsed else read.typed_head(PREVIEW_ROWS))[columns]
    text.rows(shown.set_axis(shown.index + 1), height=320)
    if shown.shape != read.frame.shape:
        st.caption(
            tr(
                "These are the first {n_rows:# row|# rows} and {n_columns:# column|# columns}, "
                "with the label first.",
                n_rows=len(shown),
                n_columns=shown.shape[1],
            )
        )
if columns_tab.open:
    with columns_tab:
        kinds.draw(read, task)
with how:
    form.draw()
