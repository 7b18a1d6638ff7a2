"""Download buttons whose address stays the same while the page is drawn again.

Streamlit's own button gets a new address at each refresh, and the old one stops working. During a
live run, a click nearly always comes too late.
"""

import gettext
import secrets
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Literal
from weakref import WeakValueDictionary

import pandas as pd
import streamlit as st
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Route

from ensdiv_core.errors import InputError
from ensdiv_core.messages import Message, catalogue, tr
from ensdiv_core.present.charts.print_style import for_print
from ensdiv_core.present.charts.style import Chart
from ensdiv_core.present.files.csv import to_csv
from ensdiv_core.present.files.latex import to_latex
from ensdiv_core.present.files.report import Report
from ensdiv_core.present.result_table import ResultTable
from pages.parts.common import scripts
from pages.parts.common.server import own_path
from pages.parts.common.text import plain, translated

Look = Literal["primary", "secondary", "tertiary"]

# What download.js says beside a button when it gets no file.
_PROBLEMS = {
    "noAnswer": Message("The app does not answer. Start it again, and reload the page."),
    "notMade": Message("The file could not be made. Reload the page."),
    "notDrawn": Message("The chart is not drawn yet. Reload the page."),
    "outOfDate": Message("This page is out of date. Reload it."),
}


@dataclass
class _File:
    make: Callable[[], bytes]
    token: str = field(default_factory=lambda: secrets.token_urlsafe(16))
    translations: gettext.NullTranslations = field(default_factory=catalogue.get)
    """Those of the visitor, since the file is made outside their page's script."""


# A visitor's session holds its files, so they go when it ends.
_files: WeakValueDictionary[str, _File] = WeakValueDictionary()


def button(
    label: str,
    make: Callable[[], bytes],
    file_name: str,
    key: str,
    look: Look = "secondary",
    help: str = "",
) -> None:
    """Draw a button whose file is made at the click, from what was last drawn under `key`."""
    _draw(make, key, label=str(label), name=file_name, look=look, help=str(help))


def _draw(make: Callable[[], bytes], key: str, **data: object) -> None:
    file = st.session_state.setdefault("downloads", {}).setdefault(key, _File(make))
    file.make, file.translations = make, catalogue.get()
    _files[file.token] = file
    data["address"] = own_path(f"download/{file.token}")
    data["problems"] = {name: str(sentence) for name, sentence in _PROBLEMS.items()}
    _component()(key=key, data=data, width="content")


def csv(table: pd.DataFrame, name: str, label: str, look: Look = "tertiary") -> None:
    button(label, lambda: to_csv(table), f"{name}.csv", f"{name}-download", look)


def latex(table: ResultTable, name: str) -> None:
    help_ = tr("The table with booktabs rules and a caption, for a paper.")
    button("LaTeX", lambda: to_latex(table), f"{name}.tex", f"{name}-latex", "tertiary", help_)


def svg(chart: Chart, name: str) -> None:
    """Offer a chart as SVG. The server sends it in its print style, and the browser draws it."""
    _draw(
        lambda: for_print(chart.figure).to_json().encode(),
        f"{name}-svg",
        label="SVG",
        name=f"{name}.svg",
        look="tertiary",
        help=tr("The chart in black on white and 16 cm wide, for a paper."),
        isFigure=True,
    )


@contextmanager
def beside_title(title: str, key: str, help: str | None = None) -> Iterator[None]:
    """Draw the line above a chart or a table. The block's downloads stand at its right end."""
    with st.container(horizontal=True, vertical_alignment="center", wrap=False, key=f"title-{key}"):
        st.markdown(f"**{plain(title)}**", help=translated(help), width="content")
        st.space("stretch")
        with st.container(horizontal=True, wrap=False, width="content", key=f"downloads-{key}"):
            yield


def report(make: Callable[[], Report]) -> None:
    help_ = tr("One HTML file that opens offline.")
    button(tr("Report"), lambda: make().to_html(), "report.html", "report", help=help_)


def route() -> Route:
    def serve(request: Request) -> Response:
        file = _files.get(request.path_params["token"])
        if file is None:
            return PlainTextResponse(_PROBLEMS["outOfDate"], 404)
        catalogue.set(file.translations)  # Each request has a context of its own.
        try:
            content = file.make()
        except InputError as error:
            return PlainTextResponse(str(error), 409)
        headers = {"Cache-Control": "no-store", "Content-Disposition": "attachment"}
        return Response(content, 200, headers, "application/octet-stream")

    return Route(own_path("download/{token}"), serve)


@st.cache_resource(show_spinner=False)
def _component() -> Callable[..., object]:
    return st.components.v2.component(
        "download",
        html='<button class="ensdiv-download"><i aria-hidden="true">download</i><span></span>'
        '</button><small role="alert"></small>',
        js=scripts.joined("svg.js", "download.js"),
        isolate_styles=False,
    )
