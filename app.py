"""The app's navigation. Start it with `streamlit run app.py` or `ensdiv app`."""

from pathlib import Path

import streamlit as st

from pages.parts.common import charts, downloads, server, text, workspace

# A file, because for an icon given by name the browser asks Google.
ICON = Path(__file__).parent / "pages" / "parts" / "common" / "icon.svg"
PAGES = {
    "data": ("Data", "table"),
    "diversity": ("Diversity", "grid_view"),
    "team": ("Team", "groups"),
    "search": ("Search", "travel_explore"),
    "compare": ("Compare", "leaderboard"),
    "match": ("Match records", "link"),
    "runs": ("Runs", "history"),
    "learn": ("Learn", "school"),
}


def main() -> None:
    st.set_page_config(page_title="ensdiv", page_icon=ICON, layout="wide")
    pages = [
        st.Page(f"pages/{name}.py", title=title, icon=f":material/{icon}:")
        for name, (title, icon) in PAGES.items()
    ]
    page = st.navigation(pages, position="top")
    text.load_style_and_script()
    with text.explained():
        workspace.attach()
        page.run()


app = st.App(
    main,
    lifespan=server.lifespan,
    routes=[charts.script_route(), downloads.route()],
    middleware=[server.host_check()],
    on_script_error=text.apologise,
)
