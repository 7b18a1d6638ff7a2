"""Which method does best, and which settings matter?"""

import streamlit as st

from ensdiv_core.messages import tr
from ensdiv_core.present.files.commands import compare_command
from ensdiv_core.present.settings import of_design
from ensdiv_core.runs.kinds import comparisons
from pages.parts.common import opening, runs, table, text
from pages.parts.compare import comparison_form, comparison_run, further_tables

task = opening.task_or_offer(tr("Which method does best, and which settings matter?"))
run = chosen = None
form = comparison_form.ComparisonForm()
with form.row, text.explained():
    tasks, files = further_tables.with_the_open_one(task)
    run = runs.latest("comparison", comparisons.subject_of(tasks, form.is_sweep))
    chosen = wanted = form.design()
    # The flags of one table would not fit the others.
    command = compare_command(files, table.flags() if len(tasks) == 1 else {}, wanted)
    runs.start_button(
        run,
        lambda: comparisons.request(tasks, wanted, form.scheduler, command),
        is_primary=run is None,
    )

if run:
    runs.other_settings(run, of_design(chosen) if chosen else {})
    runs.follow(run, comparison_run.draw)
elif form.is_sweep:
    st.info(
        tr(
            "Pick a parameter and a few values, and press **Start**. The search runs with each "
            "value on the same folds, and a chart shows the score and its spread."
        ),
        icon=":material/leaderboard:",
    )
else:
    st.info(
        tr(
            "Pick the methods, and press **Start**. Every method gets the same folds, and the "
            "results fill in as they come. To rerun the MCSBFS study, pick **Published** and "
            "**Both** under **More**."
        ),
        icon=":material/leaderboard:",
    )

if chosen and not (run and run.is_active):
    with form.row:
        comparison_form.time_needed(tasks, chosen)
