"""A team within a budget of columns, beside three ways to pick as many for a forest.

    python -m benchmarks.few_features FOLDER... [--only sonar,madelon] [--small-members]

Each FOLDER is as for accuracy.py. Tables of under 20 features are left out. A table of up to 1,000
rows has three rounds of five folds; a larger one has the one split of everyday.py.

--small-members compares seven members of three features, chosen for the team or each for itself.
"""

import argparse
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from joblib import Parallel, delayed
from sklearn.ensemble import ExtraTreesClassifier, RandomForestClassifier
from sklearn.feature_selection import f_classif
from sklearn.model_selection import train_test_split
from sklearn.pipeline import make_pipeline

from benchmarks.accuracy import LARGE, study_folds, tables_in
from ensdiv_core.learners.dataset import Dataset
from ensdiv_core.learners.preparation import preparation
from ensdiv_core.search.events import Joined
from ensdiv_core.search.objectives import SoftObjective
from ensdiv_core.search.recommended import RecommendedSearch
from ensdiv_core.search.scoring.encoded import Encoded
from ensdiv_core.search.settings import settings_for
from ensdiv_core.search.within_budget import BudgetSearch

BUDGETS, MIN_FEATURES = (5, 10), 20
SMALL_MEMBERS = {"n_members": 7, "max_subset_size": 3, "max_features": 21, "n_growing": 1}


class EachForItself(BudgetSearch):
    """The plain search for one member, seven times over."""

    objective_kind = SoftObjective
    _colony = RecommendedSearch._colony


def accuracy(kind: type[BudgetSearch], known: Dataset, new: Dataset, **changes: Any) -> float:
    search = kind(known, settings_for("recommended", **changes), None, (0, 0))
    team = [event.member for event in search.grow([]) if isinstance(event, Joined)]
    total = np.sum([search.class_scores(m, new.X) for m in team], axis=0)
    return float(100 * np.mean(total.argmax(axis=1) == new.y))


def importance(encoded: Encoded, y: np.ndarray, features: np.ndarray) -> np.ndarray:
    is_kept = np.isin(encoded.owners, features)
    trees = ExtraTreesClassifier(100, random_state=0).fit(encoded.matrix[:, is_kept], y)
    return np.bincount(encoded.owners[is_kept], trees.feature_importances_)[features]


def eliminated(encoded: Encoded, y: np.ndarray) -> dict[int, np.ndarray]:
    """Each step drops a fifth of the features, or down to the next budget."""
    features, found = np.unique(encoded.owners), {}
    for budget in sorted(BUDGETS, reverse=True):
        while len(features) > budget:
            n_kept = max(budget, int(0.8 * len(features)))
            features = np.sort(features[np.argsort(-importance(encoded, y, features))[:n_kept]])
        found[budget] = features
    return found


def mrmr_order(encoded: Encoded, y: np.ndarray) -> np.ndarray:
    """The F statistic over the mean correlation with the chosen. A category is its best column."""
    varies = encoded.matrix.std(axis=0) > 0
    matrix, owners = encoded.matrix[:, varies], encoded.owners[varies]
    relevance, chosen = np.nan_to_num(f_classif(matrix, y)[0]), list[int]()
    standard = (matrix - matrix.mean(axis=0)) / matrix.std(axis=0)
    while len(chosen) < max(BUDGETS):
        correlations = np.abs(standard.T @ standard[:, chosen]) / len(y)
        merit = relevance / (correlations.mean(axis=1).clip(1e-3) if chosen else 1)
        chosen.append(int(np.where(np.isin(owners, owners[chosen]), -1, merit).argmax()))
    return owners[chosen]


def with_peers(known: Dataset, new: Dataset) -> dict[tuple[Any, str], float]:
    encoded = Encoded(known)
    by_importance = np.argsort(-importance(encoded, known.y, np.unique(encoded.owners)))
    by_mrmr, by_elimination = mrmr_order(encoded, known.y), eliminated(encoded, known.y)
    found: dict[tuple[Any, str], float] = {}
    for budget in BUDGETS:
        found[budget, "ensdiv"] = accuracy(BudgetSearch, known, new, max_features=budget)
        picks = by_importance[:budget], by_mrmr[:budget], by_elimination[budget]
        for name, features in zip(("importance", "mRMR", "elimination"), picks, strict=True):
            X = known.X.iloc[:, features]
            forest = make_pipeline(preparation(X, "none"), RandomForestClassifier(random_state=0))
            found[budget, name] = 100 * forest.fit(X, known.y).score(new.X[X.columns], new.y)
    return found


def small_members(known: Dataset, new: Dataset) -> dict[str, float]:
    alone = SMALL_MEMBERS | {"method": "weighted", "dissimilarity_weight": 0}
    return {
        "for the team": accuracy(BudgetSearch, known, new, **SMALL_MEMBERS),
        "without pheromone": accuracy(BudgetSearch, known, new, **SMALL_MEMBERS, alpha=0),
        "each for itself": accuracy(EachForItself, known, new, **alone),
    }


def on_table(X: pd.DataFrame, y: pd.Series, scores: Callable[..., dict[Any, float]]) -> pd.Series:
    codes, classes = pd.factorize(y, sort=True)
    rows, dataset = np.arange(len(y)), Dataset(X, codes, len(classes))
    one_split = train_test_split(rows, test_size=0.25, stratify=codes, random_state=0)
    folds = [one_split] if len(y) > LARGE else study_folds(y)
    return pd.DataFrame([scores(dataset.take(a), dataset.take(b)) for a, b in folds]).mean()


def parser_of_tables(description: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("folders", type=Path, nargs="+")
    parser.add_argument("--only")
    return parser


def wide_tables(arguments: argparse.Namespace) -> dict[str, tuple[pd.DataFrame, pd.Series]]:
    return {
        name: (X, y)
        for folder in arguments.folders
        for name, X, y in tables_in(folder, None)
        if X.shape[1] >= MIN_FEATURES and name in (arguments.only or name).split(",")
    }


def main() -> None:
    parser = parser_of_tables(__doc__)
    parser.add_argument("--small-members", action="store_true")
    arguments = parser.parse_args()
    tables = wide_tables(arguments)
    scores = small_members if arguments.small_members else with_peers
    found = Parallel(-1)(delayed(on_table)(*table, scores) for table in tables.values())
    table = pd.DataFrame(found, list(tables))
    means = {"mean": table.mean(), "without madelon": table.drop("madelon", errors="ignore").mean()}
    pd.concat([table, pd.DataFrame(means).T]).round(1).to_string(sys.stdout)


if __name__ == "__main__":
    main()
