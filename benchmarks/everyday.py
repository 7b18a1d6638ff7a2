"""`TeamClassifier()` beside AutoGluon and XGBoost, on one split of each table.

    python -m benchmarks.everyday FOLDER [--autogluon PYTHON] [--recorded FILE] [--only adult,bank]
    python -m benchmarks.everyday FOLDER --search    # MCSBFSClassifier() in the team's place

FOLDER holds tables as NAME.csv or NAME.csv.gz, each with its label last. A quarter of the rows is
tested: train_test_split(test_size=0.25, stratify=y, random_state=0). Every method has one core.

PYTHON is the interpreter of an environment with autogluon.tabular[lightgbm,catboost,xgboost].
FILE holds AutoGluon's earlier results, in the columns method, data, accuracy and log_loss.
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
from sklearn.base import BaseEstimator, clone
from sklearn.model_selection import train_test_split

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
        found = json.loads(Path(folder, "result.json").read_text())
    return scores(np.array(found["probabilities"]), test.iloc[:, -1].to_numpy(), found["seconds"])


def one_table(
    name: str, X: pd.DataFrame, y: pd.Series, ours: BaseEstimator, autogluon: str | None
) -> pd.Series:
    table = X.assign(label_=pd.factorize(y, sort=True)[0])
    train, test = train_test_split(table, test_size=0.25, stratify=table["label_"], random_state=0)
    found = {
        "ensdiv": measured(clone(ours), train, test),
        "XGBoost": measured(tree_peers(X)["XGBoost"], train, test),
    }
    if autogluon:
        found["AutoGluon"] = of_autogluon(autogluon, train, test)
    print(name, found, file=sys.stderr, flush=True)
    return pd.DataFrame(found).T.stack().dropna().rename(name)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--autogluon")
    parser.add_argument("--recorded", type=Path)
    parser.add_argument("--only")
    parser.add_argument("--search", action="store_true")
    parser.add_argument("--jobs", type=int, default=-1, help="How many tables at once.")
    arguments = parser.parse_args()
    tables = tables_in(arguments.folder, arguments.only)
    model = (MCSBFSClassifier if arguments.search else TeamClassifier)(random_state=0)
    jobs = (delayed(one_table)(*table, model, arguments.autogluon) for table in tables)
    table = pd.DataFrame(Parallel(arguments.jobs)(jobs))
    if arguments.recorded:
        recorded = pd.read_csv(arguments.recorded, index_col=["method", "data"]).loc["autogluon"]
        table["recorded AutoGluon", "accuracy"] = recorded["accuracy"]
        table["recorded AutoGluon", "log loss"] = recorded["log_loss"]
    print(pd.concat([table, table.mean().to_frame("mean").T]).round(4).to_string())
    ours = table["ensdiv"]
    for peer in table.columns.unique(level=0).drop("ensdiv"):
        ratios = ours["log loss"] / table[peer, "log loss"]
        logs = np.log(ratios)
        print(
            f"Log loss against {peer}: geometric mean {np.exp(logs.mean()):.3f}, without the best "
            f"table ({ratios.idxmin()}) {np.exp(logs.drop(ratios.idxmin()).mean()):.3f}, at most "
            f"{ratios.max():.3f} ({ratios.idxmax()})."
        )
        if "CPU s" in table[peer]:
            print(
                f"CPU time against {peer}: {ours['CPU s'].sum() / table[peer, 'CPU s'].sum():.2f}"
            )


if __name__ == "__main__":
    main()
