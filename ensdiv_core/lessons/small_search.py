"""One small colony, iteration by iteration, for the lessons on searching."""

from collections.abc import Iterator

import numpy as np

from ensdiv_core.search.colony.colonies import Colony
from ensdiv_core.search.member import Member
from ensdiv_core.search.member_search import LearnerColony
from ensdiv_core.search.published import PublishedSearch
from ensdiv_core.search.settings import Settings

ITERATIONS, SIZE = 25, 4
SETTINGS = Settings(
    dissimilarity="disagreement", n_ants=8, beta=0, rho=0.15, deposit_divisor=2, initial_pheromone=1
)


def iterations(
    search: PublishedSearch, colony: Colony, team: list[Member]
) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Yield the ants' subsets and their scores, each time after the colony has learnt from them."""
    objective, ants = search.objective(team), LearnerColony(search.recipe.learner, colony)
    for _ in range(ITERATIONS):
        scored = ants.iterate(objective)
        yield scored.subsets, scored.measured
