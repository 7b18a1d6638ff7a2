"""Decision trees and their votes, for the lessons that grow teams of them."""

import numpy as np
import pandas as pd
from sklearn.tree import DecisionTreeClassifier

from ensdiv_core.lessons.datasets import Split
from ensdiv_core.messages import Message

MAX_TREES = 50


def bootstrap_counts(n_rows: int, rng: np.random.Generator) -> np.ndarray:
    """Count how often each row comes up, when `n_rows` rows are drawn with replacement."""
    return np.bincount(rng.integers(n_rows, size=n_rows), minlength=n_rows)


def forest_tree(
    X: np.ndarray, y: np.ndarray, rng: np.random.Generator, depth: int | None = None
) -> DecisionTreeClassifier:
    """Fit a tree as a random forest does: on a bootstrap sample, with random features per split."""
    seed = int(rng.integers(2**31))
    tree = DecisionTreeClassifier(max_depth=depth, max_features="sqrt", random_state=seed)
    return tree.fit(X, y, sample_weight=bootstrap_counts(len(y), rng))


def running_votes(labels: np.ndarray, n_classes: int, weights: np.ndarray) -> np.ndarray:
    """Give the vote of the first tree, of the first two, and so on. Ties go to the first class.

    `labels` and the result have shape (trees, rows), and `weights` has shape (trees,).
    """
    tallies = np.cumsum(np.eye(n_classes)[labels] * weights[:, None, None], axis=0)
    return tallies.argmax(axis=2)


def accuracy_by_count(labels: np.ndarray, weights: np.ndarray, split: Split) -> pd.DataFrame:
    """Tabulate the test accuracy of each tree, and of the vote of all trees up to it."""
    votes, y = running_votes(labels, split.n_classes, weights), split.y_test
    return pd.DataFrame(
        {"each_tree": (labels == y).mean(axis=1), "vote": (votes == y).mean(axis=1)},
        pd.RangeIndex(1, len(labels) + 1),
    )


def vote_sentence(n_trees: int, accuracy: float) -> Message:
    if n_trees == 1:
        return Message("Alone, it is right on {accuracy:.1%} of the test rows.", accuracy=accuracy)
    return Message(
        "The vote of {n} trees is right on {accuracy:.1%} of the test rows.",
        n=n_trees,
        accuracy=accuracy,
    )


def probabilities_by_depth(
    tree: DecisionTreeClassifier, X: np.ndarray, max_depth: int, n_classes: int
) -> np.ndarray:
    """Give the tree's probabilities as if it had stopped at depth 1, 2 and so on.

    The result has the shape (depths, rows, classes).
    """
    paths = tree.decision_path(X, check_input=False)
    # A row's nodes are listed from the root down, and past its leaf it stays in that leaf.
    roots, leaves = paths.indptr[:-1], paths.indptr[1:] - 1
    depths = np.arange(1, max_depth + 1)[:, None]
    nodes = paths.indices[np.minimum(roots + depths, leaves)]
    shares = np.zeros((tree.tree_.node_count, n_classes))
    shares[:, tree.classes_] = tree.tree_.value[:, 0]
    return shares[nodes]
