"""A visitor's language: the one in the address, or else the server's, or else the browser's.

Streamlit offers no way to change its own words, such as those of the uploader, the main menu and a
table's toolbar. They stay in English.
"""

import os
from collections.abc import Callable
from functools import wraps

import streamlit as st

from ensdiv_core import languages
from ensdiv_core.languages import ENGLISH, LANGUAGES, code_of

Drawing = Callable[[], None]


def attach() -> None:
    """Write in the visitor's language for the rest of this thread."""
    # Streamlit drops query parameters at every page switch, so the session holds the choice too.
    chosen = code_of(st.query_params.get("lang")) or st.session_state.get("language")
    if chosen:
        _choose(chosen)
    usual = code_of(os.getenv(languages.VARIABLE)) or code_of(st.context.locale)
    languages.of_visitor.set(chosen or usual or ENGLISH)


def _choose(code: str) -> None:
    st.session_state.language = code
    if st.query_params.get("lang") != code:
        st.query_params["lang"] = code


def switch() -> None:
    """Offer each other language under its own name. style.css puts this into the top bar."""
    with st.container(horizontal=True, width="content", key="language"):
        for code, language in LANGUAGES.items():
            if code != languages.current():
                st.button(
                    language.name,
                    f"language-{code}",
                    on_click=_choose,
                    args=[code],
                    type="tertiary",
                    icon=":material/translate:",
                )


def fragment(run_every: float | None) -> Callable[[Drawing], Drawing]:
    """Stand in for `st.fragment`, whose later drawings run in threads that know no language."""
    code = languages.current()

    def decorate(draw: Drawing) -> Drawing:
        @wraps(draw)
        def in_the_language() -> None:
            languages.of_visitor.set(code)
            draw()

        return st.fragment(in_the_language, run_every=run_every)  # noqa: TID251

    return decorate
