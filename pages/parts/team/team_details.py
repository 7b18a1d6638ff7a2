"""The Team page's tabs."""

from typing import Any

import streamlit as st

from ensdiv_core.messages import tr
from ensdiv_core.present.scores import scope_of_rates
from ensdiv_core.present.team import figures
from ensdiv_core.present.team import sentences as wording
from ensdiv_core.present.team import tables as team_tables
from ensdiv_core.team.review import ChosenTeam, Review
from pages.parts.common import charts, downloads, results, table, text, widgets
from pages.parts.diversity import classifiers
from pages.parts.last_steps import misses as missed_by_all
from pages.parts.last_steps.subject import Subject
from pages.parts.team import team_choice

_NO_SELECTION: dict[str, Any] = {"selection": {"rows": [], "columns": [], "cells": []}}


def leaderboard(chosen: ChosenTeam) -> None:
    own_rows = [row for row, line in enumerate(chosen.leaderboard) if line.kind == "team"]
    lines = team_tables.leaderboard(chosen)
    whole_names = {lines.cells.columns[0]: {"width": "medium"}}
    results.show(lines, "leaderboard", shaded=own_rows, column_config=whole_names)
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        text.aside(wording.leaderboard_note(chosen))
        if chosen.review.predictions.trainer and classifiers.may_add_search():
            help_ = tr(
                "This takes a finished search on the same folds. If there is none, one is started."
            )
            st.button(
                tr("Add MCSBFS"), "add-search", help_, classifiers.add_search, icon=":material/add:"
            )


def this_team(chosen: ChosenTeam) -> None:
    _scores(chosen)
    st.subheader(tr("What diversity is worth"), anchor=False)
    _decomposition(chosen)


def other_teams(chosen: ChosenTeam) -> None:
    _tried(chosen.review)
    _suggestions(chosen)
    _pairs(chosen)


def _scores(chosen: ChosenTeam) -> None:
    rates, task = team_tables.scores(chosen), chosen.review.predictions.task
    left, right = st.columns([3, 2], gap="large")
    with left:
        results.heading(rates, "team-scores")
        text.aside(wording.why_scores_differ(chosen))
        for column, (title, value) in zip(st.columns(5), rates.cells.iloc[0].items(), strict=False):
            column.metric(title, value)
        results.show(team_tables.confusion(chosen), "team-confusion")
        text.aside(
            tr("A tied vote goes to the class that comes first in this table."),
            scope_of_rates(task),
        )
    with right:
        signed, moves = st.column_config.NumberColumn(format="%+g"), team_tables.moves(chosen)
        changes = dict.fromkeys(moves.cells.columns[2:], signed)
        results.show(moves, "team-moves", column_config=changes)


def _decomposition(chosen: ChosenTeam) -> None:
    decomposition = chosen.decomposition
    text.say(wording.decomposition(decomposition))
    chart = figures.decomposition_chart(chosen)
    charts.show(chart, tr("From the members' loss to the team's"), "account")
    results.show(team_tables.weights(chosen), "team-weights")
    text.aside(wording.decomposition_note(decomposition))


def _pairs(chosen: ChosenTeam) -> None:
    review = chosen.review

    def add_or_remove(click: charts.Click) -> None:
        pair = set(review.pairs.loc[int(click.id or 0), ["first", "second"]])
        members = set(chosen.names)
        team_choice.adopt(members - pair if pair <= members else members | pair)

    charts.show(
        figures.kappa_error(chosen),
        tr("Kappa-error diagram: click a pair to add or remove it"),
        "kappa-error",
        tr(
            "Each point is a pair of classifiers. Good pairs lie low and to the left, since they "
            "are accurate and unlike each other."
        ),
        add_or_remove,
        repr(review.predictions.names),
    )


def misses(chosen: ChosenTeam, subject: Subject) -> None:
    missed_by_all.show(subject)
    if chosen.misses.empty:
        return
    charts.show(
        figures.missed_patterns(chosen),
        tr("Who misses together: a filled cell is a miss"),
        "misses",
        tr(
            "Each bar counts the rows that exactly the members below it miss. It is orange if the "
            "vote misses them too."
        ),
    )
    st.write(
        tr(
            "The vote is right on {accuracy:.1%} of the rows. At least one member is right on "
            "{ceiling:.1%} of them.",
            accuracy=chosen.rates.accuracy,
            ceiling=chosen.ceiling,
        )
    )
    rows = chosen.missed_rows(table.current().typed)
    label = tr("The {n:# row|# rows} that a member misses", n=len(rows))
    downloads.csv(rows, "missed-rows", label)
    with st.expander(tr("Show them")):
        text.rows(rows.iloc[:500, :100], height=260)


def _suggestions(chosen: ChosenTeam) -> None:
    with st.spinner(tr("Repeating each rule")):
        results.show(team_tables.suggestions(chosen.review), "team-suggestions")
    st.caption(
        tr(
            "Greedy adds what helps most. A rule's held-out score comes from repeating it on some "
            "rows and scoring it on the others."
        )
    )
    charts.show(
        figures.how_often_chosen(chosen),
        tr("How often each was chosen across the splits"),
        "chosen",
    )


def _tried(review: Review) -> None:
    teams = team_choice.tried(review.predictions.names)
    if not teams:
        st.write(tr("The teams that you pick by eye are listed here, to go back to."))
        return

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
