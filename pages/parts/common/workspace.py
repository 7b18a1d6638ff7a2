"""A visitor's choices. They are stored under a token in the address, so a reload keeps them."""

import secrets
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from typing import Any

import streamlit as st

from ensdiv_core.errors import first_line
from ensdiv_core.locations import data_folder
from ensdiv_core.messages import Message, tr
from ensdiv_core.runs import hosting, housekeeping, workspaces
from ensdiv_core.runs.store import Store
from ensdiv_core.runs.troubles import StoreError
from ensdiv_core.tables.limits import check_bytes
from pages.parts.common import text, widgets

_UNKNOWN_LINK = Message(
    "No work is stored under this link, so you start afresh. The link may have been cut short, "
    "or its work may have expired. Ask for the whole link."
)
_PRIVATE_LINK = Message(
    "A shared server does not show the work under this link, so you start afresh. That work is "
    "kept. Whoever runs this server can open the link in an app that is not shared."
)

_open_store = st.cache_resource(show_spinner=False)(Store)


@dataclass
class _Unsaved:
    """What the store could not take. The tab works on, so runs can still be read and deleted."""

    names: set[str] = field(default_factory=set)
    trouble: str = ""
    is_due: bool = True
    """At first, what is to be stored is the visit itself."""


def store() -> Store:
    return _open_store(data_folder())


def attach() -> None:
    """Find the visitor's choices, and store those that they have just made."""
    if "token" not in st.session_state:
        store().open()  # It may have been deleted since the server opened it.
        _open(st.query_params.get("w", ""))
    if st.session_state.unsaved.is_due:
        change({})
    # Streamlit drops query parameters at every page switch.
    if st.query_params.get("w") != st.session_state.token:
        st.query_params["w"] = st.session_state.token
    widgets.take_changes()
    with st.container():
        if trouble := st.session_state.unsaved.trouble:
            text.warn([trouble, tr("Meanwhile, your choices last only as long as this tab.")])
        if st.session_state.link_notice and not st.session_state.choices:
            text.warn([st.session_state.link_notice])


def _open(asked: str) -> None:
    """Take up the workspace in the address, or else start one.

    Only a token that this store gave out is taken up, so that none can be a weak one. A shared
    server never opens the owner's workspace. The owner gets a copy of a visitor's, so that nothing
    of their own ends up where it is shown to others and expires.
    """
    choices, is_shared = workspaces.load(store(), asked), hosting.limits() is not None
    token, notice = secrets.token_urlsafe(16), ""
    if choices is None:
        choices, notice = {}, _UNKNOWN_LINK if asked else ""
    elif workspaces.is_visitor(store(), asked) == is_shared:
        token = asked
    elif is_shared:
        choices, notice = {}, _PRIVATE_LINK
    st.session_state.link_notice = notice
    st.session_state.choices = choices
    st.session_state.unsaved = _Unsaved(set() if token == asked else set(choices))
    st.session_state.token = token


def owner() -> str:
    """Give the visitor's token on a shared server, and otherwise "", since runs are everyone's."""
    return st.session_state.token if hosting.limits() else ""


def put_file(data: bytes, replaced: str | None = None) -> str:
    """Store an upload, and give its digest. `replaced` is that of the file whose place it takes."""
    check_bytes(len(data))
    housekeeping.check_room(store(), hosting.limits(), owner(), [data], replaced)
    return store().files.put(data)


def get(name: str, default: Any = None) -> Any:
    return st.session_state.choices.get(name, default)


def get_from_any_tab(name: str, default: Any) -> Any:
    """Give a choice as the store holds it now. Each tab works with its own copy of them."""
    return (workspaces.load(store(), st.session_state.token) or {}).get(name, default)


def names(*prefixes: str) -> list[str]:
    """List the names of the stored choices that start with one of the `prefixes`."""
    return [name for name in st.session_state.choices if name.startswith(prefixes)]


def keep(name: str, value: Any) -> None:
    change({name: value})


def change(values: Mapping[str, Any], forget: Collection[str] = ()) -> None:
    """Put the choices in `forget` back to their defaults, and store `values`: all or nothing."""
    change_after(lambda: values, forget)


def change_after(act: Callable[[], Mapping[str, Any]], forget: Collection[str] = ()) -> None:
    """Store the values that `act` gives, so that no later click can come between the two."""
    # Streamlit can stop a script at any use of the session's state, so all of those come first.
    choices, token, kept_in = st.session_state.choices, st.session_state.token, store()
    unsaved, values = st.session_state.unsaved, act()
    changed = {name: value for name, value in choices.items() if name not in forget} | dict(values)
    touched = {*unsaved.names, *forget, *values}
    to_store = {name: value for name, value in changed.items() if name in touched}
    try:
        workspaces.update(kept_in, token, to_store, touched, in_tab=changed)
    except StoreError as error:
        unsaved.names, unsaved.trouble = touched, first_line(error)
    else:
        unsaved.names, unsaved.trouble = set(), ""
    unsaved.is_due = bool(unsaved.trouble)
    for name in forget:
        choices.pop(name, None)
    choices.update(values)
