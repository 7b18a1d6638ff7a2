"""The way in for those who have their own models' predictions."""

import streamlit as st

from ensdiv_core.tables.joining import join_files
from ensdiv_core.tables.options import Options
from pages.parts.common import table, text, widgets

_LAYOUTS = """\
Give each model's predictions for rows that it was not trained on, with the true label in a column
such as `y_true`. Nothing is trained.

- **One file:** for each model, a column of labels, or a column for each class's probability, named
  like `forest_cat` and `forest_dog`. For two classes, one probability will do.
- **One file for each model:** a file is named after its model, and its columns after the classes.
  Rows are matched by an id column, or else by position. The true label may be in any of them.
"""


def offer(title: str) -> None:
    folded = st.expander(title, key="own-files", on_change="rerun")
    if folded.open:
        with folded:
            _uploader()


def _uploader() -> None:
    st.markdown(_LAYOUTS)
    with st.container(key="upload-predictions"), text.explained():
        key = widgets.upload_key("predictions")
        files = st.file_uploader("Files of predictions", accept_multiple_files=True, key=key)
        if not st.button("Open them", "open-predictions", type="primary", disabled=not files):
            return
        named = [(file.name, file.getvalue()) for file in files]
        if len(named) == 1:
            table.open_file(*named[0], predictions=True)
        else:
            joined, names = join_files(named, Options()), [name for name, _ in named]
            table.open_file(
                f"{len(names)} files of predictions", joined, predictions=True, joined=names
            )
        widgets.empty_upload("predictions")
        st.switch_page("pages/data.py")
