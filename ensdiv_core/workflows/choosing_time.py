"""How long it will take to choose a team, from a short rehearsal on made-up predictions."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.special import softmax

from ensdiv_core.candidates.predictions import Predictions
from ensdiv_core.candidates.trainer import CrossValidation
from ensdiv_core.learners.calibration import Calibration
from ensdiv_core.learners.folds import scored_rows, stratified_sample
from ensdiv_core.team.scorer import VoteScorer
from ensdiv_core.team.suggestions import SUGGESTIONS
from ensdiv_core.team.weights import fit_meta_learner
from ensdiv_core.time_limit import Deadline
from ensdiv_core.workflows.team import TeamSpec

_ROWS, _CANDIDATES = 2000, 4
_PICKS = 14
"""For each candidate. The verdict picks a team and a single model on each of up to 40 splits."""
_META_LEARNERS = 27
"""So many are trained for the verdict, the team's scores and its decision."""
_POWER_OF_ROWS = 0.85


@dataclass(frozen=True)
class ChoosingTime:
    for_a_candidate: float
    """The seconds for each candidate, with up to `_ROWS` scored rows."""
    for_the_meta_learner: float = 0.0
    """A meta-learner cannot be cut short, so a slow one overruns a short limit."""

    @classmethod
    def rehearsed(cls, cv: CrossValidation, spec: TeamSpec, deadline: Deadline) -> "ChoosingTime":
        task, rng, rows = cv.task, np.random.default_rng(0), scored_rows(cv.folds)
        rows = rows[stratified_sample(task.y[rows], _ROWS, rng)]
        hits = np.eye(len(task.classes))[task.y[rows]]
        scores = (
            2 * hits + rng.normal(size=hits.shape) + rng.normal(size=(_CANDIDATES, *hits.shape))
        )
        names = tuple(map(str, range(_CANDIDATES)))
        made_up = Predictions(task, rows, names, softmax(scores, axis=2), True, cv.trainer)
        scorer = VoteScorer(made_up, spec.vote_for(made_up), spec.aim_for(made_up))

        def seconds_of(work: Callable[[], object]) -> float:
            work()  # The first time may also load compiled code.
            start = deadline.spent
            work()
            return deadline.spent - start

        pick = seconds_of(lambda: SUGGESTIONS["greedy"].pick(scorer.on(np.arange(len(rows)))))
        calibration = seconds_of(lambda: Calibration.fit(scores[0], made_up.truth, "offsets"))
        start = deadline.spent
        if spec.meta_learner:
            everyone = tuple(range(_CANDIDATES))
            fit_meta_learner(made_up, everyone, spec.meta_learner).combine(made_up.probabilities)
        meta_learners = _META_LEARNERS * (deadline.spent - start)
        return cls(_PICKS * pick + (len(cv.folds) + 1) * calibration, meta_learners)

    def seconds(self, n_candidates: int, n_rows: int) -> float:
        growth = max(1, n_rows / _ROWS) ** _POWER_OF_ROWS
        return self.for_a_candidate * n_candidates * growth + self.for_the_meta_learner
