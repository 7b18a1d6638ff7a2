"""The Team page's two teams as methods of a comparison. Each is chosen inside a training part."""

from dataclasses import replace

import numpy as np

from ensdiv_core.learners.folds import Fold
from ensdiv_core.tables.task import Task
from ensdiv_core.workflows.candidates import BEST_TEAM, CandidateSpec
from ensdiv_core.workflows.team import TeamSpec, train_team


def team_labels(method: str, task: Task, fold: Fold, aim: str, seed: int) -> np.ndarray:
    """Give the classes that the team of the fold's training rows predicts for its test rows."""
    present, known = _with_its_own_classes(task.take(fold.train))
    pool = replace(BEST_TEAM if method == "best-team" else CandidateSpec(), seed=seed)
    pool = pool.for_task(known)
    # Accuracy is served best by the default aim. The others have to move the cut-off.
    spec = TeamSpec(aim=None if aim == "accuracy" else aim)
    team = train_team(pool.trainer.cross_validation(known), pool.candidates(), spec)
    return present[team.model.predict(task.X.iloc[fold.test])]


def _with_its_own_classes(part: Task) -> tuple[np.ndarray, Task]:
    """Give the classes that a training part has, and the part with them numbered without a gap."""
    present, y = np.unique(part.y, return_inverse=True)
    positive = {label: number for number, label in enumerate(present)}.get(part.positive)
    classes = tuple(part.classes[label] for label in present)
    return present, replace(part, y=y, classes=classes, positive=positive)
