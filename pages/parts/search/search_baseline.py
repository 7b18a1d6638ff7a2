"""How a search stands against the best single classifier or, with a budget, the best selector."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace

import streamlit as st

from ensdiv_core.candidates.predictions import Predictions
from ensdiv_core.candidates.trainer import CrossValidation
from ensdiv_core.errors import InputError
from ensdiv_core.messages import paragraph, tr
from ensdiv_core.present.glossary import explain
from ensdiv_core.present.search import verdict as wording
from ensdiv_core.runs import baselines
from ensdiv_core.runs.kinds.searches import Snapshot
from ensdiv_core.runs.kinds.trainings import Training
from ensdiv_core.search.result import SearchResult
from ensdiv_core.team.baseline import Standing, columns_to_match, fair_score, standing_of
from ensdiv_core.team.rivals import Rivals, rivals_on
from pages.parts.common import runs, table, text, verdict, workspace
from pages.parts.common.downloads import Look
from pages.parts.diversity import classifiers, pool
from pages.parts.team import team_settings


def show(now: Snapshot, result: SearchResult, is_of_open_table: bool) -> bool:
    """Show the verdict on a search that has ended, and say whether there is one yet."""
    found = standing(now, result)
    if found:
        _card(found, now, is_of_open_table)
    if found is None or found.all_columns is None:
        _train_singles(now, is_of_open_table)
    return found is not None


def _card(found: Standing, now: Snapshot, is_of_open_table: bool) -> None:
    is_whole = len(now.rounds) == now.run.n_steps
    may_join = is_of_open_table and is_whole and _has_the_same_folds(now)
    # A model with a budget of columns is no rival of one that has them all.
    to_beat = _team_page_score(now) if may_join and not found.rivals else None
    has_joined = may_join and classifiers.has_search(now.run.id)
    if to_beat is None:
        answer, colour = wording.answer(found), verdict.colour_of(found.baseline.verdict)
    else:
        answer, colour = wording.beside_the_team_page(found, to_beat, has_joined), "plain"
    should_join = to_beat is not None and found.beats(to_beat) and not has_joined
    should_go_back = has_joined or (to_beat is not None and not should_join)
    with (
        verdict.card(answer.lead, colour, "baseline"),
        st.container(horizontal=True, vertical_alignment="center", wrap=False),
    ):
        about = paragraph(explain("advice", "verdict"), wording.grounds(found))
        where = tr("That model is under Take it away.") if found.advises_a_selector else None
        details = paragraph(answer.reasons, answer.next_step, where)
        st.markdown(text.plain(details), help=text.plain(about))
        if should_go_back and st.button(tr("Back to Team"), "back-to-team", type="primary"):
            st.switch_page("pages/team.py")
        if may_join and not has_joined:
            _offer_as_a_candidate(now, "primary" if should_join else "secondary")


def _offer_as_a_candidate(now: Snapshot, look: Look) -> None:
    help_ = tr("This puts the search among the classifiers on Diversity and Team.")
    if st.button(tr("Add it to your classifiers"), f"to-team-{now.run.id}", help_, type=look):
        classifiers.add_search(now.run.id)
        st.switch_page("pages/team.py")


def _team_page_score(now: Snapshot) -> float | None:
    """Give the fair score of what the Team page suggests, if its classifiers are trained."""
    if table.are_predictions().value:
        return None
    if (trained := pool.if_trained(now.task, classifiers.spec())) is None:
        return None
    with st.spinner(tr("Trying teams"), show_time=True):
        review = team_settings.review(trained, team_settings.spec(trained.predictions))
        return review.choose("greedy").verdict.advised_score_by(now.design.settings.aim)


def _has_the_same_folds(now: Snapshot) -> bool:
    return pool.cross_validation(now.task).digest == now.cross_validation.digest


def _train_singles(now: Snapshot, is_of_open_table: bool) -> None:
    """They start unasked only for a finished search on the open table."""
    training = baselines.training_for(workspace.store(), now)
    under_way = training.run()
    is_under_way = under_way is not None and under_way.is_active
    is_wanted = is_under_way or (is_of_open_table and now.run.state == "done")
    if is_wanted or st.button(tr("Compare it with single classifiers"), f"baseline-{now.run.id}"):
        run = training.start(now.source.file, even_if_stopped=not is_wanted)
        if run is None or run.state == "done":
            st.rerun()
        runs.wait_for(run)


def standing(now: Snapshot, result: SearchResult) -> Standing | None:
    singles, rivals = baselines.finished_training(workspace.store(), now), None
    if n_columns := columns_to_match(result):
        with st.spinner(tr("Scoring standard selectors on the same folds"), show_time=True):
            rivals = _rivals(now.cross_validation.digest, n_columns, now.cross_validation).result()
    about = now.run.id, len(now.rounds), now.task.positive, singles is None
    return _standing(repr(about), result, singles, rivals)


@st.cache_resource(max_entries=24, ttl="30m", show_spinner=False)
def _standing(
    key: str, _result: SearchResult, _singles: Training | None, _rivals: Rivals | None
) -> Standing | None:
    return standing_of(_result, _singles.predictions() if _singles else None, _rivals)


@st.cache_resource(max_entries=24, ttl="30m", show_spinner=False)
def _rivals(digest: str, n_columns: int, _cv: CrossValidation) -> Future[Rivals]:
    """Score the rivals in a thread of their own, so that the live charts go on."""
    thread = ThreadPoolExecutor(1)
    scored = thread.submit(rivals_on, _cv, n_columns)
    thread.shutdown(wait=False)
    return scored


def dashed_line(now: Snapshot, is_of_open_table: bool) -> tuple[str, float] | None:
    """Give the title and the score of the verdict's rival, once they are known.

    Its training starts once there is a member.
    """
    if now.result is None:
        return None
    budget, cv = now.design.settings.max_features, now.cross_validation
    if now.run.is_active:
        n_columns = budget if budget < len(now.task.features) else 0
    else:
        n_columns = columns_to_match(now.result)
    key, score = repr((now.run.id, now.task.positive, n_columns)), None
    if n_columns:
        if (rivals := _rivals(cv.digest, n_columns, cv)).done():
            score = _fair_score(key, lambda: rivals.result().predictions, now)
    elif singles := baselines.finished_training(workspace.store(), now):
        score = _fair_score(key, singles.predictions, now)
    elif is_of_open_table and now.run.is_active:
        training = baselines.training_for(workspace.store(), now)
        under_way = training.run()  # Another page may be waiting for other classifiers.
        if under_way is None or not under_way.is_active:
            training.start(now.source.file)
    return None if score is None else wording.rival_line(n_columns, score)


@st.cache_resource(max_entries=24, ttl="30m", show_spinner=False)
def _fair_score(key: str, _predictions: Callable[[], Predictions], _now: Snapshot) -> float | None:
    try:
        return fair_score(replace(_predictions(), task=_now.task), _now.design.settings)
    except InputError:  # The verdict's place says why.
        return None
