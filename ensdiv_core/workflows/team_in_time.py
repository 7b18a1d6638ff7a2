"""Out-of-fold predictions and a team's members, as far as a time limit allows."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Generic, TypeVar, cast

import numpy as np
from msgspec import structs

from ensdiv_core.candidates.attempt import Attempt
from ensdiv_core.candidates.candidate import Shortenable
from ensdiv_core.candidates.keys import title_of
from ensdiv_core.candidates.learner import is_to_be_tuned, training_packages
from ensdiv_core.candidates.omissions import Omissions
from ensdiv_core.candidates.out_of_fold import FoldResult, assemble, check_count
from ensdiv_core.candidates.predictions import Predictions
from ensdiv_core.candidates.schedule import ENOUGH_SCORED_ROWS, Schedule, Threads
from ensdiv_core.candidates.shortcut import Shortcut
from ensdiv_core.candidates.trainer import CrossValidation
from ensdiv_core.errors import InputError
from ensdiv_core.learners import libraries
from ensdiv_core.learners.folds import scored_rows
from ensdiv_core.learners.trained import Trained
from ensdiv_core.messages import Message, joined
from ensdiv_core.time_limit import Deadline
from ensdiv_core.workflows.choosing_time import ChoosingTime
from ensdiv_core.workflows.team import TeamChoice, TeamSpec, TrainedTeam, choose_team
from ensdiv_core.workflows.tuning_in_time import tuned_in_time, was_tuned_less

Kind = TypeVar("Kind", bound=Shortenable)

_REFIT_IN_FOLDS = 1.6
"""A fit on all rows takes about so many times as long as one on a fold."""
_SHARE_FOR_CHOOSING = 0.15
"""A fold scores fewer rows, if choosing a team on all of them would take more of the time."""


@dataclass(frozen=True, eq=False)
class InTime(Generic[Kind]):
    """What was trained by the deadline."""

    shortcut: Shortcut
    """The one that all candidates share."""
    cv: CrossValidation
    """The folds that were finished, with the rows that they scored."""
    candidates: list[Kind]
    """Each has the shortcut that it took, if any."""
    omissions: Omissions
    _deadline: Deadline
    _attempts: list[Attempt]

    @property
    def results(self) -> list[list[FoldResult]]:
        """For each candidate, a result for each fold."""
        return [[attempt.results[number] for number in self._numbers] for attempt in self._attempts]

    @property
    def _numbers(self) -> range:
        return range(self.shortcut.n_skipped, self.omissions.all_folds)

    def predictions(self) -> Predictions:
        return assemble(self.cv, self.candidates, self.results).warning_of(self.omissions.notices)

    def train(self, choice: TeamChoice, threads: Threads) -> TrainedTeam:
        """Train the members on all rows where there is time.

        The rest keep their folds' models, and the team's notice names them.
        """
        names = [candidate.name for candidate in self.candidates]
        members = [names.index(name) for name in choice.chosen.names]
        deadline = self._deadline
        seconds = {at: self._seconds_to_refit(at) for at in members}
        refitted = sorted((at for at in members if seconds[at]), key=seconds.__getitem__)
        while refitted and not deadline.allows(threads.seconds_for(seconds[at] for at in refitted)):
            refitted.pop()

        def model_of(at: int) -> tuple[Trained, bool]:
            """Give a member's model, and whether it is the one that no limit would give."""
            candidate, fold_models = self.candidates[at], self._models(at)
            by_fold = list(map(np.asarray, self.results[at]))
            if at in refitted:
                with deadline.enforced():
                    return candidate.from_fold_models(self.cv, fold_models, by_fold), True
            model = candidate.taking(Shortcut()).from_fold_models(self.cv, fold_models, by_fold)
            return model, not (seconds[at] or candidate.shortcut)

        models, are_whole = zip(*threads.map(model_of, members), strict=True)
        late = [names[at] for at, is_whole in zip(members, are_whole, strict=True) if not is_whole]
        notice = Message(
            "To keep the time limit, these members are not trained on all rows: {names}.",
            names=joined(map(title_of, late)),
        )
        team = TrainedTeam.of(choice, models, self.candidates)
        return replace(team, notices=[notice]) if late else team

    def _models(self, at: int) -> list[Trained]:
        return [self._attempts[at].models[number] for number in self._numbers]

    def _seconds_to_refit(self, at: int) -> float:
        n_rows = self.candidates[at].final_rows(self.cv, self._models(at))
        return self._attempts[at].seconds_for(n_rows)


