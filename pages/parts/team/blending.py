"""The blend of the user's own models' predictions for a test set."""

import streamlit as st

from ensdiv_core.messages import tr
from ensdiv_core.present.team.sentences import VOTE_NAMES, how_it_votes, members
from ensdiv_core.tables.options import Options
from ensdiv_core.team.blend import blend, file_models
from ensdiv_core.team.review import ChosenTeam
from ensdiv_core.team_model.decisions import Decision
from pages.parts.common import downloads, text, uploads, workspace
from pages.parts.data import own_files
from pages.parts.diversity.pool import Pool

MAX_ROWS, MAX_COLUMNS = 500, 50


def show(chosen: ChosenTeam, pool: Pool, decision: Decision | None) -> None:
    st.markdown(tr("**Blend your models' predictions for a test set**"))
    label = tr("Upload one file, or one for each model, laid out like those that you opened.")
    files = uploads.kept(label, "test-predictions", workspace.get("table-file"), is_multiple=True)
    if not files:
        return
    with text.explained():
        if not (named := own_files.with_models(files, file_models(pool.models))):
            return
        blended = blend(chosen, pool.models, named, Options(), decision)
        title = tr("The blend for {n:# row|# rows}", n=len(blended))
        downloads.csv(blended, "blend", title, "primary")
        team = tr(
            "{members}, by {vote}.", members=members(chosen), vote=VOTE_NAMES[chosen.review.vote]
        )
        text.aside(team, how_it_votes(chosen))
        text.rows(blended.iloc[:MAX_ROWS, :MAX_COLUMNS], hide_index=True, height=280)
