"""A team within a budget of columns, beside three ways to pick as many for a forest.

    python -m benchmarks.few_features FOLDER... [--only sonar,madelon] [--no-peers]

Each FOLDER is as for accuracy.py. Tables of under 20 features are left out. A table of up to 1,000
rows has three rounds of five folds; a larger one has the one split of everyday.py.
"""

import argparse
import sys
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from joblib import Parallel, delayed
from sklearn.ensemble import ExtraTreesClassifier, RandomForestClassifier
from sklearn.model_selection import train_test_split
from sklearn.pipeline import make_pipeline

from benchmarks.accuracy import LARGE, study_folds, tables_in
from ensdiv_core.learners.dataset import Dataset
from ensdiv_core.learners.preparation import preparation
from ensdiv_core.search.by_preset import search_for
from ensdiv_core.search.scoring.encoded import Encoded
from ensdiv_core.search.settings import settings_for
from ensdiv_core.search.standard_selectors import mrmr

BUDGETS, MIN_FEATURES = (5, 10), 20


def accuracy(known: Dataset, new: Dataset, seed: int = 0, **changes: Any) -> float:
    search = search_for(known, settings_for("recommended", **changes), None, (seed, 0))
    total = np.sum([search.class_scores(each.member, new.X) for each in search.joined()], axis=0)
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


def with_peers(known: Dataset, new: Dataset) -> dict[tuple[Any, str], float]:
    encoded = Encoded(known)
    by_importance = np.argsort(-importance(encoded, known.y, np.unique(encoded.owners)))
    by_mrmr = mrmr(encoded.matrix, known.y, max(BUDGETS), encoded.owners)
    by_elimination = eliminated(encoded, known.y)
    found = alone(known, new)
    for budget in BUDGETS:
        picks = by_importance[:budget], by_mrmr[:budget], by_elimination[budget]
        for name, features in zip(("importance", "mRMR", "elimination"), picks, strict=True):
            X = known.X.iloc[:, features]
            forest = make_pipeline(preparation(X, "none"), RandomForestClassifier(random_state=0))
            found[budget, name] = 100 * forest.fit(X, known.y).score(new.X[X.columns], new.y)
    return found


def alone(known: Dataset, new: Dataset) -> dict[tuple[Any, str], float]:
    return {(budget, "ensdiv"): accuracy(known, new, max_features=budget) for budget in BUDGETS}


def on_table(dataset: Dataset, has_peers: bool) -> pd.Series:
    rows, y = np.arange(len(dataset.y)), dataset.y
    one_split = train_test_split(rows, test_size=0.25, stratify=y, random_state=0)
    folds = [one_split] if len(y) > LARGE else study_folds(pd.Series(y))
    scores = with_peers if has_peers else alone
    return pd.DataFrame([scores(dataset.take(a), dataset.take(b)) for a, b in folds]).mean()


def parser_of_tables(description: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("folders", type=Path, nargs="+")
    parser.add_argument("--only")
    return parser


def tables_with_many_features(arguments: argparse.Namespace) -> dict[str, Dataset]:
    return {
        name: Dataset(X, pd.factorize(y, sort=True)[0], y.nunique())
        for folder in arguments.folders
        for name, X, y in tables_in(folder, None)
        if X.shape[1] >= MIN_FEATURES and name in (arguments.only or name).split(",")
    }


def main() -> None:
    parser = parser_of_tables(__doc__)
    parser.add_argument("--no-peers", action="store_true")
    arguments = parser.parse_args()
    tables, has_peers = tables_with_many_features(arguments), not arguments.no_peers
    found = Parallel(-1)(delayed(on_table)(dataset, has_peers) for dataset in tables.values())
    table = pd.DataFrame(found, list(tables))
    means = {"mean": table.mean(), "without madelon": table.drop("madelon", errors="ignore").mean()}
    pd.concat([table, pd.DataFrame(means).T]).round(1).to_string(sys.stdout)


if __name__ == "__main__":
    main()
