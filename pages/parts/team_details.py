"""The Team page's tabs."""

from typing import Any

import pandas as pd
import streamlit as st

from ensdiv_core.figures import team as figures
from ensdiv_core.measures.explain import shown
from ensdiv_core.team.jury import TEAM_AIMS
from ensdiv_core.team.review import Pick, Review
from ensdiv_core.team.verdict import Verdict
from ensdiv_core.words import counted
from pages.parts import charts, downloads, table, team_choice, text, widgets

_NO_SELECTION: dict[str, Any] = {"selection": {"rows": [], "columns": [], "cells": []}}


def scores(pick: Pick, verdict: Verdict) -> None:
    aim, rates = TEAM_AIMS[pick.jury.aim], pick.rates
    metrics = {
        aim: f"{pick.score:.1%}",
        "Precision": f"{rates.precision:.1%}",
        "Recall": f"{rates.recall:.1%}",
    }
    if len(pick.team) > 1:
        metrics |= {
            "Q": shown(pick.diversity.overall("q")),
            "Double fault": shown(pick.diversity.overall("df")),
        }
    left, right = st.columns([3, 2], gap="large")
    with left:
        st.markdown("**While choosing**")
        text.aside(pick.why_scores_differ(verdict))
        for column, (title, value) in zip(st.columns(5), metrics.items(), strict=False):
            column.metric(title, value)
        st.dataframe(pick.confusion)
        text.aside(
            "A tied vote goes to the class that comes first in this table.",
            pick.jury.predictions.task.scope_of_rates,
        )
    with right:
        st.markdown("**What one move would change**")
        signed = st.column_config.NumberColumn(format="%+.2f")
        changes = pick.changes
        st.dataframe(changes, column_config=dict.fromkeys(changes.columns[1:], signed))


def pairs(review: Review, pick: Pick) -> None:
    def add_or_remove(click: charts.Click) -> None:
        pair = set(review.pairs.loc[int(click.id or 0), ["First", "Second"]])
        members = set(pick.names)
        team_choice.adopt(members - pair if pair <= members else members | pair)

    charts.show(
        figures.kappa_error(review, pick),
        "Kappa-error diagram: click a pair in or out",
        "kappa-error",
        "One point for each pair of classifiers. Good pairs lie low and to the left: "
        "accurate, yet unalike.",
        add_or_remove,
        repr(review.jury.predictions.names),
    )


def misses(pick: Pick) -> None:
    st.write(
        f"The vote is right on {pick.rates.accuracy:.1%} of the rows. If any one right member "
        f"sufficed, it would be right on {pick.ceiling:.1%}: that is the ceiling."
    )
    if not pick.misses.empty:
        charts.show(
            figures.missed_patterns(pick), "Who misses together: a filled cell is a miss", "misses"
        )
        rows = pick.missed_rows(table.current().typed)
        downloads.csv(rows, "missed-rows", f"The {counted(len(rows), 'row')} that a member misses")
        text.rows(rows.iloc[:500, :100], height=260)


def suggestions(review: Review, pick: Pick) -> None:
    with st.spinner("Repeating each rule"):
        st.dataframe(review.suggestions())
    st.caption(
        "Greedy adds what helps most. A rule's held-out score comes from repeating it on some rows "
        "and scoring it on the others."
    )
    charts.show(
        figures.how_often_chosen(pick), "How often each was chosen across the repeats", "chosen"
    )


def tried(review: Review) -> None:
    teams = team_choice.tried(review.jury.predictions.names)
    if not teams:
        st.write("The teams that you pick by eye are listed here, to go back to.")
        return
    found = [review.jury.score_one(review.jury.team_of(names)) for names in teams]
    scored = pd.DataFrame(
        {"Members": map(", ".join, teams), TEAM_AIMS[review.jury.aim]: found}
    ).round(4)

    def go_back(state: dict[str, Any]) -> None:
        for row in state["selection"]["rows"]:
            team_choice.adopt(teams[row])

    st.caption("Tick a team to go back to it. The scores come from the rows that guided the picks.")
    with widgets.tied("tried", _NO_SELECTION, go_back, teams) as tie:
        key, on_select = tie["key"], tie["on_change"]
        st.dataframe(
            scored, hide_index=True, key=key, on_select=on_select, selection_mode="single-row"
        )
