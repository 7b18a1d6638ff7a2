"""The vote and the aim under which teams are scored, on Diversity and on Team."""

from dataclasses import replace

import streamlit as st

from ensdiv_core.candidates.predictions import Predictions
from ensdiv_core.learners.registry import LEARNERS, META_LEARNERS
from ensdiv_core.messages import Message, paragraph
from ensdiv_core.present.glossary import explain
from ensdiv_core.present.scores import SCORE_NAMES
from ensdiv_core.team.aims import TEAM_AIMS, is_loss
from ensdiv_core.team.decision.goals import Goal
from ensdiv_core.team.review import Review
from ensdiv_core.team_model.combiner import VOTES
from ensdiv_core.workflows.team import TeamSpec
from pages.parts.common import table
from pages.parts.common.choices import Select
from pages.parts.diversity import classifiers
from pages.parts.diversity.pool import Pool
from pages.parts.last_steps import goal
from pages.parts.team import set_aside

_ABOUT_AIMS = paragraph(
    explain("aim", "balanced_accuracy", "log_loss"),
    Message(
        "For a rare class, pick balanced accuracy, F1 or AUC. If errors have costs, open Decide "
        "below."
    ),
)


def is_strong_set() -> bool:
    return classifiers.STRONG_SET.value and not table.are_predictions().value


def name_of(choice: str) -> str:
    """Name a stored choice. The strong set has a vote, an aim, a rule and a pick of its own."""
    return f"{classifiers.STRONG_PREFIX if is_strong_set() else 'team-'}{choice}"


def _for_the_goal(predictions: Predictions) -> TeamSpec:
    kind = goal.kind_for(predictions.task).value
    return TeamSpec(sets_rows_aside=set_aside.is_on(), goal=Goal(kind))


def _own_aim(predictions: Predictions) -> Select:
    """Give the aim with no default, since that depends on the vote."""
    aims = {
        k: title
        for k, title in TEAM_AIMS.items()
        if predictions.has_probabilities or not is_loss(k)
    }
    aim = table.aim("team", aims, _ABOUT_AIMS, default="")
    return replace(aim, name=name_of("aim")) if is_strong_set() else aim


def _vote(predictions: Predictions) -> Select:
    aim = _own_aim(predictions).value
    unusable = "soft" if not predictions.has_probabilities else "hard" if is_loss(aim) else None
    votes = {key: title for key, title in VOTES.items() if key != unusable}
    usual = replace(_for_the_goal(predictions), aim=aim or None).vote_for(predictions)
    return Select(name_of("vote"), Message("Vote", "way"), usual, votes, help=explain("vote"))


def _meta_learner(predictions: Predictions) -> Select | None:
    if _vote(predictions).value != "stacked":
        return None
    names = {key: LEARNERS[key].name for key in META_LEARNERS}
    options = {"": Message("One weight for each member"), **names}
    about = Message(
        "It learns from the members' out-of-fold probabilities. For the verdict it is trained "
        "again on each split, so a slow one takes a while."
    )
    return Select(name_of("meta-learner"), Message("Meta-learner"), "", options, help=about)


def _with_the_vote(predictions: Predictions) -> TeamSpec:
    chosen = _meta_learner(predictions)
    meta_learner = chosen.value or None if chosen else None
    vote = _vote(predictions).value
    return replace(_for_the_goal(predictions), vote=vote, meta_learner=meta_learner)


def choices(predictions: Predictions) -> tuple[Select, Select | None, Select | None]:
    """Give the vote, a stacked vote's meta-learner, and the aim, unless a goal sets that."""
    return _vote(predictions), _meta_learner(predictions), _aim(predictions)


def _aim(predictions: Predictions) -> Select | None:
    with_vote, aim = _with_the_vote(predictions), _own_aim(predictions)
    if with_vote.aim_of_goal(predictions):
        return None
    return replace(aim, default=aim.default or with_vote.aim_for(predictions))


def spec(predictions: Predictions) -> TeamSpec:
    with_vote, aim = _with_the_vote(predictions), _aim(predictions)
    return replace(with_vote, aim=aim.value if aim else with_vote.aim_of_goal(predictions))


def set_by_the_goal(predictions: Predictions) -> Message | None:
    if not (aim := _with_the_vote(predictions).aim_of_goal(predictions)):
        return None
    return Message(
        "The goal sets the aim, which is {aim}. Its decisions are counted under Decide and in the "
        "five scores. The other counts go by each row's most likely class.",
        aim=SCORE_NAMES[aim],
    )


def review(pool: Pool, wanted: TeamSpec) -> Review:
    settings = wanted.vote, wanted.meta_learner, wanted.aim, wanted.sets_rows_aside
    return _review(pool.key, settings, wanted, pool)


@st.cache_resource(max_entries=32, ttl="30m", show_spinner=False)
def _review(key: str, settings: tuple[object, ...], _spec: TeamSpec, _pool: Pool) -> Review:
    return _spec.review(_pool.predictions)
