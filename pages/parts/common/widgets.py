"""The one way in which a widget is tied to a value that is kept elsewhere.

A browser may draw a widget long after the server has sent it, for instance when a popover opens.
The widget then starts from its declared default, and reports that. So two rules hold here:

- The declared default is always the kept value. Nothing is sent through `st.session_state`.
- When the value or the options change other than through the widget, the widget gets a new key.
  Whatever the browser still holds under the old key is never read.

A report that differs from the declared value can then only come from the user.
"""

import secrets
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, Literal

import streamlit as st

Width = int | Literal["stretch", "content"]

NO_EDITS: dict[str, Any] = {"edited_rows": {}, "added_rows": [], "deleted_rows": []}
"""The value of a data editor that shows the kept table as it is."""


@dataclass
class _Widget:
    key: str
    value: Any
    """What the widget holds in the browser, as far as we have heard."""
    options: Any
    on_change: Callable[[Any], object]


@contextmanager
def tied(
    name: str,
    value: Any,
    on_change: Callable[[Any], object],
    options: Any = None,
    width: Width = "stretch",
) -> Iterator[dict[str, Any]]:
    """Give the arguments for one widget, which must declare `value` as its default."""
    drawn = _drawn()
    widget = drawn.get(name)
    if widget is None or not _same(widget.value, value) or widget.options != options:
        widget = drawn[name] = _Widget(f"{name}--{secrets.token_hex(4)}", value, options, on_change)
    widget.on_change = on_change
    # The container has the name that does not change, for styles and tests.
    with st.container(key=name, width=width):
        yield {"key": widget.key, "on_change": take_changes}


def take_changes() -> None:
    """Hand on what the user has changed.

    A later click can cut a callback short, so this also runs before every page.
    """
    for widget in list(_drawn().values()):
        reported = st.session_state.get(widget.key, widget.value)
        if not _same(reported, widget.value):
            widget.on_change(reported)
            widget.value = reported


def upload_key(name: str) -> str:
    return f"{name}--{st.session_state.get(f'{name}-emptied', 0)}"


def empty_upload(name: str) -> None:
    """Empty this uploader alone, by giving it a new key."""
    st.session_state[f"{name}-emptied"] = st.session_state.get(f"{name}-emptied", 0) + 1


def _drawn() -> dict[str, _Widget]:
    return st.session_state.setdefault("drawn", {})


def _same(first: Any, second: Any) -> bool:
    if isinstance(first, list) and isinstance(second, list):
        return sorted(first) == sorted(second)
    return first == second
