"""The best team and the search beside AutoGluon and XGBoost, on one split of each table.

    python -m benchmarks.everyday FOLDER [--autogluon PYTHON] [--only adult,bank] [--jobs 1]

FOLDER holds tables as NAME.csv or NAME.csv.gz, each with its label last. A quarter of the rows is
tested: train_test_split(test_size=0.25, stratify=y, random_state=0). Every method has one core.

PYTHON is the interpreter of an environment with PyTorch and
autogluon.tabular[lightgbm,catboost,xgboost,fastai].
"""

import argparse
import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
from joblib import Parallel, delayed
from sklearn.base import BaseEstimator
from sklearn.model_selection import train_test_split
from threadpoolctl import threadpool_limits

from benchmarks.accuracy import tables_in
from benchmarks.peers import tree_peers
from ensdiv_core import MCSBFSClassifier, TeamClassifier
from ensdiv_core.measures.reliability import Reliability


def scores(probabilities: np.ndarray, truth: np.ndarray, seconds: float) -> dict[str, float]:
    of_truth = probabilities[np.arange(len(truth)), truth].clip(1e-6)
    accuracy = 100 * np.mean(probabilities.argmax(axis=1) == truth)
    reliability = Reliability.of(probabilities, truth, 1 if probabilities.shape[1] == 2 else None)
    return {
        "accuracy": accuracy,
        "log loss": -np.log(of_truth).mean(),
        "calibration error": reliability.error,
        "CPU s": seconds,
    }


def measured(model: BaseEstimator, train: pd.DataFrame, test: pd.DataFrame) -> dict[str, float]:
    start = time.process_time()
    model.fit(train.iloc[:, :-1], train.iloc[:, -1])
    probabilities = model.predict_proba(test.iloc[:, :-1])
    return scores(probabilities, test.iloc[:, -1].to_numpy(), time.process_time() - start)


def of_autogluon(python: str, train: pd.DataFrame, test: pd.DataFrame) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as folder:
        train.to_csv(Path(folder, "train.csv"), index=False)
        test.to_csv(Path(folder, "test.csv"), index=False)
        script = Path(__file__).with_name("autogluon_peer.py")
        subprocess.run([python, script], cwd=folder, check=True, stdout=subprocess.DEVNULL)
        result = json.loads(Path(folder, "result.json").read_text())
    print("AutoGluon trained", *result["models"], file=sys.stderr)
    truth = test.iloc[:, -1].to_numpy()
    return scores(np.array(result["probabilities"]), truth, result["seconds"])


def one_table(name: str, X: pd.DataFrame, y: pd.Series, autogluon: str | None) -> pd.Series:
    table = X.assign(label_=pd.factorize(y, sort=True)[0])
    train, test = train_test_split(table, test_size=0.25, stratify=table["label_"], random_state=0)
    models = {
        "team": TeamClassifier(random_state=0),
        "search": MCSBFSClassifier(random_state=0),
        "XGBoost": tree_peers(X)["XGBoost"],
    }
    with threadpool_limits(1):
        results = {method: measured(model, train, test) for method, model in models.items()}
    if autogluon:
        results["AutoGluon"] = of_autogluon(autogluon, train, test)
    print(name, results, file=sys.stderr, flush=True)
    return pd.DataFrame(results).T.stack().dropna().rename(name)


def against(ours: pd.DataFrame, peer: pd.DataFrame) -> dict[str, float]:
    """Compare two methods over the tables.

    The median stands beside the mean, since a table with a log loss near 0 sways a mean of ratios.
    """
    ratios = ours["log loss"] / peer["log loss"]
    gains = ours["accuracy"] - peer["accuracy"]
    return {
        "log loss ratio, median": ratios.median(),
        "geometric mean": np.exp(np.log(ratios).mean()),
        "tables with a lower log loss": (ratios < 1).sum(),
        "points of accuracy gained": gains.mean(),
        "its standard error": gains.sem(),
        "CPU time ratio": ours["CPU s"].sum() / peer["CPU s"].sum(),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--autogluon")
    parser.add_argument("--only")
    parser.add_argument("--jobs", type=int, default=-1, help="How many tables at once.")
    arguments = parser.parse_args()
    tables = tables_in(arguments.folder, arguments.only)
    jobs = (delayed(one_table)(*table, arguments.autogluon) for table in tables)
    table = pd.DataFrame(Parallel(arguments.jobs)(jobs))
    print(pd.concat([table, table.mean().to_frame("mean").T]).round(4).to_string())
    ours = ["team", "search"]
    comparisons = {
        f"{method} against {peer}": against(table[method], table[peer])
        for method in ours
        for peer in table.columns.unique(level=0).drop(ours)
    }
    print(pd.DataFrame(comparisons).round(3).to_string())


if __name__ == "__main__":
    main()
