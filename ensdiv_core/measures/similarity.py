"""How alike two members are in what they take in (Sd) and in what they give out (Sc)."""

from collections.abc import Collection, Sequence

import numpy as np


def input_similarity(subsets: Sequence[Collection[int]]) -> np.ndarray:
    """Sd, the Tanimoto similarity of every two feature subsets."""
    sets = [set(subset) for subset in subsets]
    return np.array([[len(a & b) / len(a | b) for b in sets] for a in sets])


def output_similarity(these: np.ndarray, those: np.ndarray) -> np.ndarray:
    """Sc, shape (a, b), between distribution matrices of shapes (a, K, K) and (b, K, K).

    A constant matrix has no correlation: its Sc is 1 with an equal matrix, else 0.5.
    """
    a, b = _unit_cells(these), _unit_cells(those)
    # Unlike a BLAS product, einsum rounds each pair the same way whatever is beside it.
    correlation = np.einsum("ik,jk->ij", a, b)
    for i in np.flatnonzero(~a.any(axis=1)):
        correlation[i] = np.isclose(those, these[i]).all(axis=(1, 2))
    return np.clip((1 + correlation) / 2, 0, 1)


def _unit_cells(matrices: np.ndarray) -> np.ndarray:
    cells = matrices.reshape(len(matrices), -1)
    centred = cells - cells.mean(axis=1, keepdims=True)
    length = np.sqrt((centred**2).sum(axis=1, keepdims=True))
    return centred / np.where(length < 1e-12, np.inf, length)
