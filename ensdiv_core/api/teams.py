"""A team of the user's own models, from their out-of-fold predictions."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from html import escape
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ensdiv_core.api import tasks
from ensdiv_core.candidates.predictions import Predictions
from ensdiv_core.errors import InputError, warn
from ensdiv_core.measures import inputs
from ensdiv_core.measures.chance import check_above_chance
from ensdiv_core.measures.inputs import GivenPredictions
from ensdiv_core.measures.report import DiversityReport
from ensdiv_core.measures.significance import Difference
from ensdiv_core.messages import Message, listed, paragraph, quoted
from ensdiv_core.present.decision import sentences as decision_words
from ensdiv_core.present.team import advice
from ensdiv_core.present.team import sentences as wording
from ensdiv_core.present.team.tables import leaderboard_cells
from ensdiv_core.tables.positive import positive_by_name
from ensdiv_core.tables.task import Task
from ensdiv_core.team.decision.goals import Goal
from ensdiv_core.team.review import ChosenTeam
from ensdiv_core.workflows import team as workflow
from ensdiv_core.workflows.team import TeamChoice, TeamSpec

Costs = Mapping[str, float] | ArrayLike | None


@dataclass(frozen=True)
class TeamVerdict:
    """What to use, and whether the team is proven to beat the best single model."""

    advice: str
    """The better bet: "team", "single", or "none" where no model beats guessing."""
    outcome: str
    """One of "better", "worse" and "unclear"."""
    team_score: float
    single_score: float
    chance_score: float
    """These three are measured by the aim. The last is that of guessing."""
    team_accuracy: float
    single_accuracy: float
    difference: Difference
    """The team's score less the single model's: `mean`, the 95% interval `low` to `high`, `p`."""
    sentence: str

    def __repr__(self) -> str:
        return self.sentence


@dataclass(frozen=True)
class TeamDecision:
    """How a team decides on a class, and how that does on rows that did not choose it."""

    cut_off: float | None
    """On the positive class's probability. None for more than two classes, or a hard vote."""
    cost: float | None
    """Summed over the held-out rows. None without costs."""
    sentence: str

    def __repr__(self) -> str:
        return self.sentence


