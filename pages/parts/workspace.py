"""A visitor's choices. They are stored under a token in the address, so a reload keeps them."""

import secrets
from collections.abc import Collection, Mapping
from typing import Any

import streamlit as st

from ensdiv_core.locations import data_folder
from ensdiv_core.runs import hosting, housekeeping, workspaces
from ensdiv_core.runs.store import Store
from ensdiv_core.tables.limits import check_bytes
from pages.parts import text, widgets

# For the choice that names a file, how the names of all choices about that file start.
_ABOUT_A_FILE = {
    "table-file": ("table-",),
    "match-files": ("match-files", "match-input-id", "match-input-fields"),
}

_open_store = st.cache_resource(show_spinner=False)(Store)


def store() -> Store:
    return _open_store(data_folder())


def attach() -> None:
    """Find the visitor's choices, and store those that they have just made."""
    if "token" not in st.session_state:
        asked = st.query_params.get("w", "")
        # Only a token that this store gave out is taken up, so that none can be a weak one.
        choices = workspaces.load(store(), asked)
        token = secrets.token_urlsafe(16) if choices is None else asked
        workspaces.update(store(), token, {})
        st.session_state.is_link_unknown = bool(asked) and choices is None
        st.session_state.choices = choices or {}
        st.session_state.token = token
    # Streamlit drops query parameters at every page switch.
    if st.query_params.get("w") != st.session_state.token:
        st.query_params["w"] = st.session_state.token
    widgets.take_changes()
    with st.container():
        if st.session_state.is_link_unknown and not st.session_state.choices:
            text.warn(
                [
                    "No work is stored under this link, so you start afresh. The link may have "
                    "been cut short, or its work may have expired. Ask for the whole link."
                ]
            )


def owner() -> str:
    """On a shared server runs belong to a visitor. Otherwise they are everyone's."""
    return st.session_state.token if hosting.limits() else ""


def put_file(data: bytes) -> str:
    check_bytes(len(data))
    housekeeping.check_room(store(), hosting.limits(), owner(), len(data))
    return store().files.put(data)


def get(name: str, default: Any = None) -> Any:
    return st.session_state.choices.get(name, default)


def get_from_any_tab(name: str, default: Any) -> Any:
    """Each tab works with its own copy of the choices. This is what the store holds now."""
    return (workspaces.load(store(), st.session_state.token) or {}).get(name, default)


def names(*prefixes: str) -> list[str]:
    """The stored choices whose names start so."""
    return [name for name in st.session_state.choices if name.startswith(prefixes)]


def keep(name: str, value: Any) -> None:
    change({name: value})


def change(values: Mapping[str, Any], forget: Collection[str] = ()) -> None:
    """Put the choices in `forget` back to their defaults, and store `values`: all or nothing."""
    # Streamlit can stop a script at any use of the session's state, so all of those come first.
    choices, token, kept_in = st.session_state.choices, st.session_state.token, store()
    changed = {name: value for name, value in choices.items() if name not in forget} | dict(values)
    to_store, to_forget, stored = dict(values), set(forget), workspaces.load(kept_in, token) or {}
    for file, prefixes in _ABOUT_A_FILE.items():
        is_touched = any(name.startswith(prefixes) for name in [*values, *forget])
        if is_touched and stored.get(file) != changed.get(file):
            # Another tab has opened another file, and the choices about the two must not mix.
            to_forget |= {name for name in stored if name.startswith(prefixes)}
            to_store |= {name: v for name, v in changed.items() if name.startswith(prefixes)}
    workspaces.update(kept_in, token, to_store, to_forget)
    for name in forget:
        choices.pop(name, None)
    choices.update(values)
