"""A stand-in for a fitted RBF SVM that predicts many rows far faster, with the same votes."""

import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache

import numpy as np
from joblib import cpu_count
from numpy.typing import DTypeLike
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.svm import SVC
from sklearn.utils.validation import check_array
from threadpoolctl import ThreadpoolController

from ensdiv_core.team_model.fast.svm_votes import GROUP, Machine, Tally, count_votes

# An estimate of the error is this many times its usual size, and a vote is taken as sure only
# at a distance of several estimates from a tie. In trials no error reached its estimate.
_MARGIN, _SURE_DISTANCE = 4, 3
# Past this relative error of a kernel value, the estimate of the error is itself unsound.
_MAX_KERNEL_ERROR = 1e-3
_ROWS_PER_JOB = 1024
# BLAS's thread limit belongs to the whole process, so callers take turns. Each uses every core.
_TURN = threading.Lock()
_thread_pools = cache(ThreadpoolController)


def has_fast_twin(model: BaseEstimator) -> bool:
    return (
        type(model) is SVC
        and model.kernel == "rbf"
        and model.decision_function_shape == "ovr"
        and not model.break_ties
        and not hasattr(model, "predict_proba")
        and isinstance(model.support_vectors_, np.ndarray)
    )


class FastSVM(ClassifierMixin, BaseEstimator):
    """Gives the labels of a fitted `svm`, and its decision values to within `tolerance`.

    Rows are computed in float32. Those for which rounding could change a vote or pass the
    tolerance are computed again in float64, and those still in doubt by `svm` itself.
    """

    def __init__(self, svm: SVC, tolerance: float) -> None:
        self.svm = svm
        self.tolerance = tolerance
        self.classes_ = svm.classes_

    def fit(self, X: np.ndarray, y: np.ndarray) -> "FastSVM":
        """There is nothing to learn, but scikit-learn takes only an object with this method."""
        return self

    def predict(self, X: np.ndarray) -> np.ndarray:
        return self._answer(X, self._labels, self.svm.predict)

    def decision_function(self, X: np.ndarray) -> np.ndarray:
        return self._answer(X, _decision_values, self.svm.decision_function)

    def _labels(self, tally: Tally) -> np.ndarray:
        return self.classes_[tally.votes.argmax(axis=1)]

    def _answer(
        self,
        X: np.ndarray,
        from_tally: Callable[[Tally], np.ndarray],
        stock_method: Callable[[np.ndarray], np.ndarray],
    ) -> np.ndarray:
        X = check_array(X, dtype=np.float64)
        answers = from_tally(Tally.blank(len(X), len(self.classes_)))
        in_doubt = np.arange(len(X))
        for dtype in (np.float32, np.float64):
            tally, error = tally_with_error(self.svm, X[in_doubt], dtype)
            answers[in_doubt] = from_tally(tally)
            is_sure = (error < self.tolerance) & (_SURE_DISTANCE * error < tally.closest)
            in_doubt = in_doubt[~is_sure]
            if not len(in_doubt):
                return answers
        answers[in_doubt] = stock_method(X[in_doubt])
        return answers


def _decision_values(tally: Tally) -> np.ndarray:
    """As in scikit-learn: of more than two classes, the votes, with ties broken by the totals."""
    if tally.votes.shape[1] == 2:
        return tally.totals[:, 1].copy()
    return tally.votes + tally.totals / (3 * (np.abs(tally.totals) + 1))


# A row far out can overflow. Its error is then infinite, or not a number.
@np.errstate(over="ignore", invalid="ignore")
def tally_with_error(svm: SVC, X: np.ndarray, dtype: DTypeLike) -> tuple[Tally, np.ndarray]:
    """The votes on each row, and how far rounding may have moved any of its decision values."""
    # In these units a kernel value is 2^(−|x − v|²), and that power is 2x·v − |x|² − |v|².
    centre, unit = svm.support_vectors_.mean(axis=0), np.sqrt(svm._gamma / np.log(2))
    rows, vectors = (X - centre) * unit, (svm.support_vectors_ - centre) * unit
    row_squares, vector_squares = (rows**2).sum(axis=1), (vectors**2).sum(axis=1)
    row_lines = np.column_stack([rows, row_squares, np.ones(len(rows))])
    vector_lines = np.column_stack([2 * vectors, -np.ones(len(vectors)), -vector_squares])
    machine = _machine(svm, vector_lines, dtype)
    tally = _count_in_threads(machine, np.ascontiguousarray(row_lines, dtype))

    # The errors of different vectors add in squares, and those of equal vectors add in full.
    kernel_error = np.finfo(dtype).eps * (1 + row_squares * np.sqrt(row_lines.shape[1]) / 2)
    _, copies = np.unique(vector_squares, return_counts=True)
    largest_term = np.abs(machine.weights).max() * copies.max()
    error = _MARGIN * kernel_error * np.sqrt(largest_term * tally.mass)
    # Both libsvm and the kernel add the terms one by one, in float64.
    error += np.finfo(np.float64).eps * len(vectors) * tally.mass
    return tally, np.where(kernel_error < _MAX_KERNEL_ERROR, error, np.inf)


def _machine(svm: SVC, vector_lines: np.ndarray, dtype: DTypeLike) -> Machine:
    n_classes, counts = len(svm.classes_), svm.n_support_
    # For two classes, scikit-learn reverses the signs that libsvm gives.
    sign = -1 if n_classes == 2 else 1
    # Vectors of no weight fill up each class's last group.
    lacking = -counts % GROUP
    ends = np.repeat(counts.cumsum(), lacking)
    vectors = np.insert(vector_lines, ends, 0, axis=0).astype(dtype, order="C")
    weights = np.insert(sign * svm.dual_coef_.T, ends, 0, axis=0).astype(dtype, order="C")
    owners = np.repeat(np.arange(n_classes), counts + lacking)
    return Machine(vectors, owners, weights, sign * svm.intercept_)


def _count_in_threads(machine: Machine, row_lines: np.ndarray) -> Tally:
    tally = Tally.blank(len(row_lines), machine.weights.shape[1] + 1)

    def count(start: int) -> None:
        job = slice(start, start + _ROWS_PER_JOB)
        count_votes(machine, row_lines[job], Tally(*(part[job] for part in tally)))

    with (
        _TURN,
        _thread_pools().limit(limits=1, user_api="blas"),
        ThreadPoolExecutor(cpu_count()) as threads,
    ):
        list(threads.map(count, range(0, len(row_lines), _ROWS_PER_JOB)))
    return tally
