"""What Tune adds to each single classifier's held-out score, and what it costs.

    python -m benchmarks.tuning FOLDER [--only sonar,madelon] [--classifiers svm,knn] [--jobs 2]

FOLDER holds the tables as NAME.csv or NAME.csv.gz, each with its label last. Every classifier is
trained with and without Tune on the app's five folds, and scored on their test rows. Tuning sees
only a fold's training rows. The cost is the ratio of the two CPU times.
"""

import argparse
import sys
import time
from pathlib import Path

import numpy as np
import pandas as pd
from joblib import Parallel, delayed
from sklearn.metrics import accuracy_score
from threadpoolctl import threadpool_limits

from ensdiv_core import read_table
from ensdiv_core.candidates.learner import LearnerCandidate
from ensdiv_core.candidates.trainer import CrossValidation, Trainer
from ensdiv_core.learners.folds import scored_rows
from ensdiv_core.learners.recipe import Classifier
from ensdiv_core.learners.registry import DEFAULT_CLASSIFIERS
from ensdiv_core.learners.trained import ignore_training_limits
from ensdiv_core.measures.five_scores import auc
from ensdiv_core.tables.task import make_task


def held_out(cv: CrossValidation, table: str, key: str) -> dict[str, object]:
    ignore_training_limits()
    line: dict[str, object] = {"table": table, "classifier": key}
    truth = cv.task.y[scored_rows(cv.folds)]
    for name, tune in (("default", False), ("tuned", True)):
        candidate, start = LearnerCandidate.of(Classifier(key), tune=tune), time.process_time()
        with threadpool_limits(1):
            by_fold = [candidate.predict_fold(cv, number) for number in range(len(cv.folds))]
        probabilities = np.concatenate(by_fold)
        line[f"{name} accuracy"] = 100 * accuracy_score(truth, probabilities.argmax(axis=1))
        line[f"{name} AUC"] = 100 * float(auc(probabilities.T[None], truth, None)[0])
        line[f"{name} seconds"] = time.process_time() - start
    print(line, file=sys.stderr)
    return line


def summary(lines: pd.DataFrame, by: str) -> pd.DataFrame:
    means = lines.groupby(by, sort=False).mean(numeric_only=True)
    means.loc["mean"] = lines.mean(numeric_only=True)
    return pd.DataFrame(
        {
            "accuracy": means["default accuracy"],
            "tuned": means["tuned accuracy"],
            "gain": means["tuned accuracy"] - means["default accuracy"],
            "gain in AUC": means["tuned AUC"] - means["default AUC"],
            "times the CPU": means["tuned seconds"] / means["default seconds"],
        }
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--only")
    parser.add_argument("--classifiers", default=",".join(DEFAULT_CLASSIFIERS))
    parser.add_argument("--jobs", type=int, default=-1)
    arguments, jobs = parser.parse_args(), []
    paths = {path.name.partition(".")[0]: path for path in sorted(arguments.folder.glob("*.csv*"))}
    for name in arguments.only.split(",") if arguments.only else paths:
        table = read_table(paths[name])
        cv = Trainer().cross_validation(make_task(table, table.columns[-1].name))
        jobs += [delayed(held_out)(cv, name, key) for key in arguments.classifiers.split(",")]
    lines = pd.DataFrame(Parallel(arguments.jobs)(jobs))
    for by in ("table", "classifier"):
        print(summary(lines, by).round(1).to_string(), end="\n\n")


if __name__ == "__main__":
    main()
