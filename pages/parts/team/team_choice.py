"""Which team is chosen: a suggestion, or members picked by eye."""

from collections.abc import Collection

import streamlit as st

from ensdiv_core.candidates.predictions import Predictions
from ensdiv_core.messages import Message, tr
from ensdiv_core.present.team import sentences as wording
from ensdiv_core.team.review import ChosenTeam, Review
from ensdiv_core.team.suggestions import SUGGESTIONS
from ensdiv_core.workflows.team import TeamSpec
from pages.parts.common import text, widgets, workspace
from pages.parts.common.choices import Select
from pages.parts.common.panels import Panel
from pages.parts.diversity import classifiers
from pages.parts.team import set_aside, team_settings
from pages.parts.team.team_settings import is_strong_set, name_of

_MAX_TRIED = 30


def _pick_name() -> str:
    return name_of("team") if is_strong_set() else "table-team"


def _rule() -> Select:
    titles = {key: suggestion.title for key, suggestion in SUGGESTIONS.items()}
    return Select(name_of("rule"), Message("Suggestion"), TeamSpec.rule, titles)


def settings(predictions: Predictions) -> Panel:
    """Draw the rule, the vote, the aim and the time limit, folded away."""
    vote, meta_learner, aim = team_settings.choices(predictions)
    limit = classifiers.TIME_LIMIT if predictions.trainer else None
    # The card's own button takes the best single classifier, and that is no change of a setting.
    suggestion = None if _rule().value == "single" else _rule()
    choices = [choice for choice in (suggestion, vote, meta_learner, aim, limit) if choice]
    panel = Panel.of(Message("Settings"), "team-settings", choices)
    with st.container(horizontal=True, horizontal_alignment="right"), panel.popover():
        _suggestions(predictions.names)
        vote.draw_segments()
        if meta_learner:
            meta_learner.draw(260)
        if aim:
            aim.draw(220)
        set_aside.toggle(has_pick_by_eye=bool(by_eye(predictions.names)))
        if limit:
            limit.draw(220)
    return panel


def by_eye(names: Collection[str]) -> list[str]:
    """Give the members that were picked by eye. There are none while a suggestion is followed."""
    return [name for name in workspace.get(_pick_name(), []) if name in names]


def rule(names: Collection[str]) -> str | None:
    """Give the suggestion that is followed, or None for a team that was picked by eye."""
    return None if by_eye(names) else _rule().value


def chosen(review: Review) -> ChosenTeam:
    names = review.predictions.names
    return review.choose(rule(names) or "", by_eye(names))


def only_the_members(review: Review) -> ChosenTeam:
    """Give the same team without a rule's verdict, which takes long on a large table."""
    members = by_eye(review.predictions.names)
    suggested = () if members else SUGGESTIONS[_rule().value].pick(review.scorer)
    return review.choose("", members or review.scorer.names_of(suggested))


def follow(suggestion: str) -> None:
    workspace.change({_rule().name: suggestion}, forget=[_pick_name()])


def _suggestions(names: Collection[str]) -> None:
    titles = {key: str(suggestion.title) for key, suggestion in SUGGESTIONS.items()}
    with widgets.tied("suggestion", rule(names), follow, titles, width="content") as tie:
        st.segmented_control(
            tr("Suggestion"),
            SUGGESTIONS,
            default=rule(names),
            required=True,
            format_func=titles.__getitem__,
            help=tr(
                "Greedy adds whichever classifier helps most. You can also pick by eye: click the "
                "members, or a move on the chart."
            ),
            **tie,
        )


def members(current: ChosenTeam) -> None:
    predictions = current.review.predictions
    titles = {name: text.plain(predictions.title(name)) for name in predictions.names}
    with widgets.tied("members", current.names, adopt, titles) as tie:
        st.pills(
            tr("Members"),
            predictions.names,
            selection_mode="multi",
            default=current.names,
            format_func=titles.__getitem__,
            label_visibility="collapsed",
            **tie,
        )


def weights(current: ChosenTeam) -> None:
    shares = Message("The weights are {members}.", members=wording.members(current))
    predictions = current.review.predictions
    text.aside(
        shares if current.has_weights else None,
        # Only those who blend their own models need the members' calibration. The report has it.
        wording.stacking(current) if predictions.trainer else wording.how_it_votes(current),
        team_settings.set_by_the_goal(predictions),
    )


def move(current: ChosenTeam, name: str) -> None:
    adopt(current.after_move(name))


def adopt(names: Collection[str]) -> None:
    """Take these members as a pick by eye, unless there are none."""
    if team := sorted(names):
        earlier = [other for other in workspace.get("table-teams-tried", []) if other != team]
        changes = {_pick_name(): team, "table-teams-tried": [team, *earlier][:_MAX_TRIED]}
        workspace.change(changes | ({} if set_aside.is_on() else set_aside.as_seen()))


def tried(names: Collection[str]) -> list[list[str]]:
    return [team for team in workspace.get("table-teams-tried", []) if set(team) <= set(names)]
