"""The published search takes shortcuts for speed. None of them may change what it finds."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from ensdiv_core.learners.dataset import Dataset
from ensdiv_core.search.events import Joined
from ensdiv_core.search.objectives import Objective
from ensdiv_core.search.published import HardObjective, PublishedSearch
from ensdiv_core.search.scoring.cache import PredictionCache
from ensdiv_core.search.settings import settings_for


@pytest.mark.parametrize(
    ("table", "changes"),
    [("sonar", {"method": "weighted"}), ("sonar", {"aim": "f1"}), ("wine", {})],
)
def test_it_finds_what_scoring_every_subset_anew_finds(request, monkeypatch, table, changes):
    small = {"n_members": 3, "n_iterations": 13, "n_ants": 6, "max_subset_size": 3}
    settings = settings_for("published", **small, **changes)
    dataset = Dataset.of(request.getfixturevalue(table))
    with ThreadPoolExecutor(2) as threads:
        fast = PublishedSearch(dataset, settings, None, (0, 0)).joined(threads.map)

    search = PublishedSearch(dataset, settings, None, (0, 0))
    monkeypatch.setattr(HardObjective, "measure", Objective.measure)
    monkeypatch.setattr(PredictionCache, "predict", lambda _, s: search.scorer(s).argmax(axis=2))
    plain = [event for event in search.grow([]) if isinstance(event, Joined)]

    for ours, twin in zip(fast, plain, strict=True):
        assert ours.member == twin.member
        for part in ("archive", "tried", "pheromone", "bits"):
            first, second = (getattr(event.last_iteration, part) for event in (ours, twin))
            assert first.tobytes() == second.tobytes()
        assert np.array_equal(ours.own.predictions, twin.own.predictions)