@dataclass(frozen=True, eq=False, repr=False)
class TeamResult:
    """Made by `choose_team`."""

    _choice: TeamChoice
    _names: Sequence[Hashable]
    """The models' names as the user gave them."""
    classes: np.ndarray = field(repr=False)
    _gave_labels: frozenset[Hashable] = frozenset()
    """The models that the team was chosen on the labels of."""

    @property
    def _chosen(self) -> ChosenTeam:
        return self._choice.chosen

    @property
    def members(self) -> list[Hashable]:
        return [self._names[member] for member in self._chosen.team]

    @property
    def weights(self) -> pd.Series:
        """Every model's weight, by name. A model that is no member has 0.

        They sum to 1, except for a stacked vote, whose formula the result prints. A meta-learner
        has no weights, so its members have equal ones here.
        """
        weights = np.zeros(len(self._names))
        weights[list(self._chosen.team)] = self._chosen.combiner.coefficients
        return pd.Series(weights, list(self._names), name="weight")

    @property
    def inverse_temperatures(self) -> pd.Series:
        """By member, the factor on its log-odds that calibrates it before the vote. 1 is none."""
        return self._chosen.inverse_temperatures.set_axis(self.members)

    @property
    def moves(self) -> pd.DataFrame:
        """By model, what adding it to the team or removing it would do.

        `move` is "add" or "remove", and `score` is the team's after it. `gain` is positive where
        that is better. `mended` and `broken` count rows. `effect` is "helps", "hurts", or
        "unclear" within the noise. A team's only member has no row.
        """
        moves, given = self._chosen.moves, {str(name): name for name in self._names}
        return moves.set_axis([given[name] for name in moves.index])

    @property
    def verdict(self) -> TeamVerdict:
        verdict = self._chosen.verdict
        return TeamVerdict(
            verdict.advice,
            verdict.outcome,
            verdict.team_score,
            verdict.single_score,
            verdict.guessing.score,
            verdict.team_accuracy,
            verdict.single_accuracy,
            verdict.difference,
            str(advice.answer(self._chosen).in_full),
        )

    @property
    def decision(self) -> TeamDecision:
        outcome = self._choice.outcome
        sentence = paragraph(
            *decision_words.costs_in_words(outcome), decision_words.headline(outcome)
        )
        return TeamDecision(outcome.cut_off, outcome.cost, str(sentence))

    @property
    def diversity(self) -> DiversityReport:
        """The diversity of all the models, members or not."""
        return DiversityReport(tuple(map(str, self._names)), self._predictions.diversity.right)

    @property
    def leaderboard(self) -> pd.DataFrame:
        """Each model and the team, best first, with paired differences and their intervals."""
        table = leaderboard_cells(self._chosen)
        return table.set_index(table.columns[0])

    def combine(self, predictions: GivenPredictions) -> pd.DataFrame:
        """Give the team's probabilities, a column for each class, from its members' predictions.

        `predictions` are for new rows, in the form that `choose_team` takes. Only the members'
        are needed. Under a hard vote, the result is each class's share of the votes.
        """
        models = inputs.by_model(predictions)
        if absent := quoted(str(name) for name in self.members if name not in models):
            raise InputError(
                "There are no predictions for {absent}. Give the predictions of every member, "
                "under the names that the team was chosen with: {members}.",
                absent=listed(absent),
                members=listed(map(str, self.members), 20),
            )
        members = [
            inputs.read_model(name, models[name], self.classes, None, name not in self._gave_labels)
            for name in self.members
        ]
        if len(lengths := {len(values) for values in members}) > 1:
            raise InputError(
                "The members' predictions have from {min_rows:,} to {max_rows:,} rows. Give "
                "predictions for the same rows for every member.",
                min_rows=min(lengths),
                max_rows=max(lengths),
            )
        if self._predictions.has_probabilities and self._chosen.review.vote != "hard":
            _refuse_labels(self.members, members)
        probabilities = _as_probabilities(self.members, members, self.classes)
        index = getattr(models[self.members[0]], "index", None)
        return pd.DataFrame(
            self._choice.vote.combiner.combine(probabilities),
            index=index if isinstance(index, pd.Index) else None,
            columns=self.classes,
        )

    def predict(self, predictions: GivenPredictions) -> pd.Series:
        """Give the class that the costs, or else the aim, decide on.

        It takes what `combine` does.
        """
        probabilities = self.combine(predictions)
        labels = self.classes[self._choice.vote.decision.decide(probabilities.to_numpy())]
        return pd.Series(labels, probabilities.index, name="prediction")

    @property
    def _predictions(self) -> Predictions:
        return self._chosen.review.predictions

    def __repr__(self) -> str:
        return f"{self._members_in_words}\n{self.verdict}\n{self._costs_in_words}".strip()

    def _repr_html_(self) -> str:
        notes = paragraph(advice.grounds(self._chosen), wording.leaderboard_note(self._chosen))
        team = paragraph(self._members_in_words, self._costs_in_words)
        return (
            f"<p><strong>{escape(str(self.verdict.sentence))}</strong></p>"
            f"<p>{escape(str(team))}</p>"
            f"{leaderboard_cells(self._chosen).to_html(index=False)}"
            f"<p><small>{escape(str(notes))}</small></p>"
        )

    @property
    def _costs_in_words(self) -> str:
        return "" if self._choice.goal.is_the_aim else self.decision.sentence

    @property
    def _members_in_words(self) -> str:
        members = Message(
            "Team, by {vote}: {members}.",
            vote=wording.VOTE_NAMES[self._chosen.review.vote],
            members=wording.members(self._chosen),
        )
        return paragraph(members, wording.how_it_votes(self._chosen))


