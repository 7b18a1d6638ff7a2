"""The app's navigation. Start it with `streamlit run app.py` or `ensdiv app`."""

from pathlib import Path

import streamlit as st

from ensdiv_core.models.training import ignore_training_limits
from pages.parts import charts, text, workspace

# A file, because for an icon given by name the browser asks Google.
ICON = Path(__file__).parent / "pages" / "parts" / "icon.svg"
PAGES = {
    "data": ("Data", "table"),
    "diversity": ("Diversity", "grid_view"),
    "search": ("Search", "travel_explore"),
}


def main() -> None:
    st.set_page_config(page_title="ensdiv", page_icon=ICON, layout="wide")
    pages = [
        st.Page(f"pages/{name}.py", title=title, icon=f":material/{icon}:")
        for name, (title, icon) in PAGES.items()
    ]
    page = st.navigation(pages, position="top")
    text.load_style()
    with text.explained():
        workspace.attach()
        page.run()


ignore_training_limits()
app = st.App(main, routes=[charts.script_route()], on_script_error=text.apologise)
