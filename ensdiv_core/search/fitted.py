"""One search on all of a task's rows, with its team trained and calibrated in memory."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from sklearn import config_context
from threadpoolctl import threadpool_limits

from ensdiv_core.learners.dataset import Dataset
from ensdiv_core.search.by_preset import search_for
from ensdiv_core.search.events import Joined
from ensdiv_core.search.member import own_decision, train_members
from ensdiv_core.search.nested_calibration import nested_calibration
from ensdiv_core.search.search import Base
from ensdiv_core.search.settings import Settings
from ensdiv_core.team_model.model import TeamModel

# scikit-learn's settings belong to one thread, and the search's threads have the defaults. So a
# member that is trained in one thread and predicts in another must get arrays in both.
_with_arrays = config_context(transform_output="default")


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
    dataset: Dataset, settings: Settings, base: Base | None, seed: int, cores: int = 1
) -> FittedSearch:
    positive = dataset.validation.positive
    # The search has threads of its own, and one for BLAS keeps its sums in one order.
    with threadpool_limits(1), ThreadPoolExecutor(cores) as threads:
        joined = search_for(dataset, settings, base, (seed, 0)).joined(threads.map)
        members = [event.member for event in joined]
        team = train_members(members, dataset, threads.map, base.learner if base else None)
        if settings.behaviour.has_log_odds:
            calibration = nested_calibration(dataset, settings, base, seed, threads.map)
            method = settings.calibration_method
            decision = own_decision(team.combiner.vote, calibration, method, positive)
            team = replace(team, calibration=calibration, decision=decision)
    return FittedSearch(settings, list(dataset.X.columns), positive, joined, team)
