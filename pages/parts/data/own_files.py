"""The way in for those who have their own models' predictions."""

from collections.abc import Sequence

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from ensdiv_core.messages import Message, paragraph, tr
from ensdiv_core.present.charts.style import short
from ensdiv_core.present.diversity.predictions import PREDICTIONS_OR_FEATURES
from ensdiv_core.tables.file_names import without_a_model
from ensdiv_core.tables.joining import NamedFile, join_files
from ensdiv_core.tables.options import Options
from ensdiv_core.tables.reading import read_with
from pages.parts.common import table, text, widgets, workspace

_LAYOUTS = Message("""\
Give each model's predictions for rows that it was not trained on, with the true label in a column
such as `y_true`. Nothing is trained.

- **One file:** for each model, a column of labels, or a column for each class's probability, named
  like `forest_cat` and `forest_dog`. For two classes, one probability will do.
- **One file for each model:** a file is named after its model, and its columns after the classes.
  Rows are matched by an id column, or else by position. The true label may be in any of them.
""")


def offer(title: str) -> None:
    text.folded("own-files", title, _uploader)


def ask_for_the_kind() -> None:
    """Ask whether the table holds predictions or features. The page goes no further."""
    text.say(paragraph(PREDICTIONS_OR_FEATURES, Message("Which are they?")))
    answers = {
        "are-predictions": (tr("My models' predictions: combine them as they are"), True),
        "are-features": (tr("Features: train classifiers on them"), False),
    }
    with st.container(horizontal=True):
        for key, (label, are_predictions) in answers.items():
            choice = {"table-predictions": are_predictions}
            st.button(label, key, on_click=workspace.change, args=[choice])
    st.stop()


def with_models(files: Sequence[UploadedFile], known: Sequence[str] = ()) -> list[NamedFile] | None:
    """Ask for the model of each file whose name does not tell it. None until all are answered.

    A browser does not say which folder a file came from. The answer takes that folder's place.
    """
    named = [(file.name, file.getvalue()) for file in files]
    unclear = without_a_model([file.name for file in files])
    if unclear:
        st.write(tr("The names of these files do not say which model each one is of."))
    models = [_ask_for_the_model(files[at], known) for at in unclear]
    if not all(models):
        return None
    for at, model in zip(unclear, models, strict=True):
        named[at] = f"{model}/{files[at].name}", named[at][1]
    return named


def _ask_for_the_model(file: UploadedFile, known: Sequence[str]) -> str | None:
    label = text.plain(tr("The model of {file}", file=file.name))
    key = f"model-of-{file.file_id}"
    if known:
        model = st.selectbox(label, known, None, key=key, placeholder=tr("Pick one"))
    else:
        model = st.text_input(label, key=key, placeholder=tr("Its name, such as forest")).strip()
    text.aside(tr("Its first row is: {cells}.", cells=_first_row(file.file_id, file)))
    return model


@st.cache_data(max_entries=120, ttl="30m", show_spinner=False)
def _first_row(file_id: str, _file: UploadedFile) -> str:
    cells = read_with(_file.getvalue(), Options(), may_have_one_column=True).typed_head(1).iloc[0]
    return ", ".join(f"{name} = {cell}" for name, cell in cells.iloc[-6:].items())


def _uploader() -> None:
    st.markdown(str(_LAYOUTS))
    with st.container(key="upload-predictions"), text.explained():
        key = widgets.upload_key("predictions")
        files = st.file_uploader(tr("Files of predictions"), accept_multiple_files=True, key=key)
        named = with_models(files)
        is_pressed = st.button(
            tr("Open them"), "open-predictions", type="primary", disabled=not named
        )
        if not (is_pressed and named):
            return
        if len(named) == 1:
            table.open_file(*named[0], predictions=True)
        else:
            joined, names = join_files(named, Options()), [name for name, _ in named]
            title = short(" + ".join(names), 60)  # It is stored, so it is in no language.
            table.open_file(title, joined, predictions=True, joined=names)
        widgets.empty_upload("predictions")
        st.switch_page("pages/data.py")
