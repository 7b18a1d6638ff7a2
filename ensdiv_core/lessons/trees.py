"""Decision trees and their votes, for the lessons that grow teams of them."""

import numpy as np
import pandas as pd
from sklearn.tree import DecisionTreeClassifier

MAX_TREES = 50


def bootstrap_counts(n_rows: int, rng: np.random.Generator) -> np.ndarray:
    """How often each row comes up, when `n_rows` rows are drawn with replacement."""
    return np.bincount(rng.integers(n_rows, size=n_rows), minlength=n_rows)


def forest_tree(
    X: np.ndarray, y: np.ndarray, rng: np.random.Generator, depth: int | None = None
) -> DecisionTreeClassifier:
    """A tree of a random forest: a bootstrap sample, and a few random features at each split."""
    seed = int(rng.integers(2**31))
    tree = DecisionTreeClassifier(max_depth=depth, max_features="sqrt", random_state=seed)
    return tree.fit(X, y, sample_weight=bootstrap_counts(len(y), rng))


def running_votes(labels: np.ndarray, n_classes: int, weights: np.ndarray) -> np.ndarray:
    """The vote of the first tree, of the first two, and so on. A tie goes to the first class.

    `labels` and the result have shape (trees, rows), and `weights` has shape (trees,).
    """
    tallies = np.cumsum(np.eye(n_classes)[labels] * weights[:, None, None], axis=0)
    return tallies.argmax(axis=2)


def accuracy_by_count(labels: np.ndarray, votes: np.ndarray, y: np.ndarray) -> pd.DataFrame:
    """The accuracy of each tree, and of the vote of all trees up to it."""
    return pd.DataFrame(
        {"Each tree": (labels == y).mean(axis=1), "Vote": (votes == y).mean(axis=1)},
        pd.RangeIndex(1, len(labels) + 1, name="Trees"),
    )


def probabilities_by_depth(
    tree: DecisionTreeClassifier, X: np.ndarray, most_depth: int, n_classes: int
) -> np.ndarray:
    """Shape (depths, rows, classes): the tree's answers if it had stopped at depth 1, 2, ..."""
    paths = tree.decision_path(X, check_input=False)
    # A row's nodes are listed from the root down, and past its leaf it stays in that leaf.
    roots, leaves = paths.indptr[:-1], paths.indptr[1:] - 1
    depths = np.arange(1, most_depth + 1)[:, None]
    nodes = paths.indices[np.minimum(roots + depths, leaves)]
    shares = np.zeros((tree.tree_.node_count, n_classes))
    shares[:, tree.classes_] = tree.tree_.value[:, 0]
    return shares[nodes]
