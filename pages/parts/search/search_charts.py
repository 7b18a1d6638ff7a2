"""A search's live charts: a member's archive, and held-out scores by members and by columns."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from ensdiv_core.messages import Message, paragraph, tr
from ensdiv_core.present.search import features as feature_words
from ensdiv_core.present.search import sentences as wording
from ensdiv_core.present.search.archive_figure import archive_chart
from ensdiv_core.present.search.curve_figures import column_count_curve, member_count_curve
from ensdiv_core.present.search.picked_point import with_pick
from ensdiv_core.runs.kinds import searches
from ensdiv_core.runs.kinds.searches import Snapshot
from ensdiv_core.search.events import Iteration
from ensdiv_core.search.member import features_of
from ensdiv_core.search.result import SearchResult
from ensdiv_core.search.selection import by_column_count
from ensdiv_core.search.settings import PARAMETERS
from pages.parts.common import charts, runs, text, workspace
from pages.parts.common.choices import Toggle
from pages.parts.search import picks

_ABOUT_THE_LINE = Message("The dashed line is the rival's fair score, as in the verdict.")
_ABOUT_THE_POINTS = Message("Each point is the first members of the team, scored on held-out rows.")
_ABOUT_THE_BANDS = Message(
    "Each fold's team is scored on rows that had no part in its search. The bands are one "
    "standard deviation over the folds."
)
_OTHER_MEASURES = Toggle("search-other-measures", Message("Other measures"), False)


def archive(chosen: picks.Picks, under_charts: DeltaGenerator) -> Iteration | None:
    """Draw the archive of the member being built or of the one called up, and return it."""
    now, team, place = chosen.taken, chosen.by_eye, st.container()
    result, settings = None if now.run.is_active else now.result, now.design.settings
    last = now.iteration or (now.rounds[-1].last_iteration if now.rounds else None)
    iteration = last
    if result:
        last, iteration = _called_up(now, result)
    member, is_last = iteration.member if iteration else 0, iteration is last
    subject = f"point-{now.run.id}-{member}"

    def inspect(click: charts.Click) -> None:
        st.session_state[subject] = None if click.id is None else int(click.id)

    is_final = is_last and member < len(now.rounds)
    chart = archive_chart(iteration, settings, is_final, now.task.features)
    if team and result and iteration and team.members.get(member) != result.team[member]:
        chart = with_pick(chart, iteration, team.members.get(member))
    with place:
        charts.show(
            chart,
            wording.archive_title(member, settings),
            "archive",
            wording.archive(settings),
            inspect if result and is_last else None,
            subject if result and is_last else "",
        )
    if result and iteration and is_last:
        with under_charts:
            if team:
                text.aside(feature_words.member_by_eye(team, member, result))
            else:
                text.aside(feature_words.just_found(now.rounds[: member + 1], now.task.features))
            picks.point_and_actions(chosen, iteration, st.session_state.get(subject))
    return iteration


def _called_up(now: Snapshot, result: SearchResult) -> tuple[Iteration, Iteration]:
    """Draw the controls of an ended search. Give a member's last iteration, and the one to show."""
    size, settings = result.size, now.design.settings
    # Within a budget, the members that add a column are those with a choice worth seeing.
    widths = [len(features_of(result.team[:n])) for n in range(1, size + 1)]
    usual = 1 + widths.index(widths[-1]) if settings.max_features else size
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        key = f"member-{now.run.id}-{size}"
        member = st.slider(tr("Member to show"), 1, size, usual, key=key) - 1 if size > 1 else 0
        may_replay = settings.is_current and settings.n_iterations > 1
        help_ = tr("Step through this member's iterations, in the archive and in the pheromone.")
        is_replayed = may_replay and st.toggle(tr("Replay"), key=f"replay-{now.run.id}", help=help_)
    last = now.rounds[member].last_iteration
    if not is_replayed:
        return last, last
    *earlier, _ = _iterations(now.run.id, member, result).values()
    by_number = {iteration.number: iteration for iteration in [*earlier, last]}
    return last, by_number[st.select_slider(tr("Iteration"), by_number)] if earlier else last


@st.cache_resource(
    max_entries=8, ttl="30m", show_spinner=Message("Running this member's search again")
)
def _iterations(run_id: str, member: int, _result: SearchResult) -> dict[int, Iteration]:
    return _result.replay(member)


def by_columns(chosen: picks.Picks, rival: tuple[str, float] | None) -> None:
    now, result, taken = chosen.whole, chosen.whole.result, chosen.taken.result
    settings, has_ended = now.design.settings, not now.run.is_active
    budget = min(settings.max_features, len(now.task.features))
    table, size = by_column_count(result) if result else None, taken.size if taken else 0
    charts.show(
        column_count_curve(table, budget, settings.aim, size, rival),
        tr("By columns: click a team") if has_ended else tr("By columns"),
        "column-curve",
        paragraph(_ABOUT_THE_POINTS, _ABOUT_THE_LINE),
        (lambda click: chosen.take(int(click.id or size))) if has_ended else None,
        now.run.id,
    )
    if result and has_ended:
        text.aside(feature_words.plateau(result))


def by_members(chosen: picks.Picks, rival: tuple[str, float] | None) -> None:
    now, taken = chosen.whole, chosen.taken.result
    result, settings, place = now.result, now.design.settings, st.container()
    shows_all, n_members = _OTHER_MEASURES.draw(), settings.team_size(len(now.task.features))
    if result and not now.run.is_active and settings.stops_by_itself:
        n_members = result.n_built
    marked = taken.size if taken and result and taken.size < result.n_built else None
    with place:
        charts.show(
            member_count_curve(
                result and result.curve, n_members, settings.aim, rival, shows_all, marked
            ),
            tr("Held-out scores by member count"),
            "curve",
            paragraph(_ABOUT_THE_BANDS, _ABOUT_THE_LINE),
        )
    if result and not now.run.is_active:
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            text.aside(wording.plateau(result))
            _extend(now, result)


def _extend(now: Snapshot, result: SearchResult) -> None:
    """Offer to build more members, if the search is done and the table has more subsets."""
    if now.run.state == "done" and not now.design.settings.is_current:
        runs.repeat_button(now.run)
        return
    min_size, max_size = result.n_built + 2, int(PARAMETERS["n_members"].high)
    settings = now.design.settings
    has_more_subsets = settings.team_size(len(now.task.features)) == settings.max_members
    if now.run.state != "done" or min_size > max_size or not has_more_subsets:
        return
    popover = st.popover(tr("Extend"), icon=":material/add:", key=f"extend-{now.run.id}")
    with popover, text.explained():
        counts = range(min_size, max_size + 1, 2)
        usual = counts.index(41 if min_size <= 41 else min(max_size, result.size + 20))
        count = st.selectbox(
            tr("Members in all"), counts, usual, key=f"extend-to-{now.run.id}-{min_size}"
        )
        if st.button(tr("Build the further members"), f"extend-start-{now.run.id}", type="primary"):
            searches.extend(workspace.store(), now.run, count)
            picks.Picks(now).take(result.size)
            st.rerun()
