"""One search on all of a task's rows, with its team trained and calibrated in memory."""

from collections.abc import Generator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from sklearn import config_context
from threadpoolctl import threadpool_limits

from ensdiv_core.learners.dataset import Dataset
from ensdiv_core.search.by_preset import search_for
from ensdiv_core.search.events import Joined
from ensdiv_core.search.in_time import until
from ensdiv_core.search.member import combiner_of, own_decision
from ensdiv_core.search.nested_calibration import nested_calibration
from ensdiv_core.search.search import Base
from ensdiv_core.search.settings import Settings
from ensdiv_core.team_model.model import TeamModel, TrainedMember
from ensdiv_core.time_limit import Deadline

# scikit-learn's settings belong to one thread, and the search's threads have the defaults. So a
# member that is trained in one thread and predicts in another must get arrays in both.
_with_arrays = config_context(transform_output="default")
_SHARE_FOR_CALIBRATION = 0.25


@dataclass(frozen=True, eq=False)
class FittedSearch:
    settings: Settings
    features: list[str]
    positive: int | None
    joined: list[Joined]
    team: TeamModel

    @property
    def n_classes(self) -> int:
        return self.team.n_classes

    @property
    def is_complete(self) -> bool:
        """Whether it has all its members. A time limit may have ended it sooner."""
        has_enough = self.joined[-1].is_enough
        return self.settings.is_complete(len(self.joined), len(self.features), has_enough)

    @_with_arrays
    def shares(self, X: pd.DataFrame) -> np.ndarray:
        """Give probabilities or, as published, the shares of the votes."""
        return self.team.shares(X[self.features])

    @_with_arrays
    def staged_labels(self, X: pd.DataFrame) -> np.ndarray:
        """Give what the first 1, 2, 3 and so on members predict."""
        weights = np.array(self.team.combiner.weights)[:, None, None]
        return np.cumsum(weights * self.team.outputs(X), axis=0).argmax(axis=2)


@_with_arrays
def fit_search(
    dataset: Dataset,
    settings: Settings,
    base: Base | None,
    seed: int,
    cores: int = 1,
    deadline: Deadline | None = None,
) -> FittedSearch:
    """With a `deadline`, the team is the largest that is trained by then."""
    deadline, positive = deadline or Deadline.after(None), dataset.validation.positive
    calibration = None
    # The search has threads of its own, and one for BLAS keeps its sums in one order.
    with threadpool_limits(1):
        if settings.behaviour.has_log_odds:
            its_part = deadline.part(_SHARE_FOR_CALIBRATION)
            calibration = nested_calibration(dataset, settings, base, seed, cores, its_part)
        *_, (joined, team) = until(deadline, _ever_larger(dataset, settings, base, seed, cores))
    if calibration:
        method = settings.calibration_method
        decision = own_decision(team.combiner.vote, calibration, method, positive)
        team = replace(team, calibration=calibration, decision=decision)
    return FittedSearch(settings, list(dataset.X.columns), positive, joined, team)


def _ever_larger(
    dataset: Dataset, settings: Settings, base: Base | None, seed: int, cores: int
) -> Generator[tuple[list[Joined], TeamModel], None, None]:
    """Yield the trained team at each odd size."""
    joined, trained = list[Joined](), list[TrainedMember]()

    def train(at: int) -> TrainedMember:
        return joined[at].member.train(dataset, at, base.learner if base else None)

    with ThreadPoolExecutor(cores) as threads:
        for event in search_for(dataset, settings, base, (seed, 0)).joining(threads.map):
            joined.append(event)
            if len(joined) % 2:
                trained += threads.map(train, range(len(trained), len(joined)))
                combiner = combiner_of([each.member for each in joined])
                yield list(joined), TeamModel(tuple(trained), combiner)
