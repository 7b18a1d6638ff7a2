"""A visitor's choices. They are stored under a token in the address, so a reload keeps them."""

import secrets
from collections.abc import Collection
from typing import Any

import streamlit as st

from ensdiv_core.locations import data_folder
from ensdiv_core.runs.store import Store

_open_store = st.cache_resource(Store, show_spinner=False)


def store() -> Store:
    return _open_store(data_folder())


def attach() -> None:
    if "token" not in st.session_state:
        asked = st.query_params.get("w", "")
        choices = store().choices(asked)
        st.session_state.token = secrets.token_urlsafe(16) if choices is None else asked
        st.session_state.choices = choices or {}
    # Streamlit drops query parameters at every page switch.
    if st.query_params.get("w") != st.session_state.token:
        st.query_params["w"] = st.session_state.token


def get(name: str, default: Any = None) -> Any:
    return st.session_state.choices.get(name, default)


def keep(name: str, value: Any) -> None:
    st.session_state.choices[name] = value
    _save()


def forget(prefix: str) -> None:
    """Go back to the defaults of all choices whose names start so."""
    choices = st.session_state.choices
    st.session_state.choices = {k: v for k, v in choices.items() if not k.startswith(prefix)}
    _save()


def chosen(name: str, default: Any, among: Collection[Any] | None = None) -> Any:
    """A choice, or as much of it as is still on offer."""
    value = get(name, default)
    if among is None:
        return value
    if isinstance(default, list):
        return [item for item in value if item in among]
    return value if value in among else default


def widget(name: str, default: Any, among: Collection[Any] | None = None) -> dict[str, Any]:
    """The arguments that tie a widget to a choice."""
    value = chosen(name, default, among)
    if name not in st.session_state or st.session_state[name] != value:
        st.session_state[name] = value
    return {"key": name, "on_change": lambda: keep(name, st.session_state[name])}


def _save() -> None:
    store().save_choices(st.session_state.token, st.session_state.choices)
