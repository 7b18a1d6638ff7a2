"""The runs that ensdiv starts by itself: trainings and refits."""

import streamlit as st

from ensdiv_core.runs.kinds import trainings
from ensdiv_core.runs.store import Run
from ensdiv_core.wording.predictions import notices, scope
from pages.parts.common import runs, take_away, text, workspace


def training(run: Run) -> None:
    kept = "They are kept so that nothing is trained twice. It is safe to delete them."
    runs.state(run, f"{run.headline}. {kept}" if run.headline else None)
    if run.state == "done":
        predictions = trainings.load(workspace.store(), run).predictions()
        st.dataframe(predictions.scores.round(3), height="content")
        text.aside(scope(predictions), *notices(predictions))


def refit(run: Run) -> None:
    left, right = st.columns(2, gap="large")
    with left:
        take_away.model(run, right)
