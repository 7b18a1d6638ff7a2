"""Which team is chosen: a suggestion, or members picked by eye."""

from collections.abc import Collection
from dataclasses import replace

import streamlit as st

from ensdiv_core.messages import Message, paragraph, tr
from ensdiv_core.present.glossary import explain
from ensdiv_core.team.aims import TEAM_AIMS, is_loss
from ensdiv_core.team.review import ChosenTeam, Review
from ensdiv_core.team.suggestions import SUGGESTIONS
from ensdiv_core.team_model.combiner import VOTES
from ensdiv_core.workflows.team import TeamSpec
from pages.parts.common import table, text, widgets, workspace
from pages.parts.common.choices import Select
from pages.parts.diversity import classifiers
from pages.parts.diversity.pool import Pool
from pages.parts.team import set_aside

_MAX_TRIED = 30
_ABOUT_AIMS = paragraph(
    explain("aim", "balanced_accuracy", "log_loss"),
    Message(
        "For a rare class, pick balanced accuracy, F1 or AUC. If errors have costs, open Decide "
        "below."
    ),
)


def _is_strong_set() -> bool:
    return classifiers.STRONG_SET.value and not table.are_predictions().value


def _name(choice: str) -> str:
    """Name a stored choice. The strong set has a vote, an aim, a rule and a pick of its own."""
    return f"{classifiers.STRONG_PREFIX if _is_strong_set() else 'team-'}{choice}"


def _pick_name() -> str:
    return _name("team") if _is_strong_set() else "table-team"


def review(pool: Pool) -> Review:
    """Draw the votes and aims that go together, and give the review under the chosen ones."""
    predictions = pool.predictions
    has_probabilities = predictions.has_probabilities
    aims = {key: title for key, title in TEAM_AIMS.items() if has_probabilities or not is_loss(key)}
    aim = table.aim("team", aims, _ABOUT_AIMS, default="")
    if _is_strong_set():
        aim = replace(aim, name=_name("aim"), default="")
    spec = TeamSpec(aim=aim.value or None, sets_rows_aside=set_aside.is_on())
    unusable = "soft" if not has_probabilities else "hard" if is_loss(aim.value) else None
    votes = {key: title for key, title in VOTES.items() if key != unusable}
    vote = Select(
        _name("vote"), Message("Vote"), spec.vote_for(predictions), votes, help=explain("vote")
    )
    spec = replace(spec, vote=vote.draw_segments())
    spec = replace(spec, aim=replace(aim, default=spec.aim_for(predictions)).draw(170))
    return _review(pool.key, repr(spec), spec, pool)


@st.cache_resource(max_entries=32, ttl="30m", show_spinner=False)
def _review(key: str, choices: str, _spec: TeamSpec, _pool: Pool) -> Review:
    return _spec.review(_pool.predictions)


def by_eye(names: Collection[str]) -> list[str]:
    """Give the members that were picked by eye. There are none while a suggestion is followed."""
    return [name for name in workspace.get(_pick_name(), []) if name in names]


def rule(names: Collection[str]) -> str | None:
    """Give the suggestion that is followed, or None for a team that was picked by eye."""
    return None if by_eye(names) else workspace.get(_name("rule"), TeamSpec.rule)


def chosen(review: Review) -> ChosenTeam:
    names = review.predictions.names
    return review.choose(rule(names) or "", by_eye(names))


def follow(suggestion: str) -> None:
    workspace.change({_name("rule"): suggestion}, forget=[_pick_name()])


def suggestions(names: Collection[str]) -> None:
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
                "members below, or the points on a chart."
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


def adopt(names: Collection[str]) -> None:
    """Take these members as a pick by eye, unless there are none."""
    if team := sorted(names):
        earlier = [other for other in workspace.get("table-teams-tried", []) if other != team]
        changes = {_pick_name(): team, "table-teams-tried": [team, *earlier][:_MAX_TRIED]}
        workspace.change(changes | ({} if set_aside.is_on() else set_aside.as_seen()))


def tried(names: Collection[str]) -> list[list[str]]:
    return [team for team in workspace.get("table-teams-tried", []) if set(team) <= set(names)]
