"""A linear SVM with the squared hinge loss, by dual coordinate descent (Hsieh et al., 2008).

scikit-learn's would copy the matrix for each fit, and shares one random stream between threads.
"""

import numpy as np
from numba import njit
from scipy.sparse import csr_array

_EPOCHS = 4


def fit(
    matrix: csr_array,
    rows: np.ndarray,
    is_positive: np.ndarray,
    scale: np.ndarray,
    epochs: int = _EPOCHS,
) -> np.ndarray:
    """Fit some `rows`, with C = 1 and each column multiplied by its `scale`.

    Give a weight for each column as it stands, and then the intercept.
    """
    rng = np.random.default_rng(0)
    order = np.concatenate([rng.permutation(rows) for _ in range(epochs)])
    signs, squares = np.where(is_positive, 1.0, -1.0), (scale**2).astype(np.float32)
    # Compiled code need not check an index that has no sign.
    starts, columns = (
        matrix.indptr.astype(np.uint64),
        matrix.indices.view(f"u{matrix.indices.itemsize}"),
    )
    return _descend(starts, columns, matrix.data, order, signs, squares)


@njit(nogil=True, fastmath=True, cache=True)
def _descend(
    starts: np.ndarray,
    columns: np.ndarray,
    values: np.ndarray,
    order: np.ndarray,
    signs: np.ndarray,
    squared_scale: np.ndarray,
) -> np.ndarray:
    weights, duals = np.zeros(len(squared_scale) + 1, np.float32), np.zeros(len(signs))
    ridge = 0.5  # It is 1 / 2C.
    for row in order:
        score, squared_length = weights[-1], np.float32(1)
        for at in range(starts[row], starts[row + 1]):
            score += values[at] * weights[columns[at]]
            squared_length += values[at] ** 2 * squared_scale[columns[at]]
        gradient = signs[row] * score - 1 + ridge * duals[row]
        step = max(-gradient / (squared_length + ridge), -duals[row])
        if step:
            duals[row] += step
            change = np.float32(step * signs[row])
            weights[-1] += change
            for at in range(starts[row], starts[row + 1]):
                weights[columns[at]] += change * values[at] * squared_scale[columns[at]]
    return weights
