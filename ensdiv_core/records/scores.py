"""Each pair's score as a match, from a team that has not seen its label."""

import numpy as np

from ensdiv_core.learners.dataset import Dataset
from ensdiv_core.learners.folds import Fold
from ensdiv_core.learners.validation import Validation
from ensdiv_core.records.pairs import CLASSES, GROUP, LABEL, MATCH, UNKNOWN, Pairs
from ensdiv_core.search.fitted import fit_search
from ensdiv_core.search.settings import settings_for
from ensdiv_core.tables.task import Task
from ensdiv_core.team_model.decisions import CutOff

FOLDS = 5


def parts(pairs: Pairs, seed: int) -> list[Fold]:
    """Give the folds of the labelled pairs, then the unlabelled ones, as positions among all."""
    task, labelled = pairs.task(), pairs.labelled
    folds = [
        Fold(labelled[a], labelled[b]) for a, b in Validation.of(task).folds(task.y, FOLDS, seed)
    ]
    unknown = np.flatnonzero(pairs.about["label"] == UNKNOWN)
    return [*folds, Fold(labelled, unknown)] if len(unknown) else folds


def score(pairs: Pairs, part: Fold, n_members: int, seed: int) -> np.ndarray:
    train = pairs.to_train_on(part.train)
    known = pairs.about.iloc[train]
    if known["label"].nunique() < 2:
        return np.full(len(part.test), float(known["label"].iloc[0] == MATCH))
    X, y = pairs.features.iloc[train], known["label"].to_numpy()
    task = Task(X, y, LABEL, CLASSES, MATCH, groups=known[GROUP].to_numpy())
    settings = settings_for("recommended", n_members=n_members, aim="f1")
    model = fit_search(Dataset.of(task), settings, None, seed)
    probability = model.shares(pairs.features.iloc[part.test])[:, MATCH]
    # The odds are scaled so that a score of one half is the cut-off with the best F1.
    decision = model.team.decision
    cut_off = decision.value if isinstance(decision, CutOff) else 0.5
    for_match, against = probability * (1 - cut_off), (1 - probability) * cut_off
    return for_match / (for_match + against)
