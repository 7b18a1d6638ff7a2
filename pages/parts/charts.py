"""One component draws every chart, because `st.plotly_chart` remounts when its data changes."""

from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Literal, NamedTuple

import pandas as pd
import plotly.offline
import streamlit as st
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from ensdiv_core.export.tables import to_csv
from ensdiv_core.figures.style import Chart
from pages.parts.text import plain

Look = Literal["primary", "secondary", "tertiary"]


class Click(NamedTuple):
    x: float
    y: float
    id: str | None


def show(
    chart: Chart,
    title: str,
    key: str,
    help: str | None = None,
    on_click: Callable[[Click], object] | None = None,
) -> None:
    """A chart under its title, with its numbers as a download."""
    with st.container(key=key, gap=None):
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            st.markdown(f"**{plain(title)}**", help=help, width="content")
            st.space("stretch")
            download(chart.numbers, key, "CSV")
        data = {
            "figure": chart.figure.to_json(),
            "height": chart.figure.layout.height,
            "title": title,
            "clickable": on_click is not None,
            "script": _script_path(),
        }

        def clicked() -> None:
            if on_click and (point := st.session_state[f"{key}-drawn"].get("click")):
                on_click(Click(**point))

        _component()(key=f"{key}-drawn", data=data, on_click_change=clicked)


def prepare() -> None:
    """Have the browser load Plotly now, while the server works on what the charts will show."""
    _component()(data={"script": _script_path()}, width="content")


def download(table: pd.DataFrame, name: str, label: str, look: Look = "tertiary") -> None:
    st.download_button(
        label,
        lambda: to_csv(table),
        f"{name}.csv",
        "text/csv",
        key=f"{name}-download",
        on_click="ignore",
        icon=":material/download:",
        type=look,
        size="small" if look == "tertiary" else None,
    )


@st.cache_resource(show_spinner=False)
def _component() -> Callable[..., object]:
    return st.components.v2.component(
        "chart",
        html='<div class="ensdiv-chart" role="img"></div>',
        js=Path(__file__).with_name("chart.js").read_text(encoding="utf-8"),
        isolate_styles=False,
    )


def script_route() -> Route:
    """Serves the Plotly script from the installed package, so that no other host is asked."""
    script = cache(plotly.offline.get_plotlyjs)

    def serve(request: Request) -> Response:
        return Response(script(), 200, {"Cache-Control": "max-age=31536000"}, "text/javascript")

    return Route(_script_path(), serve)


def _script_path() -> str:
    base = f"/{st.get_option('server.baseUrlPath').strip('/')}".rstrip("/")
    return f"{base}/ensdiv/plotly-{plotly.offline.get_plotlyjs_version()}.js"
