"""The Team page's tabs."""

from functools import partial
from typing import Any

import streamlit as st

from ensdiv_core.messages import tr
from ensdiv_core.present.diversity.sentences import shown
from ensdiv_core.present.team import figures
from ensdiv_core.present.team import sentences as wording
from ensdiv_core.present.team import tables as team_tables
from ensdiv_core.team.review import ChosenTeam, Review
from pages.parts.common import charts, results, text, widgets
from pages.parts.diversity import classifiers
from pages.parts.diversity import errors as error_map
from pages.parts.diversity.pool import Pool
from pages.parts.last_steps import misses
from pages.parts.last_steps.subject import Subject
from pages.parts.team import scores, team_choice, team_settings

_NO_SELECTION: dict[str, Any] = {"selection": {"rows": [], "columns": [], "cells": []}}


def scores_and_errors(chosen: ChosenTeam, pool: Pool, subject: Subject) -> None:
    scores.show(chosen, pool, subject)
    text.folded("fold-misses", tr("Who misses which rows"), partial(_misses, chosen, subject))
    text.folded("fold-diversity", tr("What diversity is worth"), partial(_decomposition, chosen))


def _misses(chosen: ChosenTeam, subject: Subject) -> None:
    error_map.show(chosen)
    text.aside(team_settings.set_by_the_goal(chosen.review.predictions))
    misses.show(subject)


def all_teams(chosen: ChosenTeam) -> None:
    _landscape(chosen)
    _leaderboard(chosen)
    text.folded("fold-rules", tr("What the other rules pick"), partial(_suggestions, chosen.review))
    if team_choice.tried(chosen.review.predictions.names):
        text.folded("fold-tried", tr("Your earlier picks"), partial(_tried, chosen.review))


def _landscape(chosen: ChosenTeam) -> None:
    review = chosen.review
    with st.spinner(tr("Trying teams"), show_time=True):
        teams = review.landscape.teams
    if review.landscape.is_complete:
        title = tr("All {n:,} teams: click one to take it", n=len(teams))
    else:
        title = tr("{n:,} teams from a search: click one to take it", n=len(teams))
    charts.show(
        figures.all_teams(chosen),
        title,
        "all-teams",
        on_click=lambda click: team_choice.adopt(review.scorer.names_of(teams[int(click.id or 0)])),
        subject=repr((review.predictions.names, teams)),
    )
    text.aside(wording.all_teams_note(review))


def _leaderboard(chosen: ChosenTeam) -> None:
    own_rows = [row for row, line in enumerate(chosen.leaderboard) if line.kind == "team"]
    lines = team_tables.leaderboard(chosen)
    whole_names = {lines.cells.columns[0]: {"width": "medium"}}
    results.show(lines, "leaderboard", shaded=own_rows, column_config=whole_names)
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        text.aside(lines.note)
        if chosen.review.predictions.trainer and classifiers.may_add_search():
            help_ = tr(
                "This takes a finished search on the same folds. If there is none, one is started."
            )
            st.button(
                tr("Add MCSBFS"), "add-search", help_, classifiers.add_search, icon=":material/add:"
            )


def _decomposition(chosen: ChosenTeam) -> None:
    decomposition = chosen.decomposition
    text.say(wording.decomposition(decomposition))
    if len(chosen.team) > 1:
        q, double_fault = (shown(chosen.diversity.overall(key)) for key in ("q", "df"))
        text.aside(tr("The members' Q is {q}, and their double fault {df}.", q=q, df=double_fault))
    chart = figures.decomposition_chart(chosen)
    charts.show(chart, tr("From the members' loss to the team's"), "account")
    results.show(team_tables.weights(chosen), "team-weights")
    text.aside(wording.decomposition_note(decomposition))


def _suggestions(review: Review) -> None:
    with st.spinner(tr("Repeating each rule")):
        rules = team_tables.suggestions(review)
    results.show(rules, "team-suggestions")
    text.aside(rules.note)


def _tried(review: Review) -> None:
    teams = team_choice.tried(review.predictions.names)

    def go_back(state: dict[str, Any]) -> None:
        for row in state["selection"]["rows"]:
            team_choice.adopt(teams[row])

    st.caption(
        tr("Tick a team to go back to it. The scores come from the rows that guided the picks.")
    )
    with widgets.tied("tried", _NO_SELECTION, go_back, teams) as tie:
        scored = team_tables.tried(review, teams)
        results.heading(scored, "teams-tried")
        results.grid(
            scored, key=tie["key"], on_select=tie["on_change"], selection_mode="single-row"
        )
