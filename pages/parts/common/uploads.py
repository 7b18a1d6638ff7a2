"""An uploader that keeps its files. Streamlit's own empties itself once its tab is left."""

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from ensdiv_core.messages import tr
from pages.parts.common import text


def kept(label: str, key: str, subject: str, is_multiple: bool = False) -> list[UploadedFile]:
    """Draw an uploader, and give the files last uploaded for `subject` until they are removed."""

    def remove() -> None:
        st.session_state.pop(f"{key}-kept", None)

    if is_multiple:
        files = st.file_uploader(str(label), key=key, on_change=remove, accept_multiple_files=True)
    else:
        file = st.file_uploader(str(label), key=key, on_change=remove)
        files = [file] if file else []
    if files:
        st.session_state[f"{key}-kept"] = {subject: files}
        return files
    if earlier := st.session_state.get(f"{key}-kept", {}).get(subject, []):
        names = text.plain(", ".join(file.name for file in earlier))
        st.button(
            names, f"remove-{key}", tr("Remove"), remove, type="tertiary", icon=":material/close:"
        )
    return earlier
