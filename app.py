"""The app. Start it with `streamlit run app.py` or `ensdiv app`."""

import streamlit as st

from pages.parts.common import charts, downloads, frame, language, server, text, workspace


def main() -> None:
    language.attach()
    page = frame.navigation()
    text.load_style_and_script()
    language.switch()
    with text.explained():
        workspace.attach()
        page.run()
    frame.footer(page)


app = st.App(
    main,
    lifespan=server.lifespan,
    routes=[charts.script_route(), downloads.route()],
    middleware=[server.host_check()],
    on_script_error=text.apologise,
)
