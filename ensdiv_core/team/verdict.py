"""Is a team better than the best single classifier, once the choosing is allowed for?"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

import numpy as np

from ensdiv_core.measures.rates import AIMS, aim_score
from ensdiv_core.measures.significance import Difference, corrected_t_test
from ensdiv_core.team import aims
from ensdiv_core.team.guessing import Guessing
from ensdiv_core.team.moves import CrossFit
from ensdiv_core.team.row_scores import gain_with_interval
from ensdiv_core.team.scorer import FOLDS, FittedVote, VoteScorer
from ensdiv_core.team.suggestions import PickingRule, best_single
from ensdiv_core.team_model.combiner import Team

_REPEATS, _SMALL_TABLE = 4, 1000
"""A small table gets twice the repeats, since its verdict needs them and they cost little."""
_REPEATS_OF_A_META_LEARNER = 2
"""It is trained four times in each split, which may take seconds."""
_MAX_LOOKED_AT = 100
"""The bound for a pick by eye covers every team of up to so many candidates."""

Basis = Literal["repeated", "seen", "set aside", "set aside but seen"]  # untranslated
"""The rows behind a score. Those that were seen guided the pick, so they flatter it."""
Advice = Literal["team", "single", "none"]


@dataclass(frozen=True, eq=False)
class Verdict:
    basis: Basis
    aim: str
    team_score: float
    single_score: float
    difference: Difference
    """The team's score less the best single classifier's."""
    team_accuracy: float
    single_accuracy: float
    """These are on the same rows as the scores. A newcomer can read them, whatever the aim is."""
    guessing: Guessing
    advice: Advice
    """What to use. It is the better bet, where `outcome` says what is proven."""

    @property
    def is_held_out(self) -> bool:
        return self.basis in ("repeated", "set aside")

    @property
    def outcome(self) -> str:
        return aims.outcome(self.aim, self.difference)

    @property
    def advised_score(self) -> float:
        scores = {"team": self.team_score, "single": self.single_score}
        return scores.get(self.advice, self.guessing.score)

    def advised_score_by(self, aim: str) -> float | None:
        """Give the advised model's score by an aim that its decisions are made for, or None."""
        if self.advice == "none":
            return None
        if aim == self.aim:
            return self.advised_score
        takes_the_likeliest_class = self.aim not in AIMS
        if aim != "accuracy" or not takes_the_likeliest_class:
            return None
        return self.team_accuracy if self.advice == "team" else self.single_accuracy

    def is_ahead_of(self, other: "Verdict") -> bool:
        """Say whether following this advice scores better than following the other."""
        ours, theirs = aims.merit(self.aim, np.array([self.advised_score, other.advised_score]))
        return bool(ours > theirs)


@dataclass(frozen=True, eq=False)
class SplitScores:
    """How the teams that were picked for some splits do on those splits' test rows."""

    pooled: float
    by_split: np.ndarray
    """A figure for each split, whose mean is `pooled`."""
    accuracy: float


class Splits:
    """Repeated splits of the rows. A pick is made on one part, and scored on the other.

    The candidates are calibrated once, and not again in each split. No row has a part in its own
    calibration, but a test row can shift the factor of the rows that make the pick.
    """

    def __init__(self, scorer: VoteScorer) -> None:
        truth = scorer.predictions.truth
        n_repeats = 2 * _REPEATS if len(truth) <= _SMALL_TABLE else _REPEATS
        if scorer.meta_learner:
            n_repeats = _REPEATS_OF_A_META_LEARNER
        validation = replace(scorer.predictions.validation, repeats=n_repeats)
        repeats = [validation.inner(truth, FOLDS, each) for each in validation.seeds(0)]
        self._scorer, self._resampling = scorer, validation.resampling(repeats)
        self._folds = [repeats[repeat][position] for repeat, position in self._resampling.places]
        self._test_parts = [scorer.on(fold.test) for fold in self._folds]

    def __len__(self) -> int:
        return len(self._folds)

    def of_rule(self, rule: PickingRule) -> SplitScores:
        """Score a rule on every split.

        Both the members and their weights are chosen afresh without each split's test rows.
        """
        teams, votes = [], []
        for fold in self._folds:
            training_part = self._scorer.on(fold.train)
            teams.append(rule(training_part))
            votes.append(training_part.fitted(teams[-1]))
        return _split_scores(self._test_parts, teams, votes)

    def of_candidate(self, position: int) -> SplitScores:
        alone = (position,)
        has_fitted_decision = np.ptp(self._scorer.class_weights) > 0
        if has_fitted_decision:
            return self.of_rule(lambda _: alone)
        return _fixed_team_scores(self._test_parts, alone, self._scorer)

    @cached_property
    def best_single(self) -> SplitScores:
        return self.of_rule(best_single)

    def difference(self, first: SplitScores, second: SplitScores) -> Difference:
        gaps = first.by_split - second.by_split
        return self._resampling.test(dict(zip(self._resampling.places, gaps, strict=True)))

    def verdict(self, team: SplitScores, single: SplitScores, has_skill: bool) -> Verdict:
        """`has_skill` says whether any candidate beats guessing."""
        difference = self.difference(team, single)
        advice = _advice(self._scorer.aim, difference.mean, has_skill)
        return _verdict("repeated", self._scorer, team, single, difference, advice)


