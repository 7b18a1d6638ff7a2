"""One component draws every chart, because `st.plotly_chart` remounts when its data changes.

It then flickers and loses the zoom. It also reports no clicks on a heatmap.
"""

import hashlib
from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import plotly.offline
import streamlit as st
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from ensdiv_core.present.charts.style import Chart, plotly_words
from pages.parts.common import downloads, scripts
from pages.parts.common.server import plotly_path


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
    subject: str = "",
) -> None:
    """Draw a chart under its title, with its numbers and its pictures for print as downloads.

    `subject` changes whenever a point comes to stand for something else. A click on what a slow
    browser still shows of an earlier subject is dropped.
    """
    with st.container(key=key, gap=None):
        with downloads.beside_title(title, key, help):
            downloads.csv(chart.numbers, key, "CSV")
            downloads.pictures(chart, key)
        data = {
            "figure": chart.figure.to_json(),
            "height": chart.figure.layout.height,
            "title": str(title),
            "words": plotly_words(),
            "clickable": on_click is not None,
            "subject": hashlib.sha256(subject.encode()).hexdigest(),
            "script": plotly_path(),
        }

        def clicked() -> None:
            point = st.session_state[f"{key}-drawn"].get("click")
            if on_click and point and point["subject"] == data["subject"]:
                on_click(Click(point["x"], point["y"], point["id"]))

        _component()(key=f"{key}-drawn", data=data, on_click_change=clicked)


def prepare() -> None:
    """Have the browser load Plotly now, so that the first chart does not wait for it."""
    _component()(data={"script": plotly_path()}, width="content")


def script() -> str:
    return scripts.joined("plotly.js", "narrow.js", "chart.js")


@st.cache_resource(show_spinner=False)
def _component() -> Callable[..., object]:
    return st.components.v2.component(
        "chart",
        html='<div class="ensdiv-chart" role="img"></div>',
        js=script(),
        isolate_styles=False,
    )


def script_route() -> Route:
    """Serve the Plotly script from the installed package, so that no other host is asked."""
    plotly_script = cache(plotly.offline.get_plotlyjs)

    def serve(request: Request) -> Response:
        return Response(
            plotly_script(), 200, {"Cache-Control": "max-age=31536000"}, "text/javascript"
        )

    return Route(plotly_path(), serve)
