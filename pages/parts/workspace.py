"""A visitor's choices. They are stored under a token in the address, so a reload keeps them."""

import secrets
from collections.abc import Collection, Mapping
from typing import Any

import streamlit as st

from ensdiv_core.locations import data_folder
from ensdiv_core.runs import hosting, housekeeping, workspaces
from ensdiv_core.runs.store import Store
from ensdiv_core.tables.limits import check_bytes

_open_store = st.cache_resource(show_spinner=False)(Store)


def store() -> Store:
    return _open_store(data_folder())


def attach() -> None:
    if "token" not in st.session_state:
        asked = st.query_params.get("w", "")
        # Only a token that this store gave out is taken up, so that none can be a weak one.
        choices = workspaces.load(store(), asked)
        st.session_state.token = secrets.token_urlsafe(16) if choices is None else asked
        st.session_state.choices = choices or {}
        workspaces.update(store(), st.session_state.token, {})
    # Streamlit drops query parameters at every page switch.
    if st.query_params.get("w") != st.session_state.token:
        st.query_params["w"] = st.session_state.token


def owner() -> str:
    """On a shared server runs belong to a visitor. Otherwise they are everyone's."""
    return st.session_state.token if hosting.limits() else ""


def put_file(data: bytes) -> str:
    check_bytes(len(data))
    housekeeping.check_room(store(), hosting.limits(), owner(), len(data))
    return store().files.put(data)


def get(name: str, default: Any = None) -> Any:
    return st.session_state.choices.get(name, default)


def keep(name: str, value: Any) -> None:
    st.session_state.choices[name] = value
    workspaces.update(store(), st.session_state.token, {name: value})


def forget(prefix: str) -> None:
    """Go back to the defaults of all choices whose names start so."""
    choices = st.session_state.choices
    st.session_state.choices = {k: v for k, v in choices.items() if not k.startswith(prefix)}
    workspaces.update(store(), st.session_state.token, {}, forget=prefix)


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
    show(name, chosen(name, default, among))
    return {"key": name, "on_change": lambda: keep(name, st.session_state[name])}


def show(key: str, value: Any) -> None:
    """Have a widget show a value. Setting it needlessly could undo a click that is under way."""
    if key not in st.session_state or st.session_state[key] != value:
        st.session_state[key] = value


def select(
    label: str, name: str, options: Mapping[Any, str], default: Any = None, **look: Any
) -> Any:
    """A kept choice among `options`, which maps values to titles. The first is the default."""
    default = next(iter(options)) if default is None else default
    return st.selectbox(
        label, options, format_func=options.__getitem__, **look, **widget(name, default, options)
    )


def segments(label: str, name: str, options: Mapping[str, str], **look: Any) -> str:
    """As `select`, for two or three options that should all be in view."""
    default = next(iter(options))
    choice = widget(name, default, options)
    picked = st.segmented_control(
        label, options, format_func=options.__getitem__, required=True, **look, **choice
    )
    return picked or default
