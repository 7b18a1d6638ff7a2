"""Which archived subsets should reinforce the two pheromone vectors of the Pareto colony?

Each rule searches for a team's fourth member with the published budget, on the same folds and
seeds. These are the search's own scores: they compare optimisers, not classifiers.

    python -m benchmarks.pheromone_rule
"""

from concurrent.futures import ThreadPoolExecutor
from itertools import product

import numpy as np
import pandas as pd

from ensdiv_core import read_table
from ensdiv_core.colony.colonies import Colony, ParetoColony
from ensdiv_core.mcsbfs.events import Joined
from ensdiv_core.mcsbfs.held_out import SearchDesign
from ensdiv_core.mcsbfs.settings import Settings
from ensdiv_core.models.learners import BASE
from ensdiv_core.tables.samples import SAMPLES
from ensdiv_core.tables.task import make_task

TABLES, SIZES, SEEDS = ("sonar", "ionosphere", "breast_cancer"), (6, 12, 18), range(4)


class FrontLeader(ParetoColony):
    _guides = Colony._guides


class LeaderAndConverged(ParetoColony):
    def _guides(self, objective: int) -> tuple[np.ndarray, np.ndarray]:
        leader, value = Colony._guides(self, objective)
        others, values = self.converged.subsets, self.converged.objectives[:, objective]
        return np.concatenate([leader, others]), np.concatenate([value, values])


class BothArchives(ParetoColony):
    def _guides(self, objective: int) -> tuple[np.ndarray, np.ndarray]:
        archives = self.archive, self.converged
        values = np.concatenate([archive.objectives[:, objective] for archive in archives])
        return np.concatenate([archive.subsets for archive in archives]), values


class NoReinforcement(ParetoColony):
    def _guides(self, objective: int) -> tuple[np.ndarray, np.ndarray]:
        return self.archive.subsets[:1], np.zeros(1)


RULES = (ParetoColony, FrontLeader, LeaderAndConverged, BothArchives, NoReinforcement)


def trial(table: str, seed: int) -> list[dict[str, object]]:
    task = make_task(read_table(next(s.path for s in SAMPLES if s.key == table)))
    short = SearchDesign(Settings(n_members=3, n_iterations=3), seed=seed)
    search, settings = short.search(task), Settings()
    objective = search.objective(
        [event.member for event in search.grow([]) if isinstance(event, Joined)]
    )
    rows = []
    for rule, size in product(RULES, SIZES):
        colony = rule(search.heuristic, size, settings.rules, np.random.default_rng([seed, size]))
        distinct = set()
        for _ in range(settings.n_iterations):
            subsets = colony.ask()
            distinct |= {subset.tobytes() for subset in subsets}
            measured = objective.measure(BASE, subsets)
            colony.tell(subsets, measured, measured)
        accuracy, dissimilarity = colony.archive.objectives.T
        rows.append(
            {
                "rule": rule.__name__,
                "best accuracy, %": 100 * accuracy[0],
                "area under the front, x1000": 1000 * accuracy @ np.diff(dissimilarity, prepend=0),
                "distinct subsets": len(distinct),
            }
        )
    return rows


if __name__ == "__main__":
    with ThreadPoolExecutor(2) as pool:
        trials = pool.map(lambda case: trial(*case), product(TABLES, SEEDS))
    results = pd.DataFrame([row for rows in trials for row in rows])
    print(results.groupby("rule", sort=False).mean().round(2).to_string())
