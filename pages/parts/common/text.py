"""Sentences on a page. Streamlit reads Markdown nearly everywhere, and users' text is not that."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import pandas as pd
import streamlit as st

from ensdiv_core import languages
from ensdiv_core.errors import InputError, first_line
from ensdiv_core.messages import paragraph, tr
from pages.parts.common import language, scripts

# Links, :icons: and arrows are found after backslashes are read, so an invisible mark splits them.
_STILL_SPECIAL = re.compile(r"(?<=:)(?=\S)|(?<=@)|(?<=www)(?=\.)|(?<=[-<>~])(?=[->=])", re.I)
_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")


def plain(words: str) -> str:
    """Give Markdown that shows `words` as they are. A message is translated."""
    unlinked = _STILL_SPECIAL.sub("\N{WORD JOINER}", " ".join(str(words).split()))
    return _PUNCTUATION.sub(r"\\\g<0>", unlinked)


def translated(words: str | None) -> str | None:
    """Translate a text that may be absent, such as a widget's help."""
    return None if words is None else str(words)


def heading(words: str, help: str | None = None) -> None:
    st.title(plain(words), anchor=False, help=translated(help))


def say(sentence: str) -> None:
    st.markdown(plain(sentence))


def aside(*sentences: str | None) -> None:
    if words := plain(paragraph(*sentences)):
        st.caption(words)


def rows(table: pd.DataFrame, **look: Any) -> None:
    """Show a user's rows. An empty cell stays empty, where Streamlit would write "None" in it."""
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
    language.attach()  # A callback fails before the page's script has run.
    if isinstance(error, InputError):
        refuse(error)
    else:
        fault = tr("ensdiv ran into a fault of its own: {error}", error=first_line(error))
        way_on = tr("Your table and runs are kept. Reload the page, or change the last choice.")
        st.error(f"{plain(fault)}  \n{way_on}", icon=":material/error:")
    return True


def tabs(key: str, views: Mapping[str, Callable[[], object]]) -> None:
    """Draw tabs, and run only the open one's view."""
    for tab, view in zip(empty_tabs(key, list(views)), views.values(), strict=True):
        if tab.open:
            with tab:
                view()


def empty_tabs(key: str, titles: Sequence[str]) -> Sequence[Any]:
    """Draw a tab for each message. The open one stays open if the language changes."""
    # Streamlit knows a tab only by its label, so the labels last drawn lead back to the titles.
    state = st.session_state
    open_label, last_titles = state.get(key), state.get(f"{key}-titles", {})
    wanted = state.pop(f"{key}-wanted", last_titles.get(open_label))
    if wanted in titles and str(wanted) != open_label:
        state[key] = str(wanted)
    state[f"{key}-titles"] = {str(title): title for title in titles}
    return st.tabs([str(title) for title in titles], key=key, on_change="rerun")


def folded(key: str, title: str, view: Callable[[], object]) -> None:
    """Draw a fold, and run its view only while it is open."""
    # To Streamlit, another label makes a new fold, so a change of language would close it.
    state, label = st.session_state, str(title)
    if state.get(f"{key}-label", label) != label and state.get(key):
        state[key] = True
    state[f"{key}-label"] = label
    with (fold := st.expander(label, key=key, on_change="rerun")):
        if fold.open:
            view()


def open_tab(key: str, title: str) -> None:
    """Have `tabs` open the tab with this title when it next draws them."""
    st.session_state[f"{key}-wanted"] = title


def load_style_and_script() -> None:
    for name in ("style.css", "theme.css"):
        st.html(Path(__file__).with_name(name))
    script = scripts.joined("double_click.js", "page_links.js", "into_view.js", "answer_keys.js")
    script += f"document.documentElement.lang = {languages.current_tag()!r};"
    st.container(key="script").html(f"<script>{script}</script>", unsafe_allow_javascript=True)
