"""Scores any team from its members' predictions, with nothing trained again."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ensdiv_core.candidates.predictions import Predictions
from ensdiv_core.errors import InputError
from ensdiv_core.learners.folds import Fold
from ensdiv_core.measures.rates import AIMS, aim_score, confusion
from ensdiv_core.team import aims
from ensdiv_core.team.aims import TEAM_AIMS
from ensdiv_core.team.weights import fit_meta_learner, fit_stacker, greedy_counts
from ensdiv_core.team_model.combiner import VOTES, Combiner, Team, vote_inputs
from ensdiv_core.team_model.decisions import Decision, by_class_weights, class_weights_to_try

FOLDS = 5
"""Whatever is fitted on predictions is scored in so many parts, each without its own rows."""
_CELLS_AT_ONCE = 2_000_000


def inner_folds(predictions: Predictions) -> list[Fold]:
    """Give the folds on which a decision and the five scores are counted."""
    return predictions.validation.inner(predictions.truth, FOLDS, seed=0)


def check_vote_and_aim(vote: str, aim: str, has_probabilities: bool = True) -> None:
    if not isinstance(vote, str) or vote not in VOTES:
        raise InputError(
            "The vote must be one of {votes}; got “{vote}”.", votes=VOTES, vote=str(vote)
        )
    if not isinstance(aim, str) or aim not in TEAM_AIMS:
        raise InputError(
            "The aim must be one of {aims}; got “{aim}”.", aims=TEAM_AIMS, aim=str(aim)
        )
    if vote == "soft" and not has_probabilities:
        raise InputError("A soft vote needs probabilities from every model. Use another vote.")
    if aims.is_loss(aim) and not has_probabilities:
        raise InputError("Log loss needs probabilities from every model. Use another aim.")
    if aims.is_loss(aim) and vote == "hard":
        raise InputError("A hard vote gives no probabilities for the log loss. Use another vote.")


class Answers(NamedTuple):
    probabilities: np.ndarray
    """Shape (rows, K)."""
    labels: np.ndarray
    """The classes that the aim decides on."""


class FittedVote(NamedTuple):
    """A combiner, and the decision that is made on its result."""

    combiner: Combiner
    decision: Decision

    def deciding(self, decision: Decision | None) -> "FittedVote":
        """Give it another decision, which needs probabilities. With None, it stays as it is."""
        return self if decision is None else FittedVote(self.combiner.with_probabilities, decision)


@dataclass(frozen=True, eq=False)
class VoteScorer:
    """A vote and an aim on some rows. Whatever is fitted here sees only those rows."""

    predictions: Predictions
    vote: str
    aim: str
    meta_learner: str | None = None
    """The id of the learner that takes the place of a stacked vote's weights."""
    _fitted: dict[Team, FittedVote] = field(default_factory=dict, init=False, repr=False)

    def __post_init__(self) -> None:
        check_vote_and_aim(self.vote, self.aim, self.predictions.has_probabilities)

    @property
    def size(self) -> int:
        return len(self.predictions.names)

    @property
    def cost(self) -> int:
        """The work of scoring one team, in cells."""
        return self.predictions.probabilities[0].size * aims.cost_of(self.aim)

    @cached_property
    def class_weights(self) -> np.ndarray:
        """The class weights that the decision may use. Counted votes get only equal weights."""
        gives_probabilities = self.predictions.has_probabilities and self.vote != "hard"
        aim = self.aim if gives_probabilities else "accuracy"
        return class_weights_to_try(aim, self.predictions.truth, len(self.predictions.task.classes))

    def on(self, positions: np.ndarray) -> "VoteScorer":
        return VoteScorer(self.predictions.take(positions), self.vote, self.aim, self.meta_learner)

    def team_of(self, names: Sequence[str]) -> Team:
        known = {name.lower(): at for at, name in enumerate(self.predictions.names)}
        known |= {name: at for at, name in enumerate(self.predictions.names)}
        for name in names:
            if name not in known:
                raise InputError(
                    "“{name}” is not among {names}.", name=name, names=self.predictions.names
                )
        return tuple(sorted({known[name] for name in names}))

    def names_of(self, team: Team) -> list[str]:
        return [self.predictions.names[member] for member in team]

    def fitted(self, team: Team) -> FittedVote:
        """Give the team's vote, with its weights and decision fitted on these rows."""
        if team not in self._fitted:
            combiner = self._fit(team)
            self._fitted[team] = FittedVote(combiner, self._decision(team, combiner))
        return self._fitted[team]

    def _fit(self, team: Team) -> Combiner:
        if len(team) == 1:
            return Combiner.equal("soft", 1)
        if self.meta_learner:
            return fit_meta_learner(self.predictions, team, self.meta_learner)
        if self.vote == "stacked":
            return fit_stacker(self.predictions, team)
        if self.vote == "weighted":
            counts = self.greedy_counts(team, np.ones(len(team)))
            return Combiner("weighted", tuple(counts.tolist()))
        return Combiner.equal(self.vote, len(team))

    def greedy_counts(self, team: Team, start: np.ndarray) -> np.ndarray:
        return greedy_counts(self.predictions, team, start, self.aim, self.class_weights)

    def _decision(self, team: Team, combiner: Combiner) -> Decision:
        truth, positive = self.predictions.truth, self.predictions.task.positive
        options = self.class_weights
        best = options[0]
        if len(options) > 1:
            shares = self.probabilities(team, combiner).T[None]
            scores = [aims.score_of_labels(self.aim, shares, truth, positive, w) for w in options]
            best = options[np.argmax(scores)]
        return by_class_weights(best, positive)

    def probabilities(self, team: Team, combiner: Combiner) -> np.ndarray:
        return combiner.held_out(self.predictions.probabilities[list(team)], self.predictions.rows)

    def labels(self, team: Team, vote: FittedVote) -> np.ndarray:
        return vote.decision.decide(self.probabilities(team, vote.combiner))

    def answers(self, team: Team, vote: FittedVote) -> Answers:
        probabilities = self.probabilities(team, vote.combiner.with_probabilities)
        return Answers(probabilities, self.labels(team, vote))

    def confusion(self, team: Team, vote: FittedVote) -> np.ndarray:
        n_classes = len(self.predictions.task.classes)
        return confusion(self.predictions.truth, self.labels(team, vote), n_classes)

    def score(self, team: Team, vote: FittedVote | None = None) -> float:
        """Score a team by the aim.

        Without a `vote` from other rows, the weights are fitted on the rows that they score.
        """
        vote = vote or self.fitted(team)
        if self.aim not in AIMS:
            return float(self._score(self.probabilities(team, vote.combiner).T[None])[0])
        counts = self.confusion(team, vote)
        return float(aim_score(counts, self.aim, self.predictions.task.positive).round(12))

    @cached_property
    def singles(self) -> np.ndarray:
        """Each candidate's own score."""
        return np.array([self.score((member,)) for member in range(self.size)])

    def unweighted_scores(self, teams: Sequence[Team]) -> np.ndarray:
        """Score many teams at once, with the same weight for each member."""
        at_once, scores = max(1, _CELLS_AT_ONCE // self._inputs[0].size), []
        for start in range(0, len(teams), at_once):
            members = membership(teams[start : start + at_once], self.size)
            sums = np.tensordot(members.astype(self._inputs.dtype), self._inputs, axes=1)
            scores.append(self._score(sums / members.sum(axis=1)[:, None, None]))
        return np.concatenate(scores)

    @cached_property
    def _inputs(self) -> np.ndarray:
        """What each candidate adds to a vote, of shape (candidates, K, rows)."""
        inputs = vote_inputs(self.vote, self.predictions.probabilities)
        return np.ascontiguousarray(inputs.transpose(0, 2, 1))

    def _score(self, shares: np.ndarray) -> np.ndarray:
        truth, positive = self.predictions.truth, self.predictions.task.positive
        scores = aims.score(self.aim, shares, truth, positive, self.class_weights)
        return scores.round(12)  # So that equal scores tie.


def membership(teams: Sequence[Team], size: int) -> np.ndarray:
    members = np.zeros((len(teams), size), bool)
    for row, team in zip(members, teams, strict=True):
        row[list(team)] = True
    return members
