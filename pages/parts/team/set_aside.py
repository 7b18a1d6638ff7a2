"""Rows that are set aside to check a pick, and the record of what has been seen of them."""

import hashlib
from typing import Any

import streamlit as st

from ensdiv_core.messages import Message, tr
from ensdiv_core.team.review import ChosenTeam
from pages.parts.common import widgets, workspace
from pages.parts.common.verdict import Action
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


def _digest(chosen: ChosenTeam, pool: Pool) -> str:
    about = repr((pool.key, chosen.names, *chosen.review.settings))
    return hashlib.sha256(about.encode()).hexdigest()[:16]


def _were_seen(chosen: ChosenTeam, pool: Pool) -> bool:
    """The first check shows how those rows behave, and so guides every later pick."""
    record = _record()
    is_first_check = record["checks"][:1] in ([], [_digest(chosen, pool)])
    return not is_first_check or (chosen.rule is None and record["in_view"])


def checked(chosen: ChosenTeam, pool: Pool) -> ChosenTeam:
    """Give the team with its check, if that was asked for."""
    is_asked = chosen.review.aside is not None and _digest(chosen, pool) in _record()["checks"]
    return chosen.checked(_were_seen(chosen, pool)) if is_asked else chosen


def offer(chosen: ChosenTeam, pool: Pool) -> Action | None:
    """Offer the check, if rows are set aside and this team has not had it."""
    this = _digest(chosen, pool)
    if chosen.review.aside is None or this in _record()["checks"]:
        return None

    def ask() -> None:
        now = _record()
        workspace.keep(
            _record_name(), now | {"checks": list(dict.fromkeys([*now["checks"], this]))}
        )

    if _were_seen(chosen, pool):
        return Action(Message("Score it on the rows set aside"), "check", ask, subject=this)
    reason = Message(
        "The rows that are set aside can check one team, so check it once it is final."
    )
    return Action(Message("Check it on the rows set aside"), "check", ask, reason, this)