def by_eye(team: Team, cross_fit: CrossFit, has_skill: bool) -> Verdict:
    """Test a pick on the rows that guided it, as if the user had looked at every team."""
    scorer = cross_fit.scorer
    predictions, aim = scorer.predictions, scorer.aim
    ours, theirs = cross_fit.score(team), cross_fit.best_single
    n_teams = 2.0 ** min(scorer.size, _MAX_LOOKED_AT) - 1
    gain = gain_with_interval(cross_fit.gains(ours, theirs), predictions.validation.groups, n_teams)
    difference = gain.reversed if aims.is_loss(aim) else gain
    return Verdict(
        "seen",
        aim,
        team_score=ours.value,
        single_score=theirs.value,
        difference=difference,
        team_accuracy=float(np.mean(ours.labels == predictions.truth)),
        single_accuracy=float(np.mean(theirs.labels == predictions.truth)),
        guessing=Guessing.on(predictions, aim),
        advice=_advice(aim, difference.mean, has_skill),
    )


def check(
    team: Team, guiding: VoteScorer, aside: VoteScorer, earlier: Verdict, were_seen: bool = False
) -> Verdict:
    """Test a team on the rows set aside, against the classifier that is best on the guiding rows.

    Five parts give the interval. Unless their result is clear, the advice also weighs the
    `earlier` verdict of the guiding rows, which are the more.
    """
    truth = aside.predictions.truth
    parts = [aside.on(fold.test) for fold in aside.predictions.validation.partition(truth, FOLDS)]
    ours = _fixed_team_scores(parts, team, guiding)
    theirs = _fixed_team_scores(parts, best_single(guiding), guiding)
    basis: Basis = "set aside but seen" if were_seen else "set aside"  # untranslated
    if were_seen:
        difference = Difference.untested(ours.pooled - theirs.pooled)
    else:
        # Nothing is chosen on these parts, so they share no training rows.
        gaps = ours.by_split - theirs.by_split
        difference = corrected_t_test(gaps, test_to_train=0, rows=len(truth))
    lead = difference.mean
    if difference.verdict == "unclear":
        n_rows = len(truth), len(guiding.predictions.truth)
        lead = float(np.average([lead, earlier.difference.mean], weights=n_rows))
    advice = _advice(aside.aim, lead, has_skill=earlier.advice != "none")
    return _verdict(basis, aside, ours, theirs, difference, advice)


def _advice(aim: str, lead: float, has_skill: bool) -> Advice:
    """Advise the model with the better score, however small its lead. A tie goes to the simpler."""
    if not has_skill:
        return "none"
    is_ahead = lead < 0 if aims.is_loss(aim) else lead > 0
    return "team" if is_ahead else "single"


def _verdict(
    basis: Basis,
    scored: VoteScorer,
    team: SplitScores,
    single: SplitScores,
    difference: Difference,
    advice: Advice,
) -> Verdict:
    return Verdict(
        basis,
        scored.aim,
        team_score=team.pooled,
        single_score=single.pooled,
        difference=difference,
        team_accuracy=team.accuracy,
        single_accuracy=single.accuracy,
        guessing=Guessing.on(scored.predictions, scored.aim),
        advice=advice,
    )


def _fixed_team_scores(parts: Sequence[VoteScorer], team: Team, guiding: VoteScorer) -> SplitScores:
    """Score the same team on every part, with the weights that the `guiding` rows give it."""
    return _split_scores(parts, [team] * len(parts), [guiding.fitted(team)] * len(parts))


def _split_scores(
    parts: Sequence[VoteScorer], teams: list[Team], votes: Sequence[FittedVote]
) -> SplitScores:
    """Score each part's team on that part.

    A part can lack a rare class, and then has no F1 of its own. So counts are pooled, and a part's
    figure is the jackknife's: how much the score changes without it.
    """
    aim, positive = parts[0].aim, parts[0].predictions.task.positive
    counts = np.array(list(map(VoteScorer.confusion, parts, teams, votes)))
    accuracy = float(aim_score(counts.sum(axis=0), "accuracy", positive))
    if aim not in AIMS:
        scores = np.array(list(map(VoteScorer.score, parts, teams, votes)))
        mean = float(np.nanmean(scores)) if np.isfinite(scores).any() else np.nan
        return SplitScores(mean, scores, accuracy)
    whole = float(aim_score(counts.sum(axis=0), aim, positive))
    if len(counts) == 1:
        return SplitScores(whole, np.array([whole]), accuracy)
    without = aim_score(counts.sum(axis=0) - counts, aim, positive)
    by_split = whole + (len(counts) - 1) * (without.mean() - without)
    return SplitScores(whole, by_split, accuracy)
