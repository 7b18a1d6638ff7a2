"""What surrounds every page: the mark and the navigation above it, and any next step below."""

from pathlib import Path
from typing import NamedTuple

import streamlit as st

from ensdiv_core.messages import Message, tr
from ensdiv_core.present import glossary

# Files, because for an icon given by name the browser asks Google.
ICON, LOGO = (Path(__file__).with_name(name) for name in ("icon.svg", "logo.svg"))


class Page(NamedTuple):
    title: str
    icon: str
    next_page: str | None = None
    next_step: str = ""


# The first four are the main path. theme.css sets the others apart from them.
PAGES = {
    "data": Page(Message("Data"), "counter_1"),  # Its blue button leads on.
    "diversity": Page(
        Message("Diversity"), "counter_2", "team", Message("Next: pick a team, and see if it helps")
    ),
    "team": Page(
        Message("Team"), "counter_3", "search", Message("Optional: see if the search does better")
    ),
    "search": Page(Message("Search"), "counter_4"),
    "compare": Page(Message("Compare"), "leaderboard"),
    "match": Page(Message("Match records"), "link"),
    "runs": Page(Message("Runs"), "history"),
    "learn": Page(Message("Learn"), "school", "data", Message("Next: try it on a table")),
}


def navigation() -> st.Page:
    """Draw the bar at the top, and give the page that is asked for."""
    st.set_page_config(page_title="ensdiv", page_icon=ICON, layout="wide")
    st.logo(str(LOGO), size="large")
    pages = [
        st.Page(f"pages/{name}.py", title=str(page.title), icon=f":material/{page.icon}:")
        for name, page in PAGES.items()
    ]
    return st.navigation(pages, position="top")


def footer(shown: st.Page) -> None:
    page = PAGES[shown.url_path or "data"]  # The first page has no path.
    with st.container(horizontal=True, vertical_alignment="center", key="footer"):
        if page.next_page:
            st.page_link(
                f"pages/{page.next_page}.py",
                label=str(page.next_step),
                icon=":material/arrow_forward:",
                icon_position="right",
            )
        st.space("stretch")
        offer_glossary()


def offer_glossary() -> None:
    with st.popover(tr("Glossary"), type="tertiary", icon=":material/menu_book:", key="glossary"):
        st.markdown(glossary.as_markdown())
