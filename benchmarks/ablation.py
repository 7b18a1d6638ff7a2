"""What the pheromone and the second objective add, with the spread over three seeds.

    python -m benchmarks.ablation FOLDER... [--only sonar,madelon] [--columns 10]

Each FOLDER is as for accuracy.py. A seed sets both the folds and the search. A table of up to 1,000
rows has five folds for each seed, and a larger one has one split. --columns sets a budget.
"""

from typing import Any

import numpy as np
import pandas as pd
from joblib import Parallel, delayed
from sklearn.model_selection import StratifiedKFold

from benchmarks.accuracy import LARGE
from benchmarks.few_features import accuracy, parser_of_tables, tables_with_many_features
from ensdiv_core.learners.dataset import Dataset

SEEDS = (0, 1, 2)
CASES: dict[str, dict[str, Any]] = {
    "whole": {},
    # The pheromone is ignored and stays as it starts, so within a budget forward selection decides.
    "no pheromone": {"alpha": 0, "rho": 0, "deposit_divisor": 1e6},
    "no dissimilarity": {"method": "weighted", "dissimilarity_weight": 0},
}


def one_seed(dataset: Dataset, seed: int, budget: int) -> dict[str, float]:
    folds = list(StratifiedKFold(5, shuffle=True, random_state=seed).split(dataset.y, dataset.y))
    parts = [(dataset.take(a), dataset.take(b)) for a, b in folds]
    parts = parts[:1] if len(dataset.y) > LARGE else parts
    return {
        case: float(
            np.mean([accuracy(*part, seed, max_features=budget, **changes) for part in parts])
        )
        for case, changes in CASES.items()
    }


def main() -> None:
    parser = parser_of_tables(__doc__)
    parser.add_argument("--columns", type=int, default=0)
    arguments = parser.parse_args()
    tables = tables_with_many_features(arguments)
    runs = pd.MultiIndex.from_product([tables, SEEDS], names=["table", "seed"])
    jobs = (delayed(one_seed)(tables[name], seed, arguments.columns) for name, seed in runs)
    scores = pd.DataFrame(Parallel(-1)(jobs), runs)
    changes = scores.sub(scores["whole"], axis=0).assign(whole=scores["whole"])
    changes = pd.concat([changes, pd.concat({"mean": changes.groupby("seed").mean()})])
    print(changes.groupby(level=0, sort=False).agg(["mean", "std"]).round(1).to_string())


if __name__ == "__main__":
    main()
