"""Download buttons whose address stays the same while the page is drawn again.

Streamlit's own button gets a new address at each refresh, and the old one stops working. During a
live run, a click nearly always comes too late.
"""

import json
import secrets
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Literal
from weakref import WeakValueDictionary

import pandas as pd
import streamlit as st
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Route

from ensdiv_core import languages
from ensdiv_core.errors import InputError
from ensdiv_core.messages import Message, tr
from ensdiv_core.present.charts.print_style import for_print
from ensdiv_core.present.charts.style import Chart
from ensdiv_core.present.files.csv import to_csv
from ensdiv_core.present.files.latex import to_latex
from ensdiv_core.present.files.report import Report
from ensdiv_core.present.result_table import ResultTable
from pages.parts.common import scripts
from pages.parts.common.server import own_path, plotly_path
from pages.parts.common.text import plain, translated

Look = Literal["primary", "secondary", "tertiary"]

_MAX_PICTURE_BYTES = 20 * 2**20
_END_OF_PNG = b"\0\0\0\0IEND\xaeB`\x82"
# What download.js says beside a button when it gets no file.
_PROBLEMS = {
    "noAnswer": Message("The app does not answer. Start it again, and reload the page."),
    "notMade": Message("The file could not be made. Reload the page."),
    "tooLarge": Message("The figures are too large for the server. Take the HTML report instead."),
    "outOfDate": Message("This page is out of date. Reload it."),
}


@dataclass
class _File:
    make: Callable[[], bytes | Report]
    token: str = field(default_factory=lambda: secrets.token_urlsafe(16))
    language: str = languages.ENGLISH
    """That of the visitor, since the file is made outside their page's script."""
    report: Report | None = None
    """The one whose charts the browser is drawing for a Word file."""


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


def _draw(make: Callable[[], bytes | Report], key: str, **data: object) -> None:
    file = st.session_state.setdefault("downloads", {}).setdefault(key, _File(make))
    file.make, file.language = make, languages.current()
    _files[file.token] = file
    data["address"] = own_path(f"download/{file.token}")
    data["script"] = plotly_path()
    data["problems"] = {name: str(sentence) for name, sentence in _PROBLEMS.items()}
    _component()(key=key, data=data, width="content")


def csv(table: pd.DataFrame, name: str, label: str, look: Look = "tertiary") -> None:
    button(label, lambda: to_csv(table), f"{name}.csv", f"{name}-download", look)


def latex(table: ResultTable, name: str) -> None:
    help_ = tr("The table with booktabs rules and a caption, for a paper.")
    button("LaTeX", lambda: to_latex(table), f"{name}.tex", f"{name}-latex", "tertiary", help_)


def pictures(chart: Chart, name: str) -> None:
    """Offer SVG and PNG. The server sends the chart in print style, and the browser draws it."""
    helps = {
        "svg": tr("The chart in black on white and 16 cm wide, for a paper."),
        "png": tr("The same picture at 300 dpi, for Word."),
    }
    for form, help_ in helps.items():
        _draw(
            lambda: _for_print(chart).encode(),
            f"{name}-{form}",
            label=form.upper(),
            name=f"{name}.{form}",
            look="tertiary",
            help=help_,
            form=form,
        )


def _for_print(chart: Chart) -> str:
    return for_print(chart.figure).to_json()


@contextmanager
def beside_title(title: str, key: str, help: str | None = None) -> Iterator[None]:
    """Draw the line above a chart or a table. The block fills the menu at its right end."""
    with st.container(horizontal=True, vertical_alignment="center", wrap=False, key=f"title-{key}"):
        st.markdown(f"**{plain(title)}**", help=translated(help), width="content")
        st.space("stretch")
        menu = st.popover(
            tr("Download"), type="tertiary", icon=":material/download:", key=f"downloads-{key}"
        )
        with menu, st.container(gap=None, key=f"files-{key}"):
            yield


def report(make: Callable[[], Report]) -> None:
    """Offer the report as HTML and for Word."""
    with st.container(horizontal=True, width="content"):
        help_ = tr("One HTML file that opens offline.")
        button(tr("Report"), lambda: make().to_html(), "report.html", "report", help=help_)
        help_ = tr("The report with three-line tables, figures and the method, for a paper.")
        _draw(
            make,
            "word",
            label=tr("Word"),
            name="report.docx",
            look="secondary",
            help=help_,
            form="word",
        )


def route() -> Route:
    """Serve the files. For Word, a GET gives the charts, and a POST of their pictures the file."""

    async def serve(request: Request) -> Response:
        file = _files.get(request.path_params["token"])
        if file is None or (request.method == "POST" and file.report is None):
            return PlainTextResponse(_PROBLEMS["outOfDate"], 404)
        languages.of_visitor.set(file.language)  # Each request has a context of its own.
        try:
            if request.method == "POST" and (drawn := file.report):
                content = await run_in_threadpool(_word_file, drawn, await _pictures(request))
            else:
                content = await run_in_threadpool(_content, file)
        except InputError as error:
            return PlainTextResponse(str(error), 409)
        headers = {"Cache-Control": "no-store", "Content-Disposition": "attachment"}
        return Response(content, 200, headers, "application/octet-stream")

    return Route(own_path("download/{token}"), serve, methods=["GET", "POST"])


def _content(file: _File) -> bytes:
    made = file.make()
    if isinstance(made, bytes):
        return made
    file.report = made  # The page may change while the browser draws.
    return json.dumps(list(map(_for_print, made.charts))).encode()


async def _pictures(request: Request) -> list[bytes]:
    """Read PNG files that come one after the other."""
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > _MAX_PICTURE_BYTES:
            raise InputError(_PROBLEMS["tooLarge"])
    return [picture + _END_OF_PNG for picture in bytes(body).split(_END_OF_PNG)[:-1]]


def _word_file(report: Report, pictures: list[bytes]) -> bytes:
    from ensdiv_core.present.files.word import to_word  # python-docx is slow to import.

    return to_word(report, pictures)


@st.cache_resource(show_spinner=False)
def _component() -> Callable[..., object]:
    return st.components.v2.component(
        "download",
        html='<button class="ensdiv-download"><i aria-hidden="true">download</i><span></span>'
        '</button><small role="alert"></small>',
        js=scripts.joined("plotly.js", "svg.js", "png.js", "download.js"),
        isolate_styles=False,
    )
