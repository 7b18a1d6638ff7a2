"""From out-of-fold predictions to a team, its verdict and its decision.

The Team page, `ensdiv team`, the Python interface and Compare all come here, and hold no defaults.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from ensdiv_core.candidates.candidate import Candidate
from ensdiv_core.candidates.learner import (
    KeepingFolds,
    LearnerCandidate,
    is_to_be_tuned,
    training_packages,
)
from ensdiv_core.candidates.out_of_fold import predict_out_of_fold
from ensdiv_core.candidates.predictions import Predictions
from ensdiv_core.candidates.trainer import CrossValidation
from ensdiv_core.errors import InputError
from ensdiv_core.learners import libraries
from ensdiv_core.learners.recipe import no_such_classifier
from ensdiv_core.learners.registry import META_LEARNERS
from ensdiv_core.learners.trained import Trained
from ensdiv_core.messages import Message
from ensdiv_core.team.aims import is_loss
from ensdiv_core.team.decision.goals import AIMS_OF_GOALS, Goal
from ensdiv_core.team.decision.outcome import Outcome, check_goal, decide
from ensdiv_core.team.held_out import of_team
from ensdiv_core.team.review import ChosenTeam, Review
from ensdiv_core.team.scorer import FittedVote, check_vote_and_aim
from ensdiv_core.team_model.combiner import FITTED_VOTES
from ensdiv_core.team_model.model import TeamModel, TrainedMember
from ensdiv_core.workflows.candidates import BEST_TEAM, CandidateSpec


@dataclass(frozen=True)
class TeamSpec:
    """How a team is chosen. None leaves a choice to its default."""

    vote: str | None = None
    """By default weighted. Bare labels and the tutorial's recipe get a hard vote."""
    aim: str | None = None
    """By default the goal's, or log loss for a fitted vote of probabilities, or else accuracy."""
    rule: str = "greedy"
    members: Sequence[str] = ()
    """A pick by eye, which takes the rule's place."""
    sets_rows_aside: bool = False
    goal: Goal = field(default_factory=Goal)
    meta_learner: str | None = None
    """The key of a learner that takes the place of a stacked vote's weights."""

    def check(self) -> None:
        """Refuse what cannot work on any predictions, before anything is trained."""
        check_vote_and_aim(self.vote or "weighted", self.aim or "accuracy")
        if self.meta_learner not in (None, *META_LEARNERS):
            raise no_such_classifier(str(self.meta_learner), META_LEARNERS)
        if self.meta_learner and self.vote not in (None, "stacked"):
            raise InputError("Only a stacked vote has a meta-learner. Leave out one of the two.")

    def candidates_for(self, given: CandidateSpec) -> CandidateSpec:
        """Give the candidates to train.

        A goal needs the best probabilities, so it gets the strong set unless more is said.
        """
        is_free = given == CandidateSpec(seed=given.seed) and not self.members
        return (
            replace(BEST_TEAM, seed=given.seed) if is_free and not self.goal.is_the_aim else given
        )

    def vote_for(self, predictions: Predictions) -> str:
        if self.vote is not None:
            return self.vote
        if self.meta_learner:
            return "stacked"
        needs_probabilities = is_loss(self.aim or "") or not self.goal.is_the_aim
        counts_votes = predictions.is_tutorial and not needs_probabilities
        return "weighted" if predictions.has_probabilities and not counts_votes else "hard"

    def aim_of_goal(self, predictions: Predictions) -> str | None:
        """Give the aim that serves the goal. Counted votes can serve none."""
        has_probabilities = predictions.has_probabilities and self.vote != "hard"
        return AIMS_OF_GOALS.get(self.goal.kind) if has_probabilities else None

    def aim_for(self, predictions: Predictions) -> str:
        if aim := self.aim or self.aim_of_goal(predictions):
            return aim
        is_fitted = self.vote_for(predictions) in FITTED_VOTES
        return "log_loss" if is_fitted and predictions.has_probabilities else "accuracy"

    def review(self, predictions: Predictions) -> Review:
        """Set up the part that does not depend on the pick, which a page keeps between clicks."""
        self.check()
        vote, aim = self.vote_for(predictions), self.aim_for(predictions)
        return Review(predictions, vote, aim, self.sets_rows_aside, self.meta_learner)

    def pick(self, review: Review) -> ChosenTeam:
        return review.choose(self.rule, self.members)


@dataclass(frozen=True, eq=False)
class TeamChoice:
    chosen: ChosenTeam
    goal: Goal

    @cached_property
    def outcome(self) -> Outcome:
        return decide(of_team(self.chosen), self.goal)

    @property
    def vote(self) -> FittedVote:
        """The team's vote, with the goal's decision if there is a goal."""
        return self.chosen.vote.deciding(None if self.goal.is_the_aim else self.outcome.decision)


def choose_team(predictions: Predictions, spec: TeamSpec) -> TeamChoice:
    check_goal(spec.goal, predictions.has_probabilities)
    return TeamChoice(spec.pick(spec.review(predictions)).checked(), spec.goal)


@dataclass(frozen=True, eq=False)
class TrainedTeam:
    choice: TeamChoice
    model: TeamModel
    candidates: Sequence[Candidate]
    """All that were tried, with what tuning found for them."""
    notices: Sequence[Message] = ()
    """What a time limit cut from the members' own training."""

    @classmethod
    def of(
        cls, choice: TeamChoice, models: Iterable[Trained], candidates: Sequence[Candidate]
    ) -> "TrainedTeam":
        members = tuple(map(TrainedMember, choice.chosen.names, models))
        combiner, decision = choice.vote
        return cls(choice, TeamModel(members, combiner, decision=decision), candidates)


def train_team(
    cv: CrossValidation,
    candidates: Sequence[Candidate],
    spec: TeamSpec,
    parallel_map: Callable[..., Iterable[Any]] = map,
) -> TrainedTeam:
    """Do the whole job in this process. The app and the commands store the predictions instead."""
    libraries.load(training_packages(candidates))
    candidates = [c.tuned_in_full(cv, parallel_map) if is_to_be_tuned(c) else c for c in candidates]
    by_name = {
        c.name: KeepingFolds(c, cv) if isinstance(c, LearnerCandidate) and c.tunes_itself else c
        for c in candidates
    }
    predictions = predict_out_of_fold(cv, list(by_name.values()), parallel_map)
    choice = choose_team(predictions.without_features(), spec)
    names = choice.chosen.names
    models = parallel_map(lambda name: by_name[name].fit(cv.task, cv.trainer), names)
    return TrainedTeam.of(choice, models, candidates)
