"""What a user takes away from the Team page."""

from functools import partial

import streamlit as st

from ensdiv_core.candidates.stored import sampling_in_model
from ensdiv_core.export.commands import Flags, command
from ensdiv_core.export.reports import team_report
from ensdiv_core.runs.kinds.refits import Refit
from ensdiv_core.team.review import ChosenTeam
from ensdiv_core.wording.predictions import sentences
from pages.parts.common import table, take_away, text, workspace
from pages.parts.diversity.pool import Pool
from pages.parts.team import blending


def show(chosen: ChosenTeam, pool: Pool) -> None:
    if pool.is_growing:
        st.write("The team may still change. Wait for the training, or press **Stop** to keep it.")
        return
    task, trainer, repeat = pool.predictions.task, pool.predictions.trainer, _command(chosen, pool)
    report = partial(team_report, table.name(), chosen, pool.candidates, repeat)
    if trainer is None:
        left, right = take_away.columns()
        with left:
            take_away.report_and_command(report, repeat)
        with right:
            blending.show(chosen, pool)
        return
    members = [candidate for candidate in pool.candidates if candidate.name in chosen.names]
    refit = Refit(table.name(), table.current().layout, task, trainer, members, chosen.combiner)
    take_away.show(refit, report, repeat)
    text.aside(*sentences(sampling_in_model(members, len(task.y))))


def _command(chosen: ChosenTeam, pool: Pool) -> str:
    review = chosen.review
    how: Flags = {"rule": chosen.rule} if chosen.rule else {"member": chosen.names}
    # The command cannot know that rows were seen, and would give a verdict on them.
    is_fair = review.aside is not None and chosen.verdict.basis != "set aside but seen"
    how |= {"vote": review.vote, "aim": review.aim, "set_aside": is_fair}
    files = workspace.get("table-joined", [table.name()])
    return command("team", files, table.flags() | pool.flags | how)
