"""The Team page's card: what to use, how sure that is, and the buttons that act on it."""

from functools import partial

import streamlit as st

from ensdiv_core.messages import Message, paragraph, tr
from ensdiv_core.present.team import advice, moves
from ensdiv_core.team.review import ChosenTeam
from pages.parts.common import table, text, verdict
from pages.parts.common.verdict import Action
from pages.parts.diversity.pool import Pool
from pages.parts.team import set_aside, strong_set, team_choice, team_settings

TABS, TAKE_AWAY = "team-tabs", Message("Take it away")


def show(chosen: ChosenTeam, pool: Pool) -> None:
    lead, reasons, next_step = advice.answer(chosen)
    actions = _actions(chosen, pool)
    is_worth_a_click = chosen.verdict.advice != "none" or bool(actions[0].reason)
    is_taken = chosen.verdict.advice == "single" and chosen.is_the_best_single
    colour = "plain" if is_taken or actions[0].lead else verdict.colour_of(chosen.verdict)
    # How a fair score is made can wait for a reader who asks. A caveat on any other cannot.
    grounds, is_fair = advice.grounds(chosen), chosen.verdict.basis == "repeated"
    with verdict.card(actions[0].lead or lead, colour):
        st.markdown(text.plain(reasons), help=text.plain(grounds) if is_fair else None)
        if what_next := paragraph(next_step, actions[0].reason):
            st.markdown(f"**{text.plain(what_next)}**")
        verdict.buttons(actions, has_primary=is_worth_a_click)
        if chosen.verdict.advice == "none":
            label = tr("Check the label on the Data page")
            st.page_link("pages/data.py", label=label, icon=":material/arrow_back:")
        text.aside(None if is_fair else grounds)


def _actions(chosen: ChosenTeam, pool: Pool) -> list[Action]:
    """List what can be done next. The first is what leads to the best model."""
    move = suggested = None
    if name := chosen.advised_move:
        make = partial(team_choice.move, chosen, name)
        move = Action(moves.label(chosen, name), "move", make, subject=repr((chosen.names, name)))
    is_as_advised = chosen.rule == "single" and not chosen.better_suggestion
    if chosen.rule != "greedy" and not is_as_advised:
        follow = partial(team_choice.follow, "greedy")
        suggested = Action(Message("Take the suggestion"), "suggested", follow)
    better_team = suggested if chosen.better_suggestion else move
    check, other_set = set_aside.offer(chosen, pool), strong_set.offer(chosen, pool)
    with_a_reason = [action for action in (check, other_set) if action and action.reason]
    rare_class = _for_the_rare_class(chosen)
    actions = [better_team, *with_a_reason, _take(chosen), rare_class, suggested, check, other_set]
    return list(dict.fromkeys(action for action in actions if action))


def _for_the_rare_class(chosen: ChosenTeam) -> Action | None:
    """Offer the aim that finds a rare class, if the model seldom names one."""
    _, _, aim = team_settings.choices(chosen.review.predictions)
    if aim is None or chosen.verdict.advice == "none" or not advice.timid(chosen.verdict):
        return None
    label = Message("Find more of the rare class")
    return Action(label, "rare-class", partial(table.set_every_aim, "balanced_accuracy"))


def _take(chosen: ChosenTeam) -> Action:
    if chosen.verdict.advice == "none":
        return Action(Message("Take the model anyway"), "take-team", _open_the_files)
    if chosen.verdict.advice == "team" or chosen.is_the_best_single:
        return Action(Message("Take this model away"), "take-team", _open_the_files)
    return Action(Message("Take the single model"), "take-single", _take_the_single)


def _take_the_single() -> None:
    team_choice.follow("single")
    _open_the_files()


def _open_the_files() -> None:
    """Open the tab with the files. The browser scrolls there by itself, in into_view.js."""
    text.open_tab(TABS, TAKE_AWAY)
