"""Sentences on a page. Streamlit reads Markdown nearly everywhere, and users' text is not that."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import pandas as pd
import streamlit as st

from ensdiv_core.errors import InputError, first_line
from pages.parts.common import scripts

# Links, :icons: and arrows are found after backslashes are read, so an invisible mark splits them.
_STILL_SPECIAL = re.compile(r"(?<=:)(?=\S)|(?<=@)|(?<=www)(?=\.)|(?<=[-<>~])(?=[->=])", re.I)
_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")


def plain(words: str) -> str:
    """Markdown that shows `words` as they are."""
    joined = _STILL_SPECIAL.sub("\N{WORD JOINER}", " ".join(words.split()))
    return _PUNCTUATION.sub(r"\\\g<0>", joined)


def heading(words: str, help: str | None = None) -> None:
    st.title(plain(words), anchor=False, help=help)


def say(sentence: str) -> None:
    st.markdown(plain(sentence))


def aside(*sentences: str) -> None:
    if words := " ".join(sentences).strip():
        st.caption(plain(words))


def rows(table: pd.DataFrame, **look: Any) -> None:
    """A user's rows. An empty cell stays empty, where Streamlit would write "None" in it."""
    st.dataframe(table, placeholder="", **look)


def warn(notices: Iterable[str]) -> None:
    if shown := [plain(notice) for notice in notices]:
        st.warning("  \n".join(shown), icon=":material/info:")


@contextmanager
def explained() -> Iterator[None]:
    """Show a user's mistake in place of the rest of the block."""
    try:
        yield
    except InputError as error:
        refuse(error)


def refuse(error: InputError) -> None:
    st.error(plain(str(error)), icon=":material/error:")


def apologise(error: Exception) -> bool:
    """Stand in for a traceback, which goes to the server's log."""
    if isinstance(error, InputError):
        refuse(error)
    else:
        st.error(
            plain(f"ensdiv ran into a fault of its own: {first_line(error)}")
            + "  \nYour table and runs are kept. Reload the page, or change the last choice.",
            icon=":material/error:",
        )
    return True


def tabs(key: str, views: Mapping[str, Callable[[], object]]) -> None:
    """Tabs of which only the open one is worked out."""
    drawn = st.tabs(list(views), key=key, on_change="rerun")
    for tab, view in zip(drawn, views.values(), strict=True):
        if tab.open:
            with tab:
                view()


def load_style_and_script() -> None:
    for name in ("style.css", "theme.css"):
        st.html(Path(__file__).with_name(name))
    script = scripts.joined("double_click.js", "page_links.js", "into_view.js")
    st.container(key="script").html(f"<script>{script}</script>", unsafe_allow_javascript=True)
