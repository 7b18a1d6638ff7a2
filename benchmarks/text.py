"""`TeamClassifier()` beside skrub's default pipeline, on tables with text and dates.

    python -m benchmarks.text FOLDER [--only waimai_zh] [--seed 0]

FOLDER holds tables as NAME.csv or NAME.csv.gz, each with its label last. Both methods get what
pandas.read_csv gives, and one core. A quarter of the rows is tested:
train_test_split(test_size=0.25, stratify=y, random_state=SEED). skrub must be installed.
"""

import argparse
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
from joblib import Parallel, delayed
from sklearn.model_selection import train_test_split
from skrub import tabular_pipeline
from threadpoolctl import threadpool_limits

from benchmarks.everyday import measured
from ensdiv_core import TeamClassifier


def one_table(path: Path, seed: int) -> pd.Series:
    warnings.simplefilter("ignore")
    table = pd.read_csv(path)
    label = table.columns[-1]
    table[label] = pd.factorize(table[label], sort=True)[0]
    train, test = train_test_split(table, test_size=0.25, stratify=table[label], random_state=seed)
    models = {"ensdiv": TeamClassifier(random_state=0), "skrub": tabular_pipeline("classifier")}
    with threadpool_limits(1):
        found = pd.DataFrame({name: measured(model, train, test) for name, model in models.items()})
    return found.drop("calibration error").T.stack().rename(path.name.partition(".")[0])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--only")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    paths = sorted(arguments.folder.glob("*.csv*"))
    if arguments.only:
        paths = [path for path in paths if path.name.partition(".")[0] in arguments.only.split(",")]
    table = pd.DataFrame(Parallel(-1)(delayed(one_table)(path, arguments.seed) for path in paths))
    print(table.round(4).to_string())

    ratios = (table["ensdiv"] / table["skrub"])[["log loss", "CPU s"]]
    ratios.loc["geometric mean"] = np.exp(np.log(ratios).mean())
    print("\nensdiv's log loss, and its CPU time, as a ratio to skrub's:")
    print(ratios.round(3).to_string())


if __name__ == "__main__":
    main()
