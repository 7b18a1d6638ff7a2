"""Learners for few rows. Each is shrunken by a fixed rule, since so few rows cannot tune it."""

import numpy as np
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.kernel_approximation import Nystroem
from sklearn.linear_model import RidgeClassifier
from sklearn.pipeline import Pipeline, make_pipeline

from ensdiv_core.learners.preparation import fitted_preparation
from ensdiv_core.learners.strong.rows import TrainingRows
from ensdiv_core.learners.trained import LogProbabilities

SHRINKAGE, NUDGE = 0.55, 0.01
KERNEL_PENALTY = 0.3
_MAX_LANDMARKS = 1000


def ridge_penalty(n_columns: int) -> float:
    """Give a penalty that holds a few columns back, and lets thousands fit the rows closely."""
    return 30 + 0.02 * n_columns


def ridge(rows: TrainingRows) -> Pipeline:
    prepare, matrix = fitted_preparation(rows.X, "standard")
    return make_pipeline(
        prepare, RidgeClassifier(ridge_penalty(matrix.shape[1])).fit(matrix, rows.y)
    )


def discriminant(rows: TrainingRows) -> LogProbabilities:
    prepare, matrix = fitted_preparation(rows.X, "standard")
    # scikit-learn fails on a class of one row, and ignores columns that are constant within each
    # class, although they tell the classes apart. Giving each row twice, nudged, mends both.
    model = LinearDiscriminantAnalysis("lsqr", SHRINKAGE)
    model.fit(np.vstack([matrix + NUDGE, matrix - NUDGE]), np.tile(rows.y, 2))
    return LogProbabilities(make_pipeline(prepare, model))


def kernel_ridge(rows: TrainingRows) -> Pipeline:
    """Fit ridge with an RBF kernel. On up to 1,000 rows, Nystroem's map gives it exactly."""
    prepare, matrix = fitted_preparation(rows.X, "standard")
    n_rows, n_columns = matrix.shape
    kernel = Nystroem(
        gamma=1 / n_columns, n_components=min(n_rows, _MAX_LANDMARKS), random_state=rows.seed
    )
    mapped = kernel.set_output(transform="default").fit_transform(matrix)
    return make_pipeline(prepare, kernel, RidgeClassifier(KERNEL_PENALTY).fit(mapped, rows.y))
