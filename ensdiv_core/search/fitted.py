"""One search on all of a task's rows, with its team trained and calibrated in memory."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np
import pandas as pd
from sklearn import config_context
from sklearn.base import BaseEstimator
from threadpoolctl import threadpool_limits

from ensdiv_core.learners.trained import Trained
from ensdiv_core.search.by_preset import search_for
from ensdiv_core.search.confidence import nested_calibration
from ensdiv_core.search.events import Joined
from ensdiv_core.search.search import Dataset
from ensdiv_core.search.settings import Settings
from ensdiv_core.search.true_probabilities import Calibration

# scikit-learn's settings belong to one thread, and the search's threads have the defaults. So a
# member that is trained in one thread and predicts in another must get arrays in both.
_with_arrays = config_context(transform_output="default")


@dataclass(frozen=True, eq=False)
class FittedSearch:
    settings: Settings
    features: list[str]
    n_classes: int
    positive: int | None
    joined: list[Joined]
    team: BaseEstimator
    deciding_team: BaseEstimator
    """The team with the aim's decision around it. It predicts the classes 0 to K − 1."""

    @_with_arrays
    def predict(self, X: pd.DataFrame) -> np.ndarray:
        return self.deciding_team.predict(X[self.features])

    @_with_arrays
    def predict_proba(self, X: pd.DataFrame) -> np.ndarray:
        """Give probabilities or, as published, the shares of the votes."""
        if hasattr(self.team, "predict_proba"):
            return self.team.predict_proba(X[self.features])
        votes = self.team.transform(X[self.features])
        return (votes[:, :, None] == np.arange(self.n_classes)).mean(axis=1)

    @_with_arrays
    def staged_labels(self, X: pd.DataFrame) -> np.ndarray:
        """Give what the first 1, 2, 3 and so on members predict."""
        scores = []
        for event, model in zip(self.joined, self.team.estimators_, strict=True):
            trained = Trained(model, np.arange(self.n_classes), self.n_classes)
            member = event.member
            if self.settings.behaviour.has_log_odds:
                log_odds = member.scale * trained.decision_values(X) + member.offsets
                scores.append(member.weight * log_odds)
            else:
                scores.append(trained.votes(X))
        return np.cumsum(scores, axis=0).argmax(axis=2)


@_with_arrays
def fit_search(
    dataset: Dataset, settings: Settings, base: BaseEstimator | None, seed: int, cores: int = 1
) -> FittedSearch:
    # The search has threads of its own, and one for BLAS keeps its sums in one order.
    with threadpool_limits(1), ThreadPoolExecutor(cores) as threads:
        search = search_for(dataset, settings, base, (seed, 0))
        joined = [event for event in search.grow([], threads.map) if isinstance(event, Joined)]
        calibration = (
            nested_calibration(dataset, settings, base, seed, threads.map)
            if settings.behaviour.has_log_odds
            else Calibration.temperature(1.0, dataset.n_classes)
        )
        members = calibration.with_offsets([event.member for event in joined])
        classes, positive = np.arange(dataset.n_classes), dataset.validation.positive
        team = search.team_model(members, classes, threads.map, calibration.factor)
    deciding_team = calibration.decision(positive).around(team, dataset.X)
    features = list(dataset.X.columns)
    return FittedSearch(
        settings, features, dataset.n_classes, positive, joined, team, deciding_team
    )
