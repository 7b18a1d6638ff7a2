"""Which should I combine, and is the team better than the best one alone?"""

from functools import partial

import streamlit as st

from ensdiv_core.export.commands import Flags, command
from ensdiv_core.export.model import SavedModel
from ensdiv_core.export.reports import team_report
from ensdiv_core.figures.team import all_teams, classifier_map
from ensdiv_core.models.out_of_fold import sampling_notices
from ensdiv_core.team.model import fit_team
from pages.parts import (
    charts,
    classifiers,
    set_aside,
    table,
    take_away,
    team_choice,
    team_details,
    text,
)

task = table.task_or_offer("Which should you combine, and does it help?")
pool = classifiers.pool(task)
names = pool.guiding.names
with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
    team_choice.suggestions(names)
    review = team_choice.review(pool)
    set_aside.toggle(has_pick_by_eye=bool(team_choice.by_eye(names)))
    checking = st.container()
with st.spinner("Trying teams", show_time=True):
    pick, landscape = team_choice.pick(review), review.landscape
with checking:
    verdict = set_aside.verdict(pick, pool, is_by_eye=team_choice.rule(names) is None)
jury = review.jury
team_key, subject = repr((pool.key, pick.names, jury.vote)), repr((pool.key, jury.vote, jury.aim))

team_choice.members(pick)
with st.container(key="verdict", gap=None):
    st.markdown(f"**{text.plain(verdict.sentence)}**")
    text.aside(verdict.grounds, pick.remark)
text.warn([*task.notices, *pool.guiding.notices, *pool.guiding.rare_class()])

left, right = st.columns(2, gap="medium")
with left:
    charts.show(
        classifier_map(review, pick),
        "Classifiers: click one in or out",
        "classifier-map",
        "Members are filled. Good members lie high and to the right: accurate, and "
        "unlike the others. Classifiers that tie are drawn side by side.",
        lambda click: team_choice.adopt(set(pick.names) ^ {click.id or ""}),
    )
with right:
    count = f"{len(landscape.teams):,} teams"
    charts.show(
        all_teams(review, pick),
        f"All {count}: click to adopt"
        if landscape.is_complete
        else f"{count} from a search: click to adopt",
        "all-teams",
        "No team beats one on the Pareto front in both score and disagreement. The top of so many "
        "is partly luck, so a team picked here gets a verdict only from rows set aside.",
        lambda click: team_choice.adopt(jury.names_of(landscape.teams[int(click.id or 0)])),
        subject,
    )


def take() -> None:
    members = [recipe for recipe in pool.recipes if recipe.name in pick.names]
    rule, layout = team_choice.rule(names), table.current().layout
    how: Flags = {"rule": rule} if rule else {"member": pick.names}
    # The command cannot know that rows were seen, and would give a verdict on them.
    is_fair = pool.aside is not None and verdict.basis != "set aside but seen"
    how |= {"vote": jury.vote, "aim": jury.aim, "set_aside": is_fair}
    repeat = command("team", [table.name()], table.flags() | pool.flags | how)

    def fit() -> SavedModel:
        return SavedModel.of(fit_team(task, members, pool.trainer, jury.vote), task, layout)

    about = table.name(), review, pick, verdict, pool.recipes, pool.trainer.seed, repeat
    take_away.show(
        team_key, fit if members else None, partial(team_report, *about), repeat, table.name()
    )
    text.aside(*sampling_notices(members, len(task.y)))


text.tabs(
    "team-tabs",
    {
        "This team": partial(team_details.scores, pick, verdict),
        "Pairs": partial(team_details.pairs, review, pick),
        "Missed rows": partial(team_details.misses, pick),
        "Suggestions": partial(team_details.suggestions, review, pick),
        "Tried so far": partial(team_details.tried, review),
        "Take it away": take,
    },
)
with st.container(horizontal=True, vertical_alignment="center"):
    text.aside(pool.guiding.scope)
    st.page_link("pages/diversity.py", label="Change the classifiers", icon=":material/grid_view:")
