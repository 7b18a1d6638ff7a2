"""Which archived subsets should reinforce the two pheromone vectors of the Pareto colony?

Each rule searches for a team's fourth member with the published budget, on the same folds and
seeds. These are the search's own scores: they compare optimisers, not classifiers.

    python benchmarks/pheromone_rule.py
"""

from concurrent.futures import ThreadPoolExecutor
from itertools import product

import numpy as np
import pandas as pd

from ensdiv_core import read_table
from ensdiv_core.colony.colonies import Colony, ParetoColony
from ensdiv_core.mcsbfs.events import Member
from ensdiv_core.mcsbfs.held_out import Plan
from ensdiv_core.mcsbfs.objectives import Objectives
from ensdiv_core.mcsbfs.settings import Settings
from ensdiv_core.tables.samples import SAMPLES
from ensdiv_core.tables.task import make_task

TABLES, SIZES, SEEDS = ("sonar", "ionosphere", "breast_cancer"), (6, 12, 18), range(8)


class FrontLeader(ParetoColony):
    _guides = Colony._guides


class LeaderAndConverged(ParetoColony):
    def _guides(self, objective: int) -> tuple[np.ndarray, np.ndarray]:
        leader, value = Colony._guides(self, objective)
        others, values = self.converged.subsets, self.converged.objectives[:, objective]
        return np.concatenate([leader, others]), np.concatenate([value, values])


class LeaderAndOneConverged(ParetoColony):
    def _guides(self, objective: int) -> tuple[np.ndarray, np.ndarray]:
        leader, value = Colony._guides(self, objective)
        values = self.converged.objectives[:, objective]
        other = np.argsort(-values, kind="stable")[:2][-1:]
        return np.vstack([leader, self.converged.subsets[other]]), np.append(value, values[other])


class BothArchives(ParetoColony):
    def _guides(self, objective: int) -> tuple[np.ndarray, np.ndarray]:
        archives = self.archive, self.converged
        values = np.concatenate([archive.objectives[:, objective] for archive in archives])
        return np.concatenate([archive.subsets for archive in archives]), values


class NoReinforcement(ParetoColony):
    def _guides(self, objective: int) -> tuple[np.ndarray, np.ndarray]:
        return self.archive.subsets[:1], np.zeros(1)


RULES = (FrontLeader, LeaderAndOneConverged, LeaderAndConverged, BothArchives, NoReinforcement)


def trial(table: str, seed: int) -> list[dict[str, object]]:
    task = make_task(read_table(next(s.path for s in SAMPLES if s.key == table)))
    short = Plan(Settings(n_members=3, n_iterations=3), seed=seed)
    search = short.search(task, np.arange(len(task.y)), 0)
    with ThreadPoolExecutor(1) as threads:
        team = [event for event in search.grow([], threads) if isinstance(event, Member)]
    settings = Settings()
    objectives = Objectives(search.data, team, settings)
    rows = []
    for rule, size in product(RULES, SIZES):
        colony = rule(search.heuristic, size, settings.rules, np.random.default_rng([seed, size]))
        distinct = set()
        for _ in range(settings.n_iterations):
            subsets = colony.ask()
            distinct |= {subset.tobytes() for subset in subsets}
            colony.tell(subsets, objectives.measure(search.scorer.predict(subsets)))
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
