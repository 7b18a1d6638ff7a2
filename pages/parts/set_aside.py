"""Rows that are set aside to check a pick, and the record of what has been seen of them."""

import hashlib

import streamlit as st

from ensdiv_core.team.jury import Jury
from ensdiv_core.team.review import Pick
from ensdiv_core.team.verdict import Verdict, check
from pages.parts import widgets, workspace
from pages.parts.classifiers import Pool


def is_on() -> bool:
    return workspace.get("table-set-aside", False)


def _record_name() -> str:
    """It outlasts the table's own choices, since opening the file again unsees nothing."""
    return f"seen-{workspace.get('table-file')[:16]}"


def _record() -> dict[str, list]:
    """The `checks` that were made, and the `teams` that were picked with all rows in view."""
    return workspace.get(_record_name(), {"checks": [], "teams": []})


def with_seen_team(names: list[str]) -> dict[str, dict[str, list]]:
    """The change to the choices that records a team as picked with all rows in view."""
    record, team = _record(), sorted(names)
    if not team or team in record["teams"]:
        return {}
    return {_record_name(): record | {"teams": [*record["teams"], team]}}


def toggle(picked_by_eye: list[str]) -> None:
    def switch(is_wanted: bool) -> None:
        changes = {"table-set-aside": is_wanted} | with_seen_team(picked_by_eye)
        workspace.change(changes, forget=["table-team"] if is_wanted else [])

    with widgets.tied("table-set-aside", is_on(), switch, width="content") as tie:
        st.toggle(
            "Set rows aside",
            is_on(),
            help="Hides 30% of the rows here and on the Diversity page, to check one pick on. A "
            "team that you have picked by eye is cleared, since those rows guided it.",
            **tie,
        )


def verdict(pick: Pick, pool: Pool, is_by_eye: bool) -> Verdict:
    """The check of this pick if it was asked for, and until then a button that asks for it."""
    if pool.aside is None:
        return pick.verdict
    jury, record = pick.jury, _record()
    about = repr((pool.key, pick.names, jury.vote, jury.aim))
    this, checks = hashlib.sha256(about.encode()).hexdigest()[:16], record["checks"]
    # The first check shows how those rows behave, and so guides every later pick.
    were_seen = checks[:1] not in ([], [this]) or (
        is_by_eye and sorted(pick.names) in record["teams"]
    )
    if this in checks:
        return check(pick.team, jury, Jury(pool.aside, jury.vote, jury.aim), were_seen)

    def ask() -> None:
        now = _record()
        workspace.keep(
            _record_name(), now | {"checks": list(dict.fromkeys([*now["checks"], this]))}
        )

    with st.container(key="check", width="content"):
        st.button(
            "Score this team on them" if were_seen else "Check this team on them",
            f"check-{this}",
            "These rows were seen, so they give a score but no verdict."
            if were_seen
            else "Only the first check gives a verdict.",
            on_click=ask,
            type="secondary" if were_seen else "primary",
        )
    return pick.verdict
