"""The search on tables with far more columns than rows, beside standard selectors.

    python -m benchmarks.wide FOLDER [--only colon] [--seeds 0,1,2]

FOLDER is as for accuracy.py. For each seed r, the folds are StratifiedKFold(5, shuffle=True,
random_state=r), and r also seeds the search. Each selector picks ten columns inside the training
rows, and is followed by logistic regression and by a random forest. Stability is that of one seed's
five folds.
"""

import argparse
import time
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
from joblib import Parallel, delayed
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from benchmarks.accuracy import tables_in
from ensdiv_core import MCSBFSClassifier
from ensdiv_core.search.selection import stability_of
from ensdiv_core.team.rivals import SELECTORS

BUDGET = 10


def one_fold(
    X: np.ndarray, y: np.ndarray, seed: int, train: np.ndarray, test: np.ndarray
) -> list[dict[str, object]]:
    warnings.simplefilter("ignore")
    logistic = make_pipeline(StandardScaler(), LogisticRegression(max_iter=1000))
    every_column, lines = np.arange(X.shape[1]), []

    def score(method: str, model: LogisticRegression, columns: np.ndarray) -> None:
        start = time.process_time()
        model.fit(X[train][:, columns], y[train])
        seconds = time.process_time() - start
        used = np.concatenate(model.subsets_) if hasattr(model, "subsets_") else columns
        right = (model.predict(X[test][:, columns]) == y[test]).sum()
        is_used = np.isin(every_column, used)
        lines.append(
            {"method": method, "seed": seed, "right": right, "used": is_used, "CPU s": seconds}
        )

    score("search, all", MCSBFSClassifier(random_state=seed, guards=False), every_column)
    score("logistic, all", logistic, every_column)
    search = MCSBFSClassifier(max_features=BUDGET, random_state=seed, guards=False)
    score("search, ten", search, every_column)
    for key, selector in SELECTORS.items():
        picked = selector.pick(X[train], y[train], BUDGET, every_column)
        score(f"{key}, logistic", logistic, picked)
        score(f"{key}, forest", RandomForestClassifier(random_state=seed), picked)
    return lines


def one_table(X: pd.DataFrame, y: pd.Series, seeds: list[int]) -> pd.DataFrame:
    """Give a row for each method and seed."""
    matrix, codes = X.to_numpy(float), pd.factorize(y, sort=True)[0]
    jobs = (
        delayed(one_fold)(matrix, codes, seed, *fold)
        for seed in seeds
        for fold in StratifiedKFold(5, shuffle=True, random_state=seed).split(codes, codes)
    )
    lines = pd.DataFrame([line for lines in Parallel(-1)(jobs) for line in lines])
    by_seed = lines.groupby(["method", "seed"], sort=False)
    return pd.DataFrame(
        {
            "accuracy": 100 * by_seed["right"].sum() / len(y),
            "stability": by_seed["used"].agg(lambda used: stability_of(np.stack(used))),
            "CPU s": by_seed["CPU s"].mean(),
        }
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--only")
    parser.add_argument("--seeds", default="0,1,2")
    arguments = parser.parse_args()
    warnings.filterwarnings("ignore", "The least populated class")
    seeds = [int(seed) for seed in arguments.seeds.split(",")]
    tables = tables_in(arguments.folder, arguments.only)
    found = pd.concat({name: one_table(X, y, seeds) for name, X, y in tables}, names=["data"])
    for measure, values in found.items():
        table = values.groupby(["method", "data"], sort=False).mean().unstack(sort=False)
        by_seed = values.groupby(["method", "seed"]).mean().groupby("method")
        table = table.assign(mean=by_seed.mean(), **{"sd over seeds": by_seed.std()})
        print(measure, table.round(2).to_string(), "", sep="\n")


if __name__ == "__main__":
    main()
