"""Score a saved model on labelled rows, and judge whether it still does as it was expected to."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Literal

import numpy as np
import pandas as pd
from sklearn import config_context

from ensdiv_core.learners.trained import Trained
from ensdiv_core.measures.five_scores import five_scores
from ensdiv_core.measures.plausible_scores import interval, plausible_scores
from ensdiv_core.measures.rates import confusion
from ensdiv_core.tables.new_rows import NewRows
from ensdiv_core.tables.positive import default_positive
from ensdiv_core.team.decision.outcome import Outcome
from ensdiv_core.team.scorer import Answers
from ensdiv_core.team_model.card import Card
from ensdiv_core.team_model.decisions import CutOff
from ensdiv_core.team_model.expected import Expected
from ensdiv_core.team_model.fast.prediction import sped_up
from ensdiv_core.team_model.labelled import TrueClasses, true_classes
from ensdiv_core.team_model.profiles import Shift, shifts

if TYPE_CHECKING:  # skops is slow to import.
    from ensdiv_core.team_model.file import SavedModel

Verdict = Literal["holds", "worse", "unclear", "seen", "unknown"]

_FALSE_ALARM = 0.025
"""For each of the two scores that are tested.

In a simulation, 23 of 720 files with no change were called worse. With the classes' distance cut
from 1.4 to 0.6 standard deviations, 239 of 240 files of 300 rows were.
"""
_NOTABLE_RISE = 0.05
"""On very many rows any change is clear. The loss must rise by this share of itself to count."""
LARGE_FALL = 0.1
"""A model holds only if the rows rule out that a score has fallen by this much."""
_MIN_NEW_ROWS = 30
_MAX_CHANCE = 0.05
"""If more rows match by chance, the rest would be the unusual ones, and score too low."""
_MAX_ROWS_AT_ONCE, _MAX_CELLS_AT_ONCE = 50_000, 2_000_000
_SCORES_OF_GOALS = {
    "costs": "cost",
    "recall": "recall",
    "precision": "precision",
    "capacity": "precision",
}


def expected_of(outcome: Outcome) -> Expected:
    """Give what a model should score, from rows that chose neither its team nor its decision.

    A team or a cut-off that was picked by eye has seen those rows, and so expects a little too
    much. The design effect of those rows is taken to hold for new ones.
    """
    held_out, goal, rates = outcome.held_out, outcome.goal, outcome.rates
    # The goal's decision changes every score but the AUC, which is none of the rates.
    team = {name: getattr(rates, name, score) for name, score in held_out.fair_scores.items()}
    return Expected(
        scores=_defined(team),
        members={name: _defined(scores) for name, scores in held_out.member_scores.items()},
        counts=outcome.counts.tolist(),
        main_score=_SCORES_OF_GOALS.get(goal.kind, "f1" if held_out.aim == "f1" else "accuracy"),
        costs=goal.costs,
        design_effect=held_out.design_effect,
    )


def _defined(scores: dict[str, float]) -> dict[str, float]:
    return {name: score for name, score in scores.items() if not np.isnan(score)}


@dataclass(frozen=True, eq=False)
class Scores:
    """The five scores of the team or a member, and a row's mean cost if the goal has costs."""

    counts: np.ndarray
    values: dict[str, float]
    draws: dict[str, np.ndarray]
    expected: dict[str, float]
    """In all three, a score that is undefined or unknown has no entry."""

    @cached_property
    def intervals(self) -> dict[str, tuple[float, float]]:
        return {name: interval(value, self.draws[name]) for name, value in self.values.items()}


@dataclass(frozen=True)
class Check:
    """One of the team's scores, against what was expected."""

    score: str
    expected: float
    has_fallen: bool
    may_have_fallen: bool


@dataclass(frozen=True, eq=False)
class Scoring:
    card: Card
    truth: TrueClasses
    positive: int | None
    team: Scores
    members: dict[str, Scores]
    n_seen: int
    """The number of labelled rows that were in the training table."""
    are_seen_scored: bool
    shifts: list[Shift]

    @property
    def n_rows(self) -> int:
        return int(self.team.counts.sum())

    @property
    def has_all_classes(self) -> bool:
        return bool(self.team.counts.any(axis=1).all())

    @cached_property
    def checks(self) -> list[Check]:
        """Test the decisions by the main score, and the order of the rows by the AUC."""
        if (expected := self.card.expected) is None:
            return []
        # Classes differ in how hard they are, so only those that occur now can be compared.
        counts = np.array(expected.counts) * self.team.counts.any(axis=1, keepdims=True)
        if not counts.any():
            return []
        costs, tested = _costs(self.card), [expected.main_score, "auc"]
        before = self.team.expected
        if not self.has_all_classes:
            tested = ["accuracy" if costs is None else "cost"]
            before = {"accuracy": counts.trace() / counts.sum()} | _mean_cost(counts, costs)
        draws = plausible_scores(
            counts / expected.design_effect, before.get("auc", np.nan), self.positive, costs, seed=1
        )
        known = [name for name in tested if name in before and name in self.team.values]
        return [self._check(name, before[name], draws[name]) for name in known]

    def _check(self, score: str, expected: float, draws: np.ndarray) -> Check:
        now, (low, high) = self.team.values[score], self.team.intervals[score]
        if (costs := _costs(self.card)) is not None and score == "cost":
            # A cost is measured against that of getting every row wrong.
            sizes = self.team.counts.sum(axis=1) / self.n_rows
            best, worst = sizes @ costs.diagonal(), sizes @ costs.max(axis=1)
            sign, least_sure = -1, high
        else:
            best, worst, sign, least_sure = 1, 0, 1, low
        is_clear = np.mean(sign * (self.team.draws[score] - draws) >= 0) < _FALSE_ALARM
        is_notable = sign * (expected - now) > _NOTABLE_RISE * abs(best - expected)
        may_have_fallen = sign * (expected - least_sure) > LARGE_FALL * abs(best - worst)
        return Check(score, float(expected), bool(is_clear and is_notable), bool(may_have_fallen))

    @property
    def verdict(self) -> Verdict:
        if self.are_seen_scored:
            return "seen"
        if self.card.expected is None:
            return "unknown"
        if any(check.has_fallen for check in self.checks):
            return "worse"
        has_one_class = "auc" not in self.team.values
        are_too_few = has_one_class or not self.checks or self.n_rows < _MIN_NEW_ROWS
        return "unclear" if are_too_few or any(c.may_have_fallen for c in self.checks) else "holds"


