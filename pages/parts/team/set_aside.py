"""Rows that are set aside to check a pick, and the record of what has been seen of them."""

import hashlib
from typing import Any

import streamlit as st

from ensdiv_core.messages import tr
from ensdiv_core.team.review import ChosenTeam
from pages.parts.common import widgets, workspace
from pages.parts.diversity.classifiers import STRONG_PREFIX
from pages.parts.diversity.pool import Pool

_PICKS = ["table-team", f"{STRONG_PREFIX}team"]


def is_on() -> bool:
    return workspace.get("table-set-aside", False)


def _record_name() -> str:
    """Name the record. It outlasts the table's choices, since rows stay seen if it is reopened."""
    return f"seen-{workspace.get('table-file')[:16]}"


def _record() -> dict[str, Any]:
    """Give the `checks` so far, and whether all rows were ever `in_view` of a pick by eye."""
    return workspace.get_from_any_tab(_record_name(), {"checks": [], "in_view": False})


def as_seen() -> dict[str, Any]:
    """Give the change to the choices that records a pick by eye with all rows in view."""
    return {_record_name(): _record() | {"in_view": True}}


def toggle(has_pick_by_eye: bool) -> None:
    def switch(is_wanted: bool) -> None:
        changes = {"table-set-aside": is_wanted} | (as_seen() if has_pick_by_eye else {})
        workspace.change(changes, forget=_PICKS if is_wanted else [])

    with widgets.tied("table-set-aside", is_on(), switch, width="content") as tie:
        st.toggle(
            tr("Set rows aside"),
            is_on(),
            help=tr(
                "This hides 30% of the rows, here and on the Diversity page, so that you can check "
                "one pick on them. Switch it on before you first pick by eye. It clears an earlier "
                "pick."
            ),
            **tie,
        )


def checked(chosen: ChosenTeam, pool: Pool) -> ChosenTeam:
    """Give the team with its check, if that was asked for. Until then, draw a button that asks."""
    review, is_by_eye = chosen.review, chosen.rule is None
    if review.aside is None:
        return chosen
    record, about = _record(), repr((pool.key, chosen.names, review.vote, review.aim))
    this, checks = hashlib.sha256(about.encode()).hexdigest()[:16], record["checks"]
    # The first check shows how those rows behave, and so guides every later pick.
    is_first_check = checks[:1] in ([], [this])
    were_seen = not is_first_check or (is_by_eye and record["in_view"])
    if this in checks:
        return chosen.checked(were_seen)

    def ask() -> None:
        now = _record()
        workspace.keep(
            _record_name(), now | {"checks": list(dict.fromkeys([*now["checks"], this]))}
        )

    if were_seen:
        label = tr("Score this team on them")
        help_ = tr("These rows were seen, so they give a score but no verdict.")
    else:
        label = tr("Check this team on them")
        help_ = tr("Only the first check gives a verdict.")
    with st.container(key="check", width="content"):
        st.button(
            label,
            f"check-{this}",
            help_,
            on_click=ask,
            type="secondary" if were_seen else "primary",
        )
    return chosen
