"""What each part of the search adds, with the same budget and folds.

    python -m benchmarks.ablation FOLDER... [--only sonar,madelon] [--columns 10] [--long]

The tables and their folds are as for few_features.py. --columns sets a budget of columns.
--long tries only the pheromone, with a third of the members and five times the iterations.
"""

import sys
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from joblib import Parallel, delayed

from benchmarks.few_features import on_table, parser_of_tables, wide_tables
from ensdiv_core.learners.dataset import Dataset
from ensdiv_core.learners.registry import LEARNERS
from ensdiv_core.search.by_preset import search_for
from ensdiv_core.search.events import Joined
from ensdiv_core.search.member import Member
from ensdiv_core.search.member_search import LearnerColony
from ensdiv_core.search.recommended import RecommendedSearch
from ensdiv_core.search.search import Search
from ensdiv_core.search.settings import Settings, settings_for
from ensdiv_core.search.within_budget import BudgetSearch

ONE_LEARNER = LEARNERS["svm-gamma-1"]
LONG: dict[str, Any] = {"n_members": 7, "n_iterations": 30}


def team_of(search: Search) -> list[Member]:
    return [event.member for event in search.joined()]


def team_with_carried_pheromone(search: Search) -> list[Member]:
    """Each member's colonies start from the pheromone for accuracy that the last one's left."""
    joined, new_colony = list[Joined](), search._colony

    def colony(*arguments: Any) -> LearnerColony:
        made = new_colony(*arguments)
        if joined:
            made.colony.pheromone[:] = joined[-1].last_iteration.pheromone[0]
        return made

    search._colony = colony  # type: ignore[method-assign, assignment]
    for event in search.grow([]):
        if isinstance(event, Joined):
            joined.append(event)
    return [event.member for event in joined]


def class_scores(search: Search, team: Sequence[Member], new: Dataset) -> np.ndarray:
    return np.array([search.class_scores(member, new.X) for member in team])


def accuracies(settings: Settings, is_long: bool, known: Dataset, new: Dataset) -> dict[str, float]:
    def search(seed: int = 0, **changes: Any) -> Search:
        return search_for(known, replace(settings, **changes), None, (seed, 0))

    def scores(variant: Search) -> np.ndarray:
        return class_scores(variant, team_of(variant), new)

    whole = scores(search())
    found = {"whole": whole, "no pheromone": scores(search(alpha=0))}
    if not is_long:
        kind = BudgetSearch if settings.max_features else RecommendedSearch
        one_learner, blind, carried = kind(known, settings, None, (0, 0)), search(), search()
        one_learner.learners = {ONE_LEARNER.id: ONE_LEARNER}
        blind.heuristic = np.ones_like(blind.heuristic)
        found |= {
            "one learner": scores(one_learner),
            "no heuristic": scores(blind),
            "hard vote": np.eye(known.n_classes)[whole.argmax(axis=2)],
            "no dissimilarity": scores(search(method="weighted", dissimilarity_weight=0)),
            "carried pheromone": class_scores(carried, team_with_carried_pheromone(carried), new),
            "another seed": scores(search(seed=1)),
        }
    return {
        name: 100 * np.mean(of_members.sum(axis=0).argmax(axis=1) == new.y)
        for name, of_members in found.items()
    }


def main() -> None:
    parser = parser_of_tables(__doc__)
    parser.add_argument("--columns", type=int, default=0)
    parser.add_argument("--long", action="store_true")
    arguments = parser.parse_args()
    length = LONG if arguments.long else {}
    settings = replace(settings_for("recommended", max_features=arguments.columns), **length)
    tables, scores = wide_tables(arguments), partial(accuracies, settings, arguments.long)
    found = Parallel(-1)(delayed(on_table)(*table, scores) for table in tables.values())
    table = pd.DataFrame(found, list(tables))
    changes = table.sub(table["whole"], axis=0).assign(whole=table["whole"])
    changes.loc["mean"] = changes.mean()
    changes.round(1).to_string(sys.stdout)


if __name__ == "__main__":
    main()
