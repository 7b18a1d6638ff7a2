"""What a run has found so far: held-out scores, their curve, and how the members differ."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from joblib import cpu_count

from ensdiv_core.learners.folds import Fold, scored_rows
from ensdiv_core.learners.registry import LEARNERS
from ensdiv_core.measures.rates import AIMS, RATES, Rates, aim_score, confusion, distribution, rates
from ensdiv_core.measures.report import DiversityReport, pair_values
from ensdiv_core.measures.similarity import input_similarity, output_similarity
from ensdiv_core.messages import Message
from ensdiv_core.search.events import Iteration, OwnVotes
from ensdiv_core.search.held_out import (
    Round,
    SearchDesign,
    has_ended,
    sizes_by_own_rows,
    temperature_of,
)
from ensdiv_core.search.member import Member, features_of
from ensdiv_core.search.presets import voting_size
from ensdiv_core.tables.task import Task

SCORES = {score: RATES[score].title for score in ("accuracy", "precision", "recall", "f1")}
SIMILARITIES = {
    "sd": Message("Input similarity, Sd"),
    "sc": Message("Output similarity, Sc"),
    "q": Message("Q statistic"),
    "df": Message("Double fault"),
}


@dataclass(frozen=True, eq=False)
class SearchResult:
    """There is at least one round. Held-out scores pool the rows of all folds."""

    task: Task
    design: SearchDesign
    folds: list[Fold]
    rounds: tuple[Round, ...]

    @property
    def n_built(self) -> int:
        """The size of the largest team on the curve."""
        return voting_size(len(self.rounds))

    @cached_property
    def sizes(self) -> list[int]:
        """How many members vote in each fit. Where the search stops by itself, each has its own."""
        if not self.design.settings.stops_by_itself:
            return [self.n_built] * (1 + len(self.folds))
        return [size or self.n_built for size in sizes_by_own_rows(self.rounds)]

    @property
    def size(self) -> int:
        """How many members of the all-rows fit vote."""
        return self.sizes[0]

    @property
    def is_complete(self) -> bool:
        """Whether it has all its members. A time limit, or the user, may have ended it sooner."""
        return has_ended(self.design.settings, len(self.task.features), self.rounds)

    @property
    def team(self) -> list[Member]:
        """The voting members of the all-rows fit."""
        return self.team_of_fit(0)

    @property
    def subsets(self) -> list[list[str]]:
        """The feature names of each voting member of the all-rows fit."""
        features = self.task.features
        return [[features[at] for at in member.subset] for member in self.team]

    @property
    def features(self) -> list[str]:
        """The names of all that the team needs."""
        return [self.task.features[at] for at in features_of(self.team)]

    def learner_title(self, learner: str) -> Message:
        """Give what users see for a member's learner.

        A base classifier goes by its short name. The search's own learners need their titles.
        """
        has_base = self.design.base or self.design.settings.behaviour.base
        return LEARNERS[learner].name if has_base else LEARNERS[learner].title

    @property
    def held_out_labels(self) -> np.ndarray:
        """What each fold's team predicts for its held-out rows, fold after fold."""
        by_fold = zip(self._votes_by_fold, self.sizes[1:], strict=True)
        return np.concatenate([votes[size - 1] for (_, votes), size in by_fold])

    @property
    def held_out(self) -> Rates:
        return rates(self._held_out_counts, self.task.positive)

    @property
    def aim(self) -> str:
        return self.design.settings.aim

    @property
    def score(self) -> float:
        """The held-out score by the aim."""
        return getattr(self.held_out, self.aim)

    @property
    def curve_scores(self) -> dict[str, Message]:
        return SCORES | {self.aim: AIMS[self.aim]}

    @property
    def largest_share(self) -> float:
        """The share of the held-out rows that their largest class has."""
        sizes = self._class_sizes
        return float(sizes.max() / sizes.sum())

    @property
    def distribution(self) -> np.ndarray:
        """For each true class, the share of its held-out rows that went to each class."""
        return distribution(self._held_out_counts)

    @property
    def own_accuracy(self) -> float:
        """The all-rows team's accuracy on the inner folds that guided the search."""
        return float((self._own.vote == self._own.truth).mean())

    @property
    def own_score(self) -> float:
        """The all-rows team's score by the aim, on the inner folds that guided the search."""
        counts = confusion(self._own.truth, self._own.vote, len(self.task.classes))
        return float(aim_score(counts, self.aim, self.task.positive))

    @cached_property
    def curve(self) -> pd.DataFrame:
        """By odd member count: each held-out score, and its standard deviation over the folds."""
        rows = {}
        for count in range(1, self.n_built + 1, 2):
            by_fold = self._counts[count - 1]
            pooled = asdict(rates(by_fold.sum(axis=0), self.task.positive))
            each = [asdict(rates(counts, self.task.positive)) for counts in by_fold]
            rows[count] = {score: pooled[score] for score in self.curve_scores} | {
                f"{score}_sd": np.std([e[score] for e in each], ddof=1) if len(each) > 1 else np.nan
                for score in self.curve_scores
            }
        return pd.DataFrame.from_dict(rows, orient="index").rename_axis("members")

    @property
    def plateau(self) -> int:
        """The fewest members whose score is within one standard error of the curve's best."""
        return self.levels_off(self.curve[self.aim])

    def levels_off(self, scores: pd.Series) -> int:
        """Give the first in the index whose score is within one standard error of the best."""
        best = scores.max()
        error = np.sqrt(best * (1 - best) / self._rows_behind_score)
        return int((scores >= best - error).idxmax())

    @cached_property
    def between_members(self) -> dict[str, pd.DataFrame]:
        """Each of `SIMILARITIES` between the all-rows members, by inner cross-validation."""
        return self._similarities(self.team, self._own.truth, self._own.predictions)

    @cached_property
    def mean_similarities(self) -> pd.DataFrame:
        """The mean over pairs: within each fold's team on its held-out rows, and as above."""
        folds = [
            self._similarities(
                self.team_of_fit(fit), self.task.y[fold.test], predictions[: self.sizes[fit]]
            )
            for fit, (fold, predictions) in enumerate(self._by_fold(self._held_out), start=1)
        ]
        return pd.DataFrame(
            {
                "held_out": pd.DataFrame(map(_means, folds)).mean(),
                "own": _means(self.between_members),
            }
        )

    @property
    def inverse_temperature(self) -> float:
        """What makes the members' mean class scores into log-odds."""
        if self.design.settings.behaviour.has_log_odds:
            return self.rounds[self.size - 1].inverse_temperature
        shares = np.eye(len(self.task.classes))[self._held_out[: self.size]].mean(axis=0)
        return temperature_of(shares, self.task, self.folds)

    def replay(self, member: int) -> dict[int, Iteration]:
        """Give a member's iterations by number, at most about 100.

        The same seed gives them again.
        """
        total = self.design.settings.n_iterations
        with ThreadPoolExecutor(cpu_count()) as threads:
            whole = self.design.search(self.task)
            search = whole.search_again(self.team[member], self.team[:member], threads.map)
            numbers, stride = search.run(threads.map), 1 + total // 100
            return {n: search.state() for n in numbers if (total - n) % stride == 0}

    @property
    def _rows_behind_score(self) -> float:
        """As many rows as would give accuracy the score's variance. A rare class makes them few."""
        sizes = self._class_sizes
        if self.aim == "accuracy":
            return sizes.sum()
        if self.aim == "f1" and self.task.positive is not None:
            return max(1, sizes[self.task.positive])
        return np.count_nonzero(sizes) ** 2 / (1 / sizes[sizes > 0]).sum()

    def team_of_fit(self, fit: int) -> list[Member]:
        """Give the voting members of a fit. The all-rows fit is 0, and folds count from 1."""
        return [round_.members[fit] for round_ in self.rounds[: self.sizes[fit]]]

    @property
    def _own(self) -> OwnVotes:
        return self.rounds[self.size - 1].own

    @property
    def _class_sizes(self) -> np.ndarray:
        """How many of the held-out rows each class has."""
        return self._counts[0].sum(axis=(0, 2))

    @property
    def _votes_by_fold(self) -> list[tuple[Fold, np.ndarray]]:
        return self._by_fold(np.array([round_.vote for round_ in self.rounds]))

    @cached_property
    def _held_out(self) -> np.ndarray:
        return np.array([round_.held_out for round_ in self.rounds])

    def _by_fold(self, predictions: np.ndarray) -> list[tuple[Fold, np.ndarray]]:
        ends = np.cumsum([len(fold.test) for fold in self.folds])
        return list(zip(self.folds, np.split(predictions, ends[:-1], axis=1), strict=True))

    @property
    def _held_out_counts(self) -> np.ndarray:
        truth = self.task.y[scored_rows(self.folds)]
        return confusion(truth, self.held_out_labels, len(self.task.classes))

    @cached_property
    def _counts(self) -> np.ndarray:
        """Confusion matrices of the vote, shape (members, folds, K, K)."""
        n_classes = len(self.task.classes)
        counts = [
            confusion(self.task.y[fold.test], votes, n_classes)
            for fold, votes in self._votes_by_fold
        ]
        return np.stack(counts, axis=1)

    def _similarities(
        self, team: list[Member], truth: np.ndarray, predictions: np.ndarray
    ) -> dict[str, pd.DataFrame]:
        names = tuple(str(number) for number in range(1, len(team) + 1))
        outputs = distribution(confusion(truth, predictions, len(self.task.classes)))
        report = DiversityReport(names, (predictions == truth).T)
        return {
            "sd": pd.DataFrame(input_similarity([m.subset for m in team]), names, names),
            "sc": pd.DataFrame(output_similarity(outputs, outputs), names, names),
            "q": report.matrix("q"),
            "df": report.matrix("df"),
        }


def _means(matrices: dict[str, pd.DataFrame]) -> dict[str, float]:
    return {key: pair_values(matrix).mean() for key, matrix in matrices.items()}
