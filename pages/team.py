"""Which should I combine, and is the team better than the best one alone?"""

from functools import partial

import streamlit as st

from ensdiv_core.messages import Message, paragraph, tr
from ensdiv_core.present.diversity.predictions import scope, warnings
from ensdiv_core.present.glossary import explain
from ensdiv_core.present.team.figures import all_teams, classifier_map
from pages.parts.common import charts, table, text
from pages.parts.diversity.pool import current
from pages.parts.last_steps import tabs as last_steps
from pages.parts.team import answer, best_team, set_aside, team_choice, team_details, team_files

task = table.task_or_offer(tr("Which should you combine, and does it help?"))
best_team.offer(task)
pool = current(task)
names = pool.predictions.names
with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
    team_choice.suggestions(names)
    try:
        review = team_choice.review(pool)
    finally:  # Setting rows aside may be the very thing that fails.
        set_aside.toggle(has_pick_by_eye=bool(team_choice.by_eye(names)))
    checking = st.container()
with st.spinner(tr("Trying teams"), show_time=True):
    chosen, landscape = team_choice.chosen(review), review.landscape
with checking:
    chosen = set_aside.checked(chosen, pool)

team_choice.members(chosen)
answer.show(chosen)
text.warn([*task.notices, *warnings(review.predictions)])

left, right = st.columns(2, gap="medium")
with left:
    charts.show(
        classifier_map(chosen),
        tr("Click a classifier to add or remove it"),
        "classifier-map",
        tr(
            "Members are filled. Good members lie high and to the right, since they are accurate "
            "and unlike the others. Classifiers that tie are drawn side by side."
        ),
        lambda click: team_choice.adopt(set(chosen.names) ^ {click.id or ""}),
    )
with right:
    if landscape.is_complete:
        title = tr("All {n:,} teams: click one to take it", n=len(landscape.teams))
    else:
        title = tr("{n:,} teams from a search: click one to take it", n=len(landscape.teams))
    luck = Message(
        "The best of so many teams is partly lucky, so a team that you pick here gets a verdict "
        "only from rows that were set aside."
    )
    charts.show(
        all_teams(chosen),
        title,
        "all-teams",
        paragraph(explain("pareto_front"), luck),
        lambda click: team_choice.adopt(
            review.scorer.names_of(landscape.teams[int(click.id or 0)])
        ),
        repr((pool.key, review.vote, review.aim, set_aside.is_on())),
    )

subject = team_files.subject_of(chosen, pool)
text.tabs(
    answer.TABS,
    {
        Message("Leaderboard"): partial(team_details.leaderboard, chosen),
        **last_steps.views(subject),
        Message("Missed rows"): partial(team_details.misses, chosen, subject),
        answer.TAKE_AWAY: partial(team_files.show, chosen, pool, subject),
        Message("This team"): partial(team_details.this_team, chosen),
        Message("Other teams"): partial(team_details.other_teams, chosen),
    },
)
with st.container(horizontal=True, vertical_alignment="center"):
    text.aside(scope(review.predictions), *review.predictions.remarks)
    st.page_link(
        "pages/diversity.py", label=tr("Change the classifiers"), icon=":material/arrow_back:"
    )
