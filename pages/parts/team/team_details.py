"""The Team page's tabs."""

from typing import Any

import pandas as pd
import streamlit as st

from ensdiv_core.figures import account
from ensdiv_core.figures import team as figures
from ensdiv_core.team.aims import TEAM_AIMS
from ensdiv_core.team.review import ChosenTeam, Review
from ensdiv_core.wording import team as wording
from ensdiv_core.wording.diversity import shown
from ensdiv_core.wording.scores import by_class, scope_of_rates, score
from ensdiv_core.words import counted
from pages.parts.common import charts, downloads, table, text, widgets
from pages.parts.diversity import classifiers
from pages.parts.last_steps import misses as missed_by_all
from pages.parts.last_steps.subject import Subject
from pages.parts.team import team_choice

_NO_SELECTION: dict[str, Any] = {"selection": {"rows": [], "columns": [], "cells": []}}


def leaderboard(chosen: ChosenTeam) -> None:
    lines = wording.leaderboard(chosen)
    is_team = [line.kind == "team" for line in chosen.leaderboard]
    marks = ["background-color: rgba(230, 159, 0, 0.2)" if mine else "" for mine in is_team]
    with st.container(key="leaderboard"):
        st.dataframe(lines.style.apply(lambda _: marks), hide_index=True, height="content")
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        text.aside(wording.leaderboard_note(chosen))
        if chosen.review.predictions.trainer and classifiers.may_add_search():
            help_ = "Takes a finished search on the same folds. If there is none, one is started."
            st.button(
                "Add MCSBFS", "add-search", help_, classifiers.add_search, icon=":material/add:"
            )
        downloads.csv(lines, "leaderboard", "CSV")


def scores(chosen: ChosenTeam) -> None:
    aim, rates, task = chosen.review.aim, chosen.rates, chosen.review.predictions.task
    metrics = {
        TEAM_AIMS[aim]: score(aim, chosen.score),
        "Precision": f"{rates.precision:.1%}",
        "Recall": f"{rates.recall:.1%}",
    }
    if len(chosen.team) > 1:
        metrics |= {
            "Q": shown(chosen.diversity.overall("q")),
            "Double fault": shown(chosen.diversity.overall("df")),
        }
    left, right = st.columns([3, 2], gap="large")
    with left:
        st.markdown("**While choosing**")
        text.aside(wording.why_scores_differ(chosen))
        for column, (title, value) in zip(st.columns(5), metrics.items(), strict=False):
            column.metric(title, value)
        st.dataframe(by_class(chosen.confusion, task.classes))
        text.aside(
            "A tied vote goes to the class that comes first in this table.", scope_of_rates(task)
        )
    with right:
        st.markdown("**What one move would change**")
        signed, moves = st.column_config.NumberColumn(format="%+g"), wording.moves(chosen)
        st.dataframe(moves, column_config=dict.fromkeys(moves.columns[1:], signed))


def diversity_account(chosen: ChosenTeam) -> None:
    found = chosen.account
    text.say(wording.account(found))
    chart = account.diversity_account(found)
    charts.show(chart, "From the members' loss to the team's", "account")
    st.dataframe(chart.numbers.round(4), height="content")
    text.aside(wording.account_note(found))


def pairs(chosen: ChosenTeam) -> None:
    review = chosen.review

    def add_or_remove(click: charts.Click) -> None:
        pair = set(review.pairs.loc[int(click.id or 0), ["First", "Second"]])
        members = set(chosen.names)
        team_choice.adopt(members - pair if pair <= members else members | pair)

    charts.show(
        figures.kappa_error(chosen),
        "Kappa-error diagram: click a pair in or out",
        "kappa-error",
        "One point for each pair of classifiers. Good pairs lie low and to the left: "
        "accurate, yet unalike.",
        add_or_remove,
        repr(review.predictions.names),
    )


def misses(chosen: ChosenTeam, subject: Subject) -> None:
    missed_by_all.show(subject)
    if chosen.misses.empty:
        return
    charts.show(
        figures.missed_patterns(chosen),
        "Who misses together: a filled cell is a miss",
        "misses",
        "Each bar counts the rows that exactly the members below it miss. It is orange if the vote "
        "misses them too.",
    )
    st.write(
        f"The vote is right on {chosen.rates.accuracy:.1%} of the rows. If any one right member "
        f"sufficed, it would be right on {chosen.ceiling:.1%}."
    )
    rows = chosen.missed_rows(table.current().typed)
    downloads.csv(rows, "missed-rows", f"The {counted(len(rows), 'row')} that a member misses")
    with st.expander("Show them"):
        text.rows(rows.iloc[:500, :100], height=260)


def suggestions(chosen: ChosenTeam) -> None:
    with st.spinner("Repeating each rule"):
        st.dataframe(wording.suggestions(chosen.review))
    st.caption(
        "Greedy adds what helps most. A rule's held-out score comes from repeating it on some rows "
        "and scoring it on the others."
    )
    charts.show(
        figures.how_often_chosen(chosen), "How often each was chosen across the splits", "chosen"
    )


def tried(review: Review) -> None:
    teams = team_choice.tried(review.predictions.names)
    if not teams:
        st.write("The teams that you pick by eye are listed here, to go back to.")
        return
    found = [review.scorer.score(review.scorer.team_of(names)) for names in teams]
    scored = pd.DataFrame({"Members": map(", ".join, teams), TEAM_AIMS[review.aim]: found}).round(4)

    def go_back(state: dict[str, Any]) -> None:
        for row in state["selection"]["rows"]:
            team_choice.adopt(teams[row])

    st.caption("Tick a team to go back to it. The scores come from the rows that guided the picks.")
    with widgets.tied("tried", _NO_SELECTION, go_back, teams) as tie:
        key, on_select = tie["key"], tie["on_change"]
        st.dataframe(
            scored, hide_index=True, key=key, on_select=on_select, selection_mode="single-row"
        )
