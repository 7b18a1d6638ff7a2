"""The Team page's verdict, with the button that acts on it."""

import streamlit as st

from ensdiv_core.present.team import sentences as wording
from ensdiv_core.team.review import ChosenTeam
from ensdiv_core.team_model.combiner import FITTED_VOTES
from pages.parts.common import text, verdict
from pages.parts.team import team_choice

TABS, TAKE_AWAY = "team-tabs", "Take it away"


def show(chosen: ChosenTeam) -> None:
    found, is_single = chosen.verdict, wording.is_the_single_model(chosen)
    if found.is_like_guessing:
        lead, figures = wording.answer(found)
        with verdict.card(lead, "worse"):
            text.say(figures)
        return
    lead, figures = wording.single_answer(chosen) if is_single else wording.answer(found)
    if chosen.combiner.vote in FITTED_VOTES:
        figures += (
            f" The weights are {wording.members(chosen)}. {wording.stacking(chosen)}".rstrip()
        )
    outcome = "plain" if is_single else found.outcome if found.is_held_out else "seen"
    if found.wins_on_accuracy and not is_single:
        outcome = "better"
    with verdict.card(lead, outcome):
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            text.say(figures)
            if outcome in ("unclear", "worse") or (is_single and chosen.rule != "single"):
                label, key, action = "Take the single model", "take-single", _take_the_single_model
            else:
                label, key, action = "Take this model away", "take-team", _open_the_files
            st.button(label, key, on_click=action, type="primary")
        if not is_single:
            text.aside(wording.grounds(chosen), wording.best_single(chosen))


def _take_the_single_model() -> None:
    team_choice.follow("single")
    _open_the_files()


def _open_the_files() -> None:
    """The browser scrolls there by itself, in into_view.js."""
    st.session_state[TABS] = TAKE_AWAY