def choose_team(
    y_true: ArrayLike,
    predictions: GivenPredictions,
    *,
    vote: str | None = TeamSpec.vote,
    aim: str | None = TeamSpec.aim,
    rule: str = TeamSpec.rule,
    members: Iterable[Hashable] | None = None,
    groups: ArrayLike | None = None,
    pos_label: Any = None,
    costs: Costs = None,
    meta_learner: str | None = None,
) -> TeamResult:
    """Choose a team from models' predictions, and test it against the best single model.

    Parameters
    ----------
    y_true : array of shape (rows,)
    predictions : DataFrame or dict
        For rows that each model was not trained on, such as `cross_val_predict` gives. By name, a
        model's labels, or its probabilities of shape (rows, classes in sorted order). Of two
        classes, the second's probability will do. A DataFrame of probabilities must name the
        classes in its headings. Rows are matched by position.
    vote : "weighted", "stacked", "soft", "hard" or None
        None is weighted or, for labels, hard.
    aim : "log_loss", "accuracy", "balanced_accuracy", "f1", "auc" or None
        None is log loss with costs, or for a weighted or stacked vote of probabilities, and
        otherwise accuracy.
    rule : "greedy", "top", "diverse", "everyone" or "single"
        How the members are picked.
    members : list of names or None
        Your own pick, in the rule's place. The verdict allows for your having seen every team.
    groups : array of shape (rows,) or None
        Rows that share a group stay on one side when the verdict splits them.
    pos_label : class or None
        The class that a miss, F1 and AUC speak of. Of two classes, None is one named like "yes"
        or 1, or else the rarer. Of more, it is the mean over them.
    costs : dict, array of shape (n_classes, n_classes) or None
        `{"miss": 5, "false_alarm": 1}`, which speak of `pos_label`; or a row for each true class
        and a column for each decision, in sorted order. `predict` then gives the cheapest class.
    meta_learner : key or None
        A classifier, such as "logistic" or "xgboost", in the place of a stacked vote's weights.

    Examples
    --------
    >>> team = choose_team(y, {"forest": forest_probabilities, "svm": svm_probabilities})
    >>> team.verdict.advice, team.weights
    >>> team.combine({"forest": forest.predict_proba(X_new), "svm": svm.predict_proba(X_new)})
    """
    truth, models = inputs.read_truth(y_true), inputs.by_model(predictions, y_true)
    classes = inputs.sorted_classes(truth)
    names = list(models)
    if len(set(map(str, names))) < max(2, len(names)):
        raise InputError("A team is chosen from at least two models, each with a name of its own.")
    values = inputs.read_models(models, classes, len(truth))
    gave_labels = frozenset(n for n, each in zip(names, values, strict=True) if each.ndim == 1)
    no_features = pd.DataFrame(index=range(len(truth)))
    _, task = tasks.table_and_task(no_features, truth, classes, groups, pos_label)
    probabilities = _as_probabilities(names, values, classes)
    check_above_chance(names, probabilities, task.y, classes)
    out_of_fold = Predictions(
        task, np.arange(len(truth)), tuple(map(str, names)), probabilities, not gave_labels
    )
    goal = goal_of(costs, task, pos_label)
    spec = TeamSpec(vote, aim, rule, _picked(members), goal=goal, meta_learner=meta_learner)
    choice = workflow.choose_team(out_of_fold, spec)
    warn(task.notices)
    return TeamResult(choice, names, classes, gave_labels)


def _picked(members: Iterable[Hashable] | None) -> list[str]:
    if members is None:
        return []
    is_list = isinstance(members, Iterable) and not isinstance(members, str)
    if not (names := list(map(str, members)) if is_list else []):
        raise InputError("members must be a list of at least one model's name, or None.")
    return names


def goal_of(costs: Costs, task: Task, pos_label: Any) -> Goal:
    if costs is None:
        return Goal()
    if isinstance(costs, pd.DataFrame):
        by_name, classes = costs.rename(index=str, columns=str), list(task.classes)
        if not sorted(by_name.index) == sorted(by_name.columns) == sorted(classes):
            raise InputError(
                "A DataFrame of costs must name its rows and columns {classes}.",
                classes=listed(classes, 10),
            )
        return Goal.of_matrix(by_name.loc[classes, classes], task)
    if not isinstance(costs, Mapping):
        return Goal.of_matrix(costs, task)
    if set(costs) != {"miss", "false_alarm"}:
        raise InputError(
            'costs must be a matrix, or a dict such as {{"miss": 5, "false_alarm": 1}}.'
        )
    goal = Goal.of_two_costs(costs["miss"], costs["false_alarm"], task)
    if pos_label is None and positive_by_name(task.classes) is None:
        notice = Message(
            "The costs are about “{positive_class}”, the rarer class. See pos_label.",
            positive_class=task.positive_class,
        )
        warn([notice])
    return goal


def _as_probabilities(
    names: Sequence[Hashable], values: Sequence[np.ndarray], classes: np.ndarray
) -> np.ndarray:
    """Give probabilities of shape (models, rows, K). A label is a probability of 1."""
    probabilities = []
    for name, given in zip(names, values, strict=True):
        if given.ndim == 1:
            is_class = given[:, None] == classes
            if not is_class.any(axis=1).all():
                stray = given[~is_class.any(axis=1)][:1].tolist()[0]
                raise InputError(
                    "“{model}” predicts {stray}, which is not among the classes of y_true: "
                    "{classes}. Give both the same labels.",
                    model=str(name),
                    stray=repr(stray),
                    classes=listed(map(repr, classes.tolist()), 10),
                )
            given = is_class.astype(np.float64)
        probabilities.append(given)
    return np.array(probabilities)


def _refuse_labels(names: Sequence[Hashable], values: Sequence[np.ndarray]) -> None:
    for name, given in zip(names, values, strict=True):
        if given.ndim == 1:
            raise InputError(
                "The team was chosen on probabilities, but “{model}” now gives labels. Give "
                "its probabilities, as from predict_proba.",
                model=str(name),
            )
