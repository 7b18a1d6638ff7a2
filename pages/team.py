"""Which should I combine, and is the team better than the best one alone?"""

from functools import partial

import streamlit as st

from ensdiv_core.messages import Message, tr
from ensdiv_core.present.diversity.predictions import scope, warnings
from ensdiv_core.present.team.moves import moves_chart, moves_note
from pages.parts.common import charts, opening, text
from pages.parts.diversity.pool import current
from pages.parts.last_steps import decide, reasons
from pages.parts.team import answer, set_aside, team_choice, team_details, team_files, team_settings

task = opening.task_or_offer(tr("Which should you combine, and does it help?"))
pool = current(task)
card = st.container()
members, settings = st.columns([7, 2], vertical_alignment="center")
with settings:  # First, since a setting may be the very thing that fails.
    panel = team_choice.settings(pool.predictions)
with card:
    with st.spinner(tr("Trying teams"), show_time=True):
        review = team_settings.review(pool, team_settings.spec(pool.predictions))
        chosen = set_aside.checked(team_choice.chosen(review), pool)
    answer.show(chosen, pool)
with members:
    team_choice.members(chosen)
with st.container(gap=None):
    panel.notice()
    team_choice.weights(chosen)
text.warn([*task.other_notices, *warnings(review.predictions)])

charts.show(
    moves_chart(chosen),
    tr("The next moves: click one to make it"),
    "moves",
    tr(
        "Each move is scored with weights that were fitted on other rows. A grey move changes "
        "the score by no more than one standard error, or by too little to matter."
    ),
    lambda click: team_choice.move(chosen, click.id or ""),
    repr((pool.key, chosen.names)),
)
text.aside(moves_note(chosen))

subject = team_files.subject_of(chosen, pool)
text.tabs(
    answer.TABS,
    {
        Message("Scores and errors"): partial(
            team_details.scores_and_errors, chosen, pool, subject
        ),
        Message("All teams"): partial(team_details.all_teams, chosen),
        Message("Decide"): partial(decide.with_probabilities, subject),
        Message("Reasons"): partial(reasons.show, subject),
        answer.TAKE_AWAY: partial(team_files.show, chosen, pool, subject),
    },
)
with st.container(horizontal=True, vertical_alignment="center"):
    text.aside(scope(review.predictions), *review.predictions.remarks, *task.guard_notices)
    st.page_link(
        "pages/diversity.py", label=tr("Change the classifiers"), icon=":material/arrow_back:"
    )
