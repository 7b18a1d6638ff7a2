"""The Team page's verdict, with the button that acts on it."""

import streamlit as st

from ensdiv_core.messages import Message, paragraph, tr
from ensdiv_core.present.team import sentences as wording
from ensdiv_core.team.review import ChosenTeam
from ensdiv_core.team.verdict import Verdict
from ensdiv_core.team_model.combiner import FITTED_VOTES
from pages.parts.common import text, verdict
from pages.parts.team import team_choice

TABS, TAKE_AWAY = "team-tabs", Message("Take it away")


def show(chosen: ChosenTeam) -> None:
    if chosen.verdict.is_like_guessing:
        lead, figures = wording.answer(chosen.verdict)
        with verdict.card(lead, "worse"):
            text.say(figures)
        return
    is_single = wording.is_the_single_model(chosen)
    lead, figures = wording.single_answer(chosen) if is_single else wording.answer(chosen.verdict)
    if chosen.combiner.vote in FITTED_VOTES:
        weights = Message("The weights are {members}.", members=wording.members(chosen))
        figures = paragraph(figures, weights, wording.stacking(chosen))
    outcome = "plain" if is_single else _outcome(chosen.verdict)
    with verdict.card(lead, outcome):
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            text.say(figures)
            if outcome in ("unclear", "worse") or (is_single and chosen.rule != "single"):
                label, key, action = tr("Take the single model"), "take-single", _take_the_single
            else:
                label, key, action = tr("Take this model away"), "take-team", _open_the_files
            st.button(label, key, on_click=action, type="primary")
        if not is_single:
            text.aside(wording.grounds(chosen), wording.best_single(chosen))


def _outcome(team_verdict: Verdict) -> str:
    """Give the outcome that colours the card."""
    if team_verdict.wins_on_accuracy:
        return "better"
    return team_verdict.outcome if team_verdict.is_held_out else "seen"


def _take_the_single() -> None:
    team_choice.follow("single")
    _open_the_files()


def _open_the_files() -> None:
    """Open the tab with the files. The browser scrolls there by itself, in into_view.js."""
    text.open_tab(TABS, TAKE_AWAY)
