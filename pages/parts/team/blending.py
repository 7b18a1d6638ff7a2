"""The blend of the user's own models' predictions for a test set."""

import streamlit as st

from ensdiv_core.present.team.sentences import members, stacking
from ensdiv_core.tables.options import Options
from ensdiv_core.team.blend import blend, file_models
from ensdiv_core.team.review import ChosenTeam
from ensdiv_core.team_model.decisions import Decision
from ensdiv_core.words import counted
from pages.parts.common import downloads, text, uploads, workspace
from pages.parts.data import own_files
from pages.parts.diversity.pool import Pool

MAX_ROWS, MAX_COLUMNS = 500, 50


def show(chosen: ChosenTeam, pool: Pool, decision: Decision | None) -> None:
    st.markdown("**Blend your models' predictions for a test set**")
    label = "Upload one file, or one for each model, laid out like those that you opened."
    files = uploads.kept(label, "test-predictions", workspace.get("table-file"), is_multiple=True)
    if not files:
        return
    with text.explained():
        if not (named := own_files.with_models(files, file_models(pool.models))):
            return
        blended = blend(chosen, pool.models, named, Options(), decision)
        downloads.csv(blended, "blend", f"The blend for {counted(len(blended), 'row')}", "primary")
        text.aside(f"{members(chosen)}, by a {chosen.review.vote} vote.", stacking(chosen))
        text.rows(blended.iloc[:MAX_ROWS, :MAX_COLUMNS], hide_index=True, height=280)
