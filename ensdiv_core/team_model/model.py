"""The trained team. A single classifier and a search are team models too."""

from dataclasses import dataclass, field, replace

import numpy as np

from ensdiv_core.learners.calibration import Calibration
from ensdiv_core.learners.encoders.choice import Encoder
from ensdiv_core.learners.encoders.date_numbers import DateNumbers
from ensdiv_core.learners.trained import Rows, Trained
from ensdiv_core.tables.date_parts import DatePart
from ensdiv_core.team_model.combiner import LOG_ODDS, Combiner
from ensdiv_core.team_model.decisions import Decision, Likeliest


@dataclass(frozen=True, eq=False)
class TrainedMember:
    name: str
    trained: Trained
    """Its model may be a whole team, such as a search."""
    calibration: Calibration | None = None
    """In a mean of log-odds, this makes the member's decision values into log-odds."""

    def output(self, X: Rows, vote: str) -> np.ndarray:
        """Give what the member says to this kind of vote, in the shape (rows, K)."""
        if vote == "hard":
            return self.trained.votes(X)
        if vote != LOG_ODDS:
            return self.trained.probabilities(X)
        values = self.trained.decision_values(X)
        return self.calibration.log_odds(values) if self.calibration else values


def numbered_member(position: int) -> str:
    """Give the name that results have for a search's member."""
    return f"Member {position + 1}"  # untranslated


@dataclass(frozen=True, eq=False)
class TeamModel:
    """The members' outputs pass through the combiner, the calibration and the decision."""

    members: tuple[TrainedMember, ...]
    combiner: Combiner
    calibration: Calibration | None = None
    decision: Decision = field(default_factory=Likeliest)

    @property
    def n_classes(self) -> int:
        return self.members[0].trained.n_classes

    @property
    def encoders(self) -> list[Encoder]:
        """Those of all its members, each once. A team from a file has a front in their place."""
        found = list[Encoder]()
        for trained in (member.trained for member in self.members):
            is_team = isinstance(trained.model, TeamModel)
            found += trained.model.encoders if is_team else trained.encoders
        return list({encoder.id: encoder for encoder in found}.values())

    @property
    def date_parts(self) -> list[DatePart]:
        of_dates = [encoder for encoder in self.encoders if isinstance(encoder, DateNumbers)]
        return list(dict.fromkeys(part for encoder in of_dates for part in encoder.parts))

    @property
    def counts_votes(self) -> bool:
        """Whether the class with the most votes wins, whatever the probabilities are."""
        has_offsets = self.calibration is not None and self.calibration.has_offsets
        is_plain = isinstance(self.decision, Likeliest) and not has_offsets
        return self.combiner.vote == "hard" and is_plain

    @property
    def has_probabilities(self) -> bool:
        """A hard vote needs a calibration for them, or members that have their own."""
        if self.combiner.vote != "hard" or self.calibration:
            return True
        return all(member.trained.has_probabilities for member in self.members)

    def deciding(self, decision: Decision | None) -> "TeamModel":
        """Give the same team with another decision or, given None, with its own."""
        return self if decision is None else replace(self, decision=decision)

    def outputs(self, X: Rows, vote: str | None = None) -> np.ndarray:
        """Give what the members say, in the shape (members, rows, K)."""
        return np.array([member.output(X, vote or self.combiner.vote) for member in self.members])

    def scores(self, X: Rows) -> np.ndarray:
        """Give the combiner's result, before any calibration."""
        return self.combiner.scores(self.outputs(X))

    def predict_proba(self, X: Rows) -> np.ndarray:
        """Give the shape (rows, K). With no probabilities, it holds the shares of the votes."""
        return self._probabilities(self.outputs(X, self._for_probabilities.vote))

    def probabilities_with_members(self, X: Rows) -> np.ndarray:
        """Give the team's probabilities and then each member's: (1 + members, rows, K)."""
        outputs = of_members = self.outputs(X, self._for_probabilities.vote)
        if self.calibration:
            of_members = self.calibration.probabilities(outputs.astype(np.float64))
        return np.array([self._probabilities(outputs), *of_members])

    def _probabilities(self, outputs: np.ndarray) -> np.ndarray:
        if self.calibration:
            return self.calibration.probabilities(self.combiner.scores(outputs))
        return self._for_probabilities.probabilities(outputs)

    @property
    def _for_probabilities(self) -> Combiner:
        """The combiner. A hard vote with no calibration averages its members' probabilities."""
        if self.calibration is None and self.has_probabilities:
            return self.combiner.with_probabilities
        return self.combiner

    def shares(self, X: Rows) -> np.ndarray:
        """Give what the decision rests on: the probabilities, or the shares of the votes."""
        return self.scores(X) if self.counts_votes else self.predict_proba(X)

    def predict(self, X: Rows) -> np.ndarray:
        return self.decision.decide(self.shares(X))