def train_team_in_time(
    cv: CrossValidation,
    candidates: Sequence[Shortenable],
    spec: TeamSpec,
    deadline: Deadline,
    threads: Threads,
    passed_over: Sequence[str] = (),
) -> TrainedTeam:
    """Do the whole job in this process, as `train_team` does with no limit."""
    in_time = predict_in_time(cv, candidates, spec, deadline, threads, passed_over)
    choice = choose_team(in_time.predictions().without_features(), spec)
    return in_time.train(choice, threads)


def predict_in_time(
    cv: CrossValidation,
    candidates: Sequence[Kind],
    spec: TeamSpec,
    deadline: Deadline,
    threads: Threads,
    passed_over: Sequence[str] = (),
) -> InTime[Kind]:
    """Train what fits before the deadline, and keep the time to choose a team by `spec`.

    With time to spare, it gives what no limit gives. `passed_over` are named as left out too.
    """
    if passed_over and len(candidates) < 2:
        raise InputError(
            "A time limit leaves out MCSBFS, so pick at least two other classifiers, or no limit."
        )
    check_count(len(candidates))
    libraries.load(training_packages(candidates))
    seconds_to_choose = ChoosingTime.rehearsed(cv, spec, deadline).seconds
    n_test_rows = _n_test_rows(cv, partial(seconds_to_choose, len(candidates)), deadline)
    thinned = Shortcut(n_test_rows=n_test_rows).applied_to(cv)
    schedule = Schedule(thinned, deadline, threads, seconds_to_choose, max(2, len(spec.members)))
    in_order = sorted(candidates, key=lambda c: (c.name not in spec.members, c.training_order))
    schedule.run([c.untuned() if is_to_be_tuned(c) else c for c in in_order])
    shared = Shortcut(None, n_test_rows, len(cv.folds) - schedule.n_folds)
    used = shared.applied_to(cv)

    wanted = {candidate.name for candidate in candidates if is_to_be_tuned(candidate)}
    to_tune = [t for t in schedule.attempts if t.candidate.name in wanted and not t.has_failed]
    choosing = seconds_to_choose(len(schedule.attempts), len(scored_rows(used.folds)))
    refitting = threads.seconds_for(
        _REFIT_IN_FOLDS * attempt.seconds for attempt in schedule.attempts
    )
    for_tuning = deadline.sooner(choosing + refitting)
    tuned = tuned_in_time(to_tune, thinned, shared.n_skipped, for_tuning, threads)

    by_name = {attempt.candidate.name: tuned.get(attempt, attempt) for attempt in schedule.attempts}
    attempts = [by_name[candidate.name] for candidate in candidates if candidate.name in by_name]
    omissions = Omissions(
        deadline.seconds,
        [*(c.name for c in candidates if c.name not in by_name), *passed_over],
        {attempt.candidate.name: attempt.n_rows for attempt in attempts if attempt.sample_size},
        folds=len(used.folds),
        all_folds=len(cv.folds),
        scored_rows=len(scored_rows(used.folds)),
        all_scored_rows=len(scored_rows(cv.folds)),
        not_tuned=[attempt.candidate.name for attempt in to_tune if attempt not in tuned],
        tuned_less=[t.candidate.name for t in tuned.values() if was_tuned_less(t.candidate)],
    )
    as_trained = []
    for attempt in attempts:
        candidate = cast(Kind, attempt.candidate)
        if attempt.sample_size or omissions.scored_rows < omissions.all_scored_rows:
            candidate = candidate.taking(structs.replace(shared, n_rows=attempt.sample_size))
        as_trained.append(candidate)
    return InTime(shared, used, as_trained, omissions, deadline, attempts)


def _n_test_rows(
    cv: CrossValidation, seconds_to_choose: Callable[[int], float], deadline: Deadline
) -> int:
    """Give how many rows a fold may score, so that choosing a team keeps to its share of time."""
    n_rows = max(len(fold.test) for fold in cv.folds)
    while n_rows > ENOUGH_SCORED_ROWS:
        if deadline.part(_SHARE_FOR_CHOOSING).allows(seconds_to_choose(n_rows)):
            break
        n_rows = max(ENOUGH_SCORED_ROWS, n_rows * 3 // 4)
    return n_rows
