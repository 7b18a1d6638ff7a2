"""What the reader decided, and the widgets that overrule it."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import fields
from typing import Any

import streamlit as st

from ensdiv_core.messages import Message, tr
from ensdiv_core.tables.containers import encoding_readings, sheet_names
from ensdiv_core.tables.encoding import ENCODINGS
from ensdiv_core.tables.layout import Layout
from ensdiv_core.tables.options import SEPARATORS, Options
from ensdiv_core.words import unused_name
from pages.parts.common import text, widgets, workspace
from pages.parts.common.choices import AUTOMATIC, Number, Select, Toggle, as_options
from pages.parts.common.panels import Panel

_MORE_ENCODINGS = ("koi8_r", "mac_roman", "utf_16_le")
_WIDTH = 190
_WORDS_SHOWN = 3


def stored_options(prefix: str) -> Options:
    """Give the choices about a file, whose names start with `prefix`."""
    given = {option.name: workspace.get(f"{prefix}{option.name}") for option in fields(Options)}
    return Options(**{option: value for option, value in given.items() if value not in (None, "")})


def _as_found(value: object) -> Message:
    return Message("Found: {value}", value=value)


def _without_choices(notice: str) -> str:
    """Undo `with_choices`, which wraps a message once for each encoding."""
    while isinstance(notice, Message) and "message" in notice.values:
        notice = notice.values["message"]
    return notice


class ReadingForm:
    def __init__(
        self,
        prefix: str,
        layout: Layout | None,
        data: Callable[[], bytes],
        has_case: bool = False,
    ) -> None:
        """`layout` is None for a file that could not be read.

        `data` is called only then, or for a file that is not Unicode.
        """
        self._prefix, self._layout, self._data = prefix, layout, data
        sheets = layout.sheets if layout else sheet_names(data())
        form = layout.form if layout else "workbook" if sheets else "text"
        encodings = ENCODINGS | as_options(_MORE_ENCODINGS)
        self._encoding = self._select("encoding", Message("Encoding"), encodings, True)
        help_ = Message("The line that holds the columns' names, or 0 if none does.")
        self._header_row = Number(
            f"{prefix}header_row", Message("Header row"), None, 0, None, help=help_
        )
        self._keep_case = [
            Toggle(f"{prefix}keep_case", Message("Tell “Yes” from “yes”"), False)
        ] * has_case
        self._transpose = Toggle(f"{prefix}transpose", Message("The samples are in columns"), False)
        days = {True: Message("1 February"), False: Message("January 2")}
        by_form: list[tuple[Select | Number, bool]] = [
            (self._select("sheet", Message("Sheet"), as_options(sheets)), form == "workbook"),
            (self._encoding, form not in ("workbook", "Parquet", "MATLAB")),
            (
                self._select("separator", Message("Separator"), SEPARATORS, True),
                form in ("text", "LIBSVM"),
            ),
            (
                self._select(
                    "decimal",
                    Message("Decimal mark"),
                    {".": Message("point"), ",": Message("comma")},
                ),
                form in ("text", "workbook"),
            ),
            (self._header_row, form in ("text", "workbook")),
            (self._select("day_first", Message("01/02/2024 is"), days), True),
        ]
        self._fields = [field for field, applies in by_form if applies]
        every = [field for field, _ in by_form]
        self.panel = Panel.of(
            Message("How it was read"),
            f"{prefix}panel",
            [*every, *self._keep_case, self._transpose],
        )

    def _select(
        self, option: str, label: str, titles: Mapping[Any, str], takes_any_text: bool = False
    ) -> Select:
        name, automatic = f"{self._prefix}{option}", AUTOMATIC
        if self._layout and workspace.get(name) is None:
            decided = getattr(self._layout.decided, option)
            if title := titles.get(decided, decided):
                automatic = _as_found(title)
        unset = unused_name(str(automatic), [str(title) for title in titles.values()])
        return Select(name, label, None, {None: unset, **titles}, takes_any_text)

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
                tr("The file is not Unicode. Under which encoding do its words look right?"),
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
        """Give the notices without the one that `draw_encoding` stands for."""
        shown = self._layout.encoding_notice if self._layout else None
        return [notice for notice in notices if _without_choices(notice) != shown]

    def draw(self) -> None:
        if self._layout is None:
            self.draw_encoding()
        self._draw_fields()

    def _draw_fields(self) -> None:
        header_row = _as_found(self._layout.decided.header_row) if self._layout else AUTOMATIC
        with st.container(horizontal=True):
            for field in self._fields:
                field.draw(_WIDTH, header_row if field is self._header_row else AUTOMATIC)
        for toggle in [*self._keep_case, self._transpose]:
            toggle.draw()

    def draw_folded(self) -> None:
        self.draw_encoding()
        with st.container(horizontal=True, vertical_alignment="center"):
            with self.panel.popover(), st.container(width=2 * _WIDTH + 20):
                self._draw_fields()
            if self._layout:
                text.aside(tr("It is {how_read}.", how_read=self._layout.describe()))
        self.panel.notice()
