"""The recommended preset beside two peers, on tables that had no part in its development.

    python -m benchmarks.unseen FILE...

Each file has its label last. One round of five folds; all methods have their default settings.
"""

import sys
from pathlib import Path

import numpy as np
import pandas as pd
from joblib import Parallel, delayed

from benchmarks.peers import tree_peers
from ensdiv_core import MCSBFSClassifier, read_table
from ensdiv_core.learners.folds import Fold
from ensdiv_core.learners.trained import train
from ensdiv_core.learners.validation import Validation
from ensdiv_core.measures.rates import aim_score, confusion
from ensdiv_core.tables.class_notices import LOPSIDED
from ensdiv_core.tables.task import Task, make_task


def one_fold(task: Task, fold: Fold, aim: str) -> dict[str, float]:
    weights = None if aim == "accuracy" else "balanced"
    models = {"ensdiv": MCSBFSClassifier(aim=aim, random_state=0)} | tree_peers(task.X, weights)
    scores, n_classes = {}, len(task.classes)
    for name, model in models.items():
        trained = train(model, task.X.iloc[fold.train], task.y[fold.train], n_classes)
        counts = confusion(task.y[fold.test], trained.predict(task.X.iloc[fold.test]), n_classes)
        scores[name] = 100 * float(aim_score(counts, aim))
    return scores


if __name__ == "__main__":
    rows = {}
    for path in map(Path, sys.argv[1:]):
        task = make_task(read_table(path))
        is_lopsided = np.bincount(task.y).max() >= LOPSIDED * len(task.y)
        aim = "balanced_accuracy" if is_lopsided else "accuracy"
        folds = Validation.of(task).folds(task.y, 5, 0)
        scores = pd.DataFrame(Parallel(-1)(delayed(one_fold)(task, fold, aim) for fold in folds))
        about = {"shape": task.X.shape, "classes": len(task.classes), "aim": aim}
        rows[path.stem] = about | scores.mean().round(1).to_dict()
    print(pd.DataFrame.from_dict(rows, orient="index").to_string())
