"""Held-out accuracy of the recommended preset, beside what a user would try instead.

    python -m benchmarks.accuracy FOLDER [--only sonar,madelon] [--set alpha=0 ...] [--no-peers]
    python -m benchmarks.accuracy FOLDER --team    # TeamClassifier() alone, on the same folds

FOLDER holds the ten tables of the published study as NAME.csv or NAME.csv.gz, each with its label
last. The folds are StratifiedKFold(5, shuffle=True, random_state=r), for three values of r on the
small tables and one on the large. The peers are scored on the same folds.
"""

import argparse
import ast
import sys
import time
from collections import Counter
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from joblib import Parallel, delayed
from sklearn.model_selection import StratifiedKFold, cross_val_score

from benchmarks.peers import all_peers
from ensdiv_core import MCSBFSClassifier, TeamClassifier, read_table

LARGE = 1000


def study_folds(y: pd.Series) -> list[tuple[np.ndarray, np.ndarray]]:
    splitters = [StratifiedKFold(5, shuffle=True, random_state=r) for r in range(3)]
    return [f for s in splitters[: 1 if len(y) > LARGE else 3] for f in s.split(y, y)]


def held_out(X: pd.DataFrame, y: pd.Series, **settings: Any) -> dict[str, Any]:
    def one_fold(train: np.ndarray, test: np.ndarray) -> tuple[float, float, list[str]]:
        model, start = MCSBFSClassifier(random_state=0, **settings), time.perf_counter()
        model.fit(X.iloc[train], y.iloc[train])
        seconds = time.perf_counter() - start
        members = zip(model.learners_, model.subsets_, strict=True)
        kinds = [f"{learner} on {len(subset)}" for learner, subset in members]
        return model.score(X.iloc[test], y.iloc[test]), seconds, kinds

    scores, seconds, kinds = zip(
        *Parallel(-1)(delayed(one_fold)(*f) for f in study_folds(y)), strict=True
    )
    return {
        "ensdiv": 100 * np.mean(scores),
        "seconds a fit, one core": np.mean(seconds),
        "commonest member": Counter(chain(*kinds)).most_common(1)[0][0],
    }


def team_held_out(X: pd.DataFrame, y: pd.Series) -> dict[str, float]:
    team = TeamClassifier(random_state=0)
    scores = cross_val_score(team, X, y, cv=study_folds(y), n_jobs=-1, error_score="raise")
    return {"ensdiv": 100 * scores.mean()}


def peers_held_out(X: pd.DataFrame, y: pd.Series) -> dict[str, float]:
    codes, folds = pd.factorize(y, sort=True)[0], study_folds(y)
    scores = {
        name: 100 * cross_val_score(peer, X, codes, cv=folds, n_jobs=-1).mean()
        for name, peer in all_peers(X).items()
    }
    return scores | {"best peer": max(scores.values())}


def tables_in(folder: Path, only: str | None) -> Iterator[tuple[str, pd.DataFrame, pd.Series]]:
    paths = {path.name.partition(".")[0]: path for path in sorted(folder.glob("*.csv*"))}
    chosen = paths if only is None else {name: paths[name] for name in only.split(",")}
    for name, path in chosen.items():
        frame = read_table(path).frame
        yield name, frame.iloc[:, :-1], frame.iloc[:, -1]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--only")
    parser.add_argument("--set", nargs="*", default=[], metavar="PARAMETER=VALUE")
    parser.add_argument("--team", action="store_true")
    parser.add_argument("--no-peers", action="store_true")
    arguments = parser.parse_args()
    settings = {k: ast.literal_eval(v) for k, v in (pair.split("=") for pair in arguments.set)}
    rows = {}
    for name, X, y in tables_in(arguments.folder, arguments.only):
        if arguments.team:
            rows[name] = team_held_out(X, y)
        else:
            peers = {} if arguments.no_peers else peers_held_out(X, y)
            rows[name] = peers | held_out(X, y, **settings)
        print(f"{name}: {rows[name]['ensdiv']:.1f}", file=sys.stderr)
    table = pd.DataFrame.from_dict(rows, orient="index")
    table.loc["mean"] = table.mean(numeric_only=True)
    print(table.round(1).fillna("").to_string())


if __name__ == "__main__":
    main()
