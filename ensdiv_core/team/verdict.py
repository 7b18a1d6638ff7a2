"""Is a team better than the best single classifier, once the choosing is allowed for?"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from ensdiv_core.measures.rates import aim_score
from ensdiv_core.measures.significance import Difference, corrected_t_test
from ensdiv_core.models.folds import FoldRule
from ensdiv_core.team.jury import TEAM_AIMS, Jury, Team, membership
from ensdiv_core.team.suggestions import best_single

FOLDS, REPEATS = 5, 4

Basis = Literal["repeated", "seen", "set aside"]


@dataclass(frozen=True, eq=False)
class Verdict:
    basis: Basis
    aim: str
    team_score: float
    single_score: float
    difference: Difference
    teams: list[Team]
    singles: list[Team]
    """Who was chosen in each repeat."""

    @property
    def outcome(self) -> str:
        return self.difference.verdict

    def how_often(self, size: int) -> tuple[np.ndarray, np.ndarray]:
        """The share of repeats in which each classifier was in the team, and was the best one."""
        return membership(self.teams, size).mean(axis=0), membership(self.singles, size).mean(
            axis=0
        )

    @property
    def sentence(self) -> str:
        aim = TEAM_AIMS[self.aim] if self.aim in ("f1", "auc") else TEAM_AIMS[self.aim].lower()
        scores = f"{aim} {self.team_score:.1%} against {self.single_score:.1%}"
        if self.difference.low == self.difference.high == 0:
            return (
                f"No difference from the best single classifier: {scores}, p = 1. Keep the "
                "single model."
            )
        stands, advice = {
            "better": ("better than", ""),
            "worse": ("worse than", " Keep the single model."),
            "unclear": ("not clearly different from", " The single model will do."),
        }[self.outcome]
        return (
            f"The team is {stands} the best single classifier: {scores}, {self.difference}.{advice}"
        )

    @property
    def grounds(self) -> str:
        return {
            "repeated": f"The rule that picks the team, and the pick of the best single one, were "
            f"repeated {len(self.teams)} times on some rows and scored on the others.",
            "seen": "This team was picked by eye, and is scored on the rows that guided the pick, "
            "so its score is too high. For a fair check, set rows aside before you pick.",
            "set aside": "Scored on the rows that were set aside, which guided neither pick.",
        }[self.basis]


class Trials:
    """Repeated splits of the rows. A pick is made on one part, and scored on the other."""

    def __init__(self, jury: Jury, seed: int = 0) -> None:
        self._jury, (rule, truth) = jury, (jury.predictions.rule, jury.predictions.truth)
        repeats = REPEATS if rule.times is None else 1
        self._folds = [f for r in range(repeats) for f in rule.folds(truth, FOLDS, seed + r)]
        self._scoring = [jury.on(fold.test) for fold in self._folds]
        self._singles = self._repeat(best_single)

    def of_rule(self, pick: Callable[[Jury], Team]) -> Verdict:
        return self._verdict("repeated", self._repeat(pick))

    def of_team(self, team: Team) -> Verdict:
        return self._verdict("seen", [team] * len(self._folds))

    def _repeat(self, pick: Callable[[Jury], Team]) -> list[Team]:
        return [pick(self._jury.on(fold.train)) for fold in self._folds]

    def _verdict(self, basis: Basis, teams: list[Team]) -> Verdict:
        tested, trained = (sum(len(fold[side]) for fold in self._folds) for side in (1, 0))
        rows = len(self._jury.predictions.rows)
        return _compare(basis, self._scoring, teams, self._singles, tested / trained, rows)


def check(team: Team, guiding: Jury, aside: Jury) -> Verdict:
    """Against the classifier that is best on the guiding rows. Five parts give the interval."""
    truth = aside.predictions.truth
    parts = FoldRule(aside.predictions.rule.groups).folds(truth, FOLDS, 0)
    scoring, single = [aside.on(part.test) for part in parts], best_single(guiding)
    return _compare("set aside", scoring, [team] * len(parts), [single] * len(parts), 0, len(truth))


def _compare(
    basis: Basis,
    juries: Sequence[Jury],
    teams: list[Team],
    singles: list[Team],
    test_to_train: float,
    rows: int,
) -> Verdict:
    (ours, our_parts), (theirs, their_parts) = _pooled(juries, teams), _pooled(juries, singles)
    difference = corrected_t_test(our_parts - their_parts, test_to_train, rows)
    return Verdict(basis, juries[0].aim, ours, theirs, difference, teams, singles)


def _pooled(juries: Sequence[Jury], teams: list[Team]) -> tuple[float, np.ndarray]:
    """The score over all folds, and a figure for each fold whose mean is that score.

    A fold can lack a rare class, and then has no F1 of its own. So counts are pooled, and a fold's
    figure is the jackknife's: how much the score changes without it.
    """
    aim, task = juries[0].aim, juries[0].predictions.task
    if aim == "auc":
        parts = np.array(list(map(Jury.score_one, juries, teams)))
        return float(np.nanmean(parts)) if np.isfinite(parts).any() else np.nan, parts
    counts = np.array(list(map(Jury.confusion, juries, teams)))
    whole = float(aim_score(counts.sum(axis=0), aim, task.positive))
    without = aim_score(counts.sum(axis=0) - counts, aim, task.positive)
    return whole, whole + (len(counts) - 1) * (without.mean() - without)
