"""How a search that has ended stands against the best single classifier."""

import streamlit as st

from ensdiv_core.errors import InputError
from ensdiv_core.messages import paragraph, tr
from ensdiv_core.present.glossary import explain
from ensdiv_core.present.team import advice
from ensdiv_core.runs import baselines
from ensdiv_core.runs.kinds.searches import Snapshot
from ensdiv_core.runs.kinds.trainings import Training
from ensdiv_core.search.settings import Settings
from ensdiv_core.team.baseline import Baseline, best_single_score
from pages.parts.common import runs, text, verdict, workspace
from pages.parts.diversity import classifiers, pool


def show(now: Snapshot, is_of_open_table: bool) -> None:
    """Show the comparison. It starts unasked only for a finished search on the open table."""
    if baselines.finished_training(workspace.store(), now) is None:
        training = baselines.training_for(workspace.store(), now)
        under_way = training.run()
        is_under_way = under_way is not None and under_way.is_active
        is_wanted = is_under_way or (is_of_open_table and now.run.state == "done")
        if is_wanted or st.button(
            tr("Compare it with single classifiers"), f"baseline-{now.run.id}"
        ):
            run = training.start(now.source.file, even_if_stopped=not is_wanted)
            if run is None or run.state == "done":
                st.rerun()
            runs.wait_for(run)
        return
    baseline = _baseline(now.run.id, len(now.rounds), now.task.positive, now)
    if baseline is None:
        return
    answer = advice.search_answer(baseline)
    with (
        verdict.card(answer.lead, verdict.colour_of(baseline.verdict), "baseline"),
        st.container(horizontal=True, vertical_alignment="center", wrap=False),
    ):
        about = paragraph(explain("advice", "verdict"), advice.search_grounds(baseline))
        st.markdown(text.plain(paragraph(answer.reasons, answer.next_step)), help=text.plain(about))
        if is_of_open_table and len(now.rounds) == now.run.n_steps and _has_the_same_folds(now):
            help_ = tr("This puts the search among the classifiers on Diversity and Team.")
            if st.button(tr("Set it beside your team"), f"to-team-{now.run.id}", help_):
                classifiers.add_search(now.run.id)
                st.switch_page("pages/team.py")


def best_single(now: Snapshot, is_of_open_table: bool) -> tuple[str, float] | None:
    """Give the best classifier's title and score. Training starts once there is a member."""
    if finished := baselines.finished_training(workspace.store(), now):
        about = finished.cv.digest, finished.run_id, now.task.positive, now.design.settings
        return _best_single(repr(about), finished, now.design.settings)
    training = baselines.training_for(workspace.store(), now)
    under_way = training.run()  # Another page may be waiting for other classifiers.
    is_free = under_way is None or not under_way.is_active
    if is_free and is_of_open_table and now.run.is_active and now.rounds:
        training.start(now.source.file)
    return None


@st.cache_resource(max_entries=24, ttl="30m", show_spinner=False)
def _best_single(key: str, _training: Training, _settings: Settings) -> tuple[str, float] | None:
    try:
        return best_single_score(_training.predictions(), _settings)
    except InputError:  # The comparison above the charts says why.
        return None


def _has_the_same_folds(now: Snapshot) -> bool:
    return pool.cross_validation(now.task).digest == now.cross_validation.digest


@st.cache_resource(max_entries=24, ttl="30m", show_spinner=False)
def _baseline(run_id: str, n_rounds: int, positive: int | None, _now: Snapshot) -> Baseline | None:
    return baselines.baseline_of(workspace.store(), _now)
