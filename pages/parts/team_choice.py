"""Which team is chosen: a suggestion, or members picked by eye."""

from collections.abc import Collection

import streamlit as st

from ensdiv_core.team.jury import TEAM_AIMS, VOTES, Jury
from ensdiv_core.team.review import Pick, Review
from ensdiv_core.team.suggestions import SUGGESTIONS
from pages.parts import set_aside, table, text, widgets, workspace
from pages.parts.choices import Select
from pages.parts.classifiers import Pool

_MOST_TRIED = 30


def review(pool: Pool) -> Review:
    votes = VOTES if pool.guiding.has_probabilities else {"hard": VOTES["hard"]}
    help_ = "A hard vote counts the members' answers. A soft vote averages their probabilities; "
    help_ += "the SVM's are calibrated."
    vote = Select("team-vote", "Vote", "hard", votes, help=help_).draw_segments()
    aim = table.aim("team", TEAM_AIMS, "The last three suit a rare class.").draw(180)
    return _review(pool.key, vote, aim, pool)


@st.cache_resource(max_entries=32, ttl="30m", show_spinner=False)
def _review(key: str, vote: str, aim: str, _pool: Pool) -> Review:
    return Review(Jury(_pool.guiding, vote, aim))


def by_eye(names: Collection[str]) -> list[str]:
    """The members that were picked by eye. None were while a suggestion is followed."""
    return [name for name in workspace.get("table-team", []) if name in names]


def rule(names: Collection[str]) -> str | None:
    """None for a team that was picked by eye."""
    return None if by_eye(names) else workspace.get("team-rule", "greedy")


def pick(review: Review) -> Pick:
    names = review.jury.predictions.names
    if chosen := rule(names):
        return review.suggested(chosen)
    return review.by_eye(review.jury.team_of(by_eye(names)))


def suggestions(names: Collection[str]) -> None:
    def follow(key: str) -> None:
        workspace.change({"team-rule": key}, forget=["table-team"])

    with widgets.tied("suggestion", rule(names), follow, width="content") as tie:
        st.segmented_control(
            "Suggestion",
            SUGGESTIONS,
            default=rule(names),
            required=True,
            format_func=lambda key: SUGGESTIONS[key].title,
            help="Or pick by eye: click the members below, or the points on a chart.",
            **tie,
        )


def members(current: Pick) -> None:
    names = current.jury.predictions.names
    with widgets.tied("members", current.names, adopt, names) as tie:
        st.pills(
            "Members",
            names,
            selection_mode="multi",
            default=current.names,
            format_func=text.plain,
            label_visibility="collapsed",
            **tie,
        )


def adopt(names: Collection[str]) -> None:
    """A team keeps its last member."""
    if team := sorted(names):
        earlier = [other for other in workspace.get("table-teams-tried", []) if other != team]
        changes = {"table-team": team, "table-teams-tried": [team, *earlier][:_MOST_TRIED]}
        workspace.change(changes | ({} if set_aside.is_on() else set_aside.as_seen()))


def tried(names: Collection[str]) -> list[list[str]]:
    return [team for team in workspace.get("table-teams-tried", []) if set(team) <= set(names)]
