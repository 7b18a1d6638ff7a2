"""Where the visitor cuts a label that is a measurement into classes."""

import pandas as pd
import streamlit as st

from ensdiv_core.messages import Message, tr
from ensdiv_core.tables import cuts
from ensdiv_core.tables.classes import is_a_measurement, may_be_cut
from pages.parts.common import text, workspace
from pages.parts.common.choices import Number, Select

PREFIX = "table-cut"
_WAYS = {"value": Message("Cut at a value"), "groups": Message("Cut into equal groups")}
_LOWEST = -1e38
_GROUPS = Number(f"{PREFIX}-groups", Message("Groups"), 3, 2, cuts.MAX_GROUPS)


def _way(values: pd.Series) -> Select:
    uncut = {} if is_a_measurement(values) else {"no": Message("Each value is a class")}
    return Select(PREFIX, Message("Classes", "way"), "no" if uncut else None, uncut | _WAYS)


def _value(values: pd.Series) -> Number:
    [median] = cuts.equal_cuts(values, 2)
    help_ = Message("Rows up to this value are one class, and rows above it are the other.")
    return Number(
        f"{PREFIX}-value", Message("Value", "boundary"), median, _LOWEST, None, 1.0, help=help_
    )


def chosen(values: pd.Series) -> list[float]:
    """Give the cuts for the label's `values`. There are none until the visitor asks for them."""
    way = workspace.get(PREFIX)
    if way not in _WAYS or not may_be_cut(values):
        return []
    if way == "groups":
        return cuts.equal_cuts(values, _GROUPS.value)
    return [_value(values).value]


def is_awaited(values: pd.Series) -> bool:
    return may_be_cut(values) and _way(values).value is None


def draw(values: pd.Series) -> None:
    if is_awaited(values):
        text.say(
            tr(
                "“{label}” is a measurement, and ensdiv predicts classes. Cut it into classes, or "
                "pick another label.",
                label=values.name,
            )
        )
    with st.container(horizontal=True, vertical_alignment="bottom"):
        way = _way(values).draw_segments()
        if way in _WAYS:
            (_GROUPS if way == "groups" else _value(values)).draw(140)
