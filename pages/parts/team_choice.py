"""Which team is chosen: a suggestion, or members picked by eye."""

from collections.abc import Collection

import streamlit as st

from ensdiv_core.measures.rates import AIMS
from ensdiv_core.team.jury import TEAM_AIMS, VOTES, Jury
from ensdiv_core.team.review import Pick, Review
from ensdiv_core.team.suggestions import SUGGESTIONS
from pages.parts import text, workspace
from pages.parts.classifiers import Pool

_MOST_TRIED = 30


def review(pool: Pool) -> Review:
    votes = VOTES if pool.guiding.has_probabilities else {"hard": VOTES["hard"]}
    help_ = "A hard vote counts the members' answers. A soft vote averages their probabilities; "
    vote = workspace.segments("Vote", "team-vote", votes, help=help_ + "the SVM's are calibrated.")
    usual = workspace.chosen("search-aim", "accuracy", AIMS)
    aim = workspace.select(
        "Aim", "team-aim", TEAM_AIMS, usual, width=180, help="The last three suit a rare class."
    )
    return _review(pool.key, vote, aim, pool)


@st.cache_resource(max_entries=32, ttl="30m", show_spinner=False)
def _review(key: str, vote: str, aim: str, _pool: Pool) -> Review:
    return Review(Jury(_pool.guiding, vote, aim))


def rule(names: Collection[str]) -> str | None:
    """None for a team that was picked by eye."""
    return (
        None if workspace.chosen("table-team", [], names) else workspace.get("team-rule", "greedy")
    )


def pick(review: Review) -> Pick:
    names = review.jury.predictions.names
    if chosen := rule(names):
        return review.suggested(chosen)
    return review.by_eye(review.jury.team_of(workspace.chosen("table-team", [], names)))


def suggestions(names: Collection[str]) -> None:
    def follow() -> None:
        workspace.keep("team-rule", st.session_state.suggestion or "greedy")
        workspace.keep("table-team", [])

    workspace.show("suggestion", rule(names))
    st.segmented_control(
        "Suggestion",
        SUGGESTIONS,
        format_func=lambda key: SUGGESTIONS[key].title,
        key="suggestion",
        on_change=follow,
        help="Or pick by eye: click the members below, or the points on a chart.",
    )


def members(current: Pick) -> None:
    workspace.show("members", current.names)
    st.pills(
        "Members",
        current.jury.predictions.names,
        selection_mode="multi",
        format_func=text.plain,
        key="members",
        on_change=lambda: adopt(st.session_state.members),
        label_visibility="collapsed",
    )


def adopt(names: Collection[str]) -> None:
    """A team keeps its last member."""
    if team := sorted(names):
        earlier = [other for other in workspace.get("table-teams-tried", []) if other != team]
        workspace.keep("table-teams-tried", [team, *earlier][:_MOST_TRIED])
        workspace.keep("table-team", team)


def tried(names: Collection[str]) -> list[list[str]]:
    return [team for team in workspace.get("table-teams-tried", []) if set(team) <= set(names)]
