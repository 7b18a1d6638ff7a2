"""Is a team better than the best single classifier, once the choosing is allowed for?"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from ensdiv_core.measures.rates import aim_score, in_a_sentence
from ensdiv_core.measures.significance import Difference, corrected_t_test
from ensdiv_core.team.jury import TEAM_AIMS, Jury, Team, membership
from ensdiv_core.team.suggestions import best_single
from ensdiv_core.words import counted

FOLDS, REPEATS = 5, 4

Basis = Literal["repeated", "seen", "set aside", "set aside but seen"]
"""The rows behind a score. Those that were seen guided the pick, and give no verdict."""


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
    def is_held_out(self) -> bool:
        return self.basis in ("repeated", "set aside")

    @property
    def outcome(self) -> str:
        return self.difference.verdict

    def how_often(self, size: int) -> tuple[np.ndarray, np.ndarray]:
        """The share of repeats in which each classifier was in the team, and was the best one."""
        in_team, best = (membership(picks, size) for picks in (self.teams, self.singles))
        return in_team.mean(axis=0), best.mean(axis=0)

    @property
    def sentence(self) -> str:
        aim = in_a_sentence(TEAM_AIMS[self.aim])
        if not self.is_held_out:
            return (
                f"No verdict: on rows that you have seen, this team's {aim} is "
                f"{self.team_score:.1%}, and the best single classifier's is "
                f"{self.single_score:.1%}."
            )
        scores = f"held-out {aim} {self.team_score:.1%} against {self.single_score:.1%}"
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
            "repeated": "These are the scores of the rule that picks the team, and of picking the "
            "best single classifier. Each pick was made on some rows and scored on the others, "
            f"{counted(len(self.teams), 'time')} in all.",
            "seen": "This team was picked by eye, and is scored on the rows that guided the pick, "
            "so its score runs high. For a fair check, take a suggestion, set rows aside before "
            "your first pick on a table, or try the model on new rows.",
            "set aside": "Scored on rows that were set aside. The check is fair if nothing that "
            "you saw of those rows earlier guided the pick.",
            "set aside but seen": "Scored on the rows that were set aside, but those rows were "
            "seen: they have checked another pick, or were in view while you picked by eye. "
            "A suggestion's own verdict is still fair.",
        }[self.basis]


class Trials:
    """Repeated splits of the rows. A pick is made on one part, and scored on the other."""

    def __init__(self, jury: Jury, seed: int = 0) -> None:
        validation = replace(jury.predictions.validation, repeats=REPEATS)
        truth = jury.predictions.truth
        repeats = [validation.inner(truth, FOLDS, each) for each in validation.seeds(seed)]
        self._jury, self._resampling = jury, validation.resampling(repeats)
        self._places = self._resampling.places
        self._folds = [repeats[repeat][position] for repeat, position in self._places]
        self._scoring = [jury.on(fold.test) for fold in self._folds]
        self._singles = self._repeat(best_single)

    def of_rule(self, pick: Callable[[Jury], Team]) -> Verdict:
        teams, singles = self._repeat(pick), self._singles
        ours, our_parts = _pooled(self._scoring, teams)
        theirs, their_parts = _pooled(self._scoring, singles)
        gaps = dict(zip(self._places, our_parts - their_parts, strict=True))
        difference = self._resampling.test(gaps)
        return Verdict("repeated", self._jury.aim, ours, theirs, difference, teams, singles)

    def of_team(self, team: Team) -> Verdict:
        """A pick by eye cannot be repeated without some rows, so it gets scores and no test."""
        ours, theirs = (self._jury.score_one(one) for one in (team, best_single(self._jury)))
        teams = [team] * len(self._singles)
        untested = Difference.untested(ours - theirs)
        return Verdict("seen", self._jury.aim, ours, theirs, untested, teams, self._singles)

    def _repeat(self, pick: Callable[[Jury], Team]) -> list[Team]:
        return [pick(self._jury.on(fold.train)) for fold in self._folds]


def check(team: Team, guiding: Jury, aside: Jury, were_seen: bool = False) -> Verdict:
    """Against the classifier that is best on the guiding rows. Five parts give the interval."""
    truth = aside.predictions.truth
    scoring = [aside.on(part) for part in aside.predictions.validation.parts(truth, FOLDS)]
    teams, singles = [team] * len(scoring), [best_single(guiding)] * len(scoring)
    (ours, our_parts), (theirs, their_parts) = _pooled(scoring, teams), _pooled(scoring, singles)
    if were_seen:
        untested = Difference.untested(ours - theirs)
        return Verdict("set aside but seen", aside.aim, ours, theirs, untested, teams, singles)
    # Nothing is chosen on these parts, so they share no training rows.
    difference = corrected_t_test(our_parts - their_parts, test_to_train=0, rows=len(truth))
    return Verdict("set aside", aside.aim, ours, theirs, difference, teams, singles)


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
    if len(counts) == 1:
        return whole, np.array([whole])
    without = aim_score(counts.sum(axis=0) - counts, aim, task.positive)
    return whole, whole + (len(counts) - 1) * (without.mean() - without)
