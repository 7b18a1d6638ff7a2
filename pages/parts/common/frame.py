"""What surrounds every page: the mark and the navigation above it, and the next step below."""

from pathlib import Path
from typing import NamedTuple

import streamlit as st

from ensdiv_core.present import glossary

# Files, because for an icon given by name the browser asks Google.
ICON, LOGO = (Path(__file__).with_name(name) for name in ("icon.svg", "logo.svg"))


class Page(NamedTuple):
    title: str
    icon: str
    next_page: str
    next_step: str


# The first four are the main path. theme.css sets the others apart from them.
PAGES = {
    "data": Page("Data", "counter_1", "diversity", "see which classifiers fail together"),
    "diversity": Page("Diversity", "counter_2", "team", "pick a team, and see if it helps"),
    "team": Page("Team", "counter_3", "search", "let the search build a team"),
    "search": Page("Search", "counter_4", "compare", "compare it with other methods"),
    "compare": Page("Compare", "leaderboard", "runs", "see all your runs"),
    "match": Page("Match records", "link", "runs", "see all your runs"),
    "runs": Page("Runs", "history", "data", "go on with a table"),
    "learn": Page("Learn", "school", "data", "try it on a table"),
}


def navigation() -> st.Page:
    """Draws the bar at the top, and gives the page that is asked for."""
    st.set_page_config(page_title="ensdiv", page_icon=ICON, layout="wide")
    st.logo(str(LOGO), size="large")
    pages = [
        st.Page(f"pages/{name}.py", title=page.title, icon=f":material/{page.icon}:")
        for name, page in PAGES.items()
    ]
    return st.navigation(pages, position="top")


def footer(title: str) -> None:
    [page] = [page for page in PAGES.values() if page.title == title]
    with st.container(
        horizontal=True,
        horizontal_alignment="distribute",
        vertical_alignment="center",
        key="footer",
    ):
        st.page_link(
            f"pages/{page.next_page}.py",
            label=f"Next: {page.next_step}",
            icon=":material/arrow_forward:",
            icon_position="right",
        )
        offer_glossary()


def offer_glossary() -> None:
    with st.popover("Glossary", type="tertiary", icon=":material/menu_book:", key="glossary"):
        st.markdown(glossary.as_markdown())
