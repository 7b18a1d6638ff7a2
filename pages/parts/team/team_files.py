"""The chosen team as the subject of the last steps, and what a user takes away of it."""

from dataclasses import replace
from functools import partial

import streamlit as st

from ensdiv_core.present.files.commands import Flags, command, goal_flags
from ensdiv_core.runs.kinds.refits import Refit
from ensdiv_core.team.decision.goals import Goal
from ensdiv_core.team.held_out import HeldOut, of_team
from ensdiv_core.team.review import ChosenTeam
from pages.parts.common import table, text, workspace
from pages.parts.diversity.pool import Pool
from pages.parts.last_steps import take_away
from pages.parts.last_steps.subject import Subject
from pages.parts.team import blending, scores


def subject_of(chosen: ChosenTeam, pool: Pool) -> Subject:
    review, task = chosen.review, pool.predictions.task
    key = repr((pool.key, *review.settings, review.aside is None, chosen.rule, chosen.team))
    held_out = partial(_held_out, key, chosen)
    subject = Subject(key, task, held_out, table.current().typed, follows_the_table=True)
    if pool.training is None:
        return subject
    recipe = chosen.recipe(pool.candidates)
    return replace(
        subject,
        refit=Refit(table.name(), table.current().layout, task, recipe),
        training=replace(pool.training, candidates=recipe.members),
        is_growing=pool.is_growing,
    )


@st.cache_resource(max_entries=16, ttl="30m", show_spinner=False)
def _held_out(key: str, _chosen: ChosenTeam) -> HeldOut:
    return of_team(_chosen)


def show(chosen: ChosenTeam, pool: Pool, subject: Subject) -> None:
    report = scores.report(chosen, pool, subject)
    if pool.is_growing:
        st.write(str(take_away.STILL_GROWING))
    elif subject.refit:
        take_away.show(subject, report, partial(_command, chosen, pool))
        text.aside(*subject.refit.recipe.sampling(len(subject.task.y)))
    elif outcome := take_away.decision(subject):
        left, right = take_away.columns()
        with left:
            take_away.report_and_command(report, outcome, _command(chosen, pool, outcome.goal))
        with right:
            blending.show(chosen, pool, outcome.own_decision)


def _command(chosen: ChosenTeam, pool: Pool, goal: Goal) -> str:
    review = chosen.review
    how: Flags = {"rule": chosen.rule} if chosen.rule else {"member": chosen.names}
    # The command cannot know that rows were seen, and would give a verdict on them.
    were_seen = chosen.verdict.basis == "set aside but seen"  # untranslated
    is_fair = review.aside is not None and not were_seen
    how |= {"vote": review.vote, "meta_learner": review.meta_learner}
    how |= {"aim": review.aim, "set_aside": is_fair}
    files = workspace.get("table-joined", [table.name()])
    if pool.training and (test_file := scores.uploaded()):
        how |= {"test": test_file.name}
    how |= goal_flags(goal, pool.predictions.task)
    return command("team", files, table.flags() | pool.flags | how)