def score_rows(model: "SavedModel", rows: NewRows) -> Scoring:
    """Score the rows that have one of the model's classes, and were not in its training table."""
    card, expected, training = model.card, model.card.expected, model.card.training
    truth = true_classes(card, rows)
    is_seen, are_seen_scored = _seen_in_training(card, rows.X.iloc[truth.rows])
    is_scored = ~is_seen | are_seen_scored
    X, y = rows.X.iloc[truth.rows[is_scored]], truth.y[is_scored]
    positive, costs = _positive(model, y), _costs(card)
    design_effect = expected.design_effect if expected else 1.0

    def scores_of(by_chunk: Sequence[Answers], before: dict[str, float]) -> Scores:
        probabilities, labels = map(np.concatenate, zip(*by_chunk, strict=True))
        counts = confusion(y, labels, len(card.classes))
        values = five_scores(y, labels, probabilities, positive) | _mean_cost(counts, costs)
        draws = plausible_scores(counts / design_effect, values["auc"], positive, costs)
        return Scores(counts, _defined(values), draws, before)

    of_team, *of_members = zip(*(_answers(model, chunk) for chunk in _chunks(X)), strict=True)
    team_before, members_before = {}, {}
    if expected:
        team_before = expected.scores | _mean_cost(np.array(expected.counts), costs)
        members_before = expected.members
    members = {
        member.name: scores_of(by_chunk, members_before.get(member.name, {}))
        for member, by_chunk in zip(model.team.members, of_members, strict=True)
    }
    watched = model.for_estimator(X).assign(**{card.schema.label: np.array(card.classes)[y]})
    known = {**card.schema.categories, card.schema.label: card.classes}
    return Scoring(
        card,
        truth,
        positive,
        scores_of(of_team, team_before),
        members,
        int(is_seen.sum()),
        are_seen_scored,
        shifts(training.profiles, watched, known, design_effect) if training else [],
    )


def _seen_in_training(card: Card, X: pd.DataFrame) -> tuple[np.ndarray, bool]:
    """Mark the training table's rows, and say whether they must be scored with the others."""
    if card.training is None:
        return np.zeros(len(X), bool), False
    fingerprint = card.training.fingerprint
    is_seen = fingerprint.recognise(X)
    can_leave_out = fingerprint.chance <= _MAX_CHANCE and (~is_seen).sum() >= _MIN_NEW_ROWS
    return is_seen, bool(is_seen.any() and not can_leave_out)


def _costs(card: Card) -> np.ndarray | None:
    return np.array(card.expected.costs) if card.expected and card.expected.costs else None


def _mean_cost(counts: np.ndarray, costs: np.ndarray | None) -> dict[str, float]:
    return {} if costs is None else {"cost": float((counts * costs).sum() / counts.sum())}


def _positive(model: "SavedModel", y: np.ndarray) -> int | None:
    """Give the positive class. A model of an earlier release records it only in its cut-off."""
    if training := model.card.training:
        return training.positive
    if isinstance(decision := model.team.decision, CutOff):
        return decision.positive
    classes = model.card.classes
    return default_positive(classes, np.append(y, np.arange(len(classes))))


def _chunks(X: pd.DataFrame) -> Iterator[pd.DataFrame]:
    size = np.clip(_MAX_CELLS_AT_ONCE // X.shape[1], 1, _MAX_ROWS_AT_ONCE)
    return (X.iloc[first : first + size] for first in range(0, len(X), size))


@config_context(transform_output="default")
def _answers(model: "SavedModel", X: pd.DataFrame) -> list[Answers]:
    """Give the team's answers and then each member's, whose decision values may rank the rows."""
    shares, encoded = model.shares(X), model.for_team(X)

    def of_member(trained: Trained) -> Answers:
        values = trained.decision_values(encoded)
        labels = values.argmax(axis=1) if trained.has_probabilities else trained.predict(encoded)
        return Answers(values, labels)

    of_members = [of_member(sped_up(member.trained)) for member in model.team.members]
    return [Answers(model.probabilities(X, shares), model.decide(X, shares)), *of_members]
