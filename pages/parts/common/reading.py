"""What the reader decided, and the widgets that overrule it."""

from collections.abc import Callable, Iterable
from dataclasses import fields
from typing import Any

import streamlit as st

from ensdiv_core.tables.containers import encoding_readings, sheet_names
from ensdiv_core.tables.encoding import ENCODINGS
from ensdiv_core.tables.layout import Layout
from ensdiv_core.tables.options import SEPARATORS, Options
from ensdiv_core.words import unused_name
from pages.parts.common import text, widgets, workspace
from pages.parts.common.choices import Number, Select, Toggle, as_options
from pages.parts.common.panels import Panel

_MORE_ENCODINGS = ("koi8_r", "mac_roman", "utf_16_le")
_WIDTH = 190
_WORDS_SHOWN = 3


def stored_options(prefix: str) -> Options:
    """The choices about a file, whose names start with `prefix`."""
    given = {option.name: workspace.get(f"{prefix}{option.name}") for option in fields(Options)}
    return Options(**{option: value for option, value in given.items() if value not in (None, "")})


class ReadingForm:
    def __init__(
        self,
        prefix: str,
        layout: Layout | None,
        data: Callable[[], bytes],
        has_dates: bool = True,
        has_case: bool = False,
    ) -> None:
        """`layout` is None for a file that could not be read.

        `data` is called only then, or for a file that is not Unicode.
        """
        self._prefix, self._layout, self._data = prefix, layout, data
        sheets = layout.sheets if layout else sheet_names(data())
        form = layout.form if layout else "workbook" if sheets else "text"
        encodings = ENCODINGS | as_options(_MORE_ENCODINGS)
        self._encoding = self._select("encoding", "Encoding", encodings, True)
        help_ = "The line that holds the columns' names, or 0 if none does."
        self._header_row = Number(f"{prefix}header_row", "Header row", None, 0, None, help=help_)
        self._keep_case = [Toggle(f"{prefix}keep_case", "Tell “Yes” from “yes”", False)] * has_case
        days = {True: "1 February", False: "January 2"}
        by_form: list[tuple[Select | Number, bool]] = [
            (self._select("sheet", "Sheet", as_options(sheets)), form == "workbook"),
            (self._encoding, form not in ("workbook", "Parquet")),
            (self._select("separator", "Separator", SEPARATORS, True), form in ("text", "LIBSVM")),
            (
                self._select("decimal", "Decimal mark", {".": "point", ",": "comma"}),
                form in ("text", "workbook"),
            ),
            (self._header_row, form in ("text", "workbook")),
            (self._select("day_first", "01/02/2024 is", days), has_dates),
        ]
        self._fields = [field for field, applies in by_form if applies]
        every = [field for field, _ in by_form]
        self.panel = Panel.of("How it was read", f"{prefix}panel", [*every, *self._keep_case])

    def _select(
        self, option: str, label: str, titles: dict[Any, str], takes_any_text: bool = False
    ) -> Select:
        name, found = f"{self._prefix}{option}", None
        if self._layout and workspace.get(name) is None:
            decided = getattr(self._layout.decided, option)
            found = titles.get(decided, decided)
        automatic = unused_name(f"Found: {found}" if found else "Automatic", titles.values())
        return Select(name, label, None, {None: automatic} | titles, takes_any_text)

    def draw_encoding(self) -> None:
        """Show the first words under each usual encoding, since no detector is always right."""
        if self._layout and not self._layout.words:
            return
        readings, in_use = encoding_readings(self._data()), None
        if self._layout:
            in_use = self._layout.decided.encoding or ""
            readings = readings | {in_use: self._layout.words}
        if not readings:
            return
        encodings = list(readings)
        with widgets.tied(f"{self._prefix}words", in_use, self._encoding.keep, readings) as tie:
            st.radio(
                "The file is not Unicode. Under which encoding do its words look right?",
                encodings,
                None if in_use is None else encodings.index(in_use),
                lambda encoding: text.plain(ENCODINGS.get(encoding) or encoding),
                horizontal=True,
                captions=[
                    text.plain(", ".join(words[:_WORDS_SHOWN])) for words in readings.values()
                ],
                **tie,
            )

    def other_notices(self, notices: Iterable[str]) -> list[str]:
        """Without the one that `draw_encoding` stands for."""
        shown = self._layout.encoding_notice if self._layout else ""
        return [notice for notice in notices if not (shown and notice.startswith(shown))]

    def draw(self) -> None:
        if self._layout is None:
            self.draw_encoding()
        self._draw_fields()

    def _draw_fields(self) -> None:
        found = f"Found: {self._layout.decided.header_row}" if self._layout else "Automatic"
        with st.container(horizontal=True):
            for field in self._fields:
                field.draw(_WIDTH, found if field is self._header_row else "Automatic")
        for toggle in self._keep_case:
            toggle.draw()

    def draw_folded(self) -> None:
        self.draw_encoding()
        with st.container(horizontal=True, vertical_alignment="center"):
            if self._fields:
                with self.panel.popover(), st.container(width=2 * _WIDTH + 20):
                    self._draw_fields()
            if self._layout:
                text.aside(f"It is {self._layout.describe()}.")
        self.panel.notice()
